// @ts-check
// Drives headless Chromium through its debugging pipe: no port is opened and no package is needed.
'use strict';

const {spawn} = require('node:child_process');
const {mkdtempSync, rmSync, writeFileSync} = require('node:fs');
const {tmpdir} = require('node:os');
const {join} = require('node:path');
const {pathToFileURL} = require('node:url');

const KEY_CODES = {ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Enter: 13, Tab: 9, ' ': 32, d: 68, k: 75};

class Page {
  constructor() {
    this.profile = mkdtempSync(join(tmpdir(), 'chromium-'));
    const flags = [
      '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync', '--disable-dev-shm-usage', '--remote-debugging-pipe',
      `--user-data-dir=${this.profile}`,
    ];
    if (process.getuid?.() === 0) flags.push('--no-sandbox');  // Chromium will not start as root without it
    this.browser = spawn(process.env.CHROMIUM ?? 'chromium', flags,
                         {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    this.closed = new Promise((resolve) => this.browser.on('close', resolve));
    this.browser.stdio[3].on('error', () => {});  // call() reports a browser that has gone
    /** @type {Map<number | string, (reply: any) => void>} By call number, or by an event's name. */
    this.waiting = new Map();
    this.calls = 0;
    /** @type {string | undefined} */
    this.session = undefined;
    /** @type {string[]} Errors, and attempts to fetch anything. */
    this.complaints = [];

    let unread = '';
    this.browser.stdio[4].setEncoding('utf8').on('data', (/** @type {string} */ text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop() ?? '';
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  /** @param {any} message */
  receive(message) {
    const {id, method, params} = message;
    if (method === 'Runtime.exceptionThrown') this.complaints.push(params.exceptionDetails.exception.description);
    if (method === 'Log.entryAdded' && params.entry.level === 'error') this.complaints.push(params.entry.text);
    if (method === 'Network.requestWillBeSent' && params.type !== 'Document' && !params.request.url.startsWith('data:')) {
      this.complaints.push(`fetched ${params.request.url}`);
    }
    this.waiting.get(id ?? method)?.(message);
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @returns {Promise<any>}
   */
  call(method, params = {}) {
    const id = ++this.calls;
    this.browser.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({result, error}) => error ? reject(new Error(error.message)) : resolve(result));
      this.closed.then(() => reject(new Error('Chromium has ended')));
    });
  }

  /**
   * Opens a file in a new tab, by default the size of a small projector. Narrower ones are touched.
   * @param {string} file
   * @param {string} [hash]
   * @param {number[]} [screen] Its width and height.
   */
  async open(file, hash = '', screen = [1280, 720]) {
    const [width, height] = screen;
    if (this.session) await this.call('Page.close');
    this.session = undefined;
    const {targetId} = await this.call('Target.createTarget', {url: 'about:blank'});
    this.session = (await this.call('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    for (const domain of ['Page', 'Runtime', 'Log', 'Network']) await this.call(`${domain}.enable`);
    await this.call('Emulation.setDeviceMetricsOverride', {width, height, deviceScaleFactor: 1, mobile: width < 1280});
    await this.call('Emulation.setTouchEmulationEnabled', {enabled: width < 1280});
    await this.load('Page.navigate', {url: `${pathToFileURL(file)}#${hash}`});
  }

  /**
   * @param {'Page.navigate' | 'Page.reload'} method
   * @param {object} [params]
   */
  async load(method, params) {
    const loaded = new Promise((resolve) => this.waiting.set('Page.loadEventFired', resolve));
    await this.call(method, params);
    await loaded;
  }

  /** @param {string} statement One that changes the address after its #, such as history.back(). */
  travel(statement) {
    return this.value(`new Promise((done) => { addEventListener('hashchange', done, {once: true}); ${statement} })`);
  }

  /** @param {string} expression */
  async value(expression) {
    const {result, exceptionDetails} = await this.call('Runtime.evaluate', {expression, returnByValue: true, awaitPromise: true});
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /**
   * The words of each element that matches and can be seen.
   * @param {string} selector
   * @returns {Promise<string[]>}
   */
  texts(selector) {
    return this.value(`[...document.querySelectorAll(${JSON.stringify(selector)})]
        .filter((found) => found.getClientRects().length > 0).map((found) => found.textContent)`);
  }

  /** @param {keyof typeof KEY_CODES} key */
  async press(key) {
    const text = {Enter: '\r', ' ': ' '}[/** @type {string} */ (key)];
    for (const type of [text ? 'keyDown' : 'rawKeyDown', 'keyUp']) {
      await this.call('Input.dispatchKeyEvent', {type, key, text, windowsVirtualKeyCode: KEY_CODES[key]});
    }
    await this.settle();
  }

  settle() {
    return this.value('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
  }

  /**
   * Brings an element onto the screen, and gives the place a fraction of the way along it.
   * @param {string} selector
   * @param {number} [along]
   * @returns {Promise<{x: number, y: number}>}
   */
  async place(selector, along = 0.5) {
    const box = await this.value(`{
      const found = document.querySelector(${JSON.stringify(selector)});
      const {x, y, width, height} = found.getClientRects()[0];
      if (!document.elementFromPoint(x + width / 2, y + height / 2)?.closest('main')) found.scrollIntoView({block: 'center'});
      found.getClientRects()[0].toJSON();
    }`);
    return {x: box.x + along * box.width, y: box.y + box.height / 2};
  }

  /**
   * @param {string[]} types
   * @param {{x: number, y: number}} place
   */
  async mouse(types, place) {
    for (const type of types) await this.call('Input.dispatchMouseEvent', {type, ...place, button: 'left', clickCount: 1});
    await this.settle();
  }

  /** @type {(selector: string, along?: number) => Promise<void>} */
  click = async (selector, along) => this.mouse(['mousePressed', 'mouseReleased'], await this.place(selector, along));

  /** @param {string | {x: number, y: number}} where A selector or a place. */
  async tap(where) {
    const place = typeof where === 'string' ? await this.place(where) : where;
    const clicked = this.value('new Promise((done) => addEventListener("click", () => done(), {once: true}))');
    await this.call('Input.dispatchTouchEvent', {type: 'touchStart', touchPoints: [place]});
    await this.call('Input.dispatchTouchEvent', {type: 'touchEnd', touchPoints: []});
    await clicked;
    await this.settle();
  }

  /** @param {string} file */
  async screenshot(file) {
    writeFileSync(file, (await this.call('Page.captureScreenshot')).data, 'base64');
  }

  async close() {
    // Asked, not killed: a killed Chromium's helpers go on writing to the profile.
    this.session = undefined;
    await this.call('Browser.close').catch(() => {});
    await this.closed;
    rmSync(this.profile, {recursive: true, force: true, maxRetries: 10});
  }
}

module.exports = {Page};
