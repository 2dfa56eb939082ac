/**
 * @param {import("./link.js").Link} link
 * @param {import("./camera.js").Camera} camera
 */
export function startStepping(link, camera) {

}
