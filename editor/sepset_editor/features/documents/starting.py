"""Which document is open: the first one, a new one, or one that the page has kept."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sepset import SepsetError, limits
from sepset.model import Document, Json
from sepset.model.names import free_name
from sepset_editor.core.board import NETWORK, home_tab
from sepset_editor.core.bookmark import at_the_start, resume
from sepset_editor.core.commands import command, perform
from sepset_editor.core.session import Session
from sepset_editor.core.trail import finished
from sepset_editor.edits.graphs import rename_graph

from .keeping import Kept, Storage, autosave, place_of
from .stored_history import read_history


class Cautions(NamedTuple):
    """What there is to say about how the open document came to be so, until it is dismissed."""

    sentences: Sequence[str] = ()
    about_recents: bool = False


def open_document(session: Session, document: Document) -> None:
    """Open a document where its `extras["view"]` says. The last one stays among the recents."""
    _open_at(session, with_named_graphs(document), document.extras.get("view"))
    autosave(session)


def with_named_graphs(document: Document) -> Document:
    """A program may leave a graph nameless, and that tab is taken."""
    if NETWORK in (names := [graph.name for graph in document.model.graphs]):
        return finished(rename_graph(document, NETWORK, free_name("Graph", names)))
    return document


def _open_at(session: Session, document: Document, view: Json) -> None:
    # Edits that came in the same batch of commands have had no frame in which to be stored.
    autosave(session)
    session.open(document, None if view else home_tab(document))
    resume(session, view)


def announce_ready(session: Session) -> None:
    if not session.part(Storage).started:
        session.keep(session.part(Storage)._replace(started=True))
        session.emit("file-limit", limits.MAX_FILE_BYTES)
        session.emit("ready")


@command("start")
def start(
    session: Session,
    embedded: Mapping[str, str] | None = None,
    recents: Sequence[Mapping[str, Any]] = (),
) -> None:
    """Start with the file inside the page, or else as on a first visit."""
    if embedded:
        perform(session, "receive-files", None, [(embedded["name"], 0, embedded["base64"])])
        finish_starting(session, recents)
    else:
        perform(session, "first-visit")
        if recents:
            _add_caution(session, "Documents that could not be opened are set aside.")
        announce_ready(session)


def finish_starting(session: Session, recents: Sequence[Mapping[str, Any]] = ()) -> None:
    """With a document that came with the page or its address, and may have come before."""
    name = session.document.name
    if any(card["name"] == name and not card["original"] for card in recents):
        _add_caution(session, f"This is the original. Your edited “{name}” is kept too.")
    announce_ready(session)


@command("reopen")
def reopen(
    session: Session,
    key: str,
    card: Mapping[str, Any],
    text: str,
    names_taken: Sequence[str] | None = None,
) -> None:
    """Open what the page has stored under `key`.

    `names_taken` are given if it is another tab's to write, so that a copy can have a new one.
    """
    try:
        if not card["layout"]:
            raise SepsetError(card["trouble"])
        history = read_history(text)
    except SepsetError as error:
        session.emit("unreadable", key, str(error))
        set_aside(session, card["name"], str(error))
        return
    # The step that a document had reached, or what was being typed, may be why it was set aside.
    view = at_the_start(card["view"]) if card["trouble"] else card["view"]
    typing = () if card["trouble"] or names_taken is not None else card["typing"]
    document, copy_name = history.present.document, ""
    _open_at(session, document, view)
    if names_taken is None:
        session.history = history
    else:
        # Undo stays with the tab that made the edits.
        copy_name = free_name(f"{document.name} (copy)", names_taken)
        session.tell(f"“{document.name}” is open in another tab. Any work here goes into a copy.")
    place = place_of(session)
    session.keep(Kept(session.history, text.split("\n"), place, copy_name))
    session.emit("reopened", key, place)
    announce_ready(session)
    enter_typing(session, typing)


def enter_typing(session: Session, calls: Sequence[Sequence[Any]]) -> None:
    """A reload counts as leaving the field, so its text becomes an edit that can be undone."""
    before, notice = session.document, session.view.notice
    for name, *arguments in calls:
        perform(session, name, *arguments)
    if session.document is not before:
        autosave(session)
        if session.view.notice is notice:
            session.tell("What you were typing has been entered.")


@command("set-aside")
def set_aside(session: Session, name: str, trouble: str) -> None:
    session.show(popup=None)
    _add_caution(session, f"“{name}” is set aside, not deleted. {trouble}")
    announce_ready(session)


@command("restarted")
def restarted(session: Session, cancelled: bool = False) -> None:
    cause = "Cancelled." if cancelled else "Python stopped and has started again."
    if not session.part(Cautions).sentences:
        session.tell(f"{cause} Your document is as it was.")


def _add_caution(session: Session, sentence: str) -> None:
    session.keep(Cautions([*session.part(Cautions).sentences, sentence], about_recents=True))


@command("new", "New", menu="File", icon="file-plus")
def new(session: Session) -> None:
    open_document(session, Document())


@command("dismiss-cautions")
def dismiss_cautions(session: Session) -> None:
    session.keep(Cautions())
