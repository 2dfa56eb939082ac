"""Adding nodes: by palette, key, double click or context menu."""

from collections.abc import Iterator
from functools import partial

import htpy as h
from htpy import Node

from sepset import ModelError
from sepset.model import ClusterGraph, Point, Variable
from sepset.model.names import free_name, numbered_name
from sepset_editor.core.commands import command, needs_drawing
from sepset_editor.core.items import Item, named
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.edits.factors import add_factor
from sepset_editor.edits.graphs import add_graph
from sepset_editor.widgets.controls import call, rendered
from sepset_editor.widgets.menus import menu_entry
from sepset_editor.widgets.slots import fills

from .gestures import gestures_of, with_new_cluster
from .texts import edit_text, start_text

PALETTE = {
    "variable": ("Variable", "V"),
    "continuous": ("Continuous", "G"),
    "factor": ("Factor", "F"),
    "cluster": ("Cluster", "C"),
    "text": ("Text", "A"),
}
_CLEARANCE = (130, 110)
_CORNERS = ((-0.3, -0.3), (-0.3, 0.3), (0.3, -0.3), (0.3, 0.3))


@fills("context.canvas")
def add_here_entries(session: Session) -> Iterator[Node]:
    assert session.view.popup
    for kind, (title, _) in PALETTE.items():
        if kind == "text" or (kind == "cluster") == session.board.is_drawn:
            yield menu_entry(
                f"Add {title.lower()} here", call("add", kind, session.view.popup.at), "plus"
            )


@command("add", blocked=needs_drawing)
def add(session: Session, kind: str, at: Point | None = None, onto: Item | None = None) -> None:
    """Add something of a `PALETTE` kind. With no point, a factor or cluster takes the selection."""
    session.show(popup=None)
    scope = named(session.view.selection, "variable") if at is None else []
    if kind == "text":
        start_text(session, at)
    elif kind == "cluster":
        _add_cluster(session, scope, at)
    elif kind == "factor":
        _add_factor(session, scope, at, onto)
    else:
        _add_variable(session, kind == "continuous", at or _free_spot(session), onto)
    if at is None and session.subject:
        session.reveal(session.board.nodes_of(session.subject))


for _order, (_kind, (_title, _key)) in enumerate(PALETTE.items(), 30):
    _label = f"Add {'continuous variable' if _kind == 'continuous' else _kind}"
    command(f"add-{_kind}", _label, menu="Edit", order=_order, keys=(_key,), blocked=needs_drawing)(
        partial(add, kind=_kind)
    )


@command("double-click")
def double_click(session: Session, key: str | None, x: float, y: float) -> None:
    if session.view.stage:
        return
    if key is None:
        add(session, session.board.node_kind, (x, y))
    elif Item.parse(key) in session.texts:
        edit_text(session, Item.parse(key))
    elif session.subject == Item.parse(key) and session.subject in session.board.index:
        session.show(popup=Popup("rename"))


def _add_variable(session: Session, continuous: bool, at: Point, onto: Item | None) -> None:
    name = numbered_name("x", session.model.variables_by_name)
    variable = Variable(name, continuous=continuous)
    document = gestures_of(session).add_variable(variable, at, onto)
    session.edit(document, "Add variable", select=[Item("variable", name)])


def _add_factor(session: Session, scope: list[str], at: Point | None, onto: Item | None) -> None:
    holder = onto or (session.subject if at is None else None)
    if holder and holder.kind in ("variable", "cluster") and holder in session.board.index:
        scope = list(session.board.graph.clusters[session.board.index[holder]].scope)
    if session.board.is_drawn and not scope:
        raise ModelError("Drop a factor on a cluster, to give it that cluster's variables.")
    if not (scope or session.board.shows_variables):
        raise ModelError("Select the variables that the factor joins, or drop it on one.")
    name = numbered_name("f", session.model.factors_by_name)
    # Layout places a factor that has variables; any other goes where it was asked for.
    at = None if scope else at or _free_spot(session)
    session.edit(
        add_factor(session.document, name, scope, at), "Add factor", select=[Item("factor", name)]
    )


def _add_cluster(session: Session, scope: list[str], at: Point | None) -> None:
    document, tab = session.document, session.board.graph.name
    if not session.board.is_drawn:
        tab = free_name("Cluster graph", [graph.name for graph in session.model.graphs])
        document = add_graph(document, ClusterGraph(tab))
        session.show(cameras={**session.view.cameras, tab: session.view.viewport})
    document, cluster = with_new_cluster(document, tab, scope, at or _free_spot(session))
    session.edit(document, "Add cluster", select=[cluster], tab=tab)
    if at:
        session.show(popup=Popup("rename"))


def _free_spot(session: Session) -> Point:
    """The clear point nearest to the middle of the screen."""
    viewport, (across, down) = session.view.viewport, _CLEARANCE
    across += 50 * (not session.board.shows_variables)
    points = [*session.drawing.points, *(text.at for text in session.texts.values())]
    cells = [((x - viewport.x) / across, (y - viewport.y) / down) for x, y in points]
    taken = {(round(i + di), round(j + dj)) for i, j in cells for di, dj in _CORNERS}
    spots = [(i, j) for i in range(-8, 9) for j in range(-8, 9) if (i, j) not in taken]
    i, j = min(spots, key=lambda s: (s[0] ** 2 + 3 * s[1] ** 2, -s[0], -s[1]), default=(0.5, 0.5))
    return viewport.x + i * across, viewport.y + j * down


@fills("tools", 10)
@memo
def palette(session: Session) -> Node:
    shapes = (
        h.button(
            type="button",
            title=f"Drag onto the canvas, or press {key}",
            data_click=call("add", kind),
            data_repeats=True,
            data_carry=Item("new", kind).key,
        )[h.i(class_=f"shape {kind}"), h.span[title], h.kbd(aria_hidden="true")[key]]
        for kind, (title, key) in PALETTE.items()
    )
    return rendered([h.div(".palette", role="group", aria_label="Palette")[shapes]])
