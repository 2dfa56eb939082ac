// A clicker sends PageDown and PageUp to whatever was left with the focus, and a field would keep them.

import { chordOf } from "./chords.js";
import { around, byId } from "./dom.js";
import { FIELDS } from "./fields.js";

/** These have pages of their own, and give the keys up only during a lecture. */
const PAGED = "#cell-editor, textarea";
const LECTURE = "[data-presentation=open], #scenes[data-playing]";

export function startClicker() {
  window.addEventListener(
    "keydown",
    (event) => {
      const { target, defaultPrevented } = event;
      if (defaultPrevented || !/^Page(Up|Down)$/.test(chordOf(event))) return;
      // A dialog is in front of the lecture, and these keys scroll it.
      if (!around(target, FIELDS) || around(target, "dialog")) return;
      if (around(target, PAGED) && !document.querySelector(LECTURE)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      // Leaving the field commits it, and the key then waits its turn.
      byId("surface").focus({ preventScroll: true });
      byId("surface").dispatchEvent(new KeyboardEvent(event.type, event));
    },
    true,
  );
}
