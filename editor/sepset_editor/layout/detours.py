"""Bends for links that would pass behind a node, and so seem to end there."""

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, Point
from sepset_editor.layout.diagram import Indices

_CLEARANCE = 9
_BENDS = np.array(
    [
        (share, side * offset)
        for offset in range(20, 220, 20)
        for share in (0.5, 0.3, 0.7)
        for side in (1, -1)
    ]
)
"""How far along the link and how far aside, the slightest first."""
_SHARPEST = 0.5


def detours(centres: Array, sizes: Array, ends: Indices) -> dict[int, tuple[float, Point]]:
    """For each link that one bend gets clear: that bend's share of the way, and its offset."""
    found = {}
    starts, stops = centres[ends].transpose(1, 0, 2)
    hidden = _crossing(starts, stops, centres, sizes / 2)
    hidden[np.arange(len(ends))[:, None], ends] = False
    for link in np.flatnonzero(hidden.any(axis=1)).tolist():
        start, way = starts[link], stops[link] - starts[link]
        length = float(np.hypot(*way))
        shares, asides = _BENDS[np.abs(_BENDS[:, 1]) < _SHARPEST * length].T
        offsets = np.outer(asides / max(length, 1), (-way[1], way[0]))
        bends = start + np.outer(shares, way) + offsets
        others = np.delete(np.arange(len(centres)), ends[link])
        boxes = centres[others], sizes[others] / 2 + _CLEARANCE / 2
        blocked = _crossing(bends, start, *boxes) | _crossing(bends, stops[link], *boxes)
        if len(clear := np.flatnonzero(~blocked.any(axis=1))):
            right, down = offsets[clear[0]].tolist()
            found[link] = float(shares[clear[0]]), (right, down)
    return found


def _crossing(starts: Array, stops: Array, centres: Array, halves: Array) -> NDArray[np.bool_]:
    """(segments, boxes): they meet unless an axis, or the segment's own line, parts them."""
    across, down = (stops - starts).T[:, :, None] / 2
    x, y = centres.T[:, None] - (starts + stops).T[:, :, None] / 2
    width, height = halves.T
    meet: NDArray[np.bool_] = (
        (np.abs(x) < np.abs(across) + width)
        & (np.abs(y) < np.abs(down) + height)
        & (np.abs(x * down - y * across) < width * np.abs(down) + height * np.abs(across))
    )
    return meet
