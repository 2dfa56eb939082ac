"""Making an arrangement fill a screen of any shape."""

import numpy as np

from sepset.model import Array

_MOST_STRETCH, _LEAST_STRETCH = 1.45, 1.1
_WORTH_TURNING = 1.1
_SQUARISH = 1.3
"""A drawing that is no wider than this for its height, such as a board, is never turned."""
_SCALES = np.arange(0.4, 4, 0.1)


def filling(points: Array, halves: Array, needs: Array, screen: Array) -> Array:
    """Turned upright if the screen is, and that helps. Then stretched the way that has room.

    halves (N, 2)     how far each node reaches from its point
    needs  (N, N, 2)  how far apart each pair has to be, either across or down
    """

    def spare(draft: Array) -> Array:
        """(2,): how many times the screen holds the drawing, across and down."""
        times: Array = screen / ((draft + halves).max(axis=0) - (draft - halves).min(axis=0))
        return times

    width, height = screen / spare(points)
    if screen[1] > screen[0] and width > _SQUARISH * height:
        turned = max(_closed_up(points[:, ::-1], needs), key=lambda draft: spare(draft).min())
        if spare(turned).min() > _WORTH_TURNING * spare(points).min():
            points = turned
    stretch = np.minimum(spare(points) / spare(points).min(), _MOST_STRETCH)
    stretched: Array = (points * stretch).round() if stretch.max() > _LEAST_STRETCH else points
    return stretched


def _closed_up(points: Array, needs: Array) -> list[Array]:
    """At each scale across, with the least scale down that parts the pairs that it doesn't."""
    ones, others = np.triu_indices(len(points), 1)
    apart = np.maximum(np.abs(points[ones] - points[others]), 1e-6)
    across, down = (needs[ones, others] / apart).T
    return [(points * (x, down[across > x].max(initial=_SCALES[0]))).round() for x in _SCALES]
