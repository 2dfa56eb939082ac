// What this HTML file carries: archives, perhaps a document, and the means to copy itself.

import { gunzip } from "./archive.js";

const SLOT = "#embedded-document";

// Taken before anything changes the page. The archives come later in the file.
const pristine = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));

/** A fingerprint of all that the page was built from. */
export const BUILD = document.querySelector("meta[name=sepset-build]")?.getAttribute("content");

/** That of what a first visit opens. */
export const openingPicture = JSON.parse(document.getElementById("opening-picture")?.textContent ?? "null");

/** @type {{name: string, base64: string, picture?: any} | null} */
export const embedded = JSON.parse(document.querySelector(SLOT)?.textContent ?? "null");

/** @param {string} name */
export async function inflate(name) {
  return gunzip(await gzipped(name));
}

/**
 * An archive, as soon as the browser has read that far.
 * @param {string} name
 */
export async function gzipped(name) {
  for (;;) {
    const element = document.querySelector(`[data-archive="${name}"]`);
    if (element?.nextSibling) return Uint8Array.fromBase64(element.textContent);
    if (document.readyState !== "loading") throw new Error("This file is incomplete.");
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/**
 * This whole HTML file, with another document inside.
 * @param {string} name
 * @param {string} base64
 * @param {unknown} picture
 */
export function copyOfPage(name, base64, picture) {
  const copy = /** @type {HTMLElement} */ (pristine.cloneNode(true));
  const slot = /** @type {HTMLElement} */ (copy.querySelector(SLOT));
  slot.textContent = JSON.stringify({ name, base64, picture }).replaceAll("<", "\\u003c");
  for (const archive of document.querySelectorAll("[data-archive]")) {
    slot.parentElement?.append(archive.cloneNode(true), "\n");
  }
  return new Blob(["<!doctype html>\n", copy.outerHTML], { type: "text/html" });
}
