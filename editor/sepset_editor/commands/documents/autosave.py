"""Sending each edit to the page's storage, as the lines of the native file that it changes."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from sepset.document import Document, Json
from sepset_editor.commands.table import command, reaction
from sepset_editor.debugger.bookmark import bookmark
from sepset_editor.jobs import Steps
from sepset_editor.session import Session, lasting

Changes: TypeAlias = list[str | list[int]]

_MOST_PROMPT_LINES = 400


class Kept(NamedTuple):
    """What the page holds of the open document. It has no lines until the page has been told."""

    document: Document | None = None
    lines: Sequence[str] = ()
    view: Json = None


@lasting
class Storage(NamedTuple):
    """`failure` is "full" or "blocked" while the browser lacks the newest edit."""

    started: bool = False
    failure: str = ""


@command("storage")
def storage(session: Session, failure: str) -> None:
    session.keep(session.part(Storage)._replace(failure=failure))


@command("ping")
def ping(session: Session) -> None:
    """The answer to this tells the page whether Python is idle."""


@reaction
def autosave_in_time(session: Session) -> None:
    """A long document is spelt while the page is drawing the edit, and never any later."""
    kept = session.part(Kept)
    is_long = len(kept.lines) > _MOST_PROMPT_LINES
    if is_long and session.document is not kept.document and "autosave" not in session.jobs:
        session.jobs.start("autosave", _autosaving(session))
    else:
        autosave(session)


def _autosaving(session: Session) -> Steps:
    autosave(session)
    yield from ()


def autosave(session: Session) -> None:
    if not session.part(Storage).started:
        return
    kept, view = session.part(Kept), bookmark(session)
    if session.document is not kept.document:
        session.keep(Kept(session.document, _send_text(session, kept.lines, view), view))
    elif view != kept.view:
        session.emit("keep-view", view)
        session.keep(kept._replace(view=view))


def _send_text(session: Session, before: Sequence[str], view: Json) -> list[str]:
    from sepset.formats import native

    document, history = session.document, session.history
    text = native.dumps(document)
    lines = text.split("\n")
    untouched = not (before or history.past or history.future)
    facts = {
        "name": document.name,
        "variables": len(document.model.variables),
        "view": view,
        "original": _fingerprint(text) if untouched else "",
    }
    session.emit("keep-edit" if before else "keep-new", facts, changes(before, lines))
    return lines


def _fingerprint(text: str) -> str:
    data = text.encode(errors="backslashreplace")
    return f"{len(data):x}-{zlib.crc32(data):x}-{zlib.adler32(data):x}"


def changes(old: Sequence[str], new: Sequence[str]) -> Changes:
    """`new`, as its own lines and ranges of `old`.

    >>> changes(["a", "b", "c", "d"], ["a", "b", "x", "d"])
    [[0, 2], 'x', [3, 4]]
    """
    places = dict(zip(old, range(len(old)), strict=True))
    pieces: Changes = []
    run: list[int] = []
    for line in new:
        if run and run[1] < len(old) and old[run[1]] == line:
            run[1] += 1
        elif line in places:
            run = [places[line], places[line] + 1]
            pieces.append(run)
        else:
            run = []
            pieces.append(line)
    return pieces
