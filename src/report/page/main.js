// @ts-check
// Draws whatever the address names, whenever it or the window's width changes.

/** @type {Record<string, (device: Device) => (Node | string)[]>} */
const TABS = {
  findings: findingsTab, explorer: explorerTab, plots: plotsTab,
  ...(report.wide.length > 0 && {alignment: alignmentTab}), compare: compareTab,
};

let shownTab = '';
let shownWidth = 0;

/**
 * Each entry of the history is given a number as its state, and is returned to where it was left.
 * The browser cannot do that: it would scroll the old tab, before the new one is drawn.
 * @type {Map<number, number>}
 */
const scrollOfEntry = new Map();
let shownEntry = 0;

/** @param {Device} device */
function deviceChanges(device) {
  const changes = shownTab === 'explorer' ? nearestPoint(device, {}) : {device: device.id};
  return isClass && device.kind >= 0 ? {...changes, machine: device.id} : changes;
}

/** @param {string} tab */
function tabChanges(tab) {
  return tab === 'explorer' && asked('n') ? {...nearestPoint(currentDevice(), {}), tab} : {tab};
}

/** @type {(tab: string) => boolean} */
const hasDevice = (tab) => tab !== 'compare' && tab !== 'alignment';

function show() {
  const focused = document.activeElement?.id;
  const scrolled = scrollY;
  scrollOfEntry.set(shownEntry, scrolled);
  if (history.state === null) history.replaceState(Math.random(), '');
  shownEntry = history.state;
  misses.length = 0;
  const tab = choice('tab', Object.keys(TABS), String, 'findings');
  const device = currentDevice();
  const devices = report.devices.filter(({detailed}) => detailed);
  element('nav').replaceChildren(buttons(
      'tab', 'Views', Object.keys(TABS).map((name) => [name, name[0].toUpperCase() + name.slice(1)]), tab, tabChanges));
  element('#device-choice').replaceChildren(!hasDevice(tab) ? '' : chooser(
      'device', 'Device', deviceOptions(devices), device.id, (id) => deviceChanges(named(id, devices) ?? device)));

  const main = element('main');
  const contents = TABS[tab](device);
  if (contents[0] !== main.firstChild) main.replaceChildren(...contents);
  main.dataset.tab = tab;
  element('#misses').textContent = [...new Set(misses)].join(' ');
  for (const draw of undrawn.splice(0)) draw();

  if (focused) document.getElementById(focused)?.focus({preventScroll: true});
  scrollTo(0, scrollOfEntry.get(shownEntry) ?? (tab === shownTab ? scrolled : 0));
  [shownTab, shownWidth] = [tab, innerWidth];
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || !hasDevice(shownTab)) return;
  const key = event.key.toLowerCase();
  // In the explorer its keys win over a closed list's and the slider's; Space opens the list.
  if (shownTab === 'explorer' && exploreBy(key, event.repeat)) return event.preventDefault();
  if (key !== 'd') return;
  event.preventDefault();
  const devices = report.devices.filter(({detailed}) => detailed);
  const place = devices.indexOf(currentDevice()) + (event.shiftKey ? devices.length - 1 : 1);
  go(deviceChanges(devices[place % devices.length]));
}

addEventListener('keydown', onKey);
addEventListener('hashchange', show);
// After a reload, or on the way back from another page, the browser does know the place.
addEventListener('pageshow', () => setTimeout(() => history.scrollRestoration = 'manual'));
addEventListener('beforeunload', () => void (history.scrollRestoration = 'auto'));
// A phone's height changes as it scrolls, and nothing there depends on it.
addEventListener('resize', () => (innerWidth !== shownWidth || innerWidth > 900) && show());
show();
