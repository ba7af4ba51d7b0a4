// @ts-check
// SVG drawn at the size that it has on the screen, so that its text is never scaled.

const GREY = '#d9dde1';
const ALERT = '#b00020';

/** @type {(() => void)[]} Pictures wait here until the layout has given them a size. */
const undrawn = [];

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
  return /** @type {SVGGraphicsElement} */ (made);
}

/**
 * A picture whose size is the style sheet's business. `em` is its text's size in pixels.
 * @param {string} description
 * @param {(svg: Element, size: {width: number, height: number, em: number}) => void} draw
 */
function picture(description, draw) {
  const svg = shape(null, 'svg', {role: 'img', 'aria-label': description});
  undrawn.push(() => {
    const {width, height} = svg.getBoundingClientRect();
    if (width > 0) draw(svg, {width, height, em: parseFloat(getComputedStyle(svg).fontSize)});
  });
  return svg;
}

/**
 * Text centred on x, or as near to that as the picture's width allows.
 * @param {Element} svg
 * @param {number} x
 * @param {number} y
 * @param {string} words
 * @param {Record<string, string>} [attributes]
 */
function centredText(svg, x, y, words, attributes = {}) {
  const text = shape(svg, 'text', {y, 'text-anchor': 'middle', ...attributes}, words);
  const half = text.getBBox().width / 2 + 1;
  text.setAttribute('x', String(Math.max(half, Math.min(x, svg.getBoundingClientRect().width - half))));
}

/**
 * Round values from low to high, `most` of them at most.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
function roundValues(low, high, most) {
  const decade = 10 ** Math.floor(Math.log10((high - low) / most));
  return multiples(low, high, decade * ([1, 2, 5].find((k) => (high - low) / (k * decade) <= most) ?? 10));
}

/** @type {(low: number, high: number, step: number) => number[]} */
function multiples(low, high, step) {
  const values = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) values.push(i * step + 0);  // never -0
  return values;
}

/** @type {(low: number, high: number, most: number) => number[]} */
function logValues(low, high, most) {
  const powers = multiples(Math.floor(Math.log10(low)), Math.log10(high), 1);
  const [fine, coarse] = [[1, 2, 5], [1]].map((leads) => powers
      .flatMap((power) => leads.map((lead) => lead * 10 ** power))
      .filter((value) => value >= low && value <= high));
  if (fine.length <= most || coarse.length < 2) return fine;
  return coarse.filter((_, i) => i % Math.ceil(coarse.length / most) === 0);
}
