// Keeps the open document: hands Python the one to start with, and stores each change to it.

import { holdBusy, isBusy } from "./busy.js";
import { Draft } from "./draft.js";
import { download, startFiles } from "./files.js";
import { cards, forget, isInUse, readCard } from "./shelf.js";

// A document that has failed this often to get going is set aside, so that it can't trap anyone.
const MOST_ATTEMPTS = 2;
const SETTLED_MS = 3000;

/**
 * @param {import("./link.js").Link} link
 * @param {import("./camera.js").Camera} _camera
 */
export function startKeeping(link, _camera) {
  const { editor } = link;
  const root = document.documentElement;
  /** @type {Draft | undefined} The open document. */
  let draft;
  /** @type {Map<string, Draft>} This tab's documents: open, being opened, or stored nowhere else. */
  const drafts = new Map();
  let reportedFailure = "";

  function begin() {
    const id = history.state?.sepset ?? (editor.embedded ? null : cards().find((card) => !card.trouble)?.id);
    const known = cards().some((card) => card.id === id);
    holdBusy(link, known ? reopen(id, true) : Promise.resolve(link.send("start", editor.embedded, cards())));
  }

  /**
   * @param {string} id
   * @param {boolean} unasked
   */
  async function reopen(id, unasked) {
    const found = drafts.get(id) ?? (await Draft.claim(id, report));
    drafts.set(found.id, found);
    if (unasked) return restore(found);
    // The step that it had reached may be what stopped it.
    offer(found, found.card.trouble ? null : found.card.view);
  }

  /** @param {Draft} found */
  function restore(found) {
    if (found.card.attempts >= MOST_ATTEMPTS) found.note({ trouble: "It stopped the editor twice." });
    if (found.card.trouble) link.send("set-aside", found.card.name, found.card.trouble);
    else offer(found, found.card.view);
  }

  /**
   * @param {Draft} found
   * @param {unknown} view
   */
  function offer(found, view) {
    found.note({ attempts: found.card.attempts + 1 });
    link.send("reopen", found.id, found.card, found.text, view);
  }

  /** @param {Draft} next */
  function turnTo(next) {
    const last = draft;
    drafts.set(next.id, (draft = next));
    if (last && last !== next) holdBusy(link, leave(last));
    history.replaceState({ sepset: next.storedAs }, "");
    document.title = `${next.card.name} – Sepset`;
    setTimeout(() => draft === next && settle(), SETTLED_MS);
  }

  /** @param {Draft} last */
  async function leave(last) {
    if (!last.card.trouble) last.note({ attempts: 0 });
    await last.flush();
    if (last.failure || last === draft) return;
    drafts.delete(last.id);
    last.release();
  }

  function settle() {
    if (draft?.card.attempts && !isBusy()) draft.note({ attempts: 0 });
  }

  function report() {
    const failure = draft?.failure ?? "";
    if (failure !== reportedFailure) link.send("storage", (reportedFailure = failure));
  }

  function list() {
    const own = [...drafts.values()].filter((one) => !one.borrowed).map((one) => ({ ...one.card, id: one.id }));
    const others = cards().filter(({ id }) => !drafts.has(id));
    link.send("list-recents", [...own, ...others], draft?.storedAs);
  }

  /** @param {Draft} fresh An untouched document needs keeping only once. */
  async function dropTwins(fresh) {
    for (const { id, original } of cards()) {
      if (id !== fresh.id && original && original === fresh.card.original && !(await isInUse(id))) await forget(id);
    }
  }

  link.serve("ready", () => (root.dataset.state = "ready"));
  link.serve("keep-new", (facts, changes) => {
    const fresh = Draft.create(report);
    const left = draft;
    holdBusy(link, fresh.change(changes, facts));
    turnTo(fresh);
    holdBusy(link, Promise.resolve(left?.flush()).then(() => dropTwins(fresh)));
  });
  link.serve("keep-edit", (facts, changes) => {
    if (!draft) return;
    holdBusy(link, draft.change(changes, { ...facts, attempts: 0 }));
    if (history.state?.sepset !== draft.id) history.replaceState({ sepset: draft.id }, "");
    document.title = `${draft.card.name} – Sepset`;
  });
  link.serve("keep-view", (view) => draft?.note({ view }));
  link.serve("reopened", (id) => {
    const found = /** @type {Draft} */ (drafts.get(id));
    found.note({ trouble: "", time: Date.now() });
    turnTo(found);
    report();
  });
  link.serve("unreadable", (id, trouble) => drafts.get(id)?.note({ trouble }));
  link.serve("list-recents", list);
  link.serve("fetch-recent", (id) => holdBusy(link, reopen(id, false)));
  link.serve("download-recent", (id, filename) => {
    const text = drafts.get(id)?.text ?? Draft.read(id).then((found) => found.text);
    holdBusy(link, Promise.resolve(text).then((text) => download(filename, new Blob([text]))));
  });
  link.serve("remove-recents", (ids) => holdBusy(link, Promise.all(ids.map(remove))));
  link.serve("downloaded", () => draft && (draft.downloaded = true));

  /** @param {string} id */
  async function remove(id) {
    if (!drafts.has(id) && (await isInUse(id))) return link.send("recent-in-use", readCard(id).name);
    drafts.get(id)?.release();
    drafts.delete(id);
    await forget(id);
  }

  editor.onRestart(() => {
    reportedFailure = "";
    if (draft) restore(draft);
    else begin();
  });
  window.addEventListener("pagehide", settle);
  window.addEventListener("beforeunload", (event) => {
    if ([...drafts.values()].some((one) => one.atRisk)) event.preventDefault();
  });
  // With Python gone for good, only the page can hand the work back.
  new MutationObserver(() => {
    const last = draft;
    if (root.dataset.state !== "failed" || !last) return;
    const onclick = () => download(`${last.card.name}.sepset.json`, new Blob([last.text]));
    const properties = { className: "button primary", textContent: "Download your document", onclick };
    document.getElementById("boot")?.append(Object.assign(document.createElement("button"), properties));
  }).observe(root, { attributeFilter: ["data-state"] });

  startFiles(link);
  begin();
}
