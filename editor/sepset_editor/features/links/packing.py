"""A document as the text that a link carries: a gzipped native file, in URL-safe base64."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import unquote

from sepset import Document, Factor, FormatError, LimitError, formats, limits
from sepset_editor.core.files import NATIVE_ENDING

MOST_CHARACTERS = 32_000
"""Browsers take more, but the editors of course sites and mail programs may not."""
MOST_BYTES = 2_000_000
"""After unzipping."""

_GZIP = 31
_INSTEAD = "Share it as a file instead, with File → Save or Export."
_DAMAGED = "This link is damaged, so its document can't be read. Ask for it again."
_CUT_SHORT = "This link is cut short. Copy the whole of it, or ask for it again."


def packed(document: Document) -> str:
    model = document.model
    cells = sum(factor.values.size for factor in model.factors if isinstance(factor, Factor))
    # A huge model is refused without being written.
    is_huge = cells > MOST_BYTES or len(model.variables) + len(model.factors) > MOST_CHARACTERS / 4
    if is_huge or len(data := formats.write(document, NATIVE_ENDING)) > MOST_BYTES:
        raise LimitError(f"This document is far too large for a link. {_INSTEAD}")
    text = urlsafe_b64encode(zlib.compress(data, wbits=_GZIP)).decode().rstrip("=")
    if len(text) > MOST_CHARACTERS:
        raise LimitError(
            f"This document is too large for a link: it needs {len(text):,} characters,"
            f" and a link may have {MOST_CHARACTERS:,}. {_INSTEAD}"
        )
    return text


def unpacked(text: str) -> Document:
    """Mail may have broken the link over lines, or joined a full stop to its end."""
    text = re.sub(r"\s", "", unquote(text)).rstrip(".,;:!?)]>=")
    limits.require_within(MOST_CHARACTERS, len(text), "This link", "characters")
    if not re.fullmatch(r"[A-Za-z0-9_-]*", text):
        raise FormatError(_DAMAGED)
    whole_bytes = text[:-1] if len(text) % 4 == 1 else text
    archive = zlib.decompressobj(_GZIP)
    try:
        zipped = urlsafe_b64decode(whole_bytes + "==")
        data = archive.decompress(zipped, MOST_BYTES + 1)
    except zlib.error:
        raise FormatError(_DAMAGED) from None
    limits.require_within(MOST_BYTES, len(data), "Unzipped, this link's document", "bytes")
    if not archive.eof:
        raise FormatError(_CUT_SHORT)
    try:
        return formats.read(data, f"link{NATIVE_ENDING}")
    except (FormatError, LimitError) as error:
        raise FormatError(f"This link's document can't be opened. {error}") from None
