"""The dialog of examples. It opens at once, and its thumbnails follow."""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset.examples import EXAMPLES, GROUPS, TOUR
from sepset_editor.core.commands import COMMANDS, command, reaction
from sepset_editor.core.jobs import Steps
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session, lasting
from sepset_editor.core.view import Popup
from sepset_editor.edits.filling import filled_view
from sepset_editor.features.documents import open_document
from sepset_editor.widgets.controls import button, call, command_button, dialog, icon, rendered, row
from sepset_editor.widgets.slots import fills

from .thumbnails import thumbnail

_FIRST = "start-here"


@lasting
class Thumbnails(NamedTuple):
    drawn: Mapping[str, Node] = {}


@fills("menus")
def examples_button(session: Session) -> Node:
    return button("Examples", call("examples"), look="quiet", id="examples", aria_haspopup="dialog")


@fills("canvas.empty")
def invitation(session: Session) -> Node:
    offer = command_button(session, "examples", label="Open an example")
    return None if session.board.is_drawn else offer


@fills("inspector.graph", 15)
def greeting(session: Session) -> Node:
    document = session.document
    if document.name != EXAMPLES[_FIRST].title or not document.extras.get(TOUR):
        return None
    return h.section("#greeting.section")[
        h.h3["Welcome to Sepset"],
        h.p[
            "Draw a model of what is uncertain, and watch it work out its probabilities, one"
            " message at a time. The notes under the picture take two minutes."
        ],
        row(command_button(session, "manual", label="Read the manual")),
    ]


@reaction
def draw_thumbnails(session: Session) -> None:
    def drawing() -> Steps:
        for key in chain.from_iterable(GROUPS.values()):
            picture = rendered(thumbnail(EXAMPLES[key].build()))
            session.keep(Thumbnails({**session.part(Thumbnails).drawn, key: picture}))
            yield None

    wanted = session.view.popup == Popup("dialog", "examples")
    if wanted and not session.part(Thumbnails).drawn and "thumbnails" not in session.jobs:
        session.jobs.start("thumbnails", drawing())


@fills("dialog.examples")
def gallery(session: Session) -> Node:
    return dialog("Examples", _groups(session.part(Thumbnails).drawn), size="wide")


@memo
def _groups(thumbnails: Mapping[str, Node]) -> Node:
    def card(key: str) -> Node:
        example = EXAMPLES[key]
        return _card(example.title, example.summary, call("open-example", key), thumbnails.get(key))

    groups = {title: [*map(card, keys)] for title, keys in GROUPS.items()}
    own = "Your own chain, grid, code, map or Sudoku"
    if "generators" in COMMANDS:
        maker = _card("Generate a model", own, call("generators"), icon("wand-sparkles"))
        groups["Codes and puzzles"].append(maker)
    return rendered(
        h.section(".example-group")[h.h3[title], h.div[cards]] for title, cards in groups.items()
    )


def _card(title: str, summary: str, action: str, picture: Node) -> Node:
    return h.button(".example", type="button", data_click=action)[
        h.span(".thumbnail", aria_hidden="true")[picture], h.strong[title], h.span(".hint")[summary]
    ]


@command("examples", "Examples…", menu="File", order=5, icon="layout-grid")
def examples(session: Session) -> None:
    session.show(popup=Popup("dialog", "examples"))


@command("open-example")
def open_example(session: Session, key: str) -> None:
    open_document(session, filled_view(EXAMPLES[key].build(), session.view.viewport))


@command("first-visit")
def first_visit(session: Session) -> None:
    session.open(EXAMPLES[_FIRST].build())
