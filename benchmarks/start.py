"""How soon the editor is ready, against stock Pyodide importing numpy from a loopback server.

    python -m benchmarks.start [ROUNDS]

Each start is in a fresh browser profile. The two take turns, and the best round of each counts.
"""

import shutil
import sys
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sepset_editor.page.parts import files_under, npm_packages, wheels
from tests.e2e.browser import built_page, chromium, offline_context, open_page

STOCK_PAGE = """<!doctype html><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide();
await python.loadPackage("./WHEEL");
python.runPython("import numpy");
document.documentElement.dataset.state = "ready";
</script>"""

STOPWATCH = """new MutationObserver(() => {
  if (document.documentElement.dataset.state === "ready") window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] })"""
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def write_stock_site(folder):
    shutil.copytree(npm_packages() / "pyodide", folder, dirs_exist_ok=True)
    site = wheels()
    (metadata,) = site.glob("numpy-*.dist-info")
    name = f"{metadata.stem}-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
    with ZipFile(folder / name, "w", ZIP_DEFLATED) as wheel:
        for file in files_under(site / "numpy") + files_under(metadata):
            wheel.write(file, file.relative_to(site))
    (folder / "index.html").write_text(STOCK_PAGE.replace("WHEEL", name))


@contextmanager
def stock_server():
    with tempfile.TemporaryDirectory() as folder:
        write_stock_site(Path(folder))
        handler = partial(QuietHandler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/"
            server.shutdown()


def time_stock(browser, address):
    with browser.new_context() as context:
        context.add_init_script(STOPWATCH)
        page = context.new_page()
        page.goto(address)
        return page.wait_for_function("window.readyAt", polling=200).json_value()


def time_editor(browser, file):
    """Milliseconds until the first paint, and until it takes edits."""
    with offline_context(browser) as context:
        context.add_init_script(STOPWATCH)
        page = open_page(context, file)
        return page.evaluate(FIRST_PAINT), page.evaluate("window.readyAt")


def main(rounds=5):
    file = built_page()
    with chromium() as browser, stock_server() as address:
        times = [(time_stock(browser, address), *time_editor(browser, file)) for _ in range(rounds)]
    stock, paint, ready = map(min, zip(*times, strict=True))
    print(f"stock Pyodide with numpy  {stock:5.0f} ms")
    print(f"first paint               {paint:5.0f} ms  (target: 500)")
    print(f"ready to edit             {ready:5.0f} ms  {ready / stock:.2f}x stock (target: 0.8x)")
    print(f"file size                 {file.stat().st_size / 1e6:5.1f} MB  (target: 20)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
