"""The inspector: the selected thing, or else the current message, or else the open graph."""

from operator import indexOf

import htpy as h
from htpy import Node

from sepset_editor.core.awaited import Awaited
from sepset_editor.core.board import NETWORK
from sepset_editor.core.items import NODE_KINDS, Item
from sepset_editor.core.session import Session
from sepset_editor.layout.sizes import LONGEST_NAME
from sepset_editor.widgets.controls import call, command_button, heading, hint, text_field
from sepset_editor.widgets.names import wrapping
from sepset_editor.widgets.slots import filled, fills


@fills("inspector")
def inspector(session: Session) -> Node:
    item, trace = session.subject, session.trace
    if session.view.stage:
        kind = session.view.stage
    elif session.view.selection:
        kind = item.kind if item else "many"
    elif session.part(Awaited).moment:
        kind = "awaited"
    else:
        kind = "message" if trace and trace.cursor else "graph"
    # The id keeps one item's scroll position and half-typed text from passing to the next.
    return h.div(
        id=f"inspecting-{kind}-{_identity(session, item)}", class_="inspecting", tabindex="0"
    )[
        _heading(session, item) if item else None,
        filled(session, f"inspector.{kind}"),
    ]


def _identity(session: Session, item: Item | None) -> int:
    """A node is known by its place in the model, which a rename leaves as it is."""
    model = session.model
    if item and item.kind in ("variable", "factor"):
        names = model.variables_by_name if item.kind == "variable" else model.factors_by_name
        return indexOf(names, item.name)
    return session.board.index.get(item, hash(item) % 10**8) if item else 0


def _heading(session: Session, item: Item) -> Node:
    delete = command_button(session, "delete", "icon")
    if item.kind == "link" and session.view.tab == NETWORK:
        return heading(
            "Arrow", h.h2[wrapping(" → ".join(session.board.links_by_item[item].sepset))], delete
        )
    if item.kind == "text":
        return heading("On the canvas", h.h2["Text"], delete)
    if item.kind not in NODE_KINDS:
        return heading("Edge", h.h2[f"{item.name} – {item.other}"], delete)
    label = f"{item.kind.capitalize()} name"
    title = session.model.title(item.name) if item.kind == "factor" else item.name
    name = [
        text_field(label, title, call("rename", item.key), class_="field title-field"),
        hint(wrapping(title)) if len(title) > LONGEST_NAME else None,
    ]
    if item.kind != "variable":
        return heading(item.kind.capitalize(), name, delete)
    words = text_field(
        "Label",
        session.model.variable(item.name).label,
        call("set-label", item.name),
        class_="field label-field",
        placeholder="Add a label",
    )
    return heading("Variable", [name, words], delete)
