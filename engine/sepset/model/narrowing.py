"""A model with some of its states left out, and the way back to the whole."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sepset import limits
from sepset.model.cost import SMALL
from sepset.model.factors import AnyFactor
from sepset.model.model import Model
from sepset.model.parity import ParityFactor
from sepset.model.plain import Array
from sepset.model.potentials import Table
from sepset.model.rows import state_type
from sepset.model.sparse import SparseFactor, SparseTable
from sepset.model.tables import Factor
from sepset.model.variable import Likelihood, Observation, Variable, state_weights

IMPOSSIBLE = Model([], [Factor("impossible", (), 0.0)])


@dataclass(frozen=True, eq=False)
class Narrowed:
    """On the states that are `kept`, the product of the `whole` is exp(log_scale) times `model`'s.

    `kept` has positions among the whole's states, for each discrete variable. A variable with only
    one is not in `model`. The others keep their names, and so do their states.
    """

    whole: Model
    model: Model
    kept: Mapping[str, Sequence[int]]
    log_scale: float = 0.0

    @cached_property
    def fixed(self) -> Mapping[str, int]:
        return {name: states[0] for name, states in self.kept.items() if len(states) == 1}

    def further(self, kept: Mapping[str, Sequence[int]]) -> "Narrowed":
        """With only these of the states that are left, by their positions in `model`."""
        return self.then(narrowed(self.model, kept))

    def then(self, inner: "Narrowed") -> "Narrowed":
        """This, followed by a narrowing of its `model`."""
        left = {name: [self.kept[name][at] for at in some] for name, some in inner.kept.items()}
        scale = self.log_scale + inner.log_scale
        return Narrowed(self.whole, inner.model, {**self.kept, **left}, scale)

    def widened(self, name: str, probabilities: Array | float = 1.0) -> Array:
        """A number for each state that was kept, among zeros for the others."""
        wide = np.zeros(self.whole.sizes[name])
        wide[list(self.kept[name])] = probabilities
        return wide

    def widened_assignment(self, states: Mapping[str, str | float]) -> dict[str, str | float]:
        return {
            name: variable.states[self.fixed[name]] if name in self.fixed else states[name]
            for name, variable in self.whole.variables_by_name.items()
        }

    def widened_table(self, table: Table, scope: Sequence[str]) -> Table:
        """A table of `model`, over the whole's states, and with any fixed variables put back."""
        sizes = tuple([self.whole.sizes[name] for name in scope])
        if table.scope == tuple(scope) and table.shape == sizes:
            return table
        rows, logs = table.nonzero()
        wide = np.empty((len(rows), len(scope)), state_type(sizes), order="F")
        for axis, name in enumerate(scope):
            at = rows[:, table.scope.index(name)] if name in table.scope else 0
            wide[:, axis] = np.take(self.kept[name], at)
        widened = SparseTable(tuple(scope), sizes, wide, logs, table.log_scale)
        is_small = math.prod(sizes) <= SMALL and len(sizes) <= limits.MAX_SCOPE
        return Table(widened.scope, widened.logs, table.log_scale) if is_small else widened


def narrowed(model: Model, kept: Mapping[str, Sequence[int]] = {}) -> Narrowed:
    """Keep these states, in rising order, of the variables named. Evidence must allow each.

    >>> model = Model([Variable("A"), Variable("B", 3)], [Factor("f", "AB", [1, 2, 3, 4, 5, 6])])
    >>> narrowed(model, {"A": [1], "B": [0, 2]}).model.factor("f").values.tolist()
    [4.0, 6.0]
    """
    every = {name: kept.get(name, range(size)) for name, size in model.sizes.items() if size}
    cut = {n: some for n, some in every.items() if len(some) < max(model.sizes[n], 2)}
    if not cut:
        return Narrowed(model, model, every)
    variables = [
        _with_states(variable, cut[name]) if name in cut else variable
        for name, variable in model.variables_by_name.items()
        if variable.continuous or len(every[name]) > 1
    ]
    factors = [f if cut.keys().isdisjoint(f.scope) else _cut(f, cut) for f in model.factors]
    evidence: dict[str, Observation] = {}
    log_scale = 0.0
    for name, seen in model.evidence.items():
        if name not in cut:
            evidence[name] = seen
            continue
        weights = np.take(state_weights(model.variable(name), seen), cut[name])
        if len(weights) == 1:
            log_scale += math.log(weights[0])
        elif (weights != 1).any():
            evidence[name] = Likelihood(weights)
    return Narrowed(model, Model(variables, factors, evidence), every, log_scale)


def _with_states(variable: Variable, kept: Sequence[int]) -> Variable:
    return Variable(variable.name, [variable.states[at] for at in kept], label=variable.label)


def _cut(factor: AnyFactor, kept: Mapping[str, Sequence[int]]) -> AnyFactor:
    fixed = {name: kept[name][0] for name in factor.scope if len(kept.get(name, ())) == 1}
    scope = [name for name in factor.scope if name not in fixed]
    if isinstance(factor, ParityFactor):
        return ParityFactor(factor.name, scope, np.roll(factor.parity, sum(fixed.values())))
    if isinstance(factor, SparseFactor):
        rows, is_kept = factor.rows.astype(np.int32), np.ones(len(factor.rows), bool)
        for name, size, column in zip(factor.scope, factor.sizes, rows.T, strict=True):
            if name in kept:
                places = np.full(size, -1)
                places[list(kept[name])] = range(len(kept[name]))
                column[:] = places.take(column)
                is_kept &= column >= 0
        rows = rows[is_kept][:, [*map(factor.scope.index, scope)]]
        return SparseFactor(factor.name, scope, rows, factor.weights[is_kept])
    values = factor.table.values
    for axis, name in reversed(list(enumerate(factor.scope))):
        if name in kept:
            values = values.take(fixed.get(name, kept[name]), axis)
    return Factor(factor.name, scope, values)
