"""What a dense table and a list of rows both have on screen: cells, and a field to type in."""

import json

import htpy as h
from htpy import Node

from sepset_editor.core.items import Item
from sepset_editor.widgets.controls import flag, rendered

from .cursor import TableCursor


def grid_cell(
    grid: TableCursor, row: int, column: int, text: str, look: str, share: float = 0
) -> Node:
    chosen, current = grid.selection, (row, column) == grid.cursor
    return h.td(
        class_=[look, "cursor" * current, "bad" * (current and bool(grid.complaint))],
        role="gridcell",
        aria_selected=flag(row in chosen.rows and column in chosen.columns),
        data_cell=f"{row},{column}",
        style=f"--share:{share:.2f}",
    )[text]


def number_cell(grid: TableCursor, row: int, column: int, value: float, largest: float) -> Node:
    return grid_cell(grid, row, column, f"{value:.5g}", "zero" * (value == 0), value / largest)


def framed(grid: TableCursor, sheet: Node, where: str, exact: str) -> Node:
    """`where` names the cursor's cell, and `exact` is its whole text."""
    field = h.input(
        "#cell-editor",
        placeholder=" ",
        aria_label=f"{where}: {exact}",
        aria_invalid=flag(bool(grid.complaint)),
        autocomplete="off",
        spellcheck="false",
    )
    extent = f"--shown:{len(grid.rows)};--hidden:{grid.hidden_rows}"
    return rendered(
        [
            h.div("#grid", data_factor=grid.factor, data_value=exact, data_aim=_aim(grid))[
                h.div(".sheet", style=extent)[h.div[sheet], field],
                h.p(".complaint", role="alert")[grid.complaint] if grid.complaint else None,
            ]
        ]
    )


def _aim(grid: TableCursor) -> str:
    """The calls that lead back to these cells, for text that is entered after a new start."""
    return json.dumps(
        [
            ["click", Item("factor", grid.factor).key],
            ["grid-point", grid.factor, *grid.cursor],
            ["grid-point", grid.factor, *grid.corner, True],
        ]
    )
