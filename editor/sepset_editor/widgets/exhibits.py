"""What a feature offers for export: its tables, charts and pictures, as they stand on screen."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from htpy import Node

from sepset_editor.canvas.marks import Mark
from sepset_editor.core.session import Session
from sepset_editor.widgets.charts import Chart
from sepset_editor.widgets.controls import button, call


class Quantity(NamedTuple):
    """A number as the screen shows it, and in full for a spreadsheet."""

    text: str
    value: float


class Listing(NamedTuple):
    """A table. Its strings are users' text. `notes` say how far its numbers can be trusted."""

    head: Sequence[str]
    rows: Sequence[Sequence[str | Quantity]]
    notes: Sequence[str] = ()


class Picture(NamedTuple):
    """Marks in any place, of about the canvas's size."""

    marks: Sequence[Mark]


class Exhibit(NamedTuple):
    """Its `title` is short, and unlike that of any other."""

    title: str
    content: Listing | Chart | Picture


Exhibitor: TypeAlias = Callable[[Session], Iterable[Exhibit]]

_EXHIBITORS: list[Exhibitor] = []


def exhibits(exhibitor: Exhibitor) -> Exhibitor:
    """Enter a function that yields what is on show and finished. It only reads the session."""
    _EXHIBITORS.append(exhibitor)
    return exhibitor


def exhibits_of(session: Session) -> list[Exhibit]:
    return [exhibit for exhibitor in _EXHIBITORS for exhibit in exhibitor(session)]


def export_button(title: str) -> Node:
    """Opens the Export dialog at the exhibit of that title."""
    return button(f"Export “{title}”…", call("export", title), symbol="share", look="icon")
