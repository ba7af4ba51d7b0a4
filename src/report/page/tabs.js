// @ts-check
// Fills the tabs that do not change. Words go in as text nodes, never as markup.

/** @type {(parent: Element, tag: string, properties?: object) => HTMLElement} */
const add = (parent, tag, properties = {}) => parent.appendChild(Object.assign(document.createElement(tag), properties));

/**
 * An SVG shown as an image can neither run a script nor clash with another one's ids.
 * @type {(parent: Element, id: string, kinds: string[]) => void}
 */
function addPictures(parent, id, kinds) {
  for (const [name, kind, device, subject, alt, svg] of report.pictures) {
    if (device !== id || !kinds.includes(kind)) continue;
    const figure = add(parent, 'figure');
    if (!device && subject) figure.dataset.series = subject;
    add(figure, 'img', {alt, loading: 'lazy', src: `data:image/svg+xml,${encodeURIComponent(svg)}`}).dataset.picture = name;
  }
}

for (const {id, series, findings} of report.devices.filter(({detailed}) => detailed)) {
  const [first, more] = ['findings', 'plots'].map((tab) => add(element(`[data-tab=${tab}]`), 'section'));
  first.dataset.device = more.dataset.device = id;
  first.className = 'split';
  const pinned = add(first, 'div', {className: 'pinned'});
  for (const kind of ['padding', 'times']) addPictures(pinned, id, [kind]);
  const sources = add(pinned, 'details', {innerHTML: '<summary>Data files</summary>'});
  for (const {file} of series) add(sources, 'li', {textContent: file});
  const list = add(first, 'ul', {className: 'findings'});
  for (const [className, text, href] of findings) {
    const item = add(list, 'li', {className, textContent: `${text} `});
    if (href) add(item, 'a', {href, textContent: 'Explore'});
  }
  addPictures(more, id, ['gflops', 'speedup', 'kernels', 'model']);
}

const ranked = report.ranking.flatMap(([id, gap]) => report.devices.filter((one) => one.id === id).map((one) => ({...one, gap})));
const columns = [...new Set(ranked.flatMap(({series}) => series.map(({name}) => name)))];
element('#ranking').hidden = ranked.length < 2;
element('#alone').hidden = ranked.length >= 2;
for (const textContent of ['Device', ...columns, 'Against the row above']) add(element('thead tr'), 'th', {textContent});
for (const {id, title, series, gap} of ranked.length < 2 ? [] : ranked) {
  const row = add(element('tbody'), 'tr');
  add(add(add(row, 'th'), 'label'), 'input', {type: 'checkbox', value: id}).after(` ${title}`);
  const speeds = columns.map((column) => series.find(({name}) => name === column)?.typical.toPrecision(3));
  for (const textContent of [...speeds.map((speed) => speed && whole(speed)), gap]) add(row, 'td', {textContent});
}
addPictures(element('[data-tab=compare]'), '', ['ranking', 'across', 'shapes']);
