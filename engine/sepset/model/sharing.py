"""Equal tables are one array, so that what is shared is stored, worked on and counted once."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakValueDictionary, finalize

import numpy as np
from numpy.typing import NDArray

Worked = TypeVar("Worked")

FEWEST_SHARED = 256
"""A table of fewer cells costs less than looking for its like."""
_MOST_COPIED = 2**17
_SAMPLES = 61

_frozen: WeakValueDictionary[tuple[object, ...], NDArray[np.float64]] = WeakValueDictionary()


def is_worth_sharing(cells: int, uses: int) -> bool:
    """Whether message passing keeps one copy of a table, at the price of smaller batches."""
    return cells >= FEWEST_SHARED and cells * (uses - 1) > _MOST_COPIED


def interned(
    numbers: NDArray[np.float64], freeze: Callable[[NDArray[np.float64]], NDArray[np.float64]]
) -> NDArray[np.float64]:
    """An array in use that has these same bits, or else what `freeze` makes of them."""
    if numbers.size < FEWEST_SHARED:
        return freeze(numbers)
    key = numbers.shape, numbers.flat[:: numbers.size // _SAMPLES].tobytes()
    known = _frozen.get(key)
    if known is not numbers and (
        known is None or (known.view(np.int64) != numbers.view(np.int64)).any()
    ):
        known = _frozen[key] = freeze(numbers)
    return known


def once_per_array(
    work: Callable[[NDArray[np.float64]], Worked],
) -> Callable[[NDArray[np.float64]], Worked]:
    """Keep a result for as long as its array lives. The result must not hold on to the array."""
    results: dict[int, Worked] = {}

    @wraps(work)
    def remembered(array: NDArray[np.float64]) -> Worked:
        if (key := id(array)) not in results:
            results[key] = work(array)
            finalize(array, results.pop, key)
        return results[key]

    return remembered
