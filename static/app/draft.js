// One document's text, and its way into storage.
//
// An edit goes at once into the journal on the document's card, which is small and synchronous.
// The whole text follows when editing pauses, and then the journal is emptied.

import { BLANK, LAYOUT, lock, rawCard, readCard, readText, writeCard, writeText } from "./shelf.js";

/** @import { Card, Changes, Edit } from "./shelf.js" */

const PAUSE_MS = 800;
// In characters: a long journal is emptied without waiting for a pause.
const LONG_JOURNAL = 50_000;
const LONGEST_JOURNAL = 2_000_000;

export class Draft {
  id = crypto.getRandomValues(new Uint8Array(9)).toBase64();
  card = BLANK;
  /** The id of another tab's document that this is a copy of. It is not stored until it is edited. */
  borrowed = "";
  /** @type {"" | "full" | "blocked"} Why storage lacks the newest edit. */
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
  /** @type {ReturnType<typeof lock> | undefined} */
  #lock;
  #report = () => {};

  /** @param {() => void} report Called when `failure` may have changed. */
  static create(report) {
    const draft = new Draft();
    draft.#report = report;
    draft.#lock = lock(draft.id);
    return draft;
  }

  /**
   * A stored document to write to, or a copy of it if another tab is writing to it.
   * @param {string} id
   * @param {() => void} report
   */
  static async claim(id, report) {
    const taken = lock(id);
    const free = await taken;
    const draft = await Draft.read(id);
    if (free) {
      draft.#report = report;
      draft.#lock = taken;
      return draft;
    }
    const copy = Draft.create(report);
    copy.#lines = draft.#lines;
    return Object.assign(copy, { card: draft.card, borrowed: id });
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

  get text() {
    return this.#lines.join("\n");
  }

  get storedAs() {
    return this.borrowed || this.id;
  }

  /** Whether closing the tab now would lose edits. */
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
    this.#downloaded = false;
    // A copy has no stored text for a journal to build on.
    if (this.borrowed) this.#journal = [{ revision: 1, changes: this.#lines }];
    const { length } = JSON.stringify(this.#journal);
    if (length > LONGEST_JOURNAL) this.#journal.pop();
    this.borrowed = "";
    this.note({ ...facts, time: Date.now() });
    if (this.failure || !this.#journalIsWhole) return this.flush();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.flush(), length > LONG_JOURNAL ? 0 : PAUSE_MS);
  }

  /** @param {Partial<Card>} facts */
  note(facts) {
    this.card = { ...this.card, ...facts };
    if (this.borrowed || this.card.layout !== LAYOUT) return;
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

  release() {
    clearTimeout(this.#pause);
    this.#lock?.then((unlock) => unlock?.());
  }

  async #store() {
    const revision = this.#revision;
    if (revision === this.#storedRevision) return;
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

  get #journalIsWhole() {
    return this.#storedRevision + this.#journal.length === this.#revision;
  }
}

/** @param {unknown} error */
function failureOf(error) {
  return error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
}
