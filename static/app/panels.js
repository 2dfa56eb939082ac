// The sizes of the panels and the look of the page, which are kept between visits.

import { notes } from "./browser-storage.js";
import { all, around, byId } from "./dom.js";

const STORAGE_KEY = "sepset:appearance";
const KEY_STEP = 24;
/**
 * The style sheets say how large each may be.
 * @type {Record<string, {least: number, at(event: PointerEvent): number, grows: string}>}
 */
const PANELS = {
  sidebar: { least: 150, at: (e) => e.clientX, grows: "ArrowRight" },
  panel: { least: 320, at: (e) => innerWidth - e.clientX, grows: "ArrowLeft" },
  dock: { least: 80, at: (e) => byId("panel").getBoundingClientRect().bottom - e.clientY, grows: "ArrowUp" },
};
/** Where the outline is a drawer, as in 70-small-screens.css. */
const narrow = matchMedia("(width < 75rem), (height < 32rem), (pointer: coarse) and (width < 90rem)");
const root = document.documentElement;

/** @param {import("./link.js").Link} link */
export function startPanels(link) {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  /** @type {{look: Record<string, string>, sizes: Record<string, number>}} */
  const kept = { look: { theme: dark ? "dark" : "light", sidebar: "open" }, sizes: {} };
  const persist = (/** @type {() => void} */ act) => {
    try {
      act();
    } catch {
      // Blocked storage costs only the look of the next visit.
    }
  };
  persist(() => Object.assign(kept, JSON.parse(notes.get(STORAGE_KEY) ?? "{}")));

  function keep() {
    for (const [name, { least }] of Object.entries(PANELS)) {
      if (kept.sizes[name] >= least) root.style.setProperty(`--${name}-size`, `${kept.sizes[name]}px`);
    }
    persist(() => notes.set(STORAGE_KEY, JSON.stringify(kept)));
  }

  /** A drawer starts closed, and what becomes of it says nothing about a wider window. */
  function restore() {
    const look = narrow.matches ? { ...kept.look, sidebar: "closed" } : kept.look;
    Object.assign(root.dataset, look);
    link.send("appearance", look);
  }

  keep();
  restore();
  narrow.addEventListener("change", restore);
  link.editor.onRestart(restore);
  link.serve("appearance", (look) => {
    Object.assign(root.dataset, look);
    kept.look = narrow.matches ? { ...look, sidebar: kept.look.sidebar } : look;
    keep();
  });
  link.serve("sharing", (sharing) => Object.assign(root.dataset, sharing));

  for (const splitter of all(document, ".splitter")) {
    const name = splitter.dataset.sizes ?? "";
    const { least, at, grows } = PANELS[name];
    const extent = name === "dock" ? "offsetHeight" : "offsetWidth";
    const resize = (/** @type {number} */ size) => {
      kept.sizes[name] = Math.round(Math.max(size, least));
      keep();
      splitter.ariaValueNow = `${Math.round((100 * byId(name)[extent]) / byId("app")[extent])}`;
    };
    splitter.onpointerdown = (event) => {
      splitter.setPointerCapture(event.pointerId);
      if (name === "panel" && root.dataset.width !== "usual") link.send("widen", false);
    };
    splitter.onpointermove = (event) => splitter.hasPointerCapture(event.pointerId) && resize(at(event));
    splitter.onkeydown = ({ key }) => {
      if (key.startsWith("Arrow")) resize(byId(name)[extent] + (key === grows ? KEY_STEP : -KEY_STEP));
    };
  }

  closeDrawerAfterUse(link);
  measureOutcome(link);
}

/** @param {import("./link.js").Link} link */
function closeDrawerAfterUse(link) {
  document.addEventListener("click", ({ target, shiftKey }) => {
    if (!narrow.matches || root.dataset.sidebar !== "open" || shiftKey) return;
    const isChoice = around(target, "#sidebar [data-carry]");
    if (isChoice || !around(target, "#sidebar, #top")) link.send("appearance", { sidebar: "closed" });
  });
}

/**
 * Tells the style sheets how much of the inspector must stay, for its result to be in view.
 * @param {import("./link.js").Link} link
 */
function measureOutcome(link) {
  /** @type {HTMLElement | undefined} */
  let outcome;
  const report = () => byId("inspector").style.setProperty("--outcome-size", `${outcome?.offsetHeight ?? 0}px`);
  const observer = new ResizeObserver(() => requestAnimationFrame(report));
  link.editor.onFrame(() => {
    const [shown] = all(byId("inspector"), ".outcome");
    if (shown === outcome) return;
    observer.disconnect();
    outcome = shown;
    if (shown) observer.observe(shown);
    else report();
  });
}
