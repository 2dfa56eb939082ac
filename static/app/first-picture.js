// A picture of the document that is about to open. It stands in for the canvas until that is drawn.

import { BUILD, embedded, openingPicture } from "../boot/payload.js";
import { readPicture, writePicture } from "./browser-storage.js";
import { isBusy } from "./busy.js";
import { byId } from "./dom.js";
import { isGuest } from "./guest.js";

/**
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 * @typedef {object} Picture As features/exports/first_picture.py makes it.
 * @property {string} svg
 * @property {number[]} extent
 * @property {number} scale
 * @property {string} [stamp] What a stored one is of.
 * @property {{window: string, box: Box}} [seen] Where the canvas last had it, in a window of that size.
 */

// A picture is stored once the document has stayed the same for this long.
const PAUSE_MS = 600;
const GLIDE = { duration: 250, easing: "ease-in-out" };
// About what the canvas leaves around a fitted drawing.
const MARGIN = { x: 16, y: 60 };

const root = document.documentElement;
const windowSize = () => `${innerWidth} ${innerHeight}`;
const painted = () => new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame));

/** @param {import("./draft.js").Draft} draft The steps of a run change nothing in a picture. */
function stampOf({ revision, card }) {
  const view = /** @type {{tab?: string}} */ (card.view ?? {});
  return JSON.stringify([BUILD, revision, view.tab, Object.keys(view)]);
}

/**
 * It goes by what Python is asked to open, so it can't be of any other document.
 * @param {import("./link.js").Link} link
 * @param {import("./tab-documents.js").TabDocuments} documents
 */
export function startFirstPicture(link, documents) {
  link.onSend(async ([name]) => {
    const draft = documents.opening;
    if (name === "start") show(link, embedded ? embedded.picture : openingPicture);
    if (name !== "reopen" || !draft || root.dataset.state !== "starting") return;
    const stamp = stampOf(draft);
    const picture = await readPicture(draft.id);
    if (picture?.stamp === stamp) show(link, picture);
  });
  if (!isGuest) keepPictures(link, documents);
}

/**
 * @param {import("./link.js").Link} link
 * @param {Picture | null | undefined} picture
 */
async function show(link, picture) {
  if (!picture || root.dataset.state !== "starting" || document.getElementById("first-picture")) return;
  const element = Object.assign(document.createElement("div"), { id: "first-picture", innerHTML: picture.svg });
  const place = () => {
    const box = picture.seen?.window === windowSize() ? picture.seen.box : fitted(picture);
    for (const [side, pixels] of Object.entries(box)) element.style.setProperty(side, `${pixels}px`);
  };
  place();
  byId("surface").append(element);
  window.addEventListener("resize", place);

  await new Promise((resolve) => new MutationObserver(resolve).observe(root, { attributeFilter: ["data-state"] }));
  window.removeEventListener("resize", place);
  if (root.matches("[data-state=ready]")) {
    // The first frame brings the panels, which change the canvas's size, and so the fit.
    await painted();
    link.send("ping");
    await link.editor.answer();
    await painted();
    glide(element.getBoundingClientRect(), onCanvas(link, picture));
  }
  element.remove();
}

/** @param {Picture} picture */
function fitted({ extent: [left, top, right, bottom], scale }) {
  const room = byId("surface").getBoundingClientRect();
  const [across, down] = [room.width - 2 * MARGIN.x, room.height - 2 * MARGIN.y];
  const fit = Math.min(scale, across / (right - left), down / (bottom - top));
  const [width, height] = [(right - left) * fit, (bottom - top) * fit];
  return { left: room.left + (room.width - width) / 2, top: room.top + (room.height - height) / 2, width, height };
}

/**
 * Where the canvas has what the picture shows.
 * @param {import("./link.js").Link} link
 * @param {Picture} picture
 * @returns {Box}
 */
function onCanvas(link, { extent: [left, top, right, bottom] }) {
  const { x_range: across, y_range: down } = link.editor.root("canvas");
  const room = byId("surface").getBoundingClientRect();
  const scale = room.width / (across.end - across.start);
  return {
    left: room.left + (left - across.start) * scale,
    top: room.top + (top - down.end) * scale,
    width: (right - left) * scale,
    height: (bottom - top) * scale,
  };
}

/**
 * The canvas takes over just where the picture is, and moves from there to its own place.
 * @param {Box} from
 * @param {Box} to
 */
function glide(from, to) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const room = byId("surface").getBoundingClientRect();
  const scale = from.width / to.width;
  const x = from.left - room.left - (to.left - room.left) * scale;
  const y = from.top - room.top - (to.top - room.top) * scale;
  if (Math.hypot(from.left - to.left, from.top - to.top, from.width - to.width) < 1) return;
  byId("plot-canvas").animate({ translate: [`${x}px ${y}px`, "0 0"], scale: [scale, 1] }, GLIDE);
}

/**
 * @param {import("./link.js").Link} link
 * @param {import("./tab-documents.js").TabDocuments} documents
 */
function keepPictures(link, documents) {
  const current = () => (documents.current?.isOwn ? `${documents.current.id} ${stampOf(documents.current)}` : "");
  let asked = "";
  let pause = 0;
  const ask = () => {
    if (isBusy() || documents.opening) return; // Another frame is coming.
    asked = current();
    link.editor.send("first-picture");
  };
  link.editor.onFrame(() => {
    clearTimeout(pause);
    if (current() && current() !== asked) pause = setTimeout(ask, PAUSE_MS);
  });
  link.serve("first-picture", async (/** @type {Picture | null} */ picture, isAsShown) => {
    const draft = documents.current;
    await null; // The rest of this frame may bring an edit.
    if (!draft || current() !== asked) return;
    const seen = picture && isAsShown ? { window: windowSize(), box: onCanvas(link, picture) } : undefined;
    writePicture(draft.id, picture && { ...picture, seen, stamp: stampOf(draft) });
  });
}
