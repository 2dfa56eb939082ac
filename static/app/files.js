// Files in, by the page's one input or by a drop, and files out, as downloads.

import { holdBusy } from "./busy.js";
import { byId } from "./dom.js";
import { rasterised } from "./picture.js";

const DOWNLOAD_LIFE_MS = 60_000;

/** @param {import("./link.js").Link} link */
export function startFiles(link) {
  const input = /** @type {HTMLInputElement} */ (byId("file-input"));
  /** @type {PromiseWithResolvers<number>} */
  const mostBytes = Promise.withResolvers();
  /** @type {string | null} The command that asked for a file. With none, files are opened. */
  let asker = null;
  let asksForMany = false;
  /**
   * @param {string | null} command
   * @param {File[]} files
   * @param {boolean} together Whether the command takes them all at once.
   */
  async function deliver(command, files, together = false) {
    const limit = await mostBytes.promise;
    const sent = files.map(async (file) => {
      const content = file.size > limit ? null : await file.arrayBuffer().catch(() => null);
      return [file.name, file.size, content];
    });
    const listing = await Promise.all(sent);
    if (command && together) link.send(command, listing);
    else link.send("receive-files", command, listing);
  }

  function reset() {
    asker = null;
    Object.assign(input, { value: "", accept: "", multiple: true });
  }

  reset();
  link.serve("file-limit", mostBytes.resolve);
  link.serve("choose-file", (command, accept, many = false) => {
    [asker, asksForMany] = [command, many];
    Object.assign(input, { accept, multiple: many || !command });
    try {
      // WebKit ignores a click() that comes after the gesture.
      input.showPicker();
    } catch {
      reset();
      link.send("tell", "The browser no longer allowed choosing a file. Try again.");
    }
  });
  input.addEventListener("cancel", reset);
  input.addEventListener("change", () => {
    holdBusy(link, deliver(asker, [...(input.files ?? [])], asksForMany));
    reset();
  });
  watchDrops((files) => holdBusy(link, deliver(null, files)));

  link.serve("download", (filename, base64) => download(filename, Uint8Array.fromBase64(base64)));
  link.serve("download-page", (filename, base64, picture) => {
    download(filename, link.editor.copyOfPage(filename.replace(/html$/, "sepset.json"), base64, picture));
  });
  link.serve("download-picture", (filename, base64) => {
    const saved = rasterised(new TextDecoder().decode(Uint8Array.fromBase64(base64))).then(
      (picture) => download(filename, picture),
      () => link.send("tell", "The browser could not make the picture. Export it as SVG instead."),
    );
    holdBusy(link, saved);
  });
}

/**
 * @param {string} filename
 * @param {BlobPart} content
 */
export function download(filename, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
}

/** @param {(files: File[]) => void} receive */
function watchDrops(receive) {
  /** @type {EventTarget | null} */
  let entered = null;
  const hint = (/** @type {boolean} */ shown) => document.documentElement.toggleAttribute("data-dropping", shown);
  for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
    window.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (type === "dragenter") entered = event.target;
      // Moving from one element to the next leaves the first after entering the second.
      hint(type === "dragleave" ? event.target !== entered : type !== "drop");
      if (type === "drop") receive([...event.dataTransfer.files]);
    });
  }
}
