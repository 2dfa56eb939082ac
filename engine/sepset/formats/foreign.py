"""Files that people bring but that Sepset doesn't read: what each is, and what to do with it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sepset.errors import FormatError
from sepset.formats.catalogue import split_name


class _Kind(NamedTuple):
    """A file is of this kind if it has one of the `extensions`, or starts with the `signature`."""

    extensions: tuple[str, ...]
    signature: bytes | None
    explanation: str


_KINDS = (
    _Kind((".neta",), None, "This is Netica's binary format. In Netica, save it as a .dne file."),
    _Kind((".hkb",), None, "This is Hugin's binary format. In Hugin, save it as a .net file."),
    _Kind((".dsl",), None, "This is GeNIe's old format. In GeNIe, save it as an .xdsl file."),
    _Kind(
        (".mat",),
        rb"\AMATLAB \d",
        "This is a MATLAB data file. Write a network out as BIF, other tables as UAI, or a"
        " parity-check matrix as alist.",
    ),
    _Kind(
        (),
        rb"""(?i)<(\w+:)?XMLBIF\b|<BIF\s[^>]*VERSION\s*=\s*["']0\.[4-9]""",
        "This is XMLBIF 0.5 or a relative of it, and Sepset reads 0.2 and 0.3. In the program that"
        " made it, such as UnBBayes, save it as a Hugin .net file.",
    ),
    _Kind(
        (".dsc",),
        rb"\A\s*belief network\b",
        "This is Microsoft's DSC format. In bnlearn, read it with read.dsc and use write.bif.",
    ),
    _Kind(
        (".rds", ".rda", ".rdata"),
        None,
        "This is an R data file. In R, load it, and save the network with bnlearn's write.bif.",
    ),
    _Kind(
        (".evid",),
        None,
        "This is UAI evidence, which needs its model. Open the model, and then apply this to it.",
    ),
    _Kind(
        (".csv", ".tsv", ".xls", ".xlsx", ".ods"),
        None,
        "This is a spreadsheet, not a model. Give it as cases beside a model, or paste its numbers"
        " into a factor's table.",
    ),
    _Kind((".zip", ".7z", ".tar", ".tgz"), None, "This is an archive. Unpack it first."),
    _Kind(
        (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".pdf"),
        rb"\A(\x89PNG|\xff\xd8\xff|GIF8|%PDF)",
        "This is a picture or a PDF, not a model.",
    ),
    _Kind(
        (".html", ".htm"),
        rb"(?i)\A\s*<!doctype html",
        "This is a web page, not a model. If it shows one, download the raw file.",
    ),
)


@contextmanager
def explaining(data: bytes, filename: str) -> Iterator[None]:
    """A context in which failing to read a file of a known kind says what the file is."""
    try:
        yield
    except FormatError:
        _, extension = split_name(filename)
        for extensions, signature, explanation in _KINDS:
            if extension in extensions or (signature and re.search(signature, data[:4096])):
                raise FormatError(explanation) from None
        raise
