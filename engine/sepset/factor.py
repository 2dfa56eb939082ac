"""Factors: the tables and Gaussian functions whose product is the model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sepset.errors import ModelError
from sepset.names import require_distinct

Array: TypeAlias = NDArray[np.float64]


class Recipe(NamedTuple):
    """The template and parameters that a factor's numbers came from. Inference never reads it."""

    template: str
    parameters: Mapping[str, float]


@dataclass(frozen=True, slots=True, init=False, eq=False)
class Factor:
    """A table of non-negative numbers, with one axis per variable of the scope.

    `child` marks the table as that variable's conditional distribution. Factors with the same
    `shared` name have one table between them, and are edited together.

    >>> Factor("f", ["A", "B"], [[1, 2], [3, 4]]).values.shape
    (2, 2)
    """

    name: str
    scope: tuple[str, ...]
    values: Array
    child: str | None
    recipe: Recipe | None
    shared: str | None

    def __init__(
        self,
        name: str,
        scope: Iterable[str],
        values: ArrayLike,
        *,
        child: str | None = None,
        recipe: Recipe | None = None,
        shared: str | None = None,
    ) -> None:
        variables = _checked_scope(name, scope)
        table = _frozen_numbers(name, values)
        if table.size and table.min() < 0:
            raise ModelError(f"Factor {name!r} has the negative value {table.min():g}.")
        if child is not None and child not in variables:
            raise ModelError(f"The child {child!r} of factor {name!r} is not in its scope.")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "scope", variables)
        object.__setattr__(self, "values", table)
        object.__setattr__(self, "child", child)
        object.__setattr__(self, "recipe", recipe)
        object.__setattr__(self, "shared", shared)


@dataclass(frozen=True, slots=True, init=False, eq=False)
class GaussianFactor:
    """exp(−½ xᵀKx + hᵀx + g): K is the `precision`, h the `shift`, g the `log_scale`.

    K is symmetric and may be singular.
    """

    name: str
    scope: tuple[str, ...]
    precision: Array
    shift: Array
    log_scale: float
    recipe: Recipe | None

    def __init__(
        self,
        name: str,
        scope: Iterable[str],
        precision: ArrayLike,
        shift: ArrayLike,
        log_scale: float = 0.0,
        *,
        recipe: Recipe | None = None,
    ) -> None:
        variables = _checked_scope(name, scope)
        size = len(variables)
        matrix, vector = _frozen_numbers(name, precision), _frozen_numbers(name, shift)
        if size == matrix.size == 0:
            matrix = matrix.reshape(0, 0)
        if matrix.shape != (size, size) or vector.shape != (size,):
            raise ModelError(
                f"Factor {name!r} needs a {size} by {size} precision and a shift of length {size}."
            )
        if (np.abs(matrix - matrix.T) > 1e-12 * np.abs(matrix).max(initial=0)).any():
            raise ModelError(f"The precision of factor {name!r} is not symmetric.")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "scope", variables)
        object.__setattr__(self, "precision", matrix)
        object.__setattr__(self, "shift", vector)
        object.__setattr__(self, "log_scale", float(_frozen_numbers(name, log_scale)))
        object.__setattr__(self, "recipe", recipe)


AnyFactor: TypeAlias = Factor | GaussianFactor


def _checked_scope(name: str, scope: Iterable[str]) -> tuple[str, ...]:
    if not name:
        raise ModelError("A factor needs a name.")
    variables = tuple(scope)
    require_distinct(variables, f"Factor {name!r}", "variable")
    return variables


def _frozen_numbers(name: str, values: ArrayLike) -> Array:
    """A read-only array. One that is read-only already is shared, so undo costs no copies."""
    shareable = isinstance(values, np.ndarray) and not values.flags.writeable
    try:
        numbers = np.array(values, dtype=np.float64, copy=None if shareable else True)
    except (TypeError, ValueError, OverflowError):
        raise ModelError(f"The values of factor {name!r} are not an array of numbers.") from None
    if not np.isfinite(numbers).all():
        raise ModelError(f"Factor {name!r} has a value that is infinite or not a number.")
    numbers.flags.writeable = False
    return numbers
