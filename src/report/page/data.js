// @ts-check
// The numbers and sentences that src/report/page.cpp put in the page, and two DOM helpers.
'use strict';

/**
 * A `Shared` is an index into report.shared, which holds once each value that recurs.
 * @typedef {number} Shared
 *
 * A spread is -1 if unknown. A state is 0 if steady, 1 if noisy, and 2 if off the scale too.
 * @typedef {{name: string, typical: number, sizes: Shared, ms: number[], spreads: number[],
 *            states: Shared}} Times
 * @typedef {Times & {low?: number[], high?: number[], gain: string}} Band
 * @typedef {{words: string, terms: Shared, ms: number[], causes: [string, Shared, number][]}} Model
 * @typedef {Times & {kernel: string, block: string, colour: string, lab: boolean, model?: Model,
 *            launches?: Shared, rounds?: Shared, reasons?: Shared, unexplored?: Shared,
 *            stale?: boolean, note?: Shared, standing?: string}} Curve
 *
 * @typedef {Record<string, string>} Changes Some parameters of the page's address.
 * @typedef {{kind: string, text: string, heading?: string, link?: Changes, terms: Shared}} Finding
 * @typedef {{key: string, title: string, method: string, conclusion: string, terms: Shared, first: string,
 *            sweeps: [string, string][], results: Record<string, string>}} Control
 * @typedef {{id: string, title: string, kind: number, emulated: boolean, detailed: boolean,
 *            standing: string, slow: boolean, own: boolean, picked: boolean, files: string[], answers: Finding[],
 *            findings: Finding[], notes: Shared, controls: Shared[], curves: Curve[]}} Device
 * @typedef {{id: string, name: string, colour: string, machines: number, published: boolean,
 *            source: string, yardstick: string, ranking: [string, string][], bands: Band[]}} Kind
 * @typedef {{name: string, title: string, words: string, sizes: Shared, speeds: number[], states: Shared}} WideCurve
 * @typedef {{id: string, title: string, unit: string, curves: WideCurve[]}} WideSweep
 * @typedef {{multiple: number, title: string, colour: string}} Alignment
 * @typedef {{least: number, spreads: number, unknown: number}} NoiseRule
 */

/** @param {string} selector */
function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * A new element. Strings among its children are text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {{devices: Device[], kinds: Kind[], wide: WideSweep[], alignments: Alignment[], noise: NoiseRule, shared: any[]}} */
const report = JSON.parse(element('#data').textContent ?? '');

/** @param {Shared} index */
function shared(index) {
  return report.shared[index];
}

/** @type {(times: Times) => number[]} */
const sizesOf = (times) => shared(times.sizes);

/** @type {(device: Device, kernel: string) => Curve[]} */
const curvesOfKernel = ({curves}, kernel) => curves.filter((curve) => curve.kernel === kernel);

/** @type {(value: number, digits?: number) => string} */
const figure = (value, digits = 4) => value.toLocaleString('en-US', {maximumSignificantDigits: digits});

/** @type {(fraction: number) => string} */
const percent = (fraction) => `${(100 * Math.abs(fraction)).toFixed(1)}%`;

/**
 * The ways to show a time: each has an axis, a unit and a conversion from milliseconds.
 * @typedef {{label: string, axis: string, unit: string,
 *            of: (ms: number, n: number, times: Times) => number}} View
 * @type {Record<string, View>}
 */
const VIEWS = {
  time: {label: 'Time', axis: 'Time, ms', unit: 'ms', of: (ms) => ms},
  speed: {label: 'Speed', axis: 'Speed, GFLOP/s', unit: 'GFLOP/s', of: (ms, n) => 2 * n ** 3 / ms / 1e6},
  shape: {
    label: 'Shape', axis: 'Time ÷ n³, over its own median', unit: 'of its median',
    of: (ms, n, {typical}) => typical * 1e6 * ms / (2 * n ** 3),
  },
};

/**
 * @param {Times & {low?: number[], high?: number[]}} times
 * @param {View} view
 * @returns {Point[]}
 */
function pointsOf(times, view) {
  const {ms, spreads, low, high} = times;
  return sizesOf(times).map((n, i) => {
    const margin = spreads[i] > 0 && spreads[i] < 1 ? spreads[i] * ms[i] : 0;
    const ends = low && high ? [low[i], high[i]] : [ms[i] - margin, ms[i] + margin];
    const range = ends.map((end) => view.of(end, n, times)).sort((a, b) => a - b);
    return {n, value: view.of(ms[i], n, times), range, state: shared(times.states)[i]};
  });
}

/**
 * A device's curve as a line of a chart. Its points lead to the explorer, if that has them.
 * @param {Device} device
 * @param {Curve} curve
 * @param {View} view
 * @returns {Line}
 */
function lineOf(device, curve, view) {
  const {colour, kernel, block} = curve;
  const name = curve.name + (curve.stale ? ' (stale)' : '');
  const link = curve.launches === undefined ? undefined : {device: device.id, kernel, block};
  return {name, colour, link, marker: Math.log2(Number(block) || 64) - 3, points: pointsOf(curve, view)};
}
