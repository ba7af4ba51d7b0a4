// @ts-check
// The explorer's panels. They only draw: every count and address is a column of --explain --csv.

/** @typedef {{picture: Element, words: string}} Panel */

/**
 * The bottom right corner of C, one square for each element of its last tiles.
 * @param {Counts} counts
 * @param {string} colour
 * @returns {Panel}
 */
function tilesPanel(counts, colour) {
  const [tileCols, tileRows] = [Number(counts.tile_cols), Number(counts.tile_rows)];
  const cols = tileCols * Math.min(Number(counts.grid_x), Math.ceil(64 / tileCols));
  const rows = tileRows * Math.min(Number(counts.grid_y), Math.ceil(48 / tileRows));
  const liveCols = cols - tileCols + Number(counts.edge_cols);
  const liveRows = rows - tileRows + Number(counts.edge_rows);
  const picture = canvas(cols, rows);
  shape(picture, 'rect', {width: cols, height: rows, fill: GREY});
  shape(picture, 'rect', {class: 'live', width: liveCols, height: liveRows, fill: colour});
  /** @type {(across: number, down: number, stroke: string, width: number) => void} */
  const rule = (across, down, stroke, width) => {
    let path = '';
    for (let x = 0; x <= cols; x += across) path += `M${x} 0V${rows}`;
    for (let y = 0; y <= rows; y += down) path += `M0 ${y}H${cols}`;
    shape(picture, 'path', {d: path, stroke, 'stroke-width': width});
  };
  rule(1, 1, '#fff', 0.12);
  rule(tileCols, tileRows, '#000', 0.45);
  const idle = Number(counts.idle_threads) === 0 ?
      'No thread is idle.' :
      `Grey: ${whole(counts.idle_threads)} idle threads (${percent(counts.idle_share)}).`;
  return {
    picture,
    words: `${counts.grid_x} × ${counts.grid_y} tiles. The last holds ${counts.edge_cols} of its ` +
        `${tileCols} columns. ${idle}`,
  };
}

/**
 * One square for each multiprocessor, coloured if it has a block in the last round.
 * @param {Counts} counts
 * @param {string} colour
 * @returns {Panel}
 */
function roundsPanel(counts, colour) {
  const total = Number(counts.sms);
  if (!total) {
    return {
      picture: canvas(1, 1),
      words: `${counted(counts.blocks, 'block')}. The data file does not say how many multiprocessors share them.`,
    };
  }
  const cols = Math.ceil(Math.sqrt(total));
  const picture = canvas(cols, Math.ceil(total / cols));
  for (let i = 0; i < total; i++) {
    const busy = i < Number(counts.last_round_blocks);
    shape(picture, 'rect', {
      class: busy ? 'busy' : 'waiting',
      x: i % cols, y: Math.floor(i / cols), width: 0.88, height: 0.88, rx: 0.1,
      fill: busy ? colour : GREY,
    });
  }
  return {
    picture,
    words: `${counted(counts.blocks, 'block')} take ${counted(counts.rounds, 'round')}. The last ` +
        `uses ${counts.last_round_blocks} of the ${counted(total, 'multiprocessor')}.`,
  };
}

/**
 * A row for each 128-byte cache line that one load touches, and a column for each 4-byte bank.
 * @param {Counts} counts
 * @param {'a' | 'b'} matrix
 * @param {string} colour
 * @returns {Panel}
 */
function warpPanel(counts, matrix, colour) {
  const bytes = counts.type === 'double' ? 8 : 4;
  const lanes = counts[`warp_${matrix}`].split(' ').filter((lane) => /^\d+$/.test(lane)).map(Number);
  /** @param {number} unit */
  const distinct = (unit) => [...new Set(lanes.map((offset) => Math.floor(offset / unit)))].sort((a, b) => a - b);
  const lines = distinct(128);
  const [left, cell, top] = [88, 16, 20];
  const rowHeight = Math.min(26, 128 / lines.length);
  /** @type {(offset: number, length: number) => Record<string, number>} */
  const box = (offset, length) => ({
    x: left + (offset % 128) / 4 * cell,
    y: top + lines.indexOf(Math.floor(offset / 128)) * rowHeight,
    width: length / 4 * cell,
    height: 0.86 * rowHeight,
  });

  const picture = canvas(left + 32 * cell + 2, 172);
  for (let sector = 0; sector < 4; sector++) {
    shape(picture, 'text', {x: left + (sector + 0.5) * 8 * cell, y: 14, 'text-anchor': 'middle', fill: '#555'},
          `banks ${8 * sector}–${8 * sector + 7}`);
  }
  for (const sector of distinct(32)) {
    shape(picture, 'rect', {class: 'sector', ...box(32 * sector, 32), fill: colour, opacity: 0.28});
  }
  for (const word of distinct(bytes)) {
    shape(picture, 'rect', {class: 'word', ...box(word * bytes, bytes), fill: colour, stroke: '#fff'});
  }
  for (const line of lines) {
    const {y, height} = box(128 * line, 128);
    shape(picture, 'text', {x: left - 8, y: y + 0.8 * height, 'text-anchor': 'end', 'font-size': Math.min(15, rowHeight)},
          `line ${line}`);
    for (let sector = 0; sector < 4; sector++) {
      shape(picture, 'rect', {...box(128 * line + 32 * sector, 32), fill: 'none', stroke: '#444'});
    }
  }
  const y = top + lines.length * rowHeight + 17;
  shape(picture, 'text', {x: left - 8, y, 'text-anchor': 'end', fill: '#555'}, 'in bank');
  const banks = distinct(bytes).map((word) => word * bytes / 4 % 32);
  for (const bank of new Set(banks)) {
    const words = banks.filter((other) => other === bank).length;
    shape(picture, 'text', {
      class: 'bank', x: left + (bank + bytes / 8) * cell, y, 'text-anchor': 'middle',
      fill: words > 1 ? WARNING : '#555', 'font-weight': words > 1 ? 'bold' : 'normal',
    }, `${words}`);
  }

  /** @param {string} column */
  const mean = (column) => Number(counts[`${matrix}_${column}`]).toFixed(2);
  /** @type {(column: string, noun: string) => string} */
  const here = (column, noun) => counted(counts[`warp_${matrix}_${column}`], noun);
  return {
    picture,
    words: lanes.length === 0 ?
        'The kernel loads nothing from this matrix.' :
        `${here('sectors', 'sector')} (shaded), ${here('lines', 'line')}, ${here('passes', 'pass')} over ` +
            `the banks. Rows are ${counts[`ld${matrix}`]} elements apart. All warps average ` +
            `${mean('sectors')} sectors and ${mean('passes')} passes.`,
  };
}

/**
 * The measured curve, with a ring at the chosen point.
 * @param {Series} series
 * @param {number} index
 * @param {boolean} emulated
 * @returns {Panel}
 */
function curvePanel(series, index, emulated) {
  const {svg, x, y} = lineChart([series], {width: 610, height: 230, unit: 'ms', tile: Number(series.block)});
  const [n, time, spread, noisy] = series.points[index];
  shape(svg, 'circle', {class: 'chosen', cx: x(n), cy: y(time), r: 9, fill: 'none', stroke: WARNING, 'stroke-width': 3});

  let words = `${series.name} takes ${time.toPrecision(4)} ms at ${n}`;
  const before = series.points[index - 1];
  if (before && !before[3] && !noisy) {
    const change = time / before[1] - 1;
    words += `, ${percent(Math.abs(change))} ${change < 0 ? 'less' : 'more'} than at ${before[0]}`;
  }
  words += spread >= 0 ? ` (spread ${(100 * spread).toFixed(2)}%).` : '.';
  if (noisy) words += ' This point is noise: read nothing into it.';
  if (emulated) words += ' Emulated on a CPU: this says nothing about any GPU.';
  return {picture: svg, words};
}
