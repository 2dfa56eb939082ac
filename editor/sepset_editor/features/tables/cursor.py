"""Where the user is in a factor's table, which is shown with its last variable across."""

from typing import NamedTuple

from sepset import SparseFactor
from sepset_editor.core.changes import Change
from sepset_editor.core.commands import scope_of
from sepset_editor.core.session import Session

from .pasting import Selection
from .pasting.cells import grid_shape

ROWS_SHOWN = 12
COLUMNS_SHOWN = 16

Cell = tuple[int, int]

_STEPS = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}
_STEPS |= {"PageUp": (-ROWS_SHOWN, 0), "PageDown": (ROWS_SHOWN, 0)}


class TableCursor(NamedTuple):
    """The user's place in a table.

    Typing goes to the `cursor`. The selected range reaches from there to the `corner`. The
    `draft` is what has been typed in a sparse table's new row, which waits for all of its states.
    """

    factor: str = ""
    shape: Cell = (1, 1)
    cursor: Cell = (0, 0)
    corner: Cell = (0, 0)
    top: int = 0
    left: int = 0
    complaint: str = ""
    draft: tuple[str, ...] = ()

    @property
    def selection(self) -> Selection:
        (top, bottom), (left, right) = map(sorted, zip(self.cursor, self.corner, strict=True))
        return Selection(top, left, bottom - top + 1, right - left + 1)

    @property
    def hidden_rows(self) -> int:
        return max(self.shape[0] - ROWS_SHOWN, 0)

    @property
    def rows(self) -> range:
        return range(self.top, min(self.top + ROWS_SHOWN, self.shape[0]))

    @property
    def columns(self) -> range:
        return range(self.left, min(self.left + COLUMNS_SHOWN, self.shape[1]))

    def showing(self, row: int, column: int) -> "TableCursor":
        """Scrolled no further than it takes to see a cell."""
        top = min(max(self.top, row - ROWS_SHOWN + 1), row)
        return self._replace(top=top, left=column // COLUMNS_SHOWN * COLUMNS_SHOWN)

    def at(self, row: int, column: int, *, extend: bool = False) -> "TableCursor":
        """With the cursor, or the range's corner, at the nearest cell, scrolled into view."""
        cell = (min(max(row, 0), self.shape[0] - 1), min(max(column, 0), self.shape[1] - 1))
        cursor = self.cursor if extend else cell
        return self._replace(cursor=cursor, corner=cell, complaint="").showing(*cell)

    def after(self, change: Change) -> "TableCursor":
        return self._replace(factor=change.factor(self.factor), draft=())

    def moved_by(self, key: str, *, shift: bool = False, far: bool = False) -> "TableCursor":
        """Tab goes along the rows and Enter down the columns, each wrapping at the edge."""
        (row, column), (rows, columns), back = self.cursor, self.shape, -1 if shift else 1
        if key == "Tab":
            return self.at(*divmod((row * columns + column + back) % (rows * columns), columns))
        if key == "Enter":
            return self.at(*divmod((column * rows + row + back) % (rows * columns), rows)[::-1])
        if key == "All":
            return self._replace(cursor=(0, 0), corner=(rows - 1, columns - 1)).showing(0, 0)
        row, column = self.corner if shift else self.cursor
        if key in ("Home", "End"):
            end = key == "End"
            return self.at(rows * end if far else row, columns * end, extend=shift)
        down, right = (step * (rows + columns if far else 1) for step in _STEPS.get(key, (0, 0)))
        return self.at(row + down, column + right, extend=shift)


def grid_for(session: Session, name: str) -> TableCursor:
    """A sparse table has a column of weights, and a last row in which to type a new one."""
    grid, factor = session.part(TableCursor), session.model.factor(name)
    if isinstance(factor, SparseFactor):
        shape = (len(factor.rows) + 1, len(factor.scope) + 1)
        if grid.shape != shape and (grid.factor, grid.shape[1]) == (name, shape[1]):
            grid = grid._replace(shape=shape)
            return grid._replace(top=min(grid.top, grid.hidden_rows)).at(*grid.cursor)
    else:
        shape = grid_shape(scope_of(session, name))
    return grid if (grid.factor, grid.shape) == (name, shape) else TableCursor(name, shape)


def go(session: Session, grid: TableCursor) -> None:
    session.keep(grid)
    session.emit("grid-moved", grid.top / (grid.hidden_rows or 1))
