// @ts-check
// The page's numbers, and the state that its address holds.
'use strict';

/**
 * n, milliseconds, spread (-1 if unknown), and state: 0 steady, 1 noisy, 2 off the scale.
 * @typedef {[number, number, number, number]} Point
 * @typedef {{name: string, kernel: string, block: string, colour: string, counts: string,
 *            file: string, typical: number, points: Point[]}} Series
 * @typedef {{id: string, title: string, colour: string, emulated: boolean, detailed: boolean,
 *            series: Series[], findings: string[][]}} Device
 * @typedef {Record<string, string>} Counts One row of --explain --csv, by column name.
 */

/** @param {string} selector */
function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} selector */
function elements(selector) {
  return /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** @type {{devices: Device[], counts: Record<string, string>, ranking: string[][], pictures: string[][]}} */
const report = JSON.parse(element('#data').textContent ?? '');

/**
 * What --explain printed for one size of a series.
 * @param {Series} series
 * @param {number} n
 * @returns {Counts | undefined}
 */
function countsOf(series, n) {
  const [names, ...rows] = report.counts[series.counts].split(';').map((line) => line.split(','));
  const row = rows.find((fields) => Number(fields[names.indexOf('n')]) === n);
  return row && Object.fromEntries(names.map((name, i) => [name, row[i]]));
}

// Kept in the address, so that a lesson can link to one point: #tab=explorer&block=8&n=1600
let state = new URLSearchParams(location.hash.slice(1));

/** The chosen device; by default the first GPU. */
function currentDevice() {
  const devices = report.devices.filter((device) => device.detailed);
  return devices.find((device) => device.id === state.get('device')) ??
      devices.find((device) => !device.emulated) ?? devices[0];
}

/** @param {string | number} value */
function whole(value) {
  return Number(value).toLocaleString('en-US');
}

/** @param {string | number} fraction */
function percent(fraction) {
  return `${(100 * Number(fraction)).toFixed(1)}%`;
}

/**
 * @param {string | number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${whole(count)} ${noun}${Number(count) === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`;
}
