// @ts-check
// A wide sweep: speed against n, with each size in the colour of its alignment.

/** How many sizes on either side a click zooms in to: four teeth of the widest tile. */
const ZOOM_REACH = 128;

/**
 * A set of dots for each alignment that occurs from `first` to `last`.
 * @param {WideCurve} curve
 * @param {number} first
 * @param {number} last
 * @returns {Line[]}
 */
function alignmentLines({sizes, speeds, states}, first, last) {
  /** @type {Point[]} */
  const points = speeds.map((value, i) => ({n: shared(sizes)[i], value, state: shared(states)[i]}));
  const smallest = last - first > 2 * ZOOM_REACH ? 0.7 : 1;
  return report.alignments.map((alignment, rank) => ({
    name: alignment.title, colour: alignment.colour, marker: 0, dots: Math.max(smallest, 1.6 - 0.3 * rank), link: {tab: 'alignment'},
    points: points.filter(({n}) =>
        n >= first && n <= last && report.alignments.find(({multiple}) => n % multiple === 0) === alignment),
  })).filter(({points}) => points.length > 0);
}

/** @param {Device} device */
function alignmentTab(device) {
  const sweep = choice('sweep', report.wide, ({id}) => id, report.wide.find(({id}) => id === device.id) ?? report.wide[0]);
  const curve = choice('wide', sweep.curves, ({name}) => name, sweep.curves[0]);
  const around = Number(asked('around') || NaN);
  const near = alignmentLines(curve, around - ZOOM_REACH, around + ZOOM_REACH);
  const zoomed = near.some(({points}) => points.some(({state}) => state < 2));
  if (asked('around') && !zoomed) misses.push(`${curve.name} was not timed near ${asked('around')}, so all its sizes are shown.`);
  const sweeps = report.wide.map(({title, id}) => new Option(title, id));
  return [
    make('div', {className: 'controls'},
         buttons('wide', 'Curve', sweep.curves.map(({name}) => [name, name]), curve.name),
         sweeps.length > 1 ? chooser('sweep', 'Sweep', sweeps, sweep.id) : '',
         zoomed ? linkTo({around: ''}, 'Show all sizes') : make('span', {className: 'hint'}, 'Click a point to zoom in')),
    chartOf({
      id: 'alignment', title: `${curve.title} on ${sweep.title}`, axis: `Speed, ${sweep.unit}`, unit: sweep.unit,
      lines: zoomed ? near : alignmentLines(curve, 0, Infinity), linear: true, sizeKey: 'around',
    }),
    make('p', {id: 'gains-words'}, curve.words),
  ];
}
