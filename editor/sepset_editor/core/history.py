"""Undo: a stack of documents that share their arrays."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, count
from typing import NamedTuple, Protocol, TypeAlias

from sepset import Document
from sepset_editor.core.changes import Renaming

DEPTH = 1000
BYTES = 200_000_000
_BYTES_PER_NODE = 100
SERIALS = count(1)
SHOWING = "showing"
"""The gesture of playing scenes. It changes only evidence, and leaves redo as it was."""


class Unread(Protocol):
    """A document that is read when it is first asked for."""

    @property
    def document(self) -> Document: ...


Source: TypeAlias = Document | Unread


class Entry(NamedTuple):
    """A document, the edit that made it, and the tab on which that edit can be seen."""

    source: Source
    label: str = ""
    tab: str | None = None
    gesture: str = ""
    weight: int = 0
    renamings: Sequence[Renaming] = ()
    serial: int = 0

    @property
    def document(self) -> Document:
        return self.source if isinstance(self.source, Document) else self.source.document


class History(NamedTuple):
    present: Entry
    past: tuple[Entry, ...] = ()
    future: tuple[Entry, ...] = ()

    def record(self, entry: Entry) -> "History":
        """Consecutive entries of one named gesture, such as a slider's drag, become one.

        The oldest entries go when there are `DEPTH` of them, or when they weigh over `BYTES`.
        """
        renames = entry.renamings or self.present.renamings
        continued = entry.gesture and entry.gesture == self.present.gesture and not renames
        past = self.past if continued else (*self.past[-DEPTH + 1 :], self.present)
        if len(past) > 1:
            _forget_lookups(past[-2].source, entry.document)
        totals = accumulate(earlier.weight for earlier in reversed(past))
        affordable = max(sum(total <= BYTES for total in totals), 1)
        weight = _added_bytes(past[-1].document, entry.document)
        serial = self.present.serial if continued else next(SERIALS)
        future = self.future if entry.gesture == SHOWING else ()
        return History(entry._replace(weight=weight, serial=serial), past[-affordable:], future)

    def end_gesture(self) -> "History":
        return self._replace(present=self.present._replace(gesture=""))

    def opened(self) -> "History":
        """Ready to be made current. A document that can't be read is refused now, and not after."""
        _ = self.present.document
        return self.end_gesture()

    def undo(self) -> "History":
        return History(self.past[-1], self.past[:-1], (self.present, *self.future)).opened()

    def redo(self) -> "History":
        return History(self.future[0], (*self.past, self.present), self.future[1:]).opened()


def _forget_lookups(old: Source, present: Document) -> None:
    """A model's tables of names outweigh most edits, and are made again if undo needs them."""
    if isinstance(old, Document):
        in_use = {id(part) for part in (present.model, *present.model.graphs)}
        for part in (old.model, *old.model.graphs):
            if id(part) not in in_use:
                for name, member in vars(type(part)).items():
                    if isinstance(member, cached_property):
                        vars(part).pop(name, None)


def _added_bytes(before: Document, after: Document) -> int:
    """Roughly what `after` does not share with `before`."""
    model = after.model
    new = set(model.factors).difference(before.model.factors)
    tables = {a.ctypes.data: a.nbytes for factor in new for a in factor.arrays().values()}
    return sum(tables.values()) + _BYTES_PER_NODE * (len(model.variables) + len(model.factors))
