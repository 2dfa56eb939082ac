"""The order in which to multiply a cluster's operands and reduce its variables.

A large cluster is never multiplied out if its operands can be contracted in pairs. When several
results are wanted they are split in halves, and each half starts from one contraction of
everything that its members have in common, so that n results cost about log n passes.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from sepset.passing.kernel.algebra import Arithmetic, Embedded, Frame, Mask, axes_of


class Want(NamedTuple):
    """The product of all operands, or of all but `without`, reduced onto `mask`."""

    mask: Mask
    without: int | None = None


Step: TypeAlias = tuple[int, int | None, tuple[int, ...]]
"""Multiply two registers, or take one, and reduce some axes. The result is the next register."""


UNUSED: Embedded = np.empty(0)


class Plan(Protocol):
    """The operands are the first registers, and `execute` adds the rest."""

    @property
    def results(self) -> Sequence[int | None]:
        """Each want's register, or None for an empty product."""

    @property
    def rows(self) -> Mapping[int, int]:
        """The wide bundles that it takes edge by edge, and how many edges' depths add up."""

    def reads(self, operand: int) -> bool: ...

    def execute(self, arithmetic: Arithmetic, registers: list[Embedded]) -> None: ...


class Contraction(NamedTuple):
    """`last_use` is the last step to read each register, so that large ones can be let go."""

    steps: list[Step]
    results: list[int | None]
    last_use: dict[int | None, int]
    rows: Mapping[int, int] = {}

    def reads(self, operand: int) -> bool:
        return operand in self.last_use

    def execute(self, arithmetic: Arithmetic, registers: list[Embedded]) -> None:
        last_use = self.last_use
        for position, (left, right, axes) in enumerate(self.steps):
            if right is None:
                registers.append(arithmetic.reduce(registers[left], axes))
            elif axes:
                registers.append(arithmetic.contract(registers[left], registers[right], axes))
            else:
                registers.append(arithmetic.times(registers[left], registers[right]))
            if last_use[left] == position:
                registers[left] = UNUSED
            if right is not None and last_use[right] == position:
                registers[right] = UNUSED


def plan_contraction(frame: Frame, operands: Sequence[Mask], wants: Sequence[Want]) -> Contraction:
    """
    >>> plan_contraction(Frame((2, 2)), [0b11, 0b01, 0b10], [Want(0b10, without=2)]).steps
    [(0, 1, (0,))]
    """
    planner = _Planner(frame, operands)
    left_out = [want.without for want in wants]
    common = [register for register in range(len(operands)) if register not in left_out]
    planner.share(common, sorted(wants, key=lambda want: want.mask))
    results = [planner.results[want] for want in wants]
    planner.last_use.update(dict.fromkeys(results, -1))
    return Contraction(planner.steps, results, planner.last_use)


class _Planner:
    def __init__(self, frame: Frame, operands: Sequence[Mask]) -> None:
        self.frame, self.masks = frame, list(operands)
        self.steps: list[Step] = []
        self.results: dict[Want, int | None] = {}
        self.last_use: dict[int | None, int] = {}

    def share(self, registers: list[int], wants: Sequence[Want]) -> None:
        keep = 0
        for want in wants:
            keep |= want.mask
        if self.frame.cells <= self.frame.small:
            registers = self._fold(registers, keep)
        else:
            registers = self._pair_off(registers, keep, whole=len(wants) == 1)
        if len(wants) == 1:
            self.results[wants[0]] = registers[0] if registers else None
            return
        middle = (len(wants) + 1) // 2
        for half, rest in (wants[:middle], wants[middle:]), (wants[middle:], wants[:middle]):
            self.share(registers + [w.without for w in rest if w.without is not None], half)

    def _fold(self, registers: list[int], keep: Mask) -> list[int]:
        """For a small cluster, no search pays: multiply each operand into the widest in turn."""
        masks = self.masks
        if len(registers) < 2:
            return [self._reduced(register, keep) for register in registers]
        product, *others = sorted(registers, key=lambda register: -masks[register].bit_count())
        needed = [keep]
        for register in others[:0:-1]:
            # A Gaussian is reduced once, at the end: that costs as much for one axis as for all.
            needed.append(needed[-1] | masks[register] if self.frame.cells else -1)
        for register in others:
            product = self._step(product, register, needed.pop())
        return [product]

    def _pair_off(self, registers: list[int], keep: Mask, whole: bool) -> list[int]:
        """Find the smallest operand its best partner. Unless `whole`, only if nothing grows."""
        masks, frame = self.masks, self.frame
        twice, thrice = self._repeats(registers, keep)
        reduced = [self._reduced(register, twice) for register in registers]
        waiting = {register: math.prod(frame[masks[register]]) for register in reduced}
        settled: list[int] = []
        while len(waiting) > 1:
            smallest = min(waiting, key=waiting.__getitem__)
            del waiting[smallest]
            one, choices = masks[smallest], []
            for partner, before in waiting.items():
                other = masks[partner]
                result = (one ^ other) | (one & other & thrice)
                after = math.prod(frame[result])
                if whole or after <= max(before, frame.small):
                    work = math.prod(frame[one | other]) // 32 + after - before
                    choices.append((work, after, partner, result))
            if choices:
                _, after, partner, result = min(choices)
                del waiting[partner]
                waiting[self._step(smallest, partner, result)] = after
                _, thrice = self._repeats([*waiting, *settled], keep)
            else:
                settled.append(smallest)
        return [*waiting, *settled]

    def _repeats(self, registers: list[int], keep: Mask) -> tuple[Mask, Mask]:
        """The variables in at least two of these registers, and in three. Kept ones are in all."""
        once = twice = thrice = keep
        for register in registers:
            mask = self.masks[register]
            thrice |= twice & mask
            twice |= once & mask
            once |= mask
        return twice, thrice

    def _reduced(self, register: int, keep: Mask) -> int:
        return self._step(register, None, keep) if self.masks[register] & ~keep else register

    def _step(self, left: int, right: int | None, keep: Mask) -> int:
        union = self.masks[left] | (0 if right is None else self.masks[right])
        self.last_use[left] = self.last_use[right] = len(self.steps)
        self.steps.append((left, right, axes_of(union & ~keep)))
        self.masks.append(union & keep)
        return len(self.masks) - 1
