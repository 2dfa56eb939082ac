"""The camera, while a stage has taken over the canvas."""

from collections.abc import Callable
from typing import NamedTuple

from sepset_editor.core.session import Session
from sepset_editor.core.viewport import Bounds


class Framed(NamedTuple):
    """The `subject` that a stage last pointed a tab's camera at."""

    stage: str = ""
    tab: str | None = None
    subject: object = None
    canvas: tuple[float, float] = (0, 0)


def keep_framed(
    session: Session, stage: str, shown: Callable[[Session], tuple[object, Bounds | None]]
) -> None:
    """Nothing hidden stays selected, and fitting the view means fitting what is `shown`.

    That is a subject, which is fitted anew when it is another object or the canvas is resized,
    and its box.
    """
    view, framed = session.view, session.part(Framed)
    if view.stage == stage:
        subject, box = shown(session)
        canvas = view.viewport.width, view.viewport.height
        is_same = subject is framed.subject and canvas == framed.canvas
        if box and (view.selection or view.tab not in view.cameras or not is_same):
            session.keep(Framed(stage, view.tab, subject, canvas))
            session.select(())
            session.look(view.viewport.fitting(box))
    elif framed.stage == stage:
        unframe(session)


def unframe(session: Session) -> None:
    """Take the camera back from whichever stage had it."""
    view, framed = session.view, session.part(Framed)
    if framed.stage:
        session.keep(Framed())
        session.show(cameras={tab: at for tab, at in view.cameras.items() if tab != framed.tab})
        if view.tab == framed.tab:
            session.fit()
