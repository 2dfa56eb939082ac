// Spells out text that has lost letters to an ellipsis, for a mouse, a finger and the keyboard alike.

import { all, around } from "./dom.js";

const HOLDERS = "button, th, td, h2, h3, .label, .message-name, .refusal, .stop-reason";
const MARGIN = 6;

export function startWholeNames() {
  const tip = Object.assign(document.createElement("div"), { id: "whole-name", popover: "manual", ariaHidden: "true" });
  document.body.append(tip);

  /** @param {HTMLElement | null} holder */
  function offer(holder) {
    const names = holder ? cutTexts(holder) : [];
    tip.togglePopover(names.length > 0);
    if (!holder || !names.length) return;
    tip.textContent = names.join("\n");
    const { left, top, bottom } = holder.getBoundingClientRect();
    const above = top - tip.offsetHeight - MARGIN;
    tip.style.left = `${Math.max(Math.min(left, innerWidth - tip.offsetWidth - MARGIN), MARGIN)}px`;
    tip.style.top = `${above < 0 ? bottom + MARGIN : above}px`;
  }

  // A finger is over what it taps, and the name stays until the next tap.
  window.addEventListener("pointerover", ({ target }) => offer(around(target, HOLDERS)));
  window.addEventListener("keyup", ({ key, target }) => offer(key === "Escape" ? null : around(target, HOLDERS)));
  window.addEventListener("scroll", () => offer(null), true);
}

/** @param {HTMLElement} holder */
function cutTexts(holder) {
  const cut = [holder, ...all(holder, "*")].filter(
    (part) => part.scrollWidth > part.clientWidth && getComputedStyle(part).textOverflow === "ellipsis",
  );
  return [...new Set(cut.map((part) => (around(part, ".shrinking") ?? part).textContent))];
}
