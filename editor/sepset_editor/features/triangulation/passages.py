"""Under the variables, the steps that answered a query, drawn as messages between their cliques."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sepset.explain.elimination import Passage
from sepset.model import Point
from sepset_editor.canvas.marks import Arrow, Box, Layer, Line, Mark, Text
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Place
from sepset_editor.core.viewport import Bounds
from sepset_editor.layout import sizes

MOST_DRAWN = 12
_GAP, _ROW, _BELOW = 48, sizes.CLUSTER_HEIGHT + 18, 24
_HALF = sizes.CLUSTER_HEIGHT / 2


class PassageDiagram(NamedTuple):
    marks: Sequence[Mark]
    bounds: Bounds
    """With those of the graph above."""


def passage_diagram(passages: Sequence[Passage], above: Bounds) -> PassageDiagram:
    """The messages run from left to right."""
    onward = {passage.clique: passage.onward for passage in passages}
    cells = _cells(onward)
    among = sorted({name for clique in cells for name in clique})
    labels = {clique: sizes.scope_label(clique, among) for clique in cells}
    width = max(sizes.text_width(label, sizes.NAME_FONT) for label in labels.values()) + 24
    columns, rows = (max(along) for along in zip(*cells.values(), strict=True))
    reach = (columns * (width + _GAP) + width) / 2
    middle, top = (above.left + above.right) / 2, above.bottom + _BELOW + _HALF
    places = {
        clique: Place(middle + reach - width / 2 - column * (width + _GAP), top + row * _ROW)
        for clique, (column, row) in cells.items()
    }
    marks: list[Mark] = []
    for clique, at in places.items():
        marks.append(Box(Layer.ROUND, at, width, 2 * _HALF, Ink.SURFACE, Ink.SOLID))
        marks.append(Text(Layer.NAME, at, labels[clique]))
    for number, (clique, target) in enumerate(onward.items(), 1):
        if target:
            start, end = places[clique].shifted(width / 2, 0), places[target].shifted(-width / 2, 0)
            marks += _message(start, end, f"τ{number}")
    left, right = min(above.left, middle - reach), max(above.right, middle + reach)
    return PassageDiagram(marks, Bounds(left, above.top, right, top + rows * _ROW + _HALF))


def _cells(onward: dict[tuple[str, ...], tuple[str, ...] | None]) -> dict[tuple[str, ...], Point]:
    """Each clique's distance from its root, and its row, which is that of its first child."""
    cells: dict[tuple[str, ...], Point] = {}

    def place(clique: tuple[str, ...], column: int, row: int) -> int:
        """Returns the next free row."""
        cells[clique], free = (column, row), row
        for child in (child for child, parent in onward.items() if parent == clique):
            free = place(child, column + 1, free)
        return max(free, row + 1)

    roots = (parent or child for child, parent in onward.items() if not onward.get(parent or ()))
    row = 0
    for root in dict.fromkeys(roots):
        row = place(root, 0, row)
    return cells


def _message(start: Place, end: Place, label: str) -> list[Mark]:
    across, down = end.x - start.x, end.y - start.y
    back = 7 / math.hypot(across, down)
    head = end.shifted(-across * back, -down * back)
    beside = start.shifted(across / 2, down / 2).shifted(*((12, 8) if down else (-3, -12)))
    return [
        Line(Layer.EDGE, start, head, Ink.ACCENT),
        Arrow(Layer.ARROW, head, math.atan2(down, across), Ink.ACCENT, Ink.ACCENT),
        Text(Layer.NAME, beside, label, Ink.ACCENT),
    ]
