"""The update rule for a cluster with a parity check, at a cost that grows with its degree.

The cluster's other operands tie its variables into blocks, most often of one bit each. A block
matters to the rest only through its weight at each parity, and two such pairs combine as

(a ⊕ b)(p) = a(0) · b(p) + a(1) · b(1 − p)

Nothing is subtracted, so the smallest probability keeps its digits and a zero is a true zero.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

import numpy as np

from sepset import limits
from sepset.model import Array, Table
from sepset.model.parity import blocks_of, parities
from sepset.passing.kernel.algebra import Arithmetic, Frame, Mask, Operands, Sizes, axes_of
from sepset.passing.kernel.cohorts import Member
from sepset.passing.kernel.compact import CompactCohort, FlatFrame, Mould
from sepset.passing.kernel.contraction import Want, plan_contraction
from sepset.passing.kernel.semirings import Logs, Plain
from sepset.passing.storage import Check

_WIDE_CHECK, _LONG_ROW = 10, 20_000
"""The tanh rule pays only from these bits and cells. A narrow check is too often sure."""
_SUREST = 1 - 1e-5
"""Up to this difference, the tanh rule leaves the smaller probability ten digits."""


def combined(arithmetic: Plain | Logs, one: Array, other: Array, out: Array) -> None:
    """out = one ⊕ other, where the first axis is the parity."""
    adds_logs = isinstance(arithmetic, Logs) and arithmetic.plus is np.add
    plus = np.logaddexp if adds_logs else arithmetic.plus
    arithmetic.times(one[0], other, out=out)
    plus(out, arithmetic.times(one[1], other[::-1]), out=out)


def paired_off(arithmetic: Plain | Logs, pairs: Array) -> Array:
    """(2, blocks, batch) as half as many: each of the first half ⊕ its partner in the second."""
    _, count, batch = pairs.shape
    half, merged = count // 2, np.empty((2, (count + 1) // 2, batch))
    combined(arithmetic, pairs[:, :half], pairs[:, half : 2 * half], merged[:, :half])
    if count % 2:
        merged[:, -1] = pairs[:, -1]
    return merged


def from_the_rest(arithmetic: Plain | Logs, pairs: Array, check: Array) -> Array:
    """For each of (2, blocks, batch), the ⊕ of the check and all the other blocks.

    Each hears from its partner, and from beyond the two.
    """
    _, count, batch = pairs.shape
    beyond, half = check[:, None], count // 2
    if count == 1:
        return beyond
    if count > 2:
        beyond = from_the_rest(arithmetic, paired_off(arithmetic, pairs), check)
    heard, sides = np.empty(pairs.shape), (2, 2, half, batch)
    partners = pairs[:, : 2 * half].reshape(sides)[:, ::-1]
    combined(arithmetic, beyond[:, None, :half], partners, heard[:, : 2 * half].reshape(sides))
    if count % 2:
        heard[:, -1] = beyond[:, -1]
    return heard


def by_the_tanh_rule(arithmetic: Plain, messages: Array, check: Array) -> Array:
    """`from_the_rest` in a quarter of the work, for sums of messages that each add up to 1.

    The difference a(0) − a(1) of a ⊕ is the product of the differences. That loses the digits of a
    small result, so any check that has one is done again without it.
    """
    heard = np.empty(messages.shape)
    differences = np.subtract(messages[0], messages[1], out=heard[1])
    middle, reach = (check[0] + check[1]) / 2, (check[0] - check[1]) / 2
    np.divide(reach * np.multiply.reduce(differences), differences, out=differences)
    # A difference of 0 gives NaN, which fails this too.
    is_sound = np.maximum.reduce(np.abs(differences, out=heard[0])) < middle * _SUREST
    np.add(middle, differences, out=heard[0])
    np.subtract(middle, differences, out=heard[1])
    if len(again := np.flatnonzero(~is_sound)):
        own = check if check.shape[1] == 1 else check.take(again, 1)
        heard[..., again] = from_the_rest(arithmetic, messages.take(again, 2), own)
    return heard


class CheckFrame(FlatFrame):
    """The check is on the axes `bits`. The edges that carry one bit each are one bundle, in a row.

    That bundle's mask is `own` and its bits. The check's is `own` alone.
    """

    def __init__(self, sizes: Sizes, cells: int, bits: Mask) -> None:
        super().__init__(sizes, cells)
        self.bits = bits

    def cells_of(self, mask: Mask) -> int:
        return 2 if mask & self.own else super().cells_of(mask)


class _Block:
    """Some variables as a small dense cluster, with a further axis for the parity of its bits."""

    def __init__(
        self,
        frame: CheckFrame,
        axes: Sequence[int],
        operands: Mapping[int, Mask],
        wants: Mapping[int, Want],
    ) -> None:
        """`operands` are by register, and `wants` by the registers that they are to fill."""
        sizes = [frame.sizes[axis] for axis in axes]
        limits.require_dense_within(limits.MAX_CELLS, sizes, "This belief of a parity check")
        places = {axis: 1 << place for place, axis in enumerate(axes)}

        def local(mask: Mask) -> Mask:
            return sum([places[axis] for axis in axes_of(mask)])

        self._read, self._filled = list(operands), list(wants)
        masks, bits = list(map(local, operands.values())), [a for a in axes if frame.bits >> a & 1]
        self._parity, self._frame, self._links = 1, Frame((2,)), list[Array]()
        if len(axes) != 1 or not bits:
            self._parity, self._frame = 1 << len(axes), Frame((*sizes, 2))
            linked = sum(map(places.__getitem__, bits)) | self._parity
            masks += [linked, *[places[axis] for axis in axes if axis not in bits]]
            self._links = [np.ones((*self._frame[mask], 1)) for mask in masks[len(operands) :]]
            self._links[0] -= parities(len(bits) + 1).reshape(self._links[0].shape)
        self._masks = masks
        self._wants = [
            Want(local(mask), None if without is None else self._read.index(without))
            for mask, without in wants.values()
        ]
        self._up = plan_contraction(self._frame, masks, [Want(self._parity)])
        self._down = wants and plan_contraction(self._frame, [*masks, self._parity], self._wants)

    def operands(self, arithmetic: Arithmetic, registers: list[Array]) -> list[Array]:
        shapes = map(self._frame.__getitem__, self._masks)
        own = [registers[r].reshape(*s, -1) for r, s in zip(self._read, shapes, strict=False)]
        return own + list(map(arithmetic.load, self._links))

    def weigh(self, arithmetic: Arithmetic, operands: list[Array], out: Array) -> None:
        self._up.execute(arithmetic, own := operands.copy())
        [result] = self._up.results
        out[...] = (
            arithmetic.one if result is None else own[result].reshape(-1, own[result].shape[-1])
        )

    def answer(
        self, arithmetic: Arithmetic, operands: list[Array], heard: Array, registers: list[Array]
    ) -> None:
        if not self._down:
            return
        own = [*operands, heard.reshape(*self._frame[self._parity], -1)]
        self._down.execute(arithmetic, own)
        for register, want, result in zip(
            self._filled, self._wants, self._down.results, strict=True
        ):
            assert result is not None
            values, shape = own[result], self._frame[want.mask]
            if values.shape[:-1] != shape:
                values = np.broadcast_to(values, (*shape, values.shape[-1]))
            registers[register] = values.reshape(math.prod(shape), -1)


class CheckPlan:
    """A bit of the row that nothing else touches is a block already, and takes no work."""

    def __init__(self, frame: CheckFrame, masks: Sequence[Mask], wants: Sequence[Want]) -> None:
        self._check = masks.index(frame.own)
        self._row = next((r for r, mask in enumerate(masks) if mask > frame.own), None)
        in_row = () if self._row is None else axes_of(masks[self._row] ^ frame.own)
        self.results = range(len(masks), len(masks) + len(wants))
        operands = {register: mask for register, mask in enumerate(masks) if mask < frame.own}
        asked = dict(zip(self.results, wants, strict=True))
        self._sent = next((r for r, want in asked.items() if want.mask > frame.own), None)
        asked = {register: want for register, want in asked.items() if register != self._sent}
        ties = [axes_of(mask) for mask in (*operands.values(), *[w.mask for w in asked.values()])]
        touched = {axis for tie in ties for axis in tie}
        self._alone = [place for place, axis in enumerate(in_row) if axis not in touched]
        # Each other bit of the row has a register for what it brings, and the next for its reply.
        self._drawn: dict[int, int] = {}
        self._size = self.results.stop
        for place, axis in enumerate(in_row):
            if axis in touched:
                self._drawn[place], operands[self._size] = self._size, 1 << axis
                if self._sent is not None:
                    asked[self._size + 1] = Want(1 << axis, self._size)
                self._size += 2
        # Those alone cost the depth of only one, since all but one may take their likelier state.
        self.rows = {} if self._row is None else {self._row: 1 + len(self._drawn)}
        axes = sorted(touched | set(range(len(frame.sizes))).difference(in_row))
        blocks = blocks_of(axes, ties) + [[]] * (() in ties)
        homes = {axis: place for place, block in enumerate(blocks) for axis in block}
        parts = [(dict[int, Mask](), dict[int, Want]()) for _ in blocks]
        for register, mask in operands.items():
            parts[homes.get(mask.bit_length() - 1, -1)][0][register] = mask
        for register, want in asked.items():
            parts[homes.get(want.mask.bit_length() - 1, -1)][1][register] = want
        self._blocks = [_Block(frame, b, *part) for b, part in zip(blocks, parts, strict=True)]

    def reads(self, operand: int) -> bool:
        return True

    def execute(self, arithmetic: Arithmetic, registers: list[Array]) -> None:
        assert isinstance(arithmetic, Plain | Logs)
        batch, check = max([values.shape[-1] for values in registers]), registers[self._check]
        row = np.empty((2, 0, batch)) if self._row is None else registers[self._row]
        registers += [check] * (self._size - len(registers))
        for place, register in self._drawn.items():
            registers[register] = row[:, place]
        # If none of those alone is to hear anything, they can be taken as one.
        pairs = row[:, self._alone] if self._drawn else row
        while self._sent is None and pairs.shape[1] > 1:
            pairs = paired_off(arithmetic, pairs)
        alone = pairs.shape[1]
        operands = [block.operands(arithmetic, registers) for block in self._blocks]
        if self._blocks:
            pairs = np.concatenate([pairs, np.empty((2, len(self._blocks), batch))], 1)
            for place, (block, own) in enumerate(zip(self._blocks, operands, strict=True), alone):
                block.weigh(arithmetic, own, pairs[:, place])
        is_long = not self._blocks and len(self._alone) >= _WIDE_CHECK and row.size > _LONG_ROW
        if is_long and isinstance(arithmetic, Plain) and arithmetic.plus is np.add:
            heard = by_the_tanh_rule(arithmetic, pairs, check)
        else:
            heard = from_the_rest(arithmetic, pairs, check)
        for place, (block, own) in enumerate(zip(self._blocks, operands, strict=True), alone):
            block.answer(arithmetic, own, heard[:, place], registers)
        if self._sent is not None:
            registers[self._sent] = sent = np.empty(row.shape) if self._blocks else heard
            if self._blocks:
                sent[:, self._alone] = heard[:, :alone]
                for place, register in self._drawn.items():
                    sent[:, place] = registers[register + 1]


class CheckCohort(CompactCohort):
    frame: CheckFrame

    def _planned(self, masks: Sequence[Mask], wants: Sequence[Want]) -> CheckPlan:
        return CheckPlan(self.frame, masks, wants)

    def _combined(self) -> Operands:
        """Under max-product, even the likelier state of each bit may halve a product."""
        operands = super()._combined()
        return operands._replace(depth=operands.depth + len(self.sizes))


def check_mould(
    bits: Mapping[str, Mask], sizes: Sizes, check: Check, others: Sequence[Table]
) -> Mould:
    """For a cluster whose variables have these `bits` in masks, and whose ψ is these tables."""
    checked = sum(map(bits.__getitem__, check.table.bits))
    masks = [sum(map(bits.__getitem__, table.scope)) for table in others]
    logs = [
        table.reordered(sorted(table.scope, key=bits.__getitem__)).logs.ravel() for table in others
    ]
    member = Member(
        [_one_array(*check.table.parity_logs.tolist()), *logs],
        sum(t.log_scale for t in (check.table, *others)),
    )
    frame = partial(CheckFrame, sizes, check.cells, checked)
    return Mould(checked, (1 << len(sizes), *masks), member, CheckCohort, frame)


@lru_cache(maxsize=64)
def _one_array(even: float, odd: float) -> Array:
    """Checks with the same values then share them."""
    return np.array([even, odd])


def line_up(ports: dict[Mask, list[int]], checked: Mask, own: Mask) -> None:
    """Make one bundle of the edges that are each alone in carrying just one bit of a check."""
    lone = [m for m, sent in ports.items() if m & checked and m.bit_count() == len(sent) == 1]
    if len(lone) > 1:
        ports[own | sum(lone)] = [ports.pop(mask)[0] for mask in sorted(lone)]
