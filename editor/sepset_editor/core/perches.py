"""Where the arrow of each direction of a link sits."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from sepset.model import Point
from sepset_editor.core.board import Link
from sepset_editor.core.drawing import Drawing, Place
from sepset_editor.layout.diagram import centred
from sepset_editor.layout.space import Space

Ends: TypeAlias = tuple[int, int]
"""A source and a target."""

HEAD = centred((11, 11))
SHORTEST_TAIL, _LONGEST_TAIL = 8, 20
_ASIDES = (10, 18, 26, 34)
"""Arrows keep to the right of their edge, which leaves the edge itself to be clicked."""
_SHORT_EDGE = 24
"""On such an edge they stand clear of the factor, and of the head of a conditional's own arrow."""
_CRAMPED = 75
_FURTHEST_LEAD = 34
_SLIDES = (0, -7, 7, -14, 14, 24, 36, 50, 66, 84, 110, 140, 180, 230, 290)
_DOT = centred((2, 2))


class Perch(NamedTuple):
    """Where a direction's arrow sits, and how long a tail there is room for."""

    ends: Ends
    at: Place
    angle: float
    room: float

    def behind(self, distance: float) -> Point:
        at, angle = self.at, self.angle
        return at.x - distance * math.cos(angle), at.y - distance * math.sin(angle)


def directions(links: Iterable[Link]) -> list[Ends]:
    return [ends for one, other, *_ in links for ends in ((one, other), (other, one))]


def possible_perches(drawing: Drawing, source: int, target: int) -> Iterator[Perch]:
    """The best is near the source, and the rest are ever further from that."""
    start = drawing.hidden(source, target)
    clear = drawing.length(source, target) - drawing.hidden(target, source) - start
    lead = min(clear * (0.55 if drawing.board.shows_variables else 0.25), _FURTHEST_LEAD)
    for away in _ASIDES[clear <= _SHORT_EDGE :]:
        for slide in _SLIDES:
            if not slide or 0 < lead + slide < clear:
                at, angle = drawing.after(source, target, start + lead + slide)
                aside = at.shifted(-away * math.sin(angle), away * math.cos(angle))
                room = min(max(lead + slide, SHORTEST_TAIL + 4), _LONGEST_TAIL)
                yield Perch((source, target), aside, angle, room)


def cramped_perches(drawing: Drawing, link: Link) -> list[Point]:
    """Those of a link that is too short for them to slide along."""
    one, other = link.one, link.other
    if drawing.length(one, other) > _CRAMPED:
        return []
    return [next(possible_perches(drawing, *ends)).at[:2] for ends in directions([link])]


def take_perch(space: Space, drawing: Drawing, source: int, target: int) -> Perch:
    tried: dict[Point, Perch] = {}

    def points() -> Iterator[Point]:
        for perch in possible_perches(drawing, source, target):
            tried[perch.at[:2]] = perch
            yield perch.at[:2]

    if (point := space.best(HEAD, points(), margin=0.5, berth=0)) is None:
        return next(iter(tried.values()))
    perch = tried[point]
    if not space.is_free(_DOT, perch.behind(perch.room), 0):
        perch = perch._replace(room=SHORTEST_TAIL + 2)
    space.take(HEAD, point)
    space.take_line(perch.behind(perch.room), point)
    return perch
