"""A sparse table as a list of rows. Only those in view exist, so any length costs the same."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset import SparseFactor, Variable
from sepset.text import write_real
from sepset.text.wording import listed
from sepset_editor.core.memo import memo
from sepset_editor.widgets.controls import abreast, button, call, hint, option
from sepset_editor.widgets.names import shrinking, wrapping
from sepset_editor.widgets.paging import pager

from .cursor import ROWS_SHOWN, TableCursor
from .frame import framed, grid_cell, number_cell
from .pasting.rows import WEIGHT

_MOST_LEVEL_TITLES = 5
_MOST_OFFERED = 12


@memo
def _largest(factor: SparseFactor) -> float:
    return float(factor.weights.max(initial=0)) or 1.0


def _text(
    factor: SparseFactor, scope: Sequence[Variable], grid: TableCursor, line: int, column: int
) -> str:
    if line == len(factor.rows):
        return grid.draft[column] if grid.draft else ""
    if column == len(scope):
        return write_real(factor.weights[line])
    return scope[column].states[int(factor.rows[line, column])]


@memo
def _sheet(factor: SparseFactor, scope: Sequence[Variable], grid: TableCursor) -> Node:
    count, titles = len(factor.rows), [*factor.scope, WEIGHT]

    def cell(line: int, column: int) -> Node:
        if column == len(scope) and line < count:
            return number_cell(grid, line, column, float(factor.weights[line]), _largest(factor))
        text = _text(factor, scope, grid, line, column)
        if column == len(scope):
            return grid_cell(grid, line, column, text, "")
        state = shrinking(text, scope[column].states) if text else ""
        return grid_cell(grid, line, column, state, "of-state")

    def title(column: int) -> Node:
        look = "of-state" if column < len(scope) else "column"
        return h.th(class_=look, scope="col")[shrinking(titles[column], titles)]

    sheet = h.table(
        class_=["listed", "crowded" * (len(scope) > _MOST_LEVEL_TITLES)],
        role="grid",
        aria_label=f"Rows of {factor.name}",
        aria_rowcount=count + 2,
    )[
        h.thead[h.tr[map(title, grid.columns)]],
        h.tbody[
            (
                h.tr(aria_rowindex=line + 2, class_="new" if line == count else None)[
                    (cell(line, column) for column in grid.columns)
                ]
                for line in grid.rows
            )
        ],
    ]
    line, column = grid.cursor
    where = f"{titles[column]} in {'a new row' if line == count else f'row {line + 1:,}'}"
    return framed(grid, sheet, where, _text(factor, scope, grid, line, column))


def row_list(factor: SparseFactor, scope: Sequence[Variable], grid: TableCursor) -> Node:
    name, count, chosen = factor.name, len(factor.rows), grid.selection
    page = range(grid.top, min(grid.rows.stop, count))
    unchosen = "Select some rows first." if chosen.row == count and not grid.draft else None
    delete = call("delete-rows", name)
    return [
        h.div(".row.row-tools")[
            button("Add row", call("add-row", name), symbol="plus", look="icon"),
            button("Delete rows", delete, symbol="trash-2", look="icon", blocked=unchosen),
            pager("rows", page, ROWS_SHOWN, count, "page-rows", about=name),
        ],
        _sheet(factor, scope, grid),
        _states(factor, scope, grid),
        _advice(factor, grid),
    ]


def _states(factor: SparseFactor, scope: Sequence[Variable], grid: TableCursor) -> Node:
    """Those of the cursor's variable, so that a row can be made with the mouse alone."""
    line, column = grid.cursor
    if column == len(scope) or len(scope[column].states) > _MOST_OFFERED:
        return None
    variable, current = scope[column], _text(factor, scope, grid, line, column)
    key = "Tab" if line == len(factor.rows) else ""
    buttons = (
        option(
            wrapping(state),
            state == current,
            call("grid-key", factor.name, state, key, False, False),
            data_repeats=True,
        )
        for state in variable.states
    )
    offer = abreast(f"State of {variable.name}", buttons)
    return h.div(".row.row-states")[h.span(".label")[wrapping(variable.name)], offer]


def _advice(factor: SparseFactor, grid: TableCursor) -> Node:
    if grid.draft:
        missing = [name for name, text in zip(factor.scope, grid.draft, strict=False) if not text]
        return hint(f"The new row still needs {listed(missing)}.")
    if not len(factor.rows):
        return hint("Type or paste the rows that are possible. All others are zero.")
    return None
