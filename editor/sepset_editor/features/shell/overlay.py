"""What floats over the canvas: hints, notices, the zoom, and a name being typed."""

import htpy as h
from htpy import Node

from sepset_editor.core.board import NETWORK
from sepset_editor.core.commands import offered
from sepset_editor.core.drawing import shapes_of
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.layout import sizes
from sepset_editor.layout.cards import TITLE_HEIGHT
from sepset_editor.widgets.controls import button, call, command_button, icon, text_field
from sepset_editor.widgets.menus import menu
from sepset_editor.widgets.names import left_to_right
from sepset_editor.widgets.slots import filled, fills

_FIRST_STEPS = {
    "Network": "Then drag from its rim to another, to draw an arrow.",
    "Factor graph": "Or drag shapes in from the left. Then drag from a node's rim to connect it.",
    "Cluster graph": "Type its variables, or drag them in from the left."
    " Drag from its rim to connect it.",
}


@fills("overlay")
def overlay(session: Session) -> Node:
    popup, subject = session.view.popup, session.subject
    is_blank = not (session.board.items or session.texts or session.view.stage)
    return [
        h.div("#canvas-top")[filled(session, "canvas.top")],
        h.div("#canvas-corner")[filled(session, "canvas.corner")],
        h.div("#canvas-bottom")[filled(session, "canvas.bottom")],
        _zoom(session),
        _invitation(session) if is_blank else None,
        _context_menu(session, popup.at) if popup and popup.kind == "context" else None,
        _name_field(session, subject) if popup and popup.kind == "rename" and subject else None,
    ]


def _context_menu(session: Session, at: tuple[float, float]) -> Node:
    """The commands for what is selected, or for the canvas, at a point of the drawing."""
    selection = session.view.selection
    kind = "many" if len(selection) > 1 else selection[0].kind if selection else "canvas"
    commands = [c for c in offered() if kind in c.context and not c.blocked(session)]
    adders = (
        filled(session, "context.canvas") if kind == "canvas" and not session.view.stage else ()
    )
    x, y = session.view.viewport.on_screen(at)
    return h.div(".context-anchor", style=f"left:{x:.0f}px;top:{y:.0f}px", data_popup="")[
        menu(session, "Actions", commands, *adders)
    ]


def _zoom(session: Session) -> Node:
    percent = f"{session.view.viewport.scale:.0%}"
    return h.div("#zoom.card", role="group", aria_label="Zoom")[
        command_button(session, "zoom-out", "icon"),
        button(percent, call("zoom-reset"), look="quiet", title="Actual size (0)"),
        command_button(session, "zoom-in", "icon"),
        command_button(session, "fit", "icon"),
    ]


def _invitation(session: Session) -> Node:
    kind = session.board.node_kind
    title = f"Double-click to add a {kind}"
    return h.div("#invitation")[
        h.strong[title], h.p[_FIRST_STEPS[session.board.title]], filled(session, "canvas.empty")
    ]


def _name_field(session: Session, item: Item) -> Node:
    board, viewport = session.board, session.view.viewport
    if item not in board.index:
        return None
    node = board.index[item]
    text, action, label = item.name, call("rename", item.key), "Name"
    if item.kind == "cluster":
        text = f"{item.name}: {', '.join(board.clusters[node].scope)}"
        action, label = call("relabel-cluster", board.tab, item.name), "Name and variables"
    (x, y), height = session.drawing.points[node], board.sizes[node][1]
    if board.tab == NETWORK:
        y, height = y - (height - TITLE_HEIGHT) / 2, TITLE_HEIGHT
    x, y = viewport.on_screen((x, y))
    width = max(
        sizes.text_width(text, sizes.NAME_FONT) + 60, 170 if item.kind == "cluster" else 100
    )
    height = max(height * viewport.scale, 32)
    return text_field(
        label,
        text,
        action,
        id="name-field",
        style=f"--x:{x:.0f}px;--y:{y:.0f}px;--width:{min(width, 480):.0f}px;height:{height:.0f}px",
        data_popup="",
        data_autofocus="end" if item.kind == "cluster" else "",
        data_done=call("dismiss-name-field"),
    )


@fills("canvas.bottom", 90)
def notice(session: Session) -> Node:
    if session.view.notice is None:
        return None
    text, tone = session.view.notice
    return h.div(
        "#notice.card", class_=f"card {tone}", role="alert" if tone == "error" else "status"
    )[
        icon({"info": "info", "error": "circle-alert", "loss": "triangle-alert"}[tone]),
        h.span[left_to_right(text)],
        button("Undo", call("undo")) if tone == "loss" else None,
        button("Dismiss", call("dismiss-notice"), symbol="x", look="icon"),
    ]


@fills("canvas.bottom", 80)
def work_in_progress(session: Session) -> Node:
    return [
        h.div(".card.note")[
            h.span(".spinner"),
            h.span[text],
            button("Cancel", call("cancel-job", name), look="quiet"),
        ]
        for name, text in session.jobs.progress().items()
    ]


@fills("canvas.top", 80)
def focus_note(session: Session) -> Node:
    drawing = session.drawing
    if len(drawing.nodes) == len(drawing.board.items):
        return None
    return h.div(".card.note")[
        icon("focus"),
        h.span[f"Showing {len(drawing.nodes):,} of {len(drawing.board.items):,} nodes"],
        button("Show all", call("show-all"), look="quiet"),
    ]


@fills("canvas.top", 81)
def crowding_note(session: Session) -> Node:
    if session.view.stage or not shapes_of(session.drawing, session.view.viewport).thinned:
        return None
    return h.div(".card.note")[
        icon("info"),
        h.span["Too much is in view to draw, so this is a sample."],
        command_button(session, "zoom-in", "quiet"),
    ]
