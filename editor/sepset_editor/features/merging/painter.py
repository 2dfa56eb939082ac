"""The clusters at the cursor. Each keeps its place, and one that has gone leaves a faint trace."""

import math
from collections.abc import Mapping, Sequence

from sepset.model import Point
from sepset.text.wording import counted
from sepset_editor import layout
from sepset_editor.canvas.marks import Box, Layer, Line, Mark, Text, sepset_chip
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.commands import reaction
from sepset_editor.core.drawing import Place
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.core.stages import keep_framed
from sepset_editor.core.viewport import Bounds
from sepset_editor.layout import sizes

from .commands import STAGE, Snapshot, merging_of, position_of

_WIDTH, _HEIGHT, _GAP = 92, 42, 10
_MOST_IN_A_RING = 36
_MOST_SEPSETS = 8


@painter(10, stage=STAGE)
def clusters(session: Session) -> Sequence[Mark]:
    return _marks(merging_of(session).snapshots[: position_of(session) + 1])


@reaction
def keep_in_view(session: Session) -> None:
    keep_framed(session, STAGE, _subject)


def _subject(session: Session) -> tuple[object, Bounds | None]:
    snapshots = merging_of(session).snapshots
    if not snapshots or not (points := _first_points(snapshots[0])):
        return None, None
    xs, ys = zip(*points.values(), strict=True)
    across, down = _WIDTH / 2, _HEIGHT / 2
    return points, Bounds(min(xs) - across, min(ys) - down, max(xs) + across, max(ys) + down)


@memo
def _first_points(start: Snapshot) -> Mapping[str, Point]:
    """On a ring, no edge passes behind a cluster, whichever two a merge comes to join."""
    count = len(start.rows)
    if count > _MOST_IN_A_RING:
        return layout.arrange_graph(start.graph)
    turns = [2 * math.pi * place / count for place in range(count)]
    ring = [(math.sin(turn), -math.cos(turn)) for turn in turns]
    apart = (
        max(abs(x - u) / (_WIDTH + _GAP), abs(y - v) / (_HEIGHT + _GAP))
        for (x, y), (u, v) in zip(ring, ring[1:] + ring[:1], strict=True)
    )
    radius = max(1 / (min(apart, default=1) or 1), 170)
    return {name: (radius * x, radius * y) for name, (x, y) in zip(start.rows, ring, strict=True)}


def _points(snapshots: Sequence[Snapshot]) -> dict[str, Point]:
    """A new cluster takes the place of one that it replaces, or else stands inside the two."""
    points = dict(_first_points(snapshots[0]))
    for snapshot in snapshots:
        if made := snapshot.step.made:
            (x, y), (u, v) = (points[name] for name in snapshot.step.merged)
            replaced = [name for name in snapshot.step.merged if name not in snapshot.rows]
            points[made] = points.pop(replaced[0]) if replaced else (0.3 * (x + u), 0.3 * (y + v))
    return points


@memo
def _marks(snapshots: tuple[Snapshot, ...]) -> list[Mark]:
    if not snapshots:
        return []
    now, before = snapshots[-1], snapshots[-2:][0]
    at = {name: Place(*point) for name, point in _points(snapshots).items()}
    marks, names = _edges(now, at), sorted(at)
    for name, place in at.items():
        title = sizes.clipped(name, _WIDTH - 12, sizes.NAME_FONT, names)
        if name not in now.rows:
            marks.append(Box(Layer.ISLAND, place, _WIDTH, _HEIGHT, Ink.NONE, Ink.BORDER))
            continue
        is_changed = now.rows[name] != before.rows.get(name)
        ink = Ink.ACCENT if is_changed else Ink.MUTED
        if name == now.step.made:
            marks.append(Box(Layer.HALO, place, _WIDTH + 11, _HEIGHT + 11, Ink.ACCENT_GLOW))
        marks += [
            Box(Layer.ROUND, place, _WIDTH, _HEIGHT, Ink.SURFACE, Ink.SOLID),
            Text(Layer.NAME, place.shifted(0, -8), title),
            Text(Layer.NOTE, place.shifted(0, 10), counted(now.rows[name], "row"), ink),
        ]
    if not now.rows and now.step.kind != "contradiction":
        marks.append(Text(Layer.NAME, Place(0, 0), "Every variable is decided", Ink.MUTED))
    return marks


def _edges(now: Snapshot, at: Mapping[str, Place]) -> list[Mark]:
    marks: list[Mark] = []
    for between, sepset in now.graph.edges:
        one, other = at[between[0]], at[between[1]]
        is_new = now.step.made in between
        marks.append(Line(Layer.EDGE, one, other, Ink.ACCENT if is_new else Ink.LINE))
        if len(now.graph.edges) <= _MOST_SEPSETS:
            middle = Place((one.x + other.x) / 2, (one.y + other.y) / 2)
            marks += sepset_chip(middle, sepset, [*now.graph.holders])
    return marks
