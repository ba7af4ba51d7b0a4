// @ts-check
// The explorer: one point of one curve, the sentence that explains it, and the panels.

/**
 * The kernel that the address asks for, if it exists and the explorer lacks it for this device.
 * @param {Device} device
 */
function absentKernel(device) {
  const kernel = plain(asked('kernel') ?? '');
  const exists = kernel === 'yours' || report.devices.some((other) => curvesOfKernel(other, kernel).length > 0);
  return exists && curvesOfKernel(device, kernel).every(({launches}) => launches === undefined) ? kernel : '';
}

/**
 * The curve and the size that the address asks for, or the nearest that the device has.
 * @param {Device} device
 */
function explored(device) {
  const all = device.curves.filter(({launches}) => launches !== undefined);
  if (all.length === 0) return undefined;
  const kernels = [...new Set(all.map(({kernel}) => kernel))];
  const usual = kernels.includes('shared') ? 'shared' : kernels[0];
  const kernel = absentKernel(device) ? usual : choice('kernel', kernels, String, usual);
  const siblings = all.filter((curve) => curve.kernel === kernel);
  const curve = choice('block', siblings, ({block}) => block, siblings[siblings.length - 1]);
  const sizes = sizesOf(curve);
  const wanted = Number(asked('n')?.replace(',', '')) || sizes[Math.floor(sizes.length / 2)];
  const distances = sizes.map((n) => Math.abs(n - wanted));
  const index = distances.indexOf(Math.min(...distances));
  if (asked('n') && Number(asked('n')?.replace(',', '')) !== sizes[index]) {
    misses.push(`${curve.name} was not timed at n = ${asked('n')}, so ${sizes[index]} is shown.`);
  }
  return {kernels, siblings, curve, sizes, index};
}

/**
 * The address of the device's point that is most like the present one, but for `wishes`.
 * What the controls ask for thus always exists.
 * @param {Device} device
 * @param {Changes} wishes
 * @returns {Changes}
 */
function nearestPoint(device, wishes) {
  const here = explored(currentDevice());
  const {kernel, block, n} = {kernel: here?.curve.kernel, block: here?.curve.block, n: here?.sizes[here.index], ...wishes};
  /** @type {(curve: Curve) => number} */
  const likeness = (curve) => 2 * Number(curve.kernel === kernel) + Number(curve.block === block);
  const [curve] = device.curves.filter(({launches}) => launches !== undefined).sort((a, b) => likeness(b) - likeness(a));
  if (!curve) return {device: device.id};
  const [size] = [...sizesOf(curve)].sort((a, b) => Math.abs(a - Number(n)) - Math.abs(b - Number(n)));
  return {device: device.id, kernel: curve.kernel, block: curve.block, n: String(size)};
}

/** @type {(curve: Curve, index: number) => string} */
function measuredWords(curve, index) {
  const {name, ms, spreads} = curve;
  const [sizes, states] = [sizesOf(curve), shared(curve.states)];
  let words = `${name} takes ${figure(ms[index])} ms at ${sizes[index]}`;
  if (index > 0 && !states[index - 1] && !states[index]) {
    const change = ms[index] / ms[index - 1] - 1;
    words += `, ${percent(change)} ${change < 0 ? 'less' : 'more'} than at ${sizes[index - 1]}`;
  }
  return words + (spreads[index] >= 0 ? ` (spread ${(100 * spreads[index]).toFixed(2)}%).` : '.');
}

/** The slider outlives each drawing, or a drag would end at its first step. */
const slider = make('input', {id: 'size', type: 'range', min: '0', ariaLabel: 'Size'});
const stepper = make('div', {className: 'stepper'},
    make('button', {id: 'smaller', ariaLabel: 'Smaller size', onclick: () => exploreBy('arrowleft')}, '◀'),
    make('output', {id: 'size-value'}), slider,
    make('button', {id: 'larger', ariaLabel: 'Larger size', onclick: () => exploreBy('arrowright')}, '▶'));
const [curveBox, reasonBox, choiceBox, noticeBox, panelBox] =
    ['curve', 'reason', 'choices', 'notices', 'panels'].map((id) => make('div', {id}));
const explorerBox = make('div', {id: 'explorer'},
    noticeBox, choiceBox, make('div', {id: 'point'}, curveBox, stepper, reasonBox), panelBox);

/** @type {{address: string, index: number | undefined} | undefined} */
let dragStart;

slider.oninput = () => {
  const point = explored(currentDevice());
  dragStart ??= {address: location.href, index: point?.index};
  go({n: String(point?.sizes[slider.valueAsNumber])}, true);
};

/** A drag makes one entry in the history, and none if it ends where it began. */
function endDrag() {
  if (!dragStart) return;
  const [{address, index}, end] = [dragStart, location.href];
  dragStart = undefined;
  history.replaceState(history.state, '', address);
  if (slider.valueAsNumber !== index) history.pushState(null, '', end);
  show();
}

// A slider that comes back to its old value sends no change event.
for (const type of ['change', 'pointerup', 'pointercancel']) slider.addEventListener(type, endDrag);

/**
 * Does what a key stands for. Gives false for any other key.
 * @param {string} key
 * @param {boolean} [held]
 */
function exploreBy(key, held = false) {
  const device = currentDevice();
  const point = explored(device);
  if (!point) return false;
  const {kernels, siblings, curve, sizes, index} = point;
  const place = siblings.indexOf(curve);
  /** @type {Record<string, [string, string | number | undefined] | undefined>} */
  const moves = {
    arrowleft: ['n', sizes[index - 1]],
    arrowright: ['n', sizes[index + 1]],
    arrowup: ['block', siblings[place + 1]?.block],
    arrowdown: ['block', siblings[place - 1]?.block],
    k: ['kernel', kernels[(kernels.indexOf(curve.kernel) + 1) % kernels.length]],
  };
  const move = moves[key];
  if (move?.[1] !== undefined) go(nearestPoint(device, {[move[0]]: String(move[1])}), held);
  return Boolean(move);
}

/**
 * Why the device has no curve of the kernel asked for, and where there is one.
 * @param {string} kernel
 */
function notSweptNotice(kernel) {
  const holder = report.devices.find((other) => other.detailed && curvesOfKernel(other, kernel).length > 0);
  const name = kernel === 'yours' ? 'Your kernel' : `The kernel ${kernel}`;
  return make('p', {className: 'notice'}, ...holder ?
      [`${name} was not timed on this device. `, linkTo({device: holder.id, n: ''}, `See it on ${holder.title}`)] :
      [`${name} has not been timed yet. Run `, make('code', {}, `./collect_data.sh --kernels ${kernel} && make report`), ', and reload.']);
}

/**
 * Why a kernel's curves are not in the explorer. Its blocks mostly fail alike, so one speaks for all.
 * @param {Curve[]} curves
 */
function unexploredNotice(curves) {
  const [first, ...rest] = /** @type {string[]} */ (shared(curves[0].unexplored ?? 0));
  const names = curves.map(({name}) => name).join(', ');
  const alike = curves.every(({unexplored}) => unexplored === curves[0].unexplored);
  return make('div', {className: 'notice'}, make('b', {}, `Not in the explorer: ${names}`),
              make('p', {}, `${alike ? 'The reason' : `For ${curves[0].name}`}: ${first}`), ...rest.map((line) => make('p', {}, line.trim())));
}

/**
 * The reader's own kernels come first if they are missing. The faster rungs are never traced.
 * @param {Device} device
 */
function missingNotices(device) {
  const wanted = absentKernel(device);
  const missing = device.curves.filter(({unexplored}) => unexplored !== undefined);
  const told = new Set(missing.filter(({lab, kernel}) => lab || kernel === wanted).map(({kernel}) => kernel));
  const notices = [...told].map((kernel) => unexploredNotice(missing.filter((curve) => curve.kernel === kernel)));
  const others = missing.filter(({kernel}) => !told.has(kernel)).map(({name}) => name);
  return {
    notices: wanted && !told.has(wanted) ? [notSweptNotice(wanted), ...notices] : notices,
    note: make('p', {id: 'left-out', className: 'terms'}, others.length > 0 ? `Not traced, so not in the explorer: ${others.join(', ')}.` : ''),
  };
}

/** @param {Device} device */
function explorerTab(device) {
  const point = explored(device);
  const {notices, note} = missingNotices(device);
  if (!point) return [make('p', {}, 'There is nothing to explore for this device.'), ...notices, note];

  const {kernels, siblings, curve, sizes, index} = point;
  /** @param {Shared | undefined} list */
  const here = (list) => shared(shared(list ?? 0)[index]);
  noticeBox.replaceChildren(...notices, curve.note === undefined ? '' : make('p', {className: 'notice'}, shared(curve.note)));
  choiceBox.replaceChildren(
      buttons('kernel', 'Kernel', kernels.map((name) => [name, name[0].toUpperCase() + name.slice(1)]), curve.kernel,
              (kernel) => nearestPoint(device, {kernel})),
      buttons('block', 'Block size', siblings.map(({block}) => [block, block === 'auto' ? 'Its own tiles' : `${block} × ${block}`]),
              curve.block, (block) => nearestPoint(device, {block})),
      make('span', {className: 'hint'}, 'Keys: ← → size, ↑ ↓ block, K kernel, D device'));

  const line = lineOf(device, curve, VIEWS.time);
  const title = `${line.name}, ${device.emulated ? 'emulated on a CPU' : 'as measured'}`;
  curveBox.replaceChildren(chartOf({id: 'curve-chart', ...VIEWS.time, title, lines: [line], chosen: {line, point: line.points[index]}}));
  Object.assign(slider, {max: String(sizes.length - 1), value: String(index), ariaValueText: String(sizes[index])});
  stepper.children[1].textContent = `n = ${sizes[index]}`;

  const panels = panelsOf(here(curve.launches), here(curve.rounds), curve.colour);
  // She wrote this kernel, so its lines are what she can act on.
  if (curve.kernel === 'yours') panels.sort((a, b) => Number(b.id === 'lines') - Number(a.id === 'lines'));
  panelBox.replaceChildren(...panels, note);
  const [reason, id] = here(curve.reasons);
  const words = make('p', {}, `${measuredWords(curve, index)} `, make('b', {}, reason), ' ');
  const cause = panels.find((one) => one.id === id);
  cause?.classList.add('cause');
  if (cause) words.append(make('button', {id: 'see', className: 'link', onclick: () => reveal(cause)}, `See “${cause.firstChild?.textContent}”.`));
  reasonBox.replaceChildren(words);
  return [explorerBox];
}

/**
 * Scrolls a panel to just below whatever stays at the top of the screen.
 * @param {HTMLElement} cause
 */
function reveal(cause) {
  const beside = element('#point').getBoundingClientRect().right <= cause.getBoundingClientRect().left;
  cause.focus({preventScroll: true});
  scrollBy(0, cause.getBoundingClientRect().top - element(beside ? 'header' : '#point').offsetHeight - 8);
}
