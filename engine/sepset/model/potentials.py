"""Messages and beliefs as plain values, with the arithmetic of the textbooks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from sepset.errors import ModelError
from sepset.model.plain import Array
from sepset.model.quadratic import (
    Quadratic,
    covariance_of,
    eliminate,
    from_canonical,
    joined,
    peak_of,
)
from sepset.model.rows import Rows, rows_at
from sepset.model.variable import Variable
from sepset.text.reprs import brief, tabled
from sepset.text.wording import impropriety

States: TypeAlias = Mapping[str, Any]
"""For each variable, a state's position, or an array of them."""


class Normal(NamedTuple):
    """The marginal of a continuous variable."""

    mean: float
    variance: float

    @property
    def deviation(self) -> float:
        return math.sqrt(self.variance)


class Legend(NamedTuple):
    """What a potential is, for showing it: its model's variables, and what its numbers are."""

    variables: Mapping[str, Variable]
    caption: str = ""
    noun: str = "value"
    is_exact: bool = True


@tabled
@brief
@dataclass(frozen=True, eq=False)
class Table:
    """exp(logs + log_scale), with one axis per variable of the scope. A zero is −inf.

    >>> Table(("A",), np.log([1.0, 3.0]), 0.0).probabilities.round(9).tolist()
    [0.25, 0.75]
    """

    scope: tuple[str, ...]
    logs: Array
    log_scale: float = 0.0

    is_dense: ClassVar[bool] = True
    """A `SparseTable` or a `ParityTable` is not. It may be too large for its `logs` to be read."""
    legend: ClassVar[Legend | None] = None
    """An answer or a message has one, from `with_legend`. What is worked out from it has none."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.logs.shape

    @property
    def row_count(self) -> int:
        """How many cells are not zero."""
        return int(np.count_nonzero(self.logs > -math.inf))

    def nonzero(self) -> tuple[Rows, Array]:
        """Those cells' states, of shape (rows, variables), and their logs."""
        cells = np.flatnonzero(self.logs > -math.inf)
        return rows_at(cells, self.shape), self.logs.take(cells)

    def logs_at(self, states: States) -> Array:
        """The logs of some cells, without the scale."""
        return np.asarray(self.logs[tuple([states[name] for name in self.scope])])

    def peak(self) -> dict[str, int]:
        """The positions of the states at which it is largest."""
        best = np.unravel_index(self.logs.argmax(), self.shape)
        return dict(zip(self.scope, map(int, best), strict=True))

    def given(self, fixed: Mapping[str, float]) -> "Table":
        """With some variables put into the states at these positions."""
        index = tuple([int(fixed[name]) if name in fixed else slice(None) for name in self.scope])
        scope = tuple([name for name in self.scope if name not in fixed])
        return Table(scope, np.asarray(self.logs[index]), self.log_scale)

    def scaled(self, log_scale: float) -> "Table":
        """With another `log_scale`."""
        return Table(self.scope, self.logs, log_scale)

    @property
    def is_zero(self) -> bool:
        return bool(self.logs.max() == -math.inf)

    @property
    def probabilities(self) -> Array:
        """The table scaled to sum to 1, or all zeros if it is zero."""
        peak = self.logs.max()
        if peak == -math.inf:
            return np.zeros(self.logs.shape)
        weights = np.exp(self.logs - peak)
        return np.asarray(weights / weights.sum())

    @property
    def unnormalised(self) -> Array:
        """As in a hand calculation. Past the range of a double, read `logs` instead."""
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(self.logs + self.log_scale))

    def reordered(self, scope: Sequence[str]) -> "Table":
        axes = [self.scope.index(name) for name in scope]
        return Table(tuple(scope), self.logs.transpose(axes), self.log_scale)

    @property
    def log_total(self) -> float:
        """The log of the sum of all cells, scale included."""
        peak = float(self.logs.max())
        if peak == -math.inf:
            return peak
        return peak + math.log(np.exp(self.logs - peak).sum()) + self.log_scale

    def normalised(self) -> "Table":
        """Scaled to sum to 1, unless it is zero."""
        total = Table(self.scope, self.logs).log_total
        return Table(self.scope, self.logs - total if total > -math.inf else self.logs)

    def spread_over(self, scope: Sequence[str]) -> Array:
        """The logs on the axes of a wider scope, with length 1 on those that it lacks."""
        axes = [self.scope.index(name) for name in scope if name in self.scope]
        index = tuple([slice(None) if name in self.scope else np.newaxis for name in scope])
        return np.asarray(self.logs.transpose(axes)[index])

    def times(self, others: Sequence["Table"]) -> "Table":
        tables = [self, *others]
        scope = tuple(dict.fromkeys(name for table in tables for name in table.scope))
        logs = np.asarray(sum(table.spread_over(scope) for table in tables))
        return Table(scope, logs, sum(table.log_scale for table in tables))

    def __mul__(self, other: "Potential") -> "Potential":
        return product([self, other])

    def __truediv__(self, other: "Potential") -> "Potential":
        return self * other**-1

    @np.errstate(invalid="ignore")
    def __pow__(self, exponent: float) -> "Table":
        """A zero stays one, whatever the power, and so 0 / 0 = 0."""
        logs = np.where(self.logs > -math.inf, self.logs * exponent, -math.inf)
        return Table(self.scope, logs, self.log_scale * exponent)

    def marginal(self, kept: Sequence[str], reduction: str = "sum") -> "Table":
        """With the other variables summed out, or with "max" maximised out."""
        others = [name for name in self.scope if name not in kept]
        logs = self.reordered([*others, *kept]).logs
        terms = logs.reshape(-1, *logs.shape[len(others) :])
        plus = np.maximum if reduction == "max" else np.logaddexp
        return Table(tuple(kept), np.asarray(plus.reduce(terms)), self.log_scale)


@tabled
@brief
@dataclass(frozen=True, eq=False)
class Gaussian:
    """exp(−½ xᵀKx + hᵀx + g): K is the `precision`, h the `shift`, g the `log_scale`.

    Those three are for reading. One that inference made also keeps the `source` that they were
    rounded from, and takes its mean and covariance from that.

    >>> Gaussian(("x",), np.array([[4.0]]), np.array([2.0])).mean.tolist()
    [0.5]
    """

    scope: tuple[str, ...]
    precision: Array
    shift: Array
    log_scale: float = 0.0
    source: Quadratic | None = field(default=None, repr=False, kw_only=True)

    legend: ClassVar[Legend | None] = None

    @staticmethod
    def of(quadratic: Quadratic) -> "Gaussian":
        with np.errstate(all="ignore"):
            whole = quadratic.multiplied_out()[..., 0]
        # Arithmetic with 0 leaves no −0 to be displayed.
        numbers = whole[:-1, :-1] + 0.0, 0.0 - whole[-1, :-1], 0.0 - whole.item(-1) / 2
        return Gaussian(quadratic.scope, *numbers, source=quadratic)

    @property
    @np.errstate(all="ignore")
    def quadratic(self) -> Quadratic:
        if self.source is None:
            return from_canonical(self.scope, self.precision, self.shift, self.log_scale)
        return self.source._replace(scope=self.scope)

    @cached_property
    @np.errstate(all="ignore")
    def _squares(self) -> Array:
        return eliminate(self.quadratic, len(self.scope))[0]

    @property
    def is_proper(self) -> bool:
        """Whether it can be normalised: K is positive definite by more than rounding."""
        return all(weight > 0 for weight in self._squares[:, -1, 0].tolist())

    @property
    def is_indefinite(self) -> bool:
        """Whether K is negative along some direction, in which the function then grows."""
        if self.is_proper or self.quadratic.matrix is None:
            return False
        roots = np.sqrt(np.abs(self.precision.diagonal()))
        roots[roots == 0] = 1.0
        scaled = np.nan_to_num(self.precision / np.outer(roots, roots))
        return bool((self._squares[:, -1] < 0).any() or np.linalg.eigvalsh(scaled)[0] < -1e-12)

    @property
    def covariance(self) -> Array:
        return covariance_of(self._proper_squares())

    @property
    def mean(self) -> Array:
        return peak_of(self._proper_squares())[:, 0] + 0.0

    @property
    def normals(self) -> list[Normal]:
        """Each variable's own marginal."""
        if len(self.scope) == 1:
            [[_, offset, weight]] = self._proper_squares()[..., 0].tolist()
            return [Normal(0.0 - offset, 1 / weight)]
        return list(map(Normal, self.mean.tolist(), self.covariance.diagonal().tolist()))

    def _proper_squares(self) -> Array:
        if not self.is_proper:
            raise ModelError(f"There is {impropriety(self.scope, self.is_indefinite)}.")
        return self._squares

    def reordered(self, scope: Sequence[str]) -> "Gaussian":
        axes = [self.scope.index(name) for name in scope]
        numbers = self.precision[np.ix_(axes, axes)], self.shift[axes], self.log_scale
        source = self.source and joined([self.quadratic], tuple(scope))
        return Gaussian(tuple(scope), *numbers, source=source)

    @np.errstate(all="ignore")
    def normalised(self) -> "Gaussian":
        """Scaled to peak at 1, as it may have no integral."""
        return Gaussian.of(eliminate(self.quadratic, 0)[1]._replace(constant=np.zeros(1)))

    def __mul__(self, other: "Potential") -> "Potential":
        return product([self, other])

    def __truediv__(self, other: "Potential") -> "Potential":
        return self * other**-1

    def __pow__(self, exponent: float) -> "Gaussian":
        """A negative power is no sum of squares, so it has only the digits of K, h and g."""
        if exponent >= 0:
            return Gaussian.of(self.quadratic.power(exponent))
        numbers = exponent * self.precision, exponent * self.shift, exponent * self.log_scale
        return Gaussian(self.scope, *numbers)

    @np.errstate(all="ignore")
    def marginal(self, kept: Sequence[str], reduction: str = "sum") -> "Gaussian":
        """With the others integrated or maximised out. A flat one adds nothing to the scale."""
        others = [name for name in self.scope if name not in kept]
        squares, rest = eliminate(self.reordered([*others, *kept]).quadratic, len(others))
        widths = [math.log(math.tau / weight) / 2 for weight in squares[:, -1, 0] if weight > 0]
        return Gaussian.of(rest.scaled(math.fsum(widths) if reduction == "sum" else 0.0))


@brief
@dataclass(frozen=True, eq=False)
class PointMass(Gaussian):
    """The belief about an observed continuous variable. Read only its mean and covariance."""

    value: float = 0.0

    @classmethod
    def at(cls, variable: str, value: float) -> "PointMass":
        return cls((variable,), np.full((1, 1), math.inf), np.zeros(1), value=value)

    @property
    def is_proper(self) -> bool:
        return True

    @property
    def normals(self) -> list[Normal]:
        return [Normal(self.value, 0.0)]

    @property
    def covariance(self) -> Array:
        return np.zeros((1, 1))

    @property
    def mean(self) -> Array:
        return np.array([self.value])


Potential: TypeAlias = Table | Gaussian
Marginal: TypeAlias = Array | Normal


def with_legend(fresh: Potential, legend: Legend) -> Potential:
    """It must have been made for this answer, as it is not copied."""
    object.__setattr__(fresh, "legend", legend)
    return fresh


def unit(variables: Sequence[Variable]) -> Potential:
    """The constant 1, as a function of these variables."""
    scope = tuple(variable.name for variable in variables)
    if any(variable.continuous for variable in variables):
        return Gaussian.of(joined([], scope))
    return Table(scope, np.zeros([len(variable.states) for variable in variables]))


def _product_of(tables: Sequence[Table]) -> Table:
    """The widest table that is not dense gives the product its form."""
    widths = [-1 if table.is_dense else len(table.scope) for table in tables]
    leader = widths.index(max(widths))
    return tables[leader].times([*tables[:leader], *tables[leader + 1 :]])


def product_over(sizes: Mapping[str, int], tables: Sequence[Table]) -> Table:
    """The product, as a function of all these variables, though some may be in no table."""
    held = {name for table in tables for name in table.scope}
    ones = [Table((name,), np.zeros(size)) for name, size in sizes.items() if name not in held]
    return _product_of([*tables, *ones] or [Table((), np.zeros(()))]).reordered(tuple(sizes))


def product(potentials: Sequence[Potential]) -> Potential:
    """Tables multiply cell by cell, and Gaussians add their K, h and g.

    A potential of no variables is a mere number, which goes with either kind.
    """
    scope = tuple(dict.fromkeys(name for potential in potentials for name in potential.scope))
    tables = [potential for potential in potentials if isinstance(potential, Table)]
    gaussians = [potential for potential in potentials if isinstance(potential, Gaussian)]
    if tables and not any(gaussian.scope for gaussian in gaussians):
        return (
            _product_of(tables)
            .reordered(scope)
            .scaled(sum(potential.log_scale for potential in potentials))
        )
    if any(table.scope for table in tables):
        raise ModelError("A product can't mix discrete and continuous variables.")
    whole = joined([gaussian.quadratic for gaussian in gaussians], scope)
    return Gaussian.of(whole.scaled(sum(table.log_total for table in tables)))
