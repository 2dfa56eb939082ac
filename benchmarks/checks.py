"""How checking, building and repairing grow: CPU time on 10,000 clusters against 1,000.

Run `python benchmarks/checks.py`. Each time is the best of five, with the collector paused.
"""

import gc
import math
import time
from collections.abc import Callable, Mapping

from sepset import ClusterGraph, Factor, Model, Variable
from sepset.builders import bethe, join_graph, ltrip
from sepset.checks import check
from sepset.repair import repair_all

Pairs = list[tuple[int, int]]


def grid(count: int) -> Pairs:
    side = round(math.sqrt(count / 2))
    across = [(i, i + 1) for i in range(side * side) if (i + 1) % side]
    return across + [(i, i + side) for i in range(side * (side - 1))]


SHAPES: Mapping[str, Callable[[int], Pairs]] = {
    "chain": lambda count: [(i, i + 1) for i in range(count)],
    "hub": lambda count: [(0, i + 1) for i in range(count)],
    "grid": grid,
}


def pairwise_model(pairs: Pairs) -> Model:
    variables = [Variable(f"x{i}") for i in range(max(map(max, pairs)) + 1)]
    return Model(variables, [Factor(f"f{i}-{j}", [f"x{i}", f"x{j}"], [1] * 4) for i, j in pairs])


def jobs(model: Model) -> Mapping[str, Callable[[], object]]:
    """Graphs are made afresh, as an edit would, so that nothing cached is reused."""
    legal = ltrip(model)
    clusters, edges = legal.clusters, legal.edges
    return {
        "check, legal": lambda: check(model, ClusterGraph("", clusters, edges)),
        "check, half the edges cut": lambda: check(model, ClusterGraph("", clusters, edges[::2])),
        "repair all": lambda: repair_all(model, ClusterGraph("", clusters, edges[::2])),
        "build bethe": lambda: bethe(model),
        "build ltrip": lambda: ltrip(model),
        "build join-graph": lambda: join_graph(model),
    }


def seconds(job: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    job()
    return time.process_time() - start


def main() -> None:
    gc.disable()
    print(f"{'':34}{'1,000':>10}{'10,000':>10}{'growth':>8}")
    for shape, pairs in SHAPES.items():
        small, large = (jobs(pairwise_model(pairs(count))) for count in (1_000, 10_000))
        for name in small:
            rounds = [(seconds(small[name]), seconds(large[name])) for _ in range(5)]
            few, many = map(min, zip(*rounds, strict=True))
            print(f"{shape:7}{name:27}{few * 1e3:7.1f} ms{many * 1e3:7.1f} ms{many / few:7.1f}x")


if __name__ == "__main__":
    main()
