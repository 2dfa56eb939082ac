// The page's services for keeping work: storage, recent documents, and files in and out.

import { holdBusy } from "./busy.js";
import { byId } from "./dom.js";
import { download, startFiles } from "./files.js";
import { startFirstPicture } from "./first-picture.js";
import { isGuest, isHosted } from "./guest.js";
import { Host } from "./host.js";
import { TabDocuments } from "./tab-documents.js";
import { startTyping } from "./typing.js";

const root = document.documentElement;
let unsaved = 0;

/**
 * @param {import("./link.js").Link} link
 */
export function startKeeping(link) {
  const failed = failure();
  const documents = new TabDocuments(link, Promise.race([link.editor.ready, failed]));
  /** @type {Record<string, (...args: any[]) => Promise<unknown> | void>} */
  const services = {
    ready: () => root.setAttribute("data-state", "ready"),
    "keep-new": (facts, changes) => savingUntil(documents.keepNew(facts, changes)),
    "keep-edit": (facts, changes) => savingUntil(documents.keepEdit(facts, changes)),
    "keep-soon": () => documents.expectEdit(),
    "keep-work": (place) => documents.keepWork(place),
    "keep-place": (place) => documents.current?.note(place),
    downloaded: () => documents.current?.noteDownload(),
    reopened: (id, place) => documents.reopened(id, place),
    unreadable: (id, trouble) => documents.setAside(id, trouble),
    "list-recents": () => link.send("list-recents", documents.list(), documents.current?.id),
    "fetch-recent": (id) => documents.fetch(id),
    "download-recent": async (id, filename) => download(filename, await documents.fileOf(id)),
    "remove-recents": (ids) => documents.remove(ids),
  };
  for (const [name, act] of Object.entries(services)) link.serve(name, (...args) => holdBusy(link, act(...args)));

  if (isGuest) {
    link.send("guest");
    link.editor.onRestart(() => link.send("guest"));
  } else {
    window.addEventListener("storage", (event) => documents.noticeRemoval(event));
  }
  // Only Python knows whether a command is an edit.
  link.onSend((_, isPointerRate) => isPointerRate || savingUntil(link.editor.answer()));
  link.editor.onRestart((cancelled = false) => holdBusy(link, documents.restart(cancelled)));
  // A page that is kept for the Back button is still the one that writes its document.
  window.addEventListener("pagehide", ({ persisted }) => persisted || documents.leave());
  document.addEventListener("visibilitychange", () => document.hidden && documents.hide());
  window.addEventListener("beforeunload", (event) => documents.atRisk && event.preventDefault());
  failed.then(() => offerDownload(documents.current ?? documents.opening));
  startFiles(link);
  startFirstPicture(link, documents);
  const host = isHosted ? new Host(link, documents) : undefined;
  startTyping(link, (calls) => {
    documents.keepTyping(calls);
    host?.tellOfTyping();
  });
  if (!host) holdBusy(link, documents.begin());
}

/** @param {Promise<unknown> | undefined} stored Until then, the header must not say "Autosaved". */
function savingUntil(stored) {
  if (!stored) return;
  root.toggleAttribute("data-saving", ++unsaved > 0);
  return stored.finally(() => root.toggleAttribute("data-saving", --unsaved > 0));
}

/** Resolves if the bridge gives up on Python. */
function failure() {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => root.dataset.state === "failed" && resolve(null));
    observer.observe(root, { attributeFilter: ["data-state"] });
  });
}

/** @param {import("./draft.js").Draft} [draft] With Python gone, only the page can hand it back. */
function offerDownload(draft) {
  if (!draft) return;
  const onclick = () => download(`${draft.card.name}.sepset.json`, draft.file);
  const properties = { className: "button primary", textContent: "Download your document", onclick };
  byId("boot").append(Object.assign(document.createElement("button"), properties));
}
