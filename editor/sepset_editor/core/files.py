"""Files in and out. Any feature can `ask_for_file`, take dropped ones, or offer a `download`."""

import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from sepset import Document, FormatError, limits
from sepset_editor.core.session import Session

NATIVE_ENDING = ".sepset.json"


class File(NamedTuple):
    """A file that the user chose or dropped.

    `content` is base64 if it came inside the page, and None if the page did not read it.
    """

    name: str
    size: int
    content: bytes | str | None

    def read(self) -> bytes:
        limits.require_within(limits.MAX_FILE_BYTES, self.size, self.name, "bytes")
        if self.content is None:
            raise FormatError(f"The browser can't read {self.name}. Is it a folder?")
        return a2b_base64(self.content) if isinstance(self.content, str) else self.content

    @property
    def plain_name(self) -> str:
        return self.name.lower().removesuffix(".gz")


FileTaker: TypeAlias = Callable[[Session, Sequence[File]], bool]
FILE_TAKERS: list[FileTaker] = []


def takes_files(take: FileTaker) -> FileTaker:
    """Be offered what is dropped or opened, in the order of the features, and say if it is taken.

    What no feature takes is opened as models.
    """
    FILE_TAKERS.append(take)
    return take


def ask_for_file(session: Session, receiver: str, accept: str = "") -> None:
    """Let the user choose a file, and then run the command named `receiver`.

    That takes `(session, filename: str, data: bytes)`, and is not run if the user cancels.
    `accept` narrows the choice, as in "image/*" or ".csv,.txt".
    """
    session.emit("choose-file", receiver, accept)


def ask_for_files(session: Session, receiver: str) -> None:
    """The same for any number. The command takes a list, with the fields of each `File`."""
    session.emit("choose-file", receiver, "", True)


def download(session: Session, filename: str, data: bytes) -> None:
    session.emit("download", filename, as_base64(data))


def download_as_png(session: Session, filename: str, svg: bytes) -> None:
    session.emit("download-picture", filename, as_base64(svg))


def as_base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


def filename_for(name: str, ending: str) -> str:
    """A name that any file system takes.

    >>> filename_for("a/b: c?", ".bif")
    'a-b- c.bif'
    """
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]+', "-", name)[:100].strip(" .-")
    return (stem or Document.name) + ending
