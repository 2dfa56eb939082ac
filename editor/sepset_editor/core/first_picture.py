"""The picture that a page shows of its document while Python starts."""

from collections.abc import Mapping
from typing import Any

from sepset_editor.core.commands import perform
from sepset_editor.core.files import NATIVE_ENDING, as_base64
from sepset_editor.core.jobs import REAL_CLOCK
from sepset_editor.core.session import Session

_MOST_FILE_BYTES = 2_000_000
"""A larger file is not worth reading twice."""


def first_picture(name: str = "", data: bytes | None = None) -> Mapping[str, Any] | None:
    """That of a page which carries this file, or none. The features must have been loaded."""
    if data and len(data) > _MOST_FILE_BYTES:
        return None
    session = Session(REAL_CLOCK)
    perform(session, "start", None if data is None else {"name": name, "base64": as_base64(data)})
    perform(session, "first-picture")
    return next((effect[1] for effect in session.effects if effect[0] == "first-picture"), None)


def download_page(session: Session, filename: str, data: bytes) -> None:
    """A copy of the editor, which opens with this native file."""
    picture = first_picture(f"page{NATIVE_ENDING}", data)
    session.emit("download-page", filename, as_base64(data), picture)
