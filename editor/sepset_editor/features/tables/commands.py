"""Working in a factor's table: moving about, typing, pasting and filling."""

from typing import NamedTuple

import numpy as np

from sepset import ModelError, SepsetError
from sepset.model import Array, Factor, SparseFactor
from sepset_editor.core.appearance import focus_in
from sepset_editor.core.bookmark import REMEMBERED, Remembered
from sepset_editor.core.commands import command, reaction, scope_of, selected_table
from sepset_editor.core.session import Session, lasting
from sepset_editor.edits import tables
from sepset_editor.edits.rescoping import as_table

from . import pasting, rows
from .cursor import TableCursor, go, grid_for


@lasting
class Seed(NamedTuple):
    value: int = 1


@lasting
class Complements(NamedTuple):
    """Whether typing in a conditional table fills in the last column of that row."""

    wanted: bool = False


REMEMBERED["complements"] = Remembered(
    lambda session: session.part(Complements).wanted,
    lambda session, value: session.keep(Complements(value is True)),
)


def has_complements(factor: Factor) -> bool:
    return factor.scope[-1:] == (factor.child,) and factor.values.shape[-1] > 1


@reaction
def forget_closed_grid(session: Session) -> None:
    if session.part(TableCursor).factor != getattr(selected_table(session), "name", ""):
        session.keep(TableCursor())


def _write(session: Session, name: str, values: Array, label: str) -> None:
    session.edit(tables.set_values(session.document, name, values), label)


def _enter(session: Session, name: str, values: Array, label: str) -> None:
    """A row whose last cell was itself entered stays as it is."""
    factor = session.model.factor(name).table
    if session.part(Complements).wanted and has_complements(factor):
        values = values.reshape(factor.values.shape)
        changed = values != factor.values
        is_open = changed.any(-1, keepdims=True) & ~changed[..., -1:]
        values = np.where(is_open, tables.with_complements(values), values)
    _write(session, name, values, label)


@command("fill-complements")
def fill_complements(session: Session, name: str, wanted: bool) -> None:
    """Rows that sum to 1 already keep every digit."""
    session.keep(Complements(wanted))
    if wanted:
        values = session.model.factor(name).table.values
        filled = tables.with_complements(values)
        is_astray = ~np.isclose(filled, values, rtol=0, atol=1e-12)
        _write(session, name, np.where(is_astray, filled, values), "Fill in the last column")


@command("grid-point")
def grid_point(session: Session, name: str, row: int, column: int, extend: bool = False) -> None:
    go(session, grid_for(session, name).at(row, column, extend=extend))


@command("grid-scroll")
def grid_scroll(session: Session, name: str, share: float) -> None:
    grid = grid_for(session, name)
    session.keep(grid._replace(top=round(min(max(share, 0), 1) * grid.hidden_rows)))


@command("grid-show")
def grid_show(session: Session, name: str) -> None:
    """Scroll back to the cursor, so that no cell changes out of sight."""
    grid = grid_for(session, name)
    go(session, grid.showing(*grid.cursor))


@command("grid-key")
def grid_key(session: Session, name: str, text: str, key: str, shift: bool, far: bool) -> None:
    """Commit what was typed, if anything, and then move. "Fill" and "Clear" act on the range."""
    grid, factor = grid_for(session, name), session.model.factor(name)
    if key == "Clear" and isinstance(factor, SparseFactor):
        rows.delete_rows(session, name)
    elif key == "Clear":
        text, key = "0", "Fill"
    if text.strip():
        cells = grid.selection if key == "Fill" else pasting.Selection(*grid.cursor)
        try:
            if isinstance(factor, SparseFactor):
                rows.enter(session, factor, cells, text)
            else:
                values = factor.table.values.reshape(grid.shape).copy()
                values[np.ix_(cells.rows, cells.columns)] = pasting.read_number(text)
                _enter(session, name, values, "Edit table")
        except SepsetError as error:
            go(session, grid.at(*grid.cursor)._replace(complaint=str(error)))
            if key == "Leave":
                raise
            return
    if key == "Fill":
        grid_show(session, name)
    elif key == "Enter" and not shift and isinstance(factor, SparseFactor):
        go(session, rows.after_enter(grid_for(session, name)))
    else:
        go(session, grid_for(session, name).moved_by(key, shift=shift, far=far))


@command("grid-copy")
def grid_copy(session: Session, name: str, whole: bool = False) -> None:
    cells = None if whole else grid_for(session, name).selection
    factor, scope = session.model.factor(name), scope_of(session, name)
    if isinstance(factor, SparseFactor):
        text = pasting.copy_rows(scope, factor, cells)
    else:
        text = pasting.copy(scope, factor.table.values, cells, headers=whole)
    notice = ["tell", f"Copied the table of {name}, with its headers."] if whole else None
    session.emit("copy", text, notice)


@command("grid-paste")
def grid_paste(session: Session, name: str, text: str) -> None:
    table, cells = as_table(session.model.factor(name)), grid_for(session, name).selection
    if isinstance(table, SparseFactor):
        rows.paste(session, table, cells, text)
        return
    values = pasting.paste(text, scope_of(session, name), table.values, cells, table.child)
    _enter(session, name, values, "Paste")
    grid_show(session, name)


@command("normalise")
def normalise(session: Session, name: str, over: str | None = None) -> None:
    session.show(popup=None)
    factor = as_table(session.model.factor(name))
    _write(session, name, tables.normalised(factor, over), "Normalise")


@command("uniform")
def uniform(session: Session, name: str) -> None:
    _write(session, name, tables.uniform(as_table(session.model.factor(name))), "Make uniform")


@command("randomise")
def randomise(session: Session, name: str) -> None:
    """The seed then moves on, so that the next table differs."""
    seed = session.part(Seed).value
    session.keep(Seed(seed + 1))
    values = tables.seeded_random(as_table(session.model.factor(name)), seed)
    _write(session, name, values, f"Randomise with seed {seed}")


@command("set-sparse")
def set_sparse(session: Session, name: str, form: str) -> None:
    is_sparse = form == "rows"
    label = "List as rows" if is_sparse else "Make dense"
    session.edit(tables.set_sparse(session.document, name, is_sparse), label)
    session.keep(TableCursor())


@command("set-seed")
def set_seed(session: Session, text: str) -> None:
    if not text.strip().isdecimal() or len(text.strip()) > 18:
        raise ModelError("A seed is a whole number, 0 or more.")
    session.keep(Seed(int(text)))


@command(
    "edit-table",
    "Edit table",
    menu="Edit",
    order=20,
    keys=("T",),
    icon="table-2",
    context=("factor", "variable"),
    blocked=lambda session: None if selected_table(session) else "Select a factor first.",
)
def edit_table(session: Session) -> None:
    focus_in(session, "panel", "#cell-editor")
