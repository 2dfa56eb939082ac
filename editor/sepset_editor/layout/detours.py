"""Bends for links that would pass behind a box, and so seem to end there.

A blocked stretch is bent at a corner of the box that it cuts deepest, on the side that it was
already nearer to. That is repeated, for all links at once, until none is blocked. A link
that gets caught between boxes starts again, and keeps to one side of them all.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, Point
from sepset_editor.layout.diagram import Indices

_GRAZE = 2.0
"""A line this near to a box counts as blocked."""
_TIGHT, _ROOMY = 3.5, 11.0
_LANE, _LANES = 4, 5
"""Links that pass more boxes keep further out, so that they don't merge with shorter ones."""
_MOST_ROUNDS = 8
_NEAR = 16

_Way: TypeAlias = tuple[float, ...]
"""A link's start, its stop, and the room that it leaves."""


class _Course:
    """Boxes, and for each link those that it may ignore: its own, and any that hide its ends."""

    def __init__(self, centres: Array, sizes: Array, ends: Array | None = None) -> None:
        self.centres, self.halves = centres, sizes / 2
        # Copied, since numpy is several times slower along a transposed pair.
        self._axes, self._reaches = centres.T.copy(), self.halves.T.copy() + _GRAZE
        if ends is not None:
            self._exempt = self._holding(ends[:, 0]) | self._holding(ends[:, 1])

    def _holding(self, points: Array) -> NDArray[np.bool_]:
        """(points, boxes)"""
        across, down = (np.abs(points[:, n, None] - self._axes[n]) for n in (0, 1))
        width, height = self._reaches
        holds: NDArray[np.bool_] = (across < width) & (down < height)
        return holds

    def depths(self, links: Indices | None, starts: Array, stops: Array) -> Array:
        """(stretches, boxes): how far each would have to move aside to miss each, or else 0."""
        across, down = (stops - starts).T[:, :, None] / 2
        middles, (width, height) = (starts + stops) / 2, self._reaches
        x, y = (self._axes[n] - middles[:, n, None] for n in (0, 1))
        is_near = (np.abs(x) < np.abs(across) + width) & (np.abs(y) < np.abs(down) + height)
        if links is not None:
            is_near &= ~self._exempt[links]
        rows, boxes = near = np.nonzero(is_near)
        across, down, found = across[rows, 0], down[rows, 0], np.zeros(x.shape)
        reach = width[boxes] * np.abs(down) + height[boxes] * np.abs(across)
        found[near] = np.maximum(reach - np.abs(x[near] * down - y[near] * across), 0)
        return found

    def corners(
        self, boxes: Indices, starts: Array, stops: Array, rooms: Array, hand: int
    ) -> Array:
        """For each stretch, the best point off a corner of its box that no other box holds.

        It is on the side of that `hand`, 1 or -1, or else on the nearer side.
        """
        ways = stops - starts
        normals = ways[:, ::-1] * (1, -1)
        is_beyond = ((self.centres[boxes] - starts) * normals).sum(axis=1) > 1e-6
        normals *= hand or np.where(is_beyond, -1, 1)[:, None]
        signs = np.sign(np.array([normals, -normals]) - 1e-6 * ways)[:, None]
        clearances = (_TIGHT + np.outer((1, 0.5, 0), rooms - _TIGHT))[..., None]
        choices = self.centres[boxes] + signs * (self.halves[boxes] + clearances)
        choices = choices.reshape(-1, len(boxes), 2)
        is_held = self._holding(choices.reshape(-1, 2)).any(axis=1).reshape(len(choices), -1)
        corners: Array = choices[is_held.argmin(axis=0), np.arange(len(boxes))]
        return corners


class Router:
    """It keeps its last detours, and works out again only those that an edit comes near."""

    def __init__(self) -> None:
        self._boxes: set[tuple[float, ...]] = set()
        self._bends: dict[_Way, list[Point]] = {}

    def detours(self, centres: Array, sizes: Array, ends: Indices) -> dict[int, list[Point]]:
        """The bends of each blocked link. One that finds no way through is left straight."""
        course, links = _Course(centres, sizes, centres[ends]), np.arange(len(ends))
        starts, stops = centres[ends].transpose(1, 0, 2)
        passed = np.count_nonzero(course.depths(links, starts, stops), axis=1)
        rooms = _ROOMY + _LANE * (np.minimum(passed - 1, _LANES) + links % 3 * 2 / 3)
        rows = np.column_stack([starts, stops, rooms])[passed > 0].tolist()
        ways = dict(zip(links[passed > 0].tolist(), map(tuple, rows), strict=True))
        boxes = set(map(tuple, np.hstack([centres, sizes]).tolist()))
        known = self._undisturbed(ways.values(), boxes ^ self._boxes)
        new = {link: way for link, way in ways.items() if way not in known}
        known |= {new[link]: bends for link, bends in _found(course, new, rooms).items()}
        self._boxes, self._bends = boxes, known
        return {link: known[way] for link, way in ways.items() if known[way]}

    def _undisturbed(
        self, ways: Iterable[_Way], changed: set[tuple[float, ...]]
    ) -> dict[_Way, list[Point]]:
        """The last bends of those with no changed box near the detour or the straight way."""
        kept = {way: self._bends[way] for way in ways if way in self._bends}
        if not (kept and changed):
            return kept
        rows = [
            (number, *start, *stop)
            for number, (way, bends) in enumerate(kept.items())
            for start, stop in pairwise((way[:2], *bends, way[2:4], way[:2]))
        ]
        table, boxes = np.array(rows), np.array([*changed])
        course = _Course(boxes[:, :2], boxes[:, 2:] + 2 * _NEAR)
        is_near = course.depths(None, table[:, 1:3], table[:, 3:]).any(axis=1)
        disturbed = set(table[is_near, 0].tolist())
        return {way: kept[way] for number, way in enumerate(kept) if number not in disturbed}


def _found(course: _Course, ways: dict[int, _Way], rooms: Array) -> dict[int, list[Point]]:
    paths, blocked = dict[int, list[list[float]]](), list(ways)
    for hand in (0, 1, -1):
        paths |= {link: [[*ways[link][:2]], [*ways[link][2:4]]] for link in blocked}
        for _ in range(_MOST_ROUNDS):
            blocked = blocked and _bend(course, paths, blocked, rooms, hand)
    paths |= {link: [] for link in blocked}
    crooked = [link for link, path in paths.items() if len(path) > 3]
    while crooked:
        crooked = _straighten(course, paths, crooked)
    return {link: [(x, y) for x, y in path[1:-1]] for link, path in paths.items()}


def _bend(
    course: _Course, paths: dict[int, list[list[float]]], links: list[int], rooms: Array, hand: int
) -> list[int]:
    """Bend each blocked stretch of these links once, and give the links that had any."""
    rows = [(link, n, *a, *b) for link in links for n, (a, b) in enumerate(pairwise(paths[link]))]
    table = np.array(rows)
    owners, starts, stops = table[:, 0].astype(np.intp), table[:, 2:4], table[:, 4:]
    depths = course.depths(owners, starts, stops)
    if not len(cut := np.flatnonzero(depths.any(axis=1))):
        return []
    boxes = depths[cut].argmax(axis=1)
    corners = course.corners(boxes, starts[cut], stops[cut], rooms[owners[cut]], hand)
    for row, corner in zip(cut.tolist()[::-1], corners.tolist()[::-1], strict=True):
        link, stretch = map(int, rows[row][:2])
        paths[link].insert(stretch + 1, corner)
    return list(dict.fromkeys(owners[cut].tolist()))


def _straighten(
    course: _Course, paths: dict[int, list[list[float]]], links: list[int]
) -> list[int]:
    """Drop a bend that later ones made needless from each of these links, and give those links."""
    rows = [
        (link, n, *paths[link][n - 1], *paths[link][n + 1])
        for link in links
        for n in range(1, len(paths[link]) - 1)
    ]
    table = np.array(rows)
    is_needed = course.depths(table[:, 0].astype(np.intp), table[:, 2:4], table[:, 4:]).any(axis=1)
    needless = dict(table[~is_needed, :2].astype(int).tolist())
    for link, bend in needless.items():
        del paths[link][bend]
    return [link for link in needless if len(paths[link]) > 3]
