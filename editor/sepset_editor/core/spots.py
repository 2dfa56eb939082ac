"""Finding a place for one box, by a node or on an edge."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sepset.model import Point
from sepset_editor.core.board import Link
from sepset_editor.core.drawing import Drawing, Place
from sepset_editor.core.viewport import EVERYWHERE, Bounds
from sepset_editor.layout import sizes
from sepset_editor.layout.diagram import Margins, centred
from sepset_editor.layout.sizes import Size
from sepset_editor.layout.space import Space, moved

_LEAST_BERTH = 3
_FURTHER = (0, 16, 36, 60, 90, 125)
_SHARES = [0.5 + side * step / 25 for step in range(10) for side in (1, -1)][1:]


class Habit(NamedTuple):
    """How a kind of box stands by its node: below it (1) or above it (-1) if it can.

    It is `gap` from the node, and likes to be `berth` from edges, which leaves room for arrows.
    It keeps `margin` from other boxes, and goes `reach` rings further out to miss every edge.
    """

    side: int
    gap: float
    berth: float
    margin: float
    reach: int


NAME = Habit(side=-1, gap=3, berth=6, margin=2, reach=0)
BELIEF = Habit(side=1, gap=sizes.BELIEF_GAP - 2, berth=18, margin=7, reach=1)
BADGE = Habit(side=-1, gap=11, berth=3, margin=1, reach=5)
LABEL = BADGE._replace(gap=3)


class Spot(NamedTuple):
    """A placed box, which is `further` from its node than its habit."""

    at: Place
    size: Size
    further: float = 0
    is_clear: bool = False
    """Whether it is known to miss every box and every edge."""

    @property
    def is_far(self) -> bool:
        """It then needs a line to its node."""
        return self.further > 0

    @property
    def box(self) -> Bounds:
        return Bounds(*moved(centred(self.size), self.at[:2]))


def beside(
    space: Space, at: Place, own: Size, size: Size, habit: Habit, frame: Bounds = EVERYWHERE
) -> Spot:
    """Next to a thing of that `own` size, clear of edges; or else across few, and further off.

    It leaves the `frame` only if it would otherwise cover another box.
    """
    box = centred(size)
    left, top, right, bottom = moved(frame, (-at.x, -at.y))
    left, top, right, bottom = left - box[0], top - box[1], right - box[2], bottom - box[3]

    def ring(further: float) -> Iterator[Point]:
        for x, y in _ring(own, size, habit, further):
            if left <= x <= right and top <= y <= bottom:
                yield at.x + x, at.y + y

    wishes = [(0, habit.berth), *((further, _LEAST_BERTH) for further in _FURTHER)]
    for further, berth in dict.fromkeys(wishes[: habit.reach + 2]):
        for point in ring(further):
            if not space.is_crossed(box, point, berth) and space.is_free(box, point, habit.margin):
                return Spot(at.moved_to(point), size, further, is_clear=True)
    for further in _FURTHER:
        if found := space.best(box, ring(further), margin=habit.margin):
            return Spot(at.moved_to(found), size, further)
    if frame != EVERYWHERE:
        return beside(space, at, own, size, habit)
    return Spot(at.shifted(*_ring(own, size, habit, 0)[0]), size)


@lru_cache(maxsize=1 << 10)
def surroundings(own: Size, size: Size, habit: Habit, further: float | None) -> Margins:
    """All that a search that far from a node has looked at. None is as far as any goes."""
    offsets = _ring(own, size, habit, _FURTHER[-1] if further is None else further)
    reaches = (max(map(abs, axis)) for axis in zip(*offsets, strict=True))
    across, down = (2 * (reach + max(habit.berth, habit.margin)) for reach in reaches)
    return centred((size[0] + across, size[1] + down))


def searched(spot: Spot, habit: Habit) -> float:
    """How far out `beside` had to look, to find that spot."""
    return spot.further if spot.is_clear else max(spot.further, _FURTHER[habit.reach])


def on_edge(space: Space, drawing: Drawing, link: Link, size: Size, margin: float) -> Spot:
    """As near to the middle as it can be, and `margin` from all else if that can be."""
    box, tried = centred(size), dict[Point, Place]()
    places = (drawing.along(link.one, link.other, share) for share in _SHARES)
    points = (tried.setdefault(at[:2], at)[:2] for at in places)
    point = space.best(box, points, margin=margin, own=link.item)
    point = point or space.best(box, tried, margin=0)
    return Spot(tried[point or next(iter(tried))], size)


@lru_cache(maxsize=1 << 10)
def _ring(own: Size, size: Size, habit: Habit, further: float) -> list[Point]:
    """Offsets from a node: square on, and then askew, just past a level or an upright edge."""
    side, gap, past = habit.side, habit.gap + further, habit.berth + 2
    across, down = (own[0] + size[0]) / 2 + gap, ((own[1] + size[1]) / 2 + gap) * side
    past_level, past_upright = (size[1] / 2 + past) * side, size[0] / 2 + past
    askew = [
        (across, past_level),
        (past_upright, down),
        (across, down),
        (size[0] / 4, down),
        (across, size[1] / 2 * side + 5 * side),
        (size[0] / 2 + 5, down),
    ]
    mirrors = (1, 1), (-1, 1), (1, -1), (-1, -1)
    square_on = [(0, down), (0, -down), (across, 0), (-across, 0)]
    return [*square_on, *((x * u, y * v) for x, y in askew for u, v in mirrors)]
