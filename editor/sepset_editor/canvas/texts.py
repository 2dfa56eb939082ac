"""The marks of the text that users place."""

import re
from collections.abc import Container, Iterator

from sepset_editor.canvas.marks import Box, Grip, Layer, Mark, Text
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import DETAIL_SCALE, Place
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.core.texts import LINE_HEIGHT
from sepset_editor.layout import sizes


def text_marks(session: Session, selected: Container[Item] = ()) -> Iterator[Mark]:
    """A drag lifts marks by the node that they follow, so texts are numbered on from the nodes."""
    layer, scale = Layer.NAME, session.view.viewport.scale
    growth = zoom = session.placing.text_zoom
    if scale < DETAIL_SCALE:
        # From afar it is a caption, as the names are.
        layer, zoom = Layer.CAPTION, 1
        growth = layer.value.size / scale / sizes.NAME_FONT
    for number, (item, text) in enumerate(session.texts.items(), len(session.board.items)):
        if item == being_written(session):
            continue
        left, top, right, bottom = bounds = text.bounds
        middle = Place(*bounds.centre, number, number)
        box = Box(Layer.HALO, middle, (right - left) * growth, (bottom - top) * growth, Ink.NONE)
        yield box._replace(target=item.key, grip=Grip.LOOSE)
        if item in selected:
            ring = box._replace(width=box.width + 14, height=box.height + 4, grip=Grip.SELECTED)
            yield ring._replace(fill=Ink.ACCENT_SOFT, ink=Ink.ACCENT)
        for row, line in enumerate(text.lines):
            # SVG and TeX keep only single spaces between words.
            for words in re.finditer(r"\S+(?:\s\S+)*", line):
                indent = sizes.literal_width(line[: words.start()], sizes.NAME_FONT)
                x, y = text.at[0] + indent, text.at[1] + (row + 0.5) * LINE_HEIGHT
                at = middle.shifted((x - middle.x) * growth, (y - middle.y) * growth)
                yield Text(layer, at, words[0], align="left", literal=True, zoom=zoom)


def being_written(session: Session) -> Item | None:
    """The text that has a field open in its place. It may not be in the document yet."""
    popup = session.view.popup
    return Item("text", popup.name) if popup and popup.kind == "text" else None
