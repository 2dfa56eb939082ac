"""How soon the editor is ready, against stock Pyodide importing numpy from a loopback server.

    python -m benchmarks.start [ROUNDS]

Stock Pyodide and a first visit each start in a fresh profile. A later visit is a new tab in a
profile on disk, with an autosaved document. They take turns, and the best round of each counts.
"""

import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sepset_editor.page.parts import files_under, npm_packages, wheels
from tests.e2e.browser import built_page, chromium, installed_chromium, open_page
from tests.e2e.servers import file_server
from tests.e2e.warm import wait_until_stored

STOCK_PAGE = """<!doctype html><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide();
await python.loadPackage("./WHEEL");
python.runPython("import numpy");
document.documentElement.dataset.state = "ready";
</script>"""

STOPWATCH = """new MutationObserver(() => {
  if (document.documentElement.dataset.state === "ready") window.readyAt ??= performance.now();
  if (!document.getElementById("first-picture")) return;
  // A task that is queued as a frame begins runs once that has been painted.
  window.frame ??= requestAnimationFrame(() =>
    scheduler.postTask(() => (window.pictureAt = performance.now()), {priority: "user-blocking"}));
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-state"] })"""
WINDOW = {"width": 1440, "height": 900}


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
        with file_server(folder) as port:
            yield f"http://127.0.0.1:{port}/"


@contextmanager
def visited_profile(browser, file):
    with tempfile.TemporaryDirectory() as folder:
        options = {"executable_path": installed_chromium(), "viewport": WINDOW}
        with browser.browser_type.launch_persistent_context(folder, **options) as context:
            context.add_init_script(STOPWATCH)
            with open_page(context, file, example=None) as page:
                wait_until_stored(page, "snapshot", "true")
                wait_until_stored(page, "pictures", "true")
            yield context


def time_visit(context, address):
    """Milliseconds until it is ready, and until it showed a picture."""
    with context.new_page() as page:
        page.goto(address, wait_until="commit")
        page.wait_for_function("window.readyAt", polling=200, timeout=120_000)
        return page.evaluate("[readyAt, window.pictureAt ?? Infinity]")


def time_first_visit(browser, address):
    with browser.new_context(viewport=WINDOW) as context:
        context.add_init_script(STOPWATCH)
        return time_visit(context, address)


def main(rounds=5):
    file = built_page()
    with chromium() as browser, stock_server() as address, visited_profile(browser, file) as used:
        times = [
            (
                time_first_visit(browser, address)[0],
                *time_first_visit(browser, file.as_uri()),
                *time_visit(used, file.as_uri()),
            )
            for _ in range(rounds)
        ]
    stock, first, first_picture, later, later_picture = map(min, zip(*times, strict=True))
    print(f"stock Pyodide with numpy  {stock:5.0f} ms")
    print(f"ready on a first visit    {first:5.0f} ms  {first / stock:.2f}x stock (target: 0.7x)")
    print(f"ready on a later visit    {later:5.0f} ms  {later / stock:.2f}x stock (target: 0.5x)")
    print(f"picture on a first visit  {first_picture:5.0f} ms  (target: 500)")
    print(f"picture on a later visit  {later_picture:5.0f} ms  (target: 500)")
    print(f"file size                 {file.stat().st_size / 1e6:5.1f} MB  (target: 20)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
