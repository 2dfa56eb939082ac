"""Numbers as text that reads back bit for bit."""

import re
from collections.abc import Iterable

_POINT_ZERO = re.compile(r"\.0\b(?<!-0\.0)")


def spell_numbers(numbers: Iterable[float], separator: str = " ") -> str:
    """The shortest spelling of each number.

    >>> spell_numbers([1.0, 0.1, 1e-300, -0.0])
    '1 0.1 1e-300 -0.0'
    """
    return _POINT_ZERO.sub("", separator.join(map(repr, map(float, numbers))))
