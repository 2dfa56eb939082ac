"""A belief about several variables as a table, whether a cluster's or one that was asked for."""

from collections.abc import Iterable, Mapping

import htpy as h
import numpy as np
from htpy import Node

from sepset.model import Gaussian, Model, Table
from sepset.model.rows import Rows
from sepset_editor.widgets import figures
from sepset_editor.widgets.exhibits import Listing, Quantity
from sepset_editor.widgets.names import shrinking, wrapping

from .rows import bar


def amount(value: float, decimals: int) -> Quantity:
    """A joint's numbers are often too small for its decimals, and are then not taken for zero.

    >>> [amount(value, 3).text for value in (0, 0.25, 0.00042, -3e-9)]
    ['0', '0.250', '0.00042', '−3e−9']
    """
    if abs(value) >= 10.0**-decimals:
        return Quantity(figures.real(round(value, 12), decimals), value)
    return Quantity(figures.significant(value, 2), value)


def cells_listing(model: Model, views: Mapping[str, Table], states: Rows, decimals: int) -> Listing:
    """A row for each of some cells, given by their states, and a column for each view."""
    scope = next(iter(views.values())).scope
    at = dict(zip(scope, states.T, strict=True))
    names = [[model.variable(name).states[state] for state in at[name].tolist()] for name in scope]
    shares = [np.exp(view.normalised().logs_at(at)).tolist() for view in views.values()]
    numbers = [[amount(p, decimals) for p in column] for column in shares]
    return Listing([*scope, *views], list(zip(*names, *numbers, strict=True)))


def moments_listing(views: Mapping[str, Gaussian], decimals: int) -> Listing:
    """A row for each variable, and a column for each view."""
    scope = next(iter(views.values())).scope
    columns = [
        [figures.spread(normal, decimals) for normal in view.normals]
        if view.is_proper
        else ["improper"] * len(scope)
        for view in views.values()
    ]
    return Listing(["Variable", *views], list(zip(scope, *columns, strict=True)))


def share_cell(length: float, text: str, standing: str = "exact") -> Node:
    return h.td(".share")[h.span(".state")[bar(length, standing), h.span[text]]]


def joint_table(listing: Listing, standing: str, barred: int | None, fullest: float = 1) -> Node:
    """The column `barred` has bars, which are full at `fullest`. Those before it are states."""
    labels = 1 if barred is None else barred
    among = [sorted({str(cells[column]) for cells in listing.rows}) for column in range(labels)]

    def line(cells: Iterable[str | Quantity]) -> Iterable[Node]:
        for column, cell in enumerate(cells):
            text = cell if isinstance(cell, str) else cell.text
            if column == barred and isinstance(cell, Quantity):
                yield share_cell(cell.value / fullest, text, standing)
            elif column < labels:
                yield h.td(".text")[shrinking(text, among[column])]
            else:
                yield h.td[text]

    titles = (
        h.th(class_={"text": n < labels})[wrapping(title)] for n, title in enumerate(listing.head)
    )
    return h.div(".joint", tabindex="0")[
        h.table(".figures")[
            h.thead[h.tr[titles]], h.tbody[(h.tr[line(cells)] for cells in listing.rows)]
        ]
    ]
