// Tells clicks, drags, pinches and the wheel apart, and hands each to its state in drags.js.

import { all, around, byId } from "./dom.js";
import { boxing, carrying, connecting, land, moving, panning } from "./drags.js";
import { space } from "./keyboard.js";
import { Grip, Marks } from "./marks.js";
import { Preview } from "./preview.js";
import { startWebKit } from "./webkit.js";

const DRAG_PIXELS = 4;
const FINGER_DRAG_PIXELS = 10;
const WHEEL_GESTURE_MS = 200;

/**
 * @typedef {import("./drags.js").Drag} Drag
 * @typedef {{event: PointerEvent, begin(): Drag, key?: string | null, menu?(): void, drag?: Drag}} Press
 */

/**
 * @param {import("./link.js").Link} link
 * @param {import("./turns.js").Turns} turns
 * @param {import("./camera.js").Camera} camera
 */
export function startGestures(link, turns, camera) {
  const surface = byId("surface");
  const marks = new Marks(link.editor, camera);
  const preview = new Preview(camera);
  /** @type {import("./drags.js").Stage} */
  const stage = { link, turns, camera, marks, preview };
  /** @type {Press | undefined} */
  let press;
  /** @type {PointerEvent | undefined} Where the pointer is, while it rests on the canvas. */
  let resting;
  /** @type {string | null} */
  let hovered = null;
  /** @type {Press | undefined} The last press, if it was let go without a drag. */
  let released;
  /** @type {Press | undefined} The first half of what may become a double click. */
  let clicked;
  let isFinger = false;

  link.serve("landed", () => land(stage));
  link.editor.onFrame(() => {
    stage.lifted?.refresh();
    if (isFinger) hover();
  });
  camera.listeners.push(hover);

  function hover() {
    if (press?.drag) return;
    const hit = resting && marks.at(camera.toDrawing(resting));
    // A finger can't hover, so the selected node shows where to drag from.
    const rimmed = isFinger ? marks.chosen() : hit;
    preview.show(...(rimmed?.grip === Grip.NODE ? preview.rim(rimmed) : []));
    const grabs = hit && hit.grip !== Grip.NONE;
    surface.style.cursor = hit?.rim ? "crosshair" : grabs ? "grab" : hit ? "pointer" : "";
    if ((hit?.key ?? null) !== hovered) link.sendLatest("hover", (hovered = hit?.key ?? null));
  }

  function cancel() {
    press?.drag?.cancel();
    press = undefined;
    hover();
  }

  /**
   * @param {PointerEvent} event
   * @returns {Press}
   */
  function pressCanvas(event) {
    const at = camera.toDrawing(event);
    const hit = isFinger ? marks.underFinger(at) : marks.at(at);
    const key = hit?.key ?? null;
    const pan = () => panning(stage, event);
    if (event.button === 2) return { event, begin: pan, menu: () => turns.ask("context-menu", key, at.x, at.y) };
    if (event.button === 1 || space.held) return (space.used = true), { event, begin: pan };
    if (hit?.rim) return { event, key, begin: () => connecting(stage, hit, at) };
    if (hit?.grip === Grip.NODE || hit?.grip === Grip.LOOSE) return { event, key, begin: () => moving(stage, hit, at) };
    if (hit?.grip === Grip.CARRY) {
      const square = Object.assign(document.createElement("i"), { className: "shape factor" });
      return { event, key, begin: () => carrying(stage, hit.key, [square]) };
    }
    // A card's bars take clicks, but a drag from them still moves the card.
    const card = marks.node(at);
    if (card) return { event, key, begin: () => moving(stage, card, at) };
    return { event, key, begin: isFinger ? pan : () => boxing(stage, at) };
  }

  /**
   * @template {"pointerdown" | "pointermove" | "pointerup" | "pointercancel" | "click"} Type
   * @param {Type} type
   * @param {(event: DocumentEventMap[Type]) => void} act
   */
  function inTurn(type, act) {
    document.addEventListener(type, (event) => turns.pointer(() => act(event)));
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) surface.setPointerCapture(event.pointerId);
    // Text that this commits may rename what is pressed, so the press is read after that.
    turns.pointer(() => surface.focus({ preventScroll: true }));
  });

  // A finger's drag moves no focus, so the drop would close a field with its text still in it.
  document.addEventListener("pointerdown", ({ target, pointerType }) => {
    if (pointerType === "mouse" || !around(target, "[data-carry]")) return;
    turns.pointer(() => surface.focus({ preventScroll: true }));
  });

  inTurn("pointerdown", (event) => {
    released = undefined;
    isFinger = event.pointerType === "touch";
    if (press) return cancel();
    const carried = around(event.target, "[data-carry]");
    if (around(event.target, "#surface") && event.isPrimary) {
      press = pressCanvas(event);
    } else if (carried && event.button === 0) {
      const parts = all(carried, ".shape, span").map((part) => part.cloneNode(true));
      const picture = parts.length ? parts : [new Text(carried.textContent ?? "")];
      press = { event, begin: () => carrying(stage, carried.dataset.carry ?? "", picture) };
    }
  });

  inTurn("pointermove", (event) => {
    isFinger = event.pointerType === "touch";
    resting = around(event.target, "#surface") && !isFinger ? event : undefined;
    if (event.pointerId !== press?.event.pointerId) return hover();
    const distance = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY);
    if (!press.drag && distance < (isFinger ? FINGER_DRAG_PIXELS : DRAG_PIXELS)) return;
    if (!press.drag) preview.show();
    (press.drag ??= press.begin()).move(event);
  });

  inTurn("pointerup", (event) => {
    if (event.pointerId !== press?.event.pointerId) return;
    const { drag, menu } = press;
    [released, press] = [drag ? undefined : press, undefined];
    if (drag) drag.finish(event);
    else menu?.();
    preview.show();
  });

  inTurn("pointercancel", cancel);
  window.addEventListener("blur", cancel);
  window.addEventListener(
    "keydown",
    (event) => {
      if (!press?.drag) return;
      // Any command in mid-drag could change what is being dragged.
      event.preventDefault();
      if (event.key === "Escape") cancel();
    },
    true,
  );

  // A double click is about what its first half pressed, which may have moved or gone since.
  inTurn("click", (event) => {
    const [first, key] = [clicked, released?.key];
    [clicked, released] = [released, undefined];
    if (key === undefined) return;
    if (event.detail <= 1) turns.ask("click", key, event.shiftKey || event.ctrlKey || event.metaKey);
    else if (event.detail === 2 && first?.key !== undefined) {
      const { x, y } = camera.toDrawing(first.event);
      turns.ask("double-click", first.key, x, y);
    }
  });

  // The right button's menu opens on release, since that button also pans. A long touch has no release.
  byId("stage").addEventListener("contextmenu", (event) => {
    if (around(event.target, "input, textarea")) return;
    event.preventDefault();
    if (!press || press.event.button !== 0 || press.drag) return;
    const at = camera.toDrawing(press.event);
    cancel();
    turns.ask("context-menu", marks.at(at)?.key ?? null, at.x, at.y);
  });

  startWebKit();
  startWheel(surface, camera);
  startPinch(surface, camera);
}

/**
 * A mouse wheel and a trackpad's pinch zoom. Two fingers on a trackpad pan.
 * @param {HTMLElement} surface
 * @param {import("./camera.js").Camera} camera
 */
function startWheel(surface, camera) {
  let [last, notched] = [-Infinity, false];
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { deltaMode, deltaX, deltaY, timeStamp } = event;
      if (timeStamp - last > WHEEL_GESTURE_MS) notched = deltaMode !== 0 || (!deltaX && Math.abs(deltaY) >= 50);
      last = timeStamp;
      const pixels = deltaMode ? deltaY * 33 : deltaY;
      if (notched) camera.zoom(Math.exp(-pixels / 600), event);
      else if (event.ctrlKey || event.metaKey) camera.zoom(Math.exp(-pixels / 100), event);
      else camera.pan(-deltaX, -deltaY);
    },
    { passive: false },
  );
}

/**
 * @param {HTMLElement} surface
 * @param {import("./camera.js").Camera} camera
 */
function startPinch(surface, camera) {
  /** @type {{clientX: number, clientY: number, spread: number} | undefined} */
  let before;
  for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend"])) {
    surface.addEventListener(type, ({ touches: [one, other] }) => {
      const now = other && {
        clientX: (one.clientX + other.clientX) / 2,
        clientY: (one.clientY + other.clientY) / 2,
        spread: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY),
      };
      if (now && before) {
        camera.pan(now.clientX - before.clientX, now.clientY - before.clientY);
        camera.zoom(now.spread / before.spread, now);
      }
      before = now;
    });
  }
}
