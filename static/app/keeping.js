// The page's services for keeping work: storage, recent documents, and files in and out.

import { holdBusy } from "./busy.js";
import { Desk } from "./desk.js";
import { byId } from "./dom.js";
import { download, startFiles } from "./files.js";

const root = document.documentElement;

/**
 * @param {import("./link.js").Link} link
 */
export function startKeeping(link) {
  const failed = failure();
  const desk = new Desk(link, Promise.race([link.editor.ready, failed]));
  /** @type {Record<string, (...args: any[]) => Promise<unknown> | void>} */
  const services = {
    ready: () => root.setAttribute("data-state", "ready"),
    "keep-new": (facts, changes) => desk.keepNew(facts, changes),
    "keep-edit": (facts, changes) => desk.keepEdit(facts, changes),
    "keep-view": (view) => desk.current?.note({ view }),
    downloaded: () => desk.current?.noteDownload(),
    reopened: (id) => desk.reopened(id),
    unreadable: (id, trouble) => desk.setAside(id, trouble),
    "list-recents": () => link.send("list-recents", desk.list(), desk.current?.storedAs),
    "fetch-recent": (id) => desk.fetch(id),
    "download-recent": async (id, filename) => download(filename, await desk.textOf(id)),
    "remove-recents": (ids) => desk.remove(ids),
  };
  for (const [name, act] of Object.entries(services)) link.serve(name, (...args) => holdBusy(link, act(...args)));

  link.editor.onRestart(() => holdBusy(link, desk.restart()));
  window.addEventListener("pagehide", () => desk.settle());
  window.addEventListener("beforeunload", (event) => desk.atRisk && event.preventDefault());
  failed.then(() => offerDownload(desk.current ?? desk.offered));
  startFiles(link);
  holdBusy(link, desk.begin());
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
  const onclick = () => download(`${draft.card.name}.sepset.json`, draft.text);
  const properties = { className: "button primary", textContent: "Download your document", onclick };
  byId("boot").append(Object.assign(document.createElement("button"), properties));
}
