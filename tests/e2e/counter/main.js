// The page of the counter, a tiny app on which test_bridge.py tries the bridge.

export function start(editor) {
  Object.assign(window, { editor, effects: [] });
  editor.onRegion((name, html) => (document.getElementById(name).innerHTML = html));
  editor.onFrame((effects) => window.effects.push(...effects));
  editor.onRestart(async () => editor.send("say", await Promise.resolve("restarted")));
  editor.send("say", "early");
  editor.ready.then(() => (document.documentElement.dataset.state = "ready"));
}
