// Shows a message travelling along its edge, and keeps the current one in view in the log.

import { all, byId } from "./dom.js";

/** @typedef {import("./camera.js").Point} Point */

/**
 * @param {import("./link.js").Link} link
 * @param {import("./camera.js").Camera} camera
 */
export function startStepping(link, camera) {
  const parcel = Object.assign(document.createElement("div"), { id: "parcel" });
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {Animation | undefined} */
  let journey;
  byId("surface").append(parcel);
  camera.listeners.push(() => journey?.cancel());

  link.serve("travel", (/** @type {Point[]} */ route, /** @type {number} */ seconds) => {
    journey?.cancel();
    if (stillness.matches) return;
    const stops = route.map((point) => camera.toCanvas(point));
    const frames = stops.map(({ x, y }) => ({ translate: `${x}px ${y}px`, visibility: "visible" }));
    journey = parcel.animate(frames, { duration: seconds * 1000, easing: "ease-in-out" });
  });

  /** @type {string | undefined} */
  let followed;
  link.editor.onFrame(() => {
    const [current] = all(byId("dock"), ".log [aria-current]");
    if (current?.dataset.click !== followed) current?.scrollIntoView({ block: "nearest" });
    followed = current?.dataset.click;
  });
}
