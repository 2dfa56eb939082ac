"""Edits of the text on the canvas."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from sepset.model import Document, Point
from sepset_editor.core.items import Item
from sepset_editor.core.texts import KEY, CanvasText, stored_texts, texts_of
from sepset_editor.edits.basics import with_extra, without


def with_texts(document: Document, texts: Mapping[Item, CanvasText]) -> Document:
    """With these in place of all that it has. Blank ones go, and what was never read stays."""
    before = texts_of(document)
    if texts == before:
        return document
    written: dict[str, Any] = dict(stored_texts(document))
    for item, (tab, (x, y), words) in texts.items():
        fields = {"tab": tab, "at": [round(x, 1), round(y, 1)], "text": words}
        written[item.name] = written.get(item.name, {}) | fields
    said = {item for item, text in texts.items() if text.words.strip()}
    gone = {item.name for item in (*before, *texts) if item not in said}
    return with_extra(document, KEY, without(written, gone))


def free_items(document: Document) -> Iterator[Item]:
    names = (f"t{number}" for number in count(1))
    return (Item("text", name) for name in names if name not in stored_texts(document))


def add_copies(
    document: Document, originals: Iterable[CanvasText], tab: str | None, offset: Point = (0, 0)
) -> tuple[Document, list[Item]]:
    copies = (_shifted(text, offset)._replace(tab=tab) for text in originals)
    added = dict(zip(free_items(document), copies, strict=False))
    return with_texts(document, {**texts_of(document), **added}), list(added)


def shift_texts(document: Document, offsets: Mapping[Item, Point]) -> Document:
    texts = texts_of(document)
    moved = {item: _shifted(texts[item], by) for item, by in offsets.items() if item in texts}
    return with_texts(document, {**texts, **moved})


def without_texts(document: Document, items: Iterable[Item]) -> Document:
    gone = set(items)
    return with_texts(
        document, {i: text for i, text in texts_of(document).items() if i not in gone}
    )


def _shifted(text: CanvasText, offset: Point) -> CanvasText:
    return text._replace(at=(text.at[0] + offset[0], text.at[1] + offset[1]))
