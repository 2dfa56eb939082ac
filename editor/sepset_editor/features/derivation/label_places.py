"""Room for a few words beside an arrow, clear of the drawing and of each other."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sepset import Variable
from sepset_editor.core.drawing import Drawing, Place, Sight
from sepset_editor.core.viewport import Bounds
from sepset_editor.layout import sizes

_ARROW_REACH = 7
_GAP = 2
_OUTWARDS = (0, 8, 16)
_ALONG = (-4, -14, 6, -24, 16, -34, 26, 36)
_EDGE_SAMPLE = 6
"""An edge is in the way as a row of points, this far apart."""


def beside(at: Place, angle: float, size: sizes.Size, along: float = -4, out: float = 0) -> Place:
    """The middle of a box that just clears an arrow, on the side away from its edge."""
    right, down = -math.sin(angle), math.cos(angle)
    away = _ARROW_REACH + out + (abs(right) * size[0] + abs(down) * size[1]) / 2
    return at.shifted(away * right + along * down, away * down - along * right)


def box_at(at: Place, size: sizes.Size) -> Bounds:
    return Bounds(at.x - size[0] / 2, at.y - size[1] / 2, at.x + size[0] / 2, at.y + size[1] / 2)


def overlap(one: Bounds, other: Bounds) -> bool:
    is_apart = one[2] + _GAP < other[0] or other[2] + _GAP < one[0]
    return not (is_apart or one[3] < other[1] or other[3] < one[1])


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
        self.places = cache(self._places)

    def _places(self, at: Place, angle: float, size: sizes.Size) -> list[tuple[Place, Bounds]]:
        """Where a box of this size is clear of the drawing, nearest to the arrow first."""
        spots = [beside(at, angle, size, along, out) for out in _OUTWARDS for along in _ALONG]
        boxes = [box_at(spot, size) for spot in spots]
        mine, taken = np.array(boxes)[:, None], self._taken
        hits = ((mine[..., :2] < taken[:, 2:]) & (mine[..., 2:] > taken[:, :2])).all(2).any(1)
        return [(spots[place], boxes[place]) for place in np.flatnonzero(~hits).tolist()]


def _node_boxes(drawing: Drawing, variables: Sequence[Variable], node: int) -> Iterator[Bounds]:
    """The node, with the belief below it or the name above it."""
    at, item, (width, height) = (
        drawing.at(node),
        drawing.board.items[node],
        drawing.board.sizes[node],
    )
    yield box_at(at, (width + 4, height + 4))
    if item.kind == "variable":
        card = sizes.BELIEF_WIDTH + 6, sizes.belief_height(variables[node]) + 6
        yield box_at(at.shifted(0, height / 2 + sizes.BELIEF_GAP + card[1] / 2 - 3), card)
    elif item.kind == "factor":
        label = sizes.text_width(sizes.shown(item.name), sizes.FACTOR_FONT) + 4
        above = at.shifted(0, -(height + sizes.FACTOR_NAME_HEIGHT) / 2)
        yield box_at(above, (label, sizes.FACTOR_NAME_HEIGHT))
