"""All that message passing needs to know about what a message is made of.

A set of a cluster's variables is a `Mask`, with bit i for its i-th variable. Potentials come in
two layouts, both with the batch axis last so that numpy's inner loops are long:

- stored: (cells, messages), one normalised potential to a column;
- embedded: (..., batch), on the axes of a whole cluster, so that any two can be multiplied.

A `gain` is the log of the constant that normalising took out.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from sepset.factor import Array
from sepset.potentials import Normal, Potential

Mask: TypeAlias = int
Sizes: TypeAlias = tuple[int, ...]


def axes_of(mask: Mask) -> tuple[int, ...]:
    """
    >>> axes_of(0b1010)
    (1, 3)
    """
    return tuple([axis for axis in range(mask.bit_length()) if mask >> axis & 1])


class Operand(NamedTuple):
    """An embedded potential, and the bits of a double's range that multiplying by it may use."""

    mask: Mask
    values: Array
    depth: float


class Arithmetic(Protocol):
    """Operations on embedded potentials. `times` multiplies, and `one` is its identity."""

    @property
    def times(self) -> np.ufunc: ...

    @property
    def one(self) -> float: ...

    def load(self, values: Array) -> Array:
        """Embedded values, in the form that this arithmetic works on."""

    def reduce(self, values: Array, axes: tuple[int, ...]) -> Array:
        """Sum, maximise or integrate variables out."""

    def contract(self, left: Array, right: Array, axes: tuple[int, ...]) -> Array:
        """Multiply, then reduce."""

    def normalise(self, values: Array) -> tuple[Array, Array]:
        """(cells, messages) as stored potentials and their gains."""


class Algebra(Protocol):
    def uniform(self, sizes: Sizes) -> tuple[Array | float, float]:
        """The constant 1, as what a stored column is filled with and its gain."""

    def condition(self, values: Array, scope: Sequence[str], fixed: Mapping[str, float]) -> Array:
        """A factor's values with some of its variables fixed."""

    def log_value(self, values: Array) -> float:
        """The log of a factor that has no variables left."""

    def permute(self, values: Array, axes: Sequence[int]) -> Array:
        """A factor's values with its variables in another order."""

    def combine(
        self, sizes: Sizes, factors: Sequence[tuple[Mask, Array]], bare: Mask
    ) -> tuple[list[Operand], Array | float]:
        """Batches of factors as a few operands and their gain. No potential holds `bare`."""

    def embed(self, sizes: Sizes, mask: Mask, stored: Array) -> Array:
        """(cells, *batch) to (..., *batch)."""

    def extract(self, sizes: Sizes, mask: Mask, values: Array, batch: tuple[int, ...]) -> Array:
        """(..., *batch) to (cells, messages), once every other variable has been reduced."""

    def depth(self, values: Array) -> float:
        """See `Operand`."""

    def arithmetic(self, depth: float) -> Arithmetic:
        """The fastest arithmetic that is right for a product of this total depth."""

    def residuals(self, new: Array, old: Array) -> Array:
        """How far each stored column has moved."""

    def damp(self, new: Array, old: Array, damping: float) -> Array:
        """old^damping · new^(1 − damping), stored."""

    def potential(
        self, scope: tuple[str, ...], sizes: Sizes, column: Array, log_scale: float
    ) -> Potential:
        """A stored column as a value of its own."""

    def marginal(self, column: Array) -> Array | Normal | None:
        """A stored column over one variable as a distribution, if it can be normalised."""
