"""How the built editor feels on large models: frame rates, and the time from an edit to its paint.

    python -m benchmarks.editor

munin is read from ../shared/corpus, and left out if that is absent.
"""

import math
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

import sepset
from benchmarks.stopwatch import paint_time
from tests.e2e.browser import ROOT, chromium, editor_page
from tests.e2e.driver import User

MUNIN = ROOT.parent / "shared/corpus/bif/munin.bif.gz"
MOVES = 90
FRAME_COUNTER = """() => {
  window.framesSeen = 0;
  const count = () => (window.framesSeen++, requestAnimationFrame(count));
  window.counting ??= requestAnimationFrame(count);
}"""


def random_network(nodes, seed=0, reach=30):
    """Half of the nodes are variables, each with up to two recent parents."""
    random = np.random.default_rng(seed)
    variables = [sepset.Variable(f"v{i}", int(random.integers(2, 4))) for i in range(nodes // 2)]
    factors = []
    for i, child in enumerate(variables):
        parents = {variables[j] for j in random.integers(max(i - reach, 0), i or 1, 2) if j < i}
        scope = [*sorted(parents, key=lambda parent: parent.name), child]
        values = random.dirichlet([1] * len(child.states), [len(v.states) for v in scope[:-1]])
        factors.append(sepset.Factor(f"p{i}", [v.name for v in scope], values, child=child.name))
    return sepset.Model(variables, factors)


def million_cells():
    variables = [sepset.Variable(f"v{i}", 10) for i in range(6)]
    values = np.random.default_rng(0).integers(1, 10, 10**6)
    return sepset.Model(variables, [sepset.Factor("big", [v.name for v in variables], values)])


def frame_rate(user, move):
    user.page.evaluate(FRAME_COUNTER)
    start = time.perf_counter()
    for step in range(MOVES):
        move(step)
    return user.page.evaluate("window.framesSeen") / (time.perf_counter() - start)


def gesture_rates(user, node):
    def circling(centre, **button):
        user.mouse.move(*centre)
        user.mouse.down(**button)
        rate = frame_rate(
            user,
            lambda i: user.mouse.move(centre[0] + 60 * math.sin(i / 9), centre[1] + 40 + i / 2),
        )
        user.mouse.up(**button)
        user.wait()
        return rate

    drag = circling(user.point(node))
    pan = circling(user.spot(0.5, 0.4), button="middle")
    zoom = frame_rate(user, lambda i: user.mouse.wheel(0, 50 if i % 20 < 10 else -50))
    return f"drag {drag:.0f}, pan {pan:.0f}, zoom {zoom:.0f} frames a second"


def find(user, name):
    user.press("/")
    user.type(f"{name}\n")


def median_ms(user, act, *, canvas=True):
    return statistics.median(paint_time(user, act, canvas=canvas) for _ in range(7))


def edit_times(user, variable, factor):
    keyboard = user.page.keyboard
    find(user, variable)
    times = {"move": median_ms(user, lambda: keyboard.press("Alt+ArrowRight"))}
    times["add a variable"] = median_ms(user, lambda: keyboard.press("v"))
    times["undo"] = median_ms(user, lambda: keyboard.press("Control+z"))
    times["step"] = median_ms(user, lambda: keyboard.press("ArrowRight"))
    user.press("Home")
    times["edit a cell"] = cell_time(user, factor)
    return ", ".join(f"{name} {ms:.0f}" for name, ms in times.items()) + " ms"


def cell_time(user, factor):
    find(user, factor)
    user.inspector.get_by_role("gridcell").first.click()

    def one_edit():
        user.press(*"0.5")
        return paint_time(user, lambda: user.page.keyboard.press("Enter"), canvas=False)

    return statistics.median(one_edit() for _ in range(7))


def opening_seconds(user, path):
    start = time.perf_counter()
    user.open(path)
    seconds = time.perf_counter() - start
    user.wait()
    return seconds


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        editor_page(browser) as page,
    ):
        user = User(page)

        def show(name, model):
            path = Path(folder) / f"{name}.sepset.json"
            sepset.save(sepset.Document(model, name), path)
            user.open(path)
            user.tab("Factor graph")

        if MUNIN.exists():
            print(f"munin: open in {opening_seconds(user, MUNIN):.1f} s")
            user.tab("Factor graph")
            model = sepset.load(MUNIN)
            print("munin:", edit_times(user, model.variables[500].name, model.factors[500].name))
        show("n100", random_network(100))
        print("100 nodes:", edit_times(user, "v20", "p20"))
        for nodes in (500, 2000):
            show(f"n{nodes}", random_network(nodes))
            print(f"{nodes} nodes, all in view:", gesture_rates(user, ("variable", "v100")))
            find(user, "v120")
            print(f"{nodes} nodes, close up:", gesture_rates(user, ("variable", "v120")))
        show("million", million_cells())
        print(f"A million cells: edit a cell {cell_time(user, 'big'):.0f} ms,", end=" ")
        print(f"scroll {frame_rate(user, lambda _: user.mouse.wheel(0, 300)):.0f} frames a second")


if __name__ == "__main__":
    main()
