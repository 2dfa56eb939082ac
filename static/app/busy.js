// Keeps the page's `data-busy` set through the page's own work, as the bridge does through Python's.

const root = document.documentElement;
let holds = 0;

new MutationObserver(() => holds && root.toggleAttribute("data-busy", true)).observe(root, {
  attributeFilter: ["data-busy"],
});

export function isBusy() {
  return root.hasAttribute("data-busy");
}

/**
 * @param {import("./link.js").Link} link
 * @param {Promise<unknown> | void} work
 */
export function holdBusy(link, work) {
  if (!work) return;
  holds += 1;
  root.toggleAttribute("data-busy", true);
  // Only the bridge knows whether Python is busy too, and it says so with its next answer.
  work.finally(() => --holds || link.send("ping"));
}
