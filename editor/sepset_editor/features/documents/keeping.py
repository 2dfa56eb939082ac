"""Sending the user's work to the page's storage: the history and the debugger's bookmark."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sepset_editor.core.bookmark import bookmark, work_in
from sepset_editor.core.commands import command, last_reaction
from sepset_editor.core.history import Entry, History
from sepset_editor.core.jobs import Activity, Steps
from sepset_editor.core.session import Session, lasting

from .line_changes import changes
from .stored_history import HistoryWriter

_MOST_PROMPT_LINES = 150


@dataclass(frozen=True)
class Kept:
    """What the page holds of the open document. It has no lines until the page has been told.

    `place` is what goes on its card: the bookmark, as `view`.
    A document that is another tab's to write has a `copy_name`, which it takes at its first change.
    """

    history: History | None = None
    lines: Sequence[str] = ()
    place: Mapping[str, Any] = field(default_factory=dict)
    copy_name: str = ""
    writer: HistoryWriter = field(default_factory=HistoryWriter)


@lasting
class Storage(NamedTuple):
    """The state of the browser's storage.

    `failure` names the cause, while the browser lacks the newest edit. A guest, which is the page
    inside another, stores only in memory.
    """

    started: bool = False
    failure: str = ""
    is_guest: bool = False


@command("guest")
def guest(session: Session) -> None:
    session.keep(session.part(Storage)._replace(is_guest=True))


@command("storage")
def storage(session: Session, failure: str) -> None:
    session.keep(session.part(Storage)._replace(failure=failure))


@command("keep-again")
def keep_again(session: Session) -> None:
    """The browser has lost the open document, so it is stored afresh."""
    session.keep(Kept())


@command("keep-apart")
def keep_apart(session: Session) -> None:
    """The page stores text in mid-typing, so it needs a copy if the document is another tab's."""
    if name := session.part(Kept).copy_name:
        _keep_copy(session, name)


@command("ping")
def ping(session: Session) -> None:
    """The answer to this tells the page whether Python is idle."""


@command("autosave-work")
def autosave_work(session: Session, after_commands: bool) -> None:
    """Store what commands did before work that may be cancelled, which replaces the worker."""
    kept = session.part(Kept)
    if not kept.lines:
        return
    is_debugged = after_commands and bookmark(session) != kept.place["view"]
    if is_debugged or session.history is not kept.history:
        session.jobs.report(Activity("Saving", cancellable=False))
        autosave(session)


@last_reaction
def autosave_in_time(session: Session) -> None:
    """A long document is spelt while the page is drawing the edit, and never any later."""
    kept = session.part(Kept)
    is_long = len(kept.lines) > _MOST_PROMPT_LINES
    if is_long and session.history is not kept.history and "autosave" not in session.jobs:
        session.jobs.start("autosave", _autosaving(session))
        session.emit("keep-soon")
    else:
        autosave(session)


def _autosaving(session: Session) -> Steps:
    autosave(session)
    yield from ()


def place_of(session: Session) -> dict[str, Any]:
    return {"view": bookmark(session)}


def autosave(session: Session) -> None:
    if not session.part(Storage).started:
        return
    kept, place = session.part(Kept), place_of(session)
    if session.history is kept.history and place == kept.place:
        return
    if not kept.lines:
        _keep_new(session, place)
    elif not _has_new_work(session, kept, place):
        session.emit("keep-place", place)
        session.keep(replace(kept, history=session.history, place=place))
    elif kept.copy_name:
        _keep_copy(session, kept.copy_name)
    elif session.history is kept.history:
        session.emit("keep-work", place)
        session.keep(replace(kept, place=place))
    else:
        lines = kept.writer.lines(session.history)
        session.emit("keep-edit", _facts(session, place), changes(kept.lines, lines))
        session.keep(replace(kept, history=session.history, lines=lines, place=place))


def _has_new_work(session: Session, kept: Kept, place: Mapping[str, Any]) -> bool:
    """Looking at another graph is no work, and nor is ending a gesture."""
    assert kept.history
    now, before = session.history, kept.history
    edited = now.present.source is not before.present.source or now.future != before.future
    return edited or work_in(place["view"]) != work_in(kept.place["view"])


def _keep_new(session: Session, place: Mapping[str, Any], *, is_copy: bool = False) -> None:
    history, writer = session.history, HistoryWriter()
    lines = writer.lines(history)
    untouched = not (is_copy or history.past or history.future)
    original = _fingerprint(lines, work_in(place["view"])) if untouched else ""
    session.emit("keep-new", _facts(session, place, original), lines)
    session.keep(Kept(history, lines, place, writer=writer))


def _facts(session: Session, place: Mapping[str, Any], original: str = "") -> dict[str, Any]:
    name, variables = session.document.name, len(session.model.variables)
    return {"name": name, "variables": variables, "original": original, **place}


def _fingerprint(lines: Sequence[str], work: Sequence[Any]) -> str:
    data = "\n".join([*lines, *map(json.dumps, work)]).encode(errors="backslashreplace")
    return f"{len(data):x}-{zlib.crc32(data):x}-{zlib.adler32(data):x}"


def _keep_copy(session: Session, name: str) -> None:
    """Every entry takes the name, so that undo doesn't bring the other tab's back."""
    present, past, future = session.history
    shared_name = (*past, present)[0].document.name

    def renamed(entry: Entry) -> Entry:
        document = entry.document
        is_shared = document.name == shared_name
        return entry._replace(source=replace(document, name=name)) if is_shared else entry

    session.history = History(renamed(present), (*map(renamed, past),), (*map(renamed, future),))
    _keep_new(session, place_of(session), is_copy=True)
    session.tell(
        f"Another tab had “{shared_name}” open, so your work here is in a copy, "
        f"“{session.document.name}”."
    )
