// `python ARGUMENTS` in Pyodide under Node. The job comes from runtime.py.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

// Node's own report would quote the line, and Pyodide's source is one line of a megabyte.
process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(1);
});

const { pyodide, boot, archives, folder, argv } = JSON.parse(process.argv[2]);
const load = (...path) => import(pathToFileURL(join(...path)));
const { loadPyodide } = await load(pyodide, "pyodide.mjs");
const { unpack } = await load(boot, "archive.js");
const { install, startPython } = await load(boot, "python.js");

// Panel asks for this name when it is imported.
globalThis.XMLHttpRequest = class {};

// Untold, Pyodide reads its folder off a stack trace, and misreads one with parentheses.
const indexURL = pyodide;
// Pyodide insists on reading a zipped standard library. Any file will do, as it is never opened.
const options = { indexURL, stdLibURL: join(boot, "package.json") };
const files = archives.map((archive) => unpack(gunzipSync(readFileSync(archive))));
const python = await (files.length
  ? startPython(loadPyodide, options, async (fileSystem) => files.forEach((archive) => install(fileSystem, archive)))
  : loadPyodide({ indexURL, env: { PYTHONNODEBUGRANGES: "1" } })); // Bytecode without columns is smaller.
python.mountNodeFS("/host", folder);
python.FS.chdir("/host");

const main = python.runPython(`
import runpy, sys, traceback

def main(*argv):
    run, sys.argv = (runpy.run_module, [*argv[1:]]) if argv[0] == "-m" else (runpy.run_path, [*argv])
    try:
        run(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        return int(bool(stop.code))
    except Exception:
        traceback.print_exc()
        return 1

main
`);
process.exitCode = main(...argv);
