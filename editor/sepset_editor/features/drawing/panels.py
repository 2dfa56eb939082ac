"""The inspectors of a whole graph, and of several things at once."""

import htpy as h
from htpy import Node

from sepset.text.wording import counted
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import (
    button,
    call,
    command_button,
    heading,
    row,
    section,
    text_field,
)
from sepset_editor.widgets.slots import filled, fills

from .arranging import ARRANGEMENTS


@fills("inspector.many", 0)
def selection_heading(session: Session) -> Node:
    count = counted(len(session.view.selection), "item")
    return heading("Selection", h.h2[count], command_button(session, "delete", "icon"))


@fills("inspector.many", 20)
def many(session: Session) -> Node:
    selection = session.view.selection
    return [
        section(
            "Combine",
            row(
                command_button(session, "connect-selection"),
                button("Make a factor", call("add", "factor"), symbol="plus")
                if any(item.kind == "variable" for item in selection)
                else None,
                filled(session, "inspector.many.combine"),
            ),
        ),
        section("Arrange", row([command_button(session, name, "icon") for name in ARRANGEMENTS])),
    ]


@fills("inspector.graph", 10)
def graph_heading(session: Session) -> Node:
    model, board = session.model, session.board
    if not board.is_drawn:
        sizes = (
            f"{counted(len(model.variables), 'variable')}, {counted(len(model.factors), 'factor')}"
        )
        return heading(board.title, h.h2[sizes])
    name = text_field(
        "Graph name", board.graph.name, call("rename-graph", board.tab), class_="field title-field"
    )
    return heading(
        f"{counted(len(board.items), 'cluster')}, {counted(len(board.links), 'edge')}",
        name,
        command_button(session, "duplicate-graph", "icon"),
        command_button(session, "delete-graph", "icon"),
    )
