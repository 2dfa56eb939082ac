"""The theme, presentation mode and which panels are open. The page keeps them between visits."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from sepset_editor.core.commands import command
from sepset_editor.core.session import Session, lasting

_OPPOSITES = {"light": "dark", "dark": "light", "open": "closed", "closed": "open"}


@lasting
class Appearance(NamedTuple):
    """How the page is laid out and coloured.

    Each field is a data attribute of the page's root, which the style sheets read.
    """

    theme: str = "light"
    sidebar: str = "open"
    panel: str = "open"
    presentation: str = "closed"


@lasting
class Keyboard(NamedTuple):
    apple: bool = False


@command("appearance")
def appearance(session: Session, look: Mapping[str, str]) -> None:
    known = {k: v for k, v in look.items() if k in Appearance._fields and v in _OPPOSITES}
    changed = session.part(Appearance)._replace(**known)
    session.keep(changed)
    viewport = session.view.viewport._replace(presenting=changed.presentation == "open")
    session.show(viewport=viewport)
    session.emit("appearance", changed._asdict())


def focus_in(session: Session, panel: Literal["sidebar", "panel"], selector: str) -> None:
    """Give the keys to a control, first opening the panel that would hide it."""
    # Presenting hides the sidebar, whether it is open or not.
    appearance(
        session, {panel: "open"} | ({"presentation": "closed"} if panel == "sidebar" else {})
    )
    session.emit("focus", selector)


@command("keyboard")
def keyboard(session: Session, apple: bool) -> None:
    session.keep(Keyboard(apple))


def _add_toggle(field: str, label: str, order: int, chord: str, icon: str) -> None:
    def current(session: Session) -> str:
        return str(getattr(session.part(Appearance), field))

    @command(
        f"toggle-{field}",
        label,
        menu="View",
        order=order,
        keys=(chord,),
        icon=icon,
        checked=lambda session: current(session) in ("dark", "open"),
    )
    def toggle(session: Session) -> None:
        appearance(session, {field: _OPPOSITES[current(session)]})
        if field == "presentation":
            session.frame(session.view.held_window())


_add_toggle("sidebar", "Outline", 30, "O", "panel-left")
_add_toggle("panel", "Inspector", 31, "I", "panel-right")
_add_toggle("theme", "Dark theme", 32, "D", "moon")
_add_toggle("presentation", "Presentation mode", 33, "P", "presentation")
