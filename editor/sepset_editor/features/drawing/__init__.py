"""Drawing a model and its cluster graphs by hand."""

from . import (
    adding,
    arranging,
    clipboard,
    dragging,
    editing,
    panels,
    previews,
    scopes,
    tabs,
    texts,
    variables,
)
