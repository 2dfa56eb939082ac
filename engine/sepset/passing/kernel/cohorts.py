"""Clusters of one shape, and what may differ about them from one run to the next."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from sepset.model import Array
from sepset.model.cost import cell_count
from sepset.passing.kernel.algebra import Algebra, Frame, Mask, Operands
from sepset.passing.kernel.contraction import Plan, Want, plan_contraction


class Bundle(NamedTuple):
    """The `width` edges of each cluster that have the same sepset. A hub has one wide bundle.

    `incoming[member]` are the columns of the pool in which their messages arrive.
    """

    mask: Mask
    width: int
    pool: int
    incoming: list[list[int]]


class Member(NamedTuple):
    """A cluster's numbers: its factors in its own order of axes, their depth, and its constant."""

    factors: Sequence[Array] = ()
    log_constant: float = 0.0
    depth: float = 0.0


class Cohort:
    """Clusters that differ only in their numbers, and so are computed together.

    If variables can be pinned, the members also have the same `scope`.
    """

    is_dense = True

    def __init__(
        self,
        algebra: Algebra,
        frame: Frame,
        factor_masks: Sequence[Mask],
        bundles: list[Bundle],
        scope: Sequence[str] = (),
    ) -> None:
        self.algebra, self.frame, self.sizes, self.bundles = algebra, frame, frame.sizes, bundles
        self.factor_masks, self.scope = factor_masks, scope
        self.cells = cell_count(frame.sizes) if self.is_dense else frame.cells
        """The size of one member's work."""
        self.members: list[Member] = []
        self._operands: Operands | None = None
        self._plans: dict[tuple[Want, ...], Plan] = {}

    def add(self, member: Member) -> int:
        """Take in a member, and give its position."""
        self.members.append(member)
        return len(self.members) - 1

    def twin(self, changed: Mapping[int, Member]) -> "Cohort":
        """With other numbers for the members at these positions, and the same plans."""
        twin = copy(self)
        twin.members = [changed.get(place, member) for place, member in enumerate(self.members)]
        twin._operands = None
        return twin

    def operands(self) -> Operands:
        """ψ for every member."""
        if self._operands is None:
            self._operands = self._combined()
        return self._operands

    def plan(self, wants: tuple[Want, ...]) -> Plan:
        """Its first operands are the bundles, in order."""
        plan = self._plans.get(wants)
        if plan is None:
            masks = [bundle.mask for bundle in self.bundles] + self.operands().masks
            plan = self._plans[wants] = self._planned(masks, wants)
        return plan

    @cached_property
    def operand_axes(self) -> list[list[str]]:
        """The variable on each axis of each operand, or "" where it lacks that one."""
        numbered = list(enumerate(self.scope))
        return [
            [name if mask >> n & 1 else "" for n, name in numbered]
            for mask in self.operands().masks
        ]

    def _planned(self, masks: Sequence[Mask], wants: Sequence[Want]) -> Plan:
        return plan_contraction(self.frame, masks, wants)

    def _combined(self) -> Operands:
        bare = (1 << len(self.sizes)) - 1
        for mask in (*self.factor_masks, *[bundle.mask for bundle in self.bundles]):
            bare &= ~mask
        tables, log_constants, depths = zip(*self.members, strict=True)
        stacks = map(stacked, zip(*tables, strict=True))
        factors = list(zip(self.factor_masks, stacks, strict=True))
        operands = self.algebra.combine(self.frame, factors, bare, max(depths))
        if operands.gains is None and not any(log_constants):
            return operands
        gains = np.array(log_constants) + (0 if operands.gains is None else operands.gains)
        return operands._replace(gains=gains)


class Binding:
    """What a run brings to a network, besides its messages.

    It has so many `cases`. Each of the `twins` stands in for a cohort whose tables have changed.
    `pins` are observed variables' states: such a variable has only that state, so its axis has
    length 1 in every table and message, and every plan holds as it is.
    """

    def __init__(
        self, cases: int = 1, twins: Mapping[Cohort, Cohort] = {}, pins: Mapping[str, int] = {}
    ) -> None:
        self.cases, self.twins, self.pins = cases, twins, pins
        self._cuts = {name: slice(state, state + 1) for name, state in pins.items()}
        self._pinned: dict[Cohort, tuple[Frame, Operands]] = {}

    def numbers(self, cohort: Cohort) -> tuple[Frame, Operands]:
        """The cohort's frame and ψ, as they are in this run."""
        operands, pins = self.twins.get(cohort, cohort).operands(), self.pins
        if not pins or pins.keys().isdisjoint(cohort.scope):
            return cohort.frame, operands
        if found := self._pinned.get(cohort):
            return found
        masks, tables, depth, gains = operands
        frame = cohort.frame.pinned(tuple(map(pins.__contains__, cohort.scope)))
        cuts = zip(tables, cohort.operand_axes, strict=False)
        tables = [table[tuple(map(self._cuts.get, axes, _WHOLE))] for table, axes in cuts]
        found = self._pinned[cohort] = frame, Operands(masks, tables, depth, gains)
        return found


_WHOLE = repeat(slice(None))


def stacked(arrays: Sequence[Array]) -> Array:
    """(..., members), or (..., 1) if they all share one table."""
    if len(arrays) == 1 or all(values is arrays[0] for values in arrays):
        return arrays[0][..., None]
    stack = np.array(arrays)
    return stack.transpose(*range(1, stack.ndim), 0).copy()
