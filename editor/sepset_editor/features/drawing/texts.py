"""Writing on the canvas."""

import math
from collections.abc import Sequence
from itertools import product

import htpy as h
from htpy import Node

from sepset.model import Document, Point
from sepset_editor.canvas.marks import Mark
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.texts import being_written, text_marks
from sepset_editor.core.board import tabs_of
from sepset_editor.core.commands import command
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session, amendment
from sepset_editor.core.texts import LINE_HEIGHT, CanvasText, texts_of
from sepset_editor.core.trail import followed
from sepset_editor.core.view import Popup
from sepset_editor.edits.texts import free_items, with_texts
from sepset_editor.layout.sizes import NAME_FONT
from sepset_editor.widgets.controls import call, section
from sepset_editor.widgets.slots import fills, inspects

_USUAL_WIDTH = 160


def start_text(session: Session, at: Point | None) -> None:
    """It joins the document only once it says something."""
    at = at or _emptiest_spot(session)
    item = next(free_items(session.document))
    session.show(selection=(), popup=Popup("text", item.name, (at[0], at[1] - LINE_HEIGHT / 2)))


def _emptiest_spot(session: Session) -> Point:
    """Of those on the screen that nothing floats over. A text grows to the right of it."""
    left, top, right, bottom = session.view.viewport.bounds()
    points = session.drawing.points
    taken = [*points, *(text.bounds.centre for text in session.texts.values())]
    # The inside of a loop is far from any node, but its edges' labels need it.
    for link in session.drawing.links:
        (x0, y0), (x1, y1) = points[link.one], points[link.other]
        taken.append(((x0 + x1) / 2, (y0 + y1) / 2))
    spots = [
        (left + (right - left) * across, top + (bottom - top) * down)
        for down, across in product((0.25, 0.4, 0.55, 0.7), (0.06, 0.35, 0.65))
    ]

    def clearance(spot: Point) -> float:
        middle = spot[0] + _USUAL_WIDTH / 2, spot[1]
        return min((math.dist(middle, point) for point in taken), default=0)

    return max(spots, key=clearance)


def edit_text(session: Session, item: Item) -> None:
    session.reveal_items([item])
    session.show(popup=Popup("text", item.name, session.texts[item].at))


@command("write-text")
def write_text(session: Session, name: str, tab: str | None, at: Point, words: str) -> None:
    """The call says where a new text goes, so that a reload in mid-typing can still enter it."""
    item, texts = Item("text", name), texts_of(session.document)
    text = texts.get(item, CanvasText(tab, at, ""))._replace(words=words.rstrip())
    if text.words or item in texts:
        label = "Add text" if item not in texts else "Edit text" if text.words else "Delete text"
        session.edit(with_texts(session.document, {**texts, item: text}), label, select=[item])


@command("finish-text")
def finish_text(session: Session, name: str) -> None:
    if being_written(session) == Item("text", name):
        session.show(popup=None)


@amendment
def stay_with_the_tab(session: Session, edited: Document) -> Document:
    texts, deleted = {}, {*tabs_of(session.model)} - {*tabs_of(edited.model)}
    for item, text in texts_of(edited).items():
        tab = text.tab and followed(edited, Item("graph", text.tab)).name
        if tab not in deleted:
            texts[item] = text._replace(tab=tab)
    return with_texts(edited, texts)


@painter(26)
def texts(session: Session) -> Sequence[Mark]:
    return list(text_marks(session, session.view.selection))


@fills("overlay", 60)
def field_on_the_canvas(session: Session) -> Node:
    view, item = session.view, being_written(session)
    if not (item and view.popup) or view.stage:
        return None
    text = session.texts.get(item, CanvasText(view.tab, view.popup.at, ""))
    (x, y), size = view.viewport.on_screen(text.at), NAME_FONT * max(view.viewport.scale, 0.8)
    return _field(
        item,
        text,
        id=f"text-field-{item.name}",
        class_="text-field",
        aria_label="Text on the canvas",
        placeholder="Type, then Esc",
        wrap="off",
        style=f"--x:{x:.0f}px;--y:{y:.0f}px;font-size:{size:.2f}px",
        data_popup="",
        data_autofocus="end",
        data_done=call("finish-text", item.name),
    )


@inspects("text", 10)
def field_in_the_inspector(session: Session, item: Item) -> Node:
    return section("Words", _field(item, session.texts[item], class_="field", aria_label="Words"))


def _field(item: Item, text: CanvasText, **attributes: str) -> Node:
    action = call("write-text", item.name, text.tab, text.at)
    # HTML drops a first line break, which would otherwise be the text's own.
    return h.textarea(data_change=action, data_keeps="", **attributes)["\n" + text.words]
