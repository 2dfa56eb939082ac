"""How the public types show themselves: in a few lines of text, or as tables in a notebook."""

import dataclasses
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any, TypeVar

import numpy as np

Kind = TypeVar("Kind", bound=type[Any])
Member = TypeVar("Member")

_ROOM, _LONGEST_TEXT, _MOST_CELLS = 160, 80, 16
"""A collection stops once it has used its room, in characters."""


def brief(kind: Kind) -> Kind:
    """Give a dataclass or a named tuple its usual repr, but with each long field cut short."""
    kind.__repr__ = _record  # type: ignore[assignment]
    return kind


def tabled(kind: Kind) -> Kind:
    """Have a notebook show it as `sepset.display` says, which loads only then."""
    kind._repr_html_ = lambda self: import_module("sepset.display").html_of(self)
    return kind


@tabled
class ShownList(list[Member]):
    """A list of answers of one kind, which is a table in a notebook."""

    def __repr__(self) -> str:
        return f"[{_several(map(abridged, self), len(self), 4 * _ROOM)}]"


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
    if isinstance(value, Mapping):
        pairs = (f"{abridged(key)}: {abridged(value[key])}" for key in value)
        return f"{{{_several(pairs, len(value))}}}"
    if isinstance(value, list | tuple | set | frozenset) and not hasattr(value, "_fields"):
        inside = _several(map(abridged, value), len(value))
        if isinstance(value, tuple):
            return f"({inside}{',' * (len(value) == 1)})"
        return f"[{inside}]" if isinstance(value, list) else f"{{{inside}}}"
    return clipped(repr(value), 3 * _ROOM)


def _several(parts: Iterable[str], count: int, room: int = _ROOM) -> str:
    kept = []
    for part in parts:
        kept.append(part)
        if (room := room - len(part) - 2) < 0:
            break
    return ", ".join(kept + [f"… {count - len(kept):,} more"] * (count > len(kept)))


def _record(self: Any) -> str:
    names = getattr(self, "_fields", None) or [f.name for f in dataclasses.fields(self) if f.repr]
    fields = (f"{name}={abridged(getattr(self, name))}" for name in names)
    return f"{type(self).__name__}({', '.join(fields)})"
