"""Messages on the canvas: an arrow for each direction of an edge, and the debugger's markers."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from htpy import Node

from sepset_editor.canvas.graph import key_of
from sepset_editor.canvas.highlights import stroke
from sepset_editor.canvas.marks import Arrow, Badge, Box, Layer, Line, Mark, Text
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.board import TabBoard
from sepset_editor.core.drawing import DETAIL_SCALE, Sight
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.perches import SHORTEST_TAIL, Ends, Perch, directions
from sepset_editor.core.placing import Placing
from sepset_editor.core.session import Session
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import canvas_tip
from sepset_editor.widgets.slots import fills

from .breakpoints import Passing, breakpoints_of
from .messages import direction, directions_from, ends_of, message_name
from .motion import current_ends
from .reading import AGREEMENT, Flow, Readout, reading_of, started_reading

_MOST_LINKS = 250
_ALWAYS_CALIBRATED = 40
_TAIL_DECADES = 6


def shows_arrows(session: Session) -> bool:
    return session.view.viewport.scale >= DETAIL_SCALE and len(session.sight.links) <= _MOST_LINKS


@painter(32, passing=True)
def arrows(session: Session) -> Sequence[Mark]:
    """Before the first message, only those that are ready or that belong to the selection."""
    reading = reading_of(session)
    if reading is None or not shows_arrows(session):
        return ()
    if reading.started:
        return _arrows(session.board, perches_of(session), reading)
    chosen = set(directions_from(session.board, session.subject))
    wanted = [e for e in _in_sight(session.sight) if e in chosen or reading.flow(*e).ready]
    return _arrows(session.board, _perches(session.placing, wanted), reading)


def perches_of(session: Session) -> dict[Ends, Perch]:
    """Of the arrows in sight, by their sources and targets."""
    return _perches(session.placing, _in_sight(session.sight))


@memo
def _in_sight(sight: Sight) -> list[Ends]:
    """An arrow is near its source."""
    sources = set(sight.nodes)
    return [ends for ends in directions(sight.links) if ends[0] in sources]


def sent_arrows(session: Session) -> Iterator[Mark]:
    """For paper, which has room for any number of them, and no use for those not yet sent."""
    if reading := started_reading(session):
        for ends, perch in perches_of(session).items():
            if sent := (flow := reading.flow(*ends)).sent:
                message = direction(session.board, *ends)
                yield from _arrow(message, perch, flow, sent.number == reading.cursor)


@memo
def _arrows(board: TabBoard, perches: dict[Ends, Perch], reading: Readout) -> list[Mark]:
    marks: list[Mark] = []
    for ends, perch in perches.items():
        flow = reading.flow(*ends)
        is_current = bool(flow.sent and flow.sent.number == reading.cursor)
        marks += _arrow(direction(board, *ends), perch, flow, is_current)
    return marks


@lru_cache(maxsize=1 << 11)
def _arrow(message: Item, perch: Perch, flow: Flow, current: bool) -> list[Mark]:
    """Filled once sent, with a tail that grows with its change. Hollow if ready, else faint."""
    (_, at, angle, room), target = perch, key_of(message)
    if flow.sent:
        change = min(max(1 + math.log10(flow.sent.residual or 1e-300) / _TAIL_DECADES, 0), 1)
        fill = ink = Ink.ACCENT if current else Ink.MUTED if change else Ink.LINE
    else:
        change, (fill, ink) = 0, (Ink.SURFACE, Ink.ACCENT) if flow.ready else (Ink.BORDER,) * 2
    length = SHORTEST_TAIL + change * (room - SHORTEST_TAIL)
    tail = at.shifted(-length * math.cos(angle), -length * math.sin(angle))
    return [Arrow(Layer.ARROW, at, angle, fill, ink, target), Line(Layer.CURVE, tail, at, ink)]


@memo
def _perches(placing: Placing, wanted: list[Ends]) -> dict[Ends, Perch]:
    return placing.perches(wanted)


@painter(26, passing=True)
def current_message(session: Session) -> Sequence[Mark]:
    """Not from afar on a large graph, where it would have every step repaint every node."""
    ends, drawing = current_ends(session), session.drawing
    is_seen = session.sight.links or len(drawing.links) <= _MOST_LINKS
    if ends and is_seen and all(end in drawing.nodes for end in ends):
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
    return Box(Layer.PILL, session.placing.perch(source, target).at, 22, 22, Ink.ACCENT_GLOW)


@painter(21, passing=True)
def root(session: Session) -> Sequence[Badge]:
    node = session.board.graph.index.get(session.options.root or "")
    if node is None or node not in session.sight.nodes:
        return ()
    return [Badge(node, "root", Ink.SUNKEN, Ink.MUTED)]


@painter(40, passing=True)
def markers(session: Session) -> Sequence[Mark | Badge]:
    """The breakpoints, and the selected node's Send all."""
    return list(_markers(session)) if session.view.viewport.scale >= DETAIL_SCALE else ()


def _markers(session: Session) -> Iterator[Mark | Badge]:
    drawing, board, item = session.drawing, session.board, session.subject
    for entry in breakpoints_of(session):
        nodes = board.nodes_of(entry.item) if isinstance(entry, Passing) else []
        if nodes and all(node in drawing.nodes for node in nodes):
            width, height = board.sizes[nodes[0]]
            inset = 5 if board.items[nodes[0]].kind == "variable" else 0
            corner = drawing.at(nodes[0]).shifted(inset - width / 2, inset - height / 2)
            at = drawing.along(nodes[0], nodes[1], 0.36) if nodes[1:] else corner
            yield Box(Layer.CHIP, at, 12, 12, Ink.DANGER, Ink.SURFACE)
    if item and item in board.index and board.neighbours[board.index[item]] and session.trace:
        target = Item("send-all", "").key
        yield Badge(board.index[item], "Send all", Ink.ACCENT_SOFT, Ink.ACCENT, target)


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
    return _uncalibrated(session.placing, reading)


@memo
def _uncalibrated(placing: Placing, reading: Readout) -> list[Mark]:
    board, marks = placing.drawing.board, list[Mark]()
    graph = board.graph
    for (between, _), gap in zip(graph.edges, reading.calibration, strict=True):
        one, other = map(graph.index.__getitem__, between)
        tried = reading.flow(one, other).sent and reading.flow(other, one).sent
        if tried and gap > AGREEMENT and (at := placing.flags.get(board.neighbours[one][other])):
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
    x, y, *_ = session.placing.perch(*ends).at
    return canvas_tip(session, x, y + 12, text) if shows_arrows(session) else None
