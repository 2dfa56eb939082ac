/**
 * @param {import("./link.js").Link} link
 * @param {import("./camera.js").Camera} camera
 */
export function startKeeping(link, camera) {
  link.serve("ready", () => (document.documentElement.dataset.state = "ready"));
  link.send("start");
}
