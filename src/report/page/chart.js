// @ts-check
// The one chart: lines over n, with a title, named axes, a key, and a value for any point.

/**
 * `range` is a point's spread, or the width of a band there. A line with `dots` is only its points,
 * at that many times the usual size. A line that is `picked` stands out, and the others fade.
 * A point's link gets its size as `sizeKey`, by default n.
 * @typedef {{n: number, value: number, state: number, range?: number[]}} Point
 * @typedef {{name: string, colour: string, points: Point[], marker?: number, dash?: string,
 *            band?: boolean, dots?: number, picked?: boolean, link?: Changes}} Line
 * @typedef {{line: Line, point: Point}} Spot
 * @typedef {{id: string, title: string, axis: string, unit: string, lines: Line[],
 *            chosen?: Spot, callout?: string, linear?: boolean, sizeKey?: string}} Chart
 * @typedef {{x: (n: number) => number, y: (value: number) => number}} Scales
 */

/**
 * A circle, a square, a triangle and a diamond around the pen.
 * @type {((r: number) => string)[]}
 */
const MARKERS = [
  (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  (r) => `m0 ${-1.3 * r}l${1.2 * r} ${2.2 * r}h${-2.4 * r}z`,
  (r) => `m0 ${-1.3 * r}l${1.3 * r} ${1.3 * r}l${-1.3 * r} ${1.3 * r}l${-1.3 * r} ${-1.3 * r}z`,
];

/** @type {(line: Line, r: number) => string} */
const markerOf = ({marker}, r) => marker === undefined ? '' : MARKERS[Math.abs(Math.round(marker)) % 4](r);

/** @type {(values: number[]) => number[]} */
const extent = (values) => [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];

/**
 * Draws the axes, on a log scale if the values are far apart.
 * @param {Element} svg
 * @param {Chart} chart
 * @param {{width: number, height: number, em: number}} size
 * @returns {Scales}
 */
function drawAxes(svg, {lines, axis, linear}, {width, height, em}) {
  const [first, last] = extent(lines.flatMap(({points}) => points.map(({n}) => n)));
  const [least, most] = extent(lines.flatMap(({points, band}) => points.flatMap(({value, range, state}) =>
      state === 2 ? [] : band && range ? range : [value])));
  const logarithmic = !linear && least > 0 && most > 8 * least;
  const warp = logarithmic ? Math.log : Number;
  const slack = Math.max(0.06 * (warp(most) - warp(least)), logarithmic ? 0 : 0.005 * most) || 1;
  const [low, high] = [warp(least) - slack, warp(most) + slack];
  const [top, bottom] = [1.85 * em, height - 2.7 * em];
  const count = Math.max(3, (bottom - top) / (2 * em));
  const values = logarithmic ? logValues(Math.exp(low), Math.exp(high), count) : roundValues(low, high, count);
  const left = em * (0.7 + 0.6 * Math.max(...values.map((value) => figure(value).length)));
  const right = width - 0.8 * em;
  const margin = Math.max(0.5, 0.01 * (last - first));

  /** @type {Scales} */
  const {x, y} = {
    x: (n) => left + (right - left) * (n - first + margin) / (last - first + 2 * margin),
    y: (value) => Math.min(bottom, Math.max(top, bottom - (bottom - top) * (warp(value) - low) / (high - low))),
  };
  shape(svg, 'text', {class: 'axis', x: 1, y: em}, axis + (logarithmic ? ' (log scale)' : ''));
  shape(svg, 'text', {class: 'axis', x: (left + right) / 2, y: height - 0.35 * em, 'text-anchor': 'middle'},
        'Matrix size n');
  for (const value of values) {
    shape(svg, 'path', {class: 'rule', d: `M${left} ${y(value)}H${right}`});
    shape(svg, 'text', {x: left - 0.4 * em, y: y(value) + 0.35 * em, 'text-anchor': 'end'}, figure(value));
  }
  // Powers of two, since tiles end at their multiples.
  const step = 2 ** Math.max(0, Math.ceil(Math.log2((last - first) / Math.min(7, (right - left) / (3.6 * em)))));
  for (const n of multiples(first, last, step)) {
    shape(svg, 'path', {class: 'rule', d: `M${x(n)} ${top}V${bottom}`});
    centredText(svg, x(n), bottom + 1.15 * em, String(n));
  }
  shape(svg, 'path', {class: 'frame', d: `M${left} ${top}V${bottom}H${right}`});
  return {x, y};
}

/**
 * @param {Element} svg
 * @param {Line} line
 * @param {Scales} scales
 * @param {number} radius
 */
function drawLine(svg, line, {x, y}, radius) {
  const {colour, dash = '', band, dots, picked} = line;
  const points = line.points.filter(({state}) => state < 2);
  /** @type {(point: Point, end?: number) => string} */
  const at = ({n, value, range}, end) => `${x(n)} ${y(end === undefined ? value : range?.[end] ?? value)}`;
  const group = shape(svg, 'g', {class: picked ? 'line picked' : 'line', 'data-name': line.name, stroke: colour, fill: colour});
  const path = points.map((point) => at(point)).join(' ');
  if (picked) shape(group, 'path', {class: 'halo', d: `M${path}`});
  if (band) {
    const outline = [...points.map((point) => at(point, 0)), ...points.map((point) => at(point, 1)).reverse()];
    shape(group, 'polygon', {class: 'band', points: outline.join(' ')});
  } else if (!dots) {
    shape(group, 'path', {d: points.map((point) => `M${at(point, 0)}L${at(point, 1)}`).join('')});
  }
  if (!dots) shape(group, 'polyline', {points: path, 'stroke-dasharray': dash});
  const marker = markerOf(points.length === 1 ? {...line, marker: line.marker ?? 0} : line, radius * (dots ?? 1));
  if (dots || points.length <= 200) {
    shape(group, 'path', {class: 'markers', stroke: 'none', d: points.map((point) => `M${at(point)}${marker}`).join('')});
  }
  if (picked && points.length > 0) {
    const {n, value} = points[Math.floor(points.length / 4)];
    centredText(svg, x(n), y(value) - 12, line.name.length > 30 ? `…${line.name.slice(-28)}` : line.name, {class: 'callout name'});
  }
  const noisy = line.points.filter(({state}) => state > 0);
  shape(group, 'path', {class: 'noisy', d: noisy.map((point) => `M${at(point)}${MARKERS[0](radius + 3)}`).join('')});
}

/**
 * Gives the value of the point nearest to the pointer, or of the one that the arrows have reached.
 * A click, a tap or Enter opens it in the explorer.
 * @param {Element} svg
 * @param {Chart} chart
 * @param {Scales} scales
 * @param {HTMLElement} readout
 */
function answerPointing(svg, {lines, unit, chosen, sizeKey = 'n'}, {x, y}, readout) {
  const ring = shape(svg, 'circle', {class: 'pointed', r: 0});
  const box = /** @type {HTMLElement} */ (svg.parentElement);
  /** @type {Spot | undefined} */
  let spot;

  /** @param {Spot | undefined} next */
  const pointAt = (next) => {
    spot = next;
    readout.hidden = !spot;
    ring.setAttribute('r', spot ? '7' : '0');
    box.style.cursor = spot?.line.link ? 'pointer' : '';
    if (!spot) return;
    const {line, point: {n, value, range, state}} = spot;
    const band = line.band && range ? `, from ${figure(range[0])} to ${figure(range[1])}` : '';
    readout.textContent = `${line.dots ? '' : `${line.name} at `}n = ${n}: ${figure(value)} ${unit}${band}${state ? ' (noisy)' : ''}`;
    ring.setAttribute('cx', String(x(n)));
    ring.setAttribute('cy', String(y(value)));
    const [width, height] = [readout.offsetWidth, readout.offsetHeight];
    readout.style.left = `${Math.max(0, Math.min(x(n) - width / 2, box.clientWidth - width))}px`;
    readout.style.top = `${y(value) > height + 12 ? y(value) - height - 12 : y(value) + 12}px`;
  };
  /** @type {(among: Line[], distance: (point: Point) => number) => Spot} */
  const nearest = (among, distance) => among.flatMap((line) => line.points.map((point) => ({line, point})))
      .reduce((best, next) => distance(next.point) < distance(best.point) ? next : best);
  /** @param {MouseEvent} event */
  const follow = ({clientX, clientY}) => {
    const {left, top} = svg.getBoundingClientRect();
    /** @type {(point: Point) => number} */
    const distance = ({n, value}) => Math.hypot(left + x(n) - clientX, (top + y(value) - clientY) / (chosen ? 3 : 1));
    const found = nearest(lines, distance);
    pointAt(distance(found.point) < 48 ? found : undefined);
  };
  const open = () => spot?.line.link && go({tab: 'explorer', ...spot.line.link, [sizeKey]: String(spot.point.n)});

  box.onpointermove = follow;
  box.onpointerleave = ({pointerType}) => pointerType === 'mouse' && pointAt(undefined);
  box.onblur = () => pointAt(undefined);
  box.onclick = (event) => {
    follow(event);
    open();
  };
  box.onkeydown = (event) => {
    if (event.key === 'Enter') open();
    const move = {ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0]}[event.key];
    if (!move || event.altKey || asked('tab') === 'explorer') return;  // there the arrows have other work
    event.preventDefault();
    if (!spot) return pointAt(chosen ?? {line: lines[0], point: lines[0].points[0]});
    const line = lines[lines.indexOf(spot.line) + move[0]] ?? spot.line;
    const wanted = spot.line.points[spot.line.points.indexOf(spot.point) + move[1]] ?? spot.point;
    pointAt(nearest([line], ({n}) => Math.abs(n - wanted.n)));
  };
}

/** @param {Line} line */
function keyEntry(line) {
  const sample = shape(null, 'svg', {width: 28, height: 14, stroke: line.colour, fill: line.colour, class: 'line'});
  if (line.band) shape(sample, 'rect', {class: 'band', width: 28, height: 14});
  if (!line.dots) shape(sample, 'polyline', {points: '0 7 28 7', 'stroke-dasharray': line.dash ?? ''});
  shape(sample, 'path', {d: `M14 7${markerOf(line, line.dots ? 6 : 4)}`});
  return make('li', {}, sample, line.name);
}

/** @param {Chart} chart */
function chartOf(chart) {
  const {id, title, lines, chosen, callout} = chart;
  const readout = make('output', {className: 'readout', hidden: true});
  const svg = picture(title, (drawn, size) => {
    const scales = drawAxes(drawn, chart, size);
    // The first dots are the rarest, so they go on top.
    for (const line of lines[0].dots ? [...lines].reverse() : lines) drawLine(drawn, line, scales, size.width < 500 ? 2.2 : 3.2);
    drawn.classList.toggle('has-picked', lines.some(({picked}) => picked));
    if (chosen) {
      const [cx, cy] = [scales.x(chosen.point.n), scales.y(chosen.point.value)];
      shape(drawn, 'circle', {class: 'chosen', cx, cy, r: 9});
      if (callout) centredText(drawn, cx, cy - 14, callout, {class: 'callout'});
    }
    answerPointing(drawn, chart, scales, readout);
  });
  const key = make('ul', {className: 'key'}, ...lines.map(keyEntry));
  if (lines.some(({points}) => points.some(({state}) => state))) key.append(make('li', {}, '◯ noisy'));
  return make('figure', {id, className: 'chart'}, make('figcaption', {}, title),
              make('div', {id: `${id}-plot`, className: 'plot', tabIndex: 0}, svg, readout), key);
}
