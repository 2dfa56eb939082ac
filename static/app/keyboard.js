// Shortcuts from Python's table of commands, arrow keys within lists, and the clipboard.

import { all, around, isTextField } from "./dom.js";
import { uncommitted } from "./regions.js";

const TEXT_CHORDS = ["Mod+A", "Mod+C", "Mod+V", "Mod+X"];
const HISTORY_CHORDS = ["Mod+Z", "Mod+Shift+Z", "Mod+Y"];

/** Space pans while it is held, so it counts as a shortcut only if it was not used for that. */
export const space = { held: false, used: false };

/** @param {import("./link.js").Link} link */
export function startKeyboard(link) {
  /** @type {Record<string, string>} */
  let shortcuts = {};
  link.serve("shortcuts", (table) => {
    shortcuts = table;
    link.send("keyboard", /Mac|iP/.test(navigator.platform));
  });
  link.serve("copy", (text) =>
    navigator.clipboard.writeText(text).catch(() => link.send("tell", "The browser refused the clipboard.")),
  );
  link.serve("read-clipboard", () =>
    navigator.clipboard.readText().then(
      (text) => link.send("paste", text),
      () => link.send("tell", "The browser refused the clipboard. Paste with the keyboard instead."),
    ),
  );

  // Listening on the window lets any control claim a key first, by preventing its default.
  window.addEventListener("keydown", (event) => {
    const chord = chordOf(event);
    if (event.defaultPrevented || event.isComposing || movesInList(event, chord)) return;
    if (!(chord in shortcuts) || belongsToControl(event.target, chord)) return;
    // The paste event that follows needs no permission.
    if (chord === "Mod+V") return;
    event.preventDefault();
    if (chord === "Space") return Object.assign(space, { held: true, used: space.held && space.used });
    // Leaving a field commits it, so that saving saves what was typed.
    if (isTextField(event.target) && uncommitted.has(event.target)) event.target.blur();
    link.send(shortcuts[chord]);
  });
  window.addEventListener("keyup", (event) => {
    if (event.key !== " " || !space.held) return;
    if (!space.used) link.send(shortcuts.Space);
    space.held = false;
  });
  window.addEventListener("blur", () => (space.held = false));
  window.addEventListener("paste", (event) => {
    if (event.defaultPrevented || isTextField(event.target)) return;
    link.send("paste", event.clipboardData?.getData("text/plain") ?? "");
  });
}

/** @param {KeyboardEvent} event As in "Mod+Shift+Z". Shift is part of a symbol such as "?". */
function chordOf({ key = "", ctrlKey, metaKey, altKey, shiftKey }) {
  const symbol = key.length === 1 && key.toUpperCase() === key.toLowerCase();
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  const held = [(ctrlKey || metaKey) && "Mod", altKey && "Alt", shiftKey && !symbol && "Shift"];
  return [...held.filter(Boolean), name].join("+");
}

/**
 * @param {EventTarget | null} target
 * @param {string} chord
 */
function belongsToControl(target, chord) {
  if (chord === "Escape") return false;
  if (document.querySelector("dialog[open]")) return true;
  if (isTextField(target)) {
    if (HISTORY_CHORDS.includes(chord)) return uncommitted.has(target);
    return !/^Mod\+(Shift\+)?[A-Z]$/.test(chord) || TEXT_CHORDS.includes(chord);
  }
  if (chord === "Mod+C" && !getSelection()?.isCollapsed) return true;
  if (around(target, "select")) return !chord.startsWith("Mod");
  if (around(target, "[type=range], [role=separator]")) return /^(Arrow|Home|End)/.test(chord);
  return ["Enter", "Space"].includes(chord) && around(target, "button, input, summary") !== null;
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
