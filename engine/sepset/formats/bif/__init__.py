"""BIF, as bnlearn, JavaBayes and aGrUM write it."""

from sepset.formats.bif.reading import loads
from sepset.formats.bif.writing import dumps

__all__ = ["dumps", "loads"]
