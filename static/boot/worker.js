// The worker: starts Python, then feeds it messages and slices of time (bridge.py).

import { loadEditor, takeSupply } from "./loading.js";

// Background work pauses when the page is this many frames behind.
const MOST_FRAMES_AHEAD = 2;

/** @type {{message: string, buffers: ArrayBuffer[]}[]} */
const inbox = [];
/** @type {{receive(messages: string, buffers: ArrayBuffer[]): number | undefined, work(): number | undefined} | undefined} */
let bridge;
let framesAhead = 0;
let workIsDue = false;
let timer = 0;
let reported = "";

// A turn is a task of its own, so that the messages that are waiting get in before it.
const turns = new MessageChannel();
const requestTurn = () => turns.port2.postMessage(null);
turns.port1.onmessage = takeTurn;

self.onmessage = ({ data }) => {
  if (data.supply) return takeSupply(data);
  if (data.shown) framesAhead -= 1;
  else inbox.push(data);
  requestTurn();
};

function takeTurn() {
  if (!bridge) return;
  if (inbox.length) emptyInbox();
  else if (workIsDue && framesAhead < MOST_FRAMES_AHEAD) endTurn(bridge.work());
}

function emptyInbox() {
  const letters = inbox.splice(0);
  const buffers = letters.flatMap((letter) => letter.buffers);
  endTurn(bridge?.receive(`[${letters.map((letter) => letter.message)}]`, buffers));
}

/** @param {string} activity JSON. It reaches the page even though Python goes on working. */
function report(activity) {
  if (activity !== reported) self.postMessage({ activity: (reported = activity) });
}

/** @param {number | undefined} seconds Until work is due. */
function endTurn(seconds) {
  report("null");
  wakeIn(seconds);
}

/** @param {number | undefined} seconds */
function wakeIn(seconds) {
  clearTimeout(timer);
  workIsDue = seconds === 0;
  if (workIsDue) requestTurn();
  else if (seconds) timer = setTimeout(() => wakeIn(0), seconds * 1000);
}

/** @param {import("./snapshot.js").Frame} frame */
function post(frame) {
  framesAhead += 1;
  self.postMessage(frame, { transfer: frame.buffers });
}

async function start() {
  bridge = await loadEditor(post, report);
  emptyInbox();
}

start().catch(reportError);
