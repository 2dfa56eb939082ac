"""Messages and beliefs as plain values, for reading and display."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from sepset.errors import ModelError
from sepset.factor import Array
from sepset.wording import listed


class Normal(NamedTuple):
    """The marginal of a continuous variable."""

    mean: float
    variance: float


@dataclass(frozen=True, eq=False)
class Table:
    """exp(logs + log_scale), with one axis per variable of the scope. A zero is −inf.

    >>> Table(("A",), np.log([1.0, 3.0]), 0.0).probabilities.round(9).tolist()
    [0.25, 0.75]
    """

    scope: tuple[str, ...]
    logs: Array
    log_scale: float = 0.0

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


@dataclass(frozen=True, eq=False)
class Gaussian:
    """exp(−½ xᵀKx + hᵀx + g): K is the `precision`, h the `shift`, g the `log_scale`.

    >>> Gaussian(("x",), np.array([[4.0]]), np.array([2.0])).mean.tolist()
    [0.5]
    """

    scope: tuple[str, ...]
    precision: Array
    shift: Array
    log_scale: float = 0.0

    @property
    def is_proper(self) -> bool:
        """Whether it can be normalised: K is positive definite by more than rounding."""
        diagonal = self.precision.diagonal()
        if not (diagonal > 0).all():
            return False
        if len(diagonal) < 2:
            return True
        correlations = self.precision / np.outer(np.sqrt(diagonal), np.sqrt(diagonal))
        return bool(np.linalg.eigvalsh(correlations)[0] > 1e-14)

    @property
    def covariance(self) -> Array:
        if not self.is_proper:
            raise ModelError(f"There is too little information about {listed(self.scope)}.")
        return np.asarray(np.linalg.inv(self.precision), dtype=np.float64)

    @property
    def mean(self) -> Array:
        return self.covariance @ self.shift

    def reordered(self, scope: Sequence[str]) -> "Gaussian":
        axes = [self.scope.index(name) for name in scope]
        precision = self.precision[np.ix_(axes, axes)]
        return Gaussian(tuple(scope), precision, self.shift[axes], self.log_scale)


@dataclass(frozen=True, eq=False)
class PointMass(Gaussian):
    """The belief about an observed continuous variable. Read only its mean and covariance."""

    value: float = 0.0

    @classmethod
    def at(cls, variable: str, value: float) -> "PointMass":
        return cls((variable,), np.full((1, 1), math.inf), np.zeros(1), value=value)

    @property
    def mean(self) -> Array:
        return np.array([self.value])


Potential: TypeAlias = Table | Gaussian
Marginal: TypeAlias = Array | Normal
