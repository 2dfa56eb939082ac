"""Typing the model's factorisation."""

from typing import NamedTuple

from sepset.errors import SepsetError
from sepset_editor.commands.table import command
from sepset_editor.session import Session
from sepset_editor.view import Popup

TYPING = Popup("dialog", "factorisation")


class Refused(NamedTuple):
    """Text that could not be read. It stays in its field, to be mended."""

    text: str = ""
    reason: str = ""


@command(
    "edit-factorisation",
    "Type the factorisation",
    menu="Edit",
    order=29,
    icon="pencil",
    context=("canvas",),
)
def edit_factorisation(session: Session) -> None:
    session.keep(Refused())
    session.show(popup=TYPING, stage="")


@command("set-factorisation")
def set_factorisation(session: Session, text: str) -> None:
    from sepset_editor.edits.factorisation import retype

    before = session.document
    try:
        document = retype(before, text) if text.strip() or before.model.factors else before
    except SepsetError as error:
        session.keep(Refused(text, str(error)))
        session.show(popup=TYPING)
        return
    session.keep(Refused())
    session.edit(document, "Type factorisation")
    leave_factorisation(session)
    if not session.model.sizes.keys() <= before.model.sizes.keys():
        session.fit()


@command("leave-factorisation")
def leave_factorisation(session: Session, *fields: object) -> None:
    if session.view.popup == TYPING and not session.part(Refused).reason:
        session.show(popup=None)
