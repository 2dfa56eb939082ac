// The page's end of the bridge to Python: all that the app knows of the worker.

import { dropSnapshot, keepSnapshot, readSnapshot } from "./kept-snapshot.js";
import { Mirror, loadDrawingTools } from "./mirror.js";
import { copyOfPage, embedded, gzipped, inflate } from "./payload.js";
import { showFailure, showStage } from "./progress.js";

// A worker that keeps dying this soon after its start is not started yet again.
const SHORT_LIFE_MS = 30_000;
const MOST_SHORT_LIVES = 3;

/** @typedef {{words: string, cancellable: boolean, if_cancelled: [string, ...unknown[]][]}} Activity */

export class Editor {
  /** The document inside this HTML file, if any. */
  embedded = embedded;
  copyOfPage = copyOfPage;

  /** @type {PromiseWithResolvers<any>} */
  #firstDocument = Promise.withResolvers();
  /** The BokehJS Document, once its plots are embedded. */
  ready = this.#firstDocument.promise;

  /** @type {((effects: any[][]) => void)[]} */
  #frameListeners = [];
  /** @type {((name: string, html: string) => void)[]} */
  #regionListeners = [];
  /** @type {((cancelled: boolean) => unknown)[]} */
  #restartListeners = [];
  /** @type {((activity: Activity | null) => void)[]} */
  #activityListeners = [];

  /** @type {Worker | undefined} */
  #worker;
  /** @type {Mirror | undefined} */
  #mirror;
  /** @type {Promise<void> | undefined} */
  #drawingTools;
  /** @type {Map<string, string>} */
  #shownRegions = new Map();
  /** @type {[string, unknown[]][] | null} Messages that wait for a restart to finish. */
  #held = null;
  /** @type {{number: number, resolve(answered: boolean): void}[]} */
  #awaited = [];
  #sent = 0;
  #shortLives = 0;
  #cancelled = false;
  #mayStore;

  /** @param {{mayStore: boolean}} options Whether the browser may keep a snapshot. */
  constructor({ mayStore }) {
    this.#mayStore = mayStore;
    this.#startWorker();
  }

  /**
   * Sends a message to the app's `handle`. Messages arrive in order, whenever they are sent.
   * @param {string} name
   * @param {...unknown} args Anything that JSON can hold, and ArrayBuffers, which are given away
   * and arrive as bytes.
   */
  send(name, ...args) {
    setBusy(true);
    if (this.#held) return void this.#held.push([name, args]);
    /** @type {ArrayBuffer[]} */
    const buffers = [];
    const message = JSON.stringify([++this.#sent, name, args], (_, value) =>
      value instanceof ArrayBuffer ? { "sepset:buffer": buffers.push(value) } : value,
    );
    this.#worker?.postMessage({ message, buffers }, buffers);
  }

  /** @returns {Promise<boolean>} True once all that was sent is answered and shown; false if given up. */
  answer() {
    return new Promise((resolve) => this.#awaited.push({ number: this.#held ? 0 : this.#sent, resolve }));
  }

  /** @param {(effects: any[][]) => void} listener Called once a frame's plots and regions are set. */
  onFrame(listener) {
    this.#frameListeners.push(listener);
  }

  /** @param {(name: string, html: string) => void} listener Called with each region's new HTML. */
  onRegion(listener) {
    this.#regionListeners.push(listener);
    for (const [name, html] of this.#shownRegions) listener(name, html);
  }

  /** @param {(activity: Activity | null) => void} listener Called as Python takes up work, and with null as it rests. */
  onActivity(listener) {
    this.#activityListeners.push(listener);
  }

  /**
   * @param {(cancelled: boolean) => unknown} listener Called, and awaited, when a new worker's plots are embedded.
   * What it sends goes ahead of the messages sent during the restart.
   */
  onRestart(listener) {
    this.#restartListeners.push(listener);
  }

  /**
   * @param {string} name
   * @returns {any} The BokehJS model of a root.
   */
  root(name) {
    return this.#mirror?.roots.get(name);
  }

  /**
   * @param {string} name
   * @returns {any} The PlotView of a root.
   */
  plotView(name) {
    return this.#mirror?.plotView(name);
  }

  /** Replaces the worker, giving up whatever the old one had not answered. */
  restart({ cancelled = false } = {}) {
    this.#cancelled = cancelled;
    this.#stopWorker();
    this.#held ??= [];
    this.#startWorker();
  }

  #stopWorker() {
    this.#worker?.terminate();
    for (const { resolve } of this.#awaited.splice(0)) resolve(false);
    this.#showActivity(null);
  }

  /** @param {Activity | null} activity */
  #showActivity(activity) {
    for (const listener of this.#activityListeners) listener(activity);
  }

  #startWorker() {
    setBusy(true);
    showStage("unpacking");
    // From disk, Chromium starts a module worker only from a data: URL.
    const source = `data:text/javascript,${encodeURIComponent(WORKER_SOURCE)}`;
    const worker = (this.#worker = new Worker(source, { type: "module" }));
    const born = performance.now();
    let shown = Promise.resolve();
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data.stage) return showStage(data.stage);
      if (data.start) return document.documentElement.setAttribute("data-start", data.start);
      if (data.snapshot) return keepSnapshot(data.snapshot);
      if (data.activity) return this.#showActivity(JSON.parse(data.activity));
      shown = shown
        .then(() => (worker === this.#worker ? this.#show(data.json, data.buffers) : undefined))
        .catch(reportError)
        .then(() => worker.postMessage({ shown: true }));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.#worker) this.#recover(event.message, performance.now() - born);
    };
    const supplied = supply(worker, this.#mayStore);
    this.#drawingTools ??= supplied.then(loadDrawingTools);
    supplied.then(() => this.#drawingTools).catch((error) => this.#giveUp(error.message));
  }

  /**
   * @param {string} reason
   * @param {number} lifetime
   */
  #recover(reason, lifetime) {
    this.#shortLives = lifetime < SHORT_LIFE_MS ? this.#shortLives + 1 : 0;
    if (!this.#mirror || this.#shortLives >= MOST_SHORT_LIVES) return this.#giveUp(reason);
    console.warn(`Python stopped, and is starting again: ${reason}`);
    this.restart();
  }

  /** @param {string} reason */
  #giveUp(reason = "The browser stopped its worker.") {
    this.#stopWorker();
    if (this.#mayStore) dropSnapshot(); // In case it is the cause.
    console.error(reason);
    showFailure(reason.trim().split("\n").at(-1) ?? "");
    setBusy(false);
  }

  /**
   * @param {string} json
   * @param {ArrayBuffer[]} buffers
   */
  async #show(json, buffers) {
    const content = JSON.parse(json);
    if (!content.document) return this.#showFrame(content, buffers);
    await this.#showDocument(content, buffers).catch((error) => this.#giveUp(error.message));
  }

  /**
   * @param {ConstructorParameters<typeof Mirror>[0]} content
   * @param {ArrayBuffer[]} buffers
   */
  async #showDocument(content, buffers) {
    await this.#drawingTools;
    const mirror = new Mirror(content, buffers);
    await mirror.embed();
    this.#mirror?.remove();
    this.#mirror = mirror;
    this.#showRegions();
    showStage("editor");
    this.answer().then((answered) => answered && showStage("ready"));
    this.#firstDocument.resolve(mirror.document);
    if (this.#held) await this.#resume(this.#held);
  }

  /** @param {[string, unknown[]][]} held */
  async #resume(held) {
    this.#held = null;
    this.#sent = 0;
    for (const listener of this.#restartListeners) await listener(this.#cancelled);
    for (const [name, args] of held) this.send(name, ...args);
  }

  /**
   * @param {{events: object[], effects: string, errors: string[], answered: number, working: boolean}} frame
   * @param {ArrayBuffer[]} buffers
   */
  #showFrame({ events, effects, errors, answered, working }, buffers) {
    try {
      for (const error of errors) console.error(error);
      this.#mirror?.patch(events, buffers);
      this.#showRegions();
      for (const listener of this.#frameListeners) listener(JSON.parse(effects));
    } finally {
      setBusy(working || answered < this.#sent || this.#held !== null);
      while (!this.#held && this.#awaited[0]?.number <= answered) this.#awaited.shift()?.resolve(true);
    }
  }

  #showRegions() {
    for (const [name, html] of this.#mirror?.regions() ?? []) {
      if (html === (this.#shownRegions.get(name) ?? "")) continue;
      this.#shownRegions.set(name, html);
      for (const listener of this.#regionListeners) listener(name, html);
    }
  }
}

/**
 * Hands over what loading.js waits for. An archive is inflated by whichever thread has less to do.
 * @param {Worker} worker
 * @param {boolean} mayStore
 */
async function supply(worker, mayStore) {
  const kept = mayStore ? readSnapshot() : undefined;
  /** @type {(name: string, inflated: boolean) => Promise<void>} */
  const hand = async (name, inflated) => {
    const bytes = await (inflated ? inflate : gzipped)(name);
    worker.postMessage({ supply: name, bytes, inflated }, [bytes.buffer]);
  };
  await hand("interpreter", false);
  await hand("extensions", true);
  const snapshot = await kept;
  worker.postMessage({ supply: "memory", snapshot, mayStore });
  showStage("python");
  for (const name of ["standard", "libraries", "sepset", "head-start"]) await hand(name, !snapshot);
}

/** @param {boolean} busy */
function setBusy(busy) {
  document.documentElement.toggleAttribute("data-busy", busy);
}
