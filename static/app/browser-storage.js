// The browser's storage, as docs/page.md lays it out: a card and a text for each document.

import { clear, createStore, del, get, set } from "idb-keyval";
import { dropSnapshot } from "../boot/kept-snapshot.js";
import { isGuest } from "./guest.js";

export const LAYOUT = 2;
const PREFIX = "sepset:document:";

/**
 * @typedef {(string | [number, number])[]} Changes New lines, and ranges of the old ones.
 * @typedef {{revision: number, changes: Changes}} Edit
 * @typedef {object} Card
 * @property {number} layout
 * @property {string} name
 * @property {number} variables
 * @property {number} time
 * @property {object | null} view The debugger's bookmark.
 * @property {unknown[][]} typing The commands that would enter the typed text that the document lacks.
 * @property {string} original A fingerprint of the document, until it is worked on.
 * @property {number} attempts How often it has been opened since it last ran well.
 * @property {string} trouble Why it is set aside.
 * @property {number} lease How often a tab has given up writing it.
 * @property {boolean} inUse Whether a tab has yet to do so.
 * @property {Edit[]} [journal] The edits that the stored text may lack.
 */

/** @type {Card} */
export const BLANK = {
  layout: LAYOUT,
  name: "Untitled",
  variables: 0,
  time: 0,
  view: null,
  typing: [],
  original: "",
  attempts: 0,
  trouble: "",
  lease: 0,
  inUse: false,
};

// From disk, Chromium may give a page that asks too early an empty localStorage that keeps nothing.
// Making a blob's URL waits until the browser knows of this page, and runs before any service starts.
URL.revokeObjectURL(URL.createObjectURL(new Blob()));

const textStore = createStore("sepset:documents", "texts");
const pictures = createStore("sepset:pictures", "pictures");

/** Short values, which are read and written at once. Blocked storage throws. */
export const notes = isGuest
  ? /** @type {Map<string, string>} */ (new Map())
  : {
      keys: () => Object.keys(localStorage),
      get: (/** @type {string} */ key) => localStorage.getItem(key),
      set: (/** @type {string} */ key, /** @type {string} */ value) => localStorage.setItem(key, value),
      delete: (/** @type {string} */ key) => localStorage.removeItem(key),
    };

const texts = isGuest
  ? new Map()
  : {
      get: (/** @type {string} */ key) => get(key, textStore),
      set: (/** @type {string} */ key, /** @type {unknown} */ value) => set(key, value, textStore),
      delete: (/** @type {string} */ key) => del(key, textStore),
    };

/** @param {string} id */
export function keyOf(id) {
  return PREFIX + id;
}

/** Every stored card without its journal, newest first. */
export function cards() {
  try {
    const ids = [...notes.keys()].flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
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
  try {
    const card = JSON.parse(rawCard(id));
    if (card.layout === 1) return fromLayout1(card);
    if (card.layout === LAYOUT) return { ...BLANK, ...card };
    return { ...BLANK, layout: 0, name: card.name ?? BLANK.name, trouble: "Another version of Sepset stored it." };
  } catch {
    return { ...BLANK, layout: 0, trouble: "What the browser stored is damaged." };
  }
}

/**
 * Layout 1 called a document unchanged whatever had been done in the debugger.
 * @param {Card} card
 */
function fromLayout1(card) {
  const debugged = Object.keys(card.view ?? {}).some((key) => key !== "tab");
  return { ...BLANK, ...card, layout: LAYOUT, original: debugged ? "" : card.original };
}

/** @param {string} id */
export function rawCard(id) {
  return notes.get(keyOf(id)) ?? "";
}

/**
 * @param {string} id
 * @param {Card} card
 */
export function writeCard(id, card) {
  notes.set(keyOf(id), JSON.stringify(card));
}

/**
 * @param {string} id
 * @returns {Promise<{revision: number, text: string} | undefined>}
 */
export async function readText(id) {
  return texts.get(keyOf(id));
}

/**
 * @param {string} id
 * @param {{revision: number, text: string}} stored
 */
export async function writeText(id, stored) {
  try {
    await texts.set(keyOf(id), stored);
  } catch (error) {
    if (/** @type {Error} */ (error)?.name !== "QuotaExceededError") throw error;
    await Promise.allSettled([dropSnapshot(), clear(pictures)]);
    await texts.set(keyOf(id), stored);
  }
}

/** @param {string} id */
export async function readPicture(id) {
  try {
    return isGuest ? undefined : await get(keyOf(id), pictures);
  } catch {}
}

/**
 * @param {string} id
 * @param {object | null} picture It is no loss if this can't be stored.
 */
export async function writePicture(id, picture) {
  if (isGuest) return;
  try {
    await (picture ? set(keyOf(id), picture, pictures) : del(keyOf(id), pictures));
  } catch {}
}

/** @param {string} id */
export async function forget(id) {
  await Promise.allSettled([...[notes, texts].map(async (store) => store.delete(keyOf(id))), writePicture(id, null)]);
}

let askedToPersist = false;

/** Asks the browser not to evict what is stored. Firefox puts that to the user, so it waits for work. */
export function askToPersist() {
  if (!askedToPersist && !isGuest) navigator.storage?.persist?.().catch(() => {});
  askedToPersist = true;
}
