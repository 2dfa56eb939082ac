"""Opening what the user chose or dropped: models, each with its own evidence file."""

from collections.abc import Sequence
from typing import NamedTuple

from sepset import SepsetError, formats
from sepset.formats.catalogue import NATIVE
from sepset.formats.decoding import DoubtfulEncoding
from sepset.formats.dialects import Parent
from sepset.text.wording import listed
from sepset_editor.core.bookmark import bookmarked
from sepset_editor.core.commands import command, perform
from sepset_editor.core.cover import covering
from sepset_editor.core.files import FILE_TAKERS, NATIVE_ENDING, File, download, filename_for
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.edits.basics import with_model
from sepset_editor.edits.filling import filled_view, unplaced_tabs

from .starting import Cautions, open_document


@command("open", "Open…", menu="File", order=1, keys=("Mod+O",), icon="folder-open")
def choose(session: Session) -> None:
    session.emit("choose-file", None, "")


@command("save", "Save", menu="File", order=10, keys=("Mod+S",), icon="download")
def save(session: Session) -> None:
    filename = filename_for(session.document.name, NATIVE_ENDING)
    download(session, filename, formats.write(bookmarked(session), filename))
    session.emit("downloaded")


def _is_evidence(file: File) -> bool:
    return file.plain_name.endswith(".evid")


def _is_named_after(evidence: File, model: File) -> bool:
    """Evidence for a.uai is called a.uai.evid or a.evid."""
    names = model.plain_name, model.plain_name.rpartition(".")[0]
    return evidence.plain_name.removesuffix(".evid") in names


class OpenedFiles(NamedTuple):
    """Files, and how they are read. The last model's are kept while there is another way."""

    files: tuple[File, ...] = ()
    encoding: str | None = None
    doubts_encoding: bool = False
    fastest_parent: Parent | None = None


@command("receive-files")
def receive_files(
    session: Session, receiver: str | None, listing: Sequence[tuple[str, int, bytes | str | None]]
) -> None:
    files = [File(*entry) for entry in listing]
    if receiver:
        for file in files:
            perform(session, receiver, file.name, file.read())
    else:
        # A dialog would hide both the model and any error.
        session.show(popup=None)
        takers = (take for take in FILE_TAKERS if not covering(session, take))
        if not any(take(session, files) for take in takers):
            _open_all(session, OpenedFiles(tuple(files)))


def _needs_source(session: Session) -> str | None:
    has_files = session.part(OpenedFiles).files
    return None if has_files else "Open a file whose text isn't plain ASCII first."


@command(
    "choose-encoding",
    "Reopen in another encoding…",
    menu="File",
    order=1,
    icon="languages",
    blocked=_needs_source,
)
def choose_encoding(session: Session) -> None:
    session.show(popup=Popup("dialog", "encodings"))


@command("set-encoding", blocked=_needs_source)
def set_encoding(session: Session, encoding: str) -> None:
    source = session.part(OpenedFiles)
    session.show(popup=None)
    _open_all(session, source._replace(encoding=encoding.strip() or None))


@command("reverse-rows", blocked=_needs_source)
def reverse_rows(session: Session) -> None:
    source = session.part(OpenedFiles)
    other: Parent = "first" if source.fastest_parent == "last" else "last"
    _open_all(session, source._replace(fastest_parent=other))


def _open_all(session: Session, source: OpenedFiles) -> None:
    """The last model that can be read stays open. A bad file never stops the others."""
    models = [file for file in source.files if not _is_evidence(file)]
    evidence = [file for file in source.files if _is_evidence(file)]
    opened: list[tuple[File, ...]] = []
    remarks: list[str] = []
    troubles: list[str] = []
    for model in models:
        named = [file for file in evidence if _is_named_after(file, model)]
        group = model, *(named or (evidence if len(models) == 1 else []))
        try:
            remarks = _open_model(session, source._replace(files=group))
        except SepsetError as error:
            troubles.append(str(error))
            if isinstance(error, DoubtfulEncoding) and not opened:
                session.keep(OpenedFiles(group))
                troubles.append("If that is wrong, choose File → Reopen in another encoding.")
        else:
            opened.append(group)
            troubles += _apply_evidence(session, group[1:])
    if models:
        unused = (file for file in evidence if not any(file in group for group in opened))
        troubles += [f"{file.name} is not applied: no model of its name opened." for file in unused]
    else:
        troubles += _apply_evidence(session, evidence)
    if len(opened) > 1:
        *others, last = (group[0].name for group in opened)
        troubles.append(f"This is {last}. Find {listed(others)} under Recent documents.")
    if opened:
        session.keep(Cautions(remarks + troubles, about_recents=len(opened) > 1))
    elif troubles:
        session.tell(" ".join(troubles), "error")


def _open_model(session: Session, source: OpenedFiles) -> list[str]:
    """Open the first of the files. Returns what there is to say about it."""
    group, encoding, _, fastest_parent = source
    name, data = group[0].name, group[0].read()
    session.jobs.doing(f"Reading {name}")
    reading = formats.examine(data, name, encoding=encoding, fastest_parent=fastest_parent)
    session.jobs.doing(f"Laying out and drawing {name}")
    document = reading.document
    open_document(session, filled_view(document, session.view.viewport, unplaced_tabs(document)))
    if reading.doubts_encoding or reading.fastest_parent or not data.isascii():
        session.keep(OpenedFiles(group, encoding, reading.doubts_encoding, reading.fastest_parent))
    # The editor has shown a native file's tables before.
    if reading.format is NATIVE:
        return list(reading.remarks)
    return [*reading.remarks, *formats.unnormalised_tables(session.model)]


def _apply_evidence(session: Session, files: Sequence[File]) -> list[str]:
    """Give the open model the evidence of the only file. Returns what is or may be wrong."""
    if len(files) > 1:
        return [f"No evidence is applied. Open just one of {listed([f.name for f in files])}."]
    doubts: list[str] = []
    for file in files:
        try:
            evidence = formats.read_evidence(file.read(), session.model, doubts.append)
        except SepsetError as error:
            return [str(error)]
        session.edit(with_model(session.document, evidence=evidence), "Apply evidence")
        applied = f"The evidence is now that of {file.name}: {len(evidence):,} observed."
        session.tell(applied)
        if doubts:
            return [applied, *doubts]
    return []
