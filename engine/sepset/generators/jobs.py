"""What the generators and the readers of their results have in common.

A generator leaves plain data in `extras["job"]`. Both it and the model may have been edited since,
so a reader trusts neither, and raises `Mismatch` where they disagree.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from sepset.errors import LimitError, ModelError
from sepset.model import (
    AnyFactor,
    Array,
    Factor,
    Json,
    Model,
    Normal,
    ParityFactor,
    Potential,
    Table,
    Variable,
)

MAX_VARIABLES = 50_000
MAX_STATES = 256
PITCH = 200
"""Pixels between neighbouring variables, which leaves room for a factor and for beliefs."""

JobData: TypeAlias = Mapping[str, Json]
Beliefs: TypeAlias = Callable[[str], ArrayLike | None]
"""From a variable's name to its probabilities, or its (mean, variance); None if it has neither."""


class Mismatch(Exception):
    """The job does not describe this model."""


def require_size(count: int, noun: str, most: int = MAX_VARIABLES) -> None:
    if count < 1:
        raise ModelError(f"There are no {noun}.")
    if count > most:
        raise LimitError(f"That makes {count:,} {noun}. The limit is {most:,}.")


def repeated(factor: Factor, name: str, scope: Sequence[str], shared: str | None = None) -> Factor:
    """The same table, without a copy, on other variables."""
    child = scope[-1] if factor.child else None
    return Factor(name, scope, factor.values, child=child, recipe=factor.recipe, shared=shared)


def is_broken(rule: AnyFactor, states: Mapping[str, int | None]) -> bool:
    """Whether a factor is zero at these states, or less than it could be."""
    if isinstance(rule, ParityFactor):
        value = rule.parity[sum([states[bit] or 0 for bit in rule.scope]) % 2]
        return bool(value == 0 or value < rule.parity.max())
    table = rule.potential
    return bool(table.is_zero or table.logs_at(states) < table.logs_at(table.peak()))


def names_in(job: JobData, key: str) -> list[str]:
    """The job's list of names under that key."""
    value = job.get(key)
    if not isinstance(value, list):
        raise Mismatch
    names = [name for name in value if isinstance(name, str)]
    if len(set(names)) < len(value):
        raise Mismatch
    return names


def variables_in(job: JobData, model: Model) -> tuple[list[str], tuple[str, ...]]:
    """The job's variables, and the states that they all have: none, if they are continuous."""
    names = names_in(job, "variables")
    kinds = {variable_of(model, name).states for name in names}
    if len(kinds) != 1:
        raise Mismatch
    return names, kinds.pop()


def variable_of(model: Model, name: str) -> Variable:
    if name not in model.variables_by_name:
        raise Mismatch
    return model.variables_by_name[name]


def marginal(belief: Potential) -> Array | Normal | None:
    """A trace's belief about one variable, in the form that the readers take."""
    if isinstance(belief, Table):
        return belief.probabilities
    return Normal(belief.mean.item(), belief.covariance.item()) if belief.is_proper else None


def stacked(beliefs: Beliefs, names: Sequence[str], states: Sequence[str]) -> Array:
    """(variables, states), or (variables, 2) of mean and variance. A missing belief is NaN."""
    width = len(states) or 2
    rows = np.full((len(names), width), np.nan)
    for row, name in zip(rows, names, strict=True):
        if (belief := beliefs(name)) is not None:
            if np.shape(belief) != (width,):
                raise Mismatch
            row[:] = belief
    return rows


def favourites(probabilities: Array) -> list[int | None]:
    """Each row's likeliest state, or None for a tie or a missing belief."""
    leading = probabilities > probabilities.max(axis=1, keepdims=True) - 1e-9
    clear = leading.sum(axis=1) == 1
    states = leading.argmax(axis=1).tolist()
    return [state if sure else None for state, sure in zip(states, clear, strict=True)]
