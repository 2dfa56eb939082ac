// Panning and zooming. The last picture is moved at once, and Python redraws behind it.

import { all, byId } from "./dom.js";
import { onPaint } from "./plot.js";

const MIN_SCALE = 0.01;
const MAX_SCALE = 4;
// A drawing with more marks than this is redrawn only when the gesture rests.
const LIVE_MARKS = 500;
const REST_MS = 120;
const OVERLAYS = "#canvas-top, #canvas-bottom, #canvas-corner, #zoom";
// What soon goes by itself, or was unfolded for a moment, is not worth moving the drawing for.
const PASSING = "#notice, :has(> .spinner), details[open]";

/** @typedef {{x: number, y: number}} Point */

export class Camera {
  /** The drawing's point at the centre of the canvas. */
  x = 0;
  y = 0;
  scale = 1;
  /** @type {(() => void)[]} */
  listeners = [];

  #link;
  #surface = byId("surface");
  #box = this.#surface.getBoundingClientRect();
  #painted = { left: 0, top: 0, across: 1, down: 1 };
  #resting = 0;
  #overlaid = "";

  /** @param {import("./link.js").Link} link */
  constructor(link) {
    this.#link = link;
    link.serve("camera", (x, y, scale) => {
      clearTimeout(this.#resting);
      Object.assign(this, { x, y, scale });
      this.#follow();
    });
    this.#measure();
    new ResizeObserver(() => this.#measure()).observe(this.#surface);
    const overlays = new ResizeObserver(() => this.#measureOverlays());
    link.editor.onFrame(() => all(document, OVERLAYS).forEach((overlay) => overlays.observe(overlay)));
    link.editor.onRestart(() => {
      this.#overlaid = "";
      this.#measure();
      this.#measureOverlays();
    });
    onPaint(link.editor, (view) => this.#notePainted(view));
  }

  /** @param {{clientX: number, clientY: number}} pointer */
  toDrawing({ clientX, clientY }) {
    const { left, top, width, height } = this.#box;
    return {
      x: this.x + (clientX - left - width / 2) / this.scale,
      y: this.y + (clientY - top - height / 2) / this.scale,
    };
  }

  /** @param {Point} point */
  toCanvas({ x, y }) {
    const { width, height } = this.#box;
    return { x: (x - this.x) * this.scale + width / 2, y: (y - this.y) * this.scale + height / 2 };
  }

  /**
   * @param {number} right In screen pixels.
   * @param {number} down
   */
  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= down / this.scale;
    this.#moved();
  }

  /**
   * @param {number} factor
   * @param {{clientX: number, clientY: number}} pointer What is under it stays there.
   */
  zoom(factor, pointer) {
    const before = this.toDrawing(pointer);
    this.scale = Math.min(Math.max(this.scale * factor, MIN_SCALE), MAX_SCALE);
    const after = this.toDrawing(pointer);
    this.pan((after.x - before.x) * this.scale, (after.y - before.y) * this.scale);
  }

  /** Tells Python where the camera is, without waiting for the gesture to rest. */
  settle() {
    clearTimeout(this.#resting);
    this.#link.sendLatest("looked", this.x, this.y, this.scale);
  }

  #moved() {
    this.#follow();
    /** @type {any[]} */
    const renderers = this.#link.editor.root("canvas")?.renderers ?? [];
    const marks = renderers.reduce((sum, { data_source }) => sum + data_source.data.x.length, 0);
    if (marks <= LIVE_MARKS) return this.settle();
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.settle(), REST_MS);
  }

  #measure() {
    this.#box = this.#surface.getBoundingClientRect();
    this.#link.sendLatest("resized", this.#box.width, this.#box.height);
    this.#follow();
  }

  /** Tells Python how far notes and controls reach in from the top and from the bottom. */
  #measureOverlays() {
    const { top, bottom } = this.#surface.getBoundingClientRect();
    const insets = [0, 0];
    for (const overlay of all(document, OVERLAYS)) {
      const box = overlay.getBoundingClientRect();
      const parts = [...overlay.children];
      if (!box.height || parts.every((part) => part.matches(PASSING))) continue;
      const passing = parts.reduce((sum, part) => sum + (part.matches(PASSING) ? part.clientHeight : 0), 0);
      const [side, reach] = overlay.id === "canvas-top" ? [0, box.bottom - top] : [1, bottom - box.top];
      insets[side] = Math.max(insets[side], Math.round(reach - passing));
    }
    if (`${insets}` !== this.#overlaid) this.#link.sendLatest("overlaid", ...insets);
    this.#overlaid = `${insets}`;
  }

  /** @param {any} view */
  #notePainted({ model: { x_range, y_range }, frame: { bbox } }) {
    const across = (x_range.end - x_range.start) / bbox.width;
    const down = (y_range.start - y_range.end) / bbox.height;
    this.#painted = { left: x_range.start, top: y_range.end, across, down };
    this.#follow();
  }

  /** Moves the picture from where it was painted to where the camera is now. */
  #follow() {
    const { left, top, across, down } = this.#painted;
    const { x, y } = this.toCanvas({ x: left, y: top });
    const matrix = [across * this.scale, 0, 0, down * this.scale, x, y];
    const still = Math.hypot(x, y) < 0.6 && Math.hypot(matrix[0] - 1, matrix[3] - 1) < 0.003;
    byId("plot-canvas").style.transform = still ? "" : `matrix(${matrix})`;
    for (const listener of this.listeners) listener();
  }
}
