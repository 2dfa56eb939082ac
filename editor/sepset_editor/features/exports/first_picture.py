"""The graph as the canvas would first show it, for the page to keep until its next start."""

from copy import copy

from sepset_editor.canvas.painters import scene_of
from sepset_editor.core.commands import command
from sepset_editor.core.cover import Cover
from sepset_editor.core.first_picture import MOST_PICTURED_NODES
from sepset_editor.core.session import Session
from sepset_editor.core.viewport import Bounds

_STRUCTURE_ONLY = Cover("Numbers could be out of date by then.")


@command("first-picture", tells_nothing=True)
def first_picture(session: Session) -> None:
    """The SVG spans `extent` of the drawing, which a fit enlarges by at most `scale`."""
    from .figure import framed
    from .svg import write_themed_svg

    opened = copy(session)
    opened.effects = []
    opened.show(focus=())
    extent = opened.extent()
    if session.view.stage or not extent or len(opened.drawing.nodes) > MOST_PICTURED_NODES:
        session.emit("first-picture", None)
        return
    opened.fit()
    opened.keep(_STRUCTURE_ONLY)
    marks = [mark for layer in scene_of(opened, passing=False).values() for mark in layer]
    picture = {
        "svg": write_themed_svg(framed(marks)._replace(bounds=extent)),
        "extent": extent,
        "scale": opened.view.viewport.fitting(Bounds(0, 0, 0, 0)).scale,
    }
    session.emit("first-picture", picture, opened.view.viewport == session.view.viewport)
