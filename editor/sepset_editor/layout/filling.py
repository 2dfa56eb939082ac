"""Making an arrangement fill a screen of any shape."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sepset.model import Array
from sepset_editor.layout.diagram import GAP

_MOST_STRETCH = 1.45
_WORTHWHILE = 1.1
_SQUARISH, _RIBBON = 1.3, 4
"""Widths over heights. A squarer drawing, such as a board, is never turned."""
_UNREADABLE = 0.55
_SCALES = np.arange(0.4, 4, 0.1)


class Filling(NamedTuple):
    """N nodes, and the screen that they are to fill.

    halves (N, 2)     how far each node reaches from its point
    needs  (N, N, 2)  how far apart each pair has to be, either across or down
    """

    halves: Array
    needs: Array
    screen: Array

    def of(self, points: Array, *, may_fold: bool) -> Array:
        """Turned or folded if that helps, and then brought to the screen's proportions."""
        width, height = self._size(points)
        drafts = [points]
        if self.screen[1] > self.screen[0] and width > _SQUARISH * height:
            drafts += [self._closed_up(points[:, ::-1], across) for across in _SCALES]
        best = max(drafts, key=lambda draft: self._zoom(draft) * _WORTHWHILE ** (draft is points))
        if may_fold and width > _RIBBON * height and self._zoom(best) < _UNREADABLE:
            best = max([best, *self._folded(points)], key=self._zoom)
        return self._proportioned(best)

    def _size(self, points: Array) -> Array:
        size: Array = (points + self.halves).max(axis=0) - (points - self.halves).min(axis=0)
        return size

    def _zoom(self, points: Array) -> float:
        return float((self.screen / self._size(points)).min())

    def _least_down(self, points: Array, across: float) -> float:
        """The scale down that parts the pairs which that scale across does not."""
        ones, others = np.triu_indices(len(points), 1)
        apart = np.maximum(np.abs(points[ones] - points[others]), 1e-6)
        widen, heighten = (self.needs[ones, others] / apart).T
        return float(heighten[widen > across].max(initial=_SCALES[0]))

    def _closed_up(self, points: Array, across: float) -> Array:
        return (points * (across, self._least_down(points, across))).round()

    def _folded(self, points: Array) -> Iterator[Array]:
        """In two to five rows, to and fro."""
        lefts, columns = np.unique(points[:, 0], return_inverse=True)
        pitch = self._size(points)[1] + GAP
        for count in range(2, 6):
            rows = np.arange(len(lefts)) // -(-len(lefts) // count)
            steps = np.diff(lefts) * (np.diff(rows) == 0) * (1 - 2 * (rows[1:] % 2))
            across = np.concatenate([[0], steps.cumsum()])
            yield np.column_stack([across[columns], points[:, 1] + pitch * rows[columns]]).round()

    def _proportioned(self, points: Array) -> Array:
        """Stretched the way that has room. Rows close up, if they make it smaller than life."""
        spare = self.screen / self._size(points)
        down = min(max(self._least_down(points, 1), spare[1] / min(spare[0], 1)), 1)
        spare[1] /= down
        scales = np.minimum(spare / spare.min(), _MOST_STRETCH) * (1, down)
        return (points * scales).round() if scales.max() / scales.min() > _WORTHWHILE else points
