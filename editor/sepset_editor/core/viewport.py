"""What part of the drawing is on screen."""

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeGuard

from sepset.model import Point

MIN_SCALE, MAX_SCALE = 0.01, 4.0
_LARGEST_FIT, _LARGEST_PRESENTED = 1.3, 2.2
_FIT_MARGIN = 16
_ONE_NOTE = 52
"""Always left at the top and the bottom, so that a note of one line can come and go."""
_FARTHEST = 1e9


def is_coordinate(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and abs(value) < _FARTHEST


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def magnified(self, zoom: float) -> "Bounds":
        (x, y), (left, top, right, bottom) = self.centre, self
        across, down = (right - left) * zoom / 2, (bottom - top) * zoom / 2
        return Bounds(x - across, y - down, x + across, y + down)

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def contains(self, box: "Bounds") -> bool:
        return self.holds((box.left, box.top)) and self.holds((box.right, box.bottom))


EVERYWHERE = Bounds(-math.inf, -math.inf, math.inf, math.inf)


def around(boxes: Iterable[tuple[float, float, float, float] | None]) -> Bounds | None:
    if not (present := [box for box in boxes if box]):
        return None
    lefts, tops, rights, bottoms = zip(*present, strict=True)
    return Bounds(min(lefts), min(tops), max(rights), max(bottoms))


class Viewport(NamedTuple):
    """The drawing's point (x, y) is at the centre of a canvas of `width` by `height` pixels.

    `overlaid` are the pixels at its top and its bottom over which notes and controls float.
    """

    x: float = 0
    y: float = 0
    scale: float = 1
    width: float = 840
    height: float = 740
    presenting: bool = False
    overlaid: tuple[float, float] = (0, 0)

    @property
    def _insets(self) -> tuple[float, float]:
        """At the top and the bottom. However much floats there, half the canvas is left."""
        top, bottom = (max(inset, _ONE_NOTE) + _FIT_MARGIN / 2 for inset in self.overlaid)
        share = min(self.height / 2 / (top + bottom), 1)
        return top * share, bottom * share

    @property
    def room(self) -> tuple[float, float]:
        """The pixels that a fitted drawing has."""
        return max(self.width - 2 * _FIT_MARGIN, 1), max(self.height - sum(self._insets), 1)

    def bounds(self, margin: float = 0) -> Bounds:
        """The part of the drawing within `margin` screen pixels of the canvas."""
        across, down = ((side / 2 + margin) / self.scale for side in (self.width, self.height))
        return Bounds(self.x - across, self.y - down, self.x + across, self.y + down)

    def on_screen(self, point: Point) -> Point:
        return (
            (point[0] - self.x) * self.scale + self.width / 2,
            (point[1] - self.y) * self.scale + self.height / 2,
        )

    def zoomed(self, factor: float) -> "Viewport":
        return self._replace(scale=min(max(self.scale * factor, MIN_SCALE), MAX_SCALE))

    def showing(self, window: Bounds) -> "Viewport":
        """With all of a window in view, as large as it will go."""
        left, top, right, bottom = window
        scale = min(self.width / (right - left), self.height / (bottom - top))
        x, y = window.centre
        return self._replace(x=x, y=y, scale=scale).zoomed(1)

    def fitting(self, box: Bounds) -> "Viewport":
        (width, height), (top, bottom) = self.room, self._insets
        scale = min(
            width / max(box.right - box.left, 1),
            height / max(box.bottom - box.top, 1),
            _LARGEST_PRESENTED if self.presenting else _LARGEST_FIT,
        )
        (x, y), scale = box.centre, max(scale, MIN_SCALE)
        return self._replace(x=x, y=y + (bottom - top) / 2 / scale, scale=scale)


PAPER = Viewport(scale=1, width=1e12, height=1e12)
"""All of a drawing, in full detail."""
