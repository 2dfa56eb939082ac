"""The time from a click or an edit on the Network tab to the exact bars, in the built page.

    python -m benchmarks.network [FILE ...]

With no file, public networks are read from ../shared/corpus, and left out if that is absent.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import sepset
from benchmarks.editor import find, random_network
from benchmarks.stopwatch import paint_time
from tests.e2e.browser import ROOT, chromium, editor_page
from tests.e2e.driver import User

CORPUS = ROOT.parent / "shared/corpus/bif"
NETWORKS = [CORPUS / n for n in ("alarm.bif", "hepar2.bif", "munin.bif.gz")]
IS_ANSWERED = "#network-status .pill"
REPEATS = 9


def click_times(user):
    """Observing a likely state near the middle of the canvas, and clearing it, by turns."""
    x, y = user.spot(0.5, 0.5)
    likely = [mark for mark in user.marks("BAR") if mark["width"] > 20]
    bar = min(likely, key=lambda mark: abs(mark["x"] - x) + abs(mark["y"] - y))
    user.mouse.move(bar["x"], bar["y"])
    for _ in range(REPEATS + 1):
        yield paint_time(user, lambda: user.mouse.click(bar["x"], bar["y"]), until=IS_ANSWERED)


def edit_times(user):
    """Of a cell of the selected variable's table, with the rest of its row kept in step."""
    user.inspector.get_by_role("checkbox", name="Fill in the last column").set_checked(True)
    user.inspector.get_by_role("gridcell").first.click()
    for turn in range(REPEATS + 1):
        user.press(*f"0.0{turn}1")
        yield paint_time(user, lambda: user.page.keyboard.press("Control+Enter"), until=IS_ANSWERED)


def measure(user, path):
    model = sepset.load(path)
    user.open(path)
    user.page.get_by_text(f"{len(model.variables):,} variables,").wait_for()
    find(user, next(v.name for v in model.variables[len(model.variables) // 2 :] if v.states[1:]))
    user.press("1" if len(model.variables) <= 75 else "0")
    # The first edit of a document also stores its positions.
    click, edit = ([*times(user)][1:] for times in (click_times, edit_times))
    figures = (f"{statistics.median(t):.0f} ms (least {min(t):.0f})" for t in (click, edit))
    print(f"{path.name}, {len(model.variables)} variables:", "click {}, edit {}".format(*figures))


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        made = Path(folder) / "random.sepset.json"
        sepset.save(random_network(200, reach=8), made)
        with editor_page(browser) as page:
            for path in (made, *(map(Path, sys.argv[1:]) if sys.argv[1:] else NETWORKS)):
                if path.exists():
                    measure(User(page), path)


if __name__ == "__main__":
    main()
