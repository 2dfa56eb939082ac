// Feedback that must keep up with the pointer, drawn in SVG over the plot.

import { byId } from "./dom.js";

/** @typedef {import("./camera.js").Point} Point */

export class Preview {
  #camera;

  /** @param {import("./camera.js").Camera} camera */
  constructor(camera) {
    this.#camera = camera;
  }

  /** @param {...SVGElement} shapes All that is to be seen now. */
  show(...shapes) {
    byId("preview").replaceChildren(...shapes);
  }

  /**
   * The band around a node from which a connection is dragged, with a handle on each side.
   * @param {import("./marks.js").Hit} node
   */
  rim(node) {
    const { scale } = this.#camera;
    const { x, y } = this.#camera.toCanvas(node);
    const reach = 7 * Math.min(scale * 1.3, 1);
    const [across, down] = [(node.width * scale) / 2 + reach, (node.height * scale) / 2 + reach];
    const band = { x: x - across, y: y - down, width: 2 * across, height: 2 * down };
    const handles = [[-across, 0], [across, 0], [0, -down], [0, down]];
    return [
      shape("rect", node.rim ? "rim active" : "rim", { ...band, rx: node.radius * scale + reach }),
      ...handles.map(([right, below]) => shape("circle", "handle", { cx: x + right, cy: y + below, r: reach / 2 })),
    ];
  }

  /**
   * @param {string} style
   * @param {Point} from
   * @param {Point} to
   */
  line(style, from, to) {
    const [start, end] = [from, to].map((point) => this.#camera.toCanvas(point));
    return shape("line", style, { x1: start.x, y1: start.y, x2: end.x, y2: end.y });
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  marquee(from, to) {
    const [a, b] = [from, to].map((point) => this.#camera.toCanvas(point));
    const [width, height] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
    return shape("rect", "marquee", { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width, height });
  }
}

/**
 * @param {string} tag
 * @param {string} style
 * @param {Record<string, number>} geometry
 */
function shape(tag, style, geometry) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.setAttribute("class", style);
  for (const [name, value] of Object.entries(geometry)) element.setAttribute(name, `${value}`);
  return element;
}
