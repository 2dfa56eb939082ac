"""Making a link to what is on the screen, or the HTML that embeds it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset import Document, SepsetError
from sepset.coursework.exercise import (
    Exercise,
    exercise_in,
    handout,
)
from sepset_editor.core import scene
from sepset_editor.core.commands import command
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session, lasting
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import button, call, dialog, hint, icon, row
from sepset_editor.widgets.slots import fills

from .addresses import frame_of, link_to, reach_of, site_address
from .packing import packed

_DIALOG = Popup("dialog", "link")


@lasting
class CourseSite(NamedTuple):
    """The address that was `typed`, and the page's `own` if it is on the web."""

    own: str = ""
    typed: str = ""

    @property
    def address(self) -> str:
        return site_address(self.typed.strip() or self.own)


@command("site")
def site(session: Session, own: str, typed: str) -> None:
    session.keep(CourseSite(own, typed))


@command("set-site")
def set_site(session: Session, typed: str) -> None:
    session.keep(session.part(CourseSite)._replace(typed=typed))
    session.emit("store-site", typed)


def _exercise_with_tasks(document: Document) -> Exercise | None:
    exercise = exercise_in(document)
    return exercise if exercise and exercise.tasks else None


def on_screen(session: Session) -> str:
    """The packed document, with its scene. Of an exercise, only ever the blank handout."""
    return _packed(session.document, scene.capture(session))


@memo
def _packed(document: Document, moment: scene.Scene) -> str:
    if exercise := _exercise_with_tasks(document):
        blank = handout(document, exercise.within(document.model))
        return packed(blank if exercise.stage == "setting" else replace(blank, name=document.name))
    view = scene.written(moment._replace(evidence={}))
    return packed(replace(document, extras={**document.extras, "view": view}))


@command("share", "Share a link…", menu="File", order=11, icon="link")
def share(session: Session) -> None:
    session.show(popup=_DIALOG)


@command("copy-link", "Copy a link to this view", icon="link")
def copy_link(session: Session) -> None:
    _copy(session, "link", link_to)


@command("copy-embed", "Copy HTML to embed this view", icon="code")
def copy_embed(session: Session) -> None:
    _copy(session, "HTML", partial(frame_of, title=session.document.name))


def _copy(session: Session, noun: str, write: Callable[[str, str], str]) -> None:
    """If there can be no link, the dialog says why."""
    if _trouble(session):
        share(session)
        return
    address = session.part(CourseSite).address
    blank = "It carries the blank handout." if _exercise_with_tasks(session.document) else ""
    told = filter(None, [f"The {noun} is copied.", blank, reach_of(address)])
    session.emit("copy", write(address, on_screen(session)), ["tell", " ".join(told)])


def _trouble(session: Session) -> str:
    """Why there can be no link."""
    try:
        link_to(packed=on_screen(session), address=session.part(CourseSite).address)
    except SepsetError as error:
        return str(error)
    return ""


@fills("dialog.link")
def link_dialog(session: Session) -> Node:
    place, trouble = session.part(CourseSite), _trouble(session)
    field = h.input(
        "#site.field",
        value=place.typed,
        placeholder=place.own or "https://example.org/course/sepset.html",
        autocomplete="off",
        spellcheck="false",
        autofocus=not (place.own or place.typed),
        data_input=call("set-site"),
    )
    carried = "this document and its notes, at the tab, step and evidence on screen"
    if _exercise_with_tasks(session.document):
        carried = "the blank handout, with no answers, notes or student's name"
    return dialog(
        "Share a link",
        h.p[f"The link itself carries {carried}. Nothing is uploaded."],
        h.label(".site")[h.strong["Address of the editor"], field],
        hint(
            "Put one copy of sepset.html on your course site, and give its address."
            " It serves all your links and figures."
        ),
        h.div(role="status")[h.p(".objection")[trouble] if trouble else _facts(session)],
        row(
            button("Copy link", call("copy-link"), symbol="link", look="primary"),
            button("Copy HTML to embed", call("copy-embed"), symbol="code"),
        ),
    )


def _facts(session: Session) -> Node:
    address = session.part(CourseSite).address
    length, reach = len(link_to(address, on_screen(session))), reach_of(address)
    return [hint(f"The link has {length:,} characters."), reach and hint(icon("info"), reach)]
