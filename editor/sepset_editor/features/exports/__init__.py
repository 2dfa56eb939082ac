"""Worked solutions, drawings, results and models, as files for people and other programs."""

from . import commands, dialog, first_picture
from .capacity import SLIDES, SOLUTION
from .catalogue import EXPORTS, Detail

__all__ = ["EXPORTS", "SLIDES", "SOLUTION", "Detail"]
