// @ts-check
// The last tab: one curve on each ticked kind of card, and one machine beside its kind.

const isClass = report.kinds.some((kind) => kind.machines > 1);

/**
 * The speed by which it is ranked, or 0 if all its times are noisy.
 * @type {(band: Band) => number}
 */
const steadySpeed = ({states, typical}) => shared(states).includes(0) ? typical : 0;

/**
 * How a band stands to a faster one, judged as scripts/compare.sh judges files, by most sizes.
 * @param {Band} band
 * @param {Band} fastest
 */
function gapWords(band, fastest) {
  const placeOf = new Map(sizesOf(fastest).map((n, i) => [n, i]));
  const {least, spreads, unknown} = report.noise;
  let [logs, pairs, beyond, overlaps, blind] = [0, 0, 0, 0, false];
  sizesOf(band).forEach((n, i) => {
    const j = placeOf.get(n);
    if (j === undefined || shared(band.states)[i] || shared(fastest.states)[j]) return;
    const ratio = band.ms[i] / fastest.ms[j];
    const known = band.spreads[i] >= 0 && fastest.spreads[j] >= 0;
    const noise = known ? Math.max(least, spreads * Math.hypot(band.spreads[i], fastest.spreads[j])) : unknown;
    logs += Math.log(ratio);
    pairs++;
    beyond += Number(Math.max(ratio, 1 / ratio) - 1 > noise);
    overlaps += Number((band.low ?? band.ms)[i] < (fastest.high ?? fastest.ms)[j] &&
                       (fastest.low ?? fastest.ms)[j] < (band.high ?? band.ms)[i]);
    blind = blind || !known;
  });
  const ratio = pairs > 0 ? Math.exp(logs / pairs) : fastest.typical / band.typical;
  const words = `${ratio.toFixed(ratio < 10 ? 2 : 0)}× as long`;
  if (pairs === 0) return `about ${words}, by speeds at other sizes`;
  if (2 * overlaps > pairs) return `${words} at the median, but their machines overlap`;
  return 2 * beyond > pairs ? words : `${words}: ${blind ? 'may be noise' : 'within the noise'}`;
}

/**
 * @typedef {{kind: Kind, band: Band}} Entry
 * @param {Entry[]} entries Fastest first.
 * @param {Kind[]} ticked
 */
function kindTable(entries, ticked) {
  const fastest = entries.find(({kind}) => ticked.includes(kind));
  const headings = ['Card', 'GFLOP/s', 'Shared over Global', 'Against the fastest ticked'];
  const rows = entries.map((entry) => {
    const {kind, band} = entry;
    const checked = ticked.includes(kind);
    const others = checked ? ticked.filter((other) => other !== kind) : [...ticked, kind];
    const box = make('input', {
      type: 'checkbox', id: `card-${kind.id}`, value: kind.id, checked,
      onchange: () => go({cards: others.map(({id}) => id).join() || 'none'}),
    });
    const speed = steadySpeed(band);
    const gap = !checked || !fastest || !speed ? '' : entry === fastest ? 'the fastest' : gapWords(band, fastest.band);
    const cells = [speed ? figure(speed, 3) : 'noisy', band.gain, gap].map((text, i) => {
      const cell = make('td', {}, text);
      cell.dataset.heading = headings[i + 1];
      return cell;
    });
    return make('tr', {}, make('th', {}, make('label', {}, box, kindName(kind))), ...cells);
  });
  return make('table', {}, make('thead', {}, make('tr', {}, ...headings.map((text) => make('th', {}, text)))),
              make('tbody', {}, ...rows));
}

/** @type {(kind: Kind) => string} */
const kindName = ({name, machines}) => machines > 1 ? `${name}, ${machines} machines` : name;

/** @param {Entry[]} entries */
function tickedKinds(entries) {
  const words = asked('cards');
  if (!words) {
    // Past eight the colours repeat, so a large lab starts with its fastest and its slowest.
    const own = entries.map(({kind}) => kind).filter(({published}) => !published);
    return own.filter((_, i) => own.length <= 8 || i === 0 || i === own.length - 1);
  }
  return words.split(',').flatMap((word) => {
    const kind = named(word, report.kinds);
    if (!kind && word !== 'none') misses.push(`No one kind of card is called “${word}” here.`);
    return kind ? [kind] : [];
  });
}

/**
 * A band's line. Its points open in the explorer on its first machine.
 * @param {Entry} entry
 * @param {View} view
 * @param {number} repeats How many lines before it have its colour.
 * @returns {Line}
 */
function bandLine({kind, band}, view, repeats) {
  const device = report.devices.find((one) => report.kinds[one.kind] === kind && !one.slow);
  const curve = device?.curves.find(({name}) => name === band.name);
  const link = device && curve && lineOf(device, curve, view).link;
  return {
    name: kindName(kind), colour: kind.colour, band: kind.machines > 1, link, marker: report.kinds.indexOf(kind),
    dash: repeats > 0 ? `${12 / repeats} 5` : '', points: pointsOf(band, view),
  };
}

/**
 * The published cards were timed at other sizes, so they are drawn instead of the rest.
 * @param {Kind[]} ticked
 */
function publishedNote(ticked) {
  const cards = report.kinds.filter(({published}) => published);
  if (cards.length === 0) return [];
  const sources = new Set(cards.map(({source}) => source).filter(Boolean));
  const link = ticked.some(({published}) => published) ? linkTo({cards: ''}, 'Draw the lab’s own sweeps') :
      linkTo({cards: cards.map(({id}) => id).join()}, 'Draw the published old cards');
  return [make('p', {id: 'published'}, link),
          make('p', {className: 'terms'}, `Published times are single launches of their authors’ own kernels: ${[...sources].join('; ')}.`)];
}

/**
 * A machine that is picked out is also the device of the other tabs.
 * @param {string} id
 * @returns {Changes}
 */
function pickChanges(id) {
  return report.devices.some((device) => device.id === id && device.detailed) ? {machine: id, device: id} : {machine: id};
}

/**
 * @param {Kind} kind
 * @param {Device | undefined} picked
 */
function rankingSection({name, yardstick, ranking}, picked) {
  const items = ranking.flatMap(([id, time]) => report.devices.filter((device) => device.id === id).map((device) =>
      make('li', {className: `${device.slow ? 'slow' : ''} ${device === picked ? 'picked' : ''}`},
           linkTo(pickChanges(id), device.title), ` ${time}${device.slow ? ', slow' : ''}`)));
  return make('section', {className: 'ranking'}, make('h2', {}, `${name}, worst first`),
              make('p', {className: 'terms'}, `Time over all curves, against ${yardstick}`), make('ol', {}, ...items));
}

function compareTab() {
  const machines = report.devices.filter(({kind}) => kind >= 0);
  if (machines.length < 2) {
    return [make('p', {}, 'There is no second GPU to compare with. Emulated sweeps are never compared.')];
  }
  const names = [...new Set(report.kinds.flatMap(({bands}) => bands.map(({name}) => name)))];
  // It opens on a curve that the reader's own card has, and not only the reference cards.
  const {curves} = machines.find(({detailed}) => detailed) ?? machines[0];
  const usual = curves.find((curve) => curve.name === 'Shared/32') ?? curves[0];
  const name = choice('curve', names, String, usual.name);
  const viewName = choice('view', Object.keys(VIEWS), String, 'speed');
  const view = VIEWS[viewName];
  const entries = report.kinds
      .flatMap((kind) => kind.bands.filter((band) => band.name === name).map((band) => ({kind, band})))
      .sort((a, b) => steadySpeed(b.band) - steadySpeed(a.band));
  const ticked = tickedKinds(entries);
  const lacking = ticked.filter((kind) => !entries.some((entry) => entry.kind === kind));
  misses.push(...lacking.map((kind) => `${kind.name} has no ${name}.`));
  const lines = entries.filter(({kind}) => ticked.includes(kind)).map((entry, i, all) =>
      bandLine(entry, view, all.slice(0, i).filter(({kind}) => kind.colour === entry.kind.colour).length));

  const word = machineWord();
  const machine = word ? named(word, machines) : undefined;
  const own = machine?.curves.find((curve) => curve.name === name);
  if (word && !own) misses.push(machine ? `${machine.title} has no ${name}.` : `No one machine is called “${word}” here.`);
  if (machine && own) lines.push({...lineOf(machine, own, view), name: machine.title, colour: '#000', marker: 3, picked: true});

  /** @type {(kind: Kind) => number} */
  const slowCount = (kind) => machines.filter((device) => device.slow && report.kinds[device.kind] === kind).length;
  const rankings = report.kinds.filter((kind) => kind.machines > 1).sort((a, b) => slowCount(b) - slowCount(a))
      .map((kind) => rankingSection(kind, machine));
  const stale = machines.filter(({curves}) => curves.some((curve) => curve.name === name && curve.stale)).map(({title}) => title);
  const staleOn = stale.length > 3 ? `${stale.length} machines` : stale.join(', ');
  return [
    make('p', {className: 'notice'}, stale.length > 0 ? `${name} is stale on ${staleOn}: the kernel that was timed is not the one in this copy of the lab.` : ''),
    make('div', {className: 'controls'},
         chooser('curve', 'Curve', names.map((one) => new Option(one)), name),
         buttons('view', 'What is drawn', Object.entries(VIEWS).map(([key, {label}]) => [key, label]), viewName),
         isClass ? chooser('machine', 'Pick out', [new Option('no machine', ''), ...deviceOptions(machines)], machine?.id ?? '', pickChanges) : ''),
    make('p', {id: 'standing'}, ...machine?.standing ? [make('b', {}, own?.standing ?? ''), ` ${machine.standing}`] : []),
    make('div', {className: 'split comparison'},
         lines.length > 0 ? chartOf({id: 'overlay', ...view, title: `${name} on each kind of card`, lines}) :
                            make('p', {}, 'Tick a card to draw it.'),
         make('div', {}, kindTable(entries, ticked),
              make('p', {className: 'terms', hidden: !isClass},
                   'A band runs from the fastest to the slowest machine of a kind, and its line is their median. ' +
                   'Machines that are slow for their kind are left out of it.'),
              ...publishedNote(ticked), ...rankings)),
  ];
}
