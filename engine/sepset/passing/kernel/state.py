"""Every message of a run, and how columns of them are read and written."""

from collections.abc import Collection
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array
from sepset.passing.kernel.cohorts import Binding

Index: TypeAlias = slice | NDArray[np.intp]

_LONG_ROW = 64


class State(NamedTuple):
    """Messages of one shape share a pool, of shape (cells, messages × cases), with cases fastest.

    No message of a pool is deeper than its entry in `depths`.
    """

    pools: list[Array]
    depths: list[float]
    binding: Binding

    def copy(self) -> "State":
        return State([values.copy("K") for values in self.pools], self.depths.copy(), self.binding)

    def of_cases(self, chosen: NDArray[np.intp]) -> "State":
        cases, twins, pins = self.binding.cases, self.binding.twins, self.binding.pins
        pools = [v.reshape(-1, cases).take(chosen, 1).reshape(len(v), -1) for v in self.pools]
        return State(pools, self.depths.copy(), Binding(len(chosen), twins, pins))


class CaseShelf:
    """A state's cases, each in one piece, so that it is quick to take one down or put it back."""

    def __init__(self, state: State, differing: Collection[int]) -> None:
        """Only the `differing` pools are copied. The rest are as the first case has them."""
        self._rows = []
        for pool, values in enumerate(state.pools):
            rows = values.reshape(-1, state.binding.cases).T
            self._rows.append(rows.copy() if pool in differing else rows[:1].repeat(len(rows), 0))
        self._cells, self._binding = list(map(len, state.pools)), state.binding
        self._depths = state.depths.copy()

    def put(self, places: NDArray[np.intp], state: State, chosen: NDArray[np.intp]) -> None:
        for rows, values in zip(self._rows, state.pools, strict=True):
            rows[places] = values.reshape(-1, state.binding.cases).T[chosen]
        self._depths = list(map(max, self._depths, state.depths))

    def load(self, places: NDArray[np.intp], state: State, chosen: NDArray[np.intp]) -> None:
        """Into a state that came from the same one, and so is no shallower."""
        for rows, values in zip(self._rows, state.pools, strict=True):
            values.reshape(-1, state.binding.cases).T[chosen] = rows[places]

    def whole(self) -> State:
        pairs = zip(self._rows, self._cells, strict=True)
        pools = [rows.T.copy().reshape(cells, -1) for rows, cells in pairs]
        return State(pools, self._depths, self._binding)


def by_case(operation: np.ufunc, values: NDArray[Any], cases: int) -> NDArray[Any]:
    """Reduce over all else. Rows are first laid side by side, as numpy is slow along short ones."""
    cells = values.reshape(-1)
    if 1 < cases < _LONG_ROW and (spare := len(cells) % (cases * _LONG_ROW)) < len(cells):
        folded = operation.reduce(cells[spare:].reshape(-1, cases * _LONG_ROW))
        cells = np.concatenate([cells[:spare], folded])
    return np.asarray(operation.reduce(cells.reshape(-1, cases)))


def index_of(positions: list[int]) -> Index:
    """A slice where possible, as that reads and writes without a gather."""
    first, count = positions[0], len(positions)
    if count == 1 or (
        first >= 0 and positions[-1] == first + count - 1 and positions == sorted(positions)
    ):
        return slice(first, first + count)
    return np.array(positions, dtype=np.intp)


def columns(values: Array, index: Index, cases: int = 1) -> Array:
    if isinstance(index, slice):
        return values[..., index if cases == 1 else slice(index.start * cases, index.stop * cases)]
    if cases > 1:
        return values.reshape(len(values), -1, cases).take(index, 1).reshape(len(values), -1)
    return values.take(index, -1) if values.flags.c_contiguous else values[..., index]


def set_columns(pool: Array, index: Index, values: Array, cases: int = 1) -> None:
    if cases > 1 and isinstance(index, slice):
        pool[:, index.start * cases : index.stop * cases] = values
    elif cases > 1:
        pool.reshape(len(pool), -1, cases)[:, index] = values.reshape(len(pool), -1, cases)
    elif isinstance(index, slice) or len(index) < 64 * len(pool):
        pool[:, index] = values
    else:
        # Numpy scatters along one axis several times as fast as along two.
        for row, cells in zip(pool, values, strict=True):
            row[index] = cells
