"""How quickly the built editor's debugger answers, on a grid of 1,024 variables.

    python -m benchmarks.debugger

Run is compared with an untraced solve on the page's own runtime, which for that runs under Node.
"""

import random
import statistics
import tempfile
from functools import partial
from pathlib import Path

import sepset
from benchmarks.stopwatch import paint_time
from sepset.generators.grids import ising_grid
from sepset_editor.page.runtime import run_script
from tests.e2e.browser import chromium, editor_page
from tests.e2e.driver import User

UNTRACED = """
import pathlib, time, sepset
model = sepset.load("grid.sepset.json")
graph, times = sepset.bethe(model), []
for _ in range(3):
    start = time.perf_counter()
    result = sepset.solve(model, graph)
    times.append(time.perf_counter() - start)
pathlib.Path("untraced").write_text(f"{1000 * min(times)} {result.messages}")
"""

# From the next key to the frame after the transport first matches a pattern.
UNTIL = """(pattern) => {
  window.reached = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const transport = document.getElementById("transport");
    new MutationObserver((_, observer) => {
      if (!new RegExp(pattern).test(transport.textContent)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    }).observe(transport, { subtree: true, childList: true, characterData: true });
  }, { capture: true, once: true }));
}"""


def until(user, key, pattern):
    user.page.evaluate(UNTIL, pattern)
    user.page.keyboard.press(key)
    return user.page.evaluate("window.reached")


def summary(times):
    return f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"


def run_times(user):
    for _ in range(3):
        yield until(user, "r", "Converged|Oscillating|Still moving")
        forget(user)


def forget(user):
    """Changing an option and changing it back leaves a trace with nothing recorded."""
    user.press("Home")
    user.page.get_by_role("button", name="Run options").click()
    user.button("Max")
    user.button("Sum")
    user.press("Escape")
    user.page.locator("#surface").focus()


def pause_times(user):
    for _ in range(5):
        until(user, "r", "Pause")
        yield until(user, "Space", "Play")
        forget(user)


def report_moves(user, view, *, canvas):
    """From afar, a step leaves the canvas as it is, and the side panel is timed instead."""
    keyboard, chance = user.page.keyboard, random.Random(0)
    box = user.page.get_by_role("slider", name="Timeline").bounding_box()

    def seek():
        """The scrubber acts on the press, and the stopwatch starts on a release."""
        user.mouse.move(box["x"] + chance.uniform(0.05, 0.9) * box["width"], box["y"] + 8)
        keyboard.press("Shift")
        user.mouse.down()

    seeks = []
    for _ in range(15):
        seeks.append(paint_time(user, seek, canvas=canvas))
        user.mouse.up()
    user.page.locator("#surface").focus()
    print(f"{view}: seek {summary(seeks)}")
    for name, key in (("Step", "ArrowRight"), ("Back", "ArrowLeft")):
        times = [paint_time(user, partial(keyboard.press, key), canvas=canvas) for _ in range(15)]
        print(f"{view}: {name} {summary(times)}")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        grid = ising_grid(32, 32, coupling=0.45, disorder=0.3, frustration=0.5, seed=3)
        sepset.save(grid, folder / "grid.sepset.json")
        (folder / "untraced.py").write_text(UNTRACED)
        run_script(folder / "untraced.py", [], folder)
        untraced, messages = map(float, (folder / "untraced").read_text().split())
        with chromium() as browser, editor_page(browser) as page:
            user = User(page)
            user.open(folder / "grid.sepset.json")
            user.tab("Beliefs")
            best = min(run_times(user))
            print(f"Run, {messages:,.0f} messages: {best:.0f} ms, {best / untraced:.2f}x untraced")
            print(f"Pause: {summary(list(pause_times(user)))}")
            user.press("r")
            report_moves(user, "whole graph", canvas=False)
            user.press("0")
            report_moves(user, "actual size", canvas=True)


if __name__ == "__main__":
    main()
