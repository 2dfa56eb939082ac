"""The update rule, for a batch of clusters of one shape. Beliefs come from the same code.

δ(i→j) = reduce over Cᵢ ∖ Sᵢⱼ of  ψᵢ · ∏ δ(k→i), over the neighbours k other than j
βᵢ     = ψᵢ · ∏ δ(k→i), over all of them
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.factor import Array
from sepset.passing.algebra import Algebra, Arithmetic, Mask, Operand, Sizes
from sepset.passing.contraction import Plan, Want, plan_contraction

Index: TypeAlias = slice | NDArray[np.intp]
State: TypeAlias = list[Array]
"""Every message. Those of one shape share a pool, of shape (cells, messages)."""


def index_of(positions: list[int]) -> Index:
    """A slice where possible, as that reads and writes without a gather."""
    first, count = positions[0], len(positions)
    if count == 1 or (positions[-1] == first + count - 1 and positions == sorted(positions)):
        return slice(first, first + count)
    return np.array(positions, dtype=np.intp)


def columns(values: Array, index: Index) -> Array:
    if isinstance(index, slice) or not values.flags.c_contiguous:
        return values[..., index]
    return values.take(index, axis=-1)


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
        self.algebra, self.sizes, self.bundles = algebra, sizes, bundles
        self._factor_masks = factor_masks
        self.factors: list[list[Array]] = []
        self.log_constants: list[float] = []
        self._plans: dict[tuple[Want, ...], Plan] = {}

    @cached_property
    def potentials(self) -> tuple[list[Operand], Array]:
        """ψ for every member, as operands and their gain."""
        bare = (1 << len(self.sizes)) - 1
        for mask in (*self._factor_masks, *[bundle.mask for bundle in self.bundles]):
            bare &= ~mask
        stacks = map(_stacked, zip(*self.factors, strict=True))
        factors = list(zip(self._factor_masks, stacks, strict=True))
        operands, gain = self.algebra.combine(self.sizes, factors, bare)
        return operands, np.array(self.log_constants) + gain

    def plan(self, wants: tuple[Want, ...]) -> Plan:
        """The bundles are the first operands, so a want leaves one out by its position."""
        if wants not in self._plans:
            masks = [b.mask for b in self.bundles] + [
                operand.mask for operand in self.potentials[0]
            ]
            self._plans[wants] = plan_contraction(self.sizes, masks, wants)
        return self._plans[wants]


class Job:
    """What is wanted of some members of a kind, ready to compute from any state."""

    def __init__(self, kind: Kind, members: list[int], wants: tuple[Want, ...]) -> None:
        self._kind, self._wants, self._count = kind, wants, len(members)
        self._plan = kind.plan(wants)
        operands, gains = kind.potentials
        index = index_of(members)
        self._factors = [v if v.shape[-1] == 1 else columns(v, index) for _, v, _ in operands]
        self._depth = sum([operand.depth for operand in operands])
        self._gains = gains[index] if gains.any() else None
        self._reads = [
            index_of([bundle.incoming[m][edge] for edge in range(bundle.width) for m in members])
            if bundle.width > 1 or position in self._plan.last_use
            else None
            for position, bundle in enumerate(kind.bundles)
        ]

    def compute(self, state: State) -> list[tuple[Array, Array]]:
        """For each want, stored potentials and their gains.

        There is a column per member. If a bundle is left out, there is one per edge and member.
        """
        kind, algebra = self._kind, self._kind.algebra
        arithmetic, incoming = self._read(state)
        registers = [self._product(arithmetic, i, values) for i, values in enumerate(incoming)]
        registers += map(arithmetic.load, self._factors)
        _execute(self._plan, arithmetic, registers)
        results = []
        for (mask, without), register in zip(self._wants, self._plan.results, strict=True):
            values = None if register is None else registers[register]
            batch: tuple[int, ...] = (self._count,)
            if without is not None and (width := kind.bundles[without].width) > 1:
                others = _all_but_one(arithmetic, incoming[without])
                values = (
                    others if values is None else arithmetic.times(others, values[..., None, :])
                )
                batch = (width, self._count)
            if values is None:
                values = np.full(1, arithmetic.one)
            stored, gains = arithmetic.normalise(algebra.extract(kind.sizes, mask, values, batch))
            if self._gains is not None:
                gains = (gains.reshape(batch) + self._gains).ravel()
            results.append((stored, gains))
        return results

    def _read(self, state: State) -> tuple[Arithmetic, list[Array]]:
        """Each bundle's messages as (..., width, members), and an arithmetic that can hold them."""
        kind, algebra = self._kind, self._kind.algebra
        depth, incoming = self._depth, []
        for (mask, width, pool, _), index in zip(kind.bundles, self._reads, strict=True):
            if index is None:
                incoming.append(_UNUSED)
                continue
            stored = columns(state[pool], index)
            depth += width * algebra.depth(stored)
            incoming.append(algebra.embed(kind.sizes, mask, stored.reshape(-1, width, self._count)))
        arithmetic = algebra.arithmetic(depth)
        return arithmetic, [v if v is _UNUSED else arithmetic.load(v) for v in incoming]

    def _product(self, arithmetic: Arithmetic, bundle: int, values: Array) -> Array:
        if bundle not in self._plan.last_use:
            return _UNUSED
        return values[..., 0, :] if values.shape[-2] == 1 else arithmetic.times.reduce(values, -2)


_UNUSED = np.empty(0)


def _stacked(arrays: Sequence[Array]) -> Array:
    if len(arrays) == 1:
        return arrays[0][..., None]
    return np.ascontiguousarray(np.moveaxis(np.array(arrays), 0, -1))


def _execute(plan: Plan, arithmetic: Arithmetic, registers: list[Array]) -> None:
    for position, (left, right, axes) in enumerate(plan.steps):
        if right is None:
            registers.append(arithmetic.reduce(registers[left], axes))
        elif axes:
            registers.append(arithmetic.contract(registers[left], registers[right], axes))
        else:
            registers.append(arithmetic.times(registers[left], registers[right]))
        for register in (left, right):
            if register is not None and plan.last_use[register] == position:
                registers[register] = _UNUSED


def _all_but_one(arithmetic: Arithmetic, values: Array) -> Array:
    """For each edge of (..., width, members), the product of the others.

    It is those before times those after: linear in the width, and with no division by a zero.
    """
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
    edges, results = np.moveaxis(values, -2, 0), np.moveaxis(others, -2, 0)
    results[1], results[0] = edges[0], edges[-1]
    for edge in range(2, width):
        times(results[edge - 1], edges[edge - 1], out=results[edge])
    for edge in range(width - 2, 0, -1):
        times(results[edge], results[0], out=results[edge])
        times(results[0], edges[edge], out=results[0])
    return others
