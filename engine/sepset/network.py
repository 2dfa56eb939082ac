"""A model read as a network: an arrow from each parent of a conditional table to its child."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from sepset.errors import ModelError
from sepset.model import AnyFactor, Array, Factor, GaussianFactor, Model, ParityFactor, SparseFactor
from sepset.model.search import path_back, search
from sepset.text.wording import route

Parents: TypeAlias = Mapping[str, Sequence[str]]
Table = TypeVar("Table", bound=AnyFactor)

_ROUNDING = 1e-5
_ROW_ERRORS: WeakKeyDictionary[AnyFactor, dict[str, float]] = WeakKeyDictionary()
"""An edit shares most of its tables with the model before it, so each is summed only once."""


def child_of(factor: AnyFactor) -> str | None:
    """The variable that a factor is marked as the distribution of."""
    if not isinstance(factor, GaussianFactor):
        return factor.child
    explains = factor.recipe and factor.recipe.template in ("prior", "linear") and factor.relation
    return factor.scope[-1] if explains else None


def own_table(model: Model, variable: str) -> AnyFactor | None:
    return next((f for f in model.factors if variable in f.scope and child_of(f) == variable), None)


def is_all_arrows(model: Model) -> bool:
    """Whether it was made as a Bayesian network: each variable has a marked table, and no more."""
    children = [child_of(factor) or "" for factor in model.factors]
    return bool(children) and sorted(children) == sorted(model.sizes)


def parents_of(model: Model) -> Parents:
    """Each variable's parents, by the marked tables. These arrows may form a cycle."""
    parents: dict[str, list[str]] = {name: [] for name in model.sizes}
    for factor in model.factors:
        if child := child_of(factor):
            parents[child] += [name for name in factor.scope if name != child]
    return parents


def cycle_closed_by(parents: Parents, parent: str, child: str) -> list[str]:
    """The cycle that this arrow would make, from its tail round to its tail, or else nothing.

    >>> cycle_closed_by({"A": [], "B": ["A"], "C": ["B"]}, "C", "A")
    ['C', 'A', 'B', 'C']
    """
    ancestors = search([parent], lambda name: parents.get(name, ()))
    return [parent, *path_back(ancestors, child)] if child in ancestors else []


class CycleError(ModelError):
    def __init__(self, cycle: Sequence[str]) -> None:
        super().__init__(f"The arrow {route(cycle[:2])} would close the cycle {route(cycle)}.")
        self.cycle = cycle


def require_no_cycle(parents: Parents, parent: str, child: str) -> None:
    if cycle := cycle_closed_by(parents, parent, child):
        raise CycleError(cycle)


def bayesian_parents(model: Model) -> Parents | None:
    """Each variable's parents if the model is a Bayesian network, marked as one or not.

    Its rows must sum to 1, as nearly as files give them. A variable with no table is uniform.
    """
    tables = peeled(model.factors)
    if len(tables) < len(model.factors) or any(map(has_stray_rows, model.factors)):
        return None
    scopes = {name: factor.scope for name, factor in tables.items()}
    return {name: [n for n in scopes.get(name, ()) if n != name] for name in model.sizes}


def sums_to_one(model: Model) -> bool:
    """Whether the factors multiply to a distribution, which makes Z the evidence's probability."""
    tables = peeled(model.factors)
    is_whole = len(tables) == len(model.factors) == len(model.variables)
    return is_whole and sum(row_error(f, name) for name, f in tables.items()) <= _ROUNDING


def is_table_of(factor: AnyFactor, name: str) -> bool:
    """By its mark, or else by its numbers."""
    if (child := child_of(factor)) or not isinstance(factor, Factor):
        return child == name
    return row_error(factor, name) <= _ROUNDING


def peeled(
    factors: Iterable[Table], belongs: Callable[[Table, str], bool] = is_table_of
) -> dict[str, Table]:
    """Tables by their child, taken from the leaves up: a leaf is in no table but its own.

    This finds the children that nobody marked, and stops short of any directed cycle.
    """
    holders: defaultdict[str, set[Table]] = defaultdict(set)
    for factor in factors:
        for name in factor.scope:
            holders[name].add(factor)
    tables: dict[str, Table] = {}
    pending = list(holders)
    while pending:
        name = pending.pop()
        if len(holders[name]) == 1 and belongs(factor := next(iter(holders[name])), name):
            tables[name] = factor
            for member in factor.scope:
                holders[member].remove(factor)
            pending += factor.scope
    return tables


def has_stray_rows(factor: AnyFactor) -> bool:
    if factor.child is None or row_error(factor, factor.child) <= _ROUNDING:
        return False
    return len((factor if isinstance(factor, SparseFactor) else factor.table).stray_rows()[1]) > 0


def row_error(factor: AnyFactor, child: str) -> float:
    """How far the sums over a variable are from 1."""
    if isinstance(factor, GaussianFactor):
        return abs(factor.relation.rescaling) if factor.relation else np.inf
    errors = _ROW_ERRORS.setdefault(factor, {})
    if child not in errors:
        errors[child] = float(np.abs(_row_totals(factor, child) - 1).max())
    return errors[child]


@np.errstate(over="ignore")
def _row_totals(factor: AnyFactor, child: str) -> Array:
    """Each sum that there is, at least once."""
    if isinstance(factor, ParityFactor):
        return np.asarray(factor.parity.sum())
    if not isinstance(factor, SparseFactor):
        return np.asarray(factor.table.values.sum(factor.scope.index(child)))
    sums = factor.potential.marginal([name for name in factor.scope if name != child])
    return np.append(np.exp(sums.row_logs), [0.0] * (sums.row_count < math.prod(sums.shape)))
