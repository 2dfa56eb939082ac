"""What a file holds: a model, and everything about it that inference never reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from sepset.model import Model

Point: TypeAlias = tuple[float, float]
"""A node's centre in pixels at full zoom. y points down."""

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"


@dataclass(frozen=True)
class Positions:
    """Where nodes are drawn, by name; clusters by their graph's name first. Any may be missing."""

    variables: Mapping[str, Point] = field(default_factory=dict)
    factors: Mapping[str, Point] = field(default_factory=dict)
    clusters: Mapping[str, Mapping[str, Point]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Document:
    """`extras` are the native file's other top-level keys, which are kept as they are."""

    model: Model = field(default_factory=Model)
    name: str = "Untitled"
    notes: str = ""
    positions: Positions = field(default_factory=Positions)
    extras: Mapping[str, Json] = field(default_factory=dict)
