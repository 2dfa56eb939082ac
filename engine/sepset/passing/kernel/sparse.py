"""The update rule for a cluster that is a list of rows, with ψ as a number for each.

δ(i→j)(s) = reduce over the rows r that agree with s of  ψ(r) · ∏ δ(k→i)(r)
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, partial, reduce

import numpy as np

from sepset.model import Array, SparseTable
from sepset.model.rows import Places, Rows, cells_of, grouped, located, of_columns, state_type
from sepset.passing.kernel.algebra import Arithmetic, Mask, Sizes, axes_of
from sepset.passing.kernel.cohorts import Member
from sepset.passing.kernel.compact import CompactCohort, FlatFrame, Mould
from sepset.passing.kernel.contraction import Want
from sepset.passing.kernel.semirings import Logs, Plain, below
from sepset.passing.storage import WIDE


class Projection:
    """From a cluster's rows onto a table of so many `cells`. Each row has its place there."""

    def __init__(self, places: Places, cells: int) -> None:
        self.places, self.cells = places, cells

    @cached_property
    def _runs(self) -> tuple[Places, Places, Places]:
        """The rows in the order of their places, the places in use, and where those start."""
        counts = np.bincount(self.places)
        used = counts.nonzero()[0]
        order = self.places.astype(state_type([self.cells])).argsort(kind="stable")
        return order, used, (counts.cumsum(dtype=np.intp) - counts).take(used)

    def reduce(self, arithmetic: Plain | Logs, values: Array) -> Array:
        order, used, starts = self._runs
        reduced = np.full((self.cells, values.shape[1]), arithmetic.zero)
        reduced[used] = _reduced_runs(arithmetic, values.take(order, 0), starts)
        return reduced


def _reduced_runs(arithmetic: Plain | Logs, values: Array, starts: Places) -> Array:
    """Each run of rows, from one start to the next."""
    if isinstance(arithmetic, Plain) or arithmetic.plus is not np.add:
        return arithmetic.plus.reduceat(values, starts)
    peaks = np.maximum.reduceat(values, starts)
    terms = below(values, peaks.repeat(np.diff(starts, append=len(values)), 0))
    return peaks + np.log(np.add.reduceat(np.exp(terms), starts))


class RowFrame(FlatFrame):
    """The `rows`, with each axis's column. `sepsets` has each one's rows, unless it is dense."""

    def __init__(
        self, sizes: Sizes, rows: Rows, columns: Sequence[int], sepsets: Mapping[Mask, Rows | None]
    ) -> None:
        super().__init__(sizes, len(rows))
        self._rows, self._columns, self._listings = rows, columns, dict(sepsets)
        self._projections: dict[Mask, Projection] = {}

    def listing(self, mask: Mask) -> Rows | None:
        """A wide belief is over the rows that the cluster has."""
        if mask not in self._listings:
            is_wide = mask.bit_count() > 1 and super().cells_of(mask) > WIDE
            listed = grouped(self._states(mask), self.sizes_of(mask))[0] if is_wide else None
            self._listings[mask] = listed
        return self._listings[mask]

    def cells_of(self, mask: Mask) -> int:
        listed = self.listing(mask)
        return super().cells_of(mask) if listed is None else len(listed)

    def projection(self, mask: Mask) -> Projection:
        if mask not in self._projections:
            states, listed, sizes = self._states(mask), self.listing(mask), self.sizes_of(mask)
            places = cells_of(states, sizes) if listed is None else located(states, listed, sizes)
            # Only the one row of a table of zeros can be missing, and it may go anywhere.
            self._projections[mask] = Projection(np.maximum(places, 0), self.cells_of(mask))
        return self._projections[mask]

    def _states(self, mask: Mask) -> Rows:
        return of_columns(self._rows, [self._columns[axis] for axis in axes_of(mask)])


class RowPlan:
    """The last operand is ψ. Each product of all but one is those before it times those after."""

    rows: Mapping[int, int] = {}

    def __init__(self, frame: RowFrame, masks: Sequence[Mask], wants: Sequence[Want]) -> None:
        self._left_out = [want.without for want in wants if want.without is not None]
        unread = self._left_out if len(wants) == 1 else []
        self._heard = {r: frame.projection(m) for r, m in enumerate(masks[:-1]) if r not in unread}
        self._wants = [(frame.projection(mask), without) for mask, without in wants]
        self.results = range(len(masks), len(masks) + len(wants))

    def reads(self, operand: int) -> bool:
        return operand in self._heard

    def execute(self, arithmetic: Arithmetic, registers: list[Array]) -> None:
        assert isinstance(arithmetic, Plain | Logs)
        times = arithmetic.times
        heard = {r: registers[r].take(onto.places, 0) for r, onto in self._heard.items()}
        turns = [register for register in self._left_out if register in heard]
        before = reduce(times, [heard.pop(r) for r in [*heard] if r not in turns], registers[-1])
        products: dict[int | None, Array] = {}
        for later, register in zip(turns[:0:-1], turns[-2::-1], strict=True):
            after = products.get(later)
            products[register] = heard[later] if after is None else times(heard[later], after)
        for register in turns:
            after = products.get(register)
            products[register] = before if after is None else times(before, after)
            before = times(before, heard.pop(register))
        for onto, without in self._wants:
            registers.append(onto.reduce(arithmetic, products.get(without, before)))


class RowCohort(CompactCohort):
    frame: RowFrame

    def _planned(self, masks: Sequence[Mask], wants: Sequence[Want]) -> RowPlan:
        return RowPlan(self.frame, masks, wants)


def row_mould(
    scope: Sequence[str], table: SparseTable, sepsets: Mapping[Mask, Rows | None]
) -> Mould:
    """For a cluster whose ψ is this table."""
    table, columns = never_empty(table), tuple(map(table.scope.index, scope))
    key = id(table.rows), columns, *[id(sepsets[mask]) for mask in sorted(sepsets)]
    frame = partial(RowFrame, table.sizes_of(scope), table.rows, columns, sepsets)
    return Mould(
        key, (1 << len(scope),), Member([table.row_logs], table.log_scale), RowCohort, frame
    )


def never_empty(table: SparseTable) -> SparseTable:
    """A table of zeros keeps one row, so that its messages show the contradiction."""
    if table.row_count:
        return table
    row = np.zeros((1, len(table.scope)), table.rows.dtype)
    return SparseTable(table.scope, table.sizes, row, np.full(1, -math.inf))
