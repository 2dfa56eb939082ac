// Shortcuts from Python's table of commands, and arrow keys within lists.

import { chordOf, isTyping, onApple } from "./chords.js";
import { startClipboard } from "./clipboard.js";
import { all, around, isTextField } from "./dom.js";
import { uncommitted } from "./fields.js";
import { startTypeahead } from "./typeahead.js";

const TEXT_CHORDS = ["Mod+A", "Mod+C", "Mod+V", "Mod+X"];
const HISTORY_CHORDS = ["Mod+Z", "Mod+Shift+Z", "Mod+Y"];
/** The key code of any key that an input method has taken. */
const COMPOSING = 229;

/** Space pans while it is held, so it counts as a shortcut only if it was not used for that. */
export const space = { held: false, used: false };

/**
 * @param {import("./link.js").Link} link
 * @param {import("./turns.js").Turns} turns
 */
export function startKeyboard(link, turns) {
  /** @type {Record<string, string>} */
  let shortcuts = {};
  link.serve("shortcuts", (table) => {
    shortcuts = table;
    link.send("keyboard", onApple);
  });

  // Safari ends a composition before it reports the Enter that ended it, so `isComposing` misses that.
  window.addEventListener(
    "keydown",
    (event) => (event.isComposing || event.keyCode === COMPOSING) && event.stopImmediatePropagation(),
    true,
  );
  // It must see a key as it is pressed, before that can be held back.
  startClipboard(link, turns);
  startTypeahead(turns, (chord) => chord in shortcuts);
  const isMidText = watchTyping(turns);

  // Listening on the window lets any control claim a key first, by preventing its default.
  window.addEventListener("keydown", (event) => {
    const { target } = event;
    const chord = chordOf(event);
    if (event.defaultPrevented || movesInList(event, chord)) return;
    if (!(chord in shortcuts) || belongsToControl(event, chord) || (isMidText() && isTyping(event))) return;
    // The paste event that follows needs no permission.
    if (chord === "Mod+V") return;
    event.preventDefault();
    if (chord === "Space") return Object.assign(space, { held: true, used: space.held && space.used });
    if (isTextField(target) && uncommitted.has(target)) {
      // Leaving a field commits it, so that saving saves what was typed.
      target.blur();
      target.focus();
    }
    // These come in bursts, which Python answers faster together than one by one.
    if (chord.includes("Arrow") || HISTORY_CHORDS.includes(chord)) turns.tell(shortcuts[chord]);
    else turns.ask(shortcuts[chord]);
  });
  window.addEventListener("keyup", (event) => {
    if (event.key !== " " || !space.held) return;
    if (!space.used) turns.tell(shortcuts.Space);
    space.held = false;
  });
  window.addEventListener("blur", () => (space.held = false));
}

/**
 * Text goes on until Enter, Escape, a Ctrl shortcut, a clicker or a click ends it. So if Tab leads
 * to a button, or the field vanishes, the rest of the text is not taken for shortcuts.
 * @param {import("./turns.js").Turns} turns
 */
function watchTyping(turns) {
  let midText = false;
  const listen = (/** @type {string} */ type, /** @type {(event: any) => boolean} */ ends) =>
    window.addEventListener(type, (event) => (midText &&= !ends(event)), true);
  window.addEventListener("input", ({ target }) => (midText = isTextField(target)));
  window.addEventListener("pointerdown", () => turns.pointer(() => (midText = false)), true);
  listen("keydown", (event) => /^(Mod\+(.|Enter)$|Enter|Escape|Page)/.test(chordOf(event)));
  listen("keyup", ({ key, target }) => key === "Tab" && target.id === "surface");
  return () => midText;
}

/**
 * @param {KeyboardEvent} event
 * @param {string} chord
 */
function belongsToControl({ target, ctrlKey }, chord) {
  if (chord === "Escape") return false;
  // The palette takes the place of any other dialog.
  if (document.querySelector("dialog[open]") && chord !== "Mod+K") return true;
  if (isTextField(target)) {
    // On a Mac, Ctrl with a letter edits text.
    if (onApple && ctrlKey) return true;
    if (HISTORY_CHORDS.includes(chord)) return uncommitted.has(target);
    return !/^Mod\+(Shift\+)?[A-Z]$/.test(chord) || TEXT_CHORDS.includes(chord);
  }
  if (chord === "Mod+C" && !getSelection()?.isCollapsed) return true;
  if (around(target, "select")) return !chord.startsWith("Mod");
  if (around(target, "[type=range], [role=separator]")) return /^(Arrow|Home|End)/.test(chord);
  return ["Enter", "Space"].includes(chord) && around(target, "a, button, input, summary") !== null;
}

/**
 * @param {KeyboardEvent} event
 * @param {string} chord
 */
function movesInList(event, chord) {
  const list = around(event.target, "[data-arrows]") ?? around(event.target, "[role=menu], [role=tablist]");
  if (!list) return false;
  const across = list.role === "tablist";
  const step = (across ? ["ArrowLeft", "", "ArrowRight"] : ["ArrowUp", "", "ArrowDown"]).indexOf(chord) - 1;
  if (Math.abs(step) !== 1) return false;
  const entries = all(list, "button");
  const current = entries.findIndex((entry) => entry === event.target);
  const next = entries.at(current < 0 ? Math.min(step, 0) : (current + step) % entries.length);
  next?.focus();
  if (across) next?.click();
  event.preventDefault();
  return true;
}
