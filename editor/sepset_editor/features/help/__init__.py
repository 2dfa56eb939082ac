"""The command palette, the manual, the sheet of shortcuts, and the licences."""

from itertools import groupby

import htpy as h
from htpy import Node

from sepset_editor.core.commands import command, offered
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import chord_text, dialog
from sepset_editor.widgets.slots import fills

from . import manual, palette

_GESTURES = {
    "Add a node": "Double-click",
    "Connect": "Drag from a rim",
    "Select several": "Drag, or Shift+click",
    "Pan": "Space+drag, two fingers",
    "Zoom": "Wheel, pinch",
    "Move without snapping": "Alt+drag",
    "Nudge": "Alt+arrows",
    "Cancel": "Esc",
}
_TABLE_KEYS = {
    "Next cell": "Tab, Enter, arrows",
    "Select a range": "Shift+arrows",
    "Fill the range": "Mod+Enter",
    "Edit in place": "F2",
    "Set to zero": "Delete",
    "Leave the table": "Esc",
}


@command("shortcuts", "Shortcuts", menu="Help", order=1, keys=("?",), icon="keyboard")
def open_shortcuts(session: Session) -> None:
    session.show(popup=Popup("dialog", "shortcuts"))


@fills("dialog.shortcuts")
def shortcuts(session: Session) -> Node:
    keyed = (entry for entry in offered() if entry.keys)
    groups = {"Canvas": _GESTURES, "Tables": _TABLE_KEYS}
    for title, entries in groupby(keyed, key=lambda entry: entry.menu):
        groups[title or "More"] = {entry.label: entry.keys[0] for entry in entries}
    sheets = (
        h.section[
            h.h3[title],
            h.dl[
                ([h.dt[what], h.dd[h.kbd[chord_text(session, how)]]] for what, how in rows.items())
            ],
        ]
        for title, rows in groups.items()
    )
    return dialog("Shortcuts", h.div(".shortcuts")[sheets], size="wide")


@command("licences", "Third-party licences", menu="Help", order=20, icon="scale")
def open_licences(session: Session) -> None:
    session.show(popup=Popup("dialog", "licences"))
    session.emit("show-licences")


@fills("dialog.licences")
def licences(session: Session) -> Node:
    return dialog("Third-party licences", h.div("#licence-texts"), size="wide")
