"""Which table entries a posterior probability hangs on.

For an entry θ of a factor f, at the states x, and with P = p(T = t):

∂P / ∂log θ = P (1 − P) · (p(x | T = t) − p(x | T ≠ t))

so two runs serve every entry. A conditional table's row is scaled back to its total, which takes
from each entry its share of the whole row's effect. Factors that share a table add their effects.
"""

import heapq
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sepset.errors import LimitError, ModelError
from sepset.model import AnyFactor, Array, Factor, Model, ParityFactor
from sepset.model.factors import by_table
from sepset.model.model import Evidence
from sepset.model.variable import state_weights
from sepset.passing.barren import without_barren
from sepset.passing.cases import Cases
from sepset.passing.slices import relayed
from sepset.passing.solver import Progress, Solver
from sepset.questions.asking import NOISE, Asking, at_once, bearing_on, for_ranking, posed, solved
from sepset.text.reprs import ShownDict, ShownList, brief, tabled


@brief
class Influence(NamedTuple):
    """One entry of a table, and how the probability moves with it.

    `derivative` is dP/dθ. If the table is conditional, the rest of the row makes room in
    proportion. `effect` is the same for a change in log θ, or in a conditional entry's log-odds.
    So it does not depend on a table's scale, and an entry that can't move has none.
    """

    factor: str
    states: Mapping[str, str]
    value: float
    effect: float
    derivative: float


@tabled
@brief
@dataclass(frozen=True, eq=False)
class Sensitivity:
    """p(target = state), and the `effects` of each table's entries, in the table's shape.

    A shared table goes by the name of its first factor. A table with no effect is left out.
    """

    target: str
    state: str
    probability: float
    effects: Mapping[str, Array] = field(repr=False)
    _tables: Mapping[str, "_Tunable"] = field(repr=False)
    _model: Model = field(repr=False)

    def strongest(self, count: int = 10) -> list[Influence]:
        """By the size of their effects. Of a conditional row of two, only the lesser is listed."""
        found = [
            (-for_ranking(abs(self.effects[name].flat[cell])), place, cell, name)
            for place, name in enumerate(self.effects)
            for cell in self._tables[name].strongest(self.effects[name], count)
        ]
        strongest = heapq.nsmallest(count, found)
        return ShownList(self._influence(name, cell) for _, _, cell, name in strongest)

    def _influence(self, name: str, cell: int) -> Influence:
        tunable = self._tables[name]
        scope, values = tunable.table.scope, tunable.table.values
        at = np.unravel_index(cell, values.shape)
        states = {n: self._model.variable(n).states[i] for n, i in zip(scope, at, strict=True)}
        value, effect = float(values[at]), float(self.effects[name][at])
        return Influence(name, states, value, effect, effect / value / tunable.rest_of_row(at))


class _Tunable(NamedTuple):
    """A table, the factors that have it, and the axis along which its rows keep their totals."""

    table: Factor
    factors: Sequence[str]
    axis: int | None

    def effects(self, within: Mapping[str, Array], without: Mapping[str, Array]) -> Array:
        """p(x | T = t) − p(x | T ≠ t), less what scaling the rows back undoes."""
        beliefs = [(within[name], without[name]) for name in self.factors]
        gaps = np.asarray(sum(one - other for one, other in beliefs))
        sizes = np.asarray(sum(one + other for one, other in beliefs))
        if self.axis is not None:
            totals = self.table.values.sum(self.axis, keepdims=True)
            shares = self.table.values / np.where(totals > 0, totals, 1.0)
            gaps = gaps - shares * gaps.sum(self.axis, keepdims=True)
            sizes = sizes + shares * sizes.sum(self.axis, keepdims=True)
        return np.where(np.abs(gaps) > NOISE * sizes, gaps, 0.0)

    def strongest(self, effects: Array, count: int) -> list[int]:
        """Cells of the flat table. Two that make up a row say the same, with opposite signs."""
        sizes, values = np.abs(effects), self.table.values
        if self.axis is not None:
            pairs = np.count_nonzero(values, self.axis, keepdims=True) == 2
            greater = np.indices(values.shape, sparse=True)[self.axis] == values.argmax(
                self.axis, keepdims=True
            )
            sizes = np.where(pairs & greater, 0.0, sizes)
        cells = np.flatnonzero(sizes)
        return list(map(int, cells[np.argsort(-sizes.ravel()[cells], kind="stable")[:count]]))

    def rest_of_row(self, at: tuple[Any, ...]) -> float:
        """The share of its row that an entry leaves to the others."""
        if self.axis is None:
            return 1.0
        row = self.table.values[*at[: self.axis], :, *at[self.axis + 1 :]]
        return float(np.delete(row, at[self.axis]).sum() / row.sum())


def varying(
    model: Model,
    target: Hashable,
    state: Hashable | None = None,
    *,
    evidence: Evidence | None = None,
    **budgets: Any,
) -> Asking[Sensitivity]:
    """How p(target = state) moves with each table entry. The state is by default the likeliest."""
    model = whole = posed(model, evidence, budgets)
    variable = model.variable(target)
    name, size = variable.name, len(variable.states)
    if variable.continuous:
        raise ModelError(f"{name!r} is continuous, so no table's entries bear on it.")
    position = None if state is None else variable.index(state)
    groups = _sharing(model)
    unscaled = [factor for group in groups if _axis_of(group) is None for factor in group]
    model = without_barren(model, [name, *(other for f in unscaled for other in f.scope)])
    model = bearing_on(model, [name])
    belief = np.asarray((yield from solved(model, targets=[name], **budgets)).marginals[name])
    position = int(belief.round(12).argmax()) if position is None else position
    chosen = np.arange(size) == position
    spread, effects = belief[position] * belief[~chosen].sum(), dict[str, Array]()
    tables: dict[str, _Tunable] = {}
    if spread:
        for group in groups:
            if held := [factor.name for factor in group if factor.name in model.factors_by_name]:
                tables[group[0].name] = _Tunable(_dense(group[0]), held, _axis_of(group))
        weights = state_weights(variable, model.evidence[name]) if name in model.evidence else 1.0
        factors = [factor for tunable in tables.values() for factor in tunable.factors]
        solver, beliefs = Solver(model, **budgets), list[Mapping[str, Array]]()
        for side in chosen, ~chosen:
            work = solver.counting(Cases(1, {name: (side * weights)[None]}), factors=factors)
            counts = yield from relayed(
                work, lambda _: Progress(stage=f"Run {len(beliefs) + 2} of 3")
            )
            beliefs.append(counts.tables)
        found = {key: spread * tunable.effects(*beliefs) for key, tunable in tables.items()}
        effects = ShownDict({key: cells for key, cells in found.items() if cells.any()})
    probability = float(belief[position])
    return Sensitivity(name, variable.states[position], probability, effects, tables, whole)


sensitivity = at_once("sensitivity", varying)


def _sharing(model: Model) -> list[list[AnyFactor]]:
    """The factors that have entries to move, in groups that have one table."""
    tunable = (f for f in model.factors if not (f.continuous or isinstance(f, ParityFactor)))
    return list(by_table(tunable).values())


def _dense(factor: AnyFactor) -> Factor:
    try:
        return factor.table
    except LimitError as refusal:
        raise LimitError(f"Sensitivity gives an effect for every cell. {refusal}") from None


def _axis_of(group: Sequence[AnyFactor]) -> int | None:
    """That of their children, if all are conditional alike."""
    axes = {None if f.child is None else f.scope.index(f.child) for f in group}
    return axes.pop() if len(axes) == 1 else None
