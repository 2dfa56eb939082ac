"""A document's notes, whose buttons lead a reader through it one step at a time."""

from . import guide
from .actions import with_renamings
from .inline import prose

__all__ = ["prose", "with_renamings"]
