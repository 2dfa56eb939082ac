"""The parts of a Bayesian network that can't matter: Σ over x of P(x | parents) = 1."""

from collections.abc import Callable, Iterable

from sepset.model import AnyFactor, Factor, Model
from sepset.network import peeled, row_error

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
    def goes(factor: AnyFactor, name: str) -> bool:
        is_its_table = isinstance(factor, Factor) and factor.child == name
        return is_its_table and may_go(name) and row_error(factor, name) <= _ROUNDING

    return [factor.table for factor in peeled(factors, goes).values()]


def without_barren(model: Model, kept: Iterable[str]) -> Model:
    """The same Z, and the same joint of the `kept` variables."""
    if not (barren := barren_tables(model, kept)):
        return model
    children, dropped = {table.child for table in barren}, set(barren)
    variables = [variable for variable in model.variables if variable.name not in children]
    return Model(variables, [f for f in model.factors if f not in dropped], model.evidence)
