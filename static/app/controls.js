// Turns events on Python's controls into the commands that their data attributes name.

import { around, byId, isTextField } from "./dom.js";
import { unanswered, uncommitted } from "./fields.js";

/**
 * @param {import("./link.js").Link} link
 * @param {import("./turns.js").Turns} turns
 */
export function startControls(link, turns) {
  /** How each kind of event reaches Python. */
  const routes = {
    click: turns.ask.bind(turns),
    submit: turns.ask.bind(turns),
    done: turns.ask.bind(turns),
    change: turns.tell.bind(turns),
    input: link.sendLatest.bind(link),
    scrub: link.sendLatest.bind(link),
    enter: link.send.bind(link),
    leave: link.send.bind(link),
  };

  /**
   * @param {HTMLElement | null} element
   * @param {keyof typeof routes} attribute
   * @param {...unknown} more
   */
  function send(element, attribute, ...more) {
    const call = callOf(element, attribute);
    if (call) routes[attribute](...call, ...more);
  }

  /**
   * A control is read after any text before it has been answered, since that may rename what it
   * acts on. It is left alone if it has meanwhile become another control.
   * @param {HTMLElement} control
   * @param {"click" | "change"} attribute
   * @param {() => void} act
   */
  function operate(control, attribute, act) {
    const meant = callOf(control, attribute)?.[0];
    turns.pointer(() => callOf(control, attribute)?.[0] === meant && act());
  }

  /** @type {HTMLElement | null} */
  let clicked = null;
  document.addEventListener("click", (event) => {
    const [control, before] = [around(event.target, "[data-click]"), clicked];
    clicked = control;
    // By the second half of a double click, something else may have moved under the pointer.
    if (!control || (event.detail > 1 && !(control === before && "repeats" in control.dataset))) return;
    operate(control, "click", () => {
      // A button that was clicked leaves Space and the arrows to the debugger.
      if (event.detail && !around(control, "dialog, [data-popup], [data-arrows]")) byId("surface").focus();
      if (control.ariaDisabled === "true") return turns.tell("tell", control.title);
      const extend = "extends" in control.dataset ? [event.shiftKey || event.ctrlKey || event.metaKey] : [];
      send(control, "click", ...extend);
    });
  });

  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    uncommitted.add(target);
    send(target, "input", valueOf(target));
  });

  /**
   * A field of a form has no command of its own, and so keeps its text for as long as the form shows.
   * @param {EventTarget | null} control
   */
  function commit(control) {
    if (!(control instanceof HTMLElement) || !(control.dataset.change || control.dataset.input)) return;
    if (!uncommitted.delete(control)) return;
    const [call, value] = [callOf(control, "change"), valueOf(control)];
    if (control.dataset.input) turns.tell("end-gesture");
    if (!isTextField(control)) operate(control, "change", () => send(control, "change", value));
    else if (call && value !== control.defaultValue) {
      unanswered.add(control);
      turns.commit([...call, value], () => {
        unanswered.delete(control);
        // A refused value changes no HTML, so no morph would put the old one back.
        if (!uncommitted.has(control)) control.value = control.defaultValue;
      });
    }
  }

  document.addEventListener("change", ({ target }) => commit(target));
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!(event.target instanceof HTMLFormElement)) return;
    for (const control of event.target.elements) commit(control);
    send(event.target, "submit", Object.fromEntries(new FormData(event.target)));
  });

  document.addEventListener("keydown", ({ target: field, key, ctrlKey, metaKey }) => {
    if (!isTextField(field) || !field.dataset.change) return;
    const enters = key === "Enter" && (ctrlKey || metaKey || !(field instanceof HTMLTextAreaElement));
    if (!enters && key !== "Escape") return;
    if (!enters && !("keeps" in field.dataset)) field.value = field.defaultValue;
    commit(field);
    if (key === "Escape" || field.dataset.done) byId("surface").focus();
  });
  document.addEventListener("focusout", ({ target }) => {
    commit(target);
    send(around(target, "[data-done]"), "done");
  });

  /** @type {HTMLElement | null} */
  let entered = null;
  for (const type of ["pointerover", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      const element = around(target, "[data-enter]");
      if (element === entered) return;
      send(entered, "leave");
      send((entered = element), "enter");
    });
  }

  document.addEventListener("pointerdown", ({ target }) => {
    const outside = document.querySelector(".menu") && !around(target, "[data-popup]");
    if (outside || target instanceof HTMLDialogElement) turns.ask("dismiss");
  });
  // Python closes a dialog, by leaving it out of the next frame.
  document.addEventListener("cancel", (event) => event.preventDefault(), true);

  for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
    document.addEventListener(type, (event) => {
      const chart = around(event.target, "[data-scrub]");
      if (!chart?.dataset.plot || event.buttons !== 1) return;
      const { frame } = link.editor.plotView(chart.dataset.plot);
      send(chart, "scrub", frame.x_scale.invert(event.clientX - chart.getBoundingClientRect().left));
    });
  }
}

/**
 * @param {HTMLElement | null} element
 * @param {string} attribute
 * @returns {[string, ...unknown[]] | null} A command's name and arguments.
 */
function callOf(element, attribute) {
  return JSON.parse(element?.dataset[attribute] ?? "null");
}

/** @param {HTMLElement} control */
function valueOf(control) {
  const { type, checked, value } = /** @type {HTMLInputElement} */ (control);
  return type === "checkbox" ? checked : type === "range" ? Number(value) : value;
}
