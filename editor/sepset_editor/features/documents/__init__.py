"""Opening, saving and autosaving documents."""

from . import hosting, keeping, opening, panels, recents, reopening, starting
from .starting import open_document

__all__ = ["open_document"]
