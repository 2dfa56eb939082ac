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
    """Where a state's cases are put as they end, each in one piece, as that is quickest."""

    def __init__(self, whole: State, inlets: Collection[int]) -> None:
        """Before they start, the cases differ only in the pools of `inlets`."""
        self._whole, self._inlets = whole, inlets
        self._ended = [np.empty(rows.shape) for rows in _case_rows(whole)]
        self._firsts = [rows[0].copy() for rows in _case_rows(whole)]

    def put(self, places: NDArray[np.intp], state: State, chosen: NDArray[np.intp]) -> None:
        for ended, rows in zip(self._ended, _case_rows(state), strict=True):
            ended[places] = rows[chosen]
        self._whole.depths[:] = map(max, self._whole.depths, state.depths)

    def load(self, places: NDArray[np.intp], state: State, chosen: NDArray[np.intp]) -> None:
        """Cases that have not started, into a state that was taken from the whole."""
        for pool, (rows, waiting) in enumerate(
            zip(*map(_case_rows, (state, self._whole)), strict=True)
        ):
            rows[chosen] = waiting[places] if pool in self._inlets else self._firsts[pool]

    def whole(self) -> State:
        """Once every case has been put."""
        for rows, ended in zip(_case_rows(self._whole), self._ended, strict=True):
            rows[...] = ended
        return self._whole


def _case_rows(state: State) -> list[Array]:
    return [values.reshape(-1, state.binding.cases).T for values in state.pools]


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
    # Wrapping is quicker than checking each index.
    return values.take(index, -1, None, "wrap") if values.flags.c_contiguous else values[..., index]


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
