"""A factor's table as a spreadsheet."""

from . import checks, commands, sheet
