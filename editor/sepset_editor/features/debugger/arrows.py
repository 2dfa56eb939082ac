"""Messages on the canvas: an arrow for each direction of an edge, and the debugger's markers."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from htpy import Node

from sepset import Variable
from sepset_editor.canvas.graph import key_of
from sepset_editor.canvas.highlights import stroke
from sepset_editor.canvas.marks import Arrow, Box, Layer, Line, Mark, Text, badge
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import DETAIL_SCALE, Drawing, Place, Sight
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.layout import sizes
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import canvas_tip
from sepset_editor.widgets.slots import fills

from .breakpoints import Passing, breakpoints_of
from .messages import direction, directions_from, ends_of, message_name
from .motion import current_ends
from .reading import AGREEMENT, Flow, Readout, reading_of, started_reading

_ASIDE = 10
"""Arrows keep to the right of their edge, which leaves the edge itself to be clicked."""
_SHORT_EDGE, _WELL_ASIDE = 24, 18
"""On a short edge they stand clear of the factor, and of the head of a conditional's own arrow."""
_MOST_LINKS = 250
_ALWAYS_CALIBRATED = 40
_SHORTEST_TAIL, _LONGEST_TAIL, _TAIL_DECADES = 8, 20, 6


class Perch(NamedTuple):
    """Where a direction's arrow sits, and how long a tail there is room for."""

    at: Place
    angle: float
    target: str
    room: float


def shows_arrows(session: Session) -> bool:
    return session.view.viewport.scale >= DETAIL_SCALE and len(session.sight.links) <= _MOST_LINKS


@painter(32, passing=True)
def arrows(session: Session) -> Sequence[Mark]:
    """Before the first message, only those that are ready or that belong to the selection."""
    reading = reading_of(session)
    if reading is None or not shows_arrows(session):
        return ()
    chosen = [] if reading.started else directions_from(session.board, session.subject)
    return _arrows(perches_of(session), reading, set(chosen))


def perches_of(session: Session) -> dict[tuple[int, int], Perch]:
    """Of the arrows in sight, by their sources and targets."""
    return _perches(session.drawing, session.sight, session.view.carded(session.model))


def sent_arrows(session: Session) -> Iterator[Mark]:
    """For paper, which has room for any number of them, and no use for those not yet sent."""
    if reading := started_reading(session):
        for ends, perch in perches_of(session).items():
            if sent := (flow := reading.flow(*ends)).sent:
                yield from _arrow(perch, flow, sent.number == reading.cursor)


@memo
def _arrows(
    perches: dict[tuple[int, int], Perch], reading: Readout, chosen: set[tuple[int, int]]
) -> list[Mark]:
    marks: list[Mark] = []
    for ends, perch in perches.items():
        flow = reading.flow(*ends)
        if reading.started or flow.ready or ends in chosen:
            marks += _arrow(perch, flow, bool(flow.sent and flow.sent.number == reading.cursor))
    return marks


@lru_cache(maxsize=1 << 11)
def _arrow(perch: Perch, flow: Flow, current: bool) -> list[Mark]:
    """Filled once sent, with a tail that grows with its change. Hollow if ready, else faint."""
    at, angle, target, room = perch
    if flow.sent:
        change = min(max(1 + math.log10(flow.sent.residual or 1e-300) / _TAIL_DECADES, 0), 1)
        fill = ink = Ink.ACCENT if current else Ink.MUTED if change else Ink.LINE
    else:
        change, (fill, ink) = 0, (Ink.SURFACE, Ink.ACCENT) if flow.ready else (Ink.BORDER,) * 2
    length = _SHORTEST_TAIL + change * (room - _SHORTEST_TAIL)
    tail = at.shifted(-length * math.cos(angle), -length * math.sin(angle))
    return [Arrow(Layer.ARROW, at, angle, fill, ink, target), Line(Layer.CURVE, tail, at, ink)]


@memo
def _perches(
    drawing: Drawing, sight: Sight, variables: Sequence[Variable]
) -> dict[tuple[int, int], Perch]:
    return {
        ends: perch_of(drawing, variables, *ends)
        for one, other, *_ in sight.links
        for ends in ((one, other), (other, one))
    }


def perch_of(drawing: Drawing, variables: Sequence[Variable], source: int, target: int) -> Perch:
    """Near the source, on the part of the edge that is in the open."""
    length = max(math.dist(drawing.points[source], drawing.points[target]), 1)
    start = _hidden(drawing, variables, source, target, length)
    end = length - _hidden(drawing, variables, target, source, length)
    lead = min((end - start) * (0.55 if drawing.board.shows_variables else 0.25), 34)
    at = drawing.along(source, target, (start + lead) / length)
    room = min(max(lead, _SHORTEST_TAIL + 4), _LONGEST_TAIL)
    angle = drawing.angle(source, target)
    away = _ASIDE if end - start > _SHORT_EDGE else _WELL_ASIDE
    aside = at.shifted(-away * math.sin(angle), away * math.cos(angle))
    return Perch(aside, angle, key_of(direction(drawing.board, source, target)), room)


def _hidden(
    drawing: Drawing, variables: Sequence[Variable], node: int, other: int, length: float
) -> float:
    """How much of an edge is behind a node, or behind the belief or the name that it carries."""
    reach, kind = drawing.leaving(node, other).share * length, drawing.board.items[node].kind
    angle = drawing.angle(node, other)
    across, down = max(abs(math.cos(angle)), 1e-9), math.sin(angle)
    if kind == "factor" and down < -0.8:
        return reach + sizes.FACTOR_NAME_HEIGHT - 4
    if kind != "variable" or down <= 0 or not variables:
        return reach
    top, side = sizes.VARIABLE_DIAMETER / 2 + sizes.BELIEF_GAP, sizes.BELIEF_WIDTH / 2 + _ASIDE
    leaves = min(side / across, (top + sizes.belief_height(variables[node])) / down)
    return leaves if leaves * down > top - _ASIDE else reach


@painter(26, passing=True)
def current_message(session: Session) -> Sequence[Mark]:
    """From afar the line could hardly be seen, and would have every step repaint every node."""
    ends, drawing = current_ends(session), session.drawing
    if ends and session.sight.links and all(end in drawing.nodes for end in ends):
        return stroke(drawing, *ends, Ink.ACCENT, Layer.STRONG)
    return ()


def describe_flow(flow: Flow) -> str:
    if flow.sent:
        return f"message {flow.sent.number:,}, changed by {figures.change(flow.sent.residual)}"
    return "ready" if flow.ready else "still waiting for inputs"


@painter(60, passing=True)
def pointed_arrow(session: Session) -> Sequence[Mark]:
    ends = ends_of(session.board, session.view.hover)
    return [lit_arrow(session, *ends)] if ends else ()


def lit_arrow(session: Session, source: int, target: int) -> Mark:
    perch = perch_of(session.drawing, session.model.variables, source, target)
    return Box(Layer.PILL, perch.at, 22, 22, Ink.ACCENT_GLOW)


@painter(33, passing=True)
def markers(session: Session) -> Sequence[Mark]:
    """The root, the breakpoints, and the selected node's Send all."""
    return list(_markers(session)) if session.view.viewport.scale >= DETAIL_SCALE else ()


def _markers(session: Session) -> Iterator[Mark]:
    drawing, board, item = session.drawing, session.board, session.subject

    def corner(node: int, side: int, beyond: float = 0) -> Place:
        width, height = board.sizes[node]
        inset = 5 if board.items[node].kind == "variable" else 0
        return drawing.at(node).shifted(side * (width / 2 - inset + beyond), inset - height / 2)

    root = board.graph.index.get(session.options.root or "")
    if root is not None and root in drawing.nodes:
        way = 1 if board.items[root].kind == "factor" else -1
        at = drawing.at(root).shifted(0, way * (board.sizes[root][1] / 2 + 14))
        yield from badge(at, "root", Ink.SUNKEN, Ink.MUTED)
    for entry in breakpoints_of(session):
        nodes = board.nodes_of(entry.item) if isinstance(entry, Passing) else []
        if nodes and all(node in drawing.nodes for node in nodes):
            at = drawing.along(nodes[0], nodes[1], 0.36) if nodes[1:] else corner(nodes[0], -1)
            yield Box(Layer.CHIP, at, 12, 12, Ink.DANGER, Ink.SURFACE)
    if item and item in board.index and board.neighbours[board.index[item]] and session.trace:
        at, target = corner(board.index[item], 1, 40).shifted(0, -16), Item("send-all", "").key
        yield from badge(at, "Send all", Ink.ACCENT_SOFT, Ink.ACCENT, target)


def judges_edges(session: Session, reading: Readout) -> bool:
    """All along on a few clusters. On many, or on the factor graph, when a run ends unsettled."""
    if not session.board.shows_variables and len(session.board.links) <= _ALWAYS_CALIBRATED:
        return True
    return reading.verdict is not None and reading.verdict.status == "not-converged"


@painter(34)
def uncalibrated(session: Session) -> Sequence[Mark]:
    reading = started_reading(session)
    if reading is None or not shows_arrows(session) or not judges_edges(session, reading):
        return ()
    return _uncalibrated(session.drawing, reading)


@memo
def _uncalibrated(drawing: Drawing, reading: Readout) -> list[Mark]:
    graph, marks = drawing.board.graph, list[Mark]()
    for (between, sepset), gap in zip(graph.edges, reading.calibration, strict=True):
        one, other = map(graph.index.__getitem__, between)
        tried = reading.flow(one, other).sent and reading.flow(other, one).sent
        if tried and gap > AGREEMENT and one in drawing.nodes and other in drawing.nodes:
            at = drawing.along(one, other)
            if not drawing.board.shows_variables:
                at = at.shifted(sizes.sepset_size(sepset)[0] / 2 + 2, -10)
            marks += [
                Box(Layer.CHIP, at, 13, 13, Ink.CAUTION_SOFT, Ink.CAUTION),
                Text(Layer.SMALL, at, "≠", Ink.CAUTION),
            ]
    return marks


@fills("overlay", 60)
def unsent_tip(session: Session) -> Node:
    ends, reading = ends_of(session.board, session.view.hover), reading_of(session)
    if ends is None or reading is None or (flow := reading.flow(*ends)).sent:
        return None
    text = f"Send {message_name(session.board, *ends)}\n{describe_flow(flow)}"
    return arrow_tip(session, ends, text)


def arrow_tip(session: Session, ends: tuple[int, int], text: str) -> Node:
    x, y, *_ = perch_of(session.drawing, session.model.variables, *ends).at
    return canvas_tip(session, x, y + 12, text) if shows_arrows(session) else None
