"""A page that carries a document."""

from sepset_editor.page.assembly import DOCUMENT_SLOT, embedded


def with_document(page, name, content):
    """`page`, opening with the file that has this name and content."""
    filled = DOCUMENT_SLOT.format(embedded(name, content))
    return page.replace(DOCUMENT_SLOT.format("null"), filled, 1)
