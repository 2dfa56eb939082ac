"""Somebody's numbers beside the right ones."""

import htpy as h
from htpy import Node

from sepset.explain.mistakes import Marking
from sepset_editor.widgets.paging import page_holding
from sepset_editor.widgets.pieces import table_row

_CELLS_COMPARED = 8


def beside_expected(marking: Marking, *, as_logs: bool = False) -> Node:
    """The cells around the first that differs."""
    page = page_holding(marking.first or 0, _CELLS_COMPARED, marking.size)
    rows = [
        table_row([cell.label], [cell.given, cell.expected], "wrong" * (place == marking.first))
        for place, cell in zip(page, marking.cells(page, as_logs=as_logs), strict=True)
    ]
    return h.table(".numbers.compared")[table_row(["", "Yours", "Expected"], look="head"), rows]
