"""Purge-and-merge (Streicher and du Preez): a tree of sparse tables, with no dense one on the way.

A cluster is its table's non-zero rows. Purge the rows that some neighbour doesn't support, until
none goes. Merge two clusters of a loop, by joining their rows. Repeat until the graph is a tree.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Generator, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset import limits
from sepset.builders.leaves import peeled
from sepset.builders.ltrip import ltrip
from sepset.errors import LimitError, ModelError
from sepset.model import Cluster, ClusterGraph, Model, Table
from sepset.model.narrowing import IMPOSSIBLE, Narrowed, narrowed
from sepset.model.sparse import SparseFactor, SparseTable
from sepset.model.variable import state_weights

MergeKind: TypeAlias = Literal["start", "purge", "merge", "tree", "contradiction"]

GRAPH_NAME = "purge-and-merge"
_ROWS_PER_CALL = 500
"""Work is counted in rows. Handling a table at all takes as long as this many."""
_ROWS_PER_SLICE = 100_000


@dataclass(frozen=True, eq=False)
class MergeStep:
    """How things stand after a step.

    `candidates` are the positions of each variable's states that are still possible, and `fallen`
    those that this step ruled out. A variable with one left has gone from the `tables`, which are
    by cluster. A cluster starts with the name of its factor. A merge makes the cluster `made`,
    from those `merged`. One of them may stay on as a leaf, if it has variables all its own.
    """

    kind: MergeKind
    whole: Model
    candidates: Mapping[str, tuple[int, ...]]
    tables: Mapping[str, SparseTable]
    log_scale: float
    fallen: Mapping[str, tuple[int, ...]]
    merged: tuple[str, ...] = ()
    made: str | None = None

    @cached_property
    def graph(self) -> ClusterGraph:
        """A legal graph of the clusters: a forest if there is one, and otherwise LTRIP's."""
        scopes = {name: table.scope for name, table in self.tables.items()}
        clusters = [Cluster(name, scope, (name,)) for name, scope in scopes.items()]
        edges, loops = peeled(scopes)
        if loops:
            return ClusterGraph(GRAPH_NAME, clusters, ltrip(self.whole, clusters).edges)
        return ClusterGraph(GRAPH_NAME, clusters, edges)

    @cached_property
    def narrowed(self) -> Narrowed:
        """The same function, as a model of the candidates with a sparse factor for each cluster."""
        if self.kind == "contradiction":
            return Narrowed(self.whole, IMPOSSIBLE, {})
        made = [SparseFactor.of(name, table) for name, table in self.tables.items()]
        merged = Model(self.whole.variables, [factor for factor, _ in made])
        scale = self.log_scale + sum([scale for _, scale in made])
        return Narrowed(self.whole, narrowed(merged, self.candidates).model, self.candidates, scale)


def purging_and_merging(
    model: Model, most_rows: int = limits.MAX_ROWS, most_work: float = math.inf
) -> Iterator[MergeStep]:
    """The start; each round of purging, and each merge; and last a tree or a contradiction.

    It is refused once the tables would have more than `most_rows` between them, or once it has
    handled `most_work` rows.
    """
    return filter(None, merging_in_slices(model, most_rows, most_work))


def merging_in_slices(model: Model, most_rows: int, most_work: float) -> Iterator[MergeStep | None]:
    """The same steps, with None at each pause in a long round of purging."""
    if model.continuous:
        raise ModelError("Purge-and-merge is for models of discrete variables.")
    clusters = _Clusters(model, most_rows, most_work)
    yield clusters.step("start")
    while True:
        while clusters.stale and clusters.are_possible:
            if (yield from clusters.purging()):
                yield clusters.step("purge")
        if not clusters.are_possible or not (loops := clusters.loops()):
            break
        pair = clusters.best_pair(loops)
        yield clusters.step("merge", pair, clusters.merge(pair, loops))
    yield clusters.step("tree" if clusters.are_possible else "contradiction")


def purge_and_merge(model: Model) -> MergeStep:
    """The last step. Solving its `narrowed.model` on its `graph` is exact."""
    for step in purging_and_merging(model):
        last = step
    return last


class _Clusters:
    """`stale` are the clusters whose rows their neighbours have not yet been held to."""

    def __init__(self, model: Model, most_rows: int, most_work: float) -> None:
        self._model, self._most_rows, self._most_work = model, most_rows, most_work
        self._work_done = 0
        self._candidates = {name: tuple(range(size)) for name, size in model.sizes.items()}
        self._fallen: dict[str, tuple[int, ...]] = {}
        self._tables: dict[str, SparseTable] = {}
        self._holders: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._names = (str(n) for n in count(1) if str(n) not in model.factors_by_name)
        self._log_scale = 0.0
        self._newest: str | None = None
        self.stale: dict[str, None] = {}
        self.are_possible = True
        # Counted one by one, since factors that share a table don't share its potential.
        self._make_room(sum([factor.potential.row_count for factor in model.factors]))
        potentials = {factor.name: factor.potential for factor in model.factors}
        potentials |= {next(self._names): table for table in _unary_tables(model)}
        certain = {name: 0 for name, size in model.sizes.items() if size == 1}
        for name, table in potentials.items():
            self._put(name, SparseTable.of(table).given(certain))

    def step(
        self, kind: MergeKind, merged: tuple[str, ...] = (), made: str | None = None
    ) -> MergeStep:
        fallen, self._fallen = self._fallen, {}
        now = self._candidates.copy(), self._tables.copy(), self._log_scale
        return MergeStep(kind, self._model, *now, fallen, merged, made)

    def purging(self) -> Generator[None, None, bool]:
        """A round, from the smallest table up. True if it took out anything."""
        before, newest, self._newest = self._tables.copy(), self._newest, None
        pause = self._work_done + _ROWS_PER_SLICE
        if newest:
            # A neighbour of both halves of a merge has more to say about the whole.
            for other in self._close_neighbours(newest):
                self._hold(newest, self._tables[other])
        for name in sorted(self.stale, key=lambda name: self._tables[name].row_count):
            if name in self.stale and self.are_possible:
                del self.stale[name]
                self._tell_neighbours(name)
            if self._work_done >= pause:
                pause = self._work_done + _ROWS_PER_SLICE
                yield
        return before != self._tables

    def loops(self) -> dict[str, set[str]]:
        self._spend(_ROWS_PER_CALL * len(self._tables))
        return peeled({name: table.scope for name, table in self._tables.items()})[1]

    def best_pair(self, loops: Mapping[str, set[str]]) -> tuple[str, str]:
        """The two whose join should be smallest: their rows, over the states that they share."""
        shared: defaultdict[tuple[str, str], float] = defaultdict(float)
        for variable, holders in self._holders.items():
            bits = math.log2(len(self._candidates[variable]))
            for pair in combinations([name for name in holders if name in loops], 2):
                shared[pair] += bits
        self._spend(_ROWS_PER_CALL * len(shared) // 100)
        logs = {name: math.log2(self._tables[name].row_count) for name in loops}
        return min(shared, key=lambda pair: logs[pair[0]] + logs[pair[1]] - shared[pair])

    def merge(self, pair: tuple[str, str], loops: Mapping[str, set[str]]) -> str:
        one, other = (self._given_up(name, loops[name]) for name in pair)
        self._make_room(one.join_size(other))
        self._put(made := next(self._names), one.joined(other))
        self._newest = made
        return made

    def _given_up(self, name: str, needed: Collection[str]) -> SparseTable:
        """A cluster's part in a merge. If it is mostly about its own variables, it stays a leaf."""
        table = self._tables[name]
        if len(needed) < len(table.scope):
            part = table.marginal([variable for variable in table.scope if variable in needed])
            if 2 * part.row_count <= table.row_count:
                return SparseTable(part.scope, part.sizes, part.rows)
        self._remove(name)
        return table

    def _tell_neighbours(self, name: str) -> None:
        """Row by row, if they share several variables; and then through the candidates."""
        table = self._tables[name]
        self._spend(table.row_count + _ROWS_PER_CALL)
        for other in self._close_neighbours(name):
            self._hold(other, table)
        for variable in table.scope:
            possible = table.possible(variable)
            if np.count_nonzero(possible) < len(self._candidates[variable]):
                self._keep(variable, possible)

    def _close_neighbours(self, name: str) -> list[str]:
        shared = Counter(other for v in self._tables[name].scope for other in self._holders[v])
        return [other for other, variables in shared.items() if variables > 1 and other != name]

    def _hold(self, name: str, support: SparseTable) -> None:
        self._spend(support.row_count + self._tables[name].row_count + _ROWS_PER_CALL)
        self._put(name, self._tables[name].supported_by(support))

    def _keep(self, variable: str, possible: NDArray[np.bool_]) -> None:
        gone = [state for state in self._candidates[variable] if not possible[state]]
        self._fallen[variable] = tuple(sorted([*self._fallen.get(variable, ()), *gone]))
        self._candidates[variable] = left = tuple(np.flatnonzero(possible).tolist())
        for name in list(self._holders[variable]):
            table = self._tables[name]
            self._spend(table.row_count + _ROWS_PER_CALL)
            if len(left) == 1:
                self._put(name, table.given({variable: left[0]}))
            else:
                self._put(name, table.allowing({variable: possible}))

    def _put(self, name: str, table: SparseTable) -> None:
        if (old := self._tables.get(name)) is table:
            return
        self.are_possible &= not table.is_zero
        if old:
            self._remove(name)
        if not table.scope:
            self._log_scale += table.log_total
            return
        self._tables[name], self.stale[name] = table, None
        for variable in table.scope:
            self._holders[variable][name] = None

    def _remove(self, name: str) -> None:
        self.stale.pop(name, None)
        for variable in self._tables.pop(name).scope:
            del self._holders[variable][name]

    def _make_room(self, rows: int) -> None:
        held = sum([table.row_count for table in self._tables.values()])
        limits.require_within(self._most_rows, held + rows, "Purge-and-merge", "rows")
        self._spend(rows)

    def _spend(self, rows: int) -> None:
        self._work_done += rows
        if self._work_done > self._most_work:
            raise LimitError("Purge-and-merge has not reached a tree in the time allowed.")


def _unary_tables(model: Model) -> Iterator[Table]:
    """The evidence, and a table of ones for each variable that nothing else mentions."""
    held = {name for factor in model.factors for name in factor.scope}
    for variable in model.variables:
        if (seen := model.evidence.get(variable.name)) is not None:
            with np.errstate(divide="ignore"):
                logs = np.log(state_weights(variable, seen))
            yield Table((variable.name,), logs)
        elif variable.name not in held:
            yield Table((variable.name,), np.zeros(len(variable.states)))
