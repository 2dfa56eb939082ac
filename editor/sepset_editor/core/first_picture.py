"""The picture that a page shows of its document while Python starts."""

from collections.abc import Mapping
from typing import Any

from sepset import SepsetError, formats
from sepset_editor.core.commands import perform
from sepset_editor.core.files import NATIVE_ENDING, as_base64
from sepset_editor.core.jobs import REAL_CLOCK
from sepset_editor.core.session import Session

MOST_PICTURED_NODES = 5000
_MOST_FILE_BYTES = 2_000_000


def first_picture(name: str = "", data: bytes | None = None) -> Mapping[str, Any] | None:
    """That of a page which carries this file, or none. The features must have been loaded."""
    if data is not None and not _is_small(name, data):
        return None
    session = Session(REAL_CLOCK)
    perform(session, "start", None if data is None else {"name": name, "base64": as_base64(data)})
    perform(session, "first-picture")
    return next((effect[1] for effect in session.effects if effect[0] == "first-picture"), None)


def _is_small(name: str, data: bytes) -> bool:
    """The page waits for its picture, so no large file is read or laid out for one."""
    from sepset.formats.unpacking import unzipped

    try:
        if len(unzipped(data)) > _MOST_FILE_BYTES:
            return False
        model = formats.read(data, name).model
    except SepsetError:
        return False
    return len(model.variables) + len(model.factors) <= MOST_PICTURED_NODES


def download_page(session: Session, filename: str, data: bytes) -> None:
    """A copy of the editor, which opens with this native file."""
    picture = first_picture(f"page{NATIVE_ENDING}", data)
    session.emit("download-page", filename, as_base64(data), picture)
