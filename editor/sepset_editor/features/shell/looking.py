"""Panning, zooming and focusing."""

from sepset_editor.core.board import tabs_of
from sepset_editor.core.commands import command, needs_selection
from sepset_editor.core.session import Session

_ZOOM_STEP = 1.25


@command("resized")
def resized(session: Session, width: float, height: float) -> None:
    """A drawing that was wholly in view stays so, and so does a scene's window."""
    before, box = session.view.viewport, session.extent()
    window, was_fitted = session.view.held_window(), session.window() is None
    after = before._replace(width=width, height=height)
    session.show(viewport=after)
    cropped = box and before.bounds().contains(box) and not after.bounds().contains(box)
    if window or cropped or was_fitted:
        session.frame(window)


@command("overlaid")
def overlaid(session: Session, top: float, bottom: float) -> None:
    """A fitted drawing gets out from under a note, but never in the middle of a run."""
    view, box = session.view, session.extent()
    session.show(viewport=view.viewport._replace(overlaid=(top, bottom)))
    if box and view.tab not in view.cameras and not session.runner.position(view.tab).step:
        highest, lowest = (view.viewport.on_screen(corner)[1] for corner in (box[:2], box[2:]))
        if highest < top or lowest > view.viewport.height - bottom:
            session.fit()


@command("looked")
def looked(session: Session, x: float, y: float, scale: float) -> None:
    """The page has moved its camera already, so it is not told to."""
    view = session.view
    viewport = view.viewport._replace(x=x, y=y, scale=scale)
    session.show(viewport=viewport, cameras={**view.cameras, view.tab: viewport})


@command("zoom-in", "Zoom in", menu="View", keys=("+", "="), icon="plus")
def zoom_in(session: Session) -> None:
    session.look(session.view.viewport.zoomed(_ZOOM_STEP))


@command("zoom-out", "Zoom out", menu="View", order=1, keys=("-",), icon="minus")
def zoom_out(session: Session) -> None:
    session.look(session.view.viewport.zoomed(1 / _ZOOM_STEP))


@command("zoom-reset", "Actual size", menu="View", order=2, keys=("0",))
def zoom_reset(session: Session) -> None:
    session.look(session.view.viewport._replace(scale=1))


@command("fit", "Fit", menu="View", order=3, keys=("1",), icon="maximize", context=("canvas",))
def fit(session: Session) -> None:
    session.fit()


@command(
    "focus",
    "Focus on neighbourhood",
    menu="View",
    order=11,
    keys=("N",),
    icon="focus",
    context=("variable", "factor", "cluster"),
    blocked=lambda session: None if session.view.focus else needs_selection(session),
    checked=lambda session: bool(session.view.focus),
)
def focus(session: Session) -> None:
    view = session.view
    session.show(focus=() if view.focus == view.selection else view.selection)
    session.fit()


@command("show-all")
def show_all(session: Session) -> None:
    session.show(focus=())
    session.fit()


@command("tab")
def tab(session: Session, name: str | None) -> None:
    session.show(popup=None)
    if name != session.view.tab or session.view.stage:
        session.open_tab(name)


@command("next-tab", "Next graph", menu="View", order=20, keys=("]",))
def next_tab(session: Session, step: int = 1) -> None:
    tabs = tabs_of(session.model)
    session.open_tab(tabs[(tabs.index(session.view.tab) + step) % len(tabs)])


@command("previous-tab", "Previous graph", menu="View", order=21, keys=("[",))
def previous_tab(session: Session) -> None:
    next_tab(session, -1)
