// The page's part in links: where it is on the web, and how a figure behaves among lecture notes.

import { notes } from "./browser-storage.js";
import { isFigure, linked } from "./fragment.js";
import { isGuest } from "./guest.js";

const SITE_KEY = "sepset:site";

/** @param {import("./link.js").Link} link */
export function startLinks(link) {
  // The address of a file would tell of this computer's folders, and lead nobody anywhere.
  const own = /^https?:$/.test(location.protocol) && !isGuest ? location.origin + location.pathname : "";
  const introduce = () => (isFigure ? link.send("figure") : link.send("site", own, storedSite()));
  introduce();
  link.editor.onRestart(introduce);
  link.serve("store-site", storedSite);
  link.serve("open-window", (fragment) => {
    if (window.open(new URL(fragment, location.href))) return;
    link.send("tell", "The browser did not allow a new tab. Allow pop-ups for this site.");
  });
  // Whether the page may touch the visitor's storage is settled as it loads.
  window.addEventListener("popstate", (event) => {
    if ((linked()?.isFigure ?? false) === isFigure) return;
    event.stopImmediatePropagation();
    location.reload();
  });
  if (!isFigure) return;
  document.documentElement.dataset.figure = "";
  // A plain wheel is left to scroll the notes.
  window.addEventListener("wheel", (event) => event.ctrlKey || event.metaKey || event.stopPropagation(), true);
}

/** @param {string} [typed] A new one to store. */
function storedSite(typed) {
  try {
    if (typed !== undefined) notes.set(SITE_KEY, typed);
    return notes.get(SITE_KEY) ?? "";
  } catch {
    return ""; // With storage blocked, it is typed on each visit.
  }
}
