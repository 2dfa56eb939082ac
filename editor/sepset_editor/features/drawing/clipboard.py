"""Copying and pasting parts of a drawing, through the system's clipboard as a native file."""

from typing import NamedTuple

from sepset.formats import native
from sepset.model import Document, Point
from sepset_editor import layout
from sepset_editor.core.commands import command, needs_drawing, perform, selected_table
from sepset_editor.core.items import NODE_KINDS, Item
from sepset_editor.core.session import Session, transient
from sepset_editor.edits import clips
from sepset_editor.edits.removal import remove

_STEP = 70
_COPIED = (*NODE_KINDS, "text")


@transient
class _Cutting(NamedTuple):
    items: tuple[Item, ...] = ()


def _needs_nodes(session: Session) -> str | None:
    has_nodes = any(item.kind in _COPIED for item in session.view.selection)
    return None if has_nodes else "Select some nodes first."


def _clip(session: Session) -> Document:
    return clips.clip(session.document, session.board, session.view.selection)


_DETAILS = {"menu": "Edit", "context": (*_COPIED, "many"), "blocked": _needs_nodes}


@command("cut", "Cut", order=10, keys=("Mod+X",), icon="scissors", **_DETAILS)
def cut(session: Session) -> None:
    """The nodes stay until the page says that the clipboard has them."""
    session.keep(_Cutting(session.view.selection))
    session.emit("copy", native.dumps(_clip(session)), ["finish-cut"])


@command("finish-cut")
def finish_cut(session: Session) -> None:
    items = session.part(_Cutting).items
    session.keep(_Cutting())
    if items:
        session.edit(remove(session.document, session.view.tab, items), "Cut")
    else:
        session.tell("Copied, but not cut: the drawing changed meanwhile.")


@command("copy", "Copy", order=11, keys=("Mod+C",), icon="copy", **_DETAILS)
def copy(session: Session) -> None:
    session.emit("copy", native.dumps(_clip(session)))


@command(
    "read-clipboard",
    "Paste",
    menu="Edit",
    order=12,
    keys=("Mod+V",),
    icon="clipboard",
    context=("canvas",),
    blocked=needs_drawing,
)
def read_clipboard(session: Session) -> None:
    session.emit("read-clipboard")


@command("paste", blocked=needs_drawing)
def paste(session: Session, text: str) -> None:
    if text.lstrip().startswith("{"):
        _insert(session, layout.complete(native.loads(text)), "Paste")
    elif table := selected_table(session):
        perform(session, "grid-paste", table.name, text)
    else:
        session.tell("Copy some nodes first, or select a factor to paste numbers into its table.")


@command("duplicate", "Duplicate", order=13, keys=("Mod+D",), icon="copy-plus", **_DETAILS)
def duplicate(session: Session) -> None:
    _insert(session, _clip(session), "Duplicate")


def _insert(session: Session, clip: Document, label: str) -> None:
    offset = _clear_offset(session, clips.clip_points(clip, session.view.tab))
    document, tab, items = clips.paste(session.document, session.view.tab, clip, offset)
    session.edit(document, label, tab=tab, select=items)
    session.reveal_items(items)


def _clear_offset(session: Session, points: list[Point]) -> Point:
    """The least shift down and to the right that puts no node onto another."""
    present = [*session.drawing.points, *(text.at for text in session.texts.values())]
    taken = {(round(x / _STEP), round(y / _STEP)) for x, y in present}
    crowded = {(i + di, j + dj) for i, j in taken for di in (-1, 0, 1) for dj in (-1, 0, 1)}
    cells = [(round(x / _STEP), round(y / _STEP)) for x, y in points]
    steps = 0
    while any((i + steps // 4, j + steps) in crowded for i, j in cells):
        steps += 1
    return steps // 4 * _STEP, steps * _STEP
