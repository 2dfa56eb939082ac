"""What a finished drag means: a move, a connection, or something carried into a node."""

from itertools import pairwise, product

from sepset.model import Point
from sepset_editor.core.commands import command, needs_drawing, perform, selected_table
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.edits.basics import place
from sepset_editor.edits.graphs import assign_factor, set_cluster_scope
from sepset_editor.edits.texts import shift_texts

from .adding import add
from .gestures import gestures_of, with_new_cluster


@command("move")
def move(session: Session, key: str, right: float, down: float, onto: str | None = None) -> None:
    """Dropped on another, a cluster merges with it, and any other node connects to it."""
    item = Item.parse(key)
    session.emit("landed")
    session.show(drag=None)
    if item not in session.texts and not _on_board(session, key, onto):
        return
    if onto and item.kind == "cluster":
        perform(session, "merge-into", key, onto)
    elif onto:
        connect(session, key, onto)
    else:
        if item not in session.view.selection:
            session.select([item])
        shift_selection(session, right, down)


def _on_board(session: Session, *keys: str | None) -> bool:
    """A drag can begin on a picture that a command just before it has already outdated."""
    return all(Item.parse(key) in session.board.index for key in keys if key)


def shift_selection(session: Session, right: float, down: float, gesture: str = "") -> None:
    index, points = session.board.index, session.drawing.points
    moved = {
        item: (points[index[item]][0] + right, points[index[item]][1] + down)
        for item in session.view.selection
        if item in index
    }
    document = shift_texts(session.document, dict.fromkeys(session.view.selection, (right, down)))
    document = place(document, session.view.tab, moved) if moved else document
    session.edit(document, "Move", gesture=gesture)


@command("connect")
def connect(session: Session, source: str, target: str | None, x: float = 0, y: float = 0) -> None:
    session.show(drag=None)
    if not _on_board(session, source, target):
        return
    start = Item.parse(source)
    if target is None:
        document, made = gestures_of(session).sprout(start, (x, y))
    else:
        document, made = gestures_of(session).join(session.document, start, Item.parse(target))
    is_new = not session.has(made)
    session.edit(document, "Connect", select=[made])
    if is_new:
        _await_numbers(session)


def _await_numbers(session: Session) -> None:
    """The hand that has just drawn a factor types its table next."""
    if session.subject and session.subject.kind == "factor" and selected_table(session):
        session.emit("focus", "#cell-editor")


def _nodes_selected(session: Session) -> list[Item]:
    return [item for item in session.view.selection if item in session.board.index]


@command(
    "connect-selection",
    "Connect",
    menu="Edit",
    order=35,
    keys=("L",),
    icon="spline",
    context=("many",),
    blocked=lambda s: None if len(_nodes_selected(s)) > 1 else "Select two or more nodes first.",
)
def connect_selection(session: Session) -> None:
    """Join selected factors to all selected variables, or else chain the nodes in order."""
    nodes = _nodes_selected(session)
    factors = [item for item in nodes if item.kind == "factor"]
    variables = [item for item in nodes if item.kind == "variable"]
    document, made = session.document, nodes[0]
    for one, other in list(product(factors, variables)) or pairwise(nodes):
        document, made = gestures_of(session).join(document, one, other)
    session.edit(document, "Connect", select=[made])


@command("drop", blocked=needs_drawing)
def drop(session: Session, key: str, target: str | None, x: float, y: float) -> None:
    """Something from the palette, the outline or a cluster's chips was let go over the canvas."""
    session.show(drag=None)
    if not _on_board(session, target):
        return
    item, onto, tab = Item.parse(key), Item.parse(target) if target else None, session.view.tab
    if item.kind == "new":
        add(session, item.name, (x, y), onto)
        if item.name == "factor" and onto:
            _await_numbers(session)
    elif item.kind == "cluster" or not session.board.is_drawn:
        if onto and onto != item:
            connect(session, key, target)
        else:
            session.edit(place(session.document, tab, {item: (x, y)}), "Move", select=[item])
    else:
        _put_in_cluster(session, item, onto, (x, y))


def _put_in_cluster(session: Session, item: Item, onto: Item | None, at: Point) -> None:
    document, graph, tab = session.document, session.board.graph, session.board.graph.name
    scope = session.model.factor(item.name).scope if item.kind == "factor" else (item.name,)
    if onto is None:
        document, onto = with_new_cluster(document, tab, scope, at)
    elif item.kind == "variable":
        grown = {*graph.cluster(onto.name).scope, item.name}
        document = set_cluster_scope(document, tab, onto.name, grown)
    if item.kind == "factor":
        document = assign_factor(document, tab, item.name, onto.name)
    session.edit(document, f"Put {item.name} in cluster {onto.name}", select=[onto])
