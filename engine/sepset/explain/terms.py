"""The cells of a cluster's product, a few at a time, so that it is never multiplied out.

Cells are counted with the kept variables slowest, so the terms of one result cell are a run.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sepset.explain.derivation import Operand, Rule, as_table, compact_cover, dense_if_small
from sepset.model import Array, Model, Potential, SparseFactor, SparseTable, Table
from sepset.model.rows import Rows, grouped, keys_of, state_type, taken
from sepset.text.wording import equations


def states_at(model: Model, scope: Sequence[str], cell: int) -> tuple[str, ...]:
    """The states of a cell, with the last variable running fastest."""
    return tuple(ScopeCells(model, tuple(scope)).names(cell))


def assignment_at(model: Model, scope: Sequence[str], cell: int) -> str:
    """Such as "A = 0, B = 1"."""
    return equations(dict(zip(scope, states_at(model, scope, cell), strict=True)))


class Working(NamedTuple):
    """A table for each of a rule's operands, and `reduced`: their product, summed or maximised."""

    tables: list[Table]
    reduced: Table


def working(rule: Rule, message: Potential, *, normalise: bool) -> Working:
    """The sums are read back from the recorded message, so that they cost nothing."""
    tables = scaled_tables(rule, normalise=normalise)
    reduced = undamped(as_table(message), as_table(rule.previous.potential), rule.damping)
    pairs = zip(tables, rule.operands, strict=True)
    change = math.fsum(
        [
            (t.log_scale - read.potential.log_scale) * (-1 if read.divides else 1)
            for t, read in pairs
        ]
    )
    return Working(tables, dense_if_small(reduced).scaled(reduced.log_scale + change))


def scaled_tables(rule: Rule, *, normalise: bool) -> list[Table]:
    """The operands. A derived table's logs sum to 1, so to normalise it is to drop its scale."""
    tables = [_as_written(rule.model, operand) for operand in rule.operands]
    return [
        table.scaled(0.0) if normalise and not operand.is_given else table
        for table, operand in zip(tables, rule.operands, strict=True)
    ]


def _as_written(model: Model, operand: Operand) -> Table:
    """A small sparse table is computed as a dense one, but is still shown by its rows."""
    table, factor = as_table(operand.potential), model.factors_by_name.get(operand.name)
    is_listed = operand.kind == "factor" and isinstance(factor, SparseFactor) and table.scope
    return SparseTable.of(table) if is_listed else table


class ScopeCells(NamedTuple):
    """The cells of a scope, in order: all of them, or only some `rows` where the rest are zero."""

    model: Model
    scope: tuple[str, ...]
    rows: Rows | None = None

    @property
    def is_rows(self) -> bool:
        return self.rows is not None

    @property
    def size(self) -> int:
        return self._cells(self.scope) if self.rows is None else len(self.rows)

    def places(self, cell: int) -> dict[str, int]:
        """The position of each variable's state."""
        if self.rows is not None:
            return dict(zip(self.scope, self.rows[cell].tolist(), strict=True))
        places = {}
        for name in reversed(self.scope):
            cell, places[name] = divmod(cell, self.model.sizes[name])
        return places

    def names(self, cell: int) -> list[str]:
        places = self.places(cell)
        return [self.model.variable(name).states[places[name]] for name in self.scope]

    def logs(self, tables: Sequence[Table], cells: range) -> Array:
        """(tables, cells): each table's log at these cells."""
        every = [*map(self.places, cells)]
        states = {name: np.array([at[name] for at in every], np.intp) for name in self.scope}
        logs = np.empty((len(tables), len(cells)))
        for row, table in enumerate(tables):
            logs[row] = table.logs_at(states) + table.log_scale
        return logs

    def under(self, places: Mapping[str, int]) -> range:
        """The run of cells in which the first few variables are in these states."""
        start, stop = 0, self.size
        for axis, name in enumerate(self.scope[: len(places)]):
            if self.rows is None:
                step = self._cells(self.scope[axis + 1 :])
                low, high = places[name] * step, (places[name] + 1) * step
            else:
                column, state = self.rows[start:stop, axis], self.rows.dtype.type(places[name])
                low, high = (int(column.searchsorted(state, s)) for s in ("left", "right"))
            start, stop = start + low, start + high
        return range(start, stop)

    def _cells(self, scope: Sequence[str]) -> int:
        return math.prod([self.model.sizes[name] for name in scope])


def cells_of(model: Model, table: Table) -> ScopeCells:
    """A sparse table's are its rows, unless it has none."""
    if isinstance(table, SparseTable) and table.row_count:
        return ScopeCells(model, table.scope, grouped(table.rows, table.sizes)[0])
    return ScopeCells(model, table.scope)


def terms_of(rule: Rule) -> ScopeCells:
    """Where one sparse table holds every variable, only its rows can count."""
    tables = [_as_written(rule.model, o) for o in rule.operands if not o.divides]
    cover = compact_cover(rule.scope, tables)
    if not (isinstance(cover, SparseTable) and cover.row_count and rule.scope):
        return ScopeCells(rule.model, rule.scope)
    [keys], bound = keys_of([cover.columns(rule.kept)], cover.sizes_of(rule.kept))
    order = keys.astype(state_type([bound])).argsort(kind="stable")
    rows = taken(cover.columns(rule.scope), order)
    return ScopeCells(rule.model, rule.scope, rows.astype(state_type(cover.sizes), copy=False))


@np.errstate(invalid="ignore")
def products(operands: Sequence[Operand], logs: Array) -> Array:
    """The log of each column's product, where `logs` has a row for each operand. 0 / 0 = 0."""
    signs = np.array([-1.0 if operand.divides else 1.0 for operand in operands])
    return np.asarray(np.where(logs > -math.inf, logs * signs[:, None], -math.inf).sum(0))


def shares(message: Potential) -> Array:
    """The logs of a message's probabilities, flat."""
    return as_table(message).normalised().logs.ravel()


def undamped(sent: Table, old: Table, damping: float) -> Table:
    """What `damped` was given, at the scale of `sent`. A zero, once sent, is always a zero."""
    if not damping or sent.is_zero:
        return sent
    new = as_table(sent / old**damping) ** (1 / (1 - damping))
    return new.normalised().scaled(sent.log_total)
