// Reads what the builder's archive.py packs.

import "./base64.js";

/** @typedef {Map<string, Uint8Array<ArrayBuffer>>} Files Contents by path. */

const NEWLINE = 10;

/** @param {Uint8Array<ArrayBuffer>} gzipped */
export async function gunzip(gzipped) {
  const stream = new Response(gzipped).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * The files of an inflated archive, as views of its bytes.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Files}
 */
export function unpack(bytes) {
  let offset = bytes.indexOf(NEWLINE) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset)));
  return new Map(index.map(([path, size]) => [path, bytes.subarray(offset, (offset += size))]));
}

/**
 * An address from which one of the files can be run. On an HTTPS host, Chromium would refuse the
 * worker a blob: URL as insecure.
 * @param {Files} files
 * @param {string} path
 */
export function scriptUrl(files, path) {
  return `data:text/javascript;charset=utf-8;base64,${files.get(path)?.toBase64()}`;
}
