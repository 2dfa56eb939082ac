// The browser's storage, as docs/files.md lays it out: a card and a text for each document.

import { createStore, del, get, set } from "idb-keyval";

export const LAYOUT = 1;
const PREFIX = "sepset:document:";
// The page before a reload may take a moment to let go.
const LOCK_PATIENCE_MS = 400;

/**
 * @typedef {(string | [number, number])[]} Changes New lines, and ranges of the old ones.
 * @typedef {{revision: number, changes: Changes}} Edit
 * @typedef {object} Card
 * @property {number} layout
 * @property {string} name
 * @property {number} variables
 * @property {number} time
 * @property {unknown} view
 * @property {string} original A fingerprint of the document, until it is edited.
 * @property {number} attempts How often it has been opened since it last ran well.
 * @property {string} trouble Why it is set aside.
 * @property {Edit[]} [journal] The edits that the stored text may lack.
 */

/** @type {Card} */
export const BLANK = {
  layout: LAYOUT,
  name: "Untitled",
  variables: 0,
  time: 0,
  view: null,
  original: "",
  attempts: 0,
  trouble: "",
};

// From disk, Chromium may give a page that asks too early an empty localStorage that keeps nothing.
// Making a blob's URL waits until the browser knows of this page, and runs before any service starts.
URL.revokeObjectURL(URL.createObjectURL(new Blob()));

const texts = createStore("sepset:documents", "texts");

/** Every stored card without its journal, newest first. */
export function cards() {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
    return ids.map((id) => ({ ...readCard(id), id, journal: undefined })).sort((a, b) => b.time - a.time);
  } catch {
    return []; // Blocked storage is reported when it refuses to write.
  }
}

/**
 * @param {string} id
 * @returns {Card}
 */
export function readCard(id) {
  const stored = rawCard(id);
  try {
    const card = JSON.parse(stored);
    if (card.layout === LAYOUT) return { ...BLANK, ...card };
    return { ...BLANK, layout: 0, name: card.name ?? BLANK.name, trouble: "Another version of Sepset stored it." };
  } catch {
    return { ...BLANK, layout: 0, trouble: "What the browser stored is damaged." };
  }
}

/** @param {string} id */
export function rawCard(id) {
  return localStorage.getItem(PREFIX + id) ?? "";
}

/**
 * @param {string} id
 * @param {Card} card
 */
export function writeCard(id, card) {
  localStorage.setItem(PREFIX + id, JSON.stringify(card));
}

/**
 * @param {string} id
 * @returns {Promise<{revision: number, text: string} | undefined>}
 */
export async function readText(id) {
  return get(PREFIX + id, texts);
}

/**
 * @param {string} id
 * @param {{revision: number, text: string}} stored
 */
export async function writeText(id, stored) {
  await set(PREFIX + id, stored, texts);
}

/** @param {string} id */
export async function forget(id) {
  const steps = [async () => localStorage.removeItem(PREFIX + id), async () => del(PREFIX + id, texts)];
  await Promise.allSettled(steps.map((step) => step()));
}

/**
 * Takes the right to write a document, which one tab has at a time.
 * @param {string} id
 * @returns {Promise<(() => void) | null>} The way to give it up, or null if it can't be had.
 */
export function lock(id) {
  return new Promise((answer, refuse) => {
    const signal = AbortSignal.timeout(LOCK_PATIENCE_MS);
    const hold = () => new Promise((release) => answer(() => release(null)));
    navigator.locks.request(PREFIX + id, { signal }, hold).catch(refuse);
  }).catch(() => null);
}

/** @param {string} id */
export async function isInUse(id) {
  const { held = [] } = (await navigator.locks?.query().catch(() => undefined)) ?? {};
  return held.some(({ name }) => name === PREFIX + id);
}
