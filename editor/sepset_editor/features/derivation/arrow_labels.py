"""What a sent arrow says: its number or its round, and the values of a small message."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, TypeAlias

from htpy import Node

from sepset import Trace
from sepset.explain.rounds import rounds
from sepset.model.cost import SMALL
from sepset_editor.canvas.graph import key_of
from sepset_editor.canvas.marks import Badge, Box, Layer, Mark, Text, leader, magnified
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.items import Item
from sepset_editor.core.labelling import LINE, MOST_LED_LINKS, MOST_VALUES, SPACE, TAG_HEIGHT, Slot
from sepset_editor.core.memo import memo
from sepset_editor.core.perches import Ends, Perch
from sepset_editor.core.placing import Placing
from sepset_editor.core.run import Moment, last_recorded, moment_of
from sepset_editor.core.session import Session
from sepset_editor.core.viewport import PAPER
from sepset_editor.features.debugger import (
    Readout,
    arrow_tip,
    describe_flow,
    direction,
    ends_of,
    message_name,
    perches_of,
    shows_arrows,
    started_reading,
)
from sepset_editor.layout import sizes
from sepset_editor.widgets.arithmetic import values_of
from sepset_editor.widgets.slots import fills

from .style import Manner, scale_of

Lines: TypeAlias = tuple[str, ...]

_MOST_IN_A_TIP = 8
_SMALLEST = 0.78
"""How far a text may shrink to fit its slot."""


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
def labels(session: Session) -> Sequence[Mark | Badge]:
    reading = started_reading(session)
    if reading is None or session.part(Manner).labels == "none" or not shows_arrows(session):
        return ()
    values, on_paper = message_values(session), session.view.viewport == PAPER
    perches, in_rounds = perches_of(session), rounds_of(session)
    return _labels(session.placing, perches, reading, values, in_rounds, on_paper)


@memo
def _labels(
    placing: Placing,
    perches: Mapping[Ends, Perch],
    reading: Readout,
    values: MessageValues,
    in_rounds: Sequence[int],
    on_paper: bool,
) -> list[Mark | Badge]:
    """A label that its slot can't hold becomes a badge, if it is the latest or is on paper.

    Any other is left to the arrow's tip.
    """

    def place_in_order(number: int) -> int:
        return in_rounds[number - 1] if in_rounds else number

    board, slots, marks = placing.drawing.board, placing.slots([*perches]), list[Mark | Badge]()
    owes_values = on_paper and len(board.links) <= MOST_LED_LINKS
    for ends, perch in perches.items():
        if not (sent := reading.flow(*ends).sent):
            continue
        slot, is_latest = slots.get(ends), sent.number == reading.cursor
        is_valued = is_latest or owes_values or (slot and slot.has_values)
        shown = values.of(sent.number, MOST_VALUES) if is_valued else ()
        number, lines = place_in_order(sent.number), () if "…" in shown else shown
        message, is_current = direction(board, *ends), number == place_in_order(reading.cursor)
        own = _label(message, slot, number, lines, is_current) if slot else None
        if own is None and slot and not (is_latest or on_paper):
            own = _label(message, slot, number, (), is_current)
        if own is None and (is_latest or on_paper):
            text = f"{number}: {', '.join(lines)}" if lines else str(number)
            marks.append(Badge(perch.at, text, *_inks(is_current), key_of(message)))
        marks += own or ()
    return marks


def _inks(is_current: bool) -> tuple[Ink, Ink]:
    return (Ink.ACCENT, Ink.ON_ACCENT) if is_current else (Ink.ACCENT_SOFT, Ink.ACCENT)


def _width(text: str) -> float:
    return sizes.text_width(text, sizes.CHIP_FONT)


def _tag(number: int, room: float) -> str:
    """Of a long number, the last digits tell which of two messages came first.

    >>> _tag(1234, 28), _tag(12345, 28), _tag(123456, 28)
    ('1234', '12345', '…456')
    """
    digits = str(number)
    forms = [digits, *(f"…{digits[-count:]}" for count in (3, 2))]
    return next((form for form in forms if _width(form) * _SMALLEST <= room), f"…{digits[-1]}")


@lru_cache(maxsize=1 << 10)
def _label(
    message: Item, slot: Slot, number: int, lines: Lines, is_current: bool
) -> list[Mark] | None:
    """The tag is in the corner by the arrow, and the values spread from it. None if they can't."""
    tag, at = _tag(number, slot.tag_width - 4), slot.at
    chip = min(max(_width(tag) + 6, TAG_HEIGHT), slot.tag_width)
    fill, ink = _inks(is_current)
    target, zoom = key_of(message), min((chip - 4) / _width(tag), 1)
    spread = _values_in(slot, chip, lines, target) if lines and slot.has_values else []
    if lines and not spread:
        return None
    marks: list[Mark] = [
        Box(Layer.CHIP, at, chip, TAG_HEIGHT, fill, Ink.NONE, target),
        Text(Layer.SMALL, at.shifted(0, 0.5), tag, ink, zoom=round(zoom, 2)),
        *spread,
    ]
    return [*magnified(marks, at, slot.zoom), *[leader(slot.perch.at, at)] * slot.is_far]


def _values_in(slot: Slot, chip: float, lines: Lines, target: str) -> list[Mark]:
    """In a row or a column by the tag, or in a column past it: whichever can be largest."""
    (width, height), (right, down) = slot.size, slot.way
    beside, edge, half = chip / 2 + SPACE, -slot.tag_width / 2, TAG_HEIGHT / 2
    forms = [((", ".join(lines),), beside, 0), (lines, beside, 0), (lines, edge, 1)]
    fits = [
        (min((width + edge - start) / max(map(_width, rows)), 1), rows, start, skipped)
        for rows, start, skipped in forms
        if (len(rows) + skipped) * LINE <= height
    ]
    zoom, rows, start, skipped = max(fits, key=lambda fit: fit[0])
    if zoom < _SMALLEST:
        return []
    across, tall = max(map(_width, rows)) * zoom, len(rows) * LINE
    middle = slot.at.shifted(
        right * (start + across / 2), down * (skipped * (LINE + 1) + tall / 2 - half + 1)
    )
    # Set from the tag's side, so that a wider font can't run a value into the message's number.
    align: Literal["left", "right"] = "left" if right > 0 else "right"
    first = middle.shifted(-right * across / 2, (LINE - tall) / 2 + 0.5)
    zoom = math.floor(zoom * 50) / 50
    return [
        Box(Layer.BAR, middle, across, tall, Ink.NONE, Ink.NONE, target),
        *(
            Text(Layer.SMALL, first.shifted(0, row * LINE), text, Ink.TEXT, align, True, zoom)
            for row, text in enumerate(rows)
        ),
    ]


@fills("overlay", 60)
def tip(session: Session) -> Node:
    ends, reading = ends_of(session.board, session.view.hover), started_reading(session)
    if ends is None or reading is None or (sent := (flow := reading.flow(*ends)).sent) is None:
        return None
    values = ", ".join(message_values(session).of(sent.number, _MOST_IN_A_TIP))
    in_round = f", round {found[sent.number - 1]:,}" if (found := rounds_of(session)) else ""
    name = message_name(session.board, *ends)
    return arrow_tip(session, ends, f"Read {name}\n{values}\n{describe_flow(flow)}{in_round}")
