// The canvas's Bokeh view, spared the work for looks that it never shows.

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
    view.repainted.connect(() => {
      spare(view);
      listener(view);
    });
  };
  editor.ready.then(watch);
  editor.onRestart(watch);
}

/**
 * Bokeh prepares five looks of every mark, and measures each label for all five.
 * @param {any} view
 */
function spare(view) {
  for (const renderer of view.computed_renderer_views) {
    for (const look of UNUSED_LOOKS) Object.assign(renderer[look] ?? {}, IDLE);
  }
}
