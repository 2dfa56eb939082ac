"""The time from an edit to the frame that shows its violations, in the built editor.

    python -m benchmarks.violations

The graph is LTRIP's for a grid. Deleting an edge parts a variable's clusters, and undo joins them.
"""

import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

import sepset
from benchmarks.checks import grid, pairwise_model
from benchmarks.stopwatch import paint_time
from sepset.builders import ltrip
from tests.e2e.browser import chromium, editor_page
from tests.e2e.driver import User

ROUNDS = 9


def open_grid(user, clusters, folder):
    model = pairwise_model(grid(round(1.3 * clusters))[:clusters])
    graph = ltrip(model)
    path = Path(folder) / f"grid{clusters}.sepset.json"
    sepset.save(sepset.Document(replace(model, graphs=(graph,)), f"grid{clusters}"), path)
    user.open(path)
    user.tab(graph.name)
    user.tab("Problems")
    return graph


def break_and_mend(user, edge):
    """The milliseconds to draw the islands, and to clear them."""
    user.click(("edge", *edge.between))
    breaking = paint_time(user, lambda: user.page.keyboard.press("Delete"))
    assert user.marks("ISLAND")
    mending = paint_time(user, lambda: user.page.keyboard.press("Control+z"))
    assert not user.marks("ISLAND")
    return breaking, mending


def report(user, title, edge):
    rounds = [break_and_mend(user, edge) for _ in range(ROUNDS)]
    breaking, mending = (
        f"{statistics.median(times):.0f} ms (best {min(times):.0f})"
        for times in zip(*rounds, strict=True)
    )
    print(f"{title}: break {breaking}, mend {mending}")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        editor_page(browser) as page,
    ):
        user = User(page)
        for clusters in (100, 1000):
            graph = open_grid(user, clusters, folder)
            edge = graph.edges[len(graph.edges) // 3]
            report(user, f"{len(graph.clusters):,} clusters, all in view", edge)
            user.mouse.move(*user.point(("edge", *edge.between)))
            while "NOTE" not in {mark["layer"] for mark in user.marks()}:
                user.mouse.wheel(0, -200)
            report(user, f"{len(graph.clusters):,} clusters, sepsets readable", edge)


if __name__ == "__main__":
    main()
