"""What letting go of the current drag would do."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sepset.network import cycle_closed_by, parents_of
from sepset_editor.canvas.highlights import halo, stroke
from sepset_editor.canvas.marks import Arrow, Layer, Mark, badge
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.board import NETWORK
from sepset_editor.core.drawing import Drawing
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.core.view import Drag
from sepset_editor.edits.arrows import is_undirected
from sepset_editor.edits.basics import kept
from sepset_editor.layout.sizes import scope_label, shown

from .gestures import RefusedArrow, first_sepset


@painter(90, passing=True)
def drag_outcome(session: Session) -> Sequence[Mark]:
    drag, drawing = session.view.drag, session.drawing
    if drag is None or drag.target not in drawing.board.index:
        return ()
    node = drawing.board.index[drag.target]
    text, fine = _outcome(session, drag)
    ink, glow = (Ink.ACCENT, Ink.ACCENT_GLOW) if fine else (Ink.DANGER, Ink.DANGER_GLOW)
    clearance = 20 if session.view.tab == NETWORK else 40
    above = drawing.at(node).shifted(0, -drawing.board.sizes[node][1] / 2 - clearance)
    return [
        halo(drawing, node, glow, ink),
        *(badge(above, text, ink, Ink.ON_ACCENT) if text else ()),
    ]


@painter(89, passing=True)
def cycle(session: Session) -> Sequence[Mark]:
    """The cycle that an arrow in the hand would close, or that one was just refused for."""
    refused, view = session.part(RefusedArrow), session.view
    is_told = view.notice and view.notice.text == refused.notice
    names = _cycle(session, view.drag) if view.drag else refused.cycle if is_told else ()
    nodes = [session.board.index[Item("variable", name)] for name in names]
    return list(_round(session.drawing, nodes))


def _cycle(session: Session, drag: Drag) -> Sequence[str]:
    if session.view.tab != NETWORK or not drag.source.kind == drag.target.kind == "variable":
        return ()
    return cycle_closed_by(parents_of(session.model), drag.source.name, drag.target.name)


def _round(drawing: Drawing, nodes: Sequence[int]) -> Iterator[Mark]:
    """The first arrow is the one that can't be."""
    for step, (one, other) in enumerate(pairwise(nodes)):
        yield from stroke(drawing, one, other, Ink.DANGER, Layer.STRONG if step else Layer.DASHED)
        yield Arrow(Layer.ARROW, *drawing.arrowhead(one, other), Ink.DANGER)
        yield halo(drawing, other, Ink.DANGER_GLOW)


def _arrow_outcome(session: Session, drag: Drag) -> tuple[str, bool]:
    parent, child = drag.source.name, drag.target.name
    if drag.source.kind != "variable" or parent == child:
        return "", True
    if is_undirected(session.model):
        return "Join with a new factor", True
    if _cycle(session, drag):
        return "This would close a cycle", False
    is_new = parent not in parents_of(session.model).get(child, ())
    return (
        f"Add the parent {shown(parent, session.board.names)}" if is_new else "Already a parent",
        True,
    )


def _outcome(session: Session, drag: Drag) -> tuple[str, bool]:
    """A few words on it, and whether all is well."""
    source, target, graph = drag.source, drag.target, session.board.graph
    if source.kind == "new":
        return "", True
    if session.view.tab == NETWORK:
        return _arrow_outcome(session, drag)
    if target.kind != "cluster":
        if source.kind == target.kind == "factor":
            return "Factors connect to variables", False
        return "Join with a new factor" if source.kind == target.kind else "Connect", True
    scope, among = graph.cluster(target.name).scope, session.board.names
    if source.kind == "variable":
        return "Already here" if source.name in scope else f"Add {shown(source.name, among)}", True
    if source.kind == "factor":
        missing = kept(session.model.factor(source.name).scope, scope)
        return (f"Lacks {scope_label(missing, among)}", False) if missing else ("Assign here", True)
    if drag.gesture == "move":
        return "Merge clusters", True
    if graph.edge(source.name, target.name):
        return "Already connected", True
    sepset = first_sepset(session, session.model, graph, source.name, target.name)
    looping = [n for n in graph.cluster(source.name).scope if n in scope and n not in sepset]
    warning = f" · {scope_label(looping, among)} would close a loop" if looping else ""
    return f"Sepset {scope_label(sepset, among)}{warning}", bool(sepset)
