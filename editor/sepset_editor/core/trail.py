"""What an edit renamed and what it could not keep, carried by the document that it returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from sepset import Document, Model
from sepset.text.wording import listed
from sepset_editor.core.changes import Change, Renaming
from sepset_editor.core.items import Item

_MOST_PHRASES = 4


class Loss(NamedTuple):
    """Two halves of a phrase, such as "the evidence on" and "A"."""

    what: str
    owner: str


@dataclass(frozen=True, eq=False)
class Edited(Document):
    """A document in mid-edit. `replace` keeps the trail, so edits compose with no care for it.

    `renamed` leads from an item before the whole edit to that item now.
    """

    renamed: Mapping[Item, Item] = field(default_factory=dict)
    lost: tuple[Loss, ...] = ()


def trail(document: Document) -> Edited:
    return document if isinstance(document, Edited) else Edited(**_contents(document))


def finished(document: Document) -> Document:
    """The document alone, as the history keeps it."""
    return Document(**_contents(document)) if isinstance(document, Edited) else document


def note_losses(document: Document, lost: Iterable[Loss]) -> Document:
    so_far, added = trail(document), tuple(lost)
    return replace(so_far, lost=so_far.lost + added) if added else document


def note_renames(
    document: Document, kind: str, names: Mapping[str, str], owner: str = ""
) -> Document:
    """A cluster's `owner` is its graph, and a state's is its variable."""
    so_far = trail(document)
    origins = {now: before for before, now in so_far.renamed.items()}
    steps = {Item(kind, old, owner): Item(kind, new, owner) for old, new in names.items()}
    renamed = {**so_far.renamed, **{origins.get(old, old): new for old, new in steps.items()}}
    return replace(so_far, renamed=renamed)


def followed(document: Document, item: Item) -> Item:
    """What an item from before the edit is called now."""
    return document.renamed.get(item, item) if isinstance(document, Edited) else item


def renamings(document: Document) -> tuple[Renaming, ...]:
    pairs = trail(document).renamed.items()
    return tuple((old.kind, old.other, old.name, new.name) for old, new in pairs)


def change_to(edited: Document, before: Model) -> Change:
    """For an amendment, which sees the edit before the history has given it a serial."""
    return Change(before, edited.model, renamings(edited), 0)


def in_words(lost: Iterable[Loss]) -> str:
    """
    >>> in_words([Loss("the numbers of", "f"), Loss("the numbers of", "g")])
    'Not kept: the numbers of f and g.'
    """
    owners: dict[str, list[str]] = {}
    for what, owner in dict.fromkeys(lost):
        owners.setdefault(what, []).append(owner)
    phrases = [f"{what} {listed(names)}" for what, names in owners.items()]
    if len(phrases) > _MOST_PHRASES + 1:
        phrases[_MOST_PHRASES:] = [f"and {len(phrases) - _MOST_PHRASES:,} more"]
    return f"Not kept: {'; '.join(phrases)}."


def _contents(document: Document) -> dict[str, Any]:
    return {part.name: getattr(document, part.name) for part in fields(Document)}
