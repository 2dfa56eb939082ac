"""A sparse table's rows as text: a state of each variable, and then a weight."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from reprlib import repr as quoted

import numpy as np

from sepset import FormatError, SepsetError
from sepset.model import Array, SparseFactor, Variable
from sepset.model.rows import Rows, grouped, state_type
from sepset.text import Grid, is_number, readings, successes, write_real
from sepset.text.wording import counted, listed, spreadsheet_text

from .cells import Selection, read_number
from .copying import tab_separated
from .labels import axis_named, state_named
from .titles import Target, without_headings

WEIGHT = "weight"
_WEIGHT_TITLE = re.compile(r"weights?|values?|p|pr|prob|probability|.*\(.*\)", re.IGNORECASE)


def copy_rows(variables: Sequence[Variable], factor: SparseFactor, cells: Selection | None) -> str:
    """The table under its headers, or the selected rows whole, unless only weights are selected."""
    span = slice(cells.row, cells.rows.stop) if cells else slice(None)
    distinct, places = np.unique(factor.weights[span], return_inverse=True)
    texts = [[*map(spreadsheet_text, v.states)] for v in variables] + [[*map(write_real, distinct)]]
    columns = [
        np.array(choices, object).take(column).tolist()
        for choices, column in zip(texts, [*factor.rows[span].T, places], strict=True)
    ]
    if cells and cells.column == len(variables):
        columns = columns[-1:]
    headers = [] if cells else [[*(spreadsheet_text(v.name) for v in variables), WEIGHT]]
    return tab_separated([*headers, *zip(*columns, strict=True)])


def read_state(text: str, variable: Variable) -> int:
    if (state := state_named(text, variable, [variable])) is None:
        states = quoted(list(variable.states))[1:-1]
        raise FormatError(
            f"{quoted(text)} is not a state of {variable.name!r}, which has {states}."
        )
    return state


def read_rows(
    text: str, variables: Sequence[Variable], taken: Collection[str] = ()
) -> tuple[Rows, Array]:
    """Distinct rows and their weights, which are 1 if none are given.

    Under the variables' names, the columns may come in any order. A last column of weights may
    have any title but those that are `taken` by the model's variables.

    >>> rows, weights = read_rows("B;A;p\\n1;0;0,5", [Variable("A"), Variable("B")])
    >>> rows.tolist(), weights.tolist()
    ([[0, 1]], [0.5])
    """

    def read(grid: Grid) -> tuple[Rows, Array]:
        return _agreed(
            successes(_with_row_numbers(grid), partial(_read, variables, taken)),
            "One column has no header. Remove the row numbers, or write “weight” over the weights.",
        )

    return _agreed(
        successes(readings(text), read),
        "The commas could be decimal commas or separators. Use tabs between cells.",
    )


def _agreed(outcomes: list[tuple[Rows, Array]], doubt: str) -> tuple[Rows, Array]:
    first, *others = outcomes
    if not all(all(map(np.array_equal, first, other)) for other in others):
        raise FormatError(doubt)
    return first


def _with_row_numbers(grid: Grid) -> list[Grid]:
    """pandas and R print row numbers under no title, so that the first line is a cell short."""
    titles, *lines = grid.rows
    if not (lines and all(len(line) == len(titles) + 1 and line[0].isdecimal() for line in lines)):
        return [grid]
    are_distinct = len({line[0] for line in lines}) == len(lines)
    return [grid, Grid([["", *titles], *lines])] if are_distinct else [grid]


def _read(variables: Sequence[Variable], taken: Collection[str], grid: Grid) -> tuple[Rows, Array]:
    lines = without_headings(grid.rows, Target(variables)) if variables[1:] else grid.rows
    skipped, width = len(grid.rows) - len(lines), max(map(len, lines))
    lines = [line + [""] * (width - len(line)) for line in lines]
    if order := _titled_columns(lines[0], variables, taken):
        lines, skipped = lines[1:], skipped + 1
    elif width - len(variables) in (0, 1):
        order = [*range(width)]
    else:
        raise FormatError(
            f"A row needs {counted(len(variables), 'state')}, and may end in a weight."
            f" These have {counted(width, 'cell')}."
        )
    sizes = [len(variable.states) for variable in variables]
    rows = np.empty((len(lines), len(sizes)), state_type(sizes), order="F")
    for axis, variable in enumerate(variables):
        column = [line[order[axis]] for line in lines]
        states = {}
        for cell in dict.fromkeys(column):
            try:
                states[cell] = read_state(cell, variable)
            except SepsetError as error:
                raise FormatError(f"Row {skipped + column.index(cell) + 1}: {error}") from None
        rows[:, axis] = [states[cell] for cell in column]
    weights = np.ones(len(lines))
    if lines and len(order) > len(sizes):
        last = Grid([[]] * skipped + [[""] * order[-1] + [line[order[-1]]] for line in lines])
        weights = last.numbers(skipped, order[-1], read_number)[:, 0]
    _, firsts, groups = np.unique(grouped(rows, sizes)[1], return_index=True, return_inverse=True)
    if len(clashes := np.flatnonzero(weights != weights[firsts[groups]])):
        one, other = firsts[groups[clashes[0]]] + skipped + 1, clashes[0] + skipped + 1
        raise FormatError(f"Rows {one} and {other} have the same states, but different weights.")
    firsts.sort()
    return rows[firsts], weights[firsts]


def _titled_columns(
    titles: list[str], variables: Sequence[Variable], taken: Collection[str]
) -> list[int]:
    """Each variable's column and then any of weights, or nothing if this line is itself a row."""
    axes = [axis_named(title, variables) for title in titles]
    named = zip(titles, variables, strict=False)
    is_row = all(state_named(cell, variable, variables) is not None for cell, variable in named)
    if set(axes) == {None} or (is_row and all(map(is_number, titles[len(variables) :]))):
        return []
    if axes[-1] in axes[:-1] and _WEIGHT_TITLE.fullmatch(titles[-1]):
        axes[-1] = None  # A variable may itself be called "weight".
    if astray := [repr(v.name) for axis, v in enumerate(variables) if axes.count(axis) != 1]:
        raise FormatError(f"The headers need exactly one column for {listed(astray)}.")
    # pandas numbers its rows in a first column that has no title.
    rest = [n for n, axis in enumerate(axes) if axis is None and (n or titles[n])]
    is_last = rest == [len(titles) - 1] and titles[-1] not in taken
    if rest and not is_last and (rest[1:] or not _WEIGHT_TITLE.fullmatch(titles[rest[0]])):
        stray = min((titles[n] for n in rest), key=lambda t: bool(_WEIGHT_TITLE.fullmatch(t)))
        raise FormatError(
            f"{quoted(stray)} names no variable of this table."
            " The only other column may be a last one, of weights."
        )
    return [*map(axes.index, range(len(variables))), *rest]
