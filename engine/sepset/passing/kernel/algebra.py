"""All that message passing needs to know about what a message is made of.

A set of a cluster's variables is a `Mask`, with bit i for its i-th variable. Potentials come in
two layouts, both with the batch axis last so that numpy's inner loops are long:

- stored: (cells, messages), one normalised potential to a column;
- embedded: on the axes of a whole cluster, so that any two can be multiplied. A table is then an
  array of shape (..., batch).

A `gain` is the log of the constant that normalising took out. A `depth` is a bound on the bits
of a double's range that multiplying by a potential can use up.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, Potential
from sepset.model.cost import SMALL
from sepset.model.rows import Rows

Mask: TypeAlias = int
Sizes: TypeAlias = tuple[int, ...]
Embedded: TypeAlias = Any
"""Only the algebra that made it looks inside."""

_PINNED_FRAMES = 64


@lru_cache(maxsize=4096)
def axes_of(mask: Mask) -> tuple[int, ...]:
    """
    >>> axes_of(0b1010)
    (1, 3)
    """
    return tuple([axis for axis in range(mask.bit_length()) if mask >> axis & 1])


def lowest(values: NDArray[Any]) -> float:
    """The minimum, at a third of the cost of a call to `min` on a small array."""
    cells = values.ravel("K")
    smallest: float = cells.item(cells.argmin())
    return smallest


class Frame(dict[Mask, Sizes]):
    """A cluster's axes. For each mask, it gives the shape of an embedded table.

    A table of up to `small` cells costs more in calls than in arithmetic. Many cases lower that.

    >>> Frame((2, 3, 4))[0b101], Frame((2, 3, 4)).pinned((True, False, False))[0b101]
    ((2, 1, 4), (1, 1, 4))
    """

    def __init__(self, sizes: Sizes, small: int = SMALL) -> None:
        self.sizes, self.cells, self.small = sizes, math.prod(sizes), small
        self._pinned: dict[tuple[bool, ...], Frame] = {}

    def pinned(self, axes: tuple[bool, ...]) -> "Frame":
        """With one state on each axis that is marked."""
        if (frame := self._pinned.get(axes)) is None:
            if len(self._pinned) >= _PINNED_FRAMES:
                self._pinned.clear()
            sizes = [1 if is_pinned else n for n, is_pinned in zip(self.sizes, axes, strict=True)]
            frame = self._pinned[axes] = Frame(tuple(sizes), self.small)
        return frame

    def listing(self, mask: Mask) -> Rows | None:
        """The rows that a stored column is over, unless it has every cell."""
        return None

    def __missing__(self, mask: Mask) -> Sizes:
        shape, sizes = [1] * len(self.sizes), self.sizes
        for axis in axes_of(mask):
            shape[axis] = sizes[axis]
        self[mask] = found = tuple(shape)
        return found


class Operands(NamedTuple):
    """Embedded potentials, the depth of their product, and the gain taken out of it, if any."""

    masks: list[Mask]
    values: list[Embedded]
    depth: float = 0.0
    gains: Array | None = None


class Arithmetic(Protocol):
    """Operations on embedded potentials."""

    @property
    def one(self) -> float:
        """What the cells of the constant 1 are filled with."""

    @property
    def unit(self) -> Embedded:
        """The product of nothing."""

    @property
    def zero(self) -> float: ...

    @property
    def deepest(self) -> float:
        """The greatest depth of a product that it can hold."""

    def load(self, values: Embedded) -> Embedded:
        """Embedded values, in the form that this arithmetic works on. The fastest changes none."""

    @property
    def times(self) -> Callable[[Embedded, Embedded], Embedded]: ...

    def product(self, values: Embedded) -> Embedded:
        """Of a batch of (edges, members), over its edges."""

    def all_but_one(self, values: Embedded, others: Embedded | None) -> Embedded:
        """For each edge of such a batch, the product of the rest, and of the members' `others`."""

    def reduce(self, values: Embedded, axes: tuple[int, ...]) -> Embedded:
        """Sum, maximise or integrate variables out."""

    def contract(self, left: Embedded, right: Embedded, axes: tuple[int, ...]) -> Embedded:
        """Multiply, then reduce."""

    def normalise(self, values: Array) -> tuple[Array, Array]:
        """(cells, messages) as stored potentials, and the totals that were taken out."""

    def log(self, totals: Array) -> Array:
        """Those totals as gains."""


class Algebra(Protocol):
    continuous: bool

    def uniform(self, sizes: Sizes) -> tuple[float, float]:
        """The constant 1, as what a stored column is filled with and its gain."""

    def condition(self, values: Array, scope: Sequence[str], fixed: Mapping[str, float]) -> Array:
        """A factor's values with some of its variables fixed."""

    def log_value(self, values: Array) -> float:
        """The log of a factor that has no variables left."""

    def permute(self, values: Array, axes: Sequence[int]) -> Array:
        """A factor's values with its variables in another order."""

    def combine(
        self, frame: Frame, factors: Sequence[tuple[Mask, Array]], bare: Mask, depth: float
    ) -> Operands:
        """Batches of factors as a few operands. No factor or message holds `bare`."""

    def members(self, values: Embedded, index: slice | NDArray[np.intp]) -> Embedded:
        """Part of the batch of such an operand, or all of it if the members share one."""

    def embed(self, frame: Frame, mask: Mask, stored: Array, batch: tuple[int, ...]) -> Embedded:
        """(cells, messages) to (..., *batch)."""

    def extract(self, frame: Frame, mask: Mask, values: Embedded, batch: tuple[int, ...]) -> Array:
        """(..., *batch) to (cells, messages), once every other variable has been reduced."""

    def depth(self, values: Array) -> float:
        """That of the deepest of these stored potentials."""

    def arithmetic(self, depth: float) -> Arithmetic:
        """The fastest arithmetic that is right for a product of this total depth."""

    def changes(self, new: Array, old: Array, depth: float) -> Array:
        """How far stored cells have moved. A column's largest change is its residual."""

    def steadied(self, new: Array, old: Array, changes: Array) -> Array:
        """The new messages, but the old where only rounding tells them apart."""

    def damp(self, new: Array, old: Array, damping: float) -> Array:
        """old^damping · new^(1 − damping), stored."""

    def potential(
        self, scope: tuple[str, ...], sizes: Sizes, column: Array, log_scale: float
    ) -> Potential:
        """A stored column as a value of its own."""

    def marginals(self, sizes: Sizes, stored: Array) -> Sequence[Any]:
        """For each variable, its distribution in each column, or None where it has none.

        Tables give an array of (columns, states). A Gaussian is of one variable.
        """
