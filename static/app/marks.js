// Finds what is under the pointer, from the columns that the Bokeh plot draws.

/** As `Grip` in canvas/marks.py. */
export const Grip = { NONE: 0, NODE: 1, SELECTED: 2, CARRY: 3, LOOSE: 4 };

// Reaches, in screen pixels.
const RIM = 13;
const FINGER_RIM = 24;
const HANDLE_OFFSET = 7;
const LINE_REACH = 6;
const ARROW_REACH = 9;

/**
 * @typedef {import("./camera.js").Point} Point
 * @typedef {Point & {key: string, grip: number, node: number, width: number, height: number,
 *   radius: number, rim?: boolean}} Hit
 */

export class Marks {
  #editor;
  #camera;

  /**
   * @param {import("../boot/editor.js").Editor} editor
   * @param {import("./camera.js").Camera} camera
   */
  constructor(editor, camera) {
    this.#editor = editor;
    this.#camera = camera;
  }

  /** @returns {any[]} Python's renderers, from the bottom up. */
  get layers() {
    /** @type {any[]} */
    const renderers = this.#editor.root("canvas")?.renderers ?? [];
    return renderers.filter((renderer) => renderer.name);
  }

  /**
   * A node's handle, or the topmost mark that has a target; else a node's rim; else a line.
   * @param {Point} point
   * @returns {Hit | undefined}
   */
  at(point) {
    const { scale } = this.#camera;
    const solid =
      this.#find("arrow", (d, i) => Math.hypot(d.x[i] - point.x, d.y[i] - point.y) < ARROW_REACH * Math.min(1 / scale, 1)) ??
      this.#find("box", (d, i, radius) => gap(point, d, i, radius) <= 0);
    if (solid?.grip === Grip.NODE) return solid;
    const rim = this.node(point, Math.min(RIM / scale, RIM * 1.3));
    const onHandle = (/** @type {Hit} */ node) =>
      handlesOf(node, scale).some(({ x, y, radius }) => Math.hypot(x - point.x, y - point.y) <= radius);
    if (rim && (!solid || onHandle(rim))) return { ...rim, rim: true };
    if (solid) return solid;
    return this.#find("line", (d, i) => distanceToLine(point, d, i) < LINE_REACH / scale);
  }

  /** The selected node, if there is just one. */
  chosen() {
    const [only, ...others] = this.gripped(Grip.SELECTED);
    return only && !others.length ? this.node(only) : undefined;
  }

  /**
   * Like `at`, but a finger needs a wider rim. Only the selected node has one, so it hides little.
   * @param {Point} point
   * @returns {Hit | undefined}
   */
  underFinger(point) {
    const [hit, near] = [this.at(point), this.node(point, FINGER_RIM / this.#camera.scale)];
    return !hit && near && near.key === this.chosen()?.key ? { ...near, rim: true } : hit;
  }

  /**
   * @param {Point} point
   * @param {number} reach
   * @param {number} except
   */
  node(point, reach = 0, except = -1) {
    return this.#find(
      "box",
      (d, i, radius) => d.grip[i] === Grip.NODE && d.one[i] !== except && gap(point, d, i, radius) <= reach,
    );
  }

  /**
   * @param {number} grip
   * @returns {(Point & {node: number})[]}
   */
  gripped(grip) {
    const found = [];
    for (const { data_source: { data } } of this.layers) {
      for (let i = 0; i < (data.grip?.length ?? 0); i++) {
        if (data.grip[i] === grip) found.push({ x: data.x[i], y: data.y[i], node: data.one[i] });
      }
    }
    return found;
  }

  /**
   * @param {string} shape
   * @param {(data: any, row: number, radius: number) => boolean} matches
   * @returns {Hit | undefined}
   */
  #find(shape, matches) {
    for (const { tags, data_source } of this.layers.reverse()) {
      const [drawn, radius] = tags;
      const data = { ...data_source.data, x: data_source.data.trueX ?? data_source.data.x };
      for (let i = drawn === shape ? data.x.length - 1 : -1; i >= 0; i--) {
        if (!data.target[i] || !matches(data, i, radius)) continue;
        const [width, height, grip] = [data.width?.[i] ?? 0, data.height?.[i] ?? 0, data.grip?.[i] ?? 0];
        return { key: data.target[i], x: data.x[i], y: data.y[i], node: data.one[i], width, height, grip, radius };
      }
    }
  }
}

/**
 * The dots on each side of a node's rim, in the drawing's units.
 * @param {Hit} node
 * @param {number} scale
 */
export function handlesOf({ x, y, width, height }, scale) {
  const offset = HANDLE_OFFSET * Math.min(1 / scale, 1.3);
  const [across, down] = [width / 2 + offset, height / 2 + offset];
  const sides = [[-across, 0], [across, 0], [0, -down], [0, down]];
  return sides.map(([right, below]) => ({ x: x + right, y: y + below, radius: offset / 2 }));
}

/**
 * How far a point is outside a rounded box.
 * @param {Point} point
 * @param {any} data
 * @param {number} i
 * @param {number} radius
 */
function gap({ x, y }, data, i, radius) {
  const corner = Math.min(radius, data.width[i] / 2, data.height[i] / 2);
  const across = Math.max(Math.abs(x - data.x[i]) - data.width[i] / 2 + corner, 0);
  const down = Math.max(Math.abs(y - data.y[i]) - data.height[i] / 2 + corner, 0);
  return Math.sqrt(across * across + down * down) - corner;
}

/**
 * @param {Point} point
 * @param {any} data
 * @param {number} i
 */
function distanceToLine({ x, y }, data, i) {
  const [px, py] = [x - data.x[i], y - data.y[i]];
  const [dx, dy] = [data.x1[i] - data.x[i], data.y1[i] - data.y[i]];
  const share = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return Math.hypot(px - share * dx, py - share * dy);
}
