// One document's text, and its way into storage.
//
// An edit goes at once into the journal on the document's card, which is small and synchronous.
// The whole text follows when editing pauses, and then the journal is emptied.

import { BLANK, LAYOUT, rawCard, readCard, readText, writeCard, writeText } from "./browser-storage.js";
import { hold } from "./locks.js";

/** @import { Card, Changes, Edit } from "./browser-storage.js" */

const PAUSE_MS = 800;
// In characters: a long journal is emptied without waiting for a pause.
const LONG_JOURNAL = 50_000;
const LONGEST_JOURNAL = 2_000_000;

export class Draft {
  id = crypto.getRandomValues(new Uint8Array(9)).toBase64();
  card = BLANK;
  /** Whether this tab is the one that writes it. */
  isOwn = false;
  /** @type {"" | ReturnType<typeof failureOf>} Why storage lacks the newest edit. */
  failure = "";

  #downloaded = false;
  /** @type {string[]} */
  #lines = [];
  #revision = 0;
  #storedRevision = 0;
  /** @type {Edit[]} */
  #journal = [];
  #pause = 0;
  #flushed = Promise.resolve();
  /** @type {ReturnType<typeof hold> | undefined} */
  #hold;
  #report = () => {};

  /** @param {() => void} report Called when `failure` may have changed. */
  static create(report) {
    const draft = new Draft();
    draft.isOwn = true;
    draft.#report = report;
    draft.#hold = hold(draft.id);
    return draft;
  }

  /**
   * A stored document to show, and to write unless another tab is doing that.
   * @param {string} id
   * @param {() => void} report
   */
  static async claim(id, report) {
    const held = hold(id);
    const { mayWrite } = await held;
    // A page that goes away meanwhile has no draft to release, but must still move the lease on.
    const handOn = (/** @type {PageTransitionEvent} */ { persisted }) => {
      const card = readCard(id);
      if (mayWrite && !persisted && card.layout === LAYOUT) writeCard(id, { ...card, lease: card.lease + 1 });
    };
    window.addEventListener("pagehide", handOn);
    const draft = await Draft.read(id);
    window.removeEventListener("pagehide", handOn);
    draft.isOwn = mayWrite;
    draft.#report = report;
    draft.#hold = held;
    draft.note({});
    return draft;
  }

  /** @param {string} id What can't be made sense of is given as it was found, and never written. */
  static async read(id) {
    const draft = new Draft();
    const [{ journal = [], ...card }, raw] = [readCard(id), rawCard(id)];
    const stored = await readText(id).catch(() => undefined);
    Object.assign(draft, { id, card });
    try {
      if (card.layout !== LAYOUT) throw new RangeError();
      draft.#lines = stored?.text.split("\n") ?? [];
      draft.#revision = draft.#storedRevision = stored?.revision ?? 0;
      for (const edit of journal) if (edit.revision === draft.#revision + 1) draft.#apply(edit.changes);
      if (!draft.#revision) throw new RangeError();
    } catch {
      draft.card = { ...card, layout: 0, trouble: card.trouble || "The browser can't read what it stored." };
      draft.#lines = [typeof stored?.text === "string" ? stored.text : JSON.stringify({ card: raw, stored })];
      draft.#revision = draft.#storedRevision;
    }
    return draft;
  }

  /** How often its text has changed. */
  get revision() {
    return this.#revision;
  }

  /** The native file, and then the undo history. */
  get text() {
    return this.#lines.join("\n");
  }

  /** The native file alone, which ends at the first blank line. */
  get file() {
    return this.#lines.slice(0, this.#lines.indexOf("") + 1 || undefined).join("\n");
  }

  /** Whether closing the tab now would lose work. */
  get atRisk() {
    return !this.card.original && !this.#downloaded && (this.failure !== "" || !this.#journalIsWhole);
  }

  /**
   * @param {Changes} changes
   * @param {Partial<Card>} facts
   * @returns {Promise<void> | undefined} Nothing if the edit is safe already.
   */
  change(changes, facts) {
    this.#apply(changes);
    const { length } = JSON.stringify(this.#journal);
    if (length > LONGEST_JOURNAL) this.#journal.pop();
    this.noteWork(facts);
    if (this.failure || !this.#journalIsWhole) return this.flush();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.flush(), length > LONG_JOURNAL ? 0 : PAUSE_MS);
  }

  /** @param {Partial<Card>} facts */
  noteWork(facts) {
    this.#downloaded = false;
    this.note({ ...facts, time: Date.now() });
  }

  /** @param {Partial<Card>} facts */
  note(facts) {
    this.card = { ...this.card, inUse: true, ...facts };
    if (!this.#isWritable) return;
    try {
      writeCard(this.id, { ...this.card, journal: this.#journal });
      if (this.#journalIsWhole) this.failure = "";
    } catch (error) {
      this.failure = failureOf(error);
    }
    this.#report();
  }

  noteDownload() {
    this.#downloaded = true;
  }

  /** Stores the whole text. */
  flush() {
    clearTimeout(this.#pause);
    return (this.#flushed = this.#flushed.then(() => this.#store()));
  }

  /** Hands the document on. The card says so at once, as a page that is going has no more time. */
  async release() {
    clearTimeout(this.#pause);
    this.note({ inUse: false, lease: this.card.lease + 1 });
    this.isOwn = false;
    await (await this.#hold)?.release();
  }

  async #store() {
    const revision = this.#revision;
    if (revision === this.#storedRevision || !this.#isWritable) return;
    try {
      await writeText(this.id, { revision, text: this.text });
      this.#storedRevision = revision;
      this.#journal = this.#journal.filter((edit) => edit.revision > revision);
    } catch (error) {
      if (!this.#journalIsWhole) this.failure = failureOf(error);
    }
    this.note({});
  }

  /** @param {Changes} changes */
  #apply(changes) {
    const old = this.#lines;
    this.#lines = changes.flatMap((piece) => (typeof piece === "string" ? piece : old.slice(...piece)));
    this.#journal.push({ revision: ++this.#revision, changes });
  }

  get #isWritable() {
    return this.isOwn && this.card.layout === LAYOUT;
  }

  get #journalIsWhole() {
    return this.#storedRevision + this.#journal.length === this.#revision;
  }
}

/** @param {unknown} error */
function failureOf(error) {
  const { name, message } = /** @type {Error} */ (error ?? {});
  if (name === "QuotaExceededError") return "full";
  if (name === "SecurityError") return "blocked";
  // Only its words tell that one value is past the browser's limit, however much room is left.
  return /too large/.test(message) ? "too-large" : "refused";
}
