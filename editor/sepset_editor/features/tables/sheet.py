"""A factor's table as a spreadsheet. Only the rows in view exist, so any size costs the same."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset import Factor, SparseFactor, Variable
from sepset.model import AnyFactor
from sepset.templates import MAX_CELLS
from sepset.text import write_real
from sepset.text.wording import counted
from sepset_editor.core.commands import scope_of, selected_table
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import (
    button,
    call,
    hint,
    icon,
    rendered,
    row,
    section,
    text_field,
    tick,
)
from sepset_editor.widgets.menus import menu, menu_button, menu_entry
from sepset_editor.widgets.names import is_long, shrinking, wrapping
from sepset_editor.widgets.slots import fills

from .commands import Complements, Seed, has_complements
from .cursor import COLUMNS_SHOWN, TableCursor, grid_for
from .frame import framed, number_cell
from .pasting.cells import states_at
from .row_sheet import row_list


@fills("inspector.variable", 15)
@fills("inspector.factor", 20)
def table(session: Session) -> Node:
    factor = selected_table(session)
    if factor is None:
        return None
    name, scope = factor.name, scope_of(session, factor.name)
    grid = grid_for(session, name)
    seed = str(session.part(Seed).value)
    if isinstance(factor, SparseFactor):
        sheet = row_list(factor, scope, grid)
        pages, complements = _column_pages(grid, "Columns"), None
        other_form = dense_button(factor)
    else:
        sheet, complements = [_sheet(factor, scope, grid)], _complements(session, factor)
        pages = _column_pages(grid, "States", f" of {scope[-1].name}" if scope else "")
        listing = call("set-sparse", name, "rows")
        other_form = button("List as rows", listing, symbol="list", look="icon")
    return section(
        wrapping(_title(factor)),
        sheet,
        pages,
        _row_warning(factor, scope),
        complements,
        row(
            _normalise_button(session, factor),
            button("Uniform", call("uniform", name)),
            button(
                "Random", call("randomise", name), title=f"Fill from seed {seed}", data_repeats=True
            ),
            h.label(".seed")["seed", text_field("Seed", seed, call("set-seed"))],
        ),
        actions=h.div(".row.table-actions")[
            other_form,
            button("Copy table", call("grid-copy", name, True), symbol="copy", look="icon"),
        ],
    )


def dense_button(factor: AnyFactor) -> Node:
    vast = None if factor.has_table else f"A dense table would have over {MAX_CELLS:,} cells."
    action = call("set-sparse", factor.name, "cells")
    return button("Make dense", action, symbol="table-2", look="icon", blocked=vast)


def _title(factor: Factor | SparseFactor) -> str:
    if factor.child is None:
        return counted(len(factor.rows), "row") if isinstance(factor, SparseFactor) else "Table"
    parents = ", ".join(name for name in factor.scope if name != factor.child)
    return f"p({factor.child} | {parents})" if parents else f"p({factor.child})"


def _complements(session: Session, factor: Factor) -> Node:
    if not has_complements(factor):
        return None
    wanted, action = session.part(Complements).wanted, call("fill-complements", factor.name)
    return h.div(".chips")[tick("Fill in the last column as 1 − p", wanted, action)]


def _normalise_button(session: Session, factor: Factor | SparseFactor) -> Node:
    if len(factor.scope) < 2:
        return button("Normalise", call("normalise", factor.name))
    ways = {"The whole table": None} | {f"Over {name}": name for name in factor.scope}

    def entries() -> Node:
        items = (menu_entry(text, call("normalise", factor.name, v)) for text, v in ways.items())
        return menu(session, "Normalise", (), *items)

    return menu_button(session, "Normalise", entries, look="plain")


@memo
def _largest(factor: Factor) -> float:
    return float(factor.values.max()) or 1.0


@memo
def _sheet(factor: Factor, scope: Sequence[Variable], grid: TableCursor) -> Node:
    *leading, last = scope or [Variable("constant", ["value"])]
    values = factor.values.reshape(grid.shape)
    largest = _largest(factor)

    def cell(row: int, column: int) -> Node:
        return number_cell(grid, row, column, float(values[row, column]), largest)

    def heading(variable: Variable) -> Node:
        needs = f"--letters:{max(map(len, variable.states))};--among:{len(leading)}"
        name = shrinking(variable.name, factor.scope[:-1])
        return h.th(rowspan=2, scope="col", style=needs)[name]

    here = [*states_at(leading, grid.cursor[0]), last.states[grid.cursor[1]]]
    where = ", ".join(f"{v.name} = {state}" for v, state in zip(scope, here, strict=False))
    exact = write_real(values[grid.cursor])
    sheet = h.table(
        role="grid", aria_label=f"Table of {factor.name}", aria_rowcount=grid.shape[0] + 2
    )[
        h.thead[
            h.tr[
                map(heading, leading),
                h.th(".across", colspan=len(grid.columns), scope="colgroup")[
                    shrinking(last.name, factor.scope)
                ],
            ],
            h.tr[
                (
                    h.th(".column", scope="col")[shrinking(last.states[c], last.states)]
                    for c in grid.columns
                )
            ],
        ],
        h.tbody[
            (
                h.tr(aria_rowindex=row + 3)[
                    (
                        h.th(scope="row")[shrinking(state, v.states)]
                        for v, state in zip(leading, states_at(leading, row), strict=True)
                    ),
                    (cell(row, column) for column in grid.columns),
                ]
                for row in grid.rows
            )
        ],
    ]
    is_crowded = len(leading) > 2 or any(is_long(n) for v in scope for n in (v.name, *v.states))
    in_full = rendered(h.p(".hint.in-full")[wrapping(where)]) if is_crowded else None
    return [framed(grid, sheet, where or factor.name, exact), in_full]


def _column_pages(grid: TableCursor, noun: str, whose: str = "") -> Node:
    columns, count = grid.columns, grid.shape[1]
    if len(columns) == count:
        return None

    def turn(label: str, symbol: str, column: int) -> Node:
        action = call("grid-point", grid.factor, grid.cursor[0], column)
        blocked = None if 0 <= column < count else "There are no more columns."
        return button(label, action, symbol=symbol, look="icon", blocked=blocked)

    return row(
        turn("Earlier columns", "chevron-left", columns.start - COLUMNS_SHOWN),
        hint(f"{noun} {columns.start + 1:,} to {columns.stop:,} of {count:,}{whose}"),
        turn("Later columns", "chevron-right", columns.stop),
    )


@memo
def _row_warning(factor: Factor | SparseFactor, scope: Sequence[Variable]) -> Node:
    wrong, totals = factor.stray_rows()
    if not len(totals):
        return None
    states, total = wrong[0], totals[0]
    parents = [v for v in scope if v.name != factor.child]
    given = ", ".join(f"{v.name} = {v.states[at]}" for v, at in zip(parents, states, strict=True))
    others = f", and {len(wrong) - 1:,} other rows miss 1 too" if len(wrong) > 1 else ""
    if len(wrong) == 2:
        others = ", and one other row misses 1 too"
    if others and isinstance(factor, SparseFactor):
        others = ", and others miss 1 too"
    subject = f"The row for {given}" if given else "The distribution"
    return hint(
        icon("triangle-alert"), f"{subject} sums to {total:.4g}{others}. It is used as it is."
    )
