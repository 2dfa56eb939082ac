"""Numbers to and from text, bit for bit."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from sepset.errors import FormatError
from sepset.formats.lines import excerpt
from sepset.model import Array
from sepset.model.rows import Rows

_ROWS_PER_LINE, _MIXER = 251, 2654435761
_POINT_ZERO = re.compile(r"\.0\b(?<!-0\.0)")

TINY_EXPONENT = re.compile(r"-(?<=[eE]-)0*(?:[3-9]\d\d|[1-9]\d{3})")
"""Text without this has no number in it that needs `without_underflow`."""


def spell_numbers(numbers: Iterable[float], separator: str = " ") -> str:
    """The shortest spelling of each number.

    >>> spell_numbers([1.0, 0.1, 1e-300, -0.0])
    '1 0.1 1e-300 -0.0'
    """
    return _POINT_ZERO.sub("", separator.join(map(repr, map(float, numbers))))


def spell_list(numbers: ArrayLike) -> str:
    """A vector or a matrix, as both JSON and Python read it.

    >>> spell_list([[1.0, 0.5], [0.5, 2.0]])
    '[[1, 0.5], [0.5, 2]]'
    """
    if isinstance(numbers, np.ndarray) and numbers.dtype.kind == "u":
        is_long = numbers.ndim == 2 and numbers.size and len(numbers) > _ROWS_PER_LINE
        return _spell_states(numbers) if is_long else repr(numbers.tolist())
    return _POINT_ZERO.sub("", repr(np.asarray(numbers, dtype=float).tolist()))


def _spell_states(rows: Rows) -> str:
    """A row's own states say whether a line ends there, so an edit leaves the other lines alone."""
    states = np.array([f"{state}, " for state in range(int(rows.max()) + 1)], "S")
    last = np.array([f"{state}]," for state in range(len(states))], "S")
    mixed = np.zeros(len(rows), np.uint32)
    for column in rows.T:
        mixed = (mixed + column + 1) * np.uint32(_MIXER)
    ends = np.where((mixed >> 8) % _ROWS_PER_LINE == 0, b"\n", b" ")
    parts = [np.full(len(rows), b"["), states.take(rows[:, :-1]), last.take(rows[:, -1]), ends]
    letters = [np.ascontiguousarray(part).view(np.uint8).reshape(len(rows), -1) for part in parts]
    text = np.concatenate(letters, 1).tobytes().replace(b"\0", b"").decode()
    return f"[{text[:-2]}]"


def spell_rows(table: Array) -> list[str]:
    """The numbers along the last axis, for each combination of the others in order."""
    rows = table.reshape(-1, table.shape[-1] if table.ndim else 1)
    return [spell_numbers(row) for row in rows.tolist()]


def without_underflow(word: str) -> float:
    """A number, which must not round to 0: that would turn the unlikely into the impossible."""
    number = float(word)
    if number == 0 and re.match(r"[-+0.]*[1-9]", word):
        raise FormatError(f"The number {word[:40]} is too small to hold. The least is 5e-324.")
    return number


def parse_number(word: str) -> float:
    try:
        valid = "_" not in word and math.isfinite(float(word))
    except ValueError:
        valid = False
    if valid:
        return without_underflow(word)
    advice = " Write decimals with a point." if re.fullmatch(r"\d+,\d+", word) else ""
    raise FormatError(f"Expected a number, but found {excerpt(word)}.{advice}")


def parse_numbers(words: Sequence[str]) -> Array:
    """What `parse_number` gives for each word, which is only asked if one is in doubt."""
    text = " ".join(words)
    if "_" not in text and not TINY_EXPONENT.search(text):
        with suppress(ValueError):
            if np.isfinite(numbers := np.array(words, dtype=np.float64)).all():
                return numbers
    return np.array([parse_number(word) for word in words])


def parse_count(word: str, noun: str) -> int:
    if not word.isdecimal() or len(word) > 100:
        raise FormatError(f"Expected {noun}, but found {excerpt(word)}.")
    return int(word)
