"""What cohorts have in common if they never hold a table over all of their variables.

Their operands are flat, (cells, batch), and each kind has a plan of its own to combine them.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sepset.model import Array
from sepset.passing.kernel.algebra import Frame, Mask, Operands, Sizes, axes_of
from sepset.passing.kernel.cohorts import Cohort, Member, stacked
from sepset.passing.kernel.semirings import below, depth_of, from_logs


class FlatFrame(Frame):
    """`cells` is the size of the work. The mask `own` marks an operand that is no mere table."""

    def __init__(self, sizes: Sizes, cells: int) -> None:
        super().__init__(sizes)
        self.cells, self.own = cells, 1 << len(sizes)

    def __missing__(self, mask: Mask) -> Sizes:
        self[mask] = shape = (self.cells_of(mask),)
        return shape

    def sizes_of(self, mask: Mask) -> Sizes:
        return tuple([self.sizes[axis] for axis in axes_of(mask)])

    def cells_of(self, mask: Mask) -> int:
        return math.prod(self.sizes_of(mask))


class Mould(NamedTuple):
    """A cluster's factors, and how to make its cohort. Clusters with one `key` can share that."""

    key: object
    masks: tuple[Mask, ...]
    member: Member
    kind: type[Cohort]
    frame: Callable[[], Frame]


class CompactCohort(Cohort):
    """Its members' factors are flat, and are given as logs."""

    is_dense = False

    def _combined(self) -> Operands:
        tables, log_constants, _ = zip(*self.members, strict=True)
        values: list[Array] = []
        gains = np.array(log_constants)
        for logs in map(stacked, zip(*tables, strict=True)):
            peaks = np.maximum.reduce(logs)
            values.append(from_logs(below(logs, peaks)))
            gains = gains + peaks
        depth = sum(map(depth_of, values))
        return Operands(list(self.factor_masks), values, depth, gains if gains.any() else None)
