"""Cases and their answers as CSV, a piece at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset.formats.case_reading import CaseChunk
from sepset.model import Model
from sepset.passing.answers import carried_headings
from sepset.passing.cases import CaseColumn
from sepset.passing.slices import relayed
from sepset.passing.solver import Solver
from sepset.passing.verdict import ANSWERED
from sepset.text.sheets import csv_lines, text_cell
from sepset.text.wording import counted

_CELLS_AT_ONCE = 50_000


def case_lines(model: Model, columns: Mapping[str, CaseColumn]) -> Iterator[str]:
    """A case file, from each variable's states as positions, or its values.

    >>> from sepset import Variable
    >>> "".join(case_lines(Model([Variable("A", ["no", "yes"])]), {"A": np.array([1, -1])})).split()
    ['A', 'yes', '?']
    """
    yield csv_lines([map(text_cell, columns)])
    states = {
        name: np.array([*map(text_cell, model.variable(name).states), "?"], object)
        for name in columns
    }
    for rows in _stretches(len(next(iter(columns.values()), ())), len(columns)):
        cells = [
            _cells(column[rows])
            if name in model.continuous
            else states[name][column[rows]].tolist()
            for name, column in columns.items()
        ]
        yield csv_lines(zip(*cells, strict=True))


def answer_lines(
    solver: Solver, others: Sequence[str], chunks: Iterable[CaseChunk], statuses: Counter[str]
) -> Iterator[str]:
    """A row for each case: its `others` columns, and then its answers.

    `statuses` counts the cases so far. While it solves, the pieces are empty.
    """
    for number, chunk in enumerate(chunks):
        answers = yield from relayed(solver.solving_many(chunk.cases), lambda done: "")
        headings, columns = zip(*answers.columns(), strict=True)
        if not number:
            yield csv_lines([map(text_cell, [*carried_headings(others, headings), *headings])])
        for rows in _stretches(len(answers), len(columns)):
            statuses.update(answers.status[rows].tolist())
            carried = [map(text_cell, column[rows]) for column in chunk.others]
            yield csv_lines(zip(*carried, *(_cells(c[rows]) for c in columns), strict=True))


def failures(statuses: Counter[str]) -> list[str]:
    """A sentence for each status that is no answer."""
    return [
        f"The status is {status} for {count:,} of {counted(statuses.total(), 'case')}."
        for status, count in statuses.items()
        if status not in ANSWERED
    ]


def _stretches(count: int, width: int) -> Iterator[slice]:
    step = _CELLS_AT_ONCE // max(width, 1) + 1
    return (slice(start, start + step) for start in range(0, count, step))


def _cells(column: NDArray[Any]) -> list[str]:
    """Numbers with all their digits, or text. NaN and None are empty. Most columns repeat a few."""
    values = column.tolist()
    if column.dtype.kind == "f":
        written = {value: repr(value + 0.0) for value in set(values) if value == value}
    else:
        written = {value: text_cell(value) for value in set(values) if value is not None}
    return list(map(written.get, values, repeat("")))
