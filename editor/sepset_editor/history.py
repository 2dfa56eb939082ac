"""Undo: a stack of documents that share their arrays."""

from typing import NamedTuple

from sepset.document import Document

DEPTH = 1000


class Entry(NamedTuple):
    """A document, the edit that made it, and the tab on which that edit can be seen."""

    document: Document
    label: str = ""
    tab: str | None = None
    gesture: str = ""


class History(NamedTuple):
    present: Entry
    past: tuple[Entry, ...] = ()
    future: tuple[Entry, ...] = ()

    def record(self, entry: Entry) -> "History":
        """Consecutive entries of one named gesture, such as a slider's drag, become one."""
        if entry.gesture and entry.gesture == self.present.gesture:
            return History(entry, self.past)
        return History(entry, (*self.past[-DEPTH + 1 :], self.present))

    def end_gesture(self) -> "History":
        return self._replace(present=self.present._replace(gesture=""))

    def undo(self) -> "History":
        return History(self.past[-1], self.past[:-1], (self.present, *self.future)).end_gesture()

    def redo(self) -> "History":
        return History(self.future[0], (*self.past, self.present), self.future[1:]).end_gesture()
