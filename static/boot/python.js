// Starts Pyodide on the page's own libraries, in the worker and under Node alike.

/** @import { Files } from "./archive.js" */
/** @import { loadPyodide } from "pyodide" */

const NO_PACKAGES = JSON.stringify({ info: { abi_version: "2026_0" }, packages: {} });

/**
 * @param {typeof loadPyodide} load
 * @param {Parameters<typeof loadPyodide>[0]} options
 * @param {(fileSystem: any) => Promise<void>} prepare Gives the interpreter what it needs to start.
 */
export function startPython(load, options, prepare) {
  return load({
    ...options,
    lockFileContents: NO_PACKAGES,
    packageBaseUrl: "/",
    // Without sources, tracebacks have no use for columns, and bytecode is smaller.
    env: { PYTHONPATH: "/lib/python3.14", PYTHONNODEBUGRANGES: "1" },
    fsInit: prepare,
  });
}

/**
 * @param {any} fileSystem
 * @param {Files} files
 */
export function install(fileSystem, files) {
  const folders = new Set([...files.keys()].map((path) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) fileSystem.mkdirTree(`/${folder}`);
  for (const [path, content] of files) fileSystem.writeFile(`/${path}`, content, { canOwn: true });
}
