// @ts-check
// The first tab: the answers, then the sweep beside its findings, then the control experiments.

const CONTROL_COLOURS = ['#0072b2', '#009e73', '#aa4499', '#e69f00', '#332288'];

/** @type {View} */
const SCALED = {
  label: 'Scaled', axis: 'Time, over its own median', unit: 'of its median',
  of: (time, _, {ms}) => time / [...ms].sort((a, b) => a - b)[Math.floor(ms.length / 2)],
};

/** @param {string[][]} terms Each is a word and its meaning. */
function termsOf(terms) {
  return make('p', {className: 'terms'}, ...terms.map(([term, meaning]) => make('span', {}, make('dfn', {}, term), `: ${meaning} `)));
}

/**
 * A finding's words, its link, and what its terms mean, unless that was said just before.
 * @param {Finding} finding
 * @param {Set<string>} explained
 */
function findingParts({text, link, terms}, explained) {
  const words = make('p', {}, text);
  if (link) words.append(' ', linkTo(link, link.tab === 'compare' ? 'Compare' : 'Explore'));
  /** @type {[string, string][]} */
  const fresh = shared(terms).filter((/** @type {string[]} */ [term]) => !explained.has(term));
  for (const [term] of fresh) explained.add(term);
  return [words, termsOf(fresh)];
}

/**
 * The lab's own kernels; or whatever the device has, if it has none of them.
 * @param {Device} device
 */
function labCurves({curves}) {
  return curves.some(({lab}) => lab) ? curves.filter(({lab}) => lab) : curves;
}

/** @param {Device} device */
function sweepChart(device) {
  const lines = labCurves(device).map((curve) => lineOf(device, curve, VIEWS.time));
  const surprise = device.answers.find(({link}) => link?.n)?.link;
  const line = lines.find(({link}) => link && link.kernel === surprise?.kernel && link.block === surprise.block);
  const point = line?.points.find(({n}) => String(n) === surprise?.n);
  const title = device.emulated ? 'Emulated on a CPU: these are not a GPU’s times' : `Time on ${device.title}`;
  return chartOf({id: 'sweep', ...VIEWS.time, title, lines, chosen: line && point && {line, point}, callout: 'the surprise'});
}

/** @param {Control} control */
function controlSection({key, title, method, conclusion, terms, first, sweeps, results}) {
  const relative = key === 'sliced';
  const names = Object.keys(results);
  const name = choice(key, names, String, first);
  const view = relative ? SCALED : VIEWS.time;
  const lines = sweeps.flatMap(([id, label], i) => report.devices.filter((device) => device.id === id)
      .flatMap((device) => device.curves.filter((curve) => curve.name === name).map((curve) => ({
        ...lineOf(device, curve, view), name: label, marker: i,
        colour: i === 0 ? '#d55e00' : CONTROL_COLOURS[(i - 1) % CONTROL_COLOURS.length],
      }))));
  return make('section', {className: 'control split'},
      make('div', {}, make('h2', {}, title), make('p', {}, method),
           make('p', {className: 'conclusion'}, conclusion),
           chooser(key, 'Curve', names.map((one) => new Option(one)), name),
           make('p', {className: 'result'}, results[name]), termsOf(shared(terms))),
      chartOf({id: `${key}-chart`, ...view, title: `${name}, ${relative ? 'by multiprocessors' : 'with and without padding'}`, lines}));
}

/**
 * Leads from the reference's times to the reader's own, and to her own kernel.
 * @param {Device} device
 */
function ownLinks(device) {
  const own = device.own ? [device] : report.devices.filter((other) => other.own && other.detailed);
  const parts = device.own || own.length === 0 ? [] : ['These are reference times. Your own sweep: ',
      ...own.slice(0, 3).flatMap(({id, title}) => [linkTo({device: id}, title), '. '])];
  const holder = own.find((one) => curvesOfKernel(one, 'yours').length > 0);
  if (holder) {
    const counted = curvesOfKernel(holder, 'yours').some(({launches}) => launches !== undefined);
    parts.push('Your kernel: ', linkTo({tab: 'explorer', device: holder.id, kernel: 'yours', block: '', n: ''},
                                      counted ? 'its costly lines' : 'why it is not in the explorer'), '.');
  }
  return make('p', {id: 'own'}, ...parts);
}

/** @type {(device: Device) => HTMLElement[]} */
const sourceNotes = ({notes}) => shared(notes).map((/** @type {string} */ note) => make('p', {className: 'notice'}, note));

/** @param {Device} device */
function findingsTab(device) {
  const explained = new Set();
  const answers = device.answers.map((answer) => make('section', {className: `answer ${answer.kind}`},
      make('h2', {}, answer.heading ?? ''), ...findingParts(answer, explained)));
  explained.clear();  // the list is a screen or two further down
  const findings = device.findings.map((finding) =>
      make('li', {className: finding.kind}, ...findingParts(finding, explained)));
  return [
    ownLinks(device), ...sourceNotes(device),
    make('div', {className: 'split first'}, make('div', {}, ...answers), sweepChart(device)),
    ...device.controls.map((control) => controlSection(shared(control))),
    make('h2', {hidden: findings.length === 0}, 'All findings, the largest first'),
    make('ul', {className: 'findings'}, ...findings),
    make('h2', {}, 'Data files'),
    make('ul', {className: 'files'}, ...device.files.map((file) => make('li', {}, file))),
  ];
}
