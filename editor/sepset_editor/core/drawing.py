"""A board with its nodes in place: the geometry that painters and gestures share."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from sepset.model import Array, Point
from sepset.model.document import Positions
from sepset_editor.core.board import Link, NetworkBoard, TabBoard
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.viewport import Bounds, Viewport
from sepset_editor.layout.detours import detours

Shape = TypeVar("Shape")

DETAIL_SCALE = 0.45
"""Below this zoom, text is too small to read, and captions take its place."""
_ALWAYS_IN_SIGHT = 40
_MOST_ROUTED = 200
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


@dataclass(frozen=True, eq=False)
class Drawing:
    """A board with a point for each node.

    `nodes` and `links` are those shown, which is all of them unless the view is focused.
    """

    board: TabBoard
    points: Sequence[Point]
    nodes: Sequence[int]
    links: Sequence[Link]

    def at(self, node: int) -> Place:
        if (place := self._places.get(node)) is None:
            place = self._places[node] = Place(*self.points[node], node, node)
        return place

    @cached_property
    def _places(self) -> dict[int, Place]:
        return {}

    def along(self, one: int, other: int, share: float = 0.5) -> Place:
        (x0, y0), (x1, y1) = self.points[one], self.points[other]
        return Place(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, one, other, share)

    def angle(self, one: int, other: int) -> float:
        (x0, y0), (x1, y1) = self.points[one], self.points[other]
        return math.atan2(y1 - y0, x1 - x0)

    def leaving(self, one: int, other: int, gap: float = 0) -> Place:
        """The point `gap` beyond where the line to `other` leaves the outline of `one`."""
        length = math.dist(self.points[one], self.points[other])
        reach = self._reach(one, self.angle(one, other))
        return self.along(one, other, (reach + gap) / max(length, 1))

    def route(self, one: int, other: int) -> tuple[Place, ...]:
        """The ends of a link, and any bend that takes it round a card."""
        if bend := self._bends.get((one, other)):
            return self.at(one), bend, self.at(other)
        return self.at(one), self.at(other)

    def arrowhead(self, tail: int, head: int) -> tuple[Place, float]:
        """Its place, just short of the node, and its angle."""
        gap = 6
        if not (bend := self._bends.get((tail, head))):
            return self.leaving(head, tail, gap), self.angle(tail, head)
        at = self.at(head)
        angle = math.atan2(at.y - bend.y, at.x - bend.x)
        back = self._reach(head, angle) + gap
        return at.shifted(-back * math.cos(angle), -back * math.sin(angle)), angle

    @cached_property
    def _bends(self) -> dict[tuple[int, int], Place]:
        if not (isinstance(self.board, NetworkBoard) and 0 < len(self.links) <= _MOST_ROUTED):
            return {}
        nodes, bends = list(self.nodes), {}
        ends = np.searchsorted(nodes, [link[:2] for link in self.links])
        boxes = np.array(self.points, float)[nodes], np.array(self.board.sizes)[nodes]
        for position, (share, offset) in detours(*boxes, ends).items():
            one, other = self.links[position][:2]
            bends[one, other] = bends[other, one] = self.along(one, other, share).shifted(*offset)
        return bends

    def _reach(self, one: int, angle: float) -> float:
        """From a node's centre to its outline."""
        across, down = abs(math.cos(angle)), abs(math.sin(angle))
        half_width, half_height = (side / 2 for side in self.board.sizes[one])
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
