"""The top of the page: the document's name, the menus and the graphs' tabs."""

import htpy as h
from htpy import Node

from sepset.text.wording import counted
from sepset_editor.core.board import NETWORK, FactorBoard, NetworkBoard
from sepset_editor.core.commands import MENUS, offered
from sepset_editor.core.cover import is_covered
from sepset_editor.core.findings import findings_of
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import call, command_button, flag, icon, rendered, text_field
from sepset_editor.widgets.menus import menu, menu_button
from sepset_editor.widgets.slots import filled, fills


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
        h.nav(".menus", aria_label="Menus")[
            [_menu(session, title) for title in MENUS[:-1]],
            filled(session, "menus"),
            _menu(session, MENUS[-1]),
        ],
        h.div(".header-end")[
            filled(session, "header.end"),
            command_button(session, "undo", "icon"),
            command_button(session, "redo", "icon"),
        ],
    ]


def _menu(session: Session, title: str) -> Node:
    def opened() -> Node:
        return menu(session, title, [entry for entry in offered() if entry.menu == title])

    return menu_button(session, title, opened, look="quiet")


@fills("tabs")
def tabs(session: Session) -> Node:
    model = session.model
    graphs = [(graph.name, len(findings_of(model, graph))) for graph in model.graphs]
    title = "New cluster graph"

    def opened() -> Node:
        return menu(session, title, [c for c in offered() if c.menu == "Build" and c.order < 20])

    return [
        _tab_list(graphs, session.view.tab, is_covered(session)),
        menu_button(session, title, opened, symbol="plus", look="icon"),
    ]


@memo
def _tab_list(graphs: list[tuple[str, int]], current: str | None, is_bare: bool) -> Node:
    """A bare list has no verdicts, and no network with its answers."""

    def tab(name: str | None, *content: Node) -> Node:
        return h.button(
            role="tab",
            aria_selected=flag(name == current),
            tabindex="0" if name == current else "-1",
            data_click=call("tab", name),
        )[content]

    return rendered(
        [
            h.div(".graph-tabs", role="tablist", aria_label="Graphs")[
                None if is_bare else tab(NETWORK, h.span[NetworkBoard.title]),
                tab(None, h.span[FactorBoard.title]),
                (tab(name, h.span[name], None if is_bare else _verdict(n)) for name, n in graphs),
            ]
        ]
    )


def _verdict(problems: int) -> Node:
    if not problems:
        return h.span(".verdict.good", title="Legal cluster graph")[icon("check")]
    return h.span(".verdict.danger", title=counted(problems, "problem"))[
        icon("triangle-alert"), f"{problems:,}"
    ]
