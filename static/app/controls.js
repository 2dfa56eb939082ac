// Turns events on Python's controls into the commands that their data attributes name.

import { around, byId, isTextField } from "./dom.js";
import { uncommitted } from "./regions.js";

/** @param {import("./link.js").Link} link */
export function startControls(link) {
  /**
   * @param {HTMLElement | null} element
   * @param {string} attribute
   * @param {...unknown} more
   */
  function send(element, attribute, ...more) {
    const call = element?.dataset[attribute];
    if (!call) return;
    const [name, ...args] = JSON.parse(call);
    const pointerRate = ["input", "scrub"].includes(attribute);
    link[pointerRate ? "sendLatest" : "send"](name, ...args, ...more);
  }

  document.addEventListener("click", (event) => {
    const control = around(event.target, "[data-click]");
    if (!control) return;
    // A button that was clicked leaves Space and the arrows to the debugger.
    if (event.detail && !around(control, "dialog, [data-popup], [data-arrows]")) byId("surface").focus();
    if (control.ariaDisabled === "true") return link.send("tell", control.title);
    const extend = "extends" in control.dataset ? [event.shiftKey || event.ctrlKey || event.metaKey] : [];
    send(control, "click", ...extend);
  });

  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    uncommitted.add(target);
    send(target, "input", valueOf(target));
  });

  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    uncommitted.delete(target);
    send(target, "change", valueOf(target));
    if (target.dataset.input) link.send("end-gesture");
    if (isTextField(target) && target.dataset.change) refused.add(target);
  });

  // A refused value changes no HTML, so no morph would put the old one back.
  /** @type {Set<HTMLInputElement | HTMLTextAreaElement>} */
  const refused = new Set();
  new MutationObserver(() => {
    if ("busy" in document.documentElement.dataset) return;
    for (const field of refused) if (!uncommitted.has(field)) field.value = field.defaultValue;
    refused.clear();
  }).observe(document.documentElement, { attributeFilter: ["data-busy"] });

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!(event.target instanceof HTMLFormElement)) return;
    send(event.target, "submit", Object.fromEntries(new FormData(event.target)));
  });

  document.addEventListener("keydown", (event) => {
    const field = event.target;
    if (!isTextField(field) || !field.dataset.change || event.isComposing) return;
    if (event.key === "Escape") field.value = field.defaultValue;
    else if (event.key !== "Enter" || field instanceof HTMLTextAreaElement) return;
    if (event.key === "Escape") uncommitted.delete(field);
    if (event.key === "Escape" || field.dataset.done) byId("surface").focus();
  });
  document.addEventListener("focusout", ({ target }) => send(around(target, "[data-done]"), "done"));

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
    if (outside || target instanceof HTMLDialogElement) link.send("dismiss");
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

/** @param {HTMLElement} control */
function valueOf(control) {
  const { type, checked, value } = /** @type {HTMLInputElement} */ (control);
  return type === "checkbox" ? checked : type === "range" ? Number(value) : value;
}
