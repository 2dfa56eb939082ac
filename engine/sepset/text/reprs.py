"""How the public types show themselves: in a few lines of text, or as tables in a notebook."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any, ClassVar, TypeVar

import numpy as np

Kind = TypeVar("Kind", bound=type[Any])
Key = TypeVar("Key")
Member = TypeVar("Member")

_ROOM, _COLLECTION_ROOM = 160, 1600
"""A collection stops once it has used so many characters: within a repr, and by itself."""
_LONGEST_TEXT, _MOST_CELLS = 80, 16


def brief(kind: Kind) -> Kind:
    """Give a dataclass or a named tuple its usual repr, but with each long field cut short."""
    kind.__repr__ = _record  # type: ignore[assignment]
    return kind


def tabled(kind: Kind) -> Kind:
    """Have a notebook show it as `sepset.display` says, which loads only then."""
    kind._repr_html_ = lambda self: import_module("sepset.display").html_of(self)
    return kind


class _Shown:
    """A collection whose repr is the usual one until it grows long. `print` gives all of it."""

    __slots__ = ()
    _usual: ClassVar[Callable[[Any], str]]

    def __str__(self) -> str:
        return self._usual()

    def __repr__(self) -> str:
        return self._cut_short(", ")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """For IPython, which gives each member of a long collection a line."""
        printer.text(line if len(line := repr(self)) <= _LONGEST_TEXT else self._cut_short(",\n "))

    def _cut_short(self, comma: str) -> str:
        return _collection(self, _member, _COLLECTION_ROOM, comma)


@tabled
class ShownList(_Shown, list[Member]):
    """Answers of one kind, which are a table in a notebook."""

    _usual = list.__repr__


class ShownTuple(_Shown, tuple[Member, ...]):
    __slots__ = ()
    _usual = tuple.__repr__


class ShownDict(_Shown, dict[Key, Member]):
    __slots__ = ()
    _usual = dict.__repr__


def clipped(text: str, most: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def abridged(value: object) -> str:
    """
    >>> abridged({"A": ("x",), "B": np.zeros((9, 9))}), abridged([10**9] * 1000)[-23:]
    ("{'A': ('x',), 'B': <9×9 array>}", '1000000000, … 986 more]')
    """
    if isinstance(value, str):
        return repr(clipped(value))
    if isinstance(value, np.ndarray):
        shape = "×".join(map(str, value.shape))
        return f"<{shape} array>" if value.size > _MOST_CELLS else abridged(value.tolist())
    is_collection = isinstance(value, Mapping | list | tuple | set | frozenset)
    if is_collection and not hasattr(value, "_fields"):
        return _collection(value, abridged, _ROOM, ", ")
    return clipped(repr(value), 3 * _ROOM)


def _member(value: object) -> str:
    is_small_array = isinstance(value, np.ndarray) and value.size <= _MOST_CELLS
    return repr(value) if is_small_array else abridged(value)


def _collection(members: Any, written: Callable[[Any], str], room: int, comma: str) -> str:
    if isinstance(members, Mapping):
        parts: Iterable[str] = (f"{written(key)}: {written(members[key])}" for key in members)
    else:
        parts = map(written, members)
    inside = comma.join(_several(parts, len(members), room))
    if isinstance(members, tuple):
        return f"({inside}{',' * (len(members) == 1)})"
    return f"[{inside}]" if isinstance(members, list) else f"{{{inside}}}"


def _several(parts: Iterable[str], count: int, room: int) -> list[str]:
    kept = []
    for part in parts:
        kept.append(part)
        if (room := room - len(part) - 2) < 0:
            break
    return kept + [f"… {count - len(kept):,} more"] * (count > len(kept))


def _record(self: Any) -> str:
    names = getattr(self, "_fields", None) or [f.name for f in dataclasses.fields(self) if f.repr]
    fields = (f"{name}={abridged(getattr(self, name))}" for name in names)
    return f"{type(self).__name__}({', '.join(fields)})"
