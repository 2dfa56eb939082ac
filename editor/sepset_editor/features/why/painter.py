"""Answers to "why?" on the canvas: the way that zeros took, or that a factor's information has."""

from collections.abc import Sequence
from itertools import pairwise

from sepset.explain.causes import Causes
from sepset.explain.spread import Hop, Spread
from sepset_editor.canvas.highlights import halo, strokes_along
from sepset_editor.canvas.marks import Badge, Layer, Mark
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Drawing, Sight
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.layout.sizes import first_few, shown

from .commands import Question, spread_of


@painter(32)
def reasons(session: Session) -> Sequence[Mark | Badge]:
    if causes := session.part(Question).causes:
        return _causes(session.drawing, session.sight, causes)
    if spread := spread_of(session):
        cursor = spread.trace.cursor
        back = [None, *spread.returns_by(cursor)][-1]
        return _spread(session.drawing, spread, spread.hops_by(cursor), back)
    return ()


@memo
def _causes(drawing: Drawing, sight: Sight, causes: Causes) -> list[Mark | Badge]:
    board, in_sight = drawing.board, set(sight.nodes)
    index = board.graph.index
    path = [(index[zeros.operand.name], index[zeros.at]) for zeros in causes.messages]
    marks = list[Mark | Badge](strokes_along(drawing, path, Ink.DANGER_GLOW))
    blamed: dict[int, list[str]] = {}
    for (kind, name, *_), at, _ in causes.origins:
        if not board.is_run:
            for node in board.nodes_of(Item("factor" if kind == "factor" else "variable", name)):
                blamed[node] = []
            continue
        names = blamed.setdefault(index[at], [])
        if not board.shows_variables:
            names.append(name if kind == "factor" else f"{name} observed")
        elif kind == "evidence":
            names.append("evidence")
    for node, names in blamed.items():
        if node in drawing.nodes:
            marks.append(halo(drawing, node, Ink.DANGER_GLOW, Ink.DANGER))
        if names and node in in_sight:
            words = first_few([shown(name, board.names) for name in names])
            marks.append(Badge(node, words, Ink.DANGER, Ink.ON_ACCENT))
    return marks


@memo
def _spread(drawing: Drawing, spread: Spread, reached: int, back: Hop | None) -> list[Mark | Badge]:
    hops, origin = spread.hops[:reached], spread.origin
    path = ((hop.source, hop.target) for hop in hops)
    marks = list[Mark | Badge](strokes_along(drawing, path, Ink.CAUTION_GLOW))
    nodes = {hop.target for hop in hops} - {origin}
    marks += [halo(drawing, node, Ink.CAUTION_GLOW) for node in nodes if node in drawing.nodes]
    text, ink = "starts here", Ink.CAUTION
    if back:
        text = f"back at message {back.number:,}"
        if back.variable is not None:
            text, ink = f"{shown(back.variable, drawing.board.names)} is {text}", Ink.DANGER
        marks += strokes_along(drawing, pairwise(back.route), ink, Layer.STRONG)
    if origin in drawing.nodes:
        marks.append(halo(drawing, origin, Ink.CAUTION_GLOW, ink))
        marks.append(Badge(origin, text, ink, Ink.ON_ACCENT))
    return marks
