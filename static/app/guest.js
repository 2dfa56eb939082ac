// A guest is the page as part of someone else's: a notebook's cell, or a figure in lecture notes.
// What it stores lasts only as long as it does, and it never sees what the visitor has stored.

import { isFigure } from "./fragment.js";

/** Whether the page is in the frame of a `sepset_editor.Editor`, which gives its frame this name. */
export const isHosted = window.name === "sepset-hosted" && window.parent !== window;

export const isGuest = isHosted || isFigure;
