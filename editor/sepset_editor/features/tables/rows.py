"""Working in a sparse table: typing, adding, deleting and pasting rows."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sepset import FormatError, ModelError, Variable
from sepset.model import Array, SparseFactor
from sepset.model.rows import state_type
from sepset.text import Grid, is_number
from sepset.text.wording import counted
from sepset_editor.core.appearance import focus_in
from sepset_editor.core.commands import command, scope_of
from sepset_editor.core.session import Session
from sepset_editor.edits.rows import as_rows, with_rows, with_rows_put, without_rows
from sepset_editor.edits.tables import set_table

from .cursor import TableCursor, go, grid_for
from .pasting import Selection, read_number, read_rows, read_state


def _write(session: Session, factor: SparseFactor, label: str) -> None:
    session.edit(set_table(session.document, factor), label)


def enter(session: Session, factor: SparseFactor, cells: Selection, text: str) -> None:
    """A weight may fill a range. A state goes into one row, as no two may be alike."""
    row, column, scope = cells.row, cells.column, scope_of(session, factor.name)
    is_weight = column == len(scope)
    if not is_weight and cells[2:] != (1, 1):
        raise ModelError("Only weights can be filled in a range.")
    number = read_number(text) if is_weight else read_state(text.strip(), scope[column])
    if row == len(factor.rows):
        _draft(
            session,
            factor,
            column,
            text.strip() if is_weight else scope[column].states[int(number)],
        )
    elif is_weight:
        weights = factor.weights.copy()
        weights[row : cells.rows.stop] = number
        _write(session, with_rows(factor, factor.rows, weights), "Edit table")
    elif number != factor.rows[row, column]:
        rows = factor.rows.astype(state_type(factor.sizes))
        rows[row, column] = number
        _require_new(factor, rows[row].tolist())
        _write(session, with_rows(factor, rows, factor.weights), "Edit table")


def _draft(session: Session, factor: SparseFactor, column: int, text: str) -> None:
    """The new row joins the table once it has all of its states."""
    grid, scope = grid_for(session, factor.name), scope_of(session, factor.name)
    draft = [*grid.draft] or [""] * grid.shape[1]
    draft[column] = text
    *names, weight = draft
    if not all(names):
        session.keep(grid._replace(draft=tuple(draft)))
        return
    states = [variable.index(name) for variable, name in zip(scope, names, strict=True)]
    _require_new(factor, states)
    row, weights = np.array([states], state_type(factor.sizes)), [read_number(weight or "1")]
    _write(session, with_rows_put(factor, row, np.array(weights)), "Add row")


def after_enter(grid: TableCursor) -> TableCursor:
    """Enter goes down. In the new row it goes to the first state that is still missing."""
    new_row = grid.shape[0] - 1
    if grid.cursor[0] < new_row - 1:
        return grid.moved_by("Enter")
    return grid.at(new_row, (*grid.draft, "").index(""))


def _require_new(factor: SparseFactor, states: list[int]) -> None:
    if len(alike := np.flatnonzero((factor.rows == states).all(1))):
        raise ModelError(f"Row {alike[0] + 1:,} has these states already.")


def paste(session: Session, factor: SparseFactor, cells: Selection, text: str) -> None:
    """Rows join the table, or replace it if all of it is selected. Weights go down their column."""
    scope, before = scope_of(session, factor.name), len(factor.rows)
    first_line = text.strip().partition("\n")[0].strip()
    if cells.column == len(scope) and cells.row < before and is_number(first_line):
        _paste_weights(session, factor, cells, _read_weights(text, scope))
        return
    rows, weights = read_rows(text, scope, session.model.variables_by_name)
    if cells.height > max(before - 1, 1) and not cells.row and cells.width > len(scope):
        _write(session, with_rows(factor, rows, weights), "Paste")
        go(session, grid_for(session, factor.name).at(0, 0))
        return
    pasted = with_rows_put(factor, rows, weights)
    _write(session, pasted, "Paste")
    if added := len(pasted.rows) - before:
        go(session, grid_for(session, factor.name).at(before + added, 0).at(before, 0))
    if added < len(rows) and session.model.factor(factor.name).recipe == factor.recipe:
        known = counted(len(rows) - added, "row")
        session.tell(f"Added {counted(added, 'row')}, and set the weight of {known} already here.")


def _read_weights(text: str, scope: Sequence[Variable]) -> Array:
    """An empty line is refused, as leaving it out would move the weights below to other rows."""
    weights = Grid([[line.strip()] for line in text.strip().splitlines()]).numbers(read=read_number)
    if "," in text and _are_rows(text, scope):
        raise FormatError(
            "These could be rows, or weights with decimal commas."
            " Paste rows onto a state, and write weights with decimal points."
        )
    return weights[:, 0]


def _are_rows(text: str, scope: Sequence[Variable]) -> bool:
    with suppress(FormatError):
        return bool(read_rows(text, scope))
    return False


def _paste_weights(
    session: Session, factor: SparseFactor, cells: Selection, numbers: Array
) -> None:
    weights = factor.weights.copy()
    if len(numbers) > (room := len(weights) - cells.row):
        raise ModelError(
            f"There are {len(numbers):,} weights, but {counted(room, 'row')} from here."
        )
    weights[cells.row : cells.row + (len(numbers) if len(numbers) > 1 else cells.height)] = numbers
    _write(session, with_rows(factor, factor.rows, weights), "Paste")


@command("add-row")
def add_row(session: Session, name: str) -> None:
    grid = grid_for(session, name)
    go(session, grid.at(grid.shape[0] - 1, 0))
    focus_in(session, "panel", "#cell-editor")


@command("delete-rows")
def delete_rows(session: Session, name: str) -> None:
    grid, factor = grid_for(session, name), as_rows(session.model.factor(name))
    gone = grid.selection.rows
    session.keep(grid._replace(draft=()).at(gone.start, grid.cursor[1]))
    _write(session, without_rows(factor, gone), "Delete rows")
    go(session, grid_for(session, name))


@command("page-rows")
def page_rows(session: Session, first: int, name: str) -> None:
    grid = grid_for(session, name)
    go(session, grid._replace(top=min(first, grid.hidden_rows)).at(first, grid.cursor[1]))
