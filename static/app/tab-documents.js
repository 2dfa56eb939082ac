// This tab's documents: which one it starts with, which is open, and which it can't let go of.

import { askToPersist, cards, forget, keyOf, readCard } from "./browser-storage.js";
import { holdBusy, isBusy } from "./busy.js";
import { isTextField } from "./dom.js";
import { Draft } from "./draft.js";
import { linked } from "./fragment.js";
import { isGuest } from "./guest.js";
import { unlessShown } from "./locks.js";

/** @import { Card, Changes } from "./browser-storage.js" */

// A document that has failed this often to get going is set aside, so that it can't trap anyone.
const MOST_ATTEMPTS = 2;
const SETTLED_MS = 3000;

export class TabDocuments {
  /** @type {Draft | undefined} */
  current;
  /** @type {Draft | undefined} The one that Python has been asked to reopen, until it answers. */
  opening;

  /** @type {Map<string, Draft>} Those that are open, being opened, or stored nowhere else. */
  #drafts = new Map();
  #link;
  #pythonTried;
  #reportedFailure = "";
  #settling = 0;
  #editsDue = 0;
  #triedLink = false;

  /**
   * @param {import("./link.js").Link} link
   * @param {Promise<unknown>} pythonTried Until then, a reload is no document's fault.
   */
  constructor(link, pythonTried) {
    this.#link = link;
    this.#pythonTried = pythonTried;
    link.serve("link-refused", () => this.current ?? holdBusy(link, this.begin()));
    window.addEventListener("popstate", () => holdBusy(link, this.#followAddress()));
  }

  get atRisk() {
    return [...this.#drafts.values()].some((draft) => draft.atRisk);
  }

  /** Opens what this tab had before a reload, or else its link, or the page's own file, or the newest. */
  async begin() {
    const { embedded } = this.#link.editor;
    const stored = cards();
    const before = stored.find(({ id }) => id === history.state?.sepset);
    if (!before && !this.#triedLink && this.#openLink()) return;
    const first = before ?? (embedded ? null : stored.find(({ trouble }) => !trouble));
    if (first) this.#restore(await this.#claim(first.id));
    else this.#link.send("start", embedded, stored);
  }

  /** Only the fragment has changed: to a new link, or back to what an earlier entry showed. */
  async #followAddress() {
    // Text in mid-typing belongs to the document that is being left.
    if (isTextField(document.activeElement)) document.activeElement.blur();
    const before = this.list().find(({ id }) => id === history.state?.sepset);
    if (before && before.id !== this.current?.id) await this.fetch(before.id);
    else if (!before && !this.#openLink() && this.current) this.#label();
  }

  #openLink() {
    const link = linked();
    this.#triedLink = true;
    if (link) this.#link.send("open-link", link.packed, this.list());
    return Boolean(link);
  }

  /**
   * Gives a new worker the open document, which never left the page.
   * @param {boolean} cancelled Whether the user stopped the last worker.
   */
  restart(cancelled) {
    const draft = this.current ?? this.opening;
    this.#reportedFailure = "";
    if (!draft) return this.begin();
    if (cancelled && draft === this.opening) draft.note({ trouble: "Opening it was cancelled." });
    else if (cancelled) draft.note({ attempts: 0 });
    // typing.js sends again what of this can't have stopped the worker.
    if (draft === this.current) draft.note({ typing: [] });
    this.#restore(draft);
    this.#link.send("restarted", cancelled);
  }

  /** The page may not be seen again. That is no fault of a document that has opened, however busy it is. */
  hide() {
    if (this.current !== this.opening) this.current?.note({ attempts: 0 });
  }

  /** A page that can say goodbye has not crashed or hung, even if its document has yet to open. */
  leave() {
    for (const draft of this.#drafts.values()) {
      draft.note({ attempts: 0 });
      draft.release();
    }
  }

  /** @param {string} id */
  async fetch(id) {
    this.#offer(await this.#claim(id));
  }

  /**
   * @param {string} id
   * @param {Partial<Card>} place
   */
  reopened(id, place) {
    const draft = /** @type {Draft} */ (this.#drafts.get(id));
    this.opening = undefined;
    draft.note({ ...place, trouble: "", time: Date.now() });
    return this.#turnTo(draft);
  }

  /**
   * @param {string} id
   * @param {string} trouble
   */
  setAside(id, trouble) {
    this.opening = undefined;
    this.#drafts.get(id)?.note({ trouble });
  }

  /**
   * @param {Partial<Card>} facts
   * @param {Changes} changes
   */
  async keepNew(facts, changes) {
    const draft = Draft.create(this.#report);
    if (!facts.original) askToPersist();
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
    const storing = this.current?.change(changes, { ...facts, attempts: 0, typing: [] });
    askToPersist();
    this.#label();
    return storing;
  }

  /** @param {Partial<Card>} place Of work that leaves the text as it is. */
  keepWork(place) {
    this.current?.noteWork({ ...place, original: "" });
    askToPersist();
  }

  /** Python has answered an edit, and will send it before it answers anything else. */
  expectEdit() {
    this.#editsDue += 1;
    this.#link.send("ping");
    this.#link.editor.answer().then(() => (this.#editsDue -= 1));
  }

  /** @param {Card["typing"]} typing The last stays stored while the edit that it became is due. */
  keepTyping(typing) {
    const draft = this.current;
    if (!draft || this.#editsDue || JSON.stringify(typing) === JSON.stringify(draft.card.typing)) return;
    if (!typing.length) return draft.note({ typing });
    this.keepWork({ typing });
    if (!draft.isOwn) this.#link.send("keep-apart");
  }

  /**
   * Stores the open document again, if another page has removed it regardless of its lock.
   * @param {StorageEvent} event Its key is null when everything was cleared.
   */
  noticeRemoval({ key, newValue }) {
    if (!this.current || newValue !== null || (key !== null && key !== keyOf(this.current.id))) return;
    this.current.isOwn = false;
    this.#link.send("keep-again");
  }

  list() {
    const own = [...this.#drafts.values()].filter(({ isOwn }) => isOwn);
    const others = cards().filter(({ id }) => !this.#drafts.get(id)?.isOwn);
    return [...own.map(({ card, id }) => ({ ...card, id })), ...others];
  }

  /** @param {string} id */
  async fileOf(id) {
    return (this.#drafts.get(id) ?? (await Draft.read(id))).file;
  }

  /** @param {string[]} ids */
  async remove(ids) {
    for (const id of ids) if (!(await this.#discard(id))) this.#link.send("recent-in-use", readCard(id).name);
  }

  /** @param {string} id Forgotten unless a tab shows it. */
  async #discard(id) {
    if (id === this.current?.id) return false;
    await this.#letGo(id);
    return unlessShown(id, () => forget(id));
  }

  /** @param {string} id */
  async #claim(id) {
    const draft = this.#drafts.get(id) ?? (await Draft.claim(id, this.#report));
    this.#drafts.set(id, draft);
    return draft;
  }

  /** @param {string} id */
  #letGo(id) {
    const draft = this.#drafts.get(id);
    this.#drafts.delete(id);
    return draft?.release();
  }

  /** @param {Draft} draft */
  #restore(draft) {
    this.opening = undefined;
    if (draft.card.attempts >= MOST_ATTEMPTS) draft.note({ trouble: "It failed to get going, twice running." });
    if (draft.card.trouble) this.#link.send("set-aside", draft.card.name, draft.card.trouble);
    else this.#offer(draft);
  }

  /** @param {Draft} draft */
  #offer(draft) {
    this.opening = draft;
    clearTimeout(this.#settling);
    this.#pythonTried.then(() => draft.note({ attempts: draft.card.attempts + 1 }));
    const namesTaken = draft.isOwn ? null : this.list().map(({ name }) => name);
    this.#link.send("reopen", draft.id, draft.card, draft.text, namesTaken);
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
    if (!last.failure && last !== this.current && last !== this.opening) await this.#letGo(last.id);
  }

  /** The history entry outlives a reload, and so says which document is this tab's. */
  #label() {
    const sepset = this.current?.id;
    if (!isGuest && history.state?.sepset !== sepset) history.replaceState({ sepset }, "");
    document.title = `${this.current?.card.name} – Sepset`;
  }

  /** Notes that the open document runs well, once Python has been idle with it. */
  #settleSoon() {
    clearTimeout(this.#settling);
    if (!this.current?.card.attempts) return;
    const settle = () => (isBusy() ? this.#settleSoon() : this.current?.note({ attempts: 0 }));
    this.#settling = setTimeout(settle, SETTLED_MS);
  }

  #report = () => {
    const failure = this.current?.failure ?? "";
    if (failure !== this.#reportedFailure) this.#link.send("storage", (this.#reportedFailure = failure));
  };
}
