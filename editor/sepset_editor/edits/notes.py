"""A document's notes. An example's are a tour of the editor, until someone makes them their own."""

from dataclasses import replace

from sepset import Document
from sepset.examples import TOUR
from sepset.text.markup import plain

from .basics import without

_CREDIT = "The numbers are "


def with_notes(document: Document, notes: str) -> Document:
    if notes.strip() == document.notes:
        return document
    return replace(document, notes=notes.strip(), extras=without(document.extras, [TOUR]))


def own_notes(document: Document) -> str:
    """As plain text. Of a tour, only the credit for its numbers, with which it ends."""
    notes = plain(document.notes)
    return "".join(notes.partition(_CREDIT)[1:]) if document.extras.get(TOUR) else notes
