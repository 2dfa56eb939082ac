"""Where a name may lose letters: anywhere but where it differs from the names around it.

The canvas and the panels both cut a name into its `stretches`, and let each lose its end.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

TELLING = 4
"""A stretch has told what it has to tell within this many letters."""

_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_LAST_NUMBER = re.compile(r"(?<!\d)\d+$")
_AFTER_ALL = chr(0x10FFFF)


def is_mark(name: str, place: int) -> bool:
    """Whether an accent or a vowel sign stands there, which can't be parted from its letter."""
    return 0 < place < len(name) and unicodedata.category(name[place]).startswith("M")


def stretches(name: str, among: Iterable[str] = (), telling: int = TELLING) -> tuple[str, ...]:
    """A name in parts, each beginning where it differs from another, or with its closing number.

    >>> stretches("premium_low_risk_12", among=["premium_high_risk_12", "price"])
    ('premium_', 'low_risk_', '12')
    """
    words = [word.start() for word in _WORD.finditer(name) if not is_mark(name, word.start() - 1)]
    numbers, starts = [found.start() for found in _LAST_NUMBER.finditer(name)], [0]
    for fork in sorted([*_forks(name, sorted(among)), *numbers]):
        while is_mark(name, fork):
            fork -= 1
        if fork - starts[-1] >= telling:
            starts.append(max((word for word in words if 0 <= fork - word < telling), default=fork))
    return tuple(name[start:end] for start, end in pairwise([*starts, len(name)]))


def _forks(name: str, others: Sequence[str]) -> Iterator[int]:
    """The letters at which some of the sorted `others` stop being spelt like it."""
    low, high = 0, len(others)
    for position in range(len(name)):
        start, alike = name[: position + 1], high - low
        low = bisect_left(others, start, low, high)
        high = bisect_left(others, start + _AFTER_ALL, low, high)
        if high - low < alike:
            yield position


def start_is_shared(parts: Sequence[str], among: Iterable[str]) -> bool:
    """Whether the first of a name's stretches tells nothing, and so is the first to go."""
    return len(parts) > 1 and all(other.startswith(parts[0][:TELLING]) for other in among)


def shorter_forms(name: str, among: Iterable[str], most: int) -> Iterator[str]:
    """Ever shorter, with at most `most` letters in a stretch. None loses a letter that differs.

    >>> [*shorter_forms("premium_low", ["premium_high"], 5)][:3]
    ['premi…low', 'prem…low', '…low']
    """
    others = sorted(among)
    parts = stretches(name, others)
    for letters in range(min(max(map(len, parts)), most), TELLING - 1, -1):
        yield _cut(parts, letters)
    if start_is_shared(parts, others):
        yield "…" + _cut(parts[1:], TELLING)
    # From here on, only the very letters that differ are sure to stay.
    parts = stretches(name, others, telling=1)
    for letters in range(TELLING - 1, 0, -1):
        yield _cut(parts, letters)
    for letters in range(TELLING - 1, 0, -1) if start_is_shared(parts, others) else ():
        yield "…" + _cut(parts[1:], letters)


def _cut(parts: Sequence[str], letters: int) -> str:
    return "".join(_start_of(part, letters) for part in parts)


def _start_of(part: str, letters: int) -> str:
    """An ellipsis is wider than the one letter that it would save."""
    while is_mark(part, letters):
        letters += 1
    return part if len(part) <= letters + 1 else (part[:letters].rstrip(" ,:") or part[0]) + "…"
