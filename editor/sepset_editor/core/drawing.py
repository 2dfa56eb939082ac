"""A board with its nodes in place: the geometry that painters and gestures share."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from sepset.model import Array, Point
from sepset.model.document import Positions
from sepset_editor.core.board import Link, TabBoard
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.viewport import Bounds, Viewport
from sepset_editor.layout.detours import Router

Shape = TypeVar("Shape")

DETAIL_SCALE = 0.45
"""Below this zoom, text is too small to read, and captions take its place."""
_ALWAYS_IN_SIGHT = 40
_HALF_A_HEAD = 6
_MOST_ROUTED = 100_000
"""Links times nodes."""
_ROUTERS = Router(), Router()
"""Round the nodes, and round what is placed by them. Each remembers its own last detours."""
MOST_SHAPES = 12_000
"""Of nodes, and of links. The page draws them on its own thread, where nothing can be cancelled."""


class Place(NamedTuple):
    """A point that follows the nodes `one` and `other` in a drag, `share` of the way along."""

    x: float
    y: float
    one: int = -1
    other: int = -1
    share: float = 0

    def shifted(self, right: float, down: float) -> "Place":
        return Place(self.x + right, self.y + down, self.one, self.other, self.share)

    def moved_to(self, point: Point) -> "Place":
        return Place(*point, self.one, self.other, self.share)


_Routes: TypeAlias = dict[tuple[int, int], tuple[Place, ...]]
"""Of the links that bend, both ways."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """A board with a point for each node.

    `nodes` and `links` are those shown, which is all of them unless the view is focused. Links
    go round the nodes, unless they are given other `routes`.
    """

    board: TabBoard
    points: Sequence[Point]
    nodes: Sequence[int]
    links: Sequence[Link]
    routes: _Routes | None = None

    def at(self, node: int) -> Place:
        if (place := self._places.get(node)) is None:
            place = self._places[node] = Place(*self.points[node], node, node)
        return place

    @cached_property
    def _places(self) -> dict[int, Place]:
        return {}

    def route(self, one: int, other: int) -> tuple[Place, ...]:
        """The ends of a link, and the bends that take it round whatever is between them."""
        return self._detours.get((one, other)) or (self.at(one), self.at(other))

    @property
    def bends(self) -> list[Place]:
        return [bend for route in self._detours.values() for bend in route[1:-1]]

    def length(self, one: int, other: int) -> float:
        if route := self._detours.get((one, other)):
            return sum(math.dist(start[:2], end[:2]) for start, end in pairwise(route))
        return math.dist(self.points[one], self.points[other])

    def after(self, one: int, other: int, distance: float) -> tuple[Place, float]:
        """The point that far along the route, and the route's angle there."""
        route, share = self.route(one, other), distance / (self.length(one, other) or 1)
        for start, end in pairwise(route):
            if distance <= (stretch := math.dist(start[:2], end[:2])) or end is route[-1]:
                break
            distance -= stretch
        across, down, part = end.x - start.x, end.y - start.y, distance / (stretch or 1)
        at = Place(start.x + across * part, start.y + down * part, one, other, share)
        return at, math.atan2(down, across)

    def along(self, one: int, other: int, share: float = 0.5) -> Place:
        return self.after(one, other, share * self.length(one, other))[0]

    def hidden(self, one: int, other: int) -> float:
        """How much of the route to `other` is behind `one`."""
        if (reach := self._hidden.get((one, other))) is None:
            reach = self._hidden[one, other] = self._reach(one, other)
        return reach

    @cached_property
    def _hidden(self) -> dict[tuple[int, int], float]:
        return {}

    def leaving(self, one: int, other: int) -> Place:
        """Where the route to `other` leaves the outline of `one`."""
        return self.after(one, other, self.hidden(one, other))[0]

    def arrowhead(self, tail: int, head: int) -> tuple[Place, float]:
        """Its place and its angle. One that meets a card aslant stands back, to spare its wing."""
        short = self.hidden(head, tail) + _HALF_A_HEAD
        if not self.board.shows_variables:
            short = max(short, self._reach(head, tail, margin=_HALF_A_HEAD - 1))
        return self.after(tail, head, self.length(tail, head) - short)

    def rerouted(
        self, links: Sequence[Link], avoided: Sequence[Bounds], visited: Mapping[Link, Bounds]
    ) -> "Drawing":
        """With some links led round more boxes, but each through its own, if that is `visited`."""
        ends = {ends for one, other, *_ in links for ends in ((one, other), (other, one))}
        others = {key: route for key, route in self._detours.items() if key not in ends}
        return replace(self, routes=others | self._routed(links, avoided, visited))

    @cached_property
    def _detours(self) -> _Routes:
        return self._routed(self.links, (), {}) if self.routes is None else self.routes

    def _routed(
        self, links: Sequence[Link], avoided: Sequence[Bounds], visited: Mapping[Link, Bounds]
    ) -> _Routes:
        if not 0 < len(links) * len(self.nodes) <= _MOST_ROUTED:
            return {}
        routes = {}
        for (one, other, *_), bends in self._bends(links, avoided, visited).items():
            path = [self.points[one], *bends, self.points[other]]
            *gone, length = accumulate(math.dist(*stretch) for stretch in pairwise(path))
            shares = (distance / (length or 1) for distance in gone)
            places = (
                Place(*at, one, other, share) for at, share in zip(bends, shares, strict=True)
            )
            routes[one, other] = (self.at(one), *places, self.at(other))
            routes[other, one] = routes[one, other][::-1]
        return routes

    def _bends(
        self, links: Sequence[Link], avoided: Sequence[Bounds], visited: Mapping[Link, Bounds]
    ) -> dict[Link, list[Point]]:
        """A link that visits a box is routed as two legs."""
        row = {key: n for n, key in enumerate((*self.nodes, *visited))}
        boxes = np.reshape([*visited.values(), *avoided], (-1, 2, 2))
        centres = np.vstack([[self.points[node] for node in self.nodes], boxes.mean(axis=1)])
        sizes = np.vstack([[self.board.sizes[n] for n in self.nodes], boxes[:, 1] - boxes[:, 0]])
        visitors = [link for link in links if link in visited]
        firsts = [(row[link.one], row.get(link, row[link.other])) for link in links]
        seconds = [(row[link], row[link.other]) for link in visitors]
        router = _ROUTERS[bool(avoided or visited)]
        found = router.detours(centres, sizes, np.array(firsts + seconds))
        bends = {links[leg]: found[leg] for leg in found if leg < len(firsts)}
        for leg, link in enumerate(visitors, len(firsts)):
            x, y = centres[row[link]].tolist()
            bends[link] = [*bends.get(link, ()), (x, y), *found.get(leg, ())]
        return bends

    def _reach(self, one: int, other: int, margin: float = 0) -> float:
        """From a node's centre to its outline, on the route to `other`."""
        start, end = self.route(one, other)[:2]
        angle = math.atan2(end.y - start.y, end.x - start.x)
        across, down = abs(math.cos(angle)), abs(math.sin(angle))
        half_width, half_height = (side / 2 + margin for side in self.board.sizes[one])
        reach = min(half_width / max(across, 1e-9), half_height / max(down, 1e-9))
        straight = half_width - half_height
        is_pill = self.board.shows_variables and self.board.items[one].kind == "variable"
        if is_pill and reach * across > straight:
            reach = straight * across + math.sqrt(max(half_height**2 - (straight * down) ** 2, 0))
        return reach

    def bounds(self, nodes: Iterable[int]) -> Bounds | None:
        """The box around nodes, with room for the names above and the beliefs below."""
        boxes = [(*self.points[node], *self.board.sizes[node]) for node in nodes]
        if not boxes:
            return None
        above, below = self.board.margins
        return Bounds(
            min(x - max(width / 2, 42) for x, _, width, _ in boxes),
            min(y - height / 2 for _, y, _, height in boxes) - above,
            max(x + max(width / 2, 42) for x, _, width, _ in boxes),
            max(y + height / 2 for _, y, _, height in boxes) + below,
        )

    def within(self, window: Bounds) -> "Sight":
        """The nodes in a window, and the links whose boxes overlap it."""
        centres, lows, highs = self._extents
        start, end = window[:2], window[2:]
        nodes = np.flatnonzero(((centres >= start) & (centres <= end)).all(axis=1)).tolist()
        links = np.flatnonzero(((highs >= start) & (lows <= end)).all(axis=1)).tolist()
        return Sight([self.nodes[n] for n in nodes], [self.links[n] for n in links])

    @cached_property
    def _extents(self) -> tuple[Array, Array, Array]:
        points = np.fromiter(chain.from_iterable(self.points), float).reshape(-1, 2)
        ones = points[[link.one for link in self.links]]
        others = points[[link.other for link in self.links]]
        return points[list(self.nodes)], np.minimum(ones, others), np.maximum(ones, others)


class Sight(NamedTuple):
    """The nodes and links that are worth drawing. If `thinned`, others are on the screen too."""

    nodes: Sequence[int] = ()
    links: Sequence[Link] = ()
    thinned: bool = False


@memo
def drawing_of(board: TabBoard, positions: Positions, focus: tuple[Item, ...]) -> Drawing:
    points = board.points(positions)
    near = {node for item in focus for node in board.nodes_of(item)}
    if not near:
        return Drawing(board, points, range(len(points)), board.links)
    for _ in range(board.hop):
        near.update([other for node in near for other in board.neighbours[node]])
    links = [link for link in board.links if link.one in near and link.other in near]
    return Drawing(board, points, sorted(near), links)


@memo
def sight_of(drawing: Drawing, viewport: Viewport) -> Sight:
    """What is near enough to the screen for its details to be drawn."""
    if viewport.scale < DETAIL_SCALE:
        return Sight()
    if len(drawing.nodes) <= _ALWAYS_IN_SIGHT:
        return Sight(drawing.nodes, drawing.links)
    return drawing.within(viewport.bounds(margin=100))


@memo
def shapes_of(drawing: Drawing, viewport: Viewport) -> Sight:
    """What is drawn at all: everything, or of a huge graph what is near, and from afar a sample."""
    if max(len(drawing.nodes), len(drawing.links)) <= MOST_SHAPES:
        return Sight(drawing.nodes, drawing.links)
    nodes, links, _ = near = drawing.within(viewport.bounds(margin=200))
    if viewport.scale >= DETAIL_SCALE or max(len(nodes), len(links)) <= MOST_SHAPES:
        return near
    return Sight(_sample(nodes), _sample(links), thinned=True)


def _sample(shapes: Sequence[Shape]) -> list[Shape]:
    """At random, as every nth of a lattice would draw stripes that aren't there."""
    chosen = random.Random(0).sample(range(len(shapes)), min(len(shapes), MOST_SHAPES))
    return [shapes[position] for position in sorted(chosen)]
