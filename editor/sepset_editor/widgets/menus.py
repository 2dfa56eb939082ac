"""Menus of commands, and the one popup that may be open."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import htpy as h
from htpy import Node

from sepset_editor.core.commands import Command
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import button, call, chord_text, flag, icon, rendered
from sepset_editor.widgets.slots import filled, fills

_ANCHOR = h.div(".menu-anchor", data_popup="")


def menu(session: Session, title: str, commands: Sequence[Command], *first: Node) -> Node:
    groups = [
        [command_entry(session, entry) for entry in group]
        for _, group in groupby(commands, key=lambda entry: (entry.menu, entry.order // 10))
    ]
    return h.div(".menu", role="menu", aria_label=title, tabindex="-1", data_autofocus="")[
        (h.div(role="group")[group] for group in (first, *groups) if group)
    ]


def menu_button(session: Session, title: str, opened: Callable[[], Node], **options: Any) -> Node:
    """A button under which `opened()` drops down. `options` are those of `button`."""
    if session.view.popup == Popup("menu", title):
        return _ANCHOR[_opener(title, True, **options), opened()]
    return _closed_menu(title, **options)


@lru_cache(maxsize=32)
def _closed_menu(title: str, **options: Any) -> Node:
    return rendered(_ANCHOR[_opener(title, False, **options)])


def _opener(title: str, is_open: bool, **options: Any) -> Node:
    return button(
        title,
        call("menu", title),
        aria_haspopup="menu",
        aria_expanded=flag(is_open),
        data_repeats=False,
        **options,
    )


def menu_entry(
    label: str, action: str, symbol: str = "", chord: str = "", **attributes: Any
) -> Node:
    return h.button(
        {"role": "menuitem"}, type="button", tabindex="-1", data_click=action, **attributes
    )[icon(symbol), h.span[label], h.kbd(aria_hidden="true")[chord] if chord else None]


def command_entry(session: Session, entry: Command) -> Node:
    reason = entry.blocked(session)
    checked = entry.checked(session) if entry.checked else None
    return menu_entry(
        entry.label,
        call(entry.name),
        "check" if checked else entry.icon,
        chord_text(session, entry.keys[0]) if entry.keys else "",
        role="menuitem" if checked is None else "menuitemcheckbox",
        aria_checked=None if checked is None else flag(checked),
        aria_disabled="true" if reason else None,
        title=reason,
    )


@fills("popup")
def open_dialog(session: Session) -> Node:
    popup = session.view.popup
    return filled(session, f"dialog.{popup.name}") if popup and popup.kind == "dialog" else None
