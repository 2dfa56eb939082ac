"""Edits of the text on the canvas."""

from collections.abc import Iterable, Mapping

from sepset.model import Document, Json, Point
from sepset.model.names import numbered_name
from sepset_editor.core.items import Item
from sepset_editor.core.texts import KEY, CanvasText, texts_of
from sepset_editor.edits.basics import with_extra


def with_texts(document: Document, texts: Mapping[Item, CanvasText]) -> Document:
    """With these in place of all that it has. Blank ones go."""
    if texts == texts_of(document):
        return document
    written: dict[str, Json] = {
        item.name: {"tab": tab, "at": [round(x, 1), round(y, 1)], "text": words}
        for item, (tab, (x, y), words) in texts.items()
        if words.strip()
    }
    return with_extra(document, KEY, written)


def free_item(taken: Iterable[Item]) -> Item:
    return Item("text", numbered_name("t", {item.name for item in taken}))


def add_copies(
    document: Document, originals: Iterable[CanvasText], tab: str | None, offset: Point = (0, 0)
) -> tuple[Document, list[Item]]:
    texts, added = dict(texts_of(document)), []
    for text in originals:
        added.append(free_item(texts))
        texts[added[-1]] = _shifted(text, offset)._replace(tab=tab)
    return with_texts(document, texts), added


def shift_texts(document: Document, items: Iterable[Item], offset: Point) -> Document:
    texts = texts_of(document)
    moved = {item: _shifted(texts[item], offset) for item in items if item in texts}
    return with_texts(document, {**texts, **moved})


def without_texts(document: Document, items: Iterable[Item]) -> Document:
    gone = set(items)
    return with_texts(
        document, {i: text for i, text in texts_of(document).items() if i not in gone}
    )


def _shifted(text: CanvasText, offset: Point) -> CanvasText:
    return text._replace(at=(text.at[0] + offset[0], text.at[1] + offset[1]))
