"""Messages about discrete variables. Embedded, a table has length 1 on the axes that it lacks."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from itertools import accumulate, pairwise

import numpy as np

from sepset.model import Array, Table
from sepset.model.sharing import is_worth_sharing
from sepset.passing.kernel.algebra import Arithmetic, Frame, Mask, Operands, Sizes, axes_of
from sepset.passing.kernel.semirings import (
    DEEPEST,
    Logs,
    Plain,
    below,
    depth_of,
    from_logs,
    to_logs,
)
from sepset.passing.kernel.state import Index, columns

_SELECTED_CELLS = 256
"""Up to here, one product of matrices gives all of a table's marginals faster than sums do."""


class Tables:
    """The algebra of tables. `plus` is np.add for sum-product, and np.maximum for max-product."""

    continuous = False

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
        self, frame: Frame, factors: Sequence[tuple[Mask, Array]], bare: Mask, depth: float
    ) -> Operands:
        """Factors are taken as they are, unless that would leave messages too little range."""
        ones = [(1 << axis, np.ones((frame.sizes[axis], 1))) for axis in axes_of(bare)]
        masks, packs = _packs(frame, [*factors, *ones])
        if depth <= DEEPEST / 3:
            return Operands(masks, [reduce(np.multiply, pack) for pack in packs], depth)
        products, gains = [], np.zeros(1)
        for pack in packs:
            logs = reduce(np.add, map(np.log, pack))
            peaks = np.maximum.reduce(logs.reshape(-1, logs.shape[-1]))
            products.append(from_logs(below(logs, peaks)))
            gains = gains + peaks
        return Operands(masks, products, sum(map(depth_of, products)), gains)

    def members(self, values: Array, index: Index) -> Array:
        return values if values.shape[-1] == 1 else columns(values, index)

    def embed(self, frame: Frame, mask: Mask, stored: Array, batch: tuple[int, ...]) -> Array:
        return stored.reshape(frame[mask] + batch)

    def extract(self, frame: Frame, mask: Mask, values: Array, batch: tuple[int, ...]) -> Array:
        shape = frame[mask] + batch
        if values.shape != shape:
            values, narrower = np.empty(shape), values
            values[...] = narrower
        return values.reshape(-1, batch[0] if len(batch) == 1 else batch[0] * batch[1])

    depth = staticmethod(depth_of)

    def arithmetic(self, depth: float) -> Arithmetic:
        return self._plain if depth <= DEEPEST else self._logs

    def changes(self, new: Array, old: Array, depth: float) -> Array:
        """The change in each probability. Of two that sum to 1, the first speaks for both."""
        if depth == math.inf:
            change: Array = new.clip(0.0, 1.0) - old.clip(0.0, 1.0)
        else:
            change = new[:1] - old[:1] if len(new) == 2 else new - old
        return np.abs(change, out=change)

    def steadied(self, new: Array, old: Array, changes: Array) -> Array:
        return new

    def damp(self, new: Array, old: Array, damping: float) -> Array:
        return self._logs.normalise(damping * to_logs(old) + (1 - damping) * to_logs(new))[0]

    def potential(
        self, scope: tuple[str, ...], sizes: Sizes, column: Array, log_scale: float
    ) -> Table:
        return Table(scope, to_logs(column).reshape(sizes), log_scale)

    def marginals(self, sizes: Sizes, stored: Array) -> list[Array]:
        plus = self._plain.plus
        marginals = _onto_each(plus, sizes, np.maximum(stored, 0.0))
        if plus is np.add:
            return marginals
        return [peaks / peaks.sum(1, keepdims=True).clip(math.ulp(0)) for peaks in marginals]


def _onto_each(plus: np.ufunc, sizes: Sizes, joint: Array) -> list[Array]:
    """(cells, columns), reduced onto each variable as (columns, states). It goes by halves."""
    if len(sizes) == 1:
        return [joint.T]
    if plus is np.add and len(joint) <= _SELECTED_CELLS:
        selector, spans = _selector(sizes)
        return list(map(joint.T.dot(selector).__getitem__, spans))
    first, second = sizes[: len(sizes) // 2], sizes[len(sizes) // 2 :]
    table = joint.reshape(math.prod(first), -1, joint.shape[1])
    return [
        *_onto_each(plus, first, plus.reduce(table, 1)),
        *_onto_each(plus, second, plus.reduce(table)),
    ]


@lru_cache(maxsize=512)
def _selector(sizes: Sizes) -> tuple[Array, list[tuple[slice, slice]]]:
    """Which cells have each state of each variable, and where each variable's columns are."""
    starts = [0, *accumulate(sizes)]
    states = np.indices(sizes).reshape(len(sizes), -1).T + starts[:-1]
    selector = np.zeros((len(states), starts[-1]))
    selector[np.arange(len(states))[:, None], states] = 1.0
    return selector, [np.s_[:, start:end] for start, end in pairwise(starts)]


def _would_copy(one: Array, other: Array) -> bool:
    """Whether their product would give each member its own copy of a table that they all share."""
    shared, own = (one, other) if one.shape[-1] == 1 else (other, one)
    return is_worth_sharing(shared.size, own.shape[-1])


def _packs(frame: Frame, factors: list[tuple[Mask, Array]]) -> tuple[list[Mask], list[list[Array]]]:
    """Embedded factors to multiply once and for all, as that makes no large table larger."""
    masks: list[Mask] = []
    packs: list[list[Array]] = []
    batches: list[int] = []
    small = frame.cells <= frame.small
    if small:
        # A product that grows from its last axis towards its first keeps numpy's inner loops long.
        factors.sort(key=lambda factor: factor[0] & -factor[0], reverse=True)
    else:
        factors.sort(key=lambda factor: math.prod(frame[factor[0]]), reverse=True)
    for mask, values in factors:
        batch = values.shape[-1]
        embedded = values.reshape((*frame[mask], batch))
        for position, held in enumerate(masks):
            union = held | mask
            if batch != batches[position] and _would_copy(packs[position][0], embedded):
                continue
            if small or union == held or math.prod(frame[union]) <= frame.small:
                masks[position] = union
                packs[position].append(embedded)
                break
        else:
            masks.append(mask)
            packs.append([embedded])
            batches.append(batch)
    return masks, packs
