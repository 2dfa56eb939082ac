// Starts Pyodide on the page's own libraries, in the worker and under Node alike.

/** @import { Files } from "./archive.js" */
/** @import { loadPyodide } from "pyodide" */

const NO_PACKAGES = JSON.stringify({ info: { abi_version: "2026_0" }, packages: {} });

/**
 * @param {typeof loadPyodide} load
 * @param {Parameters<typeof loadPyodide>[0]} options
 * @param {(Files | Promise<Files>)[]} archives The standard library and site-packages.
 */
export function startPython(load, options, archives) {
  return load({
    ...options,
    lockFileContents: NO_PACKAGES,
    packageBaseUrl: "/",
    // The libraries have no docstrings, and some of them need to be told.
    env: { PYTHONPATH: "/lib/python3.14", PYTHONOPTIMIZE: "2" },
    async fsInit(/** @type {any} */ fileSystem) {
      for (const archive of archives) install(fileSystem, await archive);
    },
  });
}

/**
 * @param {any} fileSystem
 * @param {Files} files
 */
function install(fileSystem, files) {
  const folders = new Set([...files.keys()].map((path) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) fileSystem.mkdirTree(`/${folder}`);
  for (const [path, content] of files) fileSystem.writeFile(`/${path}`, content, { canOwn: true });
}
