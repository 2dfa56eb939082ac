// Spells out text that has lost letters to an ellipsis, for a mouse, a finger and the keyboard alike.

import { all, around } from "./dom.js";

const CELLS = "button, th, td";
const MARGIN = 6;

/** @param {import("./link.js").Link} link */
export function startWholeNames(link) {
  const tip = Object.assign(document.createElement("div"), { id: "whole-name", popover: "manual", ariaHidden: "true" });
  document.body.append(tip);
  /** @type {HTMLElement | null} */
  let spelt = null;

  /** @param {EventTarget | null} target */
  function offer(target) {
    const holder = around(target, CELLS) ?? around(target, ".shrinking") ?? around(target, "*");
    const names = holder ? cutTexts(holder) : [];
    spelt = names.length ? holder : null;
    tip.togglePopover(spelt !== null);
    if (!spelt) return;
    tip.textContent = names.join("\n");
    const { left, top, bottom } = spelt.getBoundingClientRect();
    const above = top - tip.offsetHeight - MARGIN;
    tip.style.left = `${Math.max(Math.min(left, innerWidth - tip.offsetWidth - MARGIN), MARGIN)}px`;
    tip.style.top = `${above < 0 ? bottom + MARGIN : above}px`;
  }

  // A finger is over what it taps, and the name stays until the next tap.
  window.addEventListener("pointerover", ({ target }) => offer(target));
  window.addEventListener("keyup", ({ key, target }) => offer(key === "Escape" ? null : target));
  window.addEventListener("scroll", () => offer(null), true);
  // A frame may have changed the name, or taken it away.
  link.editor.onFrame(() => spelt && offer(spelt));
}

/** @param {HTMLElement} holder */
function cutTexts(holder) {
  const parts = holder.matches(`${CELLS}, .shrinking`) ? all(holder, "*") : [];
  const cut = [holder, ...parts].filter(
    (part) => part.scrollWidth > part.clientWidth && getComputedStyle(part).textOverflow === "ellipsis",
  );
  return [...new Set(cut.map((part) => (around(part, ".shrinking") ?? part).textContent))].filter(Boolean);
}
