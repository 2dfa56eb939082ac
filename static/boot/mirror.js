// The page's copy of Python's Bokeh document.

import { unpack } from "./archive.js";
import { inflate } from "./payload.js";

/** BokehJS and the canvas's font, which a plot must not be drawn without. */
export async function loadDrawingTools() {
  const text = new TextDecoder().decode(unpack(await inflate("bokehjs")).get("bokeh.min.js"));
  document.head.append(Object.assign(document.createElement("script"), { text }));
  Bokeh.set_log_level("warn");
  await document.fonts.load("1em Inter", "aāα");
}

/** @param {ArrayBuffer[]} buffers */
const byId = (buffers) => new Map(buffers.map((buffer, index) => [String(index), buffer]));

export class Mirror {
  /** @type {any} */
  #views;

  /**
   * @param {{document: object, roots: Record<string, string>}} content
   * @param {ArrayBuffer[]} buffers
   */
  constructor({ document, roots }, buffers) {
    this.document = Bokeh.require("document").Document.from_json(document, [], byId(buffers));
    /** @type {Map<string, any>} */
    this.roots = new Map(
      Object.entries(roots).map(([name, id]) => [name, this.document.get_model_by_id(id)]),
    );
  }

  /** Puts each plot into its element. */
  async embed() {
    const names = new Map([...this.roots].map(([name, model]) => [model, name]));
    const homes = this.document.all_roots.map((/** @type {any} */ model) =>
      document.getElementById(`plot-${names.get(model)}`),
    );
    const { add_document_standalone } = Bokeh.require("embed/standalone");
    this.#views = await add_document_standalone(this.document, document.createElement("div"), homes);
  }

  /**
   * @param {object[]} events
   * @param {ArrayBuffer[]} buffers
   */
  patch(events, buffers) {
    if (events.length) this.document.apply_json_patch({ events }, byId(buffers));
  }

  /** @param {string} name */
  plotView(name) {
    return this.#views?.get(this.roots.get(name));
  }

  /** @returns {[name: string, html: string][]} */
  regions() {
    const regions = [...this.roots].filter(([, model]) => "html" in model.properties);
    return regions.map(([name, model]) => [name, model.html]);
  }

  remove() {
    for (const view of [...(this.#views ?? [])]) view.remove();
  }
}
