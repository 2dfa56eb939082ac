"""Keeping both of two changes that were made to one document at the same time."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from sepset import Document, SepsetError
from sepset.formats import native
from sepset.formats.native.schema import CARDS

_Table: TypeAlias = dict[tuple[str, ...], Any]
_LISTS = ("variables", "factors", "graphs")


class _Parts(NamedTuple):
    """A native file, cut into the pieces that can be changed apart from each other."""

    version: int
    content: _Table
    positions: _Table


def merged(before: str, after: str, current: str) -> Document | None:
    """`current`, with the edit that led from `before` to `after`. All three are native files.

    It is None if the edit clashes with what `current` has changed since `before`.
    """
    if before == current:
        return native.loads(after)
    base, edit, other = map(_parts, (before, after, current))
    edited, changed = _changes(base.content, edit.content), _changes(base.content, other.content)
    if any(edited[key] != changed[key] for key in edited.keys() & changed.keys()):
        return None
    if _outdates(base.content, edited, changed) or _outdates(base.content, changed, edited):
        return None
    # A list is in the edit's order, unless the other side has changed that.
    kinds = [k for k in _LISTS if [*_section(other.content, k)] != [*_section(base.content, k)]]
    reordered = {key: item for key, item in other.content.items() if key[0] in kinds}
    content = reordered | edit.content | edited | changed
    # A program seldom gives positions, and then the picture's stay.
    positions = edit.positions | other.positions | _changes(base.positions, edit.positions)
    try:
        return native.loads(_file(_Parts(max(edit.version, other.version), content, positions)))
    except SepsetError:
        # One uses what the other has renamed or removed.
        return None


def _changes(old: _Table, new: _Table) -> _Table:
    """What was removed is None."""
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def _outdates(base: _Table, one: _Table, other: _Table) -> bool:
    """Whether one gives a variable other states, while the other has numbers for the old ones."""
    restated = {
        key[1]
        for key, variable in one.items()
        if key[0] == "variables" and key in base and key not in other
        if (variable or {}).get("states") != base[key].get("states")
    }
    observed = (key[1] for key in other if key[0] == "evidence")
    scopes = (new["scope"] for key, new in other.items() if key[0] == "factors" and new)
    return not restated.isdisjoint(set(observed).union(*scopes))


def _parts(text: str) -> _Parts:
    file = json.loads(text)
    version = file.pop("version")
    positions: _Table = {key: n.pop("position") for key, n in _nodes(file) if "position" in n}
    positions |= {(CARDS, name): point for name, point in file.pop(CARDS, {}).items()}
    content: _Table = {(k, item["name"]): item for k in _LISTS for item in file.pop(k, ())}
    content |= {("evidence", name): seen for name, seen in file.pop("evidence", {}).items()}
    return _Parts(version, content | {("", key): value for key, value in file.items()}, positions)


def _section(table: _Table, kind: str) -> dict[str, Any]:
    return {key[1]: value for key, value in table.items() if key[0] == kind and value is not None}


def _file(parts: _Parts) -> str:
    file = _section(parts.content, "") | {
        "version": parts.version,
        **{name: list(_section(parts.content, name).values()) for name in _LISTS},
        "evidence": _section(parts.content, "evidence"),
        CARDS: _section(parts.positions, CARDS),
    }
    for key, node in _nodes(file):
        if point := parts.positions.get(key):
            node["position"] = point
    return json.dumps(file)


def _nodes(file: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    for kind in ("variables", "factors"):
        yield from (((kind, node["name"]), node) for node in file[kind])
    for graph in file.get("graphs", ()):
        yield from ((("clusters", graph["name"], node["name"]), node) for node in graph["clusters"])
