"""The joint beliefs of clusters and sepsets, in their inspectors."""

from collections.abc import Sequence

import htpy as h
import numpy as np
from htpy import Node

from sepset.explain.derivation import free_scope
from sepset.model import Gaussian, Normal, Potential, Table
from sepset_editor.core.board import Link
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import AGREEMENT, Readout, standing_pill, started_reading
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import hint, rendered, section
from sepset_editor.widgets.slots import inspects

from .rows import Decimals, bar, belief_title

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
        columns = [_moments(v, decimals) for v in views.values() if isinstance(v, Gaussian)]
        return _table(["Variable", *views], [*zip(first.scope, *columns, strict=True)])
    tables = [view.probabilities.ravel() for view in views.values() if isinstance(view, Table)]
    rest = tables[0].size - _MOST_CELLS
    cells = np.argpartition(tables[0], rest)[rest:] if rest > 0 else np.arange(tables[0].size)
    states = [reading.trace.model.variable(name).states for name in first.scope]

    def line(cell: int) -> list[Node]:
        at = np.unravel_index(cell, first.logs.shape)
        label = ", ".join(names[int(state)] for names, state in zip(states, at, strict=True))
        return [
            h.span(".state")[bar(tables[0][cell], reading.standing), h.span(".name")[label]],
            *(figures.probability(table[cell], decimals) for table in tables),
        ]

    return [
        _table([", ".join(first.scope), *views], [line(cell) for cell in sorted(cells.tolist())]),
        hint(f"And {rest:,} no more likely.") if rest > 0 else None,
    ]


def _moments(belief: Gaussian, decimals: int) -> list[str]:
    if not belief.is_proper:
        return ["improper"] * len(belief.scope)
    normals = map(Normal, belief.mean.tolist(), belief.covariance.diagonal().tolist())
    return [figures.spread(normal, decimals) for normal in normals]


def _table(titles: Sequence[str], lines: Sequence[Sequence[Node]]) -> Node:
    return h.table(".figures.joint")[
        h.thead[h.tr[(h.th[title] for title in titles)]],
        h.tbody[
            (h.tr[h.th(scope="row")[first], (h.td[c] for c in rest)] for first, *rest in lines)
        ],
    ]
