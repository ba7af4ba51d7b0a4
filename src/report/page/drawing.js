// @ts-check
// SVG shapes and a line chart. Words go in as text nodes, never as markup.

const GREY = '#d4d4d4';
const WARNING = '#b00020';

/**
 * @param {Element | null} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function shape(parent, tag, attributes, text) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  if (text !== undefined) made.textContent = text;
  parent?.append(made);
  return made;
}

/**
 * @param {number} width
 * @param {number} height
 */
function canvas(width, height) {
  return shape(null, 'svg', {viewBox: `0 0 ${width} ${height}`, 'font-size': 15, role: 'img'});
}

/**
 * Round values from low to high, about `most` of them.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
function roundValues(low, high, most) {
  const decade = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = decade * ([1, 2, 5].find((k) => (high - low) / (k * decade) <= most) ?? 10);
  const values = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) values.push(i * step);
  return values;
}

/**
 * @param {number} low
 * @param {number} high
 */
function logValues(low, high) {
  const values = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
    values.push(...(high > 300 * low ? [1] : [1, 2, 5]).map((k) => k * 10 ** power));
  }
  return values.filter((value) => value >= low && value <= high);
}

/**
 * Curves over n, on a log axis if they are far apart. Gives the picture and its two scales.
 * @param {{colour: string, points: Point[]}[]} curves
 * @param {{width: number, height: number, unit: string, tile: number}} options
 */
function lineChart(curves, {width, height, unit, tile}) {
  const points = curves.flatMap((curve) => curve.points);
  const sizes = points.map(([n]) => n).sort((a, b) => a - b);
  const values = points.filter((point) => point[3] < 2).map((point) => point[1]).sort((a, b) => a - b);
  const [first, last] = [sizes[0] - 0.5, sizes[sizes.length - 1] + 0.5];
  const [least, most] = [values[0] * 0.995, values[values.length - 1] * 1.005];
  const logarithmic = most > 5 * least;
  const warp = logarithmic ? Math.log : Number;
  const [left, right, top, bottom] = [64, width - 20, 12, height - 24];
  /** @param {number} n */
  const x = (n) => left + (right - left) * (n - first) / (last - first);
  /** @param {number} value */
  const y = (value) =>
      Math.max(top, bottom - (bottom - top) * (warp(value) - warp(least)) / (warp(most) - warp(least)));

  const svg = canvas(width, height);
  shape(svg, 'text', {transform: `translate(13 ${height / 2}) rotate(-90)`, 'text-anchor': 'middle'},
        unit + (logarithmic ? ', log scale' : ''));
  for (const value of logarithmic ? logValues(least, most) : roundValues(least, most, height / 40)) {
    shape(svg, 'line', {x1: left, x2: right, y1: y(value), y2: y(value), stroke: '#e4e4e4'});
    shape(svg, 'text', {x: left - 6, y: y(value) + 5, 'text-anchor': 'end'}, `${+value.toPrecision(4)}`);
  }
  // Where there is room, the marks are the multiples of the tile.
  const marks = (last - first) / tile > 12 ? roundValues(first, last, 8) : [];
  if (marks.length === 0) {
    for (let n = tile * Math.ceil(first / tile); n <= last; n += tile) marks.push(n);
  }
  for (const n of marks.length > 0 ? marks : [sizes[0]]) {
    shape(svg, 'line', {x1: x(n), x2: x(n), y1: top, y2: bottom, stroke: '#999', 'stroke-dasharray': '4 4'});
    shape(svg, 'text', {x: x(n), y: height - 5, 'text-anchor': 'middle'}, `${n}`);
  }
  for (const {colour, points: own} of curves) {
    const shown = own.filter((point) => point[3] < 2);
    const corners = shown.map(([n, value]) => `${x(n)},${y(value)}`).join(' ');
    shape(svg, 'polyline', {points: corners, fill: 'none', stroke: colour, 'stroke-width': 2.5});
    for (const [n, value, spread, noisy] of shown) {
      shape(svg, 'circle', {cx: x(n), cy: y(value), r: 3, fill: colour});
      if (spread > 0 && spread < 1) {
        shape(svg, 'line',
              {x1: x(n), x2: x(n), y1: y(value * (1 - spread)), y2: y(value * (1 + spread)), stroke: colour});
      }
      if (noisy) shape(svg, 'circle', {cx: x(n), cy: y(value), r: 7, fill: 'none', stroke: '#000'});
    }
  }
  return {svg, x, y};
}
