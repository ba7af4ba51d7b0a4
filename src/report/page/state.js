// @ts-check
// The address is the page's only state, so a reload, a copied link, Back and Forward all agree:
//     #tab=explorer&kernel=global&block=8&n=1600

/** @type {string[]} What the address asked for and the page lacks. Each drawing starts it anew. */
const misses = [];

/** @param {string} key */
function asked(key) {
  return new URLSearchParams(location.hash.slice(1)).get(key);
}

/** @param {Changes} changes */
function addressWith(changes) {
  const parameters = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(changes)) parameters.set(key, value);
  return `#${parameters}`.replace(/%2C/g, ',').replace(/%2F/g, '/');
}

/**
 * @param {Changes} changes
 * @param {boolean} [continues] A drag or a held key makes one entry in the history, not many.
 */
function go(changes, continues = false) {
  if (addressWith(changes) === location.hash) return;
  if (continues) history.replaceState(history.state, '', addressWith(changes));
  else history.pushState(null, '', addressWith(changes));
  show();
}

/**
 * @param {Changes} changes
 * @param {string} words
 */
function linkTo(changes, words) {
  return make('a', {href: addressWith(changes)}, words);
}

/**
 * People type Shared for shared, and 08 for 8.
 * @param {string} name
 */
function plain(name) {
  return name.trim().toLowerCase().replace(/(^|\/)0+(?=\d)/, '$1');
}

/**
 * The option that the address names; failing that the usual one, with a word to the reader.
 * @template T
 * @param {string} key
 * @param {T[]} options
 * @param {(option: T) => string} nameOf
 * @param {T} usual
 */
function choice(key, options, nameOf, usual) {
  const name = asked(key);
  const found = name ? options.find((option) => plain(nameOf(option)) === plain(name)) : usual;
  if (found === undefined) misses.push(`There is no ${key} “${name}” here, so ${nameOf(usual)} is shown.`);
  return found ?? usual;
}

/**
 * The one thing that a word names: by its id, or else by a part of it, as H200 names reference-H200.
 * Whole words come before other parts, a sweep before its controls, and published cards last.
 * @template {{id: string}} T
 * @param {string} word
 * @param {T[]} things
 */
function named(word, things) {
  const part = plain(word);
  /** @type {((id: string) => boolean)[]} */
  const matches = [
    (id) => id === part,
    (id) => `-${id}-`.includes(`-${part}-`) && !id.startsWith('published-'),
    (id) => id.includes(part),
  ];
  const holders = matches.map((match) => things.filter(({id}) => match(plain(id)))).find(({length}) => length > 0) ?? [];
  return holders.find((one) => holders.every(({id}) => id === one.id || id.startsWith(`${one.id}-`)));
}

/** The machine that is picked out in the comparison, by the address or else by --pick. */
function machineWord() {
  return asked('machine') ?? report.devices.find(({picked}) => picked)?.id ?? '';
}

/** The chosen device; by default the picked machine or the first GPU, if it has the kernel asked for. */
function currentDevice() {
  const devices = report.devices.filter((device) => device.detailed);
  const withKernel = devices.filter((device) => curvesOfKernel(device, plain(asked('kernel') ?? '')).length > 0);
  const suitable = withKernel.length > 0 ? withKernel : devices;
  const picked = machineWord() ? named(machineWord(), suitable) : undefined;
  const usual = picked ?? suitable.find((device) => !device.emulated) ?? suitable[0];
  const word = asked('device');
  const found = word ? named(word, devices) : usual;
  if (!found) misses.push(`No one device is called “${word}” here, so ${usual.title} is shown.`);
  return found ?? usual;
}

/**
 * A row of buttons, one of them pressed.
 * @param {string} key
 * @param {string} caption
 * @param {[string, string][]} options Each one's value and label.
 * @param {string} chosen
 * @param {(value: string) => Changes} [changesFor]
 */
function buttons(key, caption, options, chosen, changesFor = (value) => ({[key]: value})) {
  const group = make('div', {id: `${key}s`, className: 'buttons', ariaLabel: caption},
      ...options.map(([value, label]) => make('button', {
        id: `${key}-${value.replace('/', '-')}`, value, ariaPressed: String(value === chosen), onclick: () => go(changesFor(value)),
      }, label)));
  group.setAttribute('role', 'group');
  return group;
}

/**
 * A list to choose from, with its caption.
 * @param {string} key
 * @param {string} caption
 * @param {(HTMLOptionElement | HTMLOptGroupElement)[]} options
 * @param {string} chosen
 * @param {(value: string) => Changes} [changesFor]
 */
function chooser(key, caption, options, chosen, changesFor = (value) => ({[key]: value})) {
  const list = make('select', {id: key}, ...options);
  list.onchange = () => go(changesFor(list.value));
  list.value = chosen;
  return make('label', {className: 'chooser'}, `${caption} `, list);
}

/**
 * Options for devices: those of a kind that has several machines go under its name.
 * @param {Device[]} devices
 */
function deviceOptions(devices) {
  /** @type {Map<Kind | Device, HTMLOptionElement | HTMLOptGroupElement>} */
  const entries = new Map();
  for (const device of devices) {
    const option = new Option(device.title + (device.slow ? ' (slow)' : ''), device.id);
    const kind = report.kinds[device.kind];
    if (kind?.machines > 1) {
      if (!entries.has(kind)) entries.set(kind, make('optgroup', {label: kind.name}));
      entries.get(kind)?.append(option);
    } else {
      entries.set(device, option);
    }
  }
  return [...entries.values()];
}
