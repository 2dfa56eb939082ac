// Starts the page's services. They preview and carry messages; Python decides.

import { Camera } from "./camera.js";
import { startClicker } from "./clicker.js";
import { startControls } from "./controls.js";
import { startGestures } from "./gestures.js";
import { startGrid } from "./grid.js";
import { startKeeping } from "./keeping.js";
import { startKeyboard } from "./keyboard.js";
import { Link } from "./link.js";
import { startLinks } from "./links.js";
import { startManual } from "./manual.js";
import { startPanels } from "./panels.js";
import { startRegions } from "./regions.js";
import { startStepping } from "./stepping.js";
import { Turns } from "./turns.js";
import { startWaiting } from "./waiting.js";
import { startWholeNames } from "./whole-names.js";

/** @param {import("../boot/editor.js").Editor} editor */
export function start(editor) {
  const link = new Link(editor);
  const turns = new Turns(link);
  const camera = new Camera(link);
  // Cancel comes before the listeners that hold input back until Python has answered.
  startWaiting(link);
  startPanels(link);
  startRegions(link);
  startControls(link, turns);
  // A drag has the first claim on keys.
  startGestures(link, turns, camera);
  startKeyboard(link, turns);
  startClicker();
  startGrid(link, turns);
  startStepping(link, camera);
  startWholeNames(link);
  startLinks(link);
  startManual(link);
  startKeeping(link);
}
