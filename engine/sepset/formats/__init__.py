"""Reading and writing files. A format's module is imported when a file first needs it."""

from sepset.formats import native
from sepset.formats.catalogue import FORMATS, Format
from sepset.formats.cautions import losses, remarks, unnormalised_tables
from sepset.formats.files import load, load_document, read, read_evidence, save, write

__all__ = [
    "FORMATS",
    "Format",
    "load",
    "load_document",
    "losses",
    "native",
    "read",
    "read_evidence",
    "remarks",
    "save",
    "unnormalised_tables",
    "write",
]
