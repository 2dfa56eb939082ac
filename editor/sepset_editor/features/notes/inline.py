"""Notes as HTML."""

from htpy import Node

from sepset.text.markup import Inset, pieces
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import button, call
from sepset_editor.widgets.glossary import term

from .actions import hindrance


def prose(session: Session, text: str) -> Node:
    def shown(piece: str | Inset) -> Node:
        if isinstance(piece, str):
            return piece
        label, kind, target = piece
        if kind == "see":
            return term(label, target)
        blocked = hindrance(session, target)
        return button(
            label, call("press", target), blocked=blocked, data_repeats=True, data_prose=""
        )

    return [shown(piece) for piece in pieces(text)]
