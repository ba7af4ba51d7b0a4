// @ts-check
// Draws whatever the address names, whenever it or the window's width changes.

/** @type {Record<string, (device: Device) => (Node | string)[]>} */
const TABS = {findings: findingsTab, explorer: explorerTab, plots: plotsTab, compare: compareTab};

let shownTab = '';
let shownWidth = 0;

/** @param {Device} device */
function deviceChanges(device) {
  return shownTab === 'explorer' ? nearestPoint(device, {}) : {device: device.id};
}

/** @param {string} tab */
function tabChanges(tab) {
  return tab === 'explorer' && asked('n') ? {...nearestPoint(currentDevice(), {}), tab} : {tab};
}

function show() {
  const focused = document.activeElement?.id;
  const scrolled = scrollY;
  misses.length = 0;
  const tab = choice('tab', Object.keys(TABS), String, 'findings');
  const device = currentDevice();
  const devices = report.devices.filter(({detailed}) => detailed);
  element('nav').replaceChildren(buttons(
      'tab', 'Views', Object.keys(TABS).map((name) => [name, name[0].toUpperCase() + name.slice(1)]), tab, tabChanges));
  element('#device-choice').replaceChildren(tab === 'compare' ? '' : chooser(
      'device', 'Device', deviceOptions(devices), device.id, (id) => deviceChanges(named(id, devices) ?? device)));

  const main = element('main');
  const contents = TABS[tab](device);
  if (contents[0] !== main.firstChild) main.replaceChildren(...contents);
  main.dataset.tab = tab;
  element('#misses').textContent = [...new Set(misses)].join(' ');
  for (const draw of undrawn.splice(0)) draw();

  if (focused) document.getElementById(focused)?.focus({preventScroll: true});
  scrollTo(0, tab === shownTab ? scrolled : 0);
  [shownTab, shownWidth] = [tab, innerWidth];
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || shownTab === 'compare') return;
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
// A phone's height changes as it scrolls, and nothing there depends on it.
addEventListener('resize', () => (innerWidth !== shownWidth || innerWidth > 900) && show());
show();
