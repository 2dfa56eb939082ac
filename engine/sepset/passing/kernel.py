"""The update rule, for a batch of clusters of one shape. Beliefs come from the same code.

δ(i→j) = reduce over Cᵢ ∖ Sᵢⱼ of  ψᵢ · ∏ δ(k→i), over the neighbours k other than j
βᵢ     = ψᵢ · ∏ δ(k→i), over all of them
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.factor import Array
from sepset.passing.algebra import Algebra, Arithmetic, Frame, Mask, Operands, Sizes, lowest
from sepset.passing.contraction import Plan, Want, plan_contraction

Index: TypeAlias = slice | NDArray[np.intp]


class State(NamedTuple):
    """Every message. Those of one shape share a pool, of shape (cells, messages).

    No message of a pool is deeper than its entry in `depths`.
    """

    pools: list[Array]
    depths: list[float]

    def copy(self) -> "State":
        return State([values.copy("K") for values in self.pools], self.depths.copy())


def index_of(positions: list[int]) -> Index:
    """A slice where possible, as that reads and writes without a gather."""
    first, count = positions[0], len(positions)
    if count == 1 or (
        first >= 0 and positions[-1] == first + count - 1 and positions == sorted(positions)
    ):
        return slice(first, first + count)
    return np.array(positions, dtype=np.intp)


def columns(values: Array, index: Index) -> Array:
    if isinstance(index, slice) or not values.flags.c_contiguous:
        return values[..., index]
    return values.take(index, -1)


class Bundle(NamedTuple):
    """The `width` edges of each cluster that have the same sepset. A hub has one wide bundle.

    `incoming[member]` are the columns of the pool in which their messages arrive.
    """

    mask: Mask
    width: int
    pool: int
    incoming: list[list[int]]


class Kind:
    """Clusters that differ only in their numbers, and so are computed together."""

    def __init__(
        self, algebra: Algebra, sizes: Sizes, factor_masks: Sequence[Mask], bundles: list[Bundle]
    ) -> None:
        self.algebra, self.sizes, self.frame, self.bundles = algebra, sizes, Frame(sizes), bundles
        self._factor_masks = factor_masks
        self._factors: list[list[Array]] = []
        self._log_constants: list[float] = []
        self._depth = 0.0
        self._operands: Operands | None = None
        self._plans: dict[tuple[Want, ...], Plan] = {}

    def add(self, factors: list[Array], log_constant: float, depth: float) -> int:
        """Take in a member, and give its position."""
        self._factors.append(factors)
        self._log_constants.append(log_constant)
        self._depth = max(self._depth, depth)
        return len(self._factors) - 1

    def prepared(self, wants: tuple[Want, ...]) -> tuple[Operands, Plan]:
        """ψ for every member, and a plan whose first operands are the bundles, in order."""
        if self._operands is None:
            self._operands = self._combined()
        plan = self._plans.get(wants)
        if plan is None:
            masks = [bundle.mask for bundle in self.bundles] + self._operands.masks
            plan = self._plans[wants] = plan_contraction(self.frame, masks, wants)
        return self._operands, plan

    def _combined(self) -> Operands:
        bare = (1 << len(self.sizes)) - 1
        for mask in (*self._factor_masks, *[bundle.mask for bundle in self.bundles]):
            bare &= ~mask
        stacks = map(_stacked, zip(*self._factors, strict=True))
        factors = list(zip(self._factor_masks, stacks, strict=True))
        operands = self.algebra.combine(self.frame, factors, bare, self._depth)
        if operands.gains is None and not any(self._log_constants):
            return operands
        gains = np.array(self._log_constants) + (0 if operands.gains is None else operands.gains)
        return operands._replace(gains=gains)


class Job:
    """What is wanted of some members of a kind, ready to compute from any state."""

    def __init__(self, kind: Kind, members: list[int], wants: tuple[Want, ...]) -> None:
        self._kind, self._wants, self._count = kind, wants, len(members)
        (_, factors, self._depth, gains), self._plan = kind.prepared(wants)
        index = index_of(members)
        self._factors = [v if v.shape[-1] == 1 else columns(v, index) for v in factors]
        self.gains = None if gains is None else gains[index]
        self._loaded: dict[Arithmetic, list[Array]] = {}
        self._reads = []
        for position, (mask, width, pool, incoming) in enumerate(kind.bundles):
            if width > 1 or position in self._plan.last_use:
                slots = [incoming[member][edge] for edge in range(width) for member in members]
                self._reads.append((position, mask, width, pool, index_of(slots)))

    def compute(self, state: State) -> tuple[Arithmetic, list[Array]]:
        """The arithmetic used, and for each want its columns, not yet normalised.

        There is a column per member. If a bundle is left out, there is one per edge and member.
        """
        algebra, frame = self._kind.algebra, self._kind.frame
        arithmetic, registers, wide = self._load(state)
        _execute(self._plan, arithmetic, registers)
        results = []
        for (mask, without), register in zip(self._wants, self._plan.results, strict=True):
            values = None if register is None else registers[register]
            batch: tuple[int, ...] = (self._count,)
            if without in wide:
                others = _all_but_one(arithmetic, wide[without])
                values = (
                    others if values is None else arithmetic.times(others, values[..., None, :])
                )
                batch = others.shape[-2:]
            elif values is None:
                values = np.full(1, arithmetic.one)
            results.append(algebra.extract(frame, mask, values, batch))
        return arithmetic, results

    def _load(self, state: State) -> tuple[Arithmetic, list[Array], dict[int | None, Array]]:
        """An arithmetic that can hold the product, the operands in it, and the wide bundles.

        A wide bundle is (..., width, members), and its operand is the product across its width.
        """
        kind, algebra, count = self._kind, self._kind.algebra, self._count
        depth, incoming = self._depth, []
        for _, _, width, pool, index in self._reads:
            incoming.append(columns(state.pools[pool], index))
            depth += width * state.depths[pool]
        arithmetic = algebra.arithmetic(0)
        if depth > arithmetic.deepest:
            reads = zip(self._reads, incoming, strict=True)
            depth = self._depth + sum([read[2] * algebra.depth(stored) for read, stored in reads])
            arithmetic = algebra.arithmetic(depth)
        if arithmetic not in self._loaded:
            self._loaded[arithmetic] = list(map(arithmetic.load, self._factors))
        registers = [_UNUSED] * len(kind.bundles) + self._loaded[arithmetic]
        wide: dict[int | None, Array] = {}
        for (position, mask, width, _, _), stored in zip(self._reads, incoming, strict=True):
            values = arithmetic.load(stored)
            if width == 1:
                registers[position] = algebra.embed(kind.frame, mask, values, (count,))
                continue
            wide[position] = algebra.embed(kind.frame, mask, values, (width, count))
            if position in self._plan.last_use:
                registers[position] = arithmetic.times.reduce(wide[position], -2)
        return arithmetic, registers, wide


_UNUSED = np.empty(0)


def _stacked(arrays: Sequence[Array]) -> Array:
    """(..., members), or (..., 1) if they all share one table."""
    if len(arrays) == 1 or all(values is arrays[0] for values in arrays):
        return arrays[0][..., None]
    stack = np.array(arrays)
    return stack.transpose(*range(1, stack.ndim), 0).copy()


def _execute(plan: Plan, arithmetic: Arithmetic, registers: list[Array]) -> None:
    steps, _, last_use = plan
    for position, (left, right, axes) in enumerate(steps):
        if right is None:
            registers.append(arithmetic.reduce(registers[left], axes))
        elif axes:
            registers.append(arithmetic.contract(registers[left], registers[right], axes))
        else:
            registers.append(arithmetic.times(registers[left], registers[right]))
        if last_use[left] == position:
            registers[left] = _UNUSED
        if right is not None and last_use[right] == position:
            registers[right] = _UNUSED


def _all_but_one(arithmetic: Arithmetic, values: Array) -> Array:
    """For each edge of (..., width, members), the product of the others.

    Where dividing would fail or lose digits, it is those before times those after.
    """
    times, width = arithmetic.times, values.shape[-2]
    if width == 2:
        return values[..., ::-1, :]
    if times is np.multiply:
        product: Array = times.reduce(values, -2, keepdims=True)
        if lowest(product):
            return product / values
    others = np.empty_like(values)
    if width * width * 32 > values.size:
        others[..., 0, :] = arithmetic.one
        times.accumulate(values[..., :-1, :], axis=-2, out=others[..., 1:, :])
        later = times.accumulate(values[..., :0:-1, :], axis=-2)
        times(others[..., :-1, :], later[..., ::-1, :], out=others[..., :-1, :])
        return others
    # `accumulate` is slow across a long batch, where a call per edge costs next to nothing.
    edges, results = np.moveaxis(values, -2, 0), np.moveaxis(others, -2, 0)
    results[1], results[0] = edges[0], edges[-1]
    for edge in range(2, width):
        times(results[edge - 1], edges[edge - 1], out=results[edge])
    for edge in range(width - 2, 0, -1):
        times(results[edge], results[0], out=results[edge])
        times(results[0], edges[edge], out=results[0])
    return others
