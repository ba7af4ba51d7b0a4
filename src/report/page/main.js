// @ts-check
// Shows the tab and the device that the state names.

const deviceChooser = /** @type {HTMLSelectElement} */ (element('#device'));

function show() {
  const tabs = elements('[data-tab]');
  const tab = tabs.find((main) => main.dataset.tab === state.get('tab'))?.dataset.tab ?? 'findings';
  for (const main of tabs) main.hidden = main.dataset.tab !== tab;
  for (const button of elements('[data-opens]')) button.ariaPressed = String(button.dataset.opens === tab);
  deviceChooser.value = currentDevice().id;
  for (const part of elements('[data-device]')) part.hidden = part.dataset.device !== deviceChooser.value;
  element('#device-choice').hidden = tab === 'compare';
  element('#series-choice').hidden = tab !== 'compare' || tickBoxes.length === 0;
  if (tab === 'explorer') showExplorer();
}

/**
 * @param {string} key
 * @param {string} value
 */
function change(key, value) {
  state.set(key, value);
  show();
  history.replaceState(null, '', `#${state}`);
}

for (const device of report.devices.filter(({detailed}) => detailed)) {
  deviceChooser.append(new Option(device.title, device.id));
}
deviceChooser.onchange = () => change('device', deviceChooser.value);
for (const button of elements('[data-opens]')) {
  button.onclick = () => {
    change('tab', button.dataset.opens ?? '');
    scrollTo(0, 0);
  };
}
addEventListener('hashchange', () => {
  state = new URLSearchParams(location.hash.slice(1));
  show();
});
startOverlay();
show();
