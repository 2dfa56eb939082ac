"""Variable elimination, and the junction tree that it builds, one step at a time."""

from . import commands, numbers, painter, panel, solution
