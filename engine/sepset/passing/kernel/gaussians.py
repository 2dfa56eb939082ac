"""Messages about continuous variables. `model/quadratic.py` has their arithmetic.

Stored, a potential is a packed quadratic, and normalised, it has no constant. Embedded, it is a
tuple of quadratics over the cluster's axes, which are multiplied only when something is reduced.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.errors import LimitError
from sepset.model import Array, Gaussian, Normal
from sepset.model.quadratic import Quadratic, eliminate, joined, packed, peak_of, unpacked
from sepset.model.squares import EPSILON
from sepset.passing.kernel.algebra import Arithmetic, Frame, Mask, Operands, Sizes, axes_of
from sepset.passing.kernel.state import Index, columns
from sepset.text.wording import listed

Parts: TypeAlias = tuple[Quadratic, ...]

_FEW_EDGES = 6
"""Up to here, each edge of a bundle simply gets a copy of all the others' rows."""


class _Reduced(tuple[Quadratic]):
    """One part, already in the form in which it is stored."""


@dataclass(frozen=True, eq=False)
class Gaussians:
    """The algebra of Gaussians. With `integrate` false, variables are maximised out."""

    continuous = True

    integrate: bool
    one: float = 0.0
    unit: Parts = ()
    zero: float = -math.inf
    deepest: float = math.inf

    def uniform(self, sizes: Sizes) -> tuple[float, float]:
        return 0.0, 0.0

    @np.errstate(all="ignore")
    def condition(self, values: Array, scope: Sequence[str], fixed: Mapping[str, float]) -> Array:
        conditioned = _trimmed(unpacked(values[:, None], tuple(scope))).given(fixed)
        if not np.isfinite(conditioned.multiplied_out()).all():
            seen = listed([name for name in scope if name in fixed])
            raise LimitError(f"The evidence on {seen} is too large: its square overflows.")
        return packed(conditioned)[:, 0]

    def log_value(self, values: Array) -> float:
        return -0.5 * float(values[-1])

    def permute(self, values: Array, axes: Sequence[int]) -> Array:
        return values[_permutation(tuple(axes))]

    def combine(
        self, frame: Frame, factors: Sequence[tuple[Mask, Array]], bare: Mask, depth: float
    ) -> Operands:
        if not factors and not bare:
            return Operands([], [])
        parts = [unpacked(values, axes_of(mask)) for mask, values in factors]
        batch = max([values.shape[-1] for _, values in factors], default=1)
        whole = (1 << len(frame.sizes)) - 1
        return Operands([whole], [(_trimmed(joined(parts, axes_of(whole), (batch,))),)])

    def members(self, values: Parts, index: Index) -> Parts:
        [part] = values
        return values if len(part.constant) == 1 else (part.batched(lambda v: columns(v, index)),)

    def embed(self, frame: Frame, mask: Mask, stored: Array, batch: tuple[int, ...]) -> Parts:
        return (unpacked(stored.reshape(-1, *batch), axes_of(mask)),)

    def extract(self, frame: Frame, mask: Mask, values: Parts, batch: tuple[int, ...]) -> Array:
        scope = axes_of(mask)
        if isinstance(values, _Reduced) and values[0].constant.shape == batch:
            return packed(values[0])
        return packed(_triangular(joined(values, scope, batch)))

    def depth(self, values: Array) -> float:
        return 0

    def arithmetic(self, depth: float) -> Arithmetic:
        return self

    def load(self, values: Parts) -> Parts:
        return values

    def times(self, left: Parts, right: Parts) -> Parts:
        return left + right

    def product(self, values: Parts) -> Parts:
        return (_stacked(values[0]),)

    def all_but_one(self, values: Parts, others: Parts | None) -> Parts:
        shared = [part.batched(lambda v: v[..., None, :]) for part in others or ()]
        return (*_all_but_one(values[0]), *shared)

    def reduce(self, values: Parts, axes: tuple[int, ...]) -> Parts:
        """∫ exp(−½ w (x + …)²) dx = √(2π / w). Where w ≤ 0 it is infinite, and so is the gain."""
        kept = sorted({axis for part in values for axis in part.scope}.difference(axes))
        batch = max([len(part.constant) for part in values])
        squares, rest = eliminate(joined(values, (*axes, *kept), (batch,)), len(axes))
        weights = squares[:, -1]
        widths = np.log(weights / math.tau) if self.integrate else 0.0
        constant = rest.constant + np.add.reduce(np.where(weights > 0, widths, -math.inf))
        return _Reduced([Quadratic(rest.scope, rest.rows, constant, rest.matrix)])

    def contract(self, left: Parts, right: Parts, axes: tuple[int, ...]) -> Parts:
        return self.reduce(left + right, axes)

    def normalise(self, values: Array) -> tuple[Array, Array]:
        stored = values.copy()
        stored[-1] = 0.0
        return stored, -0.5 * values[-1]

    def log(self, totals: Array) -> Array:
        return totals

    @np.errstate(all="ignore")
    def changes(self, new: Array, old: Array, depth: float) -> Array:
        """The relative change in K, or the mean's change in deviations, beyond rounding."""
        after, before = unpacked(new), unpacked(old)
        if not after.scope:
            return np.zeros(new.shape)
        if after.matrix is None and before.matrix is None:
            return _changes_of_rows(after.rows, before.rows)
        return _changes_of_matrices(after.multiplied_out(), before.multiplied_out())

    def steadied(self, new: Array, old: Array, changes: Array) -> Array:
        """A flicker in the last digit of two large means would keep their difference moving."""
        return np.where(np.logical_or.reduce(changes), new, old)

    def damp(self, new: Array, old: Array, damping: float) -> Array:
        parts = unpacked(new).power(1 - damping), unpacked(old).power(damping)
        mixed = packed(_triangular(joined(parts, parts[0].scope, new.shape[1:])))
        mixed[-1] = 0.0
        # A step of less than the last digit would never arrive.
        return np.where(mixed == old, new, mixed)

    def potential(
        self, scope: tuple[str, ...], sizes: Sizes, column: Array, log_scale: float
    ) -> Gaussian:
        return Gaussian.of(unpacked(column[:, None].copy(), scope).scaled(log_scale))

    def marginals(self, sizes: Sizes, stored: Array) -> list[list[Normal | None]]:
        return [list(map(_normal, stored.T.tolist()))]


def _normal(column: list[float]) -> Normal | None:
    _, offset, weight, precision, _, negated_shift, _ = column
    total = weight + precision
    if total <= 16 * EPSILON * weight:
        return None
    return Normal(0.0 - (weight / total * offset + negated_shift / total), 1 / total)


def _trimmed(quadratic: Quadratic) -> Quadratic:
    return quadratic._replace(rows=quadratic.rows[quadratic.rows[:, -1].any(-1)])


def _triangular(quadratic: Quadratic) -> Quadratic:
    """With its batch made flat."""
    if (rank := quadratic.constant.ndim) > 1:
        count = quadratic.constant.size
        quadratic = quadratic.batched(lambda v: v.reshape(*v.shape[:-rank], count))
    return eliminate(quadratic, 0)[1]


@lru_cache(maxsize=256)
def _permutation(axes: tuple[int, ...]) -> NDArray[np.intp]:
    """Where each cell of a packed quadratic comes from, when its variables take this order."""
    size = len(axes)
    rows = np.arange(size * (size + 2)).reshape(size, -1)
    matrix = rows.size + np.arange((size + 1) ** 2).reshape(size + 1, -1)
    return np.append(rows[:, [*axes, -2, -1]], matrix[np.ix_([*axes, -1], [*axes, -1])])


def _stacked(bundle: Quadratic) -> Quadratic:
    """The product along the first axis of the batch."""
    count, width, edges, *batch = bundle.rows.shape
    rows = bundle.rows.swapaxes(1, 2).reshape(count * edges, width, *batch)
    matrix = None if bundle.matrix is None else np.add.reduce(bundle.matrix, 2)
    return Quadratic(bundle.scope, rows, np.add.reduce(bundle.constant), matrix)


def _all_but_one(bundle: Quadratic) -> Parts:
    """For each edge of a batch of (edges, members), the product of the others.

    Many edges are paired off. Each then hears its partner, and all the other pairs.
    """
    edges, members = bundle.constant.shape
    if edges <= _FEW_EDGES:
        return (_stacked(_edges(bundle, _others(edges))),)
    half = (edges + 1) // 2
    even = bundle.batched(lambda v: np.concatenate([v, np.zeros_like(v[..., :1, :])], -2))
    pairs = _triangular(_stacked(_edges(even, np.arange(2 * half).reshape(half, 2).T)))
    far = _all_but_one(pairs.batched(lambda v: v.reshape(*v.shape[:-1], half, members)))
    each = np.arange(edges)
    return (_edges(even, each ^ 1), *(_edges(part, each >> 1) for part in far))


def _edges(bundle: Quadratic, chosen: NDArray[np.intp]) -> Quadratic:
    return bundle.batched(lambda values: values.take(chosen, -2))


@lru_cache
def _others(edges: int) -> NDArray[np.intp]:
    return (np.arange(1, edges)[:, None] + np.arange(edges)) % edges


def _changes_of_rows(new: Array, old: Array) -> Array:
    """Each weight's relative change, and how far each old row is from the new mean and slope."""
    steps, weights = new - old, np.maximum(new[:, -1], old[:, -1])
    roots = np.sqrt(weights)
    if len(new) == 1:
        spans, moved = roots, np.abs(steps[:, -2]) - 2 * EPSILON * np.abs(new[:, -2])
    else:
        mean, slopes, turns = peak_of(new), new[:, :-2], steps[:, :-2]
        spans = np.sqrt(np.add.reduce(weights[:, None] * slopes**2))
        moved = np.abs(np.add.reduce(turns * mean, 1) + steps[:, -2])
        moved -= 2 * EPSILON * np.add.reduce(np.abs(slopes * mean), 1)
        turned = (np.abs(turns) - 4 * EPSILON * np.abs(slopes)) / np.where(spans, spans, math.inf)
        moved = np.maximum(moved, np.maximum.reduce(turned, 1))
    # Where both rows are flat this is 0 / 0, which fmax passes over.
    grown = (np.abs(steps[:, -1]) - 8 * EPSILON * roots * spans) / weights
    return np.asarray(np.fmax(grown, roots * np.maximum(moved, 0.0)))


def _changes_of_matrices(new: Array, old: Array) -> Array:
    size = np.maximum(np.abs(new), np.abs(old))
    units = np.sqrt(np.einsum("iib->ib", size))
    units[-1] = units[units == 0] = 1.0
    change = (np.abs(new - old) - 256 * EPSILON * size) / (units[:, None] * units)
    return np.asarray(change[:-1].reshape(-1, change.shape[-1]).clip(0.0))
