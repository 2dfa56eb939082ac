"""Names as on a map: when zoomed out, as many as fit, at a size that can still be read."""

from collections.abc import Iterator, Mapping, Sequence

from htpy import Node

from sepset import Cluster
from sepset_editor.canvas.marks import Box, Layer, Mark, Text
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import DETAIL_SCALE, Drawing
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.core.viewport import Viewport
from sepset_editor.layout import sizes
from sepset_editor.widgets.controls import canvas_tip
from sepset_editor.widgets.slots import fills

_LEAST_SCALE = 0.16
_MOST_CAPTIONS = 150
_FONT = Layer.CAPTION.value.size
_LINE = _FONT + 2
_WIDEST = 220
_MOST_SPELT = 12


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
    scopes = (name for node in nodes if board.is_drawn for name in board.clusters[node].scope)
    among, marks = sorted({*scopes, *(board.items[node].name for node in nodes)}), list[Mark]()
    rooms = dict(zip(nodes, _rooms(drawing, nodes, scale), strict=True))
    labels = _of_clusters(board.clusters, rooms, among) if board.is_drawn else {}
    for node, room in rooms.items():
        at, name, (width, height) = drawing.at(node), board.items[node].name, board.sizes[node]
        if board.is_drawn:
            text = labels[node]
            if (wanted := (sizes.text_width(text, _FONT) + 6) / scale) > width:
                # The cluster grows to hold its caption.
                marks.append(
                    Box(Layer.CHIP, at, wanted, max(height, _LINE / scale), Ink.SURFACE, Ink.SOLID)
                )
        elif board.shows_variables:
            text = sizes.clipped(name, room, _FONT, among)
            at = at.shifted(0, (height + _LINE / scale) / 2 + 4)
            wanted = sizes.text_width(text, _FONT) / scale
            marks.append(Box(Layer.BAR, at, wanted, _LINE / scale, Ink.CANVAS))
        else:
            text = sizes.clipped(name, width * scale - 2, _FONT, among)
            at = at.shifted(0, min((_LINE + 1) / scale - height, 0) / 2)
        marks.append(Text(Layer.CAPTION, at, text))
    return marks


def _rooms(drawing: Drawing, nodes: Sequence[int], scale: float) -> Iterator[float]:
    """On the screen. A caption reaches at most halfway to the next node on its line."""
    points = [drawing.points[node] for node in nodes]
    for node, (x, y) in zip(nodes, points, strict=True):
        width, height = drawing.board.sizes[node]
        line = max(_LINE / scale, height * drawing.board.is_drawn)
        gaps = [abs(u - x) * scale - 10 for u, v in points if abs(v - y) < line and u != x]
        yield max(min([*gaps, _WIDEST]), width * scale - 4)


def _of_clusters(
    clusters: Sequence[Cluster], rooms: Mapping[int, float], among: Sequence[str]
) -> dict[int, str]:
    """They read alike, so none takes a fuller form than most of them have room for."""
    forms = {node: _forms(clusters[node], room, among) for node, room in rooms.items()}
    firsts = sorted(min(fitting) for fitting in forms.values())
    usual = firsts[len(firsts) * 3 // 4] if firsts else 0
    return {
        node: next(text for rank, text in fitting.items() if rank >= usual)
        for node, fitting in forms.items()
    }


def _forms(cluster: Cluster, room: float, among: Sequence[str]) -> dict[int, str]:
    """Those that fit, by rank. Its scope says more than its name, but only all of its scope."""
    scope, share = cluster.scope, room / max(len(cluster.scope), 1) - _FONT / 3
    briefly = [sizes.clipped(name, share, _FONT, among) for name in scope if share > 3 * _FONT]
    scopes = [sizes.cluster_label(cluster, among), ", ".join(scope), ",".join(briefly or scope)]
    fitting = {n: text for n, text in enumerate(scopes) if sizes.text_width(text, _FONT) <= room}
    return fitting | {len(scopes): sizes.clipped(cluster.name, room, _FONT, among)}


@fills("overlay", 60)
def whole_name(session: Session) -> Node:
    """Of the node that is pointed at, on the canvas or in a list, if it is not drawn in full."""
    board, item = session.board, session.view.hover
    if item is None or session.view.stage or (node := board.index.get(item)) is None:
        return None
    whole = session.model.title(item.name) if item.kind == "factor" else item.name
    drawn = sizes.shown(whole)
    if item.kind == "cluster":
        cluster = board.clusters[node]
        spelt = [*cluster.scope[:_MOST_SPELT], *["…"] * (len(cluster.scope) > _MOST_SPELT)]
        whole, drawn = f"{whole}: {', '.join(spelt) or '∅'}", sizes.cluster_label(cluster)
    if drawn == whole and session.view.viewport.scale >= DETAIL_SCALE:
        return None
    x, y = session.drawing.points[node]
    return canvas_tip(session, x, y + board.sizes[node][1] / 2, whole)
