"""The controls of a long list: a filter, and a way to turn its pages."""

import htpy as h
from htpy import Node

from sepset_editor.widgets.controls import button, call


def filter_field(label: str, text: str, name: str, placeholder: str = "Filter") -> Node:
    """The command `name` is sent the text as it is typed."""
    return h.input(
        ".field",
        aria_label=label,
        value=text,
        placeholder=placeholder,
        spellcheck="false",
        autocomplete="off",
        data_input=call(name),
    )


def page_from(first: int, size: int, total: int) -> range:
    """The page that starts at `first`, unless all fit on one, or an edit has taken it away."""
    first = first if max(first, size) < total else 0
    return range(first, min(first + size, total))


def page_holding(place: int, size: int, total: int) -> range:
    """Of the pages that start at multiples of `size`, the nearest to this place.

    >>> page_holding(7, 5, 12), page_holding(99, 5, 12), page_holding(3, 5, 0)
    (range(5, 10), range(10, 12), range(0, 0))
    """
    return page_from(max(min(place, total - 1), 0) // size * size, size, total)


def pager(
    noun: str, page: range, size: int, total: int, name: str, place: Node = None, about: str = ""
) -> Node:
    """The command `name` is sent the first place of the page to turn to, and any `about`.

    `place` stands in for the words that say which page this is.
    """
    if len(page) == total:
        return None

    def turn(label: str, symbol: str, first: int, at_end: bool) -> Node:
        blocked = f"There are no {label.lower()} {noun}." if at_end else None
        action = call(name, first, about) if about else call(name, first)
        return button(f"{label} {noun}", action, symbol=symbol, look="icon", blocked=blocked)

    return h.span(".pager")[
        turn("Earlier", "chevron-left", max(page.start - size, 0), page.start == 0),
        place or f"{page.start + 1:,}–{page.stop:,} of {total:,}",
        turn("Later", "chevron-right", page.stop, page.stop == total),
    ]
