"""Trails and what blocks them, the Markov blanket, and a veil over what is cut off."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from sepset.independence import Judgement, Trail, markov_blanket
from sepset.model.search import search
from sepset_editor.canvas.highlights import halo, strokes_along
from sepset_editor.canvas.marks import Badge, Box, Layer, Mark
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.board import NETWORK, Structure, TabBoard, structure_of
from sepset_editor.core.drawing import Drawing, Sight, shapes_of
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session

from .asking import asked_about, cut_off, judgement_of, roles_of

_TAGS = {
    "x": ("X", Ink.ACCENT, Ink.ON_ACCENT),
    "y": ("Y", Ink.ACCENT, Ink.ON_ACCENT),
    "given": ("given", Ink.SOLID, Ink.SURFACE),
    "blocks": ("blocks", Ink.DANGER, Ink.SURFACE),
    "given, blocks": ("given: blocks", Ink.DANGER, Ink.SURFACE),
    "collider, blocks": ("collider: blocks", Ink.DANGER, Ink.SURFACE),
    "collider": ("open collider", Ink.GOOD, Ink.SURFACE),
    "blanket": ("blanket", Ink.GOOD_SOFT, Ink.GOOD),
    "separated": ("separated", Ink.SUNKEN, Ink.MUTED),
}


def shaded(session: Session) -> Sequence[str]:
    """What is merely not connected yet is plain to see, and the trails stay clear."""
    board, found = session.board, judgement_of(session)
    if board.is_drawn or not (names := cut_off(session)):
        return ()
    return _shaded(board, names, asked_about(session), found)


@memo
def _shaded(
    board: TabBoard, names: Sequence[str], asked: Sequence[str], found: Judgement | None
) -> Sequence[str]:
    joined = search([_node(board, name) for name in asked], board.neighbours.__getitem__)
    clear = {name for trail in found.trails for name in trail.variables} if found else set()
    return [name for name in names if _node(board, name) in joined and name not in clear]


@painter(22, passing=True)
def shade(session: Session) -> Sequence[Mark | Badge]:
    if not (names := shaded(session)):
        return ()
    if session.view.tab == NETWORK:
        return _veils(session.drawing, shapes_of(session.drawing, session.view.viewport), names)
    return _ringed(session.drawing, session.sight, names, "separated")


@memo
def _veils(drawing: Drawing, shown: Sight, names: Sequence[str]) -> list[Mark]:
    nodes = {_node(drawing.board, name) for name in names}.intersection(shown.nodes)
    boxes = ((drawing.at(node), *drawing.board.sizes[node]) for node in nodes)
    return [Box(Layer.VEIL, at, width + 3, height + 3, Ink.VEIL) for at, width, height in boxes]


@painter(22, passing=True)
def blanket(session: Session) -> Sequence[Mark | Badge]:
    """The network shows it by itself: the parents, the children, and their parents."""
    item = session.subject
    if item is None or item.kind != "variable" or not session.board.shows_variables:
        return ()
    names = blanket_of(structure_of(session.model), item.name)
    return _ringed(session.drawing, session.sight, names, "blanket")


@memo
def blanket_of(structure: Structure, name: str) -> Sequence[str]:
    return markov_blanket(structure.model, name)


def _ringed(drawing: Drawing, sight: Sight, names: Sequence[str], role: str) -> list[Mark | Badge]:
    _, fill, ink = _TAGS[role]
    nodes = {_node(drawing.board, name) for name in names}.intersection(sight.nodes)
    rim = ink if role == "blanket" else Ink.NONE
    rings = [halo(drawing, node, fill, rim, dashed=True) for node in nodes]
    return [*rings, *(Badge(node, *_TAGS[role]) for node in sorted(nodes))]


@painter(23, passing=True)
def trails(session: Session) -> Sequence[Mark | Badge]:
    if session.board.is_drawn or not (found := judgement_of(session)):
        return ()
    hover = session.view.hover
    chosen = [t for t in found.trails if hover == Item("trail", str(t))]
    return _trails(session.drawing, session.sight, roles_of(session), found, chosen)


@memo
def _trails(
    drawing: Drawing,
    sight: Sight,
    roles: Mapping[str, str],
    found: Judgement,
    chosen: Sequence[Trail],
) -> list[Mark | Badge]:
    """Pointing at one trail in the list shows it alone."""
    board, shown = drawing.board, chosen or found.trails
    tags = {**roles, **dict.fromkeys(() if chosen else found.blockers, "blocks")}
    for trail in shown:
        tags |= {name: f"{reason}, blocks" for name, reason in trail.blockers.items()}
        tags |= dict.fromkeys(() if found.independent else trail.openers, "collider")
    steps = [step for trail in shown for step in _steps(board, trail.variables)]
    marks: list[Mark | Badge]
    if found.independent:
        marks = [*strokes_along(drawing, steps, Ink.DANGER_GLOW)]
    else:
        downs = [step for way in shown[0].openers.values() for step in _steps(board, way)]
        marks = [
            *strokes_along(drawing, steps, Ink.ACCENT_GLOW),
            *strokes_along(drawing, steps, Ink.ACCENT, Layer.STRONG),
            *strokes_along(drawing, downs, Ink.GOOD, Layer.DASHED),
        ]
    for name, tag in tags.items():
        if (node := _node(board, name)) in drawing.nodes and tag.endswith("blocks"):
            marks.append(halo(drawing, node, Ink.DANGER_SOFT, Ink.DANGER))
        marks += [Badge(node, *_TAGS[tag])] * (node in sight.nodes)
    return marks


def _steps(board: TabBoard, names: Sequence[str]) -> Iterator[tuple[int, int]]:
    """On the factor graph, each goes by way of a factor."""
    for one, other in pairwise(_node(board, name) for name in names):
        shared = board.neighbours[one].keys() & board.neighbours[other].keys()
        yield from pairwise((one, min(shared), other) if board.shows_variables else (one, other))


def _node(board: TabBoard, variable: str) -> int:
    return board.index[Item("variable", variable)]
