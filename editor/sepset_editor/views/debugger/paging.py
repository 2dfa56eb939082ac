"""The controls of a long list: a filter, and a way to turn its pages."""

import htpy as h
from htpy import Node

from sepset_editor.views.controls import button, call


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


def pager(name: str, page: int, size: int, total: int) -> Node:
    """The command `name` is sent the page to turn to, counting from 0."""

    def turn(label: str, symbol: str, to: int) -> Node:
        blocked = None if 0 <= to * size < total else "There are no more."
        return button(label, call(name, to), symbol=symbol, look="icon", blocked=blocked)

    if total <= size:
        return None
    return [
        h.span(".label")[f"{page * size + 1:,}–{min((page + 1) * size, total):,} of {total:,}"],
        turn("Previous page", "chevron-left", page - 1),
        turn("Next page", "chevron-right", page + 1),
    ]
