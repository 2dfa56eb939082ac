"""The drawing as it belongs on paper: whole, in full detail, and without the pointer's traces."""

import math
import re
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple, TypeAlias

from sepset.model import Point
from sepset_editor.canvas import graph
from sepset_editor.canvas.highlights import variable_tree
from sepset_editor.canvas.marks import ALIGNMENTS, Arrow, Box, Layer, Line, Mark, Text
from sepset_editor.canvas.painters import scene_of
from sepset_editor.canvas.texts import text_marks
from sepset_editor.canvas.theme import Ink, rgba
from sepset_editor.core.session import Session
from sepset_editor.core.viewport import PAPER, Bounds
from sepset_editor.features.debugger import sent_arrows
from sepset_editor.layout.sizes import literal_width, text_width

HEIGHTS = {layer: height for height, layer in enumerate(Layer)}
BAND_OPACITY = 0.18
DASHES = (5, 4)
BASELINE = 0.36
"""How far a text's baseline lies below its place, in ems."""

_MARGIN = 12
_STAND_IN_WIDTH = 1.12
"""A reader without Inter may get a wider typeface, in which a long line outgrows the margin."""
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Curve(NamedTuple):
    """A chart's line through many points, or if `filled` the area within them."""

    layer: Layer
    points: Sequence[Point]
    ink: Ink
    filled: bool = False


PaperMark: TypeAlias = Mark | Curve


class Figure(NamedTuple):
    """A drawing for paper. `marks` run from the bottom up, and lie within `bounds`."""

    marks: Sequence[PaperMark]
    bounds: Bounds


def figure_of(session: Session, *, plain: bool = False, tree: str = "") -> Figure:
    """A plain figure has no beliefs, messages or problems. `tree` names a variable to light up."""
    whole = copy(session)
    whole.show(viewport=PAPER, selection=(), hover=None, drag=None, popup=None)
    if plain and not session.view.stage:
        marks = [*graph.bare_graph(whole), *text_marks(whole)]
    else:
        scene = scene_of(whole, passing=False)
        marks = [mark for layer in scene.values() for mark in layer]
        marks += () if session.view.stage else sent_arrows(whole)
    return framed([*marks, *(variable_tree(whole.drawing, tree) if tree else ())])


def framed(marks: Sequence[PaperMark]) -> Figure:
    seen = sorted(filter(_is_visible, marks), key=lambda mark: HEIGHTS[mark.layer])
    xs, ys = zip(*[point for mark in seen for point in _extremes(mark)] or [(0, 0)], strict=True)
    bounds = Bounds(min(xs) - _MARGIN, min(ys) - _MARGIN, max(xs) + _MARGIN, max(ys) + _MARGIN)
    return Figure(seen, bounds)


def _is_visible(mark: PaperMark) -> bool:
    """Some boxes are there only to be clicked."""
    return not isinstance(mark, Box) or bool(mark.width and (mark.fill or mark.ink))


def _extremes(mark: PaperMark) -> Iterator[Point]:
    match mark:
        case Line():
            yield from (mark.start[:2], mark.end[:2])
        case Curve():
            yield from mark.points
        case Arrow():
            yield from corners(mark)
        case Box(at=at, width=width, height=height):
            yield from (at.shifted(side * width, side * height)[:2] for side in (-0.5, 0.5))
        case Text(at=at):
            size = mark.size
            width = (literal_width if mark.literal else text_width)(mark.text, size)
            width *= _STAND_IN_WIDTH if mark.literal else 1
            left = at.x - width * ALIGNMENTS[mark.align]
            yield from ((left, at.y - size / 2), (left + width, at.y + size / 2))


def corners(arrow: Arrow) -> list[Point]:
    """The triangle that the canvas draws: equilateral, and as wide as the layer's size."""
    radius = arrow.layer.value.size / math.sqrt(3)
    turns = (arrow.angle + third * math.tau / 3 for third in range(3))
    return [(arrow.at.x + radius * math.cos(t), arrow.at.y + radius * math.sin(t)) for t in turns]


def corner_radius(box: Box) -> float:
    return float(min(box.layer.value.size, box.width / 2, box.height / 2))


def paper_colour(ink: Ink) -> tuple[str, float]:
    """Six hexadecimal digits, and an opacity. Paper is whiter than the canvas."""
    colour = rgba(Ink.SURFACE if ink is Ink.CANVAS else ink)
    return f"{colour >> 8:06X}", round((colour & 0xFF) / 0xFF, 2)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def spelt(number: float) -> str:
    """
    >>> spelt(12.0), spelt(1 / 3), spelt(100)
    ('12', '0.33', '100')
    """
    return f"{number:z.2f}".rstrip("0").removesuffix(".")
