"""The marks of the text that users place."""

from collections.abc import Container, Iterator

from sepset_editor.canvas.marks import Box, Grip, Layer, Mark, Text
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Place
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.core.texts import LINE_HEIGHT
from sepset_editor.layout import sizes


def text_marks(session: Session, selected: Container[Item] = ()) -> Iterator[Mark]:
    """A drag lifts marks by the node that they follow, so texts are numbered on from the nodes."""
    written = being_written(session)
    for number, (item, text) in enumerate(session.texts.items(), len(session.board.items)):
        if item == written:
            continue
        left, top, right, bottom = text.bounds
        middle = Place(*text.bounds.centre, number, number)
        box = Box(Layer.HALO, middle, right - left, bottom - top, Ink.NONE)
        yield box._replace(target=item.key, grip=Grip.LOOSE)
        if item in selected:
            ring = box._replace(width=box.width + 14, height=box.height + 4, grip=Grip.SELECTED)
            yield ring._replace(fill=Ink.ACCENT_SOFT, ink=Ink.ACCENT)
        for row, line in enumerate(text.lines):
            # SVG and TeX both drop the spaces that start a line.
            indent = sizes.literal_width(line.removesuffix(line.lstrip()), sizes.NAME_FONT)
            at = Place(*text.at, number, number).shifted(indent, (row + 0.5) * LINE_HEIGHT)
            if words := line.strip():
                yield Text(Layer.NAME, at, words, align="left", literal=True)


def being_written(session: Session) -> Item | None:
    """The text that has a field open in its place. It may not be in the document yet."""
    popup = session.view.popup
    return Item("text", popup.name) if popup and popup.kind == "text" else None
