// The named states of a drag. Each previews as it moves, and can be finished or cancelled.

import { around } from "./dom.js";
import { Lift } from "./lift.js";
import { Grip } from "./marks.js";

const SNAP_PIXELS = 6;
const TARGET_REACH = 10;

/**
 * @typedef {import("./camera.js").Point} Point
 * @typedef {import("./marks.js").Hit} Hit
 * @typedef {{move(event: PointerEvent): void, finish(event: PointerEvent): void, cancel(): void}} Drag
 * @typedef {object} Stage
 * @property {import("./link.js").Link} link
 * @property {import("./turns.js").Turns} turns
 * @property {import("./camera.js").Camera} camera
 * @property {import("./marks.js").Marks} marks
 * @property {import("./preview.js").Preview} preview
 * @property {Lift} [lifted] The marks that are being moved.
 * @property {Lift} [landing] Marks that were let go, and stay lifted until Python has redrawn them.
 */

/**
 * @param {Stage} stage
 * @param {PointerEvent} press
 * @returns {Drag}
 */
export function panning({ camera }, press) {
  let last = press;
  return {
    move(event) {
      camera.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    },
    finish: () => camera.settle(),
    cancel: () => camera.pan(press.clientX - last.clientX, press.clientY - last.clientY),
  };
}

/**
 * @param {Stage} stage
 * @param {Point} from
 * @returns {Drag}
 */
export function boxing({ turns, camera, preview }, from) {
  return {
    move: (event) => preview.show(preview.marquee(from, camera.toDrawing(event))),
    finish(event) {
      const to = camera.toDrawing(event);
      const corners = [Math.min, Math.max].flatMap((end) => [end(from.x, to.x), end(from.y, to.y)]);
      turns.ask("select-box", ...corners, event.shiftKey);
    },
    cancel() {},
  };
}

/**
 * @param {Stage} stage
 * @param {Hit} grabbed
 * @param {Point} from
 * @returns {Drag}
 */
export function moving(stage, grabbed, from) {
  const { link, turns, camera, marks, preview } = stage;
  land(stage);
  const selected = new Set(marks.gripped(Grip.SELECTED).map(({ node }) => node));
  const nodes = selected.has(grabbed.node) ? selected : new Set([grabbed.node]);
  const others = marks.gripped(Grip.NODE).filter(({ node }) => !nodes.has(node));
  const lift = (stage.lifted = new Lift(link.editor, marks, nodes));
  const target = new Target(stage, "move", grabbed.key);
  let offset = { x: 0, y: 0 };
  return {
    move(event) {
      const to = camera.toDrawing(event);
      const free = { x: grabbed.x + to.x - from.x, y: grabbed.y + to.y - from.y };
      const reach = event.altKey ? 0 : SNAP_PIXELS / camera.scale;
      const [column, row] = [inLine(others, free, "x", reach), inLine(others, free, "y", reach)];
      const at = { x: column?.x ?? free.x, y: row?.y ?? free.y };
      lift.move((offset = { x: at.x - grabbed.x, y: at.y - grabbed.y }));
      preview.show(...[column, row].flatMap((node) => (node ? [preview.line("guide", node, at)] : [])));
      if (nodes.size === 1 && grabbed.grip === Grip.NODE) target.set(marks.node(to, 0, grabbed.node));
    },
    finish() {
      Object.assign(stage, { lifted: undefined, landing: lift });
      turns.ask("move", grabbed.key, offset.x, offset.y, target.key);
    },
    cancel() {
      stage.lifted = undefined;
      lift.drop();
      target.set(undefined);
    },
  };
}

/** @param {Stage} stage */
export function land(stage) {
  stage.landing?.drop();
  stage.landing = undefined;
}

/**
 * The nearest node that a point almost lines up with.
 * @param {Point[]} nodes
 * @param {Point} point
 * @param {"x" | "y"} axis
 * @param {number} reach
 */
function inLine(nodes, point, axis, reach) {
  const distance = (/** @type {Point} */ node) => Math.hypot(node.x - point.x, node.y - point.y);
  const near = nodes.filter((node) => Math.abs(node[axis] - point[axis]) < reach);
  return near.filter((node) => distance(node) < reach * 100).sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * @param {Stage} stage
 * @param {Hit} source
 * @param {Point} from
 * @returns {Drag}
 */
export function connecting(stage, source, from) {
  const { turns, camera, marks, preview } = stage;
  const target = new Target(stage, "connect", source.key);
  return {
    move(event) {
      const to = camera.toDrawing(event);
      target.set(marks.node(to, TARGET_REACH / camera.scale, source.node));
      preview.show(preview.line("wire", from, to));
    },
    finish(event) {
      const to = camera.toDrawing(event);
      const tooNear = marks.node(to, (3 * TARGET_REACH) / camera.scale);
      if (target.key || (!tooNear && overCanvas(event))) turns.ask("connect", source.key, target.key, to.x, to.y);
    },
    cancel: () => target.set(undefined),
  };
}

/**
 * @param {Stage} stage
 * @param {string} key
 * @param {Node[]} picture What follows the pointer.
 * @returns {Drag}
 */
export function carrying(stage, key, picture) {
  const { turns, camera, marks } = stage;
  const target = new Target(stage, "carry", key);
  const ghost = document.createElement("div");
  ghost.className = "ghost";
  ghost.append(...picture);
  document.body.append(ghost);
  return {
    move(event) {
      ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
      target.set(overCanvas(event) ? marks.node(camera.toDrawing(event)) : undefined);
    },
    finish(event) {
      ghost.remove();
      const { x, y } = camera.toDrawing(event);
      if (overCanvas(event)) turns.ask("drop", key, target.key, x, y);
    },
    cancel() {
      ghost.remove();
      target.set(undefined);
    },
  };
}

/** @param {PointerEvent} event */
function overCanvas({ clientX, clientY }) {
  return around(document.elementFromPoint(clientX, clientY), "#stage") !== null;
}

/** The node that a drag is over. Python is told, so that it can show what a drop would do. */
class Target {
  /** @type {string | null} */
  key = null;
  #report;

  /**
   * @param {Stage} stage
   * @param {string} gesture
   * @param {string} source
   */
  constructor({ link }, gesture, source) {
    this.#report = () => link.sendLatest("drag-over", gesture, source, this.key);
  }

  /** @param {Hit | undefined} node */
  set(node) {
    if ((node?.key ?? null) === this.key) return;
    this.key = node?.key ?? null;
    this.#report();
  }
}
