"""The pieces that derivations and exercises are set in: numbers, formulas and small tables."""

from collections.abc import Iterable, Sequence
from html import escape

import htpy as h
from htpy import Node
from markupsafe import Markup

from sepset.explain.figures import write_exp
from sepset_editor.typeset.formulas import mathml
from sepset_editor.typeset.notation import Line
from sepset_editor.views.controls import button, call

SCALES = {"normalised": "Normalised", "unnormalised": "Unnormalised", "log": "Log"}


def numeral(log: float, scale: str) -> str:
    """exp(log), or on the log scale the log itself.

    >>> numeral(9.421006, "unnormalised"), numeral(-2000, "normalised"), numeral(-2, "log")
    ('12345', '2.577e−869', '−2')
    """
    if scale == "log":
        return _tidy(f"{round(log, 4) + 0.0:.12g}")
    return _tidy(write_exp(log, 4 if scale == "normalised" else 6))


def real(value: float) -> str:
    return _tidy(f"{value + 0.0:.5g}")


def _tidy(number: str) -> str:
    short = number.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return short.replace("-", "−").replace("inf", "∞")


def formula_line(line: Line, look: str = "") -> Node:
    return h.p(class_=f"formula {look}")[Markup("".join(map(mathml, line)))]


def table_row(heads: Iterable[str], cells: Iterable[str] = (), look: str = "") -> Markup:
    """Written directly, as an element for each of hundreds of cells would slow every step."""
    parts = [f"<th>{escape(head)}</th>" if head else "<td></td>" for head in heads]
    parts += [f"<td>{escape(cell)}</td>" for cell in cells]
    return Markup(f'<tr class="{escape(look)}">{"".join(parts)}</tr>')


def page_of(first: int, size: int, total: int) -> range:
    """The page that starts at `first`, unless all fit on one, or an edit has taken it away."""
    first = first if max(first, size) < total else 0
    return range(first, min(first + size, total))


def pager(noun: str, page: range, size: int, total: int, action: str) -> Node:
    """The command `action` is sent the first of the next page."""
    if len(page) == total:
        return None

    def turn(label: str, symbol: str, first: int, at_end: bool) -> Node:
        blocked = f"There are no {label.lower()} {noun}." if at_end else None
        return button(
            f"{label} {noun}", call(action, first), symbol=symbol, look="icon", blocked=blocked
        )

    return h.span(".pager")[
        turn("Earlier", "chevron-left", max(page.start - size, 0), page.start == 0),
        f"{page.start + 1:,}–{page.stop:,} of {total:,}",
        turn("Later", "chevron-right", page.stop, page.stop == total),
    ]


def closer(name: str) -> Node:
    return button("Close", call(name), symbol="x", look="icon")


def commas(names: Sequence[str]) -> str:
    return ", ".join(names)
