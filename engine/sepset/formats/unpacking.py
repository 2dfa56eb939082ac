"""Taking a model's file out of what it came in: a gzip archive, or a copy of the editor."""

import io
import json
import re
import zlib
from binascii import a2b_base64
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from sepset import limits
from sepset.errors import FormatError

_WEB_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)\b")
_DOCUMENT_SLOT = b'<script type="application/json" id="embedded-document">'
_DOCUMENT = re.compile(rb'\{"name": ?("(?:[^"\\]|\\.)*+"), ?"base64": ?"([^"]*+)"[,}]')


def unzipped(data: bytes) -> bytes:
    """What a gzip archive holds. Any other file is passed through."""
    with unzipping(io.BytesIO(data)) as file:
        data = file.read(limits.MAX_FILE_BYTES + 1)
    limits.require_within(limits.MAX_FILE_BYTES, len(data), "The file", "bytes")
    return data


@contextmanager
def unzipping(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The same as a stream, of any length."""
    is_archive = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    if not is_archive:
        yield file
        return
    import gzip

    try:
        with gzip.GzipFile(fileobj=file) as archive:
            yield cast(IO[bytes], archive)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(f"The gzip archive is damaged: {error}.") from None


def is_editor_copy(data: bytes) -> bool:
    return bool(_WEB_PAGE.match(data)) and _DOCUMENT_SLOT in data


def file_in_editor_copy(page: bytes) -> tuple[bytes, str]:
    """The bytes and the name of the file that the page starts with."""
    start = page.index(_DOCUMENT_SLOT) + len(_DOCUMENT_SLOT)
    if page.startswith(b"null", start):
        raise FormatError(
            "This is the editor with no document inside. Edits stay in the browser that made them:"
            " choose File → Save there, and open that file."
        )
    damaged = FormatError("The document inside this copy of the editor is damaged or cut short.")
    if not (found := _DOCUMENT.match(page, start)):
        raise damaged
    try:
        data, name = a2b_base64(found[2], strict_mode=True), json.loads(found[1])
    except ValueError:
        raise damaged from None
    return unzipped(data), name
