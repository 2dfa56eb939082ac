"""The parts of a Bayesian network that can't matter: Σ over x of P(x | parents) = 1."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from sepset.model import AnyFactor, Factor, Model

_ROUNDING = 1e-14
"""A row that misses 1 by more than this is a weight on the parents, however slight."""


def barren_tables(model: Model, kept: Iterable[str]) -> list[Factor]:
    """The conditional tables that sum away to 1, children first.

    Their children are not `kept` and not observed, and no factor that stays mentions them.

    >>> from sepset import Variable
    >>> tables = [Factor("a", "A", [1, 0], child="A"), Factor("b", "AB", [1, 0, 0, 1], child="B")]
    >>> [table.name for table in barren_tables(Model(map(Variable, "AB"), tables), ["A"])]
    ['b']
    """
    staying = {*kept, *model.evidence}
    return summing_away(model.factors, lambda name: name not in staying)


def summing_away(factors: Iterable[AnyFactor], may_go: Callable[[str], bool]) -> list[Factor]:
    """Take away, again and again, a conditional table that alone mentions its child."""
    holders: defaultdict[str, dict[AnyFactor, None]] = defaultdict(dict)
    for factor in factors:
        for name in factor.scope:
            holders[name][factor] = None
    waiting, barren = list(holders), []
    while waiting:
        name = waiting.pop()
        if len(holders[name]) == 1 and may_go(name):
            [factor] = holders[name]
            if isinstance(factor, Factor) and factor.child == name and _sums_to_one(factor, name):
                barren.append(factor)
                for other in factor.scope:
                    del holders[other][factor]
                waiting += factor.scope
    return barren


def without_barren(model: Model, kept: Iterable[str]) -> Model:
    """The same Z, and the same joint of the `kept` variables."""
    if not (barren := barren_tables(model, kept)):
        return model
    children, dropped = {table.child for table in barren}, set(barren)
    variables = [variable for variable in model.variables if variable.name not in children]
    return Model(variables, [f for f in model.factors if f not in dropped], model.evidence)


@np.errstate(over="ignore")
def _sums_to_one(table: Factor, child: str) -> bool:
    totals = np.add.reduce(table.values, table.scope.index(child))
    return bool(np.abs(totals - 1).max() <= _ROUNDING)
