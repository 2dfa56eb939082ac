"""Suiting automatic layouts to the canvas. Positions that a user chose never come here."""

from collections.abc import Iterable

import numpy as np

from sepset import Document
from sepset.model import Array
from sepset_editor.core.board import NETWORK, TabBoard, board_for, tabs_of
from sepset_editor.core.viewport import Viewport
from sepset_editor.edits.basics import place
from sepset_editor.layout import complete, sizes
from sepset_editor.layout.diagram import GAP
from sepset_editor.layout.extend import as_points
from sepset_editor.layout.filling import Filling

_MOST_FILLED = 160
"""More nodes than this can't be read at once on any screen."""
_ROOM_FOR_ARROWS = (76, 44)


def filled_view(
    document: Document, viewport: Viewport, tabs: Iterable[str | None] | None = None
) -> Document:
    """With these tabs, or else all, turned, folded or stretched to fill the view."""
    if not 1 < len(document.model.variables) <= _MOST_FILLED:
        return document
    document = complete(document)
    for tab in tabs_of(document.model) if tabs is None else tabs:
        # A network with no cards of its own follows the factor graph.
        if tab != NETWORK or document.positions.cards:
            document = _filled(document, board_for(document.model, tab), viewport)
    return document


def unplaced_tabs(document: Document) -> list[str | None]:
    """Those of which no node has a position."""
    known = document.positions
    graphs = (graph.name for graph in document.model.graphs if not known.clusters.get(graph.name))
    return [*[None] * (not (known.variables or known.factors or known.cards)), *graphs]


def _filled(document: Document, board: TabBoard, viewport: Viewport) -> Document:
    if not 1 < len(board.items) <= _MOST_FILLED:
        return document
    before, halves = np.array(board.points(document.positions), float), _halves(board)
    filling = Filling(halves, _needs(board, halves), np.array(viewport.room))
    after = filling.of(before, may_fold=_is_chain_like(board, before))
    if after is before:
        return document
    return place(document, board.tab, dict(zip(board.items, as_points(after), strict=True)))


def _is_chain_like(board: TabBoard, points: Array) -> bool:
    """Whether it can be cut across anywhere, and part only a short edge or two."""
    spans = (abs(points[link.one, 0] - points[link.other, 0]) for link in board.links)
    is_short = 5 * max(spans, default=0) < np.ptp(points[:, 0])
    return len(board.links) < len(points) and bool(is_short)


def _halves(board: TabBoard) -> Array:
    """(N, 2): each node with its share of the room for a belief or a name."""
    reach: Array = np.array(board.sizes, float)
    if board.shows_variables:
        model = board.model
        beliefs = [(sizes.belief_width(v), sizes.belief_height(v)) for v in model.variables]
        titles = (sizes.shown(factor.title) for factor in model.factors)
        names = [(sizes.text_width(t, sizes.FACTOR_FONT), sizes.FACTOR_NAME_HEIGHT) for t in titles]
        widths, heights = np.transpose(beliefs + names)
        reach = np.column_stack([np.maximum(reach[:, 0], widths), reach[:, 1] + heights])
    return reach / 2


def _needs(board: TabBoard, halves: Array) -> Array:
    """Neighbours need room for what their edge carries, and others only to be apart."""
    needs: Array = halves[:, None] + halves + GAP / 2
    own = np.array(board.sizes) / 2
    for one, other, _, sepset in board.links:
        carried = sizes.sepset_size(sepset) if board.is_drawn else (0, 0)
        room = np.add(_ROOM_FOR_ARROWS, carried) if board.is_run else GAP
        needs[one, other] = needs[other, one] = own[one] + own[other] + room
    return needs
