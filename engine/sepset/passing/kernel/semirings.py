"""Sums and maxima of products of tables, in plain numbers or in logs.

A stored cell is its probability, from 0 to 1. One that is too small for a double is stored as its
log instead, which is negative. So zeros are true zeros, nothing underflows, and the ordinary case
needs no exp or log.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from inspect import unwrap
from itertools import accumulate
from string import ascii_letters

import numpy as np

from sepset.model import Array
from sepset.model.cost import SMALL
from sepset.passing.kernel.algebra import lowest

DEEPEST = 940
"""A product is safe in plain numbers down to 2^−DEEPEST, which leaves room to normalise it."""
_LOWEST_LOG = -700.0
_NEGLIGIBLE_LOG = -37.0
_SATURATED = -1e290
"""Feedback can double a log every sweep. It stops here, short of overflowing to a false zero."""
_ONE = np.uint64(1)
_einsum = unwrap(np.einsum)
"""Without the search for other kinds of array, which takes a fifth of a small call."""


def to_logs(stored: Array) -> Array:
    # log p < p for a probability, and x < log |x| for a cell that is a log already.
    return np.minimum(np.log(np.abs(stored)), stored)


def from_logs(logs: Array) -> Array:
    stored: Array = np.exp(logs.clip(_LOWEST_LOG, 0.0))
    if lowest(logs) <= _LOWEST_LOG:
        stored = np.where(logs > _LOWEST_LOG, stored, logs.clip(_SATURATED, 0.0))
        stored[logs == -math.inf] = 0.0
    return stored


def depth_of(values: Array) -> float:
    """−log₂ of the smallest cell that is not zero, rounded up."""
    if smallest := lowest(values):
        return 1 - math.frexp(smallest)[1] if smallest > 0 else math.inf
    # Positive doubles sort as their bits do, and subtracting 1 wraps the zeros to the top.
    return max(0, 1023 - (int(lowest(values.view(np.uint64) - _ONE)) >> 52))


def factor_depths(tables: Sequence[Array]) -> list[int]:
    """The bits by which each table reaches below 1 and above it, found in one pass over all."""
    if not tables:
        return []
    distinct = {id(table): table for table in tables}
    _, exponents = np.frexp(np.concatenate(list(distinct.values()), axis=None))
    starts = np.array([0, *accumulate([table.size for table in distinct.values()])][:-1])
    highest = np.maximum.reduceat(exponents, starts).tolist()
    least = np.minimum.reduceat(exponents, starts).tolist()
    depths = {
        key: (high if high > 0 else 0) + (1 - low if low < 1 else 0)
        for key, high, low in zip(distinct, highest, least, strict=True)
    }
    return [depths[id(table)] for table in tables]


class _Cellwise:
    """Tables are multiplied cell by cell, by `times`, whose identity is `one`."""

    times: np.ufunc
    one: float

    @property
    def unit(self) -> Array:
        return np.full(1, self.one)

    def product(self, values: Array) -> Array:
        product: Array = self.times.reduce(values, -2)
        return product

    def all_but_one(self, values: Array, others: Array | None) -> Array:
        """Dividing is quickest, but fails at a zero and would lose the digits of a log."""
        if self.times is np.multiply and values.shape[-2] > 2:
            product: Array = np.multiply.reduce(values, -2, keepdims=True)
            if lowest(product):
                return (product if others is None else product * others[..., None, :]) / values
        rest = _all_but_one(self, values)
        return rest if others is None else self.times(rest, others[..., None, :])


@dataclass(frozen=True, eq=False)
class Plain(_Cellwise):
    plus: np.ufunc
    times: np.ufunc = np.multiply
    one: float = 1.0
    zero: float = 0.0
    deepest: float = DEEPEST

    def load(self, values: Array) -> Array:
        return values

    def reduce(self, values: Array, axes: tuple[int, ...]) -> Array:
        reduced: Array = self.plus.reduce(values, axes, keepdims=True)
        return reduced

    def contract(self, left: Array, right: Array, axes: tuple[int, ...]) -> Array:
        """A sum never makes the product. Large operands both have the axes."""
        if self.plus is not np.add:
            return self.reduce(left * right, axes)
        shape = left.shape
        if shape[-1] == 1 == right.shape[-1] and math.prod(map(max, shape, right.shape)) > SMALL:
            return _matrix_product(left, right, axes)
        subscripts, restored = _einsum_recipe(len(shape), axes)
        summed: Array = _einsum(subscripts, left, right)[restored]
        return summed

    def normalise(self, values: Array) -> tuple[Array, Array]:
        totals = values[0] + values[1] if len(values) == 2 else np.add.reduce(values)
        return values / (totals if lowest(totals) else np.maximum(totals, 1e-300)), totals

    def log(self, totals: Array) -> Array:
        return np.log(totals)


@dataclass(frozen=True, eq=False)
class Logs(_Cellwise):
    plus: np.ufunc
    times: np.ufunc = np.add
    one: float = 0.0
    zero: float = -math.inf
    deepest: float = math.inf

    def load(self, values: Array) -> Array:
        return to_logs(values)

    def reduce(self, values: Array, axes: tuple[int, ...]) -> Array:
        if self.plus is np.add:
            return _log_sum(values, axes)
        return np.asarray(np.maximum.reduce(values, axes, keepdims=True))

    def contract(self, left: Array, right: Array, axes: tuple[int, ...]) -> Array:
        return self.reduce(left + right, axes)

    def normalise(self, values: Array) -> tuple[Array, Array]:
        # The peak goes first, as a total is lost in the rounding of a log that is huge.
        peaks = np.maximum.reduce(values)
        shifted = below(values, peaks)
        totals = _log_sum(shifted, (0,))[0]
        return from_logs(below(shifted, totals)), peaks + totals

    def log(self, totals: Array) -> Array:
        return totals


def _all_but_one(arithmetic: _Cellwise, values: Array) -> Array:
    """For each edge of (..., width, members), the product of those before and those after."""
    times, width = arithmetic.times, values.shape[-2]
    if width == 2:
        return values[..., ::-1, :]
    others = np.empty_like(values)
    if width * width * 32 > values.size:
        others[..., 0, :] = arithmetic.one
        times.accumulate(values[..., :-1, :], axis=-2, out=others[..., 1:, :])
        later = times.accumulate(values[..., :0:-1, :], axis=-2)
        times(others[..., :-1, :], later[..., ::-1, :], out=others[..., :-1, :])
        return others
    # `accumulate` is slow across a long batch, where a call per edge costs next to nothing.
    edges, results = values.swapaxes(0, -2), others.swapaxes(0, -2)
    results[1], results[0] = edges[0], edges[-1]
    for edge in range(2, width):
        times(results[edge - 1], edges[edge - 1], out=results[edge])
    for edge in range(width - 2, 0, -1):
        times(results[edge], results[0], out=results[edge])
        times(results[0], edges[edge], out=results[0])
    return others


def below(logs: Array, peaks: Array) -> Array:
    """logs − peaks, where zero over zero stays zero."""
    return logs - (peaks if lowest(peaks) > -math.inf else peaks.clip(-1e308, 1e308))


def _log_sum(logs: Array, axes: tuple[int, ...]) -> Array:
    """log Σ exp. Terms too small to count are clipped, which spares exp a slow underflow."""
    if len(axes) == 1 and logs.shape[axes[0]] == 2:
        before = (slice(None),) * axes[0]
        return _log_add(logs[*before, :1], logs[*before, 1:])
    peaks: Array = np.maximum.reduce(logs, axes, keepdims=True)
    terms = below(logs, peaks)
    np.exp(terms.clip(_LOWEST_LOG, 0.0, out=terms), out=terms)
    peaks += np.log(np.add.reduce(terms, axes, keepdims=True))
    return peaks


def _log_add(one: Array, other: Array) -> Array:
    """log(eᵃ + eᵇ) = max + log(1 + e^(min − max)), which for most wide tables is just the max."""
    peaks: Array = np.maximum(one, other, order="C")
    gaps = np.minimum(one, other, order="C")
    gaps -= peaks
    close = (gaps.ravel() > _NEGLIGIBLE_LOG).nonzero()[0]
    if len(close):
        peaks.ravel()[close] += np.log1p(np.exp(gaps.take(close)))
    return peaks


@lru_cache(maxsize=1024)
def _einsum_recipe(rank: int, axes: tuple[int, ...]) -> tuple[str, tuple[slice | None, ...]]:
    """The subscripts that sum these axes, and the index that puts them back with length 1."""
    every = ascii_letters[:rank]
    kept = "".join(letter for axis, letter in enumerate(every) if axis not in axes)
    restored = tuple(None if axis in axes else slice(None) for axis in range(rank))
    return f"{every},{every}->{kept}", restored


def _matrix_product(left: Array, right: Array, axes: tuple[int, ...]) -> Array:
    """(shared, rows, summed) @ (shared, summed, columns), which BLAS does."""
    if left.size < right.size:
        left, right = right, left
    shared: list[int] = []
    rows: list[int] = []
    columns: list[int] = []
    summed: list[int] = []
    # Keeping the larger operand's order in memory makes its copy cheap, or needless.
    for axis in sorted(range(left.ndim), key=left.strides.__getitem__, reverse=True):
        if axis in axes:
            summed.append(axis)
        elif left.shape[axis] == 1:
            columns.append(axis)
        else:
            (rows if right.shape[axis] == 1 else shared).append(axis)
    count = math.prod([left.shape[axis] for axis in shared])
    inner = math.prod([left.shape[axis] for axis in summed])
    product = np.matmul(
        left.transpose(shared + rows + summed + columns).reshape(count, -1, inner),
        right.transpose(shared + summed + columns + rows).reshape(count, inner, -1),
    )
    order = shared + rows + columns + summed
    shape = [1 if axis in axes else max(left.shape[axis], right.shape[axis]) for axis in order]
    result: Array = product.reshape(shape).transpose(
        sorted(range(len(order)), key=order.__getitem__)
    )
    return result
