"""What is selected or pointed at, lit up on the canvas."""

from collections.abc import Iterator, Sequence

from sepset_editor.canvas.highlights import halo, lit, stroke, variable_tree
from sepset_editor.canvas.marks import Grip, Layer, Mark
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import MOST_SHAPES, Drawing, Sight, shapes_of
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session


@painter(25, passing=True)
def selection(session: Session) -> Sequence[Mark]:
    drawing, items = session.drawing, session.view.selection
    if len(items) > MOST_SHAPES:
        items = _among(drawing, items, shapes_of(drawing, session.view.viewport))
    return _selection(drawing, items)


@memo
def _among(drawing: Drawing, items: tuple[Item, ...], shown: Sight) -> tuple[Item, ...]:
    drawn = {drawing.board.items[node] for node in shown.nodes}
    return tuple(drawn.union(link.item for link in shown.links).intersection(items))


@memo
def _selection(drawing: Drawing, items: tuple[Item, ...]) -> list[Mark]:
    board = drawing.board
    marks: list[Mark] = []
    for item in items:
        if item in board.index:
            ring = halo(drawing, board.index[item], Ink.ACCENT_SOFT, Ink.ACCENT)
            marks.append(ring._replace(grip=Grip.SELECTED))
        elif links := board.links_of(item):
            for link in links:
                marks += stroke(drawing, *link[:2], Ink.ACCENT, Layer.STRONG)
            marks += lit(drawing, (), links, Ink.ACCENT_GLOW)
    return marks


@painter(24, passing=True)
def attention(session: Session) -> Sequence[Mark]:
    """A variable's tree, or the place of whatever else is pointed at."""
    items = {session.view.hover, session.subject} - {None}
    return [mark for item in items if item for mark in _whereabouts(session, item)]


def _whereabouts(session: Session, item: Item) -> Iterator[Mark]:
    drawing, board = session.drawing, session.board
    nodes = board.nodes_of(item)
    if item.kind == "variable":
        yield from variable_tree(drawing, item.name)
    elif item not in board.links_by_item:
        yield from lit(drawing, nodes, (), Ink.ACCENT_GLOW)
    elif item != session.subject:
        yield from lit(drawing, (), board.links_of(item), Ink.ACCENT_GLOW)
