"""The top of the page: the document's name, the menus and the graphs' tabs."""

from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset.text.wording import counted
from sepset_editor.core.board import NETWORK, FactorBoard, NetworkBoard
from sepset_editor.core.commands import MENUS, offered
from sepset_editor.core.cover import is_covered
from sepset_editor.core.findings import findings_of
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import (
    button,
    call,
    command_button,
    flag,
    icon,
    rendered,
    tab_button,
    text_field,
)
from sepset_editor.widgets.menus import menu, menu_button, menu_entry
from sepset_editor.widgets.slots import filled, fills


class _Tab(NamedTuple):
    name: str | None
    title: str
    problems: int | None = None


@fills("header")
def header(session: Session) -> Node:
    name = session.document.name
    return [
        h.div(".document")[
            h.span(".document-name", data_value=name)[
                text_field("Document name", name, call("rename-document"), size="1")
            ],
            filled(session, "status"),
        ],
        _menus(session),
        button("Outline", call("toggle-sidebar"), symbol="panel-left", look="icon", id="drawer"),
        h.div(".header-end")[
            command_button(session, "undo", "icon"),
            command_button(session, "redo", "icon"),
        ],
    ]


def _menus(session: Session) -> Node:
    """On a small screen they fold behind one button, from which the same bar drops down."""
    is_open = session.view.popup == Popup("menu", "Menu")
    return h.div(".menu-bar", data_popup="")[
        button(
            "Menu", call("menu", "Menu"), symbol="menu", look="icon", aria_expanded=flag(is_open)
        ),
        h.nav(class_=["menus", {"menu": is_open}], aria_label="Menus")[
            [_menu(session, title) for title in MENUS[:-1]],
            filled(session, "menus"),
            _menu(session, MENUS[-1]),
        ],
    ]


def _menu(session: Session, title: str) -> Node:
    def opened() -> Node:
        return menu(session, title, [entry for entry in offered() if entry.menu == title])

    return menu_button(session, title, opened, look="quiet")


@fills("tabs")
def tabs(session: Session) -> Node:
    listed, title = _listed(session), "New cluster graph"

    def opened() -> Node:
        return menu(session, title, [c for c in offered() if c.menu == "Build" and c.order < 20])

    return [
        _tab_list(listed, session.view.tab),
        _tab_menu(session, listed),
        menu_button(session, title, opened, symbol="plus", look="icon"),
    ]


def _listed(session: Session) -> list[_Tab]:
    """Under a cover there are no verdicts, and no network with its answers."""
    model, factors = session.model, _Tab(None, FactorBoard.title)
    if is_covered(session):
        return [factors, *(_Tab(graph.name, graph.name) for graph in model.graphs)]
    judged = (_Tab(g.name, g.name, len(findings_of(model, g))) for g in model.graphs)
    return [_Tab(NETWORK, NetworkBoard.title), factors, *judged]


@memo
def _tab_list(listed: list[_Tab], current: str | None) -> Node:
    buttons = (
        tab_button(name == current, call("tab", name))[
            h.span[title], None if problems is None else _verdict(problems)
        ]
        for name, title, problems in listed
    )
    return rendered([h.div(".graph-tabs", role="tablist", aria_label="Graphs")[buttons]])


def _tab_menu(session: Session, listed: list[_Tab]) -> Node:
    """A phone shows only the open tab, and lists the rest here."""
    title = "Other graphs"

    def entry(tab: _Tab) -> Node:
        symbol = "check" if tab.name == session.view.tab else ""
        remark = counted(tab.problems, "problem") if tab.problems else ""
        return menu_entry(tab.title, call("tab", tab.name), symbol, remark)

    def opened() -> Node:
        return menu(session, title, (), *map(entry, listed))

    return menu_button(session, title, opened, symbol="chevron-down", look="icon", id="graphs")


def _verdict(problems: int) -> Node:
    if not problems:
        return h.span(".verdict.good", title="Legal cluster graph")[icon("check")]
    return h.span(".verdict.danger", title=counted(problems, "problem"))[
        icon("triangle-alert"), f"{problems:,}"
    ]
