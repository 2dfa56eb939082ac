"""How the document is being looked at. None of this is undoable, or part of the model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from sepset.model import Point
from sepset_editor.core.changes import Change
from sepset_editor.core.items import Item
from sepset_editor.core.viewport import Bounds, Viewport


class Popup(NamedTuple):
    """The one thing that Escape or a click elsewhere closes: a menu, a dialog or a field."""

    kind: Literal["menu", "context", "dialog", "rename", "text"]
    name: str = ""
    at: Point = (0, 0)


NoticeTone: TypeAlias = Literal["info", "error", "loss"]
"""A loss is what the last edit could not keep, and comes with Undo."""


class Notice(NamedTuple):
    text: str
    tone: NoticeTone = "info"


class Drag(NamedTuple):
    """A drag in progress that is over a node, so that its outcome can be previewed."""

    gesture: Literal["connect", "move", "carry"]
    source: Item
    target: Item


@dataclass(frozen=True)
class View:
    """What is on show, selected and open.

    `tab` is a drawn graph's name, None for the factor graph, or `NETWORK`. `stage` names a task
    that takes over the canvas, such as triangulation. `cameras` holds the viewport of each tab
    that the user has panned or zoomed. `window` is the part that a scene last asked for.
    A worked solution's figure has no `beliefs` beside its variables.
    """

    tab: str | None = None
    stage: str = ""
    selection: tuple[Item, ...] = ()
    hover: Item | None = None
    drag: Drag | None = None
    focus: tuple[Item, ...] = ()
    viewport: Viewport = field(default_factory=Viewport)
    cameras: Mapping[str | None, Viewport] = field(default_factory=dict)
    window: Bounds | None = None
    dock: str = "Problems"
    popup: Popup | None = None
    notice: Notice | None = None
    beliefs: bool = True

    def held_window(self) -> Bounds | None:
        """The `window`, unless the camera has moved since."""
        is_held = self.window and self.viewport.showing(self.window) == self.viewport
        return self.window if is_held else None

    def after(self, change: Change) -> "View":
        return replace(
            self,
            tab=change.tab(self.tab),
            selection=tuple(change.item(self.tab, item) for item in self.selection),
            focus=tuple(change.item(self.tab, item) for item in self.focus),
            cameras={change.tab(tab): camera for tab, camera in self.cameras.items()},
            hover=None,
            drag=None,
            # A loss comes with Undo, which would now undo something else.
            notice=None if self.notice and self.notice.tone == "loss" else self.notice,
        )
