// The system's clipboard. WebKit opens it only during a key or a click, which is over before
// Python has answered, so each use begins at the gesture and ends at the answer.

import { holdBusy } from "./busy.js";
import { chordOf } from "./chords.js";
import { around, isTextField } from "./dom.js";

const COPYING_COMMANDS = ["cut", "copy", "copy-latex", "copy-link", "copy-embed", "grid-copy"];

/** The last text that was copied, and when it reached the clipboard. */
let copied = { text: "", time: 0 };

/** @param {ClipboardEvent} event */
export function pastedText(event) {
  return event.clipboardData?.getData("text/plain") ?? "";
}

/** @param {Event} paste One that was typed ahead read the clipboard before the copy ahead of it was made. */
export function copiedSince(paste) {
  return paste.timeStamp <= copied.time ? copied.text : undefined;
}

/**
 * @param {import("./link.js").Link} link
 * @param {import("./turns.js").Turns} turns
 */
export function startClipboard(link, turns) {
  /** @type {((text: string) => Promise<void>) | undefined} */
  let finishWriting;
  /** @type {Promise<string | null> | undefined} */
  let reading;

  window.addEventListener(
    "keydown",
    (event) => {
      if (event.isTrusted && mayCopy(event)) finishWriting = beginWriting();
    },
    true,
  );
  window.addEventListener(
    "click",
    ({ isTrusted, target }) => {
      if (!isTrusted) return;
      const [command] = JSON.parse(around(target, "[data-click]")?.dataset.click ?? "[]");
      if (COPYING_COMMANDS.includes(command)) finishWriting = beginWriting();
      if (command === "read-clipboard") reading = read();
    },
    true,
  );

  // `afterwards` is a command that is sent only if the text got there.
  link.serve("copy", (text, /** @type {[string, ...unknown[]]=} */ afterwards) => {
    const written = (finishWriting ?? writeByCommand)(text).then(
      () => {
        copied = { text, time: performance.now() };
        if (afterwards) link.send(...afterwards);
      },
      () => link.send("tell", "The browser refused the clipboard, so nothing was copied or cut."),
    );
    finishWriting = undefined;
    turns.waitFor(written);
    holdBusy(link, written);
  });
  link.serve("read-clipboard", () => {
    (reading ?? read()).then((text) => {
      if (text === null) link.send("tell", "The browser refused the clipboard. Paste with the keyboard instead.");
      else link.send("paste", text);
    });
    reading = undefined;
  });
  window.addEventListener("paste", (event) => {
    if (event.defaultPrevented || isTextField(event.target)) return;
    link.send("paste", pastedText(event));
  });
}

/** @param {KeyboardEvent} event */
function mayCopy(event) {
  const chord = chordOf(event);
  return chord === "Enter" ? around(event.target, "dialog.commands") !== null : /^Mod\+[CX]$/.test(chord);
}

/** A write that waits for its text. If none comes, the clipboard stays as it is. */
function beginWriting() {
  if (!navigator.clipboard) return undefined;
  /** @type {PromiseWithResolvers<Blob>} */
  const content = Promise.withResolvers();
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": content.promise })]);
  written.catch(() => {}); // A refusal matters only to whoever brings the text.
  return (/** @type {string} */ text) => {
    content.resolve(new Blob([text], { type: "text/plain" }));
    return written;
  };
}

/** @param {string} text The older way, and the only one on a plain http: host. */
async function writeByCommand(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const allowed = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!allowed) throw new Error("The browser refused to copy.");
}

/** The clipboard's text, or null if the browser withholds it. */
async function read() {
  return navigator.clipboard?.readText().catch(() => null) ?? null;
}
