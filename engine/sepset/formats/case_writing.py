"""Cases and their answers as CSV, a piece at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset.model import Model
from sepset.passing.cases import CaseColumn
from sepset.text.sheets import csv_lines, text_cell

_CELLS_AT_ONCE = 20_000


def case_lines(model: Model, columns: Mapping[str, CaseColumn]) -> Iterator[str]:
    """A case file, from each variable's states as positions, or its values.

    >>> from sepset import Variable
    >>> "".join(case_lines(Model([Variable("A", ["no", "yes"])]), {"A": np.array([1, -1])})).split()
    ['A', 'yes', '?']
    """
    yield csv_lines([map(text_cell, columns)])
    cells = {
        name: np.array([*map(text_cell, model.variable(name).states), "?"], object)
        for name in columns
    }
    step = rows_at_once(len(columns))
    for start in range(0, len(next(iter(columns.values()), ())), step):
        parts = [(name, column[start : start + step]) for name, column in columns.items()]
        written = [
            _numbers(part) if name in model.continuous else cells[name][part].tolist()
            for name, part in parts
        ]
        yield csv_lines(zip(*written, strict=True))


def rows_at_once(width: int) -> int:
    return max(_CELLS_AT_ONCE // max(width, 1), 1)


def _numbers(column: NDArray[Any]) -> Sequence[str]:
    """With all their digits. NaN is an empty cell."""
    return [repr(number) if number == number else "" for number in column.tolist()]
