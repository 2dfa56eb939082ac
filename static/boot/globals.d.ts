/** The bundled worker.js, put here by the builder. */
declare const WORKER_SOURCE: string;

/** BokehJS, once `editor.ready` has resolved. */
declare const Bokeh: any;

interface Uint8ArrayConstructor {
  fromBase64(text: string): Uint8Array<ArrayBuffer>;
}

interface Uint8Array {
  toBase64(): string;
}
