"""Selecting, hovering, and opening and closing popups."""

from typing import Literal

from sepset_editor.core.commands import CLICKS, command, needs_drawing
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.core.view import Drag, Popup
from sepset_editor.core.viewport import Bounds


@command("click")
def click(session: Session, key: str | None, extend: bool = False) -> None:
    selection = session.view.selection if extend else ()
    item = _owner(key) if extend else Item.parse(key) if key else None
    if item is None:
        session.select(selection)
    elif item.kind in CLICKS:
        CLICKS[item.kind](session, item)
    elif item in selection:
        session.select(other for other in selection if other != item)
    else:
        session.select((*selection, item))


def _owner(key: str | None) -> Item | None:
    """Except to a plain click, a state's bar is part of its variable."""
    item = Item.parse(key) if key else None
    return Item("variable", item.name) if item and item.kind == "state" else item


@command("pick")
def pick(session: Session, key: str, extend: bool = False) -> None:
    """Select from a list, and bring the item into view."""
    item = Item.parse(key)
    click(session, key, extend)
    if not set(session.board.nodes_of(item)) <= set(session.drawing.nodes):
        session.show(focus=())
    session.reveal_items([item])


@command("select-box")
def select_box(
    session: Session, left: float, top: float, right: float, bottom: float, extend: bool
) -> None:
    drawing, box = session.drawing, Bounds(left, top, right, bottom)
    inside = [drawing.board.items[n] for n in drawing.nodes if box.holds(drawing.points[n])]
    inside += [item for item, text in session.texts.items() if box.holds(text.bounds.centre)]
    session.select([*(session.view.selection if extend else ()), *inside])


@command(
    "select-all",
    "Select all",
    menu="Edit",
    order=24,
    keys=("Mod+A",),
    context=("canvas",),
    blocked=needs_drawing,
)
def select_all(session: Session) -> None:
    session.select([*(session.board.items[node] for node in session.drawing.nodes), *session.texts])


@command("hover")
def hover(session: Session, key: str | None = None) -> None:
    session.show(hover=Item.parse(key) if key else None)


@command("drag-over")
def drag_over(
    session: Session, gesture: Literal["connect", "move", "carry"], source: str, target: str | None
) -> None:
    item = Item.parse(source)
    present = item in session.board.index or (gesture == "carry" and session.has(item))
    known = present or item.kind == "new"
    session.show(drag=Drag(gesture, item, Item.parse(target)) if target and known else None)


@command("menu")
def menu(session: Session, name: str) -> None:
    popup = Popup("menu", name)
    session.show(popup=None if session.view.popup == popup else popup)


@command("context-menu")
def context_menu(session: Session, key: str | None, x: float, y: float) -> None:
    item = _owner(key)
    if item not in session.view.selection:
        session.select([item] if item else [])
    session.show(popup=Popup("context", at=(x, y)))


@command("dismiss")
def dismiss(session: Session) -> None:
    session.show(popup=None)


@command("dismiss-notice")
def dismiss_notice(session: Session) -> None:
    session.show(notice=None)


@command("escape", keys=("Escape",))
def escape(session: Session) -> None:
    """Back out of one thing, innermost first."""
    view = session.view
    if view.popup or view.notice:
        session.show(popup=None, notice=None)
    elif view.selection:
        session.select(())
    else:
        session.show(focus=(), stage="")


@command("cancel-job")
def cancel_job(session: Session, name: str) -> None:
    session.jobs.cancel(name)


@command("dismiss-name-field")
def dismiss_name_field(session: Session) -> None:
    if session.view.popup == Popup("rename"):
        session.show(popup=None)


@command("tell")
def tell(session: Session, text: str) -> None:
    session.tell(text)
