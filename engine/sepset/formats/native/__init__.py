"""The native file, `*.sepset.json`, which holds everything in a document."""

from sepset.formats.native.reading import loads
from sepset.formats.native.writing import dumps

__all__ = ["dumps", "loads"]
