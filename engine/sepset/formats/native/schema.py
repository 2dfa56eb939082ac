"""The native file's keys, and JSON objects that say what is wrong with them."""

import sys
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

from sepset.errors import FormatError

VERSIONS = (1, 2)
"""A file is written in the earliest that holds it, so that an earlier Sepset can open it."""
TOP_KEYS = ("format", "version", "name", "notes", "variables", "factors", "evidence", "graphs")
CARDS = "cards"
"""The network's positions. No answer depends on them, so any reader may keep them as an extra."""


def likely_meant(key: str, known: Collection[str]) -> str | None:
    """The known key that another seems to be a misspelling of.

    >>> likely_meant("Evidance", TOP_KEYS), likely_meant("view", TOP_KEYS)
    ('evidence', None)
    """
    from difflib import get_close_matches

    return next(iter(get_close_matches(key[:100].lower(), known, n=1, cutoff=0.75)), None)


class Fields:
    """A JSON object, read by type. `owner` is what a message calls it."""

    def __init__(self, value: object, owner: str) -> None:
        if not isinstance(value, dict):
            raise FormatError(f"{owner} must be an object in {{ }}.")
        self.values: dict[str, Any] = value
        self.owner = owner

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def allow(self, *known: str) -> None:
        for key in self.values:
            if key not in known:
                meant = likely_meant(key, known)
                advice = f'Did you mean "{meant}"?' if meant else f"It takes: {', '.join(known)}."
                raise FormatError(f'{self.owner} has the unknown key "{key}". {advice}')

    def text(self, key: str, default: str | None = None) -> str:
        text: str = self._typed(key, str, "text in quotes", default)
        return text

    def flag(self, key: str) -> bool:
        return bool(self._typed(key, bool, "true or false", False))

    def names(self, key: str, default: list[str] | None = None) -> tuple[str, ...]:
        expected = "a list of names in quotes"
        names = self._typed(key, list, expected, default)
        if not set(map(type, names)) <= {str}:
            raise self.mistyped(key, expected)
        return tuple(names)

    def number(self, key: str) -> float:
        if not _is_finite(self.values[key]):
            raise self.mistyped(key, "a finite number")
        return float(self.values[key])

    def numbers(self, key: str) -> tuple[float, ...]:
        expected = "a list of finite numbers"
        numbers = self._typed(key, list, expected)
        if not all(map(_is_finite, numbers)):
            raise self.mistyped(key, expected)
        return tuple(map(float, numbers))

    def array(self, key: str) -> list[Any]:
        """Numbers, flat or in nested lists. numpy would also take text, true and null for them."""
        expected = "a list of numbers"
        array: list[Any] = self._typed(key, list, expected)
        level = array
        while (types := set(map(type, level))) == {list}:
            level = list(chain.from_iterable(level))
        if not types <= {int, float}:
            raise self.mistyped(key, expected)
        return array

    def part(self, key: str) -> "Fields":
        return Fields(self.values[key] if key in self else {}, f'{self.owner}: "{key}"')

    def parts(self, key: str, noun: str) -> Iterator["Fields"]:
        """The objects of an optional list, each called by its name, or else by its place."""
        for place, value in enumerate(self._typed(key, list, "a list", []), 1):
            name = value.get("name") if isinstance(value, dict) else None
            yield Fields(value, f"{noun} {name!r}" if name else f"{noun} number {place}")

    def mistyped(self, key: str, expected: str) -> FormatError:
        return FormatError(f'{self.owner}: "{key}" must be {expected}.')

    def _typed(self, key: str, kind: type, expected: str, default: object = None) -> Any:
        value = self.values.get(key)
        if isinstance(value, kind):
            return value
        if value is not None:
            raise self.mistyped(key, expected)
        if default is None:
            raise FormatError(f'{self.owner} has no "{key}".')
        return default


def _is_finite(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= sys.float_info.max
