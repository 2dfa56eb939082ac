"""The order in which to multiply a cluster's operands and reduce its variables.

A large cluster is never multiplied out if its operands can be contracted in pairs. When several
results are wanted they are split in halves, and each half starts from one contraction of
everything that its members have in common, so that n results cost about log n passes.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sepset.passing.algebra import Mask, Sizes, axes_of

SMALL = 1024
"""Up to this many cells, a call to numpy costs more than the arithmetic that it does."""


class Want(NamedTuple):
    """The product of all operands, or of all but `without`, reduced onto `mask`."""

    mask: Mask
    without: int | None = None


class Step(NamedTuple):
    """Multiply two registers, or take one, and reduce `axes`. The result is the next register."""

    left: int
    right: int | None
    axes: tuple[int, ...]


class Plan(NamedTuple):
    """The operands are the first registers. A result is None if it is an empty product.

    `last_use` is the last step to read each register, so that large ones can be let go.
    """

    steps: list[Step]
    results: list[int | None]
    last_use: dict[int | None, int]


def plan_contraction(sizes: Sizes, operands: Sequence[Mask], wants: Sequence[Want]) -> Plan:
    """
    >>> plan_contraction((2, 2), [0b11, 0b01, 0b10], [Want(0b10, without=2)]).steps
    [Step(left=1, right=0, axes=(0,))]
    """
    planner = _Planner(sizes, operands)
    left_out = {want.without for want in wants}
    common = [register for register in range(len(operands)) if register not in left_out]
    planner.share(common, sorted(wants, key=lambda want: planner.cells[want.mask]))
    results = [planner.results[want] for want in wants]
    last_use: dict[int | None, int] = {}
    for position, (left, right, _) in enumerate(planner.steps):
        last_use[left] = last_use[right] = position
    last_use.update(dict.fromkeys(results, len(planner.steps)))
    return Plan(planner.steps, results, last_use)


class CellCounts(dict[Mask, int]):
    """The cells of a table over each set of a cluster's variables."""

    def __init__(self, sizes: Sizes) -> None:
        self._sizes = sizes

    def __missing__(self, mask: Mask) -> int:
        self[mask] = cells = math.prod([self._sizes[axis] for axis in axes_of(mask)])
        return cells


class _Planner:
    def __init__(self, sizes: Sizes, operands: Sequence[Mask]) -> None:
        self.cells = CellCounts(sizes)
        self.masks = list(operands)
        self.steps: list[Step] = []
        self.results: dict[Want, int | None] = {}

    def share(self, registers: list[int], wants: Sequence[Want]) -> None:
        keep = 0
        for want in wants:
            keep |= want.mask
        registers = self._contract(registers, keep, whole=len(wants) == 1)
        if len(wants) == 1:
            self.results[wants[0]] = registers[0] if registers else None
            return
        middle = (len(wants) + 1) // 2
        for half, rest in (wants[:middle], wants[middle:]), (wants[middle:], wants[:middle]):
            self.share(registers + [w.without for w in rest if w.without is not None], half)

    def _contract(self, registers: list[int], keep: Mask, whole: bool) -> list[int]:
        """Pair off the smallest operand each time. Unless `whole`, only while nothing grows."""
        masks, cells = self.masks, self.cells
        twice, thrice = self._repeats(registers, keep)
        waiting = [
            self._step(r, None, masks[r] & twice) if masks[r] & ~twice else r for r in registers
        ]
        settled: list[int] = []
        while len(waiting) > 1:
            waiting.sort(key=lambda register: -cells[masks[register]])
            smallest = waiting.pop()
            choices = []
            for partner in waiting:
                one, other = masks[smallest], masks[partner]
                result = (one ^ other) | (one & other & thrice)
                if whole or cells[result] <= max(cells[other], SMALL):
                    work = cells[one | other] // 8 + cells[result] - cells[other]
                    choices.append((work, cells[other], partner, result))
            if choices:
                _, _, partner, result = min(choices)
                waiting[waiting.index(partner)] = self._step(smallest, partner, result)
                _, thrice = self._repeats(waiting + settled, keep)
            else:
                settled.append(smallest)
        return waiting + settled

    def _repeats(self, registers: list[int], keep: Mask) -> tuple[Mask, Mask]:
        """The variables in at least two of these registers, and in three. Kept ones are in all."""
        once = twice = thrice = keep
        for register in registers:
            mask = self.masks[register]
            thrice |= twice & mask
            twice |= once & mask
            once |= mask
        return twice, thrice

    def _step(self, left: int, right: int | None, result: Mask) -> int:
        union = self.masks[left] | (0 if right is None else self.masks[right])
        self.steps.append(Step(left, right, axes_of(union & ~result)))
        self.masks.append(result)
        return len(self.masks) - 1
