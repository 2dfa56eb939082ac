// A copy of Python's memory, taken once the editor is loaded and before it hears any message.
//
// Pyodide's own snapshot has the memory and the references to JavaScript. It lacks the files, and
// the shared libraries, to which the memory points through the table of functions. So every start
// links the same libraries before Python runs, which gives them the same addresses.

/** @import { PyodideAPI } from "pyodide" */

/**
 * @typedef {{json: string, buffers: ArrayBuffer[]}} Frame
 * @typedef {object} Snapshot
 * @property {Blob} memory
 * @property {number} checksum
 * @property {number} functions The length of the table.
 * @property {Frame} opening The empty Bokeh document, which Python has posted by then.
 */

// Little enough to go between two keystrokes.
const PIECE_BYTES = 1 << 21;

/** @param {PyodideAPI} python */
const moduleOf = (python) => /** @type {any} */ (python)._module;

/** @param {PyodideAPI} python */
export const functionsOf = (python) => moduleOf(python).wasmTable.length;

/**
 * @param {PyodideAPI} python
 * @param {Record<string, unknown>} callbacks All of JavaScript's that Python holds.
 */
export function copyMemory(python, callbacks) {
  const serializer = (/** @type {unknown} */ held) => {
    const name = held === callbacks ? "" : Object.keys(callbacks).find((name) => callbacks[name] === held);
    if (name === undefined) throw new Error("Python holds an object that no snapshot can.");
    return name;
  };
  const { HEAPU8, _sbrk } = moduleOf(python);
  const unused = HEAPU8.length - _sbrk(0);
  return /** @type {Uint8Array<ArrayBuffer>} */ (python.makeMemorySnapshot({ serializer })).subarray(0, -unused || undefined);
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export async function seal(bytes) {
  const pieces = [];
  let checksum = 0;
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    await new Promise((resolve) => setTimeout(resolve));
    const piece = bytes.subarray(at, at + PIECE_BYTES);
    checksum = summed(piece, checksum);
    pieces.push(new Blob([piece]));
  }
  return { memory: new Blob(pieces), checksum };
}

/** @param {Snapshot} snapshot */
export async function unseal({ memory, checksum }) {
  const bytes = new Uint8Array(await memory.arrayBuffer());
  if (summed(bytes, 0) !== checksum) throw new Error("It is damaged.");
  return bytes;
}

/**
 * FNV-1a by words, with a turn so that the high bits count too. A worker from a data: URL has no
 * `crypto.subtle`.
 * @param {Uint8Array} bytes
 * @param {number} sum That of the bytes before these.
 */
function summed({ buffer, byteOffset, length }, sum) {
  const words = new Int32Array(buffer, byteOffset, length / 4);
  for (let i = 0; i < words.length; i++) sum = Math.imul(((sum << 5) | (sum >>> 27)) ^ words[i], 16777619);
  return sum;
}
