"""What breakpoints and Plots add to a Run, and how the page behaves while Python is silent.

python -m benchmarks.waits
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import sepset
from sepset.examples import EXAMPLES
from tests.e2e.browser import chromium, editor_page
from tests.e2e.driver import User
from tests.structures import uai_chain

# None of these is ever met, so the run goes to its end.
BREAKPOINTS = [{"variable": "x1_1", "state": "0", "level": 0}, {"every": False}, {"every": True}]
RUNS = {
    "Plain": ("Beliefs", []),
    "Plots": ("Plots", []),
    "Breakpoints": ("Beliefs", BREAKPOINTS),
    "Both": ("Plots", BREAKPOINTS),
}

# The longest task of the page's own thread, during which not even Cancel could be pressed.
WATCH = """() => {
  window.longestTask = 0;
  new PerformanceObserver((tasks) => {
    longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
}"""


def processor_seconds(user):
    """Of the page's process, which holds the worker too."""
    session = user.page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes if process["type"] == "renderer")


def run_time(user, path, tab, breakpoints):
    grid = EXAMPLES["frustrated-grid"].build()
    view = {**grid.extras["view"], "breakpoints": breakpoints}
    sepset.save(replace(grid, extras={**grid.extras, "view": view}), path)
    user.open(path)
    user.tab(tab)
    assert not breakpoints or user.page.get_by_role("button", name="Breakpoints: 3").is_visible()
    user.page.locator("#surface").focus()
    start = processor_seconds(user)
    user.press("r")
    seconds = processor_seconds(user) - start
    assert "Oscillating" in user.page.locator("#run-status").inner_text()
    return seconds


def report_runs(user, folder, repeats=3):
    path = folder / "grid.sepset.json"
    rounds = [[run_time(user, path, *setting) for setting in RUNS.values()] for _ in range(repeats)]
    best = dict(zip(RUNS, map(min, zip(*rounds, strict=True)), strict=True))
    for name, seconds in best.items():
        print(f"Run, {name}: {seconds:.2f} s, {seconds / best['Plain']:.2f}x plain")


def report_opening(user, folder, length=200_000):
    page, path = user.page, folder / "chain.uai"
    path.write_text(uai_chain(length))
    page.evaluate(WATCH)
    page.set_default_timeout(0)
    page.locator("input[type=file]").set_input_files(path)
    page.locator("#waiting").get_by_role("button").click()
    start = time.perf_counter()
    user.wait()
    print(f"From Cancel to the document as it was: {time.perf_counter() - start:.1f} s")
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_function("document.title.startsWith('chain')")
    seconds = time.perf_counter() - start
    user.wait()
    longest = page.evaluate("longestTask")
    print(f"{length:,} variables: drawn in {seconds:.0f} s; longest task {longest:.0f} ms")


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for report in (report_runs, report_opening):
            with editor_page(browser) as page:
                report(User(page), Path(folder))


if __name__ == "__main__":
    main()
