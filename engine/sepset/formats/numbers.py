"""Numbers to and from text, bit for bit."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from sepset.errors import FormatError
from sepset.factor import Array
from sepset.formats.lines import excerpt

_POINT_ZERO = re.compile(r"\.0\b(?<!-0\.0)")


def spell_numbers(numbers: Iterable[float], separator: str = " ") -> str:
    """The shortest spelling of each number.

    >>> spell_numbers([1.0, 0.1, 1e-300, -0.0])
    '1 0.1 1e-300 -0.0'
    """
    return _POINT_ZERO.sub("", separator.join(map(repr, map(float, numbers))))


def spell_rows(table: Array) -> list[str]:
    """The numbers along the last axis, for each combination of the others in order."""
    rows = table.reshape(-1, table.shape[-1] if table.ndim else 1)
    return [spell_numbers(row) for row in rows.tolist()]


def parse_number(word: str) -> float:
    try:
        if "_" not in word and math.isfinite(number := float(word)):
            return number
    except ValueError:
        pass
    advice = " Write decimals with a point." if re.fullmatch(r"\d+,\d+", word) else ""
    raise FormatError(f"Expected a number, but found {excerpt(word)}.{advice}")


def parse_numbers(words: Sequence[str]) -> Array:
    """What `parse_number` gives for each word, which is only asked when one is at fault."""
    try:
        numbers = np.array(words, dtype=np.float64)
        if np.isfinite(numbers).all() and "_" not in "".join(words):
            return numbers
    except ValueError:
        pass
    return np.array([parse_number(word) for word in words])


def parse_count(word: str, noun: str) -> int:
    if not word.isdecimal() or len(word) > 100:
        raise FormatError(f"Expected {noun}, but found {excerpt(word)}.")
    return int(word)
