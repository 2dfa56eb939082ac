// The sizes of the panels and the look of the page, which are kept between visits.

import { all, byId } from "./dom.js";

const STORAGE_KEY = "sepset:appearance";
const KEY_STEP = 24;
/** @type {Record<string, {least: number, most(): number, at(event: PointerEvent): number, grows: string}>} */
const PANELS = {
  sidebar: { least: 150, most: () => innerWidth / 3, at: (e) => e.clientX, grows: "ArrowRight" },
  panel: { least: 300, most: () => innerWidth * 0.6, at: (e) => innerWidth - e.clientX, grows: "ArrowLeft" },
  dock: {
    least: 40,
    most: () => byId("panel").clientHeight - 60,
    at: (e) => byId("panel").getBoundingClientRect().bottom - e.clientY,
    grows: "ArrowUp",
  },
};

/** @param {import("./link.js").Link} link */
export function startPanels(link) {
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  /** @type {{look: Record<string, string>, sizes: Record<string, number>}} */
  const kept = { look: { theme: dark ? "dark" : "light" }, sizes: {} };
  const persist = (/** @type {() => void} */ act) => {
    try {
      act();
    } catch {
      // Blocked storage costs only the look of the next visit.
    }
  };
  persist(() => Object.assign(kept, JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}")));

  function apply() {
    Object.assign(root.dataset, kept.look);
    for (const [name, size] of Object.entries(kept.sizes)) root.style.setProperty(`--${name}-size`, `${size}px`);
    persist(() => localStorage.setItem(STORAGE_KEY, JSON.stringify(kept)));
  }

  apply();
  link.send("appearance", kept.look);
  link.editor.onRestart(() => link.send("appearance", kept.look));
  link.serve("appearance", (look) => {
    kept.look = look;
    apply();
  });

  for (const splitter of all(document, ".splitter")) {
    const name = splitter.dataset.sizes ?? "";
    const { least, most, at, grows } = PANELS[name];
    const current = () => byId(name)[name === "dock" ? "offsetHeight" : "offsetWidth"];
    const resize = (/** @type {number} */ size) => {
      kept.sizes[name] = Math.round(Math.min(Math.max(size, least), most()));
      splitter.ariaValueNow = `${Math.round((100 * kept.sizes[name]) / most())}`;
      apply();
    };
    splitter.onpointerdown = (event) => splitter.setPointerCapture(event.pointerId);
    splitter.onpointermove = (event) => splitter.hasPointerCapture(event.pointerId) && resize(at(event));
    splitter.onkeydown = ({ key }) => {
      if (key.startsWith("Arrow")) resize(current() + (key === grows ? KEY_STEP : -KEY_STEP));
    };
  }
}
