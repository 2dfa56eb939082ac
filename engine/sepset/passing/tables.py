"""Messages about discrete variables. Embedded, a table has length 1 on the axes that it lacks."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sepset.factor import Array
from sepset.passing.algebra import Arithmetic, Mask, Operand, Sizes, axes_of
from sepset.passing.contraction import SMALL, CellCounts
from sepset.passing.semirings import DEEPEST, Logs, Plain, depth_of, from_logs, to_logs
from sepset.potentials import Table


class Tables:
    """`plus` is np.add for sum-product, and np.maximum for max-product."""

    def __init__(self, plus: np.ufunc) -> None:
        self._plain, self._logs = Plain(plus), Logs(plus)

    def uniform(self, sizes: Sizes) -> tuple[float, float]:
        cells = math.prod(sizes)
        return 1 / cells, math.log(cells)

    def condition(self, values: Array, scope: Sequence[str], fixed: Mapping[str, float]) -> Array:
        return values[tuple([int(fixed[name]) if name in fixed else slice(None) for name in scope])]

    def log_value(self, values: Array) -> float:
        return math.log(values) if values else -math.inf

    def permute(self, values: Array, axes: Sequence[int]) -> Array:
        return values.transpose(axes)

    def combine(
        self, sizes: Sizes, factors: Sequence[tuple[Mask, Array]], bare: Mask
    ) -> tuple[list[Operand], Array | float]:
        """Multiply factors together for as long as that makes no large table larger."""
        cells = CellCounts(sizes)
        ones = [(1 << axis, np.ones((sizes[axis], 1))) for axis in axes_of(bare)]
        products: list[tuple[Mask, Array]] = []
        for mask, values in sorted([*factors, *ones], key=lambda factor: -factor[1].size):
            logs = np.log(values).reshape(*_shape(sizes, mask), -1)
            for position, (held, product) in enumerate(products):
                if held | mask == held or cells[held | mask] <= SMALL:
                    products[position] = held | mask, product + logs
                    break
            else:
                products.append((mask, logs))
        operands = []
        gain: Array | float = 0.0
        for mask, logs in products:
            peaks = np.maximum.reduce(logs, tuple(range(len(sizes))))
            stored = from_logs(logs - np.maximum(peaks, -1e308))
            operands.append(Operand(mask, stored, depth_of(stored)))
            gain = gain + peaks
        return operands, gain

    def embed(self, sizes: Sizes, mask: Mask, stored: Array) -> Array:
        return stored.reshape(*_shape(sizes, mask), *stored.shape[1:])

    def extract(self, sizes: Sizes, mask: Mask, values: Array, batch: tuple[int, ...]) -> Array:
        shape = (*_shape(sizes, mask), *batch)
        if values.shape != shape:
            values = np.broadcast_to(values, shape)
        return values.reshape(-1, math.prod(batch))

    def depth(self, values: Array) -> float:
        return depth_of(values)

    def arithmetic(self, depth: float) -> Arithmetic:
        return self._plain if depth <= DEEPEST else self._logs

    def residuals(self, new: Array, old: Array) -> Array:
        """The largest change in a probability."""
        change = np.maximum(new, 0.0)
        change -= np.maximum(old, 0.0)
        largest: Array = np.maximum.reduce(np.abs(change, out=change))
        return largest

    def damp(self, new: Array, old: Array, damping: float) -> Array:
        return self._logs.normalise(damping * to_logs(old) + (1 - damping) * to_logs(new))[0]

    def potential(
        self, scope: tuple[str, ...], sizes: Sizes, column: Array, log_scale: float
    ) -> Table:
        return Table(scope, to_logs(column).reshape(sizes), log_scale)

    def marginal(self, column: Array) -> Array:
        return np.maximum(column, 0.0)


def _shape(sizes: Sizes, mask: Mask) -> list[int]:
    return [size if mask >> axis & 1 else 1 for axis, size in enumerate(sizes)]
