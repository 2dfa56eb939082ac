"""What a file holds: a model, and everything about it that inference never reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from sepset import limits
from sepset.errors import ModelError
from sepset.model import plain
from sepset.model.model import Model
from sepset.text.reprs import brief, tabled

Point: TypeAlias = tuple[float, float]
"""A node's centre in pixels at full zoom. y points down."""

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"


@brief
@dataclass(frozen=True)
class Positions:
    """Where nodes are drawn, by name; clusters by their graph's name first. Any may be missing.

    `variables` and `factors` are the factor graph's. `cards` are the variables in the network.
    """

    variables: Mapping[str, Point] = field(default_factory=dict)
    factors: Mapping[str, Point] = field(default_factory=dict)
    clusters: Mapping[str, Mapping[str, Point]] = field(default_factory=dict)
    cards: Mapping[str, Point] = field(default_factory=dict)

    def in_network(self, variable: str) -> Point | None:
        """For a program that draws no factors."""
        return (self.cards or self.variables).get(variable)


@tabled
@brief
@dataclass(frozen=True, eq=False)
class Document:
    """A model, with its name, notes and positions.

    `extras` are the native file's other top-level keys, which are kept as they are.
    """

    model: Model = field(default_factory=Model)
    name: str = "Untitled"
    notes: str = ""
    positions: Positions = field(default_factory=Positions)
    extras: Mapping[str, Json] = field(default_factory=dict)


def plain_document(content: Model | Document) -> Document:
    """What a program asks to save, checked, and in the plain values that files hold."""
    if not isinstance(content, Document):
        return Document(plain.instance(content, Model, "What is saved"))
    positions = plain.instance(content.positions, Positions, "A document's positions")
    graphs = plain.by_name(positions.clusters, "The clusters' positions")
    return Document(
        plain.instance(content.model, Model, "A document's model"),
        plain.text(content.name, "A document's name"),
        plain.text(content.notes, "A document's notes"),
        Positions(
            _points(positions.variables),
            _points(positions.factors),
            {graph: _points(points) for graph, points in graphs.items()},
            _points(positions.cards),
        ),
        _json(plain.by_name(content.extras, "A document's extras"), depth=0),
    )


def _points(given: Mapping[str, Point]) -> dict[str, Point]:
    points: dict[str, Point] = {}
    for name, point in plain.by_name(given, "A table of positions").items():
        what = f"Each coordinate of {name!r}"
        match plain.listing(point, f"The position of {name!r}"):
            case (x, y):
                points[name] = plain.number(x, what), plain.number(y, what)
            case _:
                raise ModelError(f"The position of {name!r} must be two numbers.")
    return points


def _json(value: Any, depth: int) -> Any:
    limits.require_nesting_within_limit(depth)
    if isinstance(value, Mapping):
        return {k: _json(v, depth + 1) for k, v in plain.by_name(value, "An extra").items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [_json(inner, depth + 1) for inner in value]
    if isinstance(value, int):
        # Python refuses to spell a huge one.
        plain.text(value, "An extra")
    if value is None or isinstance(value, str | int):
        return value
    return plain.number(value, "An extra that is not text, a list or a mapping")
