"""From a file's bytes to its text."""

import gzip
import io
import zlib

from bs4 import UnicodeDammit

from sepset import limits
from sepset.errors import FormatError

_EMPTY = "The file is empty."


def decode(data: bytes) -> str:
    """The text, unzipped, and with every line ending in a line feed."""
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data)
    limits.require_within(limits.MAX_FILE_BYTES, len(data), "The file", "bytes")
    if not data:
        raise FormatError(_EMPTY)
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup
    if not text or text.isspace():
        raise FormatError(_EMPTY)
    if decoded.contains_replacement_characters or "\0" in text:
        raise FormatError("The file is not text, or is in an unknown encoding. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unzipped(data: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as archive:
            return archive.read(limits.MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise FormatError(f"The gzip archive is damaged: {error}.") from None
