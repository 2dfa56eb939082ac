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

from sepset.model import Array, Factor, Model, Table
from sepset.model.narrowing import Narrowed
from sepset.model.potentials import product
from sepset.model.rows import Places, Rows, grouped, rows_at, state_type
from sepset.passing.decoding import clusters_outwards
from sepset.passing.exact.result import RoutedResult
from sepset.passing.readout import cluster_tables
from sepset.passing.result import Result
from sepset.questions.asking import Asking

Picked: TypeAlias = dict[str, NDArray[Any]]
"""For each variable so far, its state's position in each of some assignments, or its value."""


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
    def of_child(cls, sizes: Mapping[str, int], factor: Factor) -> "Decision":
        """That of a conditional table's child, when nothing else bears on it."""
        child = [name for name in factor.scope if name == factor.child]
        return cls.of(sizes, factor.scope, child, factor.potential)

    def rows(self, chosen: Picked, count: int) -> tuple[Array, Places]:
        """The logs of the weights, as (rows, options), and the row of each assignment."""
        reached, row_of = self._reached(chosen, count)
        states = dict(zip(self.given, reached.T, strict=True))
        logs = np.zeros((len(reached), *self.free.values()))
        for table in self.tables:
            held = [name for name in table.scope if name in states]
            if table.is_dense:
                logs += table.spread_over([*held, *self.free])[tuple([states[n] for n in held])]
            else:
                *_, options = cells = np.ix_(*map(np.arange, logs.shape))
                at = {name: states[name][cells[0]] for name in held}
                logs += table.logs_at(at | dict.fromkeys(self.free, options))
        return logs.reshape(len(reached), -1), row_of

    def states(self, options: Places) -> Picked:
        return dict(zip(self.free, rows_at(options, [*self.free.values()]).T, strict=True))

    def _reached(self, chosen: Picked, count: int) -> tuple[Rows, Places]:
        sizes = list(self.given.values())
        if (every := math.prod(sizes)) > count:
            return grouped(np.array([chosen[name] for name in self.given]).T, sizes)
        cells = np.zeros(count, np.min_scalar_type(every))
        for name, size in self.given.items():
            cells = cells * size + chosen[name]
        return rows_at(np.arange(every), sizes), cells.astype(np.intp)


class Share(NamedTuple):
    """Some of a model's assignments, which have one tree, and the log of their sum or their peak.

    Most models are one share. One that was conditioned has a share for each case of its cutset.
    """

    whole: Result
    part: Narrowed | None
    log: float

    def solving(self) -> Asking[Result]:
        if self.part and isinstance(self.whole, RoutedResult):
            return (yield from self.whole.solving_part(self.part))
        return self.whole

    def widened(self, tree: Result, chosen: Picked, count: int) -> Picked:
        """Assignments on its `tree`, with the whole's states, and the variables with no choice."""
        model, found = self.whole.model, dict(chosen)
        for name, seen in tree._network.problem.fixed.items():
            size = tree.model.sizes[name]
            found[name] = np.full(count, seen, state_type([size]) if size else float)
        for name, kept in self.part.kept.items() if self.part else ():
            if len(kept) < model.sizes[name] or name not in found:
                states = np.array(kept, state_type([model.sizes[name]]))
                found[name] = states[found[name]] if name in found else states.repeat(count)
        return found


def shares_of(result: Result) -> Iterator[Share]:
    if isinstance(result, RoutedResult):
        parts = zip(result.route.parts(), result.part_logs, strict=True)
        return (Share(result, part, log) for part, log in parts)
    return iter([Share(result, None, share_logs(result)[0])])


def share_logs(result: Result) -> Sequence[float]:
    if isinstance(result, RoutedResult):
        return result.part_logs
    total = result.log10_map if result.log10_z is None else result.log10_z
    assert total is not None
    return [total * math.log(10)]


def decisions_of(result: Result, reduction: str) -> Iterator[Decision]:
    """Those of every discrete variable, each after the variables that it is given."""
    network, model = result._network, result.model
    problem, sizes = network.problem, model.sizes
    for name in sorted(problem.loose):
        yield Decision({}, {name: sizes[name]}, ())
    for cluster, free in clusters_outwards(network):
        if free[0] in model.continuous:
            continue
        scope = network.clusters[cluster].scope
        with np.errstate(all="ignore"):
            tables = cluster_tables(network, result._state, cluster)
        if all(table.is_dense for table in tables):
            yield Decision.of(sizes, scope, free, *tables)
        else:
            yield from _one_by_one(sizes, tables, free, reduction)


def named_states(model: Model, name: str, column: NDArray[Any]) -> NDArray[Any]:
    """States in place of their positions. A continuous variable's values stay as they are."""
    states = model.variable(name).states
    return np.array(states, object)[column] if states else column


def _one_by_one(
    sizes: Mapping[str, int], tables: Sequence[Table], free: Sequence[str], reduction: str
) -> list[Decision]:
    """A sparse or parity cluster has too many cells to list, so each variable chooses alone."""
    belief, decisions = product(tables), []
    assert isinstance(belief, Table)
    for name in reversed(free):
        decisions.append(Decision.of(sizes, belief.scope, [name], belief))
        belief = belief.marginal([other for other in belief.scope if other != name], reduction)
    return decisions[::-1]
