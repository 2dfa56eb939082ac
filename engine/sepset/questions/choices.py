"""A finished tree, from its roots outwards, as what each cluster can choose.

p(x) = ∏ᵢ p(Cᵢ ∖ Sᵢ | Sᵢ), where Sᵢ is what cluster i shares with its parent. Each term is a row of
the cluster's belief. Many assignments are extended at once, and only the rows that they reach are
multiplied out.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, Factor, Table
from sepset.passing.decoding import cluster_tables
from sepset.passing.result import Result

Picks: TypeAlias = NDArray[np.integer[Any]]
Picked: TypeAlias = Mapping[str, NDArray[Any]]
"""For each variable so far, its state's position in each assignment, or its value."""


class Decision(NamedTuple):
    """The product of the `tables` weighs the `free` variables' states, for each of the `given`."""

    given: Mapping[str, int]
    free: Mapping[str, int]
    """Both have each variable's number of states."""
    tables: Sequence[Table]

    @classmethod
    def of(
        cls, sizes: Mapping[str, int], scope: Sequence[str], free: Sequence[str], *tables: Table
    ) -> "Decision":
        given = {name: sizes[name] for name in scope if name not in free}
        return cls(given, {name: sizes[name] for name in free}, tables)

    @classmethod
    @np.errstate(divide="ignore")
    def of_child(cls, sizes: Mapping[str, int], factor: Factor) -> "Decision":
        """That of a conditional table's child, when nothing else bears on it."""
        table = Table(factor.scope, np.log(factor.values))
        return cls.of(sizes, factor.scope, [n for n in factor.scope if n == factor.child], table)

    def rows(self, chosen: Picked, count: int) -> tuple[Array, Picks]:
        """The logs of the weights, as (rows, options), and the row of each assignment."""
        cells = np.zeros(count, np.intp)
        for name, size in self.given.items():
            cells *= size
            cells += chosen[name]
        if (every := math.prod(self.given.values())) <= count:
            reached, row_of = np.arange(every), cells
        else:
            reached, row_of = np.unique(cells, return_inverse=True)
        states = unravelled(reached, self.given)
        logs = np.zeros((len(reached), *self.free.values()))
        for table in self.tables:
            held = [name for name in table.scope if name in states]
            logs += table.spread_over([*held, *self.free])[tuple([states[name] for name in held])]
        return logs.reshape(len(reached), -1), row_of

    def states(self, options: Picks) -> dict[str, Picks]:
        return unravelled(options, self.free)


def unravelled(cells: Picks, sizes: Mapping[str, int]) -> dict[str, Picks]:
    """Each variable's states, from cells of a table in which the last runs fastest."""
    states = {}
    for name, size in reversed(list(sizes.items())):
        rest = cells // size
        states[name], cells = (cells - rest * size).astype(position_type(size)), rest
    return states


def position_type(size: int) -> np.dtype[Any]:
    return np.min_scalar_type(-size)


def clusters_outwards(result: Result) -> Iterator[tuple[int, list[str]]]:
    """Each cluster that has variables which no cluster before it had, and those variables."""
    network, seen = result._network, set[str]()
    for part in network.wiring.components:
        for cluster in part:
            if free := [name for name in network.clusters[cluster].scope if name not in seen]:
                seen.update(free)
                yield cluster, free


def choices_of(result: Result) -> Iterator[Decision]:
    """Those of every discrete variable, each after the variables that it is given."""
    network, model = result._network, result.model
    problem, sizes = network.problem, model.sizes
    for name, size in sizes.items():
        if size and (name in problem.fixed or name in problem.loose):
            with np.errstate(divide="ignore"):
                alone = Table((name,), np.log(result.marginals[name]))
            yield Decision({}, {name: size}, [alone])
    for cluster, free in clusters_outwards(result):
        if free[0] not in model.continuous:
            with np.errstate(all="ignore"):
                tables = cluster_tables(network, result._state, cluster)
            yield Decision.of(sizes, network.clusters[cluster].scope, free, *tables)
