"""What covers what on the canvas, found from the marks alone, with none of the editor's placing."""

from typing import NamedTuple

import numpy as np

from sepset_editor.canvas.marks import Arrow, Box, Grip, Layer, Text
from sepset_editor.canvas.painters import scene_of
from sepset_editor.layout.sizes import text_width

SLACK = 1.0


class Thing(NamedTuple):
    """A box with rounded corners, about its centre."""

    kind: str
    x: float
    y: float
    half_width: float
    half_height: float
    radius: float = 0
    target: str = ""


def _thing(mark):
    if isinstance(mark, Arrow):
        return Thing("arrow" if mark.target else "arrowhead", *mark.at[:2], 4.5, 4.5, 4.5)
    if isinstance(mark, Text):
        half = text_width(mark.text, mark.size) / 2
        x = mark.at.x + half * {"left": 1, "center": 0, "right": -1}[mark.align]
        return Thing("text", x, mark.at.y, half, 0.4 * mark.size, 0, mark.text)
    halves = mark.width / 2, mark.height / 2
    kind = "node" if mark.grip is Grip.NODE else "sepset" if '"edge"' in mark.target else "label"
    return Thing(kind, *mark.at[:2], *halves, min(mark.layer.value.size, *halves), mark.target)


def things_of(scene):
    """Nodes, chips, cards and arrows, and every text that is not on one of those."""
    marks = [mark for marks in scene.values() for mark in marks]
    # These are meant to sit on an edge, or on the corner of its sepset.
    signs = {mark.at for mark in marks if isinstance(mark, Text) and mark.text == "≠"}
    boxes = [
        _thing(mark)
        for mark in marks
        if isinstance(mark, Box)
        and (mark.grip is Grip.NODE or (mark.layer is Layer.CHIP and mark.fill))
        and mark.grip is not Grip.CARRY
        and mark.at not in signs
    ]
    texts = [_thing(m) for m in marks if isinstance(m, Text) and not m.layer.value.steady]
    texts = [text for text in texts if text.target != "≠"]
    if texts:
        inner, outer = _table(texts)[:, None], _table(boxes)
        spare = outer[:, 2:4] - inner[..., 2:4] - abs(inner[..., :2] - outer[:, :2])
        held = (spare > -SLACK).all(axis=2).sum(axis=1)
        texts = [text for text, count in zip(texts, held, strict=True) if count != 1]
    return boxes + texts + [_thing(mark) for mark in scene[Layer.ARROW]]


def _table(things):
    return np.array([thing[1:6] for thing in things], float).reshape(-1, 5)


def _distance(apart, halves, radii):
    """From the outline of a rounded box, and negative within it."""
    beyond = abs(apart) - halves + radii[..., None]
    outside = np.hypot(*np.moveaxis(np.maximum(beyond, 0), -1, 0))
    return outside + np.minimum(beyond.max(axis=-1), 0) - radii


def collisions(session):
    """Pairs of things that overlap, and of an edge and a thing that it passes through."""
    scene = scene_of(session)
    things = things_of(scene)
    table = _table(things)
    centres, halves, radii = table[:, :2], table[:, 2:4], table[:, 4]
    gaps = _distance(centres[:, None] - centres, halves[:, None] + halves, radii[:, None] + radii)
    found = [(things[i], things[j]) for i, j in np.argwhere(np.triu(gaps < -SLACK, 1))]
    ends = {}
    for line in scene[Layer.EDGE]:
        ends.setdefault(line.target, set()).update([line.start[:2], line.end[:2]])
    for line in scene[Layer.EDGE]:
        start, end = np.array(line.start[:2]), np.array(line.end[:2])
        way, length = end - start, np.hypot(*(end - start))
        is_near = (abs(centres - (start + end) / 2) < halves + abs(way) / 2).all(axis=1)
        is_near &= abs((centres - start) @ (way[1], -way[0])) < np.hypot(*halves.T) * length
        near = np.flatnonzero(is_near)
        points = np.linspace(start, end, int(length / 3) + 2)[:, None]
        depths = _distance(points - centres[near], halves[near], radii[near]).min(axis=0)
        for thing in (things[n] for n in near[depths < -SLACK]):
            is_own = thing.kind == "node" and thing[1:3] in ends[line.target]
            is_own |= thing.kind == "sepset" and thing.target == line.target
            if not (is_own or thing.kind == "arrowhead"):
                found.append((Thing("edge", *start, 0, 0, 0, line.target), thing))
    return found
