// @ts-check
// The explorer's panels. They only draw: src/report/panels.cpp counts, and words it.

/**
 * @typedef {{words: string, tile: number[], grid: number[], edge: number[]}} Tiles Across, then down.
 * @typedef {{words: string, busy: number, total: number}} Rounds
 * Cells are 4-byte words, numbered along rows of 32. `crowd` is the fullest bank and its label,
 * and `stride` says what in the matrix's width brings rows to that bank.
 * @typedef {{words: string, rows: string, cells: number[], sectors: boolean,
 *            crowd?: [number, string], stride?: string}} Access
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
 * The bottom right corner of C, one square for each element: its last tile, and a strip of the tiles
 * before it. Tiles stand apart, with their borders in the gaps, so that one live column can be seen.
 * @param {Tiles} tiles
 * @param {string} colour
 */
function tilesPicture({words, tile, grid, edge}, colour) {
  const GAP = 8;
  // Across and down: each tile's elements that are drawn, and how many of those are live.
  const [across, down] = [64, 24].map((wanted, i) => {
    const strip = Math.min(tile[i], Math.max(tile[i] / 4, wanted - tile[i]));
    const before = Math.min(grid[i] - 1, Math.max(1, Math.floor((wanted - tile[i]) / tile[i])));
    return [...Array(before).fill([Math.ceil(strip), Math.ceil(strip)]), [tile[i], edge[i]]];
  });
  /** @type {(parts: number[][]) => number} */
  const elements = (parts) => parts.reduce((sum, [drawn]) => sum + drawn, 0);
  return picture(words, (svg, {width, height}) => {
    const side = Math.min((width - GAP * across.length) / elements(across), (height - GAP * down.length) / elements(down));
    /** @type {(parts: number[][], index: number) => number} */
    const start = (parts, index) => side * elements(parts.slice(0, index)) + GAP * (index + 0.5);
    down.forEach(([rows, liveRows], j) => across.forEach(([cols, liveCols], i) => {
      const [x, y, wide, tall] = [start(across, i), start(down, j), cols * side, rows * side];
      shape(svg, 'rect', {class: 'border', x: x - 2, y: y - 2, width: wide + 4, height: tall + 4});
      shape(svg, 'rect', {x, y, width: wide, height: tall, fill: GREY});
      shape(svg, 'rect', {class: 'live', x, y, width: liveCols * side, height: liveRows * side, fill: colour});
      const rules = [...multiples(1, cols - 1, 1).map((col) => `M${x + col * side} ${y}v${tall}`),
                     ...multiples(1, rows - 1, 1).map((row) => `M${x} ${y + row * side}h${wide}`)];
      if (side > 2.5) shape(svg, 'path', {d: rules.join(''), stroke: '#fff', 'stroke-width': 0.4});
    }));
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
function accessPicture({words, rows, cells, sectors, crowd, stride}, colour) {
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
    if (stride) centredText(drawn, (bank + 0.5) * side, bottom + 2.45 * em, stride, {class: 'stride'});
  });
  svg.style.height = `${2.8 + rowCount * rowEms + (crowd ? 1.5 : 0) + (stride ? 1.3 : 0)}em`;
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
