// The one snapshot that the browser keeps. It only saves time, so no failure here is reported.

import { clear, createStore, get, set } from "idb-keyval";
import { BUILD } from "./payload.js";

/** @import { Snapshot } from "./snapshot.js" */

// Storage that never answers must not stop the start.
const PATIENCE_MS = 5000;
// Documents come first, so a snapshot is kept only where there is room for this many.
const LEAST_ROOM = 10;

const store = createStore("sepset:snapshot", "snapshot");
// Pyodide sets itself up by what the browser can do.
const KEY = `${BUILD} ${navigator.userAgent}`;

/** @returns {Promise<Snapshot | undefined>} */
export function readSnapshot() {
  return Promise.race([quietly(() => get(KEY, store)), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}

/** @param {Snapshot} snapshot It takes the place of any other build's. */
export async function keepSnapshot(snapshot) {
  await dropSnapshot();
  const { quota = Infinity, usage = 0 } = (await quietly(() => navigator.storage.estimate())) ?? {};
  if (quota - usage > LEAST_ROOM * snapshot.memory.size) await quietly(() => set(KEY, snapshot, store));
}

export function dropSnapshot() {
  return quietly(() => clear(store));
}

/**
 * @template T
 * @param {() => Promise<T>} act
 */
async function quietly(act) {
  try {
    return await act();
  } catch {
    return undefined;
  }
}
