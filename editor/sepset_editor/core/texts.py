"""Text that is placed on a tab's canvas. A document keeps it among its extras."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sepset.model import Document, Point
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.viewport import Bounds, is_coordinate
from sepset_editor.layout import sizes

KEY = "texts"
LINE_HEIGHT = 21
PADDING = 4


class CanvasText(NamedTuple):
    """Its first line has its top left corner `at` that point."""

    tab: str | None
    at: Point
    words: str

    @property
    def lines(self) -> list[str]:
        return self.words.expandtabs(4).splitlines()

    @property
    def bounds(self) -> Bounds:
        (x, y), lines = self.at, self.lines
        width = max((sizes.literal_width(line, sizes.NAME_FONT) for line in lines), default=0)
        height = LINE_HEIGHT * len(lines)
        return Bounds(x - PADDING, y - PADDING, x + width + PADDING, y + height + PADDING)


def texts_of(document: Document) -> Mapping[Item, CanvasText]:
    """An entry that makes no sense is passed over."""
    return _read(stored_texts(document))


def stored_texts(document: Document) -> Mapping[str, Any]:
    stored = document.extras.get(KEY)
    return stored if isinstance(stored, dict) else {}


def texts_on(document: Document, tab: str | None) -> Mapping[Item, CanvasText]:
    return _on(texts_of(document), tab)


@memo
def _read(stored: Mapping[str, Any]) -> dict[Item, CanvasText]:
    texts = {}
    for name, entry in stored.items():
        match entry:
            case {"at": [x, y], "text": str(words)} if is_coordinate(x) and is_coordinate(y):
                if words.strip() and isinstance(tab := entry.get("tab"), str | None):
                    texts[Item("text", name)] = CanvasText(tab, (x, y), words)
    return texts


@memo
def _on(texts: Mapping[Item, CanvasText], tab: str | None) -> dict[Item, CanvasText]:
    return {item: text for item, text in texts.items() if text.tab == tab}
