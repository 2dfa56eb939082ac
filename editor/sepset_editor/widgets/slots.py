"""Named places on the page, and the fragments of HTML that fill them.

Each of `REGIONS` is an element of the page shell. Fragments make further slots inside those:
"status" in the header, "canvas.top", "canvas.bottom" and "canvas.corner" over the canvas,
"guide.glance" under a phone's notes, "inspector.KIND" for the selected item, "dock.NAME" for a tab
and "dialog.NAME" for a dialog.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import TypeAlias

from htpy import Node

from sepset_editor.core.cover import covering
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session

REGIONS = (
    *("header", "tabs", "overlay", "guide", "inspector", "dock", "transport", "popup"),
    *("tools", "variables", "factors", "clusters", "edges"),
)

Fragment: TypeAlias = Callable[[Session], Node]

_FRAGMENTS: defaultdict[str, list[tuple[int, Fragment]]] = defaultdict(list)


def fills(slot: str, order: int = 50) -> Callable[[Fragment], Fragment]:
    """A fragment runs on every frame in which its slot shows, and returns None to stay out."""

    def enter(fragment: Fragment) -> Fragment:
        _FRAGMENTS[slot].append((order, fragment))
        _FRAGMENTS[slot].sort(key=lambda entry: entry[0])
        return fragment

    return enter


def inspects(kind: str, order: int) -> Callable[[Callable[[Session, Item], Node]], Fragment]:
    """Fill the inspector of one kind of item. The fragment is also given the selected item."""
    enter = fills(f"inspector.{kind}", order)
    return lambda fragment: enter(
        wraps(fragment)(lambda session: session.subject and fragment(session, session.subject))
    )


def filled(session: Session, slot: str) -> list[Node]:
    fragments = fragments_of(session, slot)
    return [node for fragment in fragments if (node := fragment(session)) is not None]


def fragments_of(session: Session, slot: str) -> list[Fragment]:
    return [fragment for _, fragment in _FRAGMENTS[slot] if not covering(session, fragment)]
