// @ts-check
// A device's further charts: speed, the gain of shared memory, every rung, and the model.

const CAUSE_COLOURS = ['#0072b2', '#56b4e9', '#009e73', '#e69f00', '#d55e00', '#aa4499'];

/**
 * Global's time over Shared's, for each block that has both.
 * @param {Device} device
 * @returns {Line[]}
 */
function gainLines(device) {
  return device.curves.filter(({kernel}) => kernel === 'shared').flatMap((curve) => {
    const rival = device.curves.find(({kernel, block}) => kernel === 'global' && block === curve.block);
    const slower = new Map(rival && pointsOf(rival, VIEWS.time).map((point) => [point.n, point]));
    const line = lineOf(device, curve, VIEWS.time);
    const points = line.points.flatMap(({n, value, state}) => {
      const other = slower.get(n);
      return other && !state && !other.state ? [{n, value: other.value / value, state}] : [];
    });
    return points.length > 0 ? [{...line, name: `Block ${curve.block}`, points}] : [];
  });
}

/** @param {Device} device */
function modelSection(device) {
  const curves = device.curves.filter(({model}) => model);
  if (curves.length === 0) return [];
  const curve = choice('model', curves, ({name}) => name, curves[0]);
  const {words, terms, ms, causes} = /** @type {Model} */ (curve.model);
  const measured = lineOf(device, curve, VIEWS.time);
  /** @type {(values: number[]) => Point[]} */
  const along = (values) => sizesOf(curve).map((n, i) => ({n, value: values[i], state: 0}));
  const {link} = measured;
  return [
    make('h2', {}, 'The model: what the time is spent on'),
    make('div', {className: 'controls'}, chooser('model', 'Curve', curves.map(({name}) => new Option(name)), curve.name),
         make('p', {}, words)),
    make('div', {className: 'pairs'},
         chartOf({id: 'fit', ...VIEWS.time, title: `${curve.name}, measured and modelled`, lines: [
           {...measured, name: 'Measured'}, {name: 'Model', colour: '#111', dash: '5 4', link, points: along(ms)},
         ]}),
         chartOf({
           id: 'causes', title: 'Time that is not useful work, by the model', axis: 'Share of the time, %', unit: '%',
           lines: causes.map(([name, shares, i]) =>
               ({name, colour: CAUSE_COLOURS[i], marker: i, link, points: along(shared(shares))})),
         })),
    termsOf(shared(terms)),
  ];
}

/** @param {Device} device */
function plotsTab(device) {
  const where = device.emulated ? 'emulated on a CPU' : `on ${device.title}`;
  /** @type {(curves: Curve[]) => Line[]} */
  const speeds = (curves) => curves.map((curve) => lineOf(device, curve, VIEWS.speed));
  const lab = labCurves(device);
  const charts = [
    {id: 'speeds', ...VIEWS.speed, title: `Speed ${where}`, lines: speeds(lab)},
    {id: 'gains', title: `What shared memory gains, ${where}`, axis: 'Global’s time ÷ Shared’s', unit: 'times', lines: gainLines(device)},
    {id: 'rungs', ...VIEWS.speed, title: `Every kernel ${where}`, lines: lab.length < device.curves.length ? speeds(device.curves) : []},
  ];
  return [
    ...sourceNotes(device),
    termsOf([['GFLOP/s', 'billions of multiplications and additions a second. A product of size n needs 2n³ of them.']]),
    make('div', {className: 'pairs'}, ...charts.filter(({lines}) => lines.length > 0).map(chartOf)),
    ...modelSection(device),
  ];
}
