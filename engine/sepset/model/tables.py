"""The factor that is a dense table."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sepset.errors import LimitError, ModelError
from sepset.factor import Recipe
from sepset.model.factors import AnyFactor
from sepset.model.labels import Level, levels_of, placed_by_labels
from sepset.model.plain import Array
from sepset.model.sharing import interned
from sepset.model.variable import Variable

_LARGEST_LOG = 700
"""A double holds e to this power, and its reciprocal."""
_ROUNDING_PER_STATE, _MOST_ROUNDING = 0.0005, 0.005
"""Files give probabilities to about three decimals."""


@dataclass(frozen=True, init=False, eq=False)
class Factor(AnyFactor):
    """A table of non-negative numbers, with one axis per variable of the scope.

    `child` marks the table as that variable's conditional distribution. Factors with the same
    `shared` name have one table between them, and are edited together. `levels` are the labels of
    values that came from pandas, until a model has put them in the order of its states.

    >>> Factor("f", ["A", "B"], [[1, 2], [3, 4]]).values.shape
    (2, 2)
    """

    values: Array
    child: str | None
    shared: str | None
    levels: tuple[Level, ...] = field(init=False, repr=False)

    described = "a table"
    array_keys = ("values",)
    text_keys = ("child", "shared")

    def __init__(
        self,
        name: Hashable,
        scope: Iterable[Hashable],
        values: ArrayLike,
        *,
        child: str | None = None,
        recipe: Recipe | None = None,
        shared: str | None = None,
    ) -> None:
        super().__init__(name, scope, recipe)
        vars(self).update(values=self._non_negative(values), levels=levels_of(values))
        self._mark(child, shared)

    @property
    def table(self) -> "Factor":
        return self

    def arrays(self) -> dict[str, Array]:
        return {"values": self.values.ravel()}

    def fitted(self, shape: tuple[int, ...], variables: Mapping[str, Variable]) -> "Factor":
        """Labelled values are put in the order of the states, and flat ones folded into shape."""
        values, owner = self.values, f"Factor {self.name!r}"
        if values.shape == shape and not self.levels:
            return self
        if self.levels and values.size:
            scope = [variables[name] for name in self.scope]
            values = self._frozen(placed_by_labels(values, self.levels, scope, owner))
        if values.ndim > 1 and values.shape != shape:
            raise ModelError(f"{owner} has shape {values.shape}, but needs {shape}.")
        if values.size != math.prod(shape):
            raise ModelError(f"{owner} has {values.size} values, but needs {math.prod(shape)}.")
        return self._with(values=interned(values.reshape(shape), np.asarray), levels=())

    def reordered(self, scope: Sequence[str]) -> "Factor":
        return Factor(self.name, scope, self.values.transpose([*map(self.scope.index, scope)]))

    def power(self, exponent: float) -> "Factor":
        possible = self.values > 0
        values = np.zeros_like(self.values)
        owner = f"To the power {exponent:g}, the values of factor {self.name!r}"
        values[possible], _ = centred(exponent * np.log(self.values[possible]), owner)
        return Factor(self.name, self.scope, values)

    def stray_rows(self) -> tuple[NDArray[np.intp], Array]:
        """The parents' states, and the total, of each conditional row that clearly misses 1."""
        if self.child is None:
            return np.empty((0, 0), np.intp), np.empty(0)
        axis = self.scope.index(self.child)
        with np.errstate(over="ignore"):
            totals = np.asarray(self.values.sum(axis))
        astray = misses_one(totals, self.values.shape[axis])
        return np.argwhere(astray), totals[astray]


def misses_one(totals: Array, states: int) -> NDArray[np.bool_]:
    """Which sums over this many states are further from 1 than rounding explains."""
    return np.abs(totals - 1) > min(_ROUNDING_PER_STATE * states, _MOST_ROUNDING) + 1e-12


def centred(logs: Array, owner: str) -> tuple[Array, float]:
    """exp(logs − middle), and that middle, which leaves the most room on both sides."""
    lowest, highest = (float(logs.min()), float(logs.max())) if logs.size else (0.0, 0.0)
    if highest - lowest > 2 * _LARGEST_LOG:
        raise LimitError(f"{owner} are too far apart for floating point.")
    return np.exp(logs - (lowest + highest) / 2), (lowest + highest) / 2
