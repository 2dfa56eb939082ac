"""CSV files, as people save them and as spreadsheets read them. Both ways, they stream."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, tee
from typing import NamedTuple, TypeAlias

from sepset.errors import FormatError
from sepset.text.wording import spreadsheet_text

MARK_FOR_EXCEL = "\ufeff"
"""Without this at its start, Excel reads a file's accents and Greek wrongly."""

_SEPARATORS = ",;\t| "
_MOST_TITLE_LINES = 100
_REMARK_STARTS = ("#", "```")
_SIGNED_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')

NumberedRow: TypeAlias = tuple[int, list[str]]
"""The line of the file that a row ends on, and its cells, which may end in spaces."""


class SheetRows(NamedTuple):
    """The trimmed `header`, and the `rows` below it."""

    header: list[str]
    rows: Iterator[NumberedRow]


def headed_rows(lines: Iterable[str], fitness: Callable[[list[str]], float]) -> SheetRows | None:
    """The header is the first of the fittest opening lines, and it settles the separator.

    A `fitness` runs from 0, for what is no header, to 1, which ends the search.

    >>> sheet = headed_rows(["Results", "a;b", "1,5;2"], lambda cells: "b" in cells)
    >>> sheet.header, list(sheet.rows)
    (['a', 'b'], [(3, ['1,5', '2'])])
    """
    lines = iter(lines)
    opening = list(islice(lines, _MOST_TITLE_LINES))
    best, found = 0.0, None
    for separator in _SEPARATORS:
        # A space parts the words of a title too, so it is the last resort.
        if best >= 1 or (found and separator == " "):
            break
        with suppress(FormatError):
            for line, row in _rows(opening, separator, 0):
                if (fit := fitness(header := [cell.strip() for cell in row])) > best:
                    best = fit
                    found = SheetRows(header, _rows(chain(opening[line:], lines), separator, line))
                if best >= 1:
                    break
    return found


def _rows(lines: Iterable[str], separator: str, passed: int) -> Iterator[NumberedRow]:
    """A row of several lines is read again strictly, as a stray quote swallows the rows below."""
    parsed = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    lines, again = tee(lines)
    reader, done = parsed(lines), 0
    try:
        for row in reader:
            if reader.line_num == done + 1:
                next(again)
            else:
                list(parsed(islice(again, reader.line_num - done), strict=True))
            done = reader.line_num
            yield passed + done, row
    except csv.Error as error:
        raise FormatError(
            f"Line {passed + done + 1:,} is not CSV, and may have a stray quote: {error}."
        ) from None


def is_remark(cells: Sequence[str]) -> bool:
    """Whether these trimmed cells are a blank line, a comment or a code fence."""
    return not any(cells[1:]) and (not any(cells) or cells[0].startswith(_REMARK_STARTS))


def text_cell(text: str) -> str:
    """Users' text as one cell, which no spreadsheet takes for a formula.

    >>> print(*map(text_cell, ["rain", "-1", "=1+1", "a, b"]))
    rain -1 '=1+1 "a, b"
    """
    if not _SIGNED_NUMBER.fullmatch(text):
        text = spreadsheet_text(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_lines(rows: Iterable[Iterable[str]]) -> str:
    """Rows of cells that are numbers, or have been through `text_cell`."""
    return "".join([",".join(row) + "\r\n" for row in rows])
