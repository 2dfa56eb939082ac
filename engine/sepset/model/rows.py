"""Rows of states, as arrays of small integers: how they are made, compared and paired.

An array of rows has the shape (rows, variables), and keeps each variable's column together.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.unsignedinteger[Any]]
Places: TypeAlias = NDArray[np.intp]

_LARGEST_KEY = 2**62
_SLOTS_PER_ROW, _FREE_SLOTS = 4, 4096
"""Keys are numbered afresh if a slot for each would be more than this."""


class Keys(NamedTuple):
    """For each of some arrays, a number below `bound` for each row. Equal rows get equal keys."""

    of: list[Places]
    bound: int


def state_type(sizes: Sequence[int]) -> np.dtype[Any]:
    return np.min_scalar_type(max(sizes, default=1) - 1)


def taken(rows: Rows, positions: Places) -> Rows:
    return rows.T.take(positions, 1).T


def of_columns(rows: Rows, axes: Sequence[int]) -> Rows:
    return rows.T[list(axes)].T


def side_by_side(*parts: Rows) -> Rows:
    return np.concatenate([part.T for part in parts]).T


def rows_at(cells: Places, sizes: Sequence[int]) -> Rows:
    """The states of these cells of a flat table, whose last variable runs fastest.

    >>> rows_at(np.array([1, 5]), (2, 3)).tolist()
    [[0, 1], [1, 2]]
    """
    rows = np.empty((len(cells), len(sizes)), state_type(sizes), order="F")
    # Narrow numbers divide several times as fast, and `divmod` has no such way.
    cells = cells.astype(np.min_scalar_type(min(math.prod(sizes), 2**63)))
    for axis in range(len(sizes) - 1, 0, -1):
        rest = cells // sizes[axis]
        rows[:, axis], cells = cells - rest * sizes[axis], rest
    rows[:, :1] = cells[:, None]
    return rows


def cells_of(rows: Rows, sizes: Sequence[int]) -> Places:
    """The reverse of `rows_at`."""
    return _packed(rows, sizes).astype(np.intp, copy=False)


def keys_of(arrays: Sequence[Rows], sizes: Sequence[int]) -> Keys:
    """Keys that sort as the rows do, and are few enough to index an array.

    >>> keys_of([np.array([[1, 0], [0, 2]]), np.array([[0, 2]])], (2, 3))
    Keys(of=[array([3, 2]), array([2])], bound=6)
    """
    rows = arrays[0] if len(arrays) == 1 else np.concatenate([a.T for a in arrays], 1).T
    keys, bound, start = np.zeros(len(rows), np.int64), 1, 0
    while start < len(sizes):
        stop, span = start, 1
        while stop < len(sizes) and bound * span * sizes[stop] <= _LARGEST_KEY:
            span, stop = span * sizes[stop], stop + 1
        packed = _packed(rows[:, start:stop], sizes[start:stop])
        keys, bound, start = keys * span + packed if start else packed, bound * span, stop
        if bound > _SLOTS_PER_ROW * len(keys) + _FREE_SLOTS:
            distinct, ranks = np.unique(keys, return_inverse=True)
            keys, bound = ranks.astype(np.int64, copy=False), len(distinct)
    whole, parts, first = keys.astype(np.intp, copy=False), [], 0
    for array in arrays:
        parts.append(whole[first : first + len(array)])
        first += len(array)
    return Keys(parts, bound)


def grouped(rows: Rows, sizes: Sequence[int]) -> tuple[Rows, Places]:
    """The distinct rows in order, and each row's place among them."""
    [keys], bound = keys_of([rows], sizes)
    examples = np.full(bound, -1, np.intp)
    examples[keys] = np.arange(len(keys))
    used = examples >= 0
    return taken(rows, examples[used]), (used.cumsum(dtype=np.intp) - 1).take(keys)


def located(rows: Rows, among: Rows, sizes: Sequence[int]) -> Places:
    """Each row's place among others, or −1 if it isn't there."""
    (wanted, held), bound = keys_of([rows, among], sizes)
    places = np.full(bound, -1, np.intp)
    places[held] = np.arange(len(held))
    return places.take(wanted)


def pair_count(keys: Keys) -> int:
    one, other = (np.bincount(part, minlength=keys.bound).astype(np.int64) for part in keys.of)
    return int(one @ other)


def pairs(keys: Keys) -> tuple[Places, Places]:
    """Each row of one array with each row of the other that has its key.

    >>> [side.tolist() for side in pairs(Keys([np.array([1, 0]), np.array([1, 2, 1])], 3))]
    [[0, 0], [0, 2]]
    """
    one, other = keys.of
    counts = np.bincount(other, minlength=keys.bound)
    partners = counts.take(one)
    # Narrow integers are sorted by radix, which is several times as fast.
    by_key = other.astype(state_type([keys.bound or 1])).argsort(kind="stable")
    shifts = counts.cumsum(dtype=np.intp).take(one) - partners.cumsum(dtype=np.intp)
    left = np.arange(len(one)).repeat(partners)
    return left, by_key.take(shifts.take(left) + np.arange(len(left)))


def _packed(rows: Rows, sizes: Sequence[int]) -> NDArray[np.int64]:
    strides = np.array([math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))], np.int64)
    packed: NDArray[np.int64] = np.einsum("i,ij->j", strides, rows.T)
    return packed
