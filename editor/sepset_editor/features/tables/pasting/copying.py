"""A range of a table as tab-separated text."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from sepset.model import Array, Variable
from sepset.text import write_real
from sepset.text.wording import spreadsheet_text

from .cells import Selection, grid_shape, numbered_labels, states_at


def copy(
    variables: Sequence[Variable],
    values: Array,
    selection: Selection | None = None,
    *,
    headers: bool = False,
) -> str:
    """The selection, or else the whole table. Pasting the text restores the numbers exactly.

    >>> copy([Variable("A")], np.array([0.25, 3]), headers=True).splitlines()
    ['A=0\\tA=1', '0.25\\t3']
    """
    shape = grid_shape(variables)
    chosen = selection or Selection(0, 0, *shape)
    block = values.reshape(shape)[np.ix_(chosen.rows, chosen.columns)]
    lines = [[write_real(value) for value in row] for row in block.tolist()]
    if headers and variables:
        *leading, last = variables
        titles = [variable.name for variable in leading]
        titles += [f"{last.name}={last.states[column]}" for column in chosen.columns]
        labelled = zip(chosen.rows, lines, strict=True)
        lines = [
            list(map(spreadsheet_text, titles)),
            *([*map(spreadsheet_text, states_at(leading, n)), *line] for n, line in labelled),
        ]
    elif numbered_labels(lines, variables):
        lines = [list(map(repr, row)) for row in block.tolist()]
    return tab_separated(lines)


def tab_separated(lines: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, dialect="excel-tab").writerows(lines)
    return text.getvalue().removesuffix("\r\n")
