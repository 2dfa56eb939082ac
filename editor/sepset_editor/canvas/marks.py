"""The few shapes that everything on the canvas is made of, in the drawing's own units."""

from collections.abc import Sequence
from enum import Enum, IntEnum
from typing import Literal, NamedTuple, TypeAlias

from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Place
from sepset_editor.layout import sizes


class Style(NamedTuple):
    """How a layer is drawn.

    `size` is a box's corner radius, an arrow's length or a text's font size. A `steady` size is in
    screen pixels, whatever the zoom.
    """

    shape: Literal["line", "box", "arrow", "text"]
    weight: float = 0
    size: float = 0
    dashed: bool = False
    steady: bool = False
    bold: bool = False


class Layer(Enum):
    """From the bottom up. All of a layer's marks share its style."""

    GLOW = Style("line", weight=11)
    HALO = Style("box", weight=1.5, size=15)
    ISLAND = Style("box", weight=1.5, size=19, dashed=True)
    LEADER = Style("line", weight=1.4)
    EDGE = Style("line", weight=1.5)
    STRONG = Style("line", weight=2.5)
    DASHED = Style("line", weight=2, dashed=True)
    SQUARE = Style("box", weight=1.5, size=3.5)
    CHECK = Style("box", weight=1.5, size=sizes.FACTOR_SIDE / 2)
    ROUND = Style("box", weight=1.5, size=11)
    PILL = Style("box", weight=1.5, size=22)
    CARD = Style("box", weight=1.25, size=7)
    CHIP = Style("box", weight=1, size=6)
    BAR = Style("box", size=2)
    CURVE = Style("line", weight=1.25)
    ARROW = Style("arrow", weight=1.25, size=11)
    NAME = Style("text", size=sizes.NAME_FONT)
    NOTE = Style("text", size=sizes.FACTOR_FONT)
    SMALL = Style("text", size=sizes.CHIP_FONT)
    TITLE = Style("text", size=12, bold=True)
    FIGURE = Style("text", size=11.5)
    VEIL = Style("box", size=8)
    CAPTION = Style("text", size=9.5, steady=True)

    # Enum hashes through Python code, which shows in a scene of thousands of marks.
    __hash__ = object.__hash__


class Grip(IntEnum):
    """What dragging a mark does. The page's marks.js has the same numbers."""

    NONE = 0
    NODE = 1
    SELECTED = 2
    CARRY = 3
    LOOSE = 4
    """It moves as a node does, but nothing connects to it."""


class Line(NamedTuple):
    layer: Layer
    start: Place
    end: Place
    ink: Ink
    target: str = ""


class Box(NamedTuple):
    """A rounded rectangle. `target` is the key of the item that pointing at the mark means."""

    layer: Layer
    at: Place
    width: float
    height: float
    fill: Ink
    ink: Ink = Ink.NONE
    target: str = ""
    grip: Grip = Grip.NONE


class Arrow(NamedTuple):
    """A triangle centred on `at`, pointing `angle` radians clockwise from the right."""

    layer: Layer
    at: Place
    angle: float
    fill: Ink
    ink: Ink = Ink.NONE
    target: str = ""


class Text(NamedTuple):
    """Its symbols get their subscripts, as names do, unless it is `literal`, as a state is.

    It is `zoom` times its layer's size.
    """

    layer: Layer
    at: Place
    text: str
    ink: Ink = Ink.TEXT
    align: Literal["left", "center", "right"] = "center"
    literal: bool = False
    zoom: float = 1

    @property
    def size(self) -> float:
        return self.layer.value.size * self.zoom


Mark: TypeAlias = Line | Box | Arrow | Text


class Badge(NamedTuple):
    """A few words about a node. The scene finds them a clear place by it, above if it can.

    Those about an arrow are `by` its place.
    """

    by: int | Place
    text: str
    fill: Ink
    ink: Ink
    target: str = ""
    layer: None = None


ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}
"""The share of a text that lies to the left of its place."""


def badge_size(text: str) -> sizes.Size:
    return sizes.text_width(text, sizes.FACTOR_FONT) + 14, 17


def badge(at: Place, text: str, fill: Ink, ink: Ink, target: str = "") -> list[Mark]:
    """A few words on a chip."""
    chip = Box(Layer.CHIP, at, *badge_size(text), fill, Ink.NONE, target)
    return [chip, Text(Layer.NOTE, at, text, ink)]


def sepset_chip(
    at: Place, sepset: Sequence[str], among: Sequence[str], target: str = ""
) -> list[Mark]:
    chip = Box(Layer.CHIP, at, *sizes.sepset_size(sepset), Ink.SURFACE, Ink.LINE, target)
    return [chip, Text(Layer.NOTE, at, sizes.scope_label(sepset, among))]


def magnified(marks: list[Mark], centre: Place, zoom: float) -> list[Mark]:
    def out(at: Place) -> Place:
        return centre.shifted((at.x - centre.x) * zoom, (at.y - centre.y) * zoom)

    def grown(mark: Mark) -> Mark:
        match mark:
            case Line():
                return mark._replace(start=out(mark.start), end=out(mark.end))
            case Box(width=width, height=height):
                return mark._replace(at=out(mark.at), width=width * zoom, height=height * zoom)
            case Text():
                return mark._replace(at=out(mark.at), zoom=mark.zoom * zoom)
            case Arrow():
                return mark._replace(at=out(mark.at))

    return marks if zoom == 1 else list(map(grown, marks))


def leader(start: Place, end: Place) -> Line:
    """Ties a label to what it is about. It runs under both."""
    return Line(Layer.LEADER, start, end, Ink.ACCENT_GLOW)
