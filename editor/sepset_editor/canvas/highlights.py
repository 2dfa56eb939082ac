"""Ways of lighting up part of a graph."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from sepset_editor.canvas.marks import Box, Layer, Line, Mark
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.board import Link
from sepset_editor.core.drawing import Drawing
from sepset_editor.core.items import Item


def halo(
    drawing: Drawing, node: int, fill: Ink, ink: Ink = Ink.NONE, *, dashed: bool = False
) -> Box:
    width, height = drawing.board.sizes[node]
    layer, margin = (Layer.ISLAND, 18) if dashed else (Layer.HALO, 11)
    return Box(layer, drawing.at(node), width + margin, height + margin, fill, ink)


def stroke(
    drawing: Drawing, one: int, other: int, ink: Ink, layer: Layer = Layer.GLOW
) -> list[Mark]:
    return [Line(layer, start, end, ink) for start, end in pairwise(drawing.route(one, other))]


def lit(drawing: Drawing, nodes: Iterable[int], links: Iterable[Link], ink: Ink) -> list[Mark]:
    """A glow around nodes and along links, of those that are shown."""
    strokes = strokes_along(drawing, ((link.one, link.other) for link in links), ink)
    return [*strokes, *(halo(drawing, node, ink) for node in nodes if node in drawing.nodes)]


def variable_tree(drawing: Drawing, variable: str) -> list[Mark]:
    """The clusters and sepsets that hold a variable."""
    nodes = drawing.board.nodes_of(Item("variable", variable))
    return lit(drawing, nodes, links_carrying(drawing, variable, nodes), Ink.ACCENT_GLOW)


def links_carrying(drawing: Drawing, variable: str, nodes: Iterable[int]) -> set[Link]:
    around = (link for node in nodes for link in drawing.board.neighbours[node].values())
    return {link for link in around if variable in link.sepset}


def strokes_along(
    drawing: Drawing, pairs: Iterable[tuple[int, int]], ink: Ink, layer: Layer = Layer.GLOW
) -> Iterator[Mark]:
    """Each edge once, since translucent marks would darken where they overlap."""
    for one, other in {(min(pair), max(pair)) for pair in pairs}:
        if one in drawing.nodes and other in drawing.nodes:
            yield from stroke(drawing, one, other, ink, layer)
