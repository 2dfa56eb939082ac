"""The joint beliefs of clusters and sepsets, in their inspectors."""

import math
from collections.abc import Sequence

import numpy as np
from htpy import Node

from sepset import LimitError
from sepset.explain.derivation import free_scope
from sepset.model import Gaussian, Potential, Table
from sepset.model.rows import Rows, rows_at
from sepset_editor.core.board import Link
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import AGREEMENT, Readout, standing_pill, started_reading
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import hint, rendered, section
from sepset_editor.widgets.slots import inspects

from .joint_tables import cells_listing, joint_table, moments_listing
from .rows import Decimals, belief_title

_MOST_CELLS = 32


@inspects("cluster", 30)
def cluster_belief(session: Session, item: Item) -> Node:
    reading, node = started_reading(session), session.board.index[item]
    if reading is None or not session.board.clusters[node].scope:
        return None
    return _cluster_belief(reading, node, session.part(Decimals).places)


@memo
def _cluster_belief(reading: Readout, node: int, decimals: int) -> Node:
    return _section(reading, [node], {"Belief": reading.trace.cluster_belief(node)}, decimals)


@inspects("edge", 30)
def sepset_belief(session: Session, item: Item) -> Node:
    reading, link = started_reading(session), session.board.links_by_item[item]
    position, decimals = session.board.links.index(link), session.part(Decimals).places
    return _sepset_belief(reading, link, position, decimals) if reading else None


@memo
def _sepset_belief(reading: Readout, link: Link, position: int, decimals: int) -> Node:
    """The sepset as each of its two ends sees it. They agree once the edge is calibrated."""
    trace, clusters = reading.trace, reading.trace.graph.clusters
    free = free_scope(trace.model, link.sepset)
    views = {f"At {clusters[end].name}": trace.cluster_belief(end, free) for end in link[:2]}
    gap = reading.calibration[position]
    note = f"Not calibrated: its ends differ by {figures.change(gap)}."
    agreement = hint(note if gap > AGREEMENT else "Calibrated: its ends agree.")
    return _section(reading, link[:2], views, decimals, agreement)


def _section(
    reading: Readout, nodes: Sequence[int], views: dict[str, Potential], decimals: int, *notes: Node
) -> Node:
    table, standing = _joint(reading, views, decimals), standing_pill(reading.standing_at(nodes))
    return rendered(section(belief_title(reading), table, *notes, actions=standing))


def _joint(reading: Readout, views: dict[str, Potential], decimals: int) -> Node:
    """A column for each view. The first chooses the rows, and gives the bars."""
    first = next(iter(views.values()))
    if not first.scope:
        return hint("Nothing here is left unknown.")
    if not isinstance(first, Table):
        gaussians = {title: view for title, view in views.items() if isinstance(view, Gaussian)}
        return joint_table(moments_listing(gaussians, decimals), reading.standing, None)
    try:
        states = _likeliest(first)
    except LimitError:
        return hint("It has too many cells to list.")
    tables = {title: view for title, view in views.items() if isinstance(view, Table)}
    listing = cells_listing(reading.trace.model, tables, states, decimals)
    rest = math.prod(first.shape) - len(states)
    return [
        joint_table(listing, reading.standing, len(first.scope)),
        hint(f"And {figures.quantity(rest)} no more likely.") if rest else None,
    ]


def _likeliest(table: Table) -> Rows:
    """Those cells' states, in the table's order. A large sparse one lists only its own rows."""
    is_listed = table.is_dense or math.prod(table.shape) <= _MOST_CELLS
    rows, logs = (None, table.logs.ravel()) if is_listed else table.nonzero()
    rest = len(logs) - _MOST_CELLS
    places = np.sort(np.argpartition(logs, rest)[rest:]) if rest > 0 else np.arange(len(logs))
    return rows_at(places, table.shape) if rows is None else rows[places]
