"""Opening a link, in the whole editor or as a figure in someone else's page."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import htpy as h
from htpy import Node

from sepset import Document, SepsetError
from sepset_editor.core import scene, texts
from sepset_editor.core.commands import command, reaction
from sepset_editor.core.session import Session, amendment, lasting
from sepset_editor.core.view import Popup
from sepset_editor.features.documents import finish_starting, open_document
from sepset_editor.widgets.controls import button, call, icon
from sepset_editor.widgets.slots import fills

from .addresses import link_to
from .packing import unpacked
from .sharing import on_screen

_PALETTE = Popup("dialog", "palette")


@lasting
class Followed(NamedTuple):
    """`trouble` is why the last link did not open. It outlasts what is opened in its place."""

    is_figure: bool = False
    trouble: str = ""


@command("figure")
def figure(session: Session) -> None:
    session.keep(Followed(is_figure=True))


@command("open-link")
def open_link(session: Session, text: str, recents: Sequence[Mapping[str, Any]] = ()) -> None:
    """As a document of its own, so the one that was open stays among the recents."""
    followed = session.part(Followed)
    try:
        document = unpacked(text)
    except SepsetError as error:
        session.keep(followed._replace(trouble=str(error)))
        if followed.is_figure:
            open_document(session, Document())
            finish_starting(session)
        else:
            session.emit("link-refused")
        return
    session.keep(followed._replace(trouble=""))
    open_document(session, document)
    moment = scene.read(document.extras.get("view"))
    scene.go_to(session, moment._replace(tab=session.view.tab, evidence=session.model.evidence))
    finish_starting(session, recents)


@command("dismiss-link-trouble")
def dismiss_link_trouble(session: Session) -> None:
    session.keep(session.part(Followed)._replace(trouble=""))


@fills("canvas.bottom", 15)
def link_trouble(session: Session) -> Node:
    is_figure, trouble = session.part(Followed)
    dismiss = button("Dismiss", call("dismiss-link-trouble"), symbol="x", look="icon")
    content = [icon("unlink"), h.span[trouble], None if is_figure else dismiss]
    return h.div("#link-trouble.card.note", role="alert")[content] if trouble else None


@amendment
def keep_the_figure(session: Session, edited: Document) -> Document:
    """Nothing in a figure is stored, so it takes no work that a reader would miss."""
    if session.part(Followed).is_figure and _substance(edited) != _substance(session.document):
        raise SepsetError("To change this figure, open it in the editor.")
    return edited


def _substance(document: Document) -> object:
    """All but the evidence, and where things are."""
    model, words = document.model, [text.words for text in texts.texts_of(document).values()]
    extras = {**document.extras, texts.KEY: words}
    return model.variables, model.factors, model.graphs, document.notes, extras


@reaction
def offer_no_edits(session: Session) -> None:
    popup = session.view.popup
    leads_to_edits = popup and (popup.kind in ("context", "rename", "text") or popup == _PALETTE)
    if leads_to_edits and session.part(Followed).is_figure:
        session.show(popup=None)


@command("open-in-editor")
def open_in_editor(session: Session) -> None:
    session.emit("open-window", link_to("", on_screen(session)))


@fills("overlay", 70)
def way_out(session: Session) -> Node:
    if session.part(Followed) != Followed(is_figure=True):
        return None
    return button(
        "Open in the editor", call("open-in-editor"), symbol="external-link", id="way-out"
    )
