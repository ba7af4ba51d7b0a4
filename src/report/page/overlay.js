// @ts-check
// The Compare tab's own chart: one curve of each ticked device.

const seriesChooser = /** @type {HTMLSelectElement} */ (element('#series'));
const scaledBox = /** @type {HTMLInputElement} */ (element('#scaled'));
const tickBoxes = elements('table input');

/** @param {HTMLInputElement[]} boxes */
function devicesOf(boxes) {
  return report.devices.filter((device) => boxes.some((box) => box.value === device.id));
}

/**
 * Time for each multiply-add, over the series' own median.
 * @param {Series} series
 * @returns {Point[]}
 */
function shapeOf({points, typical}) {
  return points.map(([n, ms, spread, noisy]) => [n, typical * 1e6 * ms / (2 * n ** 3), spread, noisy]);
}

function showOverlay() {
  for (const figure of elements('[data-series]')) figure.hidden = figure.dataset.series !== seriesChooser.value;
  const curves = devicesOf(tickBoxes.filter((box) => box.checked)).flatMap(({title, colour, series}) => series
      .filter(({name}) => name === seriesChooser.value)
      .map((one) => ({title, colour, points: scaledBox.checked ? shapeOf(one) : one.points})));
  element('#overlay').replaceChildren();
  if (curves.length === 0) return;

  const unit = scaledBox.checked ? 'relative time' : 'milliseconds';
  const {svg} = lineChart(curves, {width: 1100, height: 300, unit, tile: 8});
  const key = document.createElement('p');
  const lines = svg.querySelectorAll('polyline');
  curves.forEach(({title, colour}, i) => {
    const entry = key.appendChild(document.createElement('span'));
    entry.textContent = title;
    entry.style.borderColor = colour;
    // Colours repeat in a large lab, so a repeat is dashed.
    const repeats = curves.slice(0, i).filter((other) => other.colour === colour).length;
    if (repeats === 0) return;
    lines[i].setAttribute('stroke-dasharray', `${12 / repeats} 5`);
    entry.style.borderLeftStyle = 'double';
  });
  element('#overlay').append(svg, key);
}

function startOverlay() {
  const names = new Set(devicesOf(tickBoxes).flatMap((device) => device.series.map(({name}) => name)));
  seriesChooser.append(...[...names].map((name) => new Option(name, name, false, name === 'Shared/32')));
  // The fastest and the slowest, to begin with.
  for (const box of [...tickBoxes.slice(0, 1), ...tickBoxes.slice(-1)]) box.checked = true;
  for (const control of [seriesChooser, scaledBox, ...tickBoxes]) control.onchange = showOverlay;
  showOverlay();
}
