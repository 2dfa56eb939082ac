"""What a sent arrow says: its number or its round, and the values of a small message."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import TypeAlias, TypeGuard

from htpy import Node

from sepset import Trace, Variable
from sepset.explain.rounds import rounds
from sepset.model.cost import SMALL
from sepset_editor.canvas.marks import Box, Layer, Line, Mark, Text
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Drawing, Place, Sight
from sepset_editor.core.memo import memo
from sepset_editor.core.run import Moment, last_recorded, moment_of
from sepset_editor.core.session import Session
from sepset_editor.core.viewport import Bounds
from sepset_editor.features.debugger import (
    Perch,
    Readout,
    arrow_tip,
    describe_flow,
    ends_of,
    markers,
    message_name,
    perches_of,
    shows_arrows,
    started_reading,
)
from sepset_editor.layout import sizes
from sepset_editor.widgets.arithmetic import values_of
from sepset_editor.widgets.slots import fills

from .label_places import Room, Spot, beside, box_at, overlap
from .style import Manner, scale_of
from .traceback import path

Lines: TypeAlias = tuple[str, ...]

_MOST_VALUED_LINKS = 40
_MOST_LED_LINKS = 16
"""In a larger drawing, or one with loops, lines to far labels would be a thicket."""
_MOST_VALUES, _MOST_IN_A_TIP = 4, 8
_LINE = 12
_SPACE = 4


def rounds_of(session: Session) -> Sequence[int]:
    """The round of each recorded message, if they are being grouped and are all still kept."""
    trace = session.trace
    if trace and session.part(Manner).labels == "rounds" and not session.board.has_loops:
        return () if trace.first else _rounds(moment_of(trace, last_recorded(trace)))
    return ()


@memo
def _rounds(moment: Moment) -> Sequence[int]:
    return rounds(moment.trace, moment.number)


class MessageValues:
    """A run's messages as short lists of numbers, each written once."""

    def __init__(self, trace: Trace, scale: str) -> None:
        self._trace, self._scale = trace, scale
        self.of = lru_cache(maxsize=256)(self._of)

    def _of(self, number: int, most: int) -> Lines:
        graph, sizes_of = self._trace.graph, self._trace.model.sizes
        edge = graph.edge(*(graph.clusters[end].name for end in self._trace.sent(number)[1:3]))
        if edge and math.prod([sizes_of[name] for name in edge.sepset]) > SMALL:
            return ("…",)
        return tuple(values_of(self._trace.message(number), self._scale, most))


def message_values(session: Session) -> MessageValues:
    assert session.trace
    return _values(session.trace, session.trace.script, scale_of(session))


@memo
def _values(trace: Trace, script: object, scale: str) -> MessageValues:
    return MessageValues(trace, scale)


@painter(32)
def labels(session: Session) -> Sequence[Mark]:
    reading = started_reading(session)
    if reading is None or session.part(Manner).labels == "none" or not shows_arrows(session):
        return ()
    perches, room = perches_of(session), None
    if len(session.sight.links) <= _MOST_VALUED_LINKS:
        room = _room(session.drawing, session.sight, session.view.carded(session.model), perches)
    badges = [
        box_at(m.at, (m.width, m.height))
        for m in (*markers(session), *path(session))
        if _is_badge(m)
    ]
    can_lead = len(session.sight.links) <= _MOST_LED_LINKS and not session.board.has_loops
    return _labels(
        perches, room, badges, reading, message_values(session), rounds_of(session), can_lead
    )


def _is_badge(mark: Mark) -> TypeGuard[Box]:
    return isinstance(mark, Box) and mark.layer is Layer.CHIP


@memo
def _room(
    drawing: Drawing,
    sight: Sight,
    variables: Sequence[Variable],
    perches: Mapping[tuple[int, int], Perch],
) -> Room:
    return Room(drawing, sight, variables, [perch.at for perch in perches.values()])


@memo
def _labels(
    perches: Mapping[tuple[int, int], Perch],
    room: Room | None,
    badges: Sequence[Bounds],
    reading: Readout,
    values: MessageValues,
    in_rounds: Sequence[int],
    can_lead: bool,
) -> list[Mark]:
    """The earlier message has first choice of place, so that a step moves no label of a tree."""
    flows = ((reading.flow(*ends).sent, perch) for ends, perch in perches.items())
    marks, taken = list[Mark](), list(badges)

    def place_in_order(number: int) -> int:
        return in_rounds[number - 1] if in_rounds else number

    for number, perch in sorted((sent.number, perch) for sent, perch in flows if sent):
        tag = f"{place_in_order(number):,}"
        is_current = place_in_order(number) == place_in_order(reading.cursor)
        found = None
        if room:
            # The values in a row, or else in a column, or else not at all.
            shown = values.of(number, _MOST_VALUES)
            forms = [] if "…" in shown else [(", ".join(shown),), shown]
            reaches = (False, True) if can_lead or is_current else (False,)
            tries = [*product(reaches, forms), (False, ()), (True, ())]
            found = next(_fitting(room, perch, tag, tries, taken), None)
        if found:
            taken.append(found[0].box)
            marks += _label(perch, *found, tag, is_current)
        else:
            marks += _tag_alone(perch, tag, is_current)
    return marks


def _fitting(
    room: Room, perch: Perch, tag: str, tries: Sequence[tuple[bool, Lines]], taken: Sequence[Bounds]
) -> Iterator[tuple[Spot, Lines]]:
    for far, lines in tries:
        for spot in room.spots(perch.at, perch.angle, _size(tag, lines), far):
            if not any(overlap(spot.box, other) for other in taken):
                yield spot, lines


def _tag_width(tag: str) -> float:
    return max(sizes.text_width(tag, sizes.CHIP_FONT) + 6, _LINE + 2)


@lru_cache(maxsize=1 << 10)
def _size(tag: str, lines: Lines) -> sizes.Size:
    widths = [sizes.text_width(line, sizes.CHIP_FONT) + _SPACE for line in lines]
    return _tag_width(tag) + max(widths, default=0), max(len(lines), 1) * _LINE + 2


@lru_cache(maxsize=1 << 10)
def _label(perch: Perch, spot: Spot, lines: Lines, tag: str, is_current: bool) -> list[Mark]:
    """The tag is at the end that is nearer to the arrow."""
    at, (width, height), chip = spot.at, _size(tag, lines), _tag_width(tag)
    is_left = at.x < perch.at.x
    middle = at.shifted((width - chip) / 2 * (1 if is_left else -1), 0)
    left = at.shifted(-width / 2 + (0 if is_left else chip + _SPACE), 0)
    leader = Line(Layer.CURVE, perch.at, _towards(middle, perch.at, chip / 2), Ink.ACCENT_GLOW)
    fill, ink = (Ink.ACCENT, Ink.ON_ACCENT) if is_current else (Ink.ACCENT_SOFT, Ink.ACCENT)
    downs = [(row - (len(lines) - 1) / 2) * _LINE + 0.5 for row in range(len(lines))]
    return [
        *[leader] * spot.is_far,
        Box(Layer.BAR, at, width, height, Ink.NONE, Ink.NONE, perch.target),
        Box(Layer.CHIP, middle, chip, _LINE + 2, fill),
        Text(Layer.SMALL, middle.shifted(0, 0.5), tag, ink),
        *(
            Text(Layer.SMALL, left.shifted(0, down), line, Ink.TEXT, "left", literal=True)
            for down, line in zip(downs, lines, strict=True)
        ),
    ]


def _towards(start: Place, end: Place, distance: float) -> Place:
    share = distance / max(math.dist(start[:2], end[:2]), distance)
    return start.shifted((end.x - start.x) * share, (end.y - start.y) * share)


@lru_cache(maxsize=1 << 10)
def _tag_alone(perch: Perch, tag: str, is_current: bool) -> list[Mark]:
    at = beside(perch.at, perch.angle, (sizes.text_width(tag, sizes.CHIP_FONT), _LINE - 2))
    return [Text(Layer.SMALL, at, tag, Ink.ACCENT if is_current else Ink.MUTED)]


@fills("overlay", 60)
def tip(session: Session) -> Node:
    ends, reading = ends_of(session.board, session.view.hover), started_reading(session)
    if ends is None or reading is None or (sent := (flow := reading.flow(*ends)).sent) is None:
        return None
    values = ", ".join(message_values(session).of(sent.number, _MOST_IN_A_TIP))
    in_round = f", round {found[sent.number - 1]:,}" if (found := rounds_of(session)) else ""
    name = message_name(session.board, *ends)
    return arrow_tip(session, ends, f"Read {name}\n{values}\n{describe_flow(flow)}{in_round}")
