"""From a file's bytes to its text."""

import codecs
import io
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, NamedTuple

from sepset.errors import FormatError

ENCODINGS = {
    "utf_8": "UTF-8",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "koi8_r": "KOI8-R (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp874": "Windows-874 (Thai)",
    "gb18030": "GB18030 (Simplified Chinese)",
    "big5": "Big5 (Traditional Chinese)",
    "cp932": "Shift-JIS (Japanese)",
    "euc_jp": "EUC-JP (Japanese)",
    "cp949": "EUC-KR (Korean)",
}
"""Those that a guess is among, by Python's names. A model has too few words to tell more apart."""

_UNICODE = ("ascii", "utf_8", "utf_16", "utf_32")
"""These need no guess: the last two are only recognised by their marks."""

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_NOT_TEXT = "The file is not text, or is in an unknown encoding. Save it as UTF-8."
_BLOCK_BYTES = 2**16
_XML_DECLARATION = re.compile(rb"""(?i)\s*<\?xml\s[^>]{0,200}?encoding\s*=\s*["']([\w.:-]{1,40})""")


class DoubtfulEncoding(FormatError):
    """A fault in a file that may be only the effect of a wrong guess at its encoding."""


class Decoded(NamedTuple):
    """A file's text.

    Every line of `text` ends in a line feed. `doubt` says why the encoding may be wrong.
    """

    text: str
    doubt: str = ""


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """The text in the given encoding, or else in the one that the file declares or seems to have.

    >>> decode("Łódź".encode("iso-8859-2"), "ISO-8859-2")
    Decoded(text='Łódź', doubt='')
    """
    text, doubt = _as_found(data) if encoding is None else Decoded(_as_told(data, encoding))
    text = text.removeprefix("\ufeff")
    if not text or text.isspace():
        raise FormatError("The file is empty.")
    if "\0" in text:
        raise FormatError(_NOT_TEXT)
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), doubt)


def decoded_lines(
    file: IO[bytes], encoding: str | None, doubt: Callable[[str], object]
) -> Iterator[str]:
    """`decode` for a file too long to hold. Its first block that isn't ASCII stands for it all."""
    if encoding is None:
        blocks = iter(lambda: file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
        whole = len(sample) // 4 * 4 if sample.startswith(_WIDE_MARKS) else None
        _, encoding = _likeliest(sample[:whole])
        if encoding not in _UNICODE:
            doubt(f"The file was read as {ENCODINGS[encoding]}, by a guess.")
        file.seek(0)
    try:
        lines = io.TextIOWrapper(file, encoding)
    except (LookupError, TypeError, ValueError):
        raise _unknown(encoding) from None
    try:
        with lines:
            yield next(lines, "").removeprefix("\ufeff")
            yield from lines
    except UnicodeError:
        raise FormatError(f"The file is not all in {encoding}. Save it as UTF-8.") from None


def _as_told(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise FormatError(f"Line {line} is not in the encoding {encoding}.") from None
    except (LookupError, TypeError, ValueError):
        raise _unknown(encoding) from None


def _unknown(encoding: str) -> FormatError:
    return FormatError(f"There is no encoding {encoding!r}. Try one such as cp1252.")


def _as_found(data: bytes) -> Decoded:
    """XML's declaration is obeyed, unless the file was saved again in a way that belies it."""
    text, found = _likeliest(data)
    if declaration := _XML_DECLARATION.match(data):
        declared = declaration[1].decode()
        with suppress(FormatError):
            if (obeyed := _as_told(data, declared))[:5] == text[:5]:
                doubt = f"The file was read as {declared}, as it declares, but it looks like UTF-8."
                return Decoded(obeyed, doubt if found in _UNICODE and obeyed != text else "")
    if found in _UNICODE:
        return Decoded(text)
    why = f"is not in {declared}, as it declares" if declaration else "doesn't declare its encoding"
    return Decoded(text, f"The file {why}. It was read as {ENCODINGS[found]}, by a guess.")


def _likeliest(data: bytes) -> tuple[str, str]:
    """The text, and its encoding."""
    from charset_normalizer import from_bytes

    # No guess could make text of this, and trying each on a large file takes many seconds.
    if b"\0" in data and not data.startswith(_WIDE_MARKS):
        raise FormatError(_NOT_TEXT)
    # The library's own threshold and ranking are for prose: they misread T≥38, and Año.
    fits = from_bytes(
        data, threshold=math.inf, cp_isolation=[*_UNICODE, *ENCODINGS], preemptive_behaviour=False
    )
    fit, name = min(
        ((fit, name) for fit in fits for name in fit.could_be_from_charset),
        key=lambda pair: (pair[1] not in _UNICODE, pair[0].chaos, pair[1] != "cp1252"),
    )
    return str(fit), name
