"""Turning a generator's document into an example."""

from dataclasses import replace

from sepset.model import Document, Json

NETWORK_TAB = ""


def annotated(document: Document, notes: str, tab: str | None = None, **run: Json) -> Document:
    """The document with its notes, the tab that it opens on, and the run options of all tabs."""
    tabs = [None, *(graph.name for graph in document.model.graphs)]
    others: Json = [{"tab": other, "run": run} for other in tabs if run and other != tab]
    view: dict[str, Json] = {"run": run, "others": others}
    view = {"tab": tab} | {key: value for key, value in view.items() if value}
    return replace(document, notes=notes, extras={**document.extras, "view": view})


def numbered(*steps: str) -> str:
    """Notes that the editor shows a step at a time. A button shows the numbers that follow it."""
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
