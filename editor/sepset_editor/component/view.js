// One showing of an Editor: it fetches the page from Python, runs it in a frame, and carries edits
// from that to Python, and states back. editor.py describes them.

// Jupyter cuts off a message of 10 MB, and quoting may double a piece.
const PIECE = 2_000_000;
const PATIENCE_MS = 4000;
const NO_PYTHON = "Waiting for Python. If it is not busy, run this cell again, or reload the app.";
const UNHEARD = "Python has not yet heard of your last edits. If it has stopped, File → Save keeps them.";

/**
 * @typedef {{frame: string, number: number, before: string, after: string}} Edit
 * @typedef {{revision: number}} State
 */

/** @type {Map<number, string>} The address of each page that has been fetched, by its stamp. */
const pages = new Map();
/** @type {Set<View>} Those that hold edits or typed text which Python lacks. */
const owing = new Set();

/** Questions to Python, which it is asked one at a time, in pieces. */
class Line {
  #model;
  #last = Promise.resolve();
  /** @type {Map<string, (answer: any) => void>} */
  #awaited = new Map();

  /**
   * @param {any} model
   * @param {(state: State) => void} onState
   */
  constructor(model, onState) {
    this.#model = model;
    model.on("msg:custom", (/** @type {string} */ text) => {
      const { state, id, answer } = JSON.parse(text);
      if (state) onState(state);
      else this.#awaited.get(id)?.(answer);
    });
  }

  /**
   * @param {object} question
   * @returns {Promise<any>}
   */
  ask(question) {
    return (this.#last = this.#last.then(() => this.#send(question)));
  }

  /** @param {object} question */
  async #send(question) {
    // In ASCII, so that no cut falls inside a character.
    const escaped = (/** @type {string} */ unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const text = JSON.stringify(question).replace(/[^ -~]/g, escaped);
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    let answer;
    for (let at = 0; at < text.length; at += PIECE) {
      this.#model.send_msg({ id, piece: text.slice(at, at + PIECE), isLast: at + PIECE >= text.length });
      answer = await new Promise((resolve) => this.#awaited.set(id, resolve));
    }
    this.#awaited.delete(id);
    return answer;
  }
}

class View {
  status = document.createElement("p");
  frame = Object.assign(document.createElement("iframe"), {
    name: "sepset-hosted",
    title: "Sepset editor",
    allow: "clipboard-read *; clipboard-write *; fullscreen *",
    // Without allow-same-origin, it can't reach the notebook, its kernel or the browser's storage.
    sandbox: "allow-scripts allow-downloads allow-forms allow-modals",
  });

  #editor;
  #line;
  /** @type {State} */
  #state = { revision: -1 };
  /** @type {State | undefined} */
  #firstState;
  /** @type {Edit[]} The first is on its way. */
  #edits = [];
  /** @type {unknown[]} The commands that would enter the text that is being typed. */
  #typing = [];

  /** @param {any} model */
  constructor(model) {
    this.#editor = model.esm_constants.editor;
    this.#line = new Line(model, (state) => this.#show(state));
    this.status.role = "status";
  }

  async start() {
    this.status.textContent = "Fetching the editor…";
    const { states, pieces, stamp } = await this.#ask({}, NO_PYTHON);
    this.#firstState = states[0];
    this.#show(states[1]);
    if (!pages.has(stamp)) pages.set(stamp, URL.createObjectURL(await this.#fetchPage(pieces)));
    this.frame.src = pages.get(stamp) ?? "";
    this.status.textContent = "";
  }

  /** @param {MessageEvent} event */
  hear({ source, data }) {
    if (source !== this.frame.contentWindow) return;
    if (data.edit) this.#queue(data.edit);
    if (data.typing) this.#typing = data.typing;
    if (data.started) this.#welcome();
    this.#noteDebt();
  }

  /** A frame starts anew when its output is moved or drawn again, and takes up what the last one left. */
  #welcome() {
    for (const view of owing) {
      if (view === this || view.#editor !== this.#editor || view.frame.isConnected) continue;
      owing.delete(view);
      for (const edit of view.#edits) this.#queue({ ...edit });
      this.#typing = view.#typing;
    }
    const [first, state] = [this.#firstState ?? this.#state, this.#state];
    this.#firstState = undefined;
    this.#post({ state: first, typing: this.#typing });
    if (first.revision < state.revision) this.#post({ state });
  }

  /** @param {object} message A sandboxed frame has no origin by which to name it. */
  #post(message) {
    this.frame.contentWindow?.postMessage(message, "*");
  }

  #noteDebt() {
    if (this.#edits.length || this.#typing.length) owing.add(this);
    else owing.delete(this);
  }

  /** @param {State} state */
  #show(state) {
    if (state.revision <= this.#state.revision) return;
    this.#state = state;
    this.#post({ state });
  }

  /** @param {Edit} edit Those that wait behind another become one, where they follow on. */
  #queue(edit) {
    const waiting = this.#edits.slice(1).at(-1);
    if (waiting?.frame === edit.frame && waiting.after === edit.before) {
      Object.assign(waiting, edit, { before: waiting.before });
    } else if (this.#edits.push(edit) === 1) this.#sendEdits();
  }

  async #sendEdits() {
    while (this.#edits.length) {
      await this.#ask({ edit: this.#edits[0] }, UNHEARD);
      this.#edits.shift();
    }
    this.status.textContent = "";
    this.#noteDebt();
  }

  /** @param {number} count */
  async #fetchPage(count) {
    const pieces = [];
    for (let piece = 0; piece < count; piece++) {
      this.status.textContent = `Fetching the editor… ${Math.round((100 * piece) / count)}%`;
      pieces.push(await this.#ask({ piece }, NO_PYTHON));
    }
    return new Blob(pieces, { type: "text/html" });
  }

  /**
   * @param {object} question
   * @param {string} ifSilent
   */
  #ask(question, ifSilent) {
    const timer = setTimeout(() => (this.status.textContent = ifSilent), PATIENCE_MS);
    return this.#line.ask(question).finally(() => clearTimeout(timer));
  }
}

/** @param {{model: any, el: HTMLElement, view: any}} parts */
export function render({ model, el, view: { model: { id } } }) {
  const view = new View(model);
  const hear = (/** @type {MessageEvent} */ event) => view.hear(event);
  window.addEventListener("message", hear);
  model.on("remove", () => window.removeEventListener("message", hear));
  const hideNote = `.sepset-note-${id} { display: none; }`;
  document.head.append(Object.assign(document.createElement("style"), { textContent: hideNote }));
  el.append(view.frame, view.status);
  view.start();
}
