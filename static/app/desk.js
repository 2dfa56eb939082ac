// This tab's documents: which one it starts with, which is open, and which it can't let go of.

import { isBusy } from "./busy.js";
import { Draft } from "./draft.js";
import { cards, forget, isInUse, lock, readCard } from "./shelf.js";

/** @import { Card, Changes } from "./shelf.js" */

// A document that has failed this often to get going is set aside, so that it can't trap anyone.
const MOST_ATTEMPTS = 2;
const SETTLED_MS = 3000;

export class Desk {
  /** @type {Draft | undefined} */
  current;
  /** @type {Draft | undefined} The last one that Python was asked to reopen. */
  offered;

  /** @type {Map<string, Draft>} Those that are open, being opened, or stored nowhere else. */
  #drafts = new Map();
  #link;
  #pythonTried;
  #reportedFailure = "";
  #settling = 0;

  /**
   * @param {import("./link.js").Link} link
   * @param {Promise<unknown>} pythonTried Until then, a reload is no document's fault.
   */
  constructor(link, pythonTried) {
    this.#link = link;
    this.#pythonTried = pythonTried;
  }

  get atRisk() {
    return [...this.#drafts.values()].some((draft) => draft.atRisk);
  }

  /** Opens what this tab had before a reload, or else the page's own file, or else the newest. */
  async begin() {
    const { embedded } = this.#link.editor;
    const stored = cards();
    const before = stored.find(({ id }) => id === history.state?.sepset);
    const first = before ?? (embedded ? null : stored.find(({ trouble }) => !trouble));
    if (first) this.#restore(await this.#claim(first.id));
    else this.#link.send("start", embedded, stored);
  }

  /** Gives a new worker the open document, which never left the page. */
  restart() {
    this.#reportedFailure = "";
    if (!this.current) return this.begin();
    this.#restore(this.current);
    this.#link.send("restarted");
  }

  /** @param {string} id */
  async fetch(id) {
    const draft = await this.#claim(id);
    // The step that it had reached may be what stopped it.
    this.#offer(draft, draft.card.trouble ? null : draft.card.view);
  }

  /** @param {string} id */
  reopened(id) {
    const draft = /** @type {Draft} */ (this.#drafts.get(id));
    draft.note({ trouble: "", time: Date.now() });
    return this.#turnTo(draft);
  }

  /**
   * @param {string} id
   * @param {string} trouble
   */
  setAside(id, trouble) {
    this.#drafts.get(id)?.note({ trouble });
  }

  /**
   * @param {Partial<Card>} facts
   * @param {Changes} changes
   */
  async keepNew(facts, changes) {
    const draft = Draft.create(this.#report);
    await Promise.all([draft.change(changes, facts), this.#turnTo(draft)]);
    // An untouched document needs keeping only once.
    const twins = this.list().filter(({ id, original }) => id !== draft.id && original && original === facts.original);
    await Promise.all(twins.map(({ id }) => this.#discard(id)));
  }

  /**
   * @param {Partial<Card>} facts
   * @param {Changes} changes
   */
  keepEdit(facts, changes) {
    const storing = this.current?.change(changes, { ...facts, attempts: 0 });
    this.#label();
    return storing;
  }

  /** Notes that the open document runs well, once Python is idle. */
  settle() {
    if (!this.current?.card.attempts) return;
    if (isBusy()) this.#settleSoon();
    else this.current.note({ attempts: 0 });
  }

  list() {
    const own = [...this.#drafts.values()].filter(({ borrowed }) => !borrowed);
    const others = cards().filter(({ id }) => !this.#drafts.has(id));
    return [...own.map(({ card, id }) => ({ ...card, id })), ...others];
  }

  /** @param {string} id */
  async textOf(id) {
    return (this.#drafts.get(id) ?? (await Draft.read(id))).text;
  }

  /** @param {string[]} ids */
  async remove(ids) {
    for (const id of ids) if (!(await this.#discard(id))) this.#link.send("recent-in-use", readCard(id).name);
  }

  /** @param {string} id Forgotten unless a tab has it open. */
  async #discard(id) {
    if (id === this.current?.id) return false;
    this.#drafts.get(id)?.release();
    this.#drafts.delete(id);
    const unlock = await lock(id);
    if (!unlock && (await isInUse(id))) return false;
    await forget(id);
    unlock?.();
    return true;
  }

  /** @param {string} id */
  async #claim(id) {
    const draft = this.#drafts.get(id) ?? (await Draft.claim(id, this.#report));
    this.#drafts.set(draft.id, draft);
    return draft;
  }

  /** @param {Draft} draft */
  #restore(draft) {
    if (draft.card.attempts >= MOST_ATTEMPTS) draft.note({ trouble: "It kept stopping the editor." });
    if (draft.card.trouble) this.#link.send("set-aside", draft.card.name, draft.card.trouble);
    else this.#offer(draft, draft.card.view);
  }

  /**
   * @param {Draft} draft
   * @param {unknown} view
   */
  #offer(draft, view) {
    this.offered = draft;
    clearTimeout(this.#settling);
    this.#pythonTried.then(() => draft.note({ attempts: draft.card.attempts + 1 }));
    this.#link.send("reopen", draft.id, draft.card, draft.text, view);
  }

  /** @param {Draft} next */
  async #turnTo(next) {
    const last = this.current;
    this.#drafts.set(next.id, (this.current = next));
    this.#label();
    this.#report();
    this.#settleSoon();
    if (!last || last === next) return;
    if (!last.card.trouble) last.note({ attempts: 0 });
    await last.flush();
    if (last.failure || last === this.current) return;
    this.#drafts.delete(last.id);
    last.release();
  }

  /** The history entry outlives a reload, and so says which document is this tab's. */
  #label() {
    const sepset = this.current?.storedAs;
    if (history.state?.sepset !== sepset) history.replaceState({ sepset }, "");
    document.title = `${this.current?.card.name} – Sepset`;
  }

  #settleSoon() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.settle(), SETTLED_MS);
  }

  #report = () => {
    const failure = this.current?.failure ?? "";
    if (failure !== this.#reportedFailure) this.#link.send("storage", (this.#reportedFailure = failure));
  };
}
