"""Messages about continuous variables.

exp(−½ xᵀKx + hᵀx + g) is exp(−½ zᵀMz), with z = (x, 1) and M = [[K, −h], [−hᵀ, −2g]]. A product
is then a sum of matrices, and an integral is a Schur complement. Embedded, M has a row for every
variable of the cluster. Normalised, it has g = 0.

A direction that nothing constrains must come out flat, and not merely very wide. So inside a run
the last column, which would only repeat −h, holds a bound on the rounding in K's diagonal.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sepset.errors import LimitError
from sepset.factor import Array, GaussianFactor
from sepset.passing.algebra import Arithmetic, Frame, Mask, Operands, Sizes, axes_of
from sepset.potentials import Gaussian, Normal
from sepset.wording import listed

_ROUNDING = 1e-15
"""What is left of a number, relative to its size, when it should have cancelled to zero."""


def quadratic_form(factor: GaussianFactor) -> Array:
    form = np.empty((len(factor.scope) + 1,) * 2)
    form[:-1, :-1] = factor.precision
    form[-1, :-1] = form[:-1, -1] = -factor.shift
    form[-1, -1] = -2 * factor.log_scale
    return form


def gaussian_of(scope: tuple[str, ...], form: Array, log_scale: float) -> Gaussian:
    # Arithmetic with 0 makes a copy, and leaves no −0 to be displayed.
    return Gaussian(scope, form[:-1, :-1] + 0.0, 0.0 - form[-1, :-1], log_scale)


@dataclass(frozen=True, eq=False)
class Gaussians:
    """With `integrate` false, variables are maximised out."""

    integrate: bool
    times: np.ufunc = np.add
    one: float = 0.0
    zero: float = -math.inf
    deepest: float = math.inf

    def uniform(self, sizes: Sizes) -> tuple[float, float]:
        return 0.0, 0.0

    def condition(self, values: Array, scope: Sequence[str], fixed: Mapping[str, float]) -> Array:
        """z = Sz′, where S copies the free variables and holds the fixed values. M′ = SᵀMS."""
        free = [axis for axis, name in enumerate(scope) if name not in fixed]
        substitution = np.eye(len(values))[:, [*free, -1]]
        substitution[:-1, -1] = [fixed.get(name, 0.0) for name in scope]
        with np.errstate(all="ignore"):
            conditioned = np.asarray(substitution.T @ values @ substitution)
        if not np.isfinite(conditioned).all():
            seen = listed([name for name in scope if name in fixed])
            raise LimitError(f"The evidence on {seen} is too large: its square overflows.")
        return conditioned

    def log_value(self, values: Array) -> float:
        return -0.5 * float(values[0, 0])

    def permute(self, values: Array, axes: Sequence[int]) -> Array:
        return np.asarray(values[_block(axes)])

    def combine(
        self, frame: Frame, factors: Sequence[tuple[Mask, Array]], bare: Mask, depth: float
    ) -> Operands:
        if not factors and not bare:
            return Operands([], [])
        batch = factors[0][1].shape[-1] if factors else 1
        product = np.zeros((*_square(frame), batch))
        for mask, values in factors:
            product[_block(axes_of(mask))] += values
        product[:-1, -1] = _ROUNDING * np.abs(np.einsum("iib->ib", product)[:-1])
        return Operands([(1 << len(frame.sizes)) - 1], [product])

    def embed(self, frame: Frame, mask: Mask, stored: Array, batch: tuple[int, ...]) -> Array:
        side = mask.bit_count() + 1
        forms = stored.reshape(side, side, *batch)
        if side > len(frame.sizes):
            return forms
        embedded = np.zeros((*_square(frame), *batch))
        embedded[_block(axes_of(mask))] = forms
        return embedded

    def extract(self, frame: Frame, mask: Mask, values: Array, batch: tuple[int, ...]) -> Array:
        shape = (*_square(frame), *batch)
        if values.shape != shape:
            values = np.broadcast_to(values, shape)
        block: Array = values[_block(axes_of(mask))]
        return block.reshape(-1, math.prod(batch))

    def depth(self, values: Array) -> float:
        return 0

    def arithmetic(self, depth: float) -> Arithmetic:
        return self

    def load(self, values: Array) -> Array:
        return values

    def reduce(self, values: Array, axes: tuple[int, ...]) -> Array:
        """∫ exp(−½ zᵀMz) dxₐ = √(2π / Mₐₐ) · exp(−½ zᵀ(M − MₐMₐᵀ / Mₐₐ)z)

        Where Mₐₐ ≤ 0 the integral is infinite, and so is g. If Mₐₐ = 0, the rest is left as it is.
        """
        forms = values.copy()
        diagonal = np.einsum("iib->ib", forms)[:-1]
        rounding = values[:-1, -1] + _ROUNDING * np.abs(diagonal)
        for axis in axes:
            column = forms[:, axis].copy()
            pivot = column[axis]
            ratios = np.where(pivot == 0, 0.0, column / pivot)
            forms -= ratios[:, None] * column
            forms[axis] = forms[:, axis] = 0.0
            width = np.log(pivot / math.tau) if self.integrate else 0.0
            forms[-1, -1] += np.where(pivot > 0, width, -math.inf)
            rounding += ratios[:-1] ** 2 * rounding[axis]
            informed = np.abs(diagonal) > rounding
            diagonal *= informed
            rounding *= informed
        forms[np.abs(forms) < 4 * _ROUNDING * np.abs(values)] = 0.0
        forms[:-1, -1] = rounding
        return forms

    def contract(self, left: Array, right: Array, axes: tuple[int, ...]) -> Array:
        return self.reduce(left + right, axes)

    def normalise(self, values: Array) -> tuple[Array, Array]:
        stored = values.copy()
        stored[-1] = 0.0
        return stored, -0.5 * values[-1]

    def log(self, totals: Array) -> Array:
        return totals

    def changes(self, new: Array, old: Array, depth: float) -> Array:
        """The relative change in K, or the change in h in standard deviations, beyond rounding."""
        side = math.isqrt(len(new))
        new, old = new.reshape(side, side, -1), old.reshape(side, side, -1)
        size = np.maximum(np.abs(new), np.abs(old))
        units = np.sqrt(np.einsum("iib->ib", size))
        units[units == 0] = 1.0
        change = (np.abs(new - old) - 100 * _ROUNDING * size) / (units[:, None] * units)
        change[:, -1] = 0.0
        return np.asarray(change.reshape(side * side, -1))

    def damp(self, new: Array, old: Array, damping: float) -> Array:
        return damping * old + (1 - damping) * new

    def potential(
        self, scope: tuple[str, ...], sizes: Sizes, column: Array, log_scale: float
    ) -> Gaussian:
        return gaussian_of(scope, column.reshape(len(scope) + 1, -1), log_scale)

    def marginals(self, sizes: Sizes, column: Array) -> list[Normal | None]:
        precision, shift = float(column[0]), 0.0 - float(column[2])
        return [Normal(shift / precision, 1 / precision) if precision > 0 else None]


def _square(frame: Frame) -> tuple[int, int]:
    return len(frame.sizes) + 1, len(frame.sizes) + 1


def _block(axes: Sequence[int]) -> tuple[Any, Any]:
    """The index of these variables' rows and columns, and the constant's."""
    rows = np.array([*axes, -1])
    return rows[:, None], rows
