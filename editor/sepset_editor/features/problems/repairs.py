"""What the fix that is pointed at would change."""

from collections.abc import Iterator, Sequence

from sepset import Cluster, ClusterGraph, Document
from sepset_editor.canvas.highlights import halo
from sepset_editor.canvas.marks import Box, Layer, Line, Mark, Text, badge
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Drawing, Place
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.edits.basics import kept
from sepset_editor.layout import sizes

from .repairing import RepairPreview


@painter(85, passing=True)
def change_on_offer(session: Session) -> Sequence[Mark]:
    after = session.part(RepairPreview).document
    return _changes(session.drawing, after) if after else ()


@memo
def _changes(drawing: Drawing, document: Document) -> list[Mark]:
    before = drawing.board.graph
    after, points = document.model.graph(before.name), document.positions.clusters[before.name]
    places = {name: Place(*points[name]) for name in after.index}
    return [
        *_edge_changes(before, after, places),
        *(mark for c in after.clusters for mark in _cluster_change(drawing, c, places[c.name])),
    ]


def _edge_changes(
    before: ClusterGraph, after: ClusterGraph, places: dict[str, Place]
) -> Iterator[Mark]:
    removed = (edge for edge in before.edges if not after.edge(*edge.between))
    for between, _ in (*after.edges, *removed):
        old, new = before.edge(*between), after.edge(*between)
        words = _difference(old.sepset if old else (), new.sepset if new else ())
        if not words:
            continue
        start, end = (places[name] for name in between)
        yield Line(Layer.GLOW, start, end, Ink.ACCENT_GLOW)
        if old is None or new is None:
            yield Line(Layer.DASHED, start, end, Ink.ACCENT if new else Ink.CANVAS)
        # An edge that exists has its chip at the middle.
        middle = Place((start.x + end.x) / 2, (start.y + end.y) / 2 + (24 if old else 0))
        yield from badge(middle, words if new else "Remove edge", Ink.ACCENT, Ink.ON_ACCENT)


def _cluster_change(drawing: Drawing, cluster: Cluster, at: Place) -> Iterator[Mark]:
    graph = drawing.board.graph
    if cluster.name not in graph.index:
        width, height = sizes.cluster_size(cluster)
        yield Box(Layer.ISLAND, at, width + 8, height + 8, Ink.NONE, Ink.ACCENT)
        yield Box(Layer.ROUND, at, width, height, Ink.ACCENT_SOFT)
        yield Text(Layer.NAME, at, sizes.cluster_label(cluster, drawing.board.names), Ink.ACCENT)
        return
    node = graph.index[cluster.name]
    old = graph.clusters[node]
    if words := _difference(old.scope + old.factors, cluster.scope + cluster.factors):
        yield halo(drawing, node, Ink.ACCENT_GLOW, Ink.ACCENT)
        below = at.shifted(0, drawing.board.sizes[node][1] / 2 + 20)
        yield from badge(below, words, Ink.ACCENT, Ink.ON_ACCENT)


def _difference(old: tuple[str, ...], new: tuple[str, ...]) -> str:
    """
    >>> _difference(("A", "B"), ("B", "C"))
    '+ C  − A'
    """
    signed = (("+", kept(new, old)), ("−", kept(old, new)))
    return "  ".join(
        f"{sign} {sizes.scope_label(names, old + new)}" for sign, names in signed if names
    )
