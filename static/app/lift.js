// While nodes are dragged, their marks are lifted onto Bokeh's overlay, which repaints by itself.

/** @type {WeakMap<any, any>} Each of Python's renderers, and its twin on the overlay. */
const twins = new WeakMap();
const ENDS = ["", "1"];

export class Lift {
  #marks;
  #editor;
  #moving;
  #offset = { x: 0, y: 0 };
  /** @type {Map<any, {whole: any, masked: any, lifted: any}>} */
  #layers = new Map();

  /**
   * @param {import("../boot/editor.js").Editor} editor
   * @param {import("./marks.js").Marks} marks
   * @param {Set<number>} moving Nodes.
   */
  constructor(editor, marks, moving) {
    this.#editor = editor;
    this.#marks = marks;
    this.#moving = moving;
    this.refresh();
  }

  /** Lifts from the layers that Python has replaced since. */
  refresh() {
    const neighbours = this.#neighbours();
    for (const layer of this.#marks.layers) {
      const whole = layer.data_source.data;
      if (whole === this.#layers.get(layer)?.masked) continue;
      const rows = [];
      for (let i = 0; i < whole.x.length; i++) {
        const moves = ENDS.some((end) => this.#follows(whole, end, i) > 0);
        // Neighbours are lifted too, or the moving edges would be drawn over them.
        if (moves || (!whole.x1 && neighbours.has(whole.one[i]) && whole.one[i] === whole.other[i])) rows.push(i);
      }
      // A mark with no x is not drawn, but a neighbour must still be found as a target.
      const masked = rows.length ? { ...whole, x: whole.x.slice(), trueX: whole.x } : whole;
      for (const row of rows) masked.x[row] = NaN;
      if (rows.length) layer.data_source.setv({ data: masked }, { check_eq: false });
      this.#layers.set(layer, { whole, masked, lifted: pick(whole, rows) });
    }
    this.move(this.#offset);
  }

  /** @param {import("./camera.js").Point} offset */
  move(offset) {
    this.#offset = offset;
    for (const [layer, { lifted }] of this.#layers) {
      if (!lifted.x.length && !twins.get(layer)?.data_source.data.x.length) continue;
      const data = { ...lifted };
      for (const end of ENDS.filter((end) => `x${end}` in lifted)) {
        for (const axis of /** @type {const} */ (["x", "y"])) {
          data[axis + end] = Float64Array.from(
            lifted[axis + end],
            (value, i) => value + offset[axis] * this.#follows(lifted, end, i),
          );
        }
      }
      this.#twin(layer).data_source.setv({ data }, { check_eq: false });
    }
  }

  /** Puts back whatever Python has not redrawn. */
  drop() {
    for (const [layer, { whole, masked }] of this.#layers) {
      if (masked !== whole && layer.data_source.data === masked) {
        layer.data_source.setv({ data: whole }, { check_eq: false });
      }
      const twin = twins.get(layer);
      if (twin) twin.data_source.data = pick(whole, []);
    }
  }

  /**
   * The share of the drag by which one end of a mark moves.
   * @param {any} data
   * @param {string} end
   * @param {number} i
   */
  #follows(data, end, i) {
    if (!(`x${end}` in data)) return 0;
    const share = data[`share${end}`][i];
    return +this.#moving.has(data[`one${end}`][i]) * (1 - share) + +this.#moving.has(data[`other${end}`][i]) * share;
  }

  #neighbours() {
    const found = new Set();
    for (const { data_source: { data } } of this.#marks.layers) {
      for (let i = 0; i < (data.x1?.length ?? 0); i++) {
        if (this.#moving.has(data.one[i])) found.add(data.one1[i]);
        if (this.#moving.has(data.one1[i])) found.add(data.one[i]);
      }
    }
    return found;
  }

  /** @param {any} layer */
  #twin(layer) {
    if (!twins.has(layer)) {
      for (const original of this.#marks.layers) {
        const data_source = new original.data_source.constructor({ data: pick(original.data_source.data, []) });
        const plain = { selection_glyph: null, nonselection_glyph: null, level: "overlay" };
        twins.set(original, new original.constructor({ glyph: original.glyph, data_source, ...plain }));
      }
      const { layers } = this.#marks;
      this.#editor.root("canvas").renderers = [...layers, ...layers.map((original) => twins.get(original))];
    }
    return twins.get(layer);
  }
}

/**
 * @param {Record<string, any>} data
 * @param {number[]} rows
 * @returns {any} Those rows, in columns of the same types.
 */
function pick(data, rows) {
  const entries = Object.entries(data).map(([name, column]) => {
    const values = rows.map((row) => column[row]);
    return [name, Array.isArray(column) ? values : new column.constructor(values)];
  });
  return Object.fromEntries(entries);
}
