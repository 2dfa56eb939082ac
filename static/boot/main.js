// The page's entry: starts Python and the app side by side.

import "./base64.js";
import { Editor } from "./editor.js";
import { showFailure } from "./progress.js";
import { isGuest } from "../app/guest.js";
import { start } from "../app/main.js";

async function boot() {
  if (!Promise.withResolvers) {
    return showFailure("It needs Chrome or Edge 140, Firefox 128, Safari 18.2, or a later one.");
  }
  await start(new Editor({ mayStore: !isGuest }));
}

boot().catch((error) => {
  showFailure(error.message);
  reportError(error);
});
