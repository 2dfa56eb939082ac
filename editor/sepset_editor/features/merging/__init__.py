"""Purge-and-merge, one step at a time: candidates fall away, and clusters merge into a tree."""

from . import commands, painter, panel
