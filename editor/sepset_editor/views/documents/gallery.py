"""The dialog of examples. It opens at once, and its thumbnails follow."""

from collections.abc import Mapping
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset_editor.commands.table import reaction
from sepset_editor.examples import EXAMPLES, SHELVES
from sepset_editor.jobs import Steps
from sepset_editor.memo import memo
from sepset_editor.session import Session, lasting
from sepset_editor.view import Popup
from sepset_editor.views.controls import button, call, command_button, dialog, icon, rendered
from sepset_editor.views.documents.pictures import thumbnail
from sepset_editor.views.slots import fills


@lasting
class Thumbnails(NamedTuple):
    drawn: Mapping[str, Node] = {}


@fills("menus")
def examples_button(session: Session) -> Node:
    return button("Examples", call("examples"), look="quiet", id="examples", aria_haspopup="dialog")


@fills("canvas.empty")
def invitation(session: Session) -> Node:
    return (
        command_button(session, "examples", label="Open an example")
        if session.view.tab is None
        else None
    )


@fills("canvas.corner", 20)
def reminder(session: Session) -> Node:
    """The notes say what to try next, so they stay to hand once the inspector has moved on."""
    view, notes = session.view, session.document.notes
    moved_on = view.selection or session.runner.position(view.tab).step
    if not notes or not moved_on or view.stage:
        return None
    return h.details("#reminder.card")[h.summary["Notes"], h.p(tabindex="0")[notes]]


@reaction
def draw_thumbnails(session: Session) -> None:
    def drawing() -> Steps:
        for keys in SHELVES.values():
            for key in keys:
                picture = rendered([thumbnail(EXAMPLES[key].build())])
                session.keep(Thumbnails({**session.part(Thumbnails).drawn, key: picture}))
                yield None

    wanted = session.view.popup == Popup("dialog", "examples")
    if wanted and not session.part(Thumbnails).drawn and "thumbnails" not in session.jobs:
        session.jobs.start("thumbnails", drawing())


@fills("dialog.examples")
def gallery(session: Session) -> Node:
    return dialog("Examples", _shelves(session.part(Thumbnails).drawn), size="wide")


@memo
def _shelves(thumbnails: Mapping[str, Node]) -> Node:
    def card(key: str) -> Node:
        example = EXAMPLES[key]
        return _card(example.title, example.summary, call("open-example", key), thumbnails.get(key))

    shelves = {title: [*map(card, keys)] for title, keys in SHELVES.items()}
    own = "Your own chain, grid, code, map or Sudoku"
    shelves["Codes and puzzles"].append(
        _card("Generate a model", own, call("generators"), icon("wand-sparkles"))
    )
    return rendered(
        h.section(".shelf")[h.h3[title], h.div[cards]] for title, cards in shelves.items()
    )


def _card(title: str, summary: str, action: str, picture: Node) -> Node:
    return h.button(".example", type="button", data_click=action)[
        h.span(".thumbnail", aria_hidden="true")[picture], h.strong[title], h.span(".hint")[summary]
    ]
