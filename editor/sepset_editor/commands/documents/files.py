"""Files in and out. Any feature can `ask_for_file`, or offer one to `download`."""

import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence

from sepset import limits
from sepset.document import Document
from sepset.errors import FormatError
from sepset_editor.commands.documents.starting import Cautions, open_document
from sepset_editor.commands.table import command, perform
from sepset_editor.edits.basics import with_model
from sepset_editor.exports.catalogue import bookmarked
from sepset_editor.session import Session

NATIVE = ".sepset.json"


def ask_for_file(session: Session, receiver: str, accept: str = "") -> None:
    """Let the user choose a file, and then run the command named `receiver`.

    That takes `(session, filename: str, data: bytes)`, and is not run if the user cancels.
    `accept` narrows the choice, as in "image/*" or ".csv,.txt".
    """
    session.emit("choose-file", receiver, accept)


def download(session: Session, filename: str, data: bytes) -> None:
    session.emit("download", filename, as_base64(data))


def as_base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


def filename_for(name: str, ending: str) -> str:
    """A name that any file system takes.

    >>> filename_for("a/b: c?", ".bif")
    'a-b- c.bif'
    """
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]+', "-", name)[:100].strip(" .-")
    return (stem or Document.name) + ending


@command("open", "Open…", menu="File", order=1, keys=("Mod+O",), icon="folder-open")
def choose(session: Session) -> None:
    session.emit("choose-file", None, "")


@command("save", "Save", menu="File", order=10, keys=("Mod+S",), icon="download")
def save(session: Session) -> None:
    from sepset import formats

    filename = filename_for(session.document.name, NATIVE)
    download(session, filename, formats.write(bookmarked(session), filename))
    session.emit("downloaded")


@command("receive-files")
def receive_files(
    session: Session, receiver: str | None, files: Sequence[tuple[str, int, str | None]]
) -> None:
    """Each file is its name, its size, and its bytes in base64 if the page has read them."""
    for filename, size, base64 in sorted(files, key=lambda file: _is_evidence(file[0])):
        limits.require_within(limits.MAX_FILE_BYTES, size, filename, "bytes")
        if base64 is None:
            raise FormatError(f"The browser can't read {filename}. Is it a folder?")
        if receiver:
            perform(session, receiver, filename, a2b_base64(base64))
        elif _is_evidence(filename):
            _apply_evidence(session, filename, a2b_base64(base64))
        else:
            _open_file(session, filename, a2b_base64(base64))


def _is_evidence(filename: str) -> bool:
    return filename.lower().removesuffix(".gz").endswith(".evid")


def _open_file(session: Session, filename: str, data: bytes) -> None:
    from sepset import formats

    document = formats.read(data, filename)
    open_document(session, document)
    # A native file has been seen before, and its notes hold whatever was said then.
    if not filename.lower().endswith(".json"):
        remarks = formats.remarks(document) + formats.unnormalised_tables(document.model)
        session.keep(Cautions(remarks))


def _apply_evidence(session: Session, filename: str, data: bytes) -> None:
    from sepset import formats

    evidence = formats.read_evidence(data, session.model)
    session.edit(with_model(session.document, evidence=evidence), "Apply evidence")
    session.tell(f"The evidence is now that of {filename}: {len(evidence):,} observed.")
