"""A CSV file with a column for each variable and a row for each case, read a chunk at a time."""

import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import PurePath
from typing import IO, NamedTuple

from sepset.errors import FormatError
from sepset.formats.case_columns import BadCell, NumberColumn, StateColumn
from sepset.formats.cautions import FileWarning
from sepset.formats.decoding import decoded_lines
from sepset.formats.files import opened_file
from sepset.formats.lines import excerpt
from sepset.formats.unpacking import unzipping
from sepset.model import Array, Model, Variable, plain
from sepset.passing.cases import Cases
from sepset.text.sheets import NumberedRow, headed_rows, is_remark
from sepset.text.spellings import look_up, spellings
from sepset.text.wording import counted, listed

_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_COMMENT = re.compile(r"#+ \D|//")
"""Unlike "#17" and "# 17", these are no case's id."""
_RULE = re.compile(r"(:?---+:?)+")
_CELLS_AT_ONCE = 40_000


class CaseChunk(NamedTuple):
    """Some cases, the `lines` that they are on, and the cells of each of the other columns."""

    cases: Cases
    lines: Sequence[int]
    others: Sequence[Sequence[str]]

    @classmethod
    def joined(cls, chunks: Sequence["CaseChunk"]) -> "CaseChunk":
        others = zip(*(chunk.others for chunk in chunks), strict=True)
        return cls(
            Cases.joined([chunk.cases for chunk in chunks]),
            [line for chunk in chunks for line in chunk.lines],
            [[cell for part in parts for cell in part] for parts in others],
        )

    def divided(self, model: Model) -> Iterator["CaseChunk"]:
        size = _chunk_size(model, len(self.others))
        for rows in (slice(start, start + size) for start in range(0, len(self.cases), size)):
            yield CaseChunk(self.cases[rows], self.lines[rows], [c[rows] for c in self.others])


def _chunk_size(model: Model, others: int) -> int:
    """Few enough cases that their answers are small too."""
    return _CELLS_AT_ONCE // (others + sum(size or 2 for size in model.sizes.values()) // 2 + 1) + 1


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
            place: NumberColumn() if variable.continuous else StateColumn(variable)
            for place, variable in self._variables.items()
        }
        self._other_places = [n for n in range(len(self._header)) if n not in self._variables]
        self.variables = [variable.name for variable in self._variables.values()]
        self.others = [self._header[place] for place in self._other_places]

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
        size = _chunk_size(self._model, len(self.others))
        rows, is_empty = self._case_rows(), True
        while batch := list(islice(rows, size)):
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
            if len(row) != width or not first or first == heading or first[0] in "TtGg#/":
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
        if self._is_aside(cells):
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

    def _is_aside(self, cells: list[str]) -> bool:
        """A comment, which a spreadsheet may have padded, or the rule under a Markdown header."""
        width = len(self._header)
        if len(cells) < width and is_remark(cells):
            return True
        is_comment = _COMMENT.match(cells[0]) and (len(cells) != width or not any(cells[1:]))
        if not (
            is_comment or (not cells[0] and len(cells) > width and _RULE.fullmatch("".join(cells)))
        ):
            return False
        return not (0 in self._readers and self._readers[0].takes(cells[0]))

    def _chunk(self, batch: Sequence[NumberedRow]) -> CaseChunk:
        lines, rows = zip(*batch, strict=True)
        cells = list(zip(*rows, strict=True))
        columns, faults = {}, []
        for place, reader in self._readers.items():
            try:
                columns[self._variables[place].name] = reader.column(cells[place])
            except BadCell as fault:
                faults.append((lines[cells[place].index(fault.cell)], place, fault.why))
        if faults:
            line, place, why = min(faults)
            raise FormatError(f"Line {line:,}, column {place + 1}: {why}")
        others = [list(map(str.strip, cells[place])) for place in self._other_places]
        return CaseChunk(Cases(len(batch), columns), lines, others)


def _are_distinct(labels: Sequence[str]) -> bool:
    given = [label for label in labels if label]
    return len(set(given)) == len(given)


class WeightReader:
    """Reads, from chunk after chunk, the other column that says how many times each case counts."""

    def __init__(self, others: Sequence[str], heading: str) -> None:
        if (place := look_up(heading, spellings(others))) is None:
            raise FormatError(f"There is no column {heading!r} beside those of the variables.")
        self.heading, self._place, self._numbers = others[place], place, NumberColumn()

    def __call__(self, chunk: CaseChunk) -> Array:
        cells = chunk.others[self._place]
        try:
            weights = self._numbers.column(cells)
            if not (sound := weights >= 0).all():
                raise BadCell(cells[int(sound.argmin())], "A weight is a number from 0 up.")
        except BadCell as fault:
            line = chunk.lines[cells.index(fault.cell)]
            raise FormatError(f"Line {line:,}, column {self.heading!r}: {fault.why}") from None
        return weights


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
        with unzipping(file) as unzipped:
            yield CaseFile(decoded_lines(unzipped, encoding, named), model, named)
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
    with opened_cases(path, plain.instance(model, Model, "The model"), _warn, encoding) as file:
        return Cases.joined([chunk.cases for chunk in file])


def _warn(sentence: str) -> None:
    warnings.warn(sentence, FileWarning, stacklevel=2)


def unused_columns(headings: Sequence[str]) -> str:
    """A misspelt variable would otherwise go unnoticed."""
    named = [excerpt(heading) for heading in headings if heading]
    if len(named) > 1:
        return f"The columns {listed(named)} name no variable."
    return f"The column {named[0]} names no variable." if named else ""
