// @ts-check
// The explorer's panels. They only draw: src/report/panels.cpp counts, and words it.

/**
 * @typedef {{words: string, tile: number[], grid: number[], edge: number[]}} Tiles Across, then down.
 * @typedef {{words: string, busy: number, total: number}} Rounds
 * Cells are 4-byte words, numbered along rows of 32. `crowd` is the fullest bank and its label.
 * @typedef {{words: string, rows: string, cells: number[], sectors: boolean,
 *            crowd?: [number, string]}} Access
 * @typedef {{place: string, text: string, words: string, share: number}} SourceLine
 */

/**
 * @param {string} id
 * @param {string} title
 * @param {string[][]} terms
 * @param {...(Node | string)} contents
 */
function panel(id, title, terms, ...contents) {
  return make('section', {id, className: 'panel', tabIndex: -1}, make('h2', {}, title), ...contents, termsOf(terms));
}

/**
 * The bottom right corner of C, one square for each element of its last tiles.
 * @param {Tiles} tiles
 * @param {string} colour
 */
function tilesPicture({words, tile, grid, edge}, colour) {
  const [cols, rows] = [64, 32].map((wanted, i) => tile[i] * Math.min(grid[i], Math.max(2, Math.ceil(wanted / tile[i]))));
  return picture(words, (svg, {width, height}) => {
    const side = Math.min((width - 2) / cols, (height - 2) / rows);
    const group = shape(svg, 'g', {transform: `translate(1 1) scale(${side})`});
    shape(group, 'rect', {width: cols, height: rows, fill: GREY});
    shape(group, 'rect', {class: 'live', width: cols - tile[0] + edge[0], height: rows - tile[1] + edge[1], fill: colour});
    /** @type {(across: number, down: number, stroke: string, pixels: number) => void} */
    const rule = (across, down, stroke, pixels) => {
      const lines = [...multiples(0, cols, across).map((x) => `M${x} 0V${rows}`),
                     ...multiples(0, rows, down).map((y) => `M0 ${y}H${cols}`)];
      shape(group, 'path', {d: lines.join(''), stroke, 'stroke-width': pixels / side});
    };
    if (side > 2.5) rule(1, 1, '#fff', 0.4);
    rule(tile[0], tile[1], '#111', 1.5);
  });
}

/**
 * One square for each multiprocessor, coloured if it has a block in the last round.
 * @param {Rounds} rounds
 * @param {string} colour
 */
function roundsPicture({words, busy, total}, colour) {
  return picture(words, (svg, {width, height}) => {
    const rows = Math.ceil(Math.sqrt(total * height / width));
    const cols = Math.ceil(total / rows);
    const side = Math.min(width / cols, height / rows);
    for (let i = 0; i < total; i++) {
      shape(svg, 'rect', {
        class: i < busy ? 'busy' : 'waiting', fill: i < busy ? colour : GREY,
        x: i % cols * side, y: Math.floor(i / cols) * side, width: 0.86 * side, height: 0.86 * side, rx: 0.1 * side,
      });
    }
  });
}

/**
 * A row for each 128 bytes that one access touches, and a column for each 4 of them: a bank.
 * @param {Access} access
 * @param {string} colour
 */
function accessPicture({words, rows, cells, sectors, crowd}, colour) {
  const rowCount = Math.floor(cells[cells.length - 1] / 32) + 1;
  const rowEms = Math.min(1.3, 10 / rowCount);
  const svg = picture(words, (drawn, {width, em}) => {
    const [side, top, tall] = [(width - 2) / 32, 2.7 * em, rowEms * em];
    /** @type {(cell: number, length: number) => Record<string, number>} */
    const box = (cell, length) =>
        ({x: 1 + cell % 32 * side, y: top + Math.floor(cell / 32) * tall, width: length * side, height: 0.85 * tall});
    shape(drawn, 'text', {class: 'axis', x: 1, y: em}, rows);
    for (let first = 0; first < 32; first += 8) {
      const label = crowd ? `banks ${first}–${first + 7}` : '32 bytes';
      centredText(drawn, 1 + (first + 4) * side, top - 0.4 * em, label);
    }
    for (const sector of new Set(sectors ? cells.map((cell) => cell - cell % 8) : [])) {
      shape(drawn, 'rect', {class: 'sector', ...box(sector, 8), fill: colour, opacity: 0.25});
    }
    for (const cell of cells) shape(drawn, 'rect', {class: 'word', ...box(cell, 1), fill: colour, stroke: '#fff'});
    const run = sectors ? 8 : 32;
    for (let cell = 0; cell < 32 * rowCount; cell += run) shape(drawn, 'rect', {class: 'frame', ...box(cell, run)});
    if (!crowd) return;
    const [bank, label] = crowd;
    const bottom = top + rowCount * tall;
    if (bank >= 0) shape(drawn, 'rect', {class: 'chosen', ...box(bank, 1), height: bottom - top});
    centredText(drawn, bank < 0 ? 0 : (bank + 0.5) * side, bottom + 1.15 * em, label, {class: bank < 0 ? 'crowd' : 'crowd callout'});
  });
  svg.style.height = `${2.8 + rowCount * rowEms + (crowd ? 1.5 : 0)}em`;
  return svg;
}

/** @param {SourceLine[]} lines */
function sourceList(lines) {
  return make('ol', {className: 'source'}, ...lines.map(({place, text, words, share}) => make('li', {},
      make('meter', {value: share, ariaLabel: 'Share of the cost'}), make('b', {}, ` ${Math.round(100 * share)}% `), place,
      make('code', {}, text), words)));
}

/**
 * @param {Record<string, Shared>} launch Each panel's numbers, and `terms`: their terms.
 * @param {Rounds} rounds
 * @param {string} colour
 */
function panelsOf(launch, rounds, colour) {
  /** @type {Record<string, string[][]>} */
  const terms = shared(launch.terms);
  /** @type {(id: string, title: string, words: string, drawn: Element | false) => HTMLElement} */
  const pictured = (id, title, words, drawn) =>
      panel(id, title, terms[id] ?? [], drawn || '', make('p', {className: 'words'}, words));
  /** @type {(id: string, title: string, access: Access) => HTMLElement} */
  const accessPanel = (id, title, access) =>
      pictured(id, title, access.words, access.cells.length > 0 && accessPicture(access, colour));
  const tiles = shared(launch.tiles);
  return [
    pictured('tiles', 'The last tiles of C', tiles.words, tilesPicture(tiles, colour)),
    pictured('rounds', 'The last round of blocks', rounds.words, rounds.total > 0 && roundsPicture(rounds, colour)),
    accessPanel('warp-a', 'One warp loads from A', shared(launch.a)),
    accessPanel('warp-b', 'One warp loads from B', shared(launch.b)),
    accessPanel('banks', 'One warp uses shared memory', shared(launch.banks)),
    panel('lines', 'The costly source lines', [], sourceList(shared(launch.lines).map(shared))),
  ];
}
