"""What all edits share."""

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from sepset import ModelError
from sepset.model import Document, Json, Point
from sepset.model.names import free_name
from sepset_editor.core.board import NETWORK
from sepset_editor.core.items import Item

Value = TypeVar("Value")


def with_model(document: Document, **changes: Any) -> Document:
    return replace(document, model=replace(document.model, **changes))


def with_positions(document: Document, **changes: Any) -> Document:
    return replace(document, positions=replace(document.positions, **changes))


def with_extra(document: Document, key: str, value: Json) -> Document:
    """An empty one is left out. Another kind of thing under that key moves to a free one."""
    extras, old = without(document.extras, [key]), document.extras.get(key)
    if old is not None and not isinstance(old, type(value)):
        extras[free_name(key, document.extras)] = old
    return replace(document, extras={**extras, key: value} if value else extras)


def place(document: Document, tab: str | None, points: Mapping[Item, Point]) -> Document:
    """Put nodes at new points. Clusters are those of `tab`, and so are the network's cards."""

    def moved(kind: str, before: Mapping[str, Point]) -> Mapping[str, Point]:
        changes = {
            item.name: (round(x, 1), round(y, 1))
            for item, (x, y) in points.items()
            if item.kind == kind
        }
        return {**before, **changes} if changes else before

    positions = document.positions
    if tab == NETWORK:
        return with_positions(document, cards=moved("variable", positions.cards))
    clusters = positions.clusters
    if tab is not None:
        clusters = {**clusters, tab: moved("cluster", clusters.get(tab, {}))}
    return with_positions(
        document,
        variables=moved("variable", positions.variables),
        factors=moved("factor", positions.factors),
        clusters=clusters,
    )


def available(name: str, taken: Container[str], noun: str) -> str:
    """A typed name, trimmed, if it is neither blank nor in use."""
    name = name.strip()
    if not name:
        raise ModelError(f"A {noun} needs a name.")
    if name in taken:
        raise ModelError(f"There is already a {noun} named “{name}”.")
    return name


def renamed(names: tuple[str, ...], new_names: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(new_names.get(name, name) for name in names)


def rekeyed(mapping: Mapping[str, Value], old: str, new: str) -> dict[str, Value]:
    return {new if key == old else key: value for key, value in mapping.items()}


def without(mapping: Mapping[str, Value], keys: Container[str]) -> dict[str, Value]:
    return {key: value for key, value in mapping.items() if key not in keys}


def kept(names: tuple[str, ...], gone: Container[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name not in gone)


def toggled(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return kept(names, [name]) if name in names else (*names, name)
