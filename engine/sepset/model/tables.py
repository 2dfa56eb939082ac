"""The factor that is a dense table."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sepset.errors import LimitError, ModelError
from sepset.factor import Recipe
from sepset.limits import MAX_LOG
from sepset.model import plain
from sepset.model.factors import AnyFactor
from sepset.model.labels import Level, levels_of, placed_by_labels
from sepset.model.plain import Array
from sepset.model.sharing import interned
from sepset.model.variable import Variable
from sepset.text.reprs import abridged, brief, tabled

_MOST_PARTS = 1000
_ROUNDING_PER_STATE, _MOST_ROUNDING = 0.0005, 0.005
"""Files give probabilities to about three decimals."""


@brief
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
    levels: tuple[Level, ...] = field(repr=False)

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
        levels: tuple[Level, ...] = (),
    ) -> None:
        super().__init__(name, scope, recipe)
        vars(self).update(values=self._non_negative(values), levels=levels_of(values) or levels)
        self._mark(child, shared)

    @staticmethod
    def from_logs(
        name: Hashable, scope: Iterable[Hashable], logs: ArrayLike, *, child: str | None = None
    ) -> "Factor | FactorProduct":
        """exp(logs), with a zero for −inf. Past e^±700, it takes several factors to hold that.

        >>> Factor.from_logs("f", "A", [0, -math.inf]).values.tolist()
        [1.0, 0.0]
        >>> [part.name for part in Factor.from_logs("f", "A", [800, 799])]
        ['f', 'f scale 1', 'f scale 2']
        """
        numbers = plain.floats(logs, f"Factor {name!r}")
        return _exponential(Factor(name, scope, [], child=child), numbers, levels_of(logs))

    @staticmethod
    def from_frame(
        name: Hashable,
        frame: Any,
        scope: Iterable[Hashable] | None = None,
        *,
        value: Hashable | None = None,
        child: Hashable | None = None,
        fill: float | None = None,
        logs: bool = False,
    ) -> "Factor | FactorProduct":
        """The table in a DataFrame or a Series, placed by its labels.

        A long frame has a column or an index level for each variable, and one column of numbers,
        the `value`. In a wide one, the columns are a variable's states. `child` or `scope` names
        that variable, if pandas does not. `fill` stands in for what is missing. With `logs`, the
        numbers are as for `from_logs`.
        """
        from sepset.model.frames import read_frame

        owner = f"Factor {name!r}"
        names = None if scope is None else plain.texts(scope, f"The scope of factor {name!r}")
        value, child = (n if n is None else plain.text(n, "A column") for n in (value, child))
        gap = math.nan if fill is None else float(plain.floats(fill, "The fill"))
        if gap == math.inf or (gap < 0 and not logs):
            raise ModelError(f"{owner} can't be filled with {gap:g}.")
        numbers, levels = read_frame(frame, names, value, child, gap, owner)
        blank = Factor(name, [level.name for level in levels], [], child=child)
        if logs:
            return _exponential(blank, numbers, levels)
        return blank._with(values=blank._non_negative(numbers), levels=levels)

    @property
    def table(self) -> "Factor":
        return self

    def arrays(self) -> dict[str, Array]:
        return {"values": self.values.ravel()}

    def fitted(self, shape: tuple[int, ...], variables: Mapping[str, Variable]) -> "Factor":
        """Labelled values are put in the order of the states, and flat ones folded into shape."""
        if self.values.shape == shape and not self.levels:
            return self
        values, owner = self.values, f"Factor {self.name!r}"
        if self.levels and values.size:
            scope = [variables[name] for name in self.scope]
            values = self._frozen(placed_by_labels(values, self.levels, scope, owner))
        if values.ndim > 1 and values.shape != shape:
            raise ModelError(f"{owner} has shape {values.shape}, but needs {shape}.")
        if values.size != math.prod(shape):
            raise ModelError(f"{owner} has {values.size} values, but needs {math.prod(shape)}.")
        return self._with(values=interned(values.reshape(shape), np.asarray), levels=())

    def reordered(self, scope: Sequence[str]) -> "Factor":
        axes = [*map(self.scope.index, scope)]
        moved = [level._replace(axis=axes.index(level.axis)) for level in self.levels]
        levels = tuple(sorted(moved, key=lambda level: level.axis))
        return Factor(self.name, scope, self.values.transpose(axes), levels=levels)

    def power(self, exponent: float) -> "Factor":
        if self.levels:
            raise ModelError(f"Factor {self.name!r} has labels, so put it in a model first.")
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


@tabled
class FactorProduct(tuple[Factor, ...]):
    """One function as several factors, since no table could hold it. A model takes them all."""

    def __repr__(self) -> str:
        return f"FactorProduct({abridged([factor.name for factor in self])})"


def _exponential(blank: Factor, logs: Array, levels: tuple[Level, ...]) -> Factor | FactorProduct:
    """exp(logs) = exp((logs − middle) / k)ᵏ · exp(middle / m)ᵐ, with each part in range."""
    if not (logs < math.inf).all():
        raise ModelError(f"Factor {blank.name!r} has a log that is +inf or not a number.")
    fill = levels[0].fill if levels else None
    finite = np.append(logs, math.nan if fill is None else fill)
    finite = finite[np.isfinite(finite)]

    def part(middle: float, count: int, **others: object) -> Factor:
        filled = fill if fill is None else math.exp((fill - middle) / count)
        labels = tuple(level._replace(fill=filled) for level in levels)
        values = blank._frozen(np.exp((logs - middle) / count))
        return blank._with(values=values, levels=labels, **others)

    if (furthest := np.abs(finite).max(initial=0)) <= MAX_LOG:
        return part(0, 1)
    if furthest > _MOST_PARTS * MAX_LOG:
        raise LimitError(
            f"Factor {blank.name!r} has a log beyond ±{_MOST_PARTS * MAX_LOG:,}, which is the"
            " limit. For a zero, give -inf. Or subtract a constant, which changes only log Z."
        )
    middle = float(finite.max() + finite.min()) / 2
    roots = max(math.ceil((finite.max() - middle) / MAX_LOG), 1)
    if roots > 1 and len(blank.scope) > 1:
        # Its parts would make a loop, round which messages would count it again and again.
        raise LimitError(
            f"Factor {blank.name!r} has logs more than {2 * MAX_LOG:,} apart, which no table"
            " can hold. For a cell that is ruled out, give -inf."
        )
    scales = math.ceil(abs(middle) / MAX_LOG)
    names = [blank.name, *(f"{blank.name} part {n}" for n in range(2, roots + 1))]
    root = part(middle, roots, child=None)
    return FactorProduct(
        [root._with(name=name) for name in names]
        + [
            Factor(f"{blank.name} scale {n + 1}", (), math.exp(middle / scales))
            for n in range(scales)
        ]
    )


def misses_one(totals: Array, states: int) -> NDArray[np.bool_]:
    """Which sums over this many states are further from 1 than rounding explains."""
    return np.abs(totals - 1) > min(_ROUNDING_PER_STATE * states, _MOST_ROUNDING) + 1e-12


def centred(logs: Array, owner: str) -> tuple[Array, float]:
    """exp(logs − middle), and that middle, which leaves the most room on both sides."""
    lowest, highest = (float(logs.min()), float(logs.max())) if logs.size else (0.0, 0.0)
    if highest - lowest > 2 * MAX_LOG:
        raise LimitError(f"{owner} are too far apart for floating point.")
    return np.exp(logs - (lowest + highest) / 2), (lowest + highest) / 2
