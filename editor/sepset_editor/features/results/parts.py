"""What the views of all results share."""

from collections.abc import Mapping, Sequence

import htpy as h
from htpy import Node

from sepset.generators.jobs import Beliefs
from sepset_editor.features.debugger import Readout
from sepset_editor.widgets.controls import Tone, call, hint, pill, text_field
from sepset_editor.widgets.paging import page_holding, pager

PAGE_ROWS = 50
_STANDINGS: Mapping[str, tuple[Tone, str]] = {
    "exact": ("good", "These beliefs are the true ones."),
    "approximate": ("accent", "The run has ended, but this graph's beliefs need not be right."),
    "partial": ("plain", "Messages are still to come."),
}


def beliefs_of(reading: Readout | None, variables: Sequence[str]) -> Beliefs:
    """The beliefs at the cursor. A contradiction is no belief."""
    beliefs = zip(variables, reading.beliefs(variables), strict=True) if reading else ()
    return {name: b.marginal for name, b in beliefs if b.standing != "contradiction"}.get


def is_maximised(reading: Readout | None) -> bool:
    return reading is not None and reading.trace.options.reduction == "max"


def max_product_hint(reading: Readout) -> Node:
    text = "Under max-product, these compare best assignments, and are not probabilities."
    return hint(text) if is_maximised(reading) else None


def standing(reading: Readout) -> Node:
    verdict = reading.verdict
    if verdict and verdict.status == "contradiction":
        return pill("Contradiction", "danger", title=verdict.describe())
    if verdict and verdict.trend == "unconnected":
        return pill("No edges", "caution", title=verdict.describe())
    if verdict and verdict.status in ("not-converged", "improper", "imprecise"):
        words = verdict.status.replace("-", " ").capitalize()
        return pill(words, "caution", title=verdict.describe())
    tone, meaning = _STANDINGS[reading.standing]
    return pill(reading.standing.capitalize(), tone, title=meaning)


def caption(title: Node, *asides: Node) -> Node:
    return h.header(".result-caption")[h.strong[title], asides]


def page(row: int, count: int) -> range:
    """The page that has this row."""
    return page_holding(row, PAGE_ROWS, count)


def row_pager(rows: range, count: int) -> Node:
    """Its middle is a field, for going straight to a row."""
    go = text_field("Go to row", str(rows.start + 1), call("result-typed-row"), inputmode="numeric")
    place: Node = [go, f"to {rows.stop} of {count}"]
    return pager("rows", rows, PAGE_ROWS, count, "result-row", place)
