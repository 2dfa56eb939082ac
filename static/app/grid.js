// The table's pointer and keys. One field stays over the current cell, so typing never waits.

import { chordOf } from "./chords.js";
import { pastedText } from "./clipboard.js";
import { all, around, byId } from "./dom.js";
import { uncommitted } from "./fields.js";

const MOVES = /^(Tab|Enter|Arrow|Page|Home|End)/;

/**
 * @param {import("./link.js").Link} link
 * @param {import("./turns.js").Turns} turns
 */
export function startGrid(link, turns) {
  const field = () => /** @type {HTMLInputElement} */ (byId("cell-editor"));
  const factor = () => byId("grid").dataset.factor;
  /** While a cell's own text is edited, left and right move the caret. */
  let inPlace = false;
  let selecting = false;
  let scrolledTo = -1;

  /** @param {string} key Sent with whatever was typed. */
  function commit(key, shift = false, far = false, typed = field().value) {
    clear();
    link.send("grid-key", factor(), typed, key, shift, far);
  }

  function clear() {
    const wasTypedIn = uncommitted.delete(field());
    field().value = "";
    inPlace = false;
    if (wasTypedIn && document.activeElement === field()) forgetTyping(field());
  }

  /** Which cell the cursor is in is known only once Python has answered the moves so far. */
  function editInPlace() {
    turns.commit(["grid-show", factor()], () => {
      if (document.activeElement !== field()) return;
      field().value ||= byId("grid").dataset.value ?? "";
      uncommitted.add(field());
      inPlace = true;
    });
  }

  /** @param {KeyboardEvent} event */
  function handles(event) {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    const [far, typing] = [ctrlKey || metaKey, field().value !== ""];
    const shortcut = typing ? "" : chordOf(event);
    if (key === "Escape") typing ? clear() : leave();
    else if (key === "F2") editInPlace();
    else if (key === "Enter" && far) commit("Fill");
    else if (["Delete", "Backspace"].includes(key) && !typing) commit("Clear");
    else if (shortcut === "Mod+A") commit("All");
    else if (shortcut === "Mod+C") turns.ask("grid-copy", factor());
    else if (MOVES.test(key) && !(inPlace && /Left|Right|Home|End/.test(key))) commit(key, shiftKey, far);
    else return false;
    return true;
  }

  /** Tab stays in the table, so Escape is the keyboard's way on to the buttons below it. */
  function leave() {
    all(byId("inspector"), "#grid ~ .row button")[0]?.focus();
  }

  document.addEventListener("keydown", (event) => {
    if (around(event.target, "#cell-editor") && handles(event)) event.preventDefault();
  });
  // A table that was scrolled away comes back to the cell that is being typed in.
  document.addEventListener("input", ({ target }) => {
    if (around(target, "#cell-editor")) link.sendLatest("grid-show", factor());
  });
  document.addEventListener("focusout", ({ target }) => {
    if (around(target, "#cell-editor") && field().value) commit("Leave");
  });
  document.addEventListener("paste", (event) => {
    if (!around(event.target, "#cell-editor") || field().value) return;
    event.preventDefault();
    link.send("grid-paste", factor(), pastedText(event));
  });

  /** @param {() => void} act Dropped if the text that it waited for has taken the table away. */
  const inTurn = (act) => turns.pointer(() => field() && act());
  /** @param {Event} event */
  const cellAt = ({ target }) => around(target, "#grid [data-cell]")?.dataset.cell?.split(",").map(Number);

  document.addEventListener("mousedown", (event) => {
    const cell = cellAt(event);
    if (!cell) return;
    event.preventDefault();
    selecting = true;
    inTurn(() => {
      if (field().value) commit("Leave");
      // Leaving another field may rename the factor, so the cell waits for that in turn.
      field().focus({ preventScroll: true });
    });
    inTurn(() => link.send("grid-point", factor(), ...cell, event.shiftKey));
  });
  document.addEventListener("mouseover", (event) => {
    const cell = cellAt(event);
    if (cell && selecting) inTurn(() => link.sendLatest("grid-point", factor(), ...cell, true));
  });
  document.addEventListener("mouseup", () => (selecting = false));
  document.addEventListener("dblclick", (event) => cellAt(event) && inTurn(editInPlace));

  document.addEventListener(
    "scroll",
    ({ target }) => {
      const sheet = around(target, "#grid .sheet");
      if (!sheet) return;
      const range = sheet.scrollHeight - sheet.clientHeight;
      if (range > 0 && sheet.scrollTop !== scrolledTo) link.sendLatest("grid-scroll", factor(), sheet.scrollTop / range);
      scrolledTo = sheet.scrollTop;
      coverCursor();
    },
    true,
  );

  link.serve("grid-moved", (share) => {
    const [sheet] = all(document, "#grid .sheet");
    if (!sheet) return;
    // What goes with the cursor comes into view too, and the cursor itself has the last word.
    coverCursor();
    for (const selector of ["#grid:has(.new .cursor) ~ .row-states", "#grid .complaint", "#grid .cursor"]) {
      document.querySelector(selector)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    sheet.scrollTop = share * (sheet.scrollHeight - sheet.clientHeight);
    scrolledTo = sheet.scrollTop;
  });
  link.editor.onFrame(coverCursor);
}

/**
 * Chromium keeps an undo step for each entry until the field leaves the page, and with each step
 * a whole page of its heap.
 * @param {HTMLElement} field
 */
function forgetTyping(field) {
  field.parentNode?.insertBefore(field, field.nextSibling);
  field.focus({ preventScroll: true });
}

function coverCursor() {
  const [cursor] = all(document, "#grid .cursor");
  if (!cursor) return;
  const [cell, grid] = [cursor, byId("grid")].map((element) => element.getBoundingClientRect());
  const place = { left: cell.left - grid.left, top: cell.top - grid.top, width: cell.width, height: cell.height };
  for (const [name, pixels] of Object.entries(place)) byId("grid").style.setProperty(`--cell-${name}`, `${pixels}px`);
}
