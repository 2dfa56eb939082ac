"""The graph itself: its shapes at any zoom, and its names and sepsets when they can be read."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from functools import lru_cache
from itertools import pairwise

from sepset.model import AnyFactor, Variable
from sepset.model.parity import is_parity
from sepset_editor.canvas.marks import (
    Arrow,
    Box,
    Grip,
    Layer,
    Line,
    Mark,
    Text,
    leader,
    sepset_chip,
)
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.board import FactorBoard, NetworkBoard
from sepset_editor.core.drawing import Drawing, Place, Sight, shapes_of
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.placing import Placing
from sepset_editor.core.session import Session
from sepset_editor.layout import cards, sizes

_NODE_STYLES = {
    "variable": (Layer.PILL, Ink.SURFACE, Ink.SOLID),
    "observed variable": (Layer.PILL, Ink.BORDER, Ink.SOLID),
    "card": (Layer.CARD, Ink.SURFACE, Ink.LINE),
    "observed card": (Layer.CARD, Ink.ACCENT_SOFT, Ink.ACCENT),
    "factor": (Layer.SQUARE, Ink.SOLID, Ink.SOLID),
    "check": (Layer.CHECK, Ink.SURFACE, Ink.SOLID),
    "cluster": (Layer.ROUND, Ink.SURFACE, Ink.SOLID),
}


@lru_cache(maxsize=1 << 15)
def key_of(item: Item) -> str:
    return item.key


@painter(10)
def shapes(session: Session) -> Sequence[Mark]:
    drawing, observed = session.drawing, frozenset(session.model.evidence)
    shown = shapes_of(drawing, session.view.viewport)
    return _shapes(drawing, shown, observed, _checks(session.model.factors))


@memo
def _checks(factors: Sequence[AnyFactor]) -> frozenset[str]:
    return frozenset(factor.name for factor in factors if is_parity(factor))


@memo
def _shapes(
    drawing: Drawing, shown: Sight, observed: frozenset[str], checks: frozenset[str]
) -> list[Mark]:
    """A finding changes one node of thousands, so the rest are kept."""
    marks, nodes = _unobserved(drawing, shown, checks)
    is_carded = isinstance(drawing.board, NetworkBoard)
    _, fill, ink = _NODE_STYLES["observed card" if is_carded else "observed variable"]
    seen = {drawing.board.index.get(Item("variable", name)) for name in observed}
    return [*marks, *(b._replace(fill=fill, ink=ink) if b.at.one in seen else b for b in nodes)]


@memo
def _unobserved(
    drawing: Drawing, shown: Sight, checks: frozenset[str]
) -> tuple[list[Line], list[Box]]:
    board, boxes, is_carded = drawing.board, [], isinstance(drawing.board, NetworkBoard)
    lines = [
        Line(Layer.EDGE, start, end, Ink.LINE, key_of(link.item))
        for link in shown.links
        for start, end in pairwise(drawing.route(link.one, link.other))
    ]
    for node in shown.nodes:
        item, at, (width, height) = board.items[node], drawing.at(node), board.sizes[node]
        kind = "card" if is_carded else item.kind
        if item.kind == "factor" and item.name in checks:
            kind = "check"
            lines += [
                Line(Layer.CURVE, at.shifted(-x, -y), at.shifted(x, y), Ink.SOLID)
                for x, y in ((width / 2, 0), (0, height / 2))
            ]
        layer, fill, ink = _NODE_STYLES[kind]
        boxes.append(Box(layer, at, width, height, fill, ink, key_of(item), Grip.NODE))
    return lines, boxes


def bare_graph(session: Session) -> list[Mark]:
    """As a textbook draws it. The network's cards, with no bars to hold, become circles."""
    drawing, observed = session.drawing, frozenset(session.model.evidence)
    if isinstance(board := drawing.board, NetworkBoard):
        shared = {field.name: getattr(board, field.name) for field in fields(FactorBoard)}
        circles = tuple(map(sizes.variable_size, session.model.variables))
        drawing = replace(drawing, board=replace(FactorBoard(**shared), sizes=circles))
    everything = Sight(drawing.nodes, drawing.links)
    obstacles = session.placing.obstacles
    placing = Placing(replace(drawing, routes=None), everything, obstacles=obstacles)
    checks = _checks(session.model.factors)
    return [*_shapes(placing.drawing, everything, observed, checks), *_labels(placing, everything)]


@painter(20)
def labels(session: Session) -> Sequence[Mark]:
    return _labels(session.placing, session.sight)


@memo
def _labels(placing: Placing, sight: Sight) -> list[Mark]:
    marks = [mark for node in sight.nodes for mark in _node_label(placing, node)]
    for link in sight.links:
        drawing = placing.drawing
        if link in drawing.board.arrows:
            ink = Ink.SOLID if drawing.board.shows_variables else Ink.MUTED
            marks.append(Arrow(Layer.ARROW, *drawing.arrowhead(link.one, link.other), ink))
        if link.item.kind == "edge":
            at = placing.sepsets[link].at
            marks += sepset_chip(at, link.sepset, drawing.board.names, key_of(link.item))
    return marks


def _node_label(placing: Placing, node: int) -> Iterator[Mark]:
    drawing = placing.drawing
    item, at = drawing.board.items[node], drawing.at(node)
    if isinstance(drawing.board, NetworkBoard):
        yield from _card_heading(at, drawing.board.model.variables[node], drawing.board.names)
    elif item.kind == "variable":
        yield Text(Layer.NAME, at, sizes.shown(item.name, drawing.board.names))
    elif item.kind == "cluster":
        yield from _cluster_label(drawing, node)
    else:
        text = sizes.shown(drawing.board.model.title(item.name), drawing.board.names)
        spot = placing.companions[node]
        yield from [leader(at, spot.at)] * spot.is_far
        # A patch of canvas keeps a glow, or an edge with no way round, from striking it through.
        yield Box(Layer.BAR, spot.at, *spot.size, Ink.CANVAS)
        yield Text(Layer.NOTE, spot.at, text, Ink.MUTED, zoom=placing.name_zoom)


def _card_heading(centre: Place, variable: Variable, among: Sequence[str]) -> Iterator[Mark]:
    width, height = cards.card_size(variable)
    at = centre.shifted(2 * cards.PADDING - width / 2, (cards.TITLE_HEIGHT - height) / 2 + 1)
    room = width - 3 * cards.PADDING
    name = sizes.clipped(variable.name, room, cards.TITLE_FONT, among)
    name = name or sizes.clipped(variable.name, room, cards.TITLE_FONT)
    yield Text(Layer.TITLE, at, name, align="left")
    if caption := cards.caption_of(variable):
        label = sizes.clipped(caption, room, sizes.CHIP_FONT)
        below = at.shifted(0, cards.LABEL_HEIGHT + 1.5)
        yield Text(Layer.SMALL, below, label, Ink.MUTED, "left", literal=True)


def _cluster_label(drawing: Drawing, node: int) -> Iterator[Mark]:
    cluster, at = drawing.board.clusters[node], drawing.at(node)
    among = drawing.board.names
    chips = sizes.factor_chips(sizes.titled(drawing.board.model, cluster), among)
    yield Text(Layer.NAME, at.shifted(0, -11 if chips else 0), sizes.cluster_label(cluster, among))
    for position, (text, offset, width) in enumerate(chips):
        chip = at.shifted(offset, 13)
        if position < sizes.MOST_CHIPS:
            target = key_of(Item("factor", cluster.factors[position]))
            yield Box(
                Layer.CHIP, chip, width, sizes.CHIP_HEIGHT, Ink.SUNKEN, Ink.NONE, target, Grip.CARRY
            )
        yield Text(Layer.SMALL, chip, text, Ink.MUTED)
