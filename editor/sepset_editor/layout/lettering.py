"""How a name's subscripts are set, on the canvas and in every export."""

from functools import lru_cache

from sepset.text.lettering import lettering

INDEX_SIZE, INDEX_DROP = 0.74, 0.22
"""A subscript's size, and how far its baseline lies below its letter's, in ems."""


@lru_cache(maxsize=1 << 15)
def runs(text: str) -> tuple[str, ...]:
    """What stands on the line and what stands below it, by turns.

    >>> runs("A, x1, y2"), runs("rain")
    (('A, x', '1', ', y', '2'), ('rain',))
    """
    found = [""]
    for part in lettering(text):
        found[-1] += part.text
        found += [part.subscript, ""] if part.subscript else []
    return tuple(found[:-1] if len(found) > 1 and not found[-1] else found)
