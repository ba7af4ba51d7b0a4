// @ts-check
// Uses the report as a class would. tests/slow/report.bats makes the pages and runs one test at a time:
//     node report_test.js TEST PAGE
'use strict';

const assert = require('node:assert/strict');
const chromium = require('./chromium.js');

/** @typedef {InstanceType<typeof chromium.Page>} Tab */

/** @type {(tab: Tab, selector: string) => Promise<string>} */
const words = async (tab, selector) => (await tab.texts(selector)).join('|');

/** @type {(tab: Tab, selector: string) => Promise<number>} */
const count = async (tab, selector) => (await tab.texts(selector)).length;

/** @type {(tab: Tab) => Promise<string>} */
const position = (tab) => words(tab, '#explorer [aria-pressed=true], #size-value');

/** @param {Tab} tab */
async function assertPicturesLoad(tab) {
  const widths = await tab.value(`Promise.all([...document.images].map(async (image) => {
    image.loading = 'eager';
    await image.decode();
    return image.naturalWidth;
  }))`);
  assert.ok(widths.length >= 3 && widths.every(Boolean));
}

/** @type {Record<string, (tab: Tab, file: string) => Promise<void>>} */
const tests = {
  async keys(tab, file) {
    await tab.open(file);
    await tab.press('ArrowRight');  // not in the explorer yet
    await tab.click('[data-opens=explorer]');
    assert.equal(await position(tab), 'Shared|32 × 32|1600');
    await tab.press('ArrowRight');
    await tab.press('ArrowUp');  // there is no larger block
    assert.equal(await position(tab), 'Shared|32 × 32|1601');
    await tab.press('ArrowDown');
    assert.equal(await position(tab), 'Shared|8 × 8|1601');
    await tab.press('k');
    await tab.press('ArrowLeft');
    assert.equal(await position(tab), 'Global|8 × 8|1600');

    await tab.click('#size', 0.01);
    await tab.press('ArrowLeft');
    assert.equal(await position(tab), 'Global|8 × 8|1596');
    await tab.click('#size', 0.99);
    await tab.press('ArrowLeft');  // one step, though the slider has the focus
    assert.equal(await position(tab), 'Global|8 × 8|1603');
    await tab.click('#kernels [value=shared]');
    assert.equal(await position(tab), 'Shared|8 × 8|1603');
    assert.ok(await tab.value('document.documentElement.scrollHeight <= innerHeight'), 'it fits one screen');
  },

  async panels(tab, file) {
    await tab.open(file);
    await tab.click('section:not([hidden]) .step a');
    assert.equal(await position(tab), 'Shared|32 × 32|1601');
    assert.match(await words(tab, '#tiles p'), /^51 × 51 tiles. The last holds 1 of its 32 columns. Grey: 100,223 idle/);
    assert.equal(await tab.value('document.querySelector(".live").getAttribute("width")'), '33');
    assert.match(await words(tab, '#rounds p'), /^2,601 blocks take 20 rounds/);
    assert.deepEqual([await count(tab, '.busy'), await count(tab, '.waiting')], [93, 39]);
    assert.match(await words(tab, '#curve p'), /^Shared\/32 takes 0.9420 ms at 1601, 7.2% more than at 1600/);

    await tab.open(file, 'tab=explorer&kernel=global&block=8&n=1600');
    assert.match(await words(tab, '#warp-a p'), /^4 sectors \(shaded\), 4 lines, 4 passes/);
    assert.equal(await words(tab, '#warp-a .bank'), '4');
    assert.ok(await tab.value('Number(document.querySelector(".chosen").getAttribute("cy")) < 20'), 'on the spike');
    // What is drawn from the addresses agrees with what --explain counted.
    for (const n of [1601, 1602, 1603, 1604]) {
      await tab.press('ArrowRight');
      for (const panel of ['#warp-a', '#warp-b']) {
        const sectors = await count(tab, `${panel} .sector`);
        assert.equal(parseInt(await words(tab, `${panel} p`)), sectors, `${panel} at ${n}`);
      }
    }
    assert.match(await words(tab, '#curve p'), /This point is noise/);
    await assertPicturesLoad(tab);
  },

  async labels(tab, file) {
    const name = process.env.NAME;
    await tab.open(file);
    assert.ok((await tab.value('[...document.querySelectorAll("option")].map((o) => o.text)')).includes(name));
    await tab.click('section:not([hidden]) summary');
    assert.ok((await words(tab, 'details li')).includes(`Shared.${name}.32, from ${process.env.HOST}`));
    await tab.click('[data-opens=compare]');
    assert.ok((await tab.texts('#overlay span')).includes(name));
    assert.ok((await tab.texts('tbody label')).includes(` ${name}`));
    await assertPicturesLoad(tab);
    assert.equal(await tab.value('document.querySelectorAll("b, script").length'), 2);
    assert.equal(await tab.value('window.ran'), undefined);
  },

  async chooser(tab, file) {
    await tab.open(file);
    assert.equal(await tab.value('document.querySelector("#device").length'), 30);
    await tab.value('document.querySelector("#device").focus()');
    await tab.press('ArrowDown');
    assert.deepEqual(await tab.value('[...document.images].filter((i) => i.offsetParent).map((i) => i.dataset.picture)'),
                     ['times-Card2']);
    await tab.click('[data-opens=compare]');
    assert.equal(await words(tab, '#overlay span'), 'Card1|Card30');
    await tab.click('input[value=Card17]');
    await tab.click('input[value=Card1]');
    assert.equal(await words(tab, '#overlay span'), 'Card17|Card30');
    assert.equal(await count(tab, '#overlay polyline'), 2);
    await tab.click('#scaled');
    assert.match(await words(tab, '#overlay text'), /^relative time\|(.*\|)?1\|/);
    assert.ok(await tab.value('document.documentElement.scrollWidth <= innerWidth'), 'nothing sticks out sideways');
  },
};

async function main() {
  const [test, file] = process.argv.slice(2);
  const tab = new chromium.Page();
  try {
    await tests[test](tab, file);
    assert.deepEqual(tab.complaints, []);
  } finally {
    await tab.close();
  }
}

main();
