"""What part of the drawing is on screen."""

from collections.abc import Iterable
from typing import NamedTuple, TypeGuard

from sepset.model import Point

MIN_SCALE, MAX_SCALE = 0.01, 4.0
# Room for the notes that float over the canvas's top and bottom edges.
_FIT_MARGIN_X, _FIT_MARGIN_Y = 28, 72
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

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def contains(self, box: "Bounds") -> bool:
        return self.holds((box.left, box.top)) and self.holds((box.right, box.bottom))


def around(boxes: Iterable[Bounds | None]) -> Bounds | None:
    if not (present := [box for box in boxes if box]):
        return None
    lefts, tops, rights, bottoms = zip(*present, strict=True)
    return Bounds(min(lefts), min(tops), max(rights), max(bottoms))


class Viewport(NamedTuple):
    """The drawing's point (x, y) is at the centre of a canvas of `width` by `height` pixels."""

    x: float = 0
    y: float = 0
    scale: float = 1
    width: float = 840
    height: float = 740
    largest_fit: float = 1.3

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
        scale = min(
            (self.width - 2 * _FIT_MARGIN_X) / max(box.right - box.left, 1),
            (self.height - 2 * _FIT_MARGIN_Y) / max(box.bottom - box.top, 1),
            self.largest_fit,
        )
        x, y = box.centre
        return self._replace(x=x, y=y, scale=max(scale, MIN_SCALE))
