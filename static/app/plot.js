// The canvas's Bokeh view, spared the work for looks that it never shows.

import { byId } from "./dom.js";

const UNUSED_LOOKS = ["selection_glyph", "nonselection_glyph", "muted_glyph", "decimated_glyph"];
const IDLE = Object.fromEntries(
  ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"].map((step) => [step, () => {}]),
);

/**
 * Calls back after each paint of the canvas, whichever worker it comes from.
 * @param {import("../boot/editor.js").Editor} editor
 * @param {(view: any) => void} listener
 */
export function onPaint(editor, listener) {
  const watch = () => {
    const view = editor.plotView("canvas");
    for (const part of [view, view.canvas_view]) measureUnmoved(part);
    view.repainted.connect(() => {
      spare(view);
      listener(view);
    });
  };
  editor.ready.then(watch);
  editor.onRestart(watch);
}

/**
 * Bokeh takes its size from its box on the screen. While the camera has the last picture scaled,
 * it would take a wrong one, which the camera would then have to stretch for ever.
 * @param {any} view
 */
function measureUnmoved(view) {
  const { style } = byId("plot-canvas");
  const measure = view._update_bbox.bind(view);
  view._update_bbox = () => {
    const { cssText } = style;
    // Only what is important overrides an animation, such as the first picture's glide.
    style.cssText = "transform: none; scale: none !important";
    const changed = measure();
    style.cssText = cssText;
    return changed;
  };
}

/**
 * Bokeh prepares five looks of every mark, and measures each label for all five. At each paint it
 * also rewrites a style sheet for every layer, and goes through the layers that are empty.
 * @param {any} view
 */
function spare(view) {
  for (const renderer of view.computed_renderer_views) {
    for (const look of UNUSED_LOOKS) Object.assign(renderer[look] ?? {}, IDLE);
    renderer.update_position = () => {};
    renderer._paint = (/** @type {CanvasRenderingContext2D} */ context) =>
      renderer.glyph.data_size && Object.getPrototypeOf(renderer)._paint.call(renderer, context);
  }
}
