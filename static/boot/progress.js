// Tells how far the start has come.

/** Each stage's words, and the share of a usual start that lies before it. */
const STAGES = {
  unpacking: { words: "Unpacking…", done: 0.05 },
  python: { words: "Starting Python…", done: 0.2 },
  libraries: { words: "Loading numpy, Bokeh and Panel…", done: 0.35 },
  editor: { words: "Drawing…", done: 0.85 },
  ready: { words: "Ready", done: 1 },
};

/** @param {keyof typeof STAGES} stage */
export function showStage(stage) {
  if (document.documentElement.dataset.state === "failed") return;
  show(STAGES[stage].words, STAGES[stage].done);
}

/** @param {string} reason */
export function showFailure(reason) {
  show(`Sepset could not start. ${reason}`, 0);
  document.documentElement.dataset.state = "failed";
}

/**
 * @param {string} words
 * @param {number} done
 */
function show(words, done) {
  const bar = document.querySelector("progress#boot-progress");
  if (bar instanceof HTMLProgressElement) bar.value = done * bar.max;
  document.getElementById("boot-status")?.replaceChildren(words);
}
