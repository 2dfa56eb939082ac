"""Variables to condition on, so that what is left has a tree that fits in memory.

Z = Σ over the cutset's assignments c of Z(c). Each term is a smaller tree, so time buys memory.
"""

import math
import sys
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from typing import NamedTuple

from sepset.builders.elimination import Ordering, annealed_orderings, orderings
from sepset.builders.junction_tree import CliqueTree, clique_tree
from sepset.builders.merging import merged_tree, most_merged
from sepset.model.cost import cell_counts
from sepset.passing.exact.budget import Estimate, TreeBudget

_LONGEST_PART = 1.0 if sys.platform == "emscripten" else math.inf
"""In seconds. A wave can't be interrupted, so the page answers sooner between smaller parts."""
_PRICE_OF_SMALL_PARTS = 1.25
"""For that, the whole may take this many times as long."""


class Conditioning(NamedTuple):
    """A cutset, which may be empty, and an order for the other variables."""

    cutset: tuple[str, ...]
    order: list[str]
    estimate: Estimate


def conditioning(
    sizes: Mapping[str, int],
    scopes: Sequence[Sequence[str]],
    best: Ordering,
    budget: TreeBudget,
    moves: float,
) -> Generator[None, None, Conditioning]:
    """Take out a variable at a time, and anneal the rest anew, with a share of the `moves`."""
    cutset: tuple[str, ...] = ()
    options, parts, whole = budget.options, 1, None
    fitting: Conditioning | None = None
    allowed = options.seconds
    while True:
        cliques = clique_tree(best.steps, scopes)
        tree = merged_tree(cliques, sizes, most_merged(sizes, options.memory))
        cost = budget.estimate(tree, sizes, scopes, parts)
        whole = whole or cost
        if cost.seconds <= allowed and cost.bytes <= options.memory:
            fitting = Conditioning(cutset, best.variables, cost)
            allowed = min(allowed, _PRICE_OF_SMALL_PARTS * cost.seconds)
            if cost.seconds <= _LONGEST_PART * parts:
                return fitting
        if cost.seconds > allowed or (cut := _best_to_cut(tree, sizes)) is None:
            if fitting:
                return fitting
            raise budget.refusal(whole, cost.seconds, is_least=False)
        cutset, parts, moves = (*cutset, cut), parts * sizes[cut], moves / 2
        sizes = {name: size for name, size in sizes.items() if name != cut}
        scopes = [[name for name in scope if name != cut] for scope in scopes]
        order = [name for name in best.variables if name != cut]
        for rest in orderings(sizes, scopes, order):  # noqa: B007
            yield
        for best in annealed_orderings(sizes, scopes, rest, moves):  # noqa: B007
            yield


def _best_to_cut(tree: CliqueTree, sizes: Mapping[str, int]) -> str | None:
    """The variable that repeats the least work for the cells that it saves.

    With k states, and a share s of the cells, it leaves 1 − s + s / k of them to do k times.
    """
    tables, held = cell_counts(tree.scopes, sizes), Counter[str]()
    for scope, cells in zip(tree.scopes, tables, strict=True):
        held.update({name: cells for name in scope if sizes[name] > 1})
    total = sum(tables)

    def price(name: str) -> float:
        share, states = held[name] / total, sizes[name]
        return math.log(states) / -math.log1p(share / states - share)

    return min(held, key=price, default=None)
