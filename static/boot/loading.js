// In the worker: from the page's archives to a bridge, by way of a snapshot if there is a sound one.

import { gunzip, scriptUrl, unpack } from "./archive.js";
import { install, startPython } from "./python.js";
import { copyMemory, functionsOf, seal, unseal } from "./snapshot.js";

/** @import { PyodideAPI } from "pyodide" */
/** @import { Files } from "./archive.js" */
/** @import { Frame, Snapshot } from "./snapshot.js" */

// By then the first screen has been drawn.
const SEAL_AFTER_MS = 1000;

/** @type {Record<string, PromiseWithResolvers<any>>} */
const supplies = {};
const supplyOf = (/** @type {string} */ name) => (supplies[name] ??= Promise.withResolvers());

/** @param {{supply: string}} delivery */
export function takeSupply(delivery) {
  supplyOf(delivery.supply).resolve(delivery);
}

/**
 * @param {string} name
 * @returns {Promise<Files>}
 */
async function archive(name) {
  const supply = await supplyOf(name).promise;
  return unpack(await (supply.files ??= supply.inflated ? supply.bytes : gunzip(supply.bytes)));
}

/**
 * @param {(frame: Frame) => void} post
 * @param {(activity: string) => void} report
 * @returns {Promise<any>} Python's `Bridge`, which has posted its document and heard nothing.
 */
export async function loadEditor(post, report) {
  /** @type {Frame | undefined} */
  let opening;
  const open = (/** @type {Frame} */ frame) => opening || post(structuredClone((opening = frame)));
  /** @type {(frame: Frame) => unknown} */
  let deliver = open;
  /** @type {(json: string, columns: {toJs(): Uint8Array<ArrayBuffer>[]}) => void} */
  const send = (json, columns) => void deliver({ json, buffers: columns.toJs().map((column) => column.buffer) });
  const callbacks = { send, report };

  const interpreter = loadInterpreter();
  /** @type {{snapshot?: Snapshot, mayStore: boolean}} */
  const { snapshot, mayStore } = await supplyOf("memory").promise;
  delete supplies.memory; // A deleted snapshot takes up room for as long as anything refers to it.
  let python = snapshot && (await restored(interpreter, snapshot, callbacks, open).catch(passOver));
  self.postMessage({ start: python ? "warm" : "cold" });
  if (!python) {
    python = await (await interpreter)({ _makeSnapshot: true }, ["standard"]);
    const functions = functionsOf(python);
    await importEditor(python, callbacks);
    try {
      if (functionsOf(python) !== functions) throw new Error("A shared library is not among the extensions.");
      if (mayStore) offerLater(copyMemory(python, callbacks), { functions, opening });
    } catch (error) {
      passOver(error);
    }
  }
  deliver = post;
  return python.globals.get("bridge");
}

/**
 * @param {PyodideAPI} python
 * @param {Record<string, unknown>} callbacks
 */
async function importEditor(python, callbacks) {
  for (const name of ["libraries", "sepset", "head-start"]) install(python.FS, await archive(name));
  python.runPython("import sys; sys.path_importer_cache.clear()");
  self.postMessage({ stage: "libraries" });
  // Importing makes many objects and little garbage, so later collections can skip them all.
  const collector = python.pyimport("gc");
  collector.disable();
  python.runPython("from sepset_editor.head_start import HeadStart; HeadStart()");
  python.runPython("from sepset_editor.bridge import Bridge; from sepset_editor.app import App");
  self.postMessage({ stage: "editor" });
  // As methods: a bare function has an undefined `this`, which Pyodide's snapshot refuses.
  python.globals.set("page", callbacks);
  python.runPython("bridge = Bridge(App(), page.send, page.report)");
  collector.freeze();
  collector.enable();
}

/**
 * @param {ReturnType<typeof loadInterpreter>} interpreter
 * @param {Snapshot} snapshot
 * @param {Record<string, unknown>} callbacks
 * @param {(frame: Frame) => void} open
 */
async function restored(interpreter, snapshot, callbacks, open) {
  const [start, memory] = await Promise.all([interpreter, unseal(snapshot)]);
  open(snapshot.opening);
  const _snapshotDeserializer = (/** @type {string} */ name) => callbacks[name] ?? callbacks;
  const python = await start({ _loadSnapshot: memory, _snapshotDeserializer }, [], memory.length);
  memory.buffer.transfer(0); // Pyodide would keep this copy for ever.
  if (functionsOf(python) !== snapshot.functions) throw new Error("It was linked in another way.");
  for (const name of ["standard", "libraries", "sepset"]) install(python.FS, await archive(name));
  python.runPython("import random; random.seed()");
  return python;
}

/**
 * @param {Uint8Array<ArrayBuffer>} memory
 * @param {Partial<Snapshot>} facts
 */
function offerLater(memory, facts) {
  const offer = async () => self.postMessage({ snapshot: { ...facts, ...(await seal(memory)) } });
  setTimeout(() => offer().catch(passOver), SEAL_AFTER_MS);
}

/** @param {unknown} error */
function passOver(error) {
  console.warn(`Sepset does without a snapshot. ${error}`);
  return undefined;
}

async function loadInterpreter() {
  const files = await archive("interpreter");
  const [{ loadPyodide }, { default: createModule }] = await Promise.all([
    import(scriptUrl(files, "pyodide.mjs")),
    import(scriptUrl(files, "pyodide.asm.mjs")),
  ]);
  // Pyodide fetches its WebAssembly, and a zipped standard library that may as well be empty.
  self.fetch = async (url) =>
    new Response(files.get(String(url).replace("sepset:/", "")), { headers: { "Content-Type": "application/wasm" } });

  /**
   * @param {object} options
   * @param {string[]} archives Those that Python's own start reads.
   * @param {number} leastMemory
   */
  return (options, archives, leastMemory = 0) => {
    /** @type {any} Emscripten's. */
    let module;
    const createPyodideModule = (/** @type {unknown} */ settings) => createModule((module = settings));
    const all = { ...options, indexURL: "sepset:/", createPyodideModule, stderr: console.error };
    return startPython(loadPyodide, all, async (fileSystem) => {
      const extensions = await archive("extensions");
      install(fileSystem, extensions);
      for (const [path, code] of extensions) {
        module.preloadedWasm[`/${path}`] = await module.loadWebAssemblyModule(code, { loadAsync: true }, `/${path}`, {});
      }
      for (const name of archives) install(fileSystem, await archive(name));
      if (leastMemory > module.HEAPU8.length) module.growMemory(leastMemory);
    });
  };
}
