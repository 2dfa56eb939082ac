"""Turning a generator's document into an example."""

from dataclasses import replace

from sepset.document import Document, Json


def dressed(document: Document, notes: str, tab: str | None = None, **run: Json) -> Document:
    """The document with its notes, and the tab and run options that it opens with."""
    view: dict[str, Json] = {"tab": tab, "run": run}
    view = {key: value for key, value in view.items() if value}
    return replace(document, notes=notes, extras={**document.extras, "view": view})
