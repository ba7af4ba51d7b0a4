// @ts-check
// The explorer's controls: which kernel, block and size the panels show.

const slider = /** @type {HTMLInputElement} */ (element('#size'));

/** The nearest thing to what the state asks for, among the chosen device's curves. */
function exploredPoint() {
  const all = currentDevice().series.filter((series) => series.counts in report.counts);
  if (all.length === 0) return undefined;
  const kernels = [...new Set(all.map((series) => series.kernel))];
  const kernel = kernels.find((name) => name === (state.get('kernel') ?? 'shared')) ?? kernels[0];
  const siblings = all.filter((series) => series.kernel === kernel);
  const series = siblings.find(({block}) => block === state.get('block')) ?? siblings[siblings.length - 1];
  const wanted = Number(state.get('n')) || series.points[Math.floor(series.points.length / 2)][0];
  const distances = series.points.map(([n]) => Math.abs(n - wanted));
  const index = distances.indexOf(Math.min(...distances));
  return {kernels, blocks: siblings.map(({block}) => block), series, index};
}

/**
 * @param {string} key
 * @param {string[]} values
 * @param {string} chosen
 * @param {(value: string) => string} label
 */
function showButtons(key, values, chosen, label) {
  const group = element(`#${key}s`);
  // Buttons are made anew only when they change, so that the one just pressed keeps the focus.
  if (group.dataset.values !== values.join()) {
    group.dataset.values = values.join();
    group.replaceChildren(...values.map((value) => Object.assign(document.createElement('button'), {
      value, textContent: label(value), onclick: () => change(key, value),
    })));
  }
  for (const button of elements(`#${key}s button`)) button.ariaPressed = String(button.value === chosen);
}

/**
 * @param {string} id
 * @param {Panel} panel
 */
function showPanel(id, {picture, words}) {
  picture.ariaLabel = words;
  element(`#${id} div`).replaceChildren(picture);
  element(`#${id} p`).textContent = words;
}

function showExplorer() {
  const point = exploredPoint();
  const counts = point && countsOf(point.series, point.series.points[point.index][0]);
  element('#explorer').hidden = !counts;
  element('#no-counts').hidden = Boolean(counts);
  if (!point || !counts) return;

  const {kernels, blocks, series, index} = point;
  showButtons('kernel', kernels, series.kernel, (name) => name[0].toUpperCase() + name.slice(1));
  showButtons('block', blocks, series.block, (block) => `${block} × ${block}`);
  slider.max = String(series.points.length - 1);
  slider.value = String(index);
  slider.ariaValueText = element('#size-value').textContent = counts.n;
  showPanel('tiles', tilesPanel(counts, series.colour));
  showPanel('rounds', roundsPanel(counts, series.colour));
  showPanel('curve', curvePanel(series, index, currentDevice().emulated));
  showPanel('warp-a', warpPanel(counts, 'a', series.colour));
  showPanel('warp-b', warpPanel(counts, 'b', series.colour));
}

/** @param {KeyboardEvent} event */
function exploreByKey(event) {
  const point = exploredPoint();
  const inList = event.target instanceof HTMLSelectElement && /Up|Down/.test(event.key);
  if (!point || state.get('tab') !== 'explorer' || inList || event.altKey || event.ctrlKey || event.metaKey) return;
  const {kernels, blocks, series, index} = point;
  const sizes = series.points.map(([n]) => String(n));
  const block = blocks.indexOf(series.block);
  /** @type {Record<string, [string, string | undefined]>} */
  const moves = {
    arrowleft: ['n', sizes[index - 1]],
    arrowright: ['n', sizes[index + 1]],
    arrowup: ['block', blocks[block + 1]],
    arrowdown: ['block', blocks[block - 1]],
    k: ['kernel', kernels[(kernels.indexOf(series.kernel) + 1) % kernels.length]],
  };
  const move = moves[event.key.toLowerCase()];
  if (!move) return;
  event.preventDefault();  // or a focused slider would take a second step
  if (move[1] !== undefined) change(move[0], move[1]);
}

addEventListener('keydown', exploreByKey);
slider.oninput = () => change('n', String(exploredPoint()?.series.points[slider.valueAsNumber][0]));
