// @ts-check
// Uses the report as a class would. tests/slow/report.bats makes the pages and runs one test at a time:
//     node report_test.js TEST PAGE
'use strict';

const assert = require('node:assert/strict');
const chromium = require('./chromium.js');

/** @typedef {InstanceType<typeof chromium.Page>} Tab */

const [PROJECTOR, TABLET, PHONE] = [[1280, 720], [820, 1180], [390, 760]];
const SPIKE = 'tab=explorer&kernel=global&block=8&n=1600';

/** @type {(tab: Tab, selector: string) => Promise<string>} */
const words = async (tab, selector) => (await tab.texts(selector)).join('|');

/** @type {(tab: Tab, selector: string) => Promise<number>} */
const count = async (tab, selector) => (await tab.texts(selector)).length;

/** @type {(tab: Tab) => Promise<string>} */
const position = (tab) => words(tab, '#choices [aria-pressed=true], #size-value');

/** @type {(tab: Tab, id: string) => Promise<string>} */
const valueOf = (tab, id) => tab.value(`document.getElementById("${id}").value`);

/** @type {(tab: Tab, id: string, value: string) => Promise<void>} */
const choose = (tab, id, value) => tab.value(`{
  const list = document.getElementById("${id}");
  list.focus();
  list.value = "${value}";
  list.dispatchEvent(new Event("change"));
}`);

/**
 * All that can be seen: the words, the controls and the lines.
 * @type {(tab: Tab) => Promise<string>}
 */
const everything = (tab) => tab.value(`JSON.stringify([document.body.innerText,
  [...document.querySelectorAll('input, select, button')].map((c) => [c.id, c.value, c.checked, c.ariaPressed]),
  [...document.querySelectorAll('polyline')].map((line) => line.getAttribute('points'))])`);

/**
 * Where a line's point number `index` is on the screen.
 * @type {(tab: Tab, line: string, index: number) => Promise<any>}
 */
const placeOfPoint = (tab, line, index) => tab.value(`{
  const line = document.querySelector(${JSON.stringify(`${line} polyline`)});
  line.ownerSVGElement.scrollIntoView({block: 'center'});
  const {x, y} = line.points[${index}].matrixTransform(line.getScreenCTM());
  ({x, y});
}`);

/**
 * Runs in the page: whatever is too small, cut off, overprinted or unnamed.
 * @param {number} leastPixels
 * @param {number} width
 */
function layoutFaults(leastPixels, width) {
  const faults = document.documentElement.scrollWidth > width ? ['the page scrolls sideways'] : [];
  for (const part of document.querySelectorAll('body *:not(script, option, optgroup, svg *)')) {
    const {left, right} = part.getBoundingClientRect();
    const spills = !(part instanceof SVGElement) && part.clientWidth > 0 && part.scrollWidth > part.clientWidth + 1;
    if (left < -0.5 || right > width + 0.5 || spills) faults.push(`sticks out: ${part.outerHTML.slice(0, 80)}`);
  }
  for (const text of document.querySelectorAll('svg text, figure figcaption, figure li')) {
    const scale = text instanceof SVGTextElement ? text.getScreenCTM()?.a ?? 0 : 1;
    if (scale * parseFloat(getComputedStyle(text).fontSize) < leastPixels) faults.push(`small: ${text.textContent}`);
  }
  for (const svg of document.querySelectorAll('svg')) {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll('text')].map((text) => ({text: text.textContent, box: text.getBoundingClientRect()}));
    texts.forEach(({text, box}, i) => {
      const beyond = [frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom];
      if (Math.max(...beyond) > 1) faults.push(`cut off: ${text}`);
      const over = texts.slice(0, i).find(({box: other}) => box.left < other.right && other.left < box.right &&
                                                           box.top + 3 < other.bottom && other.top + 3 < box.bottom);
      if (over) faults.push(`${text} lies over ${over.text}`);
    });
  }
  for (const chart of document.querySelectorAll('.chart')) {
    if (!chart.querySelector('figcaption')?.textContent || chart.querySelectorAll('.axis').length !== 2) {
      faults.push(`${chart.id} lacks a title or an axis's name`);
    }
  }
  return faults;
}

/** @type {(tab: Tab, file: string, states: string[]) => Promise<void>} */
async function assertReadable(tab, file, states) {
  for (const screen of [PROJECTOR, TABLET, PHONE]) {
    await tab.open(file, 'start', screen);
    for (const state of states) {
      await tab.travel(`location.hash = "${state}"`);
      assert.ok(await count(tab, '.chart polyline, .chart .markers') > 0, state);
      const faults = await tab.value(`(${layoutFaults})(${screen === PHONE ? 11 : 14}, ${screen[0]})`);
      assert.deepEqual(faults, [], `${state} at ${screen[0]}: ${faults}`);
    }
  }
}

/** @type {Record<string, (tab: Tab, file: string) => Promise<void>>} */
const tests = {
  async layout(tab, file) {
    await assertReadable(tab, file, [
      'tab=findings', 'device=pad32&padded=Global/8', 'device=CPU', SPIKE, 'tab=explorer&n=1601', 'tab=explorer&device=CPU',
      'tab=explorer&device=CPU&kernel=uncoalesced', 'tab=plots', 'tab=compare', 'tab=compare&curve=Tensor&view=shape',
      'tab=compare&view=time&cards=GTX750,GTX980,TeslaK40c', 'tab=alignment', 'tab=alignment&wide=cuBLAS&around=1024',
      'tab=explorer&kernel=yours', 'tab=explorer&kernel=yours&device=H200',
    ]);
  },

  async answers(tab, file) {
    await tab.open(file);
    assert.equal(await words(tab, '.answer h2'), 'Fastest lab kernel: Shared/32|Biggest surprise: a spike at n = 1600');
    assert.equal(await words(tab, '.answer dfn'), 'GFLOP/s|warp|L1 cache|bank|pass');
    assert.ok(await tab.value('document.querySelector(".first").getBoundingClientRect().bottom <= innerHeight'));
    assert.match(await words(tab, '.conclusion'), /^Padding removes the ripple .*\|.* The step changes .* The ripple stays/);
    await choose(tab, 'padded', 'Global/8');
    assert.match(await words(tab, '.result'), /^Global\/8's ripple is 2\.3% without padding .* its one spike, at 1600/);
    assert.equal(await words(tab, '#padded-chart li'), 'without padding|padded to 32');
  },

  async controlsSayTheirCost(tab, file) {
    await tab.open(file, 'padded=Global/8&sliced=Shared/32');
    const [padding, slices] = await tab.texts('.conclusion');
    assert.match(padding, /Global\/8 rises \d\d% because every size now has its spike: .* multiple of 32 apart, as at 1600\.$/);
    assert.match(slices, /^The median curve takes 3\.\d× as long on 40 and 3\d× as long on 4,/);
    assert.match(await words(tab, '.result'), /the height of its spike.*\|.*It takes 3\.[23]× as long on 40 and 3[12]× as long on 4\.$/);
  },

  async liveColumn(tab, file) {
    for (const screen of [PROJECTOR, PHONE]) {
      await tab.open(file, 'tab=explorer&kernel=shared&block=32&n=1601', screen);
      const [live, border] = await tab.value(`['.live', '.border'].map((part) =>
          [...document.querySelectorAll('#tiles ' + part)].pop().getBoundingClientRect().toJSON())`);
      assert.ok(live.width >= 2.5 && live.height >= 2.5, `the live corner has ${live.width} px`);
      assert.ok(live.left - border.left >= 1.5 && live.top - border.top >= 1.5, 'the border lies clear of it');
      assert.equal(Math.round((border.width - 4) / live.width), 32);
    }
  },

  async strideIsNamed(tab, file) {
    await tab.open(file, SPIKE);
    assert.equal(await words(tab, '#warp-a .stride'), '1600 is a multiple of 32: all rows start in one bank');
    await tab.travel(`location.hash = "${SPIKE.replace('1600', '1616')}"`);
    assert.equal(await words(tab, '#warp-a .stride'), '1616 is a multiple of 16: rows 2 apart share a bank');
    await tab.press('ArrowRight');
    assert.equal(await words(tab, '.stride'), '');
  },

  async doubles(tab, file) {
    for (const point of ['block=32&n=1600', 'block=32&n=1601', 'block=16&n=1600']) {
      await tab.open(file, `tab=explorer&kernel=global&${point}`);
      assert.equal(await words(tab, '#warp-b .crowd'), 'A wide access: 2 passes, the least it can take');
      assert.equal(await count(tab, '#warp-b .chosen'), 0);
    }
    await tab.open(file, SPIKE);
    assert.match(await words(tab, '#warp-a .callout, #warp-a .stride'), /asked for 4 numbers: 4 passes\|1600 is a multiple of 16/);
  },

  async ownSweep(tab, file) {
    await tab.open(file);
    assert.equal(await words(tab, '#own a'), 'CPU (emulated)|its costly lines');
    await tab.click('#own a');
    assert.equal(await valueOf(tab, 'device'), 'CPU');
    await tab.click('#own a');
    assert.match(await words(tab, '#panels > :first-child'), /^The costly source lines.*kernels\/yours\.cu:\d+/);
    assert.equal(await words(tab, '#misses'), '');

    await tab.open(file, 'tab=explorer&kernel=yours');
    assert.deepEqual([await position(tab), await words(tab, '#misses')], ['Yours|16 × 16|n = 45', '']);
    await tab.open(file, 'tab=explorer&kernel=yours&device=H200');
    assert.equal(await words(tab, '.notice, #misses'), 'Your kernel was not timed on this device. See it on CPU (emulated)');
    await tab.click('.notice a');
    assert.match(await position(tab), /^Yours/);
  },

  async yoursNotSwept(tab, file) {
    await tab.open(file, 'tab=explorer&kernel=yours');
    assert.match(await words(tab, '.notice, #misses'), /^Your kernel has not been timed yet\. Run \.\/collect_data\.sh --kernels yours /);
  },

  async edited(tab, file) {
    await tab.open(file, 'tab=explorer&device=reference-H100-80GBHBM3&kernel=shared&block=32&n=1601');
    assert.match(await words(tab, '#reason'), /19 → 20 rounds and 50 → 51 tiles/);
    assert.match(await words(tab, '#banks .words'), /no bank conflict/);
    assert.match(await words(tab, '#lines li'), /a_tile\[y\]\[i\] \* b_tile\[i\]\[x\]/);
    assert.match(await words(tab, '.notice'), /^Shared\/32: this kernel has been edited here\. The counts are of the kernel as it was handed out/);
    await tab.travel(`location.hash = "${SPIKE}"`);
    assert.equal(await words(tab, '.notice'), '');

    await tab.open(file, 'device=CPU');
    assert.match(await words(tab, '.notice'), /Shared\/16: stale\. .* collect again\. The counts are of the kernel as it was handed out/);
    assert.match(await words(tab, '.notice'), /Shared\/32: stale\. .* No counts explain these times/);
    assert.match(await words(tab, '.key'), /^Global\/16Shared\/16 \(stale\)Shared\/32 \(stale\)/);
    assert.doesNotMatch(await words(tab, 'main'), /were checked/);
    assert.match(await words(tab, '.answer'), /does not show that the present source of Shared\/16, Shared\/32, .* is right/);

    await tab.click('#own a');
    const reason = (await tab.texts('.notice')).find((text) => text.includes('Yours')) ?? '';
    assert.match(reason, /^Not in the explorer: Yours\/8, Yours\/16.*kernels\/yours\.cu:\d+/);
    assert.doesNotMatch(reason, /\?|\.\.|\.\)/);
    assert.ok(await tab.value('document.querySelector("#notices").getBoundingClientRect().bottom < innerHeight / 2'));
  },

  async alignment(tab, file) {
    /** @param {string} name */
    const dots = (name) => tab.value(`document.querySelector('[data-name="${name}"] .markers').getAttribute('d').split('M').length - 1`);
    await tab.open(file);
    await tab.click('#tab-alignment');
    assert.equal(await words(tab, '#wides button'), 'Global/8|Global/16|Global/32|Shared/8|Shared/16|Shared/32|cuBLAS');
    assert.deepEqual([await dots('multiple of 32'), await dots('of 16'), await dots('odd')], [65, 64, 1024]);
    assert.match(await words(tab, '#gains-words'), /multiples of 32 are [23]\d% slower/);
    assert.ok(await tab.value('document.querySelector("#gains-words").getBoundingClientRect().bottom <= innerHeight'));

    await tab.click('#wide-Shared-32');
    await tab.mouse(['mouseMoved', 'mousePressed', 'mouseReleased'], await tab.value(`{
      const path = document.querySelector('[data-name="multiple of 32"] .markers');
      const [x, y] = path.getAttribute('d').split('M')[43].split(/[ m]/).map(Number);
      const place = new DOMPoint(x, y).matrixTransform(path.getScreenCTM());
      ({x: place.x, y: place.y});
    }`));
    assert.match(await tab.value('location.hash'), /wide=Shared\/32&around=1600$/);
    assert.equal(await dots('multiple of 32'), 9);
    await tab.click('.controls a');
    assert.equal(await dots('multiple of 32'), 65);
  },

  async backKeepsThePlace(tab, file) {
    await tab.open(file);
    await tab.place('.findings li:nth-child(5) a');
    const place = await tab.value('scrollY');
    assert.ok(place > PROJECTOR[1]);
    await tab.click('.findings li:nth-child(5) a');
    assert.deepEqual([await words(tab, 'nav [aria-pressed=true]'), await tab.value('scrollY')], ['Explorer', 0]);
    await tab.travel('history.back()');
    await tab.settle();
    assert.equal(await tab.value('scrollY'), place);
    await tab.load('Page.reload');
    await tab.settle();
    assert.equal(await tab.value('scrollY'), place);
  },

  async dragThatReturns(tab, file) {
    /** @param {number[]} stops */
    const drag = async (stops) => {
      await tab.mouse(['mousePressed'], await tab.place('#size', stops[0]));
      for (const along of stops) await tab.mouse(['mouseMoved'], await tab.place('#size', along));
      await tab.mouse(['mouseReleased'], await tab.place('#size', stops[stops.length - 1]));
    };
    await tab.open(file, 'tab=explorer&n=1601');
    await tab.press('ArrowLeft');
    await drag([0.5, 0.8, 0.5]);
    await drag([0.5, 0.99]);
    assert.equal(await words(tab, '#size-value'), 'n = 1620');
    for (const n of [1600, 1601]) {
      await tab.travel('history.back()');
      assert.equal(await words(tab, '#size-value'), `n = ${n}`);
    }
  },

  async findingsAgreeWithPanels(tab, file) {
    await tab.open(file);
    const links = await tab.value(`[...document.querySelectorAll('.findings a')].map((a) => [a.hash, a.parentNode.textContent])`);
    let compared = 0;
    for (const [hash, finding] of links) {
      const [, matrix, costs] = finding.match(/a load from (A|B) (.*), against/) ?? [];
      await tab.travel(`location.hash = "${hash}"`);
      if (!matrix) continue;
      for (const cost of costs.split(' and ')) assert.ok((await words(tab, `#warp-${matrix.toLowerCase()} .words`)).includes(cost), finding);
      compared++;
    }
    assert.ok(compared >= 4);
  },

  async panels(tab, file) {
    await tab.open(file, 'tab=explorer&kernel=shared&block=32&n=1601');
    assert.match(await words(tab, '#tiles .words'), /^51 × 51 tiles. The last holds 1 of its 32 columns. Grey: 100,223 idle/);
    
    assert.deepEqual([await count(tab, '.busy'), await count(tab, '.waiting')], [93, 39]);
    assert.match(await words(tab, '#reason'), /7\.\d% more than at 1600.*19 → 20 rounds.*See “The last round of blocks”/);
    assert.equal(await words(tab, '.cause h2'), 'The last round of blocks');
    assert.match(await words(tab, '#banks .words'), /no bank conflict/);
    assert.match(await words(tab, '#lines li'), /^ \d+% matmul\.cu:\d+.*a_tile\[y\]\[i\] \* b_tile\[i\]\[x\]/);

    await tab.open(file, SPIKE);
    assert.equal(await words(tab, '.cause .crowd'), 'Bank 1 is asked for 4 numbers: 4 passes');
    assert.match(await words(tab, '#banks .words'), /uses no shared memory/);
    for (const n of [1601, 1602, 1603]) {
      await tab.press('ArrowRight');
      for (const panel of ['#warp-a', '#warp-b']) {
        assert.match(await words(tab, `${panel} .axis`), new RegExp(`: ${await count(tab, `${panel} .sector`)} sector`), `at ${n}`);
      }
    }

    await tab.open(file, 'tab=explorer&device=CPU&kernel=uncoalesced');
    assert.match(await words(tab, '#rounds .words'), /^The emulator has no rounds. On an H100, 9 blocks take 1 round/);
    assert.equal(await count(tab, '.busy'), 9);
    assert.match(await words(tab, '#reason'), /says nothing about any GPU. The panels' counts do hold for a GPU/);
  },

  async links(tab, file) {
    await tab.open(file, 'tab=explorer&kernel=Global&block=08&n=1600&device=H200');
    assert.deepEqual([await position(tab), await valueOf(tab, 'device')], ['Global|8 × 8|n = 1600', 'reference-H200']);
    assert.equal(await words(tab, '#misses'), '');
    for (const wrong of ['kernel=shard', 'block=12', 'n=5', 'device=K620', 'device=reference']) {
      await tab.travel(`location.hash = "tab=explorer&${wrong}"`);
      assert.ok((await words(tab, '#misses')).includes(wrong.split('=')[1]), wrong);
    }
  },

  async keyboard(tab, file) {
    /** @param {string} id */
    const tabTo = async (id) => {
      for (let presses = 0; await tab.value('document.activeElement.id') !== id; presses++) {
        assert.ok(presses < 40, `Tab never reaches ${id}`);
        await tab.press('Tab');
      }
    };
    await tab.open(file);
    await tabTo('sweep-plot');
    for (const key of /** @type {const} */ (['ArrowRight', 'ArrowRight', 'ArrowDown'])) await tab.press(key);
    assert.match(await words(tab, '.readout'), /^Global\/16 at n = 1601: 1\.\d+ ms$/);
    await tab.press('Enter');
    assert.equal(await position(tab), 'Global|16 × 16|n = 1601');
    for (const key of /** @type {const} */ (['k', 'ArrowUp', 'ArrowUp', 'ArrowLeft'])) await tab.press(key);
    assert.equal(await position(tab), 'Shared|32 × 32|n = 1600');

    await choose(tab, 'device', 'reference-H200');
    await tab.press('ArrowDown');
    assert.deepEqual([await position(tab), await valueOf(tab, 'device')], ['Shared|16 × 16|n = 1600', 'reference-H200']);
    await tabTo('size');
    await tab.press('ArrowLeft');  // one step, though the slider has the focus
    assert.equal(await position(tab), 'Shared|16 × 16|n = 1599');
    await tab.press('d');
    assert.notEqual(await valueOf(tab, 'device'), 'reference-H200');

    await tab.open(file);
    await tabTo('tab-compare');
    await tab.press('Enter');
    await tabTo('card-reference-H200');
    await tab.press(' ');
    assert.doesNotMatch(await words(tab, '.key'), /H200/);
    await tab.press(' ');  // the box has kept the focus
    assert.match(await words(tab, '.key'), /H200/);
  },

  async pointing(tab, file) {
    await tab.open(file);
    const place = await placeOfPoint(tab, '#sweep [data-name="Shared/32"]', 21);
    await tab.mouse(['mouseMoved'], place);
    assert.match(await words(tab, '.readout'), /^Shared\/32 at n = 1601: 0\.94\d+ ms$/);
    await tab.mouse(['mousePressed', 'mouseReleased'], place);
    assert.equal(await position(tab), 'Shared|32 × 32|n = 1601');

    await tab.mouse(['mousePressed'], await tab.place('#size', 0.5));
    for (const along of [0.7, 0.99]) await tab.mouse(['mouseMoved'], await tab.place('#size', along));
    await tab.mouse(['mouseReleased'], await tab.place('#size', 0.99));
    assert.equal(await position(tab), 'Shared|32 × 32|n = 1620');
    await tab.travel('history.back()');  // the whole drag
    assert.equal(await position(tab), 'Shared|32 × 32|n = 1601');
  },

  async touch(tab, file) {
    await tab.open(file, '', PHONE);
    await tab.tap(await placeOfPoint(tab, '#sweep [data-name="Global/8"]', 20));
    assert.match(await words(tab, '#reason'), /^Global\/8 takes 2\.5\d+ ms at 1600/);
    await tab.tap('#see');
    const [curve, cause] = await tab.value(`['#point', '.cause svg'].map((s) => document.querySelector(s).getBoundingClientRect().toJSON())`);
    assert.ok(curve.top === 0 && curve.bottom <= cause.top && cause.bottom <= PHONE[1], 'curve, stepper and cause share the screen');
    await tab.tap('#larger');
    await tab.tap('#block-16');
    assert.equal(await position(tab), 'Global|16 × 16|n = 1601');
    assert.deepEqual(await tab.value(`[...document.querySelectorAll('button:not(.link), select, input')]
        .filter((c) => c.offsetHeight > 0 && Math.min(c.offsetHeight, c.offsetWidth) < 44).map((c) => c.id)`), []);

    await tab.tap('#tab-plots');
    await tab.tap(await placeOfPoint(tab, '#rungs [data-name=Tensor]', 20));  // it has no counts to open
    assert.match(await words(tab, '.readout'), /^Tensor at n = 1600: [\d,]+ GFLOP\/s$/);
    await tab.tap('#tab-compare');
    await tab.tap('#card-reference-H200');
    assert.doesNotMatch(await words(tab, '.key'), /H200/);
  },

  async history(tab, file) {
    await tab.open(file);
    const steps = [
      () => choose(tab, 'padded', 'Global/16'), () => tab.click('.answer a'), () => tab.press('ArrowRight'),
      () => tab.click('#kernel-shared'), () => choose(tab, 'device', 'reference-H200'), () => tab.click('#tab-plots'),
      () => choose(tab, 'model', 'Shared/16'), () => tab.click('#tab-compare'), () => choose(tab, 'curve', 'Global/16'),
      () => tab.click('#view-shape'), () => tab.click('#card-reference-H200'), () => tab.click('#published a'),
    ];
    const seen = [await everything(tab)];
    const addresses = [''];
    for (const step of steps) {
      await step();
      seen.push(await everything(tab));
      addresses.push(await tab.value('location.hash.slice(1)'));
    }
    assert.equal(new Set(seen).size, seen.length, 'each step shows something new');
    for (const expected of seen.slice(0, -1).reverse()) {
      await tab.travel('history.back()');
      assert.equal(await everything(tab), expected);
    }
    for (const expected of seen.slice(1)) {
      await tab.travel('history.forward()');
      assert.equal(await everything(tab), expected);
      await tab.load('Page.reload');
      assert.equal(await everything(tab), expected);
    }
    for (const step of [1, 5, 7, 11]) {
      await tab.open(file, addresses[step]);
      assert.equal(await everything(tab), seen[step]);
    }
  },

  async ratios(tab, file) {
    const gaps = () => words(tab, 'td:last-child:not(:empty)');
    await tab.open(file, 'tab=compare&cards=H100-80GBHBM3,H200');
    assert.equal(await gaps(), 'the fastest|1.00× as long: within the noise');
    await choose(tab, 'curve', 'Tensor');
    assert.equal(await gaps(), `the fastest|${process.env.RATIO}× as long`);
    await tab.click('#card-reference-H200');
    assert.equal(await gaps(), 'the fastest');
    await tab.open(file, 'tab=compare&cards=reference-H200,GTX750');
    assert.match(await gaps(), /^the fastest\|about \d+× as long, by speeds at other sizes$/);
  },

  async noisyCurve(tab, file) {
    await tab.open(file, 'tab=compare');
    assert.deepEqual(await tab.texts('tbody label'), ['Calm', 'Hot']);
    assert.match(await words(tab, 'tbody td'), /\|the fastest\|noisy\|\|$/);
    await tab.open(file, 'tab=plots&device=Hot');
    assert.doesNotMatch(await tab.value('document.body.innerText'), /What shared memory gains/);
  },

  async ownCurve(tab, file) {
    await tab.open(file, 'tab=compare');
    assert.equal(await valueOf(tab, 'curve'), 'Shared/16');
    assert.ok((await tab.texts('.key li')).includes('K620'));
    await tab.travel('location.hash = "tab=compare&curve=Tensor&cards=K620,H200"');
    assert.equal(await words(tab, '#misses'), 'K620 has no Tensor.');
  },

  async picture(tab, file) {
    await tab.open(file);
    assert.ok(await count(tab, 'text') > 10);
    assert.deepEqual(await tab.value(`(${layoutFaults})(-Infinity, ${PROJECTOR[0]})`), []);
  },

  async classes(tab, file) {
    await tab.open(file, 'device=s2');
    assert.match(await words(tab, '.answer.class'), new RegExp('^The class: 60 machines, 3 kinds of card' +
        'One is slow for its kind: TeslaT4-s8, which takes 4\\d% more time than the median Tesla T4\\. ' +
        'Of the 60 with Shared/32, the slowest is QuadroK620-s[14]9: .* Shown here: TeslaT4-s2, '));
    assert.match(await tab.value('document.querySelector("#device").lastChild.textContent'),
                 /^TeslaT4-s2TeslaT4-s3TeslaT4-s4TeslaT4-s5TeslaT4-s8 \(slow\)TeslaT4-s9TeslaT4-s10/);
    await tab.click('.answer.class a');
    assert.equal(await words(tab, '.key li'), 'Tesla T4, 40 machines|Quadro P1000, 10 machines|Quadro K620, 10 machines|TeslaT4-s8');
    assert.equal(await count(tab, '.plot .band'), 3);
    assert.equal(await words(tab, '.ranking h2'), 'Tesla T4, worst first|Quadro K620, worst first|Quadro P1000, worst first');
    const ranking = await tab.texts('.ranking:first-of-type li');
    assert.match(ranking[0], /^TeslaT4-s8 \+4\d\.\d%, slow$/);
    const figures = ranking.map((text) => parseFloat(text.split(' ')[1]));
    assert.deepEqual([figures.length, figures], [40, [...figures].sort((a, b) => b - a)]);
    await choose(tab, 'machine', 'QuadroK620-s7');
    await tab.load('Page.reload');
    assert.match(await words(tab, '#standing'), /QuadroK620-s7, over all its curves, takes [\d.]+% (more|less) time than the median Quadro K620/);

    await tab.open(file, `${SPIKE}&device=s7`);
    assert.doesNotMatch(await words(tab, '#reason, #warp-a'), /pass|bank/, 'a Maxwell keeps no global loads in L1');
    await assertReadable(tab, file, ['device=s8', 'tab=compare&machine=s8', `${SPIKE}&device=s7`]);
  },

  async picked(tab, file) {
    /** @type {(selector: string, property: string) => Promise<number>} */
    const style = (selector, property) => tab.value(`parseFloat(getComputedStyle(document.querySelector('${selector}')).${property})`);
    await tab.open(file);
    assert.equal(await valueOf(tab, 'device'), 'T4-cy', 'the machine of --pick');
    await tab.click('#tab-compare');
    await choose(tab, 'machine', 'T4-bo');
    assert.deepEqual([await words(tab, '#overlay .callout'), await words(tab, '.ranking .picked a')], ['T4-bo', 'T4-bo']);
    assert.ok(await style('.picked polyline', 'strokeWidth') > 1.5 * await style('.plot .line polyline', 'strokeWidth'));
    assert.ok(await style('.plot .line:not(.picked)', 'opacity') < 0.7);
    for (const name of ['findings', 'explorer', 'plots']) {
      await tab.click(`#tab-${name}`);
      assert.equal(await valueOf(tab, 'device'), 'T4-bo');
    }
    await choose(tab, 'device', 'T4-ann');
    await tab.click('#tab-compare');
    assert.equal(await valueOf(tab, 'machine'), 'T4-ann');
  },

  async oddClass(tab, file) {
    await tab.open(file);
    assert.match(await words(tab, '.answer.class h2'), /^The class: 7 machines, 3 kinds of card$/, 'a slice is no machine');
    assert.match(await words(tab, '.answer.class p'), /^2 are slow for their kind\. The worst is K620-eve, which takes 2\.00× as long as K620-dan\./);

    await tab.open(file, 'tab=compare&machine=cy');
    assert.match(await words(tab, '#standing'), /^ ?T4-cy cannot be compared: no other T4 has timed the same kernel at any of its steady sizes/);
    assert.match(await words(tab, '.ranking li'), /T4-bo \+26\.5%, slow\|T4-ann 0\.0%\|T4-cy not compared/);
    assert.doesNotMatch(await words(tab, 'main'), /0\.00%|within the noise/);
    await tab.open(file, 'tab=compare&cards=K620-dan,P400-flo');
    assert.equal(await words(tab, 'td:last-child:not(:empty)'), 'the fastest|1.02× as long at the median, but their machines overlap');

    await tab.open(file, 'tab=compare&machine=bo');
    assert.equal(await words(tab, '#standing'), 'On Shared/32, T4-bo takes 1.60× as long as T4-ann. ' +
                                                'T4-bo is slow: over all its curves it takes 26% more time than T4-ann.');
    await choose(tab, 'curve', 'Yours/32');
    assert.match(await words(tab, '.notice, #standing'), /^Yours\/32 is stale on T4-ann, T4-bo: .*\|On Yours\/32, T4-bo has no other to compare with/);
    await choose(tab, 'curve', 'Global/32');
    assert.match(await words(tab, '#standing'), /^On Global\/32, T4-bo takes the same time as T4-ann\./);
  },

  async names(tab, file) {
    const name = process.env.NAME;
    await tab.open(file);
    assert.ok((await tab.value('[...document.querySelectorAll("option")].map((o) => o.text)')).includes(name));
    assert.ok((await words(tab, '.files li')).includes(`Shared.${name}.32, from ${process.env.HOST}`));
    await tab.click('#tab-compare');
    assert.ok((await tab.texts('.key li')).includes(name));
    assert.ok((await tab.texts('tbody label')).includes(name));
    assert.equal(await tab.value('document.querySelectorAll("b, script").length'), 2);
    assert.equal(await tab.value('window.ran'), undefined);
    await assertReadable(tab, file, ['device=Lone', 'tab=plots', 'tab=explorer', 'tab=explorer&device=Lone', 'tab=compare', 'tab=findings']);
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
