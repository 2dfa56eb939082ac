"""Tidying, aligning, distributing and nudging."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from sepset.model import Point
from sepset_editor.core.commands import command, needs_drawing
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.edits.basics import place
from sepset_editor.edits.filling import filled_view
from sepset_editor.edits.texts import shift_texts
from sepset_editor.layout.align import Extent, align, distribute

from .dragging import shift_selection

_NUDGE = 10


@command(
    "tidy",
    "Tidy layout",
    menu="Edit",
    order=40,
    keys=("Shift+T",),
    icon="wand-sparkles",
    context=("canvas",),
    blocked=lambda s: needs_drawing(s) if s.board.items else "There is nothing to lay out.",
)
def tidy(session: Session) -> None:
    positions = session.board.tidied(session.document)
    tidied, view = replace(session.document, positions=positions), session.view
    session.edit(filled_view(tidied, view.viewport, [view.tab]), "Tidy layout")
    session.fit()


def _boxes(session: Session) -> dict[Item, Extent]:
    board, points, boxes = session.board, session.drawing.points, {}
    for item in session.view.selection:
        if item in board.index:
            boxes[item] = (*points[board.index[item]], *board.sizes[board.index[item]])
        elif item in session.texts:
            left, top, right, bottom = bounds = session.texts[item].bounds
            boxes[item] = (*bounds.centre, right - left, bottom - top)
    return boxes


def _add_arrangement(
    label: str,
    icon: str,
    fewest: int,
    arrange: Callable[[Mapping[Item, Extent]], dict[Item, Point]],
) -> str:
    name = label.lower().replace(" ", "-")
    reason = f"Select {fewest} or more nodes first."

    @command(name, label, icon=icon, blocked=lambda s: reason if len(_boxes(s)) < fewest else None)
    def run(session: Session) -> None:
        boxes = _boxes(session)
        centres = arrange(boxes)
        moves = {item: (x - boxes[item][0], y - boxes[item][1]) for item, (x, y) in centres.items()}
        session.edit(shift_texts(place(session.document, session.view.tab, centres), moves), label)

    return name


ARRANGEMENTS = [
    _add_arrangement("Align left", "align-start-vertical", 2, partial(align, side="left")),
    _add_arrangement(
        "Align in a column", "align-center-vertical", 2, partial(align, side="centre")
    ),
    _add_arrangement("Align right", "align-end-vertical", 2, partial(align, side="right")),
    _add_arrangement("Align top", "align-start-horizontal", 2, partial(align, side="top")),
    _add_arrangement("Align in a row", "align-center-horizontal", 2, partial(align, side="middle")),
    _add_arrangement("Align bottom", "align-end-horizontal", 2, partial(align, side="bottom")),
    _add_arrangement(
        "Distribute across", "align-horizontal-distribute-center", 3, partial(distribute, axis="x")
    ),
    _add_arrangement(
        "Distribute down", "align-vertical-distribute-center", 3, partial(distribute, axis="y")
    ),
]


def _nudge(right: int, down: int, session: Session) -> None:
    keys = "".join(item.key for item in session.view.selection)
    shift_selection(session, right * _NUDGE, down * _NUDGE, gesture=f"nudge{keys}")


for _way, _step in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}.items():
    command(f"nudge-{_way.lower()}", keys=(f"Alt+Arrow{_way}",))(partial(_nudge, *_step))
