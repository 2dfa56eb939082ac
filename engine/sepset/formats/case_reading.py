"""A CSV file with a column for each variable and a row for each case, read a chunk at a time."""

import math
import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import PurePath
from typing import IO, NamedTuple

import numpy as np

from sepset.errors import FormatError, SepsetError
from sepset.formats.cautions import FileWarning
from sepset.formats.decoding import decoded_lines
from sepset.formats.files import opened_file
from sepset.formats.lines import excerpt
from sepset.formats.unpacking import unzipping
from sepset.model import Array, Model, Variable
from sepset.passing.cases import UNOBSERVED, CaseColumn, Cases
from sepset.text import decimal_mark, is_number, read_real
from sepset.text.sheets import NumberedRow, headed_rows, is_remark
from sepset.text.spellings import folded, look_up, spellings, state_spellings
from sepset.text.wording import counted, listed

_MISSING = {"", "?", "*", "na", "n/a", "#n/a", "<na>", "nan", "null"}
_TRUTH = {"true": 1.0, "false": 0.0}
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_PLAIN_NUMBERS = re.compile(r"([-\d. ]|e[-+]?\d\d?\b)*+")
"""These need none of the care of `read_real`, which takes thirty times as long as `float`."""
_CELLS_AT_ONCE = 100_000
_MOST_SPELLINGS = 10_000


class CaseChunk(NamedTuple):
    """Some cases, the `lines` that they are on, and the cells of each of the other columns."""

    cases: Cases
    lines: Sequence[int]
    others: Sequence[Sequence[str]]

    @classmethod
    def joined(cls, chunks: Sequence["CaseChunk"]) -> "CaseChunk":
        others = zip(*(chunk.others for chunk in chunks), strict=True)
        return cls(
            joined_cases([chunk.cases for chunk in chunks]),
            [line for chunk in chunks for line in chunk.lines],
            [[cell for part in parts for cell in part] for parts in others],
        )


def joined_cases(parts: Sequence[Cases]) -> Cases:
    columns = {name: np.concatenate([p.columns[name] for p in parts]) for name in parts[0].columns}
    return Cases(sum(map(len, parts)), columns)


class CaseFile:
    """A file whose header has been read. Going through it gives its chunks, once.

    `variables` are those that have a column, and `others` head the rest. What reading assumed or
    passed over goes to `remark`.
    """

    def __init__(self, lines: Iterator[str], model: Model, remark: Callable[[str], object]) -> None:
        self._model, self._remark = model, remark
        names = spellings([variable.name for variable in model.variables])
        labels = [variable.label for variable in model.variables]
        self._known = {**(spellings(labels) if _are_distinct(labels) else {}), **names}
        self._known.pop("", None)
        if (sheet := headed_rows(lines, self._fitness)) is None:
            raise FormatError(
                "No line names any of the model's variables. Cases need a header, such as:"
                f" {','.join(islice(model.sizes, 3))}"
            )
        self._header, self._rows = sheet
        while not self._header[-1]:
            self._header.pop()
        self._variables = self._variables_by_place()
        self._readers = {
            place: _Values() if variable.continuous else _States(variable)
            for place, variable in self._variables.items()
        }
        self._other_places = [n for n in range(len(self._header)) if n not in self._variables]
        self.variables = [variable.name for variable in self._variables.values()]
        self.others = [self._header[place] for place in self._other_places]

    def weights(self, heading: str) -> Callable[[CaseChunk], Array]:
        """A reader of the other column that says how many times each case counts."""
        if (other := look_up(heading, spellings(self.others))) is None:
            raise FormatError(f"There is no column {heading!r} beside those of the variables.")
        numbers, place = _Values(), self._other_places[other]

        def read(chunk: CaseChunk) -> Array:
            cells = chunk.others[other]
            try:
                weights = numbers.column(cells)
                if not (sound := weights >= 0).all():
                    raise _BadCell(cells[sound.argmin()], "A weight is a number from 0 up.")
            except _BadCell as fault:
                line = chunk.lines[cells.index(fault.cell)]
                raise FormatError(f"Line {line:,}, column {place + 1}: {fault.why}") from None
            return weights

        return read

    def _fitness(self, cells: list[str]) -> float:
        """Where variables are numbered, a row of states names some too, so numbers count once."""
        named = [cell for cell in set(cells) if look_up(cell, self._known) is not None]
        words = sum(not cell.isdigit() for cell in named)
        return (words or bool(named) / 2) / max(len(self._model.variables), 1)

    def _variables_by_place(self) -> dict[int, Variable]:
        places: dict[int, int] = {}
        for place, heading in enumerate(self._header):
            position = look_up(heading, self._known)
            if position is not None and (first := places.setdefault(position, place)) != place:
                name = self._model.variables[position].name
                raise FormatError(f"Columns {first + 1} and {place + 1} are both for {name!r}.")
        return {place: self._model.variables[position] for position, place in places.items()}

    def __iter__(self) -> Iterator[CaseChunk]:
        width = len(self._header) + sum(self._model.sizes.values()) // 2
        rows, is_empty = self._case_rows(), True
        while batch := list(islice(rows, _CELLS_AT_ONCE // width + 1)):
            is_empty = False
            yield self._chunk(batch)
        if is_empty:
            raise FormatError("There is a header, but there are no cases below it.")

    def _case_rows(self) -> Iterator[NumberedRow]:
        """An empty row is a case with nothing observed, so that answers line up with their cases.

        It is not in a file whose rows have ids, nor among those that pad a spreadsheet's end.
        """
        width, heading = len(self._header), self._header[0]
        empty: list[int] = []
        for line, row in self._rows:
            first = row[0].strip() if row else ""
            if len(row) != width or not first or first == heading or first[0] in "Tt":
                cells = [cell.strip() for cell in row]
                if not any(cells):
                    if not self.others and max(len(row), 1) >= width:
                        empty.append(line)
                    continue
                if not self._is_case(line, cells):
                    continue
                row = cells[:width]
            if empty:
                yield from ((number, [""] * width) for number in empty)
                empty = []
            yield line, row
        if len(empty) == 1 and width > 1:
            yield empty[0], [""] * width

    def _is_case(self, line: int, cells: list[str]) -> bool:
        width = len(self._header)
        if len(cells) < width and is_remark(cells):
            return False
        if len(cells) < width or any(cells[width:]):
            raise FormatError(
                f"Line {line:,} has {counted(len(cells), 'cell')}, but the header names {width:,}."
            )
        if 0 not in self._readers and _TOTAL.fullmatch(cells[0]):
            self._remark(f"Line {line:,} is a total, so it is not taken as a case.")
            return False
        # Files that were joined end to end repeat their header.
        return cells[:width] != self._header or all(
            reader.takes(cells[place]) for place, reader in self._readers.items()
        )

    def _chunk(self, batch: Sequence[NumberedRow]) -> CaseChunk:
        lines, rows = zip(*batch, strict=True)
        cells = list(zip(*rows, strict=True))
        columns, faults = {}, []
        for place, reader in self._readers.items():
            try:
                columns[self._variables[place].name] = reader.column(cells[place])
            except _BadCell as fault:
                faults.append((lines[cells[place].index(fault.cell)], place, fault.why))
        if faults:
            line, place, why = min(faults)
            raise FormatError(f"Line {line:,}, column {place + 1}: {why}")
        others = [list(map(str.strip, cells[place])) for place in self._other_places]
        return CaseChunk(Cases(len(batch), columns), lines, others)


def _are_distinct(labels: Sequence[str]) -> bool:
    given = [label for label in labels if label]
    return len(set(given)) == len(given)


class _BadCell(Exception):
    def __init__(self, cell: str, why: object) -> None:
        self.cell, self.why = cell, str(why)


class _States(dict[str, int]):
    """A discrete variable's positions, by each spelling that has been met."""

    def __init__(self, variable: Variable) -> None:
        self._variable = variable
        self._known = state_spellings(variable.name, variable.states)
        self._type = np.min_scalar_type(-len(variable.states))

    def column(self, cells: Sequence[str]) -> CaseColumn:
        if len(self) > _MOST_SPELLINGS:
            self.clear()
        return np.fromiter(map(self.__getitem__, cells), self._type, len(cells))

    def takes(self, cell: str) -> bool:
        return look_up(cell, self._known) is not None

    def __missing__(self, cell: str) -> int:
        position = look_up(cell, self._known)
        if position is None:
            position = UNOBSERVED if folded(cell) in _MISSING else self._spelt_otherwise(cell)
        self[cell] = position
        return position

    def _spelt_otherwise(self, cell: str) -> int:
        """pandas writes the state 1 as 1.0, and a spreadsheet writes 0.50 as 0,5."""
        try:
            value = read_real(cell) if is_number(cell) else _TRUTH.get(folded(cell))
        except SepsetError as error:
            raise _BadCell(cell, error) from None
        if value is not None and (state := self._variable.state_meant(value)) is not None:
            return self._variable.index(state)
        name, states = self._variable.name, listed(self._variable.states)
        raise _BadCell(cell, f"{name!r} has no state {excerpt(cell)}. It has {states}.")


class _Values:
    """A column of numbers, read with the decimal mark of the first chunk that shows one."""

    def __init__(self) -> None:
        self._mark: str | None = None

    def column(self, cells: Sequence[str]) -> Array:
        given = [cell for cell in dict.fromkeys(cells) if cell.strip().lower() not in _MISSING]
        values = dict(zip(given, self._numbers(given), strict=True))
        return np.array([values.get(cell, math.nan) for cell in cells])

    def takes(self, cell: str) -> bool:
        return is_number(cell)

    def _numbers(self, cells: Sequence[str]) -> list[float]:
        if self._mark != "," and _PLAIN_NUMBERS.fullmatch(" ".join(cells)):
            with suppress(ValueError):
                return list(map(float, cells))
        self._mark, numbers = self._mark or decimal_mark(cells), []
        for cell in cells:
            try:
                numbers.append(read_real(cell, self._mark))
            except SepsetError as error:
                raise _BadCell(cell, error) from None
        return numbers


@contextmanager
def reading_cases(
    file: IO[bytes],
    filename: str,
    model: Model,
    remark: Callable[[str], object],
    encoding: str | None = None,
) -> Iterator[CaseFile]:
    """A context whose errors and remarks name the file."""
    name = PurePath(filename).name

    def named(sentence: str) -> None:
        remark(f"{name}: {sentence}")

    try:
        if filename.lower().endswith((".xls", ".xlsx", ".ods")):
            raise FormatError("This is a workbook. Save its sheet of cases as CSV.")
        with unzipping(file) as plain:
            yield CaseFile(decoded_lines(plain, encoding, named), model, named)
    except FormatError as error:
        raise FormatError(f"{name}: {error}") from None


@contextmanager
def opened_cases(
    path: str | os.PathLike[str],
    model: Model,
    remark: Callable[[str], object],
    encoding: str | None = None,
) -> Iterator[CaseFile]:
    with (
        opened_file(path) as file,
        reading_cases(file, os.fsdecode(path), model, remark, encoding) as cases,
    ):
        yield cases


def load_cases(path: str | os.PathLike[str], model: Model, *, encoding: str | None = None) -> Cases:
    """All the cases of a CSV file, for `solve_many`. Each remark about it is a `FileWarning`."""
    with opened_cases(path, model, warn_of_file, encoding) as file:
        return joined_cases([chunk.cases for chunk in file])


def warn_of_file(sentence: str) -> None:
    warnings.warn(sentence, FileWarning, stacklevel=2)


def unused_columns(headings: Sequence[str]) -> str:
    """A misspelt variable would otherwise go unnoticed."""
    named = [excerpt(heading) for heading in headings if heading]
    return f"No variable goes by {listed(named)}, so that is not evidence." if named else ""
