"""Where notes show. Those with buttons stand under the canvas, a step at a time."""

from collections.abc import Sequence
from itertools import starmap
from textwrap import shorten
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset.text.markup import Inset, pieces, plain, steps
from sepset_editor.core.bookmark import REMEMBERED, Remembered
from sepset_editor.core.commands import command
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session, transient
from sepset_editor.widgets.controls import button, call, hint, rendered, section
from sepset_editor.widgets.dock import bring_forward
from sepset_editor.widgets.glossary import term
from sepset_editor.widgets.slots import filled, fills

from .inline import prose

_MOST_LISTED = 30
_steps = memo(steps)


class Guide(NamedTuple):
    """Until the user has said, it `is_shown` if the notes have buttons."""

    step: int = 0
    is_shown: bool | None = None


@transient
class Writing(NamedTuple):
    is_open: bool = False


def _written(session: Session) -> object:
    return None if session.part(Guide) == Guide() else list(session.part(Guide))


def _read(session: Session, value: object) -> None:
    match value:
        case [int(step), bool() | None as is_shown]:
            session.keep(Guide(max(step, 0), is_shown))


REMEMBERED["guide"] = Remembered(_written, _read)


def _is_shown(session: Session) -> bool:
    is_shown = session.part(Guide).is_shown
    return bool(_steps(session.document.notes)) if is_shown is None else is_shown


@command("turn-notes")
def turn_notes(session: Session, step: int) -> None:
    session.keep(Guide(step))
    bring_forward(session, "notes")


@command("show-notes")
def show_notes(session: Session, wanted: bool) -> None:
    session.keep(session.part(Guide)._replace(is_shown=wanted))


@command("edit-notes", "Edit the notes", menu="Edit", order=49, icon="notebook-pen")
def edit_notes(session: Session) -> None:
    session.keep(Writing(is_open=True))
    bring_forward(session, "notes")


@command("leave-notes")
def leave_notes(session: Session) -> None:
    session.keep(Writing())


def _field(session: Session, **attributes: str) -> Node:
    return h.textarea(
        ".field.notes",
        aria_label="Notes",
        placeholder="What is this model about?",
        data_change=call("set-notes"),
        **attributes,
    )[session.document.notes]


@fills("guide")
def guide(session: Session) -> Node:
    """One that is `away` shows only on a phone, as its sheet of notes."""
    notes = session.document.notes
    if session.part(Writing).is_open:
        how = hint(term("Notes with buttons"), " look like: 1. [Run it](do: run), and see.")
        return h.div("#writing.guide")[
            _field(session, data_autofocus="end"),
            h.footer[how, button("Done", call("leave-notes"))],
        ]
    if not notes:
        return None
    pages = _steps(notes)
    step = min(session.part(Guide).step, len(pages) - 1)
    return h.div(class_=["guide", {"away": not _is_shown(session)}])[
        h.p(aria_live="polite", tabindex="0")[prose(session, pages[step]) if pages else notes],
        h.div(".glance")[filled(session, "guide.glance")],
        h.footer[
            _turning(step, len(pages)) if pages[1:] else None,
            button("Edit the notes", call("edit-notes"), symbol="pencil", look="icon"),
            button(
                "Hide the notes", call("show-notes", False), symbol="x", look="icon", id="hider"
            ),
        ],
    ]


def _turning(step: int, count: int) -> Node:
    first = None if step else "This is the first."
    last = None if step + 1 < count else "This is the last."
    back, on = call("turn-notes", step - 1), call("turn-notes", step + 1)
    return [
        button("Previous note", back, symbol="chevron-left", look="icon", blocked=first),
        h.span(".label")[f"{step + 1} of {count}"],
        button("Next", on, blocked=last, data_repeats=True),
    ]


@fills("inspector.graph", 20)
def notes_in_the_inspector(session: Session) -> Node:
    """Plain ones whole, and steps by their first buttons."""
    pages = _steps(session.document.notes)
    if session.part(Writing).is_open or len(pages) == 1:
        return None
    step = session.part(Guide).step
    return section("Notes", _contents(pages, step) if pages else _field(session))


@memo
def _contents(pages: Sequence[str], current: int) -> Node:
    def entry(step: int, page: str) -> Node:
        labels = (p.label for p in pieces(page) if isinstance(p, Inset) and p.kind == "do")
        title = next(labels, None) or shorten(plain(page), 60, placeholder="…")
        turn = {"type": "button", "data-click": call("turn-notes", step)}
        return h.li[
            h.button(turn, aria_current="step" if step == current else None)[
                h.span(".label")[f"{step + 1}"], title[:1].upper() + title[1:]
            ]
        ]

    return rendered(h.ol(".steps")[starmap(entry, enumerate(pages[:_MOST_LISTED]))])


@fills("canvas.corner", 20)
def way_to_the_notes(session: Session) -> Node:
    """Whenever neither the guide nor the inspector has them."""
    view, notes = session.view, session.document.notes
    moved_on = view.selection or view.stage or session.runner.position(view.tab).step
    if not notes or _is_shown(session) or not (moved_on or _steps(notes)):
        return None
    return h.div("#notes-opener.card")[button("Notes", call("show-notes", True), look="quiet")]
