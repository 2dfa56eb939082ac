"""Finding room in a drawing that must otherwise stay as it is."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count, product
from typing import TypeAlias

from sepset.model import Point
from sepset_editor.layout.diagram import Margins

CELL = 160
STEP = 14
MARGIN = 2
ORIGIN = (0, 0)
_LONGEST_LINE = 40 * CELL
"""A longer one would take long to file, and is in nothing's way."""

_Stretch: TypeAlias = tuple[float, float, float, float, float, float, float, float, object]
"""A piece of a line: the box around it, its start, its direction and its owner."""


class Space:
    """The boxes and lines placed so far, filed under the cells of a coarse grid.

    A box is given as its margins from a point. Lines are what a box should miss, if it can.
    """

    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], list[Margins]] = defaultdict(list)
        self._lines: defaultdict[tuple[int, int], list[_Stretch]] = defaultdict(list)
        self._full_rings: dict[tuple[int, int], int] = {}

    def copy(self) -> "Space":
        twin = Space()
        twin._cells.update({cell: boxes[:] for cell, boxes in self._cells.items() if boxes})
        twin._lines.update({cell: lines[:] for cell, lines in self._lines.items() if lines})
        return twin

    def take(self, box: Margins, point: Point) -> None:
        placed = moved(box, point)
        for cell in _cells_under(*placed):
            self._cells[cell].append(placed)

    def release(self, box: Margins, point: Point) -> None:
        placed = moved(box, point)
        for cell in _cells_under(*placed):
            self._cells[cell].remove(placed)

    def take_line(self, start: Point, end: Point, owner: object = None) -> None:
        for stretch in _stretches(start, end, owner):
            for cell in _cells_under(*stretch[:4]):
                self._lines[cell].append(stretch)

    def release_line(self, start: Point, end: Point, owner: object = None) -> None:
        for stretch in _stretches(start, end, owner):
            for cell in _cells_under(*stretch[:4]):
                self._lines[cell].remove(stretch)

    def is_free(self, box: Margins, point: Point, margin: float = MARGIN) -> bool:
        left, top, right, bottom = moved(box, point, margin)
        for cell in _cells_under(left, top, right, bottom):
            for west, north, east, south in self._cells.get(cell, ()):
                if left < east and west < right and top < south and north < bottom:
                    return False
        return True

    def crossing(
        self, box: Margins, point: Point, berth: float = 1, own: object = (), most: float = math.inf
    ) -> list[object]:
        """The owner of each stretch within `berth` of a box, besides its `own`, up to `most`."""
        left, top, right, bottom = moved(box, point, berth)
        found: list[object] = []
        for cell in _cells_under(left, top, right, bottom):
            for west, north, east, south, x, y, across, down, owner in self._lines.get(cell, ()):
                if left < east and west < right and top < south and north < bottom and owner != own:
                    aside = (left + right - 2 * x) * down - (top + bottom - 2 * y) * across
                    if abs(aside) < (right - left) * abs(down) + (bottom - top) * abs(across):
                        found.append(owner)
                        if len(found) >= most:
                            return found
        return found

    def is_crossed(self, box: Margins, point: Point, berth: float = 1) -> bool:
        return bool(self.crossing(box, point, berth, most=1))

    def is_clear(self, box: Margins, point: Point) -> bool:
        return self.is_free(box, point, 1) and not self.is_crossed(box, point)

    def best(
        self,
        box: Margins,
        points: Iterable[Point],
        *,
        margin: float = MARGIN,
        berth: float = 1,
        own: object = (),
    ) -> Point | None:
        """Of the points at which the box is free, the first of those that fewest lines cross."""
        best, fewest = None, math.inf
        for point in points:
            if self.is_free(box, point, margin):
                if not (crossings := len(self.crossing(box, point, berth, own, fewest))):
                    return point
                if crossings < fewest:
                    best, fewest = point, crossings
        return best

    def near(self, wish: Point) -> Iterator[Point]:
        """`wish`, and then points on ever wider rings around it, each starting from the top."""
        yield wish
        # A crowd that wishes for one place would otherwise search the same rings again and again.
        crowd = int(wish[0] // CELL), int(wish[1] // CELL)
        for ring in count(max(self._full_rings.get(crowd, 0) - 1, 1)):
            if ring > 12:
                self._full_rings[crowd] = ring
            # Far from the origin, a double can't take small steps.
            radius = ring * max(STEP, math.ulp(abs(wish[0]) + abs(wish[1])))
            spokes = min(4 * ring + 4, 48)
            for spoke in range(spokes):
                turn = math.tau * ((spoke + 1) // 2 * (-1) ** spoke) / spokes
                yield (
                    wish[0] + round(radius * math.sin(turn)),
                    wish[1] - round(radius * math.cos(turn)),
                )

    def settle(self, box: Margins, wish: Point) -> Point:
        """Take the free place that is nearest to `wish`."""
        point = next(point for point in self.near(wish) if self.is_free(box, point))
        self.take(box, point)
        return point


def moved(box: Margins, point: Point, margin: float = 0) -> Margins:
    x, y = point
    return x + box[0] - margin, y + box[1] - margin, x + box[2] + margin, y + box[3] + margin


def _stretches(start: Point, end: Point, owner: object) -> list[_Stretch]:
    """A line in pieces no longer than a cell."""
    (x, y), (u, v), length = start, end, math.dist(start, end)
    pieces = int(length // CELL) + 1
    across, down = (u - x) / pieces, (v - y) / pieces
    stretches: list[_Stretch] = []
    for _ in range(pieces if length <= _LONGEST_LINE else 0):
        u, v = x + across, y + down
        stretches.append((min(x, u), min(y, v), max(x, u), max(y, v), x, y, across, down, owner))
        x, y = u, v
    return stretches


def _cells_under(left: float, top: float, right: float, bottom: float) -> list[tuple[int, int]]:
    return _cells(left // CELL, top // CELL, right // CELL, bottom // CELL)


@lru_cache(maxsize=1 << 11)
def _cells(left: float, top: float, right: float, bottom: float) -> list[tuple[int, int]]:
    return list(product(range(int(left), int(right) + 1), range(int(top), int(bottom) + 1)))
