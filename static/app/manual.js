// Hands Python the manual when it is first wanted, and scrolls to its headings.

import { inflate } from "../boot/payload.js";
import { around } from "./dom.js";

/** @param {import("./link.js").Link} link */
export function startManual(link) {
  link.serve("unpack-manual", async () => {
    link.send("receive-manual", new TextDecoder().decode(await inflate("manual")));
  });
  link.serve("show-heading", (id) => {
    const heading = document.getElementById(id);
    heading?.focus({ preventScroll: true });
    heading?.scrollIntoView();
  });
  // These links send a command, and must leave the page's address alone.
  for (const type of ["click", "auxclick"]) {
    document.addEventListener(type, (event) => around(event.target, "a[data-click]") && event.preventDefault());
  }
}
