// The page's end of a `sepset_editor.Editor`. The host hears of each document that is stored, and
// offers its own whenever that changes. component/editor.py describes the messages.

/** @typedef {{file: string, edits: Record<string, number>, clashes: Record<string, number>}} State */

const STORING = ["keep-new", "keep-edit", "reopened"];
// A program that sets documents faster than they are drawn has the earlier ones passed over.
const MOST_OFFERS = 10;

export class Host {
  #link;
  #documents;
  #frame = crypto.getRandomValues(new Uint8Array(9)).toBase64();
  /**
   * The page's file when the two were last in step, and the host's. They differ by what the page does
   * to a document that it takes, such as dropping the scenes of a lost graph. Its next edit includes that.
   * @type {{ours: string, theirs: string} | null}
   */
  #known = null;
  #edits = 0;
  #clashes = 0;
  #hasClashed = false;
  /** @type {{state: State, typing?: unknown[]}[]} The first is with Python. */
  #offers = [];
  #isWelcomed = false;
  #typing = "[]";

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./tab-documents.js").TabDocuments} documents
   */
  constructor(link, documents) {
    this.#link = link;
    this.#documents = documents;
    link.serve("host-taken", (theirs) => {
      this.#known = { ours: this.#file, theirs };
      this.#hasClashed = false;
    });
    link.editor.onFrame((effects) => this.#tellOf(effects.map(([service]) => service)));
    link.editor.onRestart(() => post({ typing: [], started: true }));
    window.addEventListener("message", ({ source, data }) => source === parent && this.#queue(data));
    post({ started: true });
  }

  /** The host keeps text in mid-typing for the next frame, in case this one is taken away. */
  tellOfTyping() {
    const typing = this.#documents.current?.card.typing;
    if (!typing || JSON.stringify(typing) === this.#typing) return;
    this.#typing = JSON.stringify(typing);
    post({ typing });
  }

  /** @param {string[]} services What a frame asked for. */
  #tellOf(services) {
    // A new worker that could not reopen the document has an empty one, which is nobody's edit.
    if (services.includes("ready") && !services.includes("reopened") && !services.includes("host-taken")) {
      this.#known = null;
    }
    if (!this.#known || !services.some((service) => STORING.includes(service))) return;
    const after = this.#file;
    if (after === this.#known.ours) return;
    post({ edit: { frame: this.#frame, number: ++this.#edits, before: this.#known.theirs, after } });
    this.#known = { ours: after, theirs: after };
  }

  get #file() {
    return this.#documents.current?.file ?? "";
  }

  /** @param {{state: State, typing?: unknown[]}} offer The one that answers `started` has `typing`. */
  async #queue(offer) {
    if (offer.typing && !this.#isWelcomed) this.#typing = JSON.stringify(offer.typing);
    if (!(this.#isWelcomed ||= "typing" in offer)) return;
    if (this.#offers.length === MOST_OFFERS) this.#offers.splice(1, 1);
    if (this.#offers.push(offer) > 1) return;
    for (; this.#offers.length; this.#offers.shift()) await this.#offer(this.#offers[0]);
  }

  /** @param {{state: State, typing?: unknown[]}} offer */
  async #offer({ state, typing = [] }) {
    // The host will make another offer when it has heard the rest.
    if ((state.edits[this.#frame] ?? 0) < this.#edits) return;
    const clashes = state.clashes[this.#frame] ?? 0;
    const differs = state.file !== this.#known?.theirs;
    // This stands until an offer is taken, since one that crosses an edit is declined.
    this.#hasClashed = differs && (this.#hasClashed || clashes > this.#clashes);
    this.#clashes = clashes;
    if (!differs) return;
    this.#link.send("host-offers", state.file, this.#known?.ours ?? null, this.#hasClashed, typing);
    await this.#link.editor.answer();
  }
}

/** @param {object} message The page has no origin of its own by which to name its parent's. */
function post(message) {
  parent.postMessage(message, "*");
}
