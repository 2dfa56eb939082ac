"""Room for a few words beside an arrow, clear of the drawing and of each other."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from sepset import Variable
from sepset.model import Array
from sepset_editor.core.drawing import Drawing, Place, Sight
from sepset_editor.core.viewport import Bounds
from sepset_editor.layout import sizes

_ARROW_REACH = 7
_GAP, _MARGIN = 2, 24
_MOST_SPOTS = 40
_NEAR = [(along, out) for out in (0, 5) for along in (-4, -12, 4, -20)]
"""How far along the arrow, and how far out from it, a label may be and plainly belong to it."""
_FAR = list(product(range(-60, 61, 10), range(-120, 61, 10)))
"""The same, for a label with a line to its arrow. Many of these are across the edge."""
_EDGE_SAMPLE = 6
"""An edge is in the way as a row of points, this far apart."""


def beside(at: Place, angle: float, size: sizes.Size, along: float = -4) -> Place:
    """The middle of a box that just clears an arrow, on the side away from its edge."""
    right, down = -math.sin(angle), math.cos(angle)
    away = _ARROW_REACH + (abs(right) * size[0] + abs(down) * size[1]) / 2
    return at.shifted(away * right + along * down, away * down - along * right)


def box_at(at: Place, size: sizes.Size) -> Bounds:
    return Bounds(at.x - size[0] / 2, at.y - size[1] / 2, at.x + size[0] / 2, at.y + size[1] / 2)


def overlap(one: Bounds, other: Bounds) -> bool:
    is_apart = one[2] + _GAP < other[0] or other[2] + _GAP < one[0]
    return not (is_apart or one[3] < other[1] or other[3] < one[1])


class Spot(NamedTuple):
    """A place for a label. One that `is_far` from its arrow needs a line to it."""

    at: Place
    box: Bounds
    is_far: bool


class Room:
    """What a drawing leaves free. `arrows` are the places of all its arrows."""

    def __init__(
        self, drawing: Drawing, sight: Sight, variables: Sequence[Variable], arrows: Sequence[Place]
    ) -> None:
        taken = [box for node in sight.nodes for box in _node_boxes(drawing, variables, node)]
        taken += [box_at(at, (_ARROW_REACH, _ARROW_REACH)) for at in arrows]
        for one, other, _, sepset in sight.links:
            count = min(
                int(math.dist(drawing.points[one], drawing.points[other]) / _EDGE_SAMPLE), 99
            )
            taken += [box_at(drawing.along(one, other, n / count), (1, 1)) for n in range(count)]
            if not drawing.board.shows_variables:
                taken.append(box_at(drawing.along(one, other), sizes.sepset_size(sepset)))
        self._taken = np.array(taken).reshape(-1, 4)
        self._arrows = np.array([at[:2] for at in arrows])
        left, top, right, bottom = drawing.bounds(sight.nodes) or Bounds(0, 0, 0, 0)
        # A view that fits the drawing shows about this much around its middle.
        width, height = right - left, bottom - top
        self._middle = np.array([left + right, top + bottom]) / 2
        self._reach = np.array([max(width, height), max(height, 0.6 * width)]) / 2 + _MARGIN
        self.spots = cache(self._spots)

    def _spots(self, at: Place, angle: float, size: sizes.Size, far: bool) -> list[Spot]:
        """Where a box of this size is clear of the drawing, nearest to the arrow first.

        A near one is no nearer to any other arrow.
        """
        first, (along, out) = beside(at, angle, size, 0), np.transpose(_FAR if far else _NEAR)
        cos, sin, half = math.cos(angle), math.sin(angle), np.array(size) / 2
        middles = np.outer(along, (cos, sin)) + np.outer(out, (-sin, cos)) + first[:2]
        lows, highs, taken = middles - half, middles + half, self._taken
        taken = taken[((taken[:, :2] < highs.max(0)) & (taken[:, 2:] > lows.min(0))).all(1)]
        hits = ((lows[:, None] < taken[:, 2:]) & (highs[:, None] > taken[:, :2])).all(2).any(1)
        free = middles[~hits & (np.abs(middles - self._middle) + half <= self._reach).all(1)]
        gaps = _gaps(free, half, np.array([at[:2]]))[:, 0]
        if far:
            free = free[gaps.argsort(kind="stable")[:_MOST_SPOTS]]
        else:
            free = free[gaps <= _gaps(free, half, self._arrows).min(1)]
        places = [at._replace(x=x, y=y) for x, y in free.tolist()]
        return [Spot(place, box_at(place, size), far) for place in places]


def _gaps(middles: Array, half: Array, points: Array) -> Array:
    """(boxes, points): how far each point is from each box."""
    apart = np.maximum(np.abs(middles[:, None] - points) - half, 0)
    return np.asarray(np.hypot(apart[..., 0], apart[..., 1]))


def _node_boxes(drawing: Drawing, variables: Sequence[Variable], node: int) -> Iterator[Bounds]:
    """The node, with the belief below it or the name above it."""
    at, item, (width, height) = (
        drawing.at(node),
        drawing.board.items[node],
        drawing.board.sizes[node],
    )
    yield box_at(at, (width + 4, height + 4))
    if item.kind == "variable" and variables:
        card = sizes.BELIEF_WIDTH + 6, sizes.belief_height(variables[node]) + 6
        yield box_at(at.shifted(0, height / 2 + sizes.BELIEF_GAP + card[1] / 2 - 3), card)
    elif item.kind == "factor":
        label = sizes.text_width(sizes.shown(item.name), sizes.FACTOR_FONT) + 4
        above = at.shifted(0, -(height + sizes.FACTOR_NAME_HEIGHT) / 2)
        yield box_at(above, (label, sizes.FACTOR_NAME_HEIGHT))
