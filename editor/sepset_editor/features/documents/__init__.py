"""Opening, saving and autosaving documents."""

from . import hosting, keeping, opening, panels, recents, reopening, starting
from .starting import finish_starting, open_document

__all__ = ["finish_starting", "open_document"]
