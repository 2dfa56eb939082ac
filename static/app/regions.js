// Puts Python's HTML into the page, keeping focus, scroll positions and half-typed text.

import { Idiomorph } from "idiomorph";
import { all, byId, isTextField } from "./dom.js";

/** @type {WeakSet<Node>} Controls whose value the user has changed, and not yet committed. */
export const uncommitted = new WeakSet();
/** @type {WeakSet<Element>} */
const autofocused = new WeakSet();

const CONTROLS = "input, select, option, textarea";

const callbacks = {
  beforeNodeMorphed: (/** @type {Node} */ old, /** @type {Node} */ next) => {
    if (!(old instanceof HTMLElement && next instanceof HTMLElement)) return true;
    // A control's state is not in its HTML, so only the rest can be skipped for being the same.
    if (old.isEqualNode(next) && !old.matches(CONTROLS) && !old.querySelector(CONTROLS)) return false;
    // Python does not know about the plots that are moved into its slots.
    if (!old.dataset.plot || old.dataset.plot !== next.dataset.plot) return true;
    for (const { name, value } of next.attributes) old.setAttribute(name, value);
    return false;
  },
  beforeAttributeUpdated: (/** @type {string} */ name, /** @type {Element} */ element) => {
    if (name === "value") return !(uncommitted.has(element) && element === document.activeElement);
    return name !== "open";
  },
};

/** @param {import("./link.js").Link} link */
export function startRegions(link) {
  const plots = all(byId("parking"), "[id]");
  link.editor.onRegion((name, html) => {
    const region = byId(name);
    const focused = document.activeElement;
    const typing = isTextField(focused) && uncommitted.has(focused);
    Idiomorph.morph(region, html, { morphStyle: "innerHTML", ignoreActiveValue: typing, callbacks });
    for (const plot of plots) placePlot(plot);
    for (const dialog of region.querySelectorAll("dialog")) if (!dialog.open) dialog.showModal();
    for (const element of all(region, "[data-autofocus]")) autofocus(element);
    for (const menu of all(region, ".menu")) keepOnScreen(menu);
    if (document.activeElement === document.body && focused !== document.body) {
      byId("surface").focus({ preventScroll: true });
    }
  });
  link.serve("focus", (selector) => focus(all(document, selector)[0]));
  link.serve("show-licences", () => {
    const { content } = /** @type {HTMLTemplateElement} */ (byId("licences"));
    document.getElementById("licence-texts")?.replaceChildren(content.cloneNode(true));
  });
  link.serve("announce", (text) => (byId("announcer").textContent = text));
}

/** @param {HTMLElement} plot */
function placePlot(plot) {
  const slot = document.querySelector(`[data-plot="${plot.id.replace("plot-", "")}"]`);
  const home = slot ?? byId("parking");
  if (plot.parentElement !== home) home.append(plot);
}

/** @param {HTMLElement} element */
function autofocus(element) {
  if (autofocused.has(element)) return;
  autofocused.add(element);
  focus(element);
  if (isTextField(element) && element.dataset.autofocus === "end") {
    element.setSelectionRange(element.value.length, element.value.length);
  }
}

/** @param {HTMLElement | undefined} element */
function focus(element) {
  element?.focus({ preventScroll: true });
  if (isTextField(element)) element.select();
}

/** @param {HTMLElement} menu */
function keepOnScreen(menu) {
  // Fixed, so that no scrolling panel clips it.
  const { left, bottom: top } = /** @type {Element} */ (menu.parentElement).getBoundingClientRect();
  Object.assign(menu.style, { left: `${left}px`, top: `${top + 4}px`, translate: "" });
  const { right, bottom } = menu.getBoundingClientRect();
  const back = (/** @type {number} */ excess) => `${-Math.max(excess + 8, 0)}px`;
  menu.style.translate = `${back(right - innerWidth)} ${back(bottom - innerHeight)}`;
}
