"""How layout time grows with size, and how it compares with networkx's spring layout.

python benchmarks/layout.py [FILE ...]
"""

import math
import random
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial

import networkx as nx
import numpy as np

from sepset import Factor, Model, Variable
from sepset.builders import bethe
from sepset.formats import load
from sepset_editor.layout import arrange_graph, arrange_model

SIZES = (160, 1000, 10_000)
"""Variables. With their factors, the largest models have 20,000 nodes or more."""
MOST_FOR_SPRINGS = 499
"""networkx needs SciPy past this many nodes."""


def pairwise_model(edges: Iterable[tuple[object, object]]) -> Model:
    scopes = [(str(one), str(other)) for one, other in edges]
    names = dict.fromkeys(name for scope in scopes for name in scope)
    factors = [Factor(f"f{k}", scope, np.ones((2, 2))) for k, scope in enumerate(scopes)]
    return Model(map(Variable, names), factors)


def network(size: int) -> Model:
    choose, factors = random.Random(0), []
    for child in range(size):
        parents = choose.sample(range(child // 2, child), min(choose.randint(1, 2), child // 2))
        scope = [f"x{node}" for node in (*parents, child)]
        factors.append(Factor(f"p{child}", scope, np.ones([2] * len(scope)), child=scope[-1]))
    return Model([Variable(f"x{node}") for node in range(size)], factors)


FAMILIES: dict[str, Callable[[int], Model]] = {
    "chain": lambda n: pairwise_model(nx.path_graph(n).edges),
    "tree": lambda n: pairwise_model(nx.random_labeled_tree(n, seed=0).edges),
    "star": lambda n: pairwise_model(nx.star_graph(n).edges),
    "grid": lambda n: pairwise_model(nx.grid_2d_graph(math.isqrt(n), math.isqrt(n)).edges),
    "triangles": lambda n: pairwise_model((k, k - k % 3 + (k + 1) % 3) for k in range(n)),
    "random": lambda n: pairwise_model(nx.gnm_random_graph(n, 3 * n // 2, seed=0).edges),
    "network": network,
}


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of two runs."""
    times = []
    for _ in range(2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def report(name: str, model: Model) -> None:
    graph = bethe(model)
    nodes = len(graph.clusters)
    own = seconds(partial(arrange_model, model))
    clusters = seconds(partial(arrange_graph, graph))
    line = f"{name:<16}{nodes:>7}{own:>9.3f}{1e6 * own / nodes:>9.0f}{clusters:>9.3f}"
    if nodes <= MOST_FOR_SPRINGS:
        springs = partial(nx.spring_layout, nx.Graph(edge.between for edge in graph.edges), seed=0)
        line += f"{own / seconds(springs):>10.2f}"
    print(line, flush=True)


if __name__ == "__main__":
    print(f"{'':<16}{'nodes':>7}{'model s':>9}{'µs/node':>9}{'Bethe s':>9}{'÷ springs':>10}")
    for path in sys.argv[1:]:
        report(path.rsplit("/")[-1], load(path))
    for family, make in FAMILIES.items():
        for size in SIZES:
            report(family, make(size))
