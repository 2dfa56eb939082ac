"""Names as on a map: when zoomed out, as many as fit, at a size that can still be read."""

from collections.abc import Sequence

from sepset_editor.canvas.marks import Box, Layer, Mark, Text
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import DETAIL_SCALE, Drawing
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.core.viewport import Viewport
from sepset_editor.layout import sizes

_LEAST_SCALE = 0.16
_MOST_CAPTIONS = 150
_FONT = Layer.CAPTION.value.size


@painter(20)
def captions(session: Session) -> Sequence[Mark]:
    viewport = session.view.viewport
    wanted = _LEAST_SCALE <= viewport.scale < DETAIL_SCALE
    return _captions(session.drawing, viewport) if wanted else ()


@memo
def _captions(drawing: Drawing, viewport: Viewport) -> list[Mark]:
    board, window, scale = drawing.board, viewport.bounds(), viewport.scale
    nodes = [
        node
        for node in drawing.nodes
        if board.items[node].kind != "factor" and window.holds(drawing.points[node])
    ]
    if len(nodes) > _MOST_CAPTIONS:
        return []
    if board.shows_variables:
        return _under_variables(drawing, nodes, scale)
    if not board.is_drawn:
        return [_on_card(drawing, node, scale) for node in nodes]
    labels = {node: sizes.cluster_label(board.clusters[node]) for node in nodes}
    return [
        Text(Layer.CAPTION, drawing.at(node), _cut(label, board.sizes[node][0] * scale - 6))
        for node, label in labels.items()
    ]


def _on_card(drawing: Drawing, node: int, scale: float) -> Mark:
    (width, height), name = drawing.board.sizes[node], drawing.board.items[node].name
    top = drawing.at(node).shifted(0, min((_FONT + 3) / scale - height, 0) / 2)
    return Text(Layer.CAPTION, top, _cut(sizes.shown(name), width * scale - 2))


def _under_variables(drawing: Drawing, nodes: Sequence[int], scale: float) -> list[Mark]:
    """Each goes where the belief would be, and reaches at most halfway to the next one."""
    height, marks = (_FONT + 2) / scale, list[Mark]()
    points = [drawing.points[node] for node in nodes]
    for node, (x, y) in zip(nodes, points, strict=True):
        gaps = [abs(u - x) for u, v in points if abs(v - y) < height and u != x]
        text = _cut(sizes.shown(drawing.board.items[node].name), min([*gaps, 1e3]) * scale - 3)
        at = drawing.at(node).shifted(0, (sizes.VARIABLE_DIAMETER + height) / 2 + 4)
        width = sizes.text_width(text, _FONT) / scale
        marks += [Box(Layer.BAR, at, width, height, Ink.CANVAS), Text(Layer.CAPTION, at, text)]
    return marks


def _cut(text: str, width: float) -> str:
    return sizes.clipped(text, width, _FONT)
