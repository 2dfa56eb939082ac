"""Fitting a network onto one screen, where a row for each generation would leave it too small.

The cards take cells of a lattice like brickwork, so that arrows are short and mostly point down.
"""

import math
from collections.abc import Iterator

import networkx as nx
import numpy as np

from sepset.model import Array
from sepset_editor.layout.diagram import SCREEN, Diagram, Indices
from sepset_editor.layout.layers import spaced
from sepset_editor.layout.polish import Energy
from sepset_editor.layout.stress import rough_embedding

# What each fault costs, where an arrow down to the next cell costs about 1.
_PASSING, _LEVEL, _UPHILL = 2.5, 0.3, 1.0
_CELLS_PER_CARD = 1.55
_GAPS = (22, 22)
_MOST_SPREAD = 1.25
_SWAPS = 400
_TURNS = (0, 0.7, -0.7, 1.4, -1.4)


def packed(diagram: Diagram) -> Array:
    pitch = diagram.sizes.mean(axis=0) + _GAPS
    (across, down), wanted = SCREEN / pitch, _CELLS_PER_CARD * len(diagram)
    rows = round(math.sqrt(wanted * down / across))
    row, column = np.divmod(np.arange(rows * (columns := round(wanted / rows + 0.5))), columns)
    cells = np.column_stack([column + row % 2 / 2, row])
    cells = cells[cells[:, 0] <= columns - 1]
    arrows = np.zeros((len(cells), len(cells)))
    tails, heads = diagram.ends.T
    arrows[tails, heads] = np.where(diagram.lifts, 1, 0.5)
    arrows[heads, tails] = np.where(diagram.lifts, 0, 0.5)
    costs, energy = _costs(cells), Energy(diagram, pitch, frame=np.full(2, np.inf), downhill=False)
    drafts = (
        _in_rows(diagram, cells[_assigned(arrows, costs, start)[: len(diagram)]] * (pitch[0], 1))
        for start in _starts(diagram, cells)
    )
    best = min(drafts, key=energy.total)
    # The arrows get whatever room the screen has to spare in one direction.
    room = SCREEN / diagram.bounds(best)[1]
    spread: Array = best * np.minimum(room / room.min(), _MOST_SPREAD)
    return spread.round()


def _starts(diagram: Diagram, cells: Array) -> Iterator[Indices]:
    """The graph laid flat, turned so that its arrows point roughly down, and dealt into cells."""
    graph: nx.Graph[int] = nx.empty_graph(len(diagram))
    graph.add_edges_from(map(tuple, diagram.ends.tolist()))
    nx.add_path(graph, [min(part) for part in nx.connected_components(graph)])
    flat = rough_embedding(graph) @ (1, 1j)
    drift = np.angle(np.diff(flat[diagram.ends]).sum())
    spread = np.linspace(0, len(cells) - 1, len(diagram)).round().astype(np.intp)
    blanks = np.setdiff1d(np.arange(len(cells)), spread)
    for turn in _TURNS:
        turned = flat * np.exp(1j * (np.pi / 2 + turn - drift))
        rows = cells[spread[turned.imag.argsort().argsort()], 1]
        yield np.concatenate([spread[np.lexsort((turned.real, rows)).argsort()], blanks])


def _costs(cells: Array) -> Array:
    """(C, C): of an arrow from each cell to each other, were all the cells between them taken."""
    across, down = (cells[None] - cells[:, None]).transpose(2, 0, 1)
    length = np.hypot(across, down)
    # [a, b, c]: how far the cell c is beside the line from a to b, and along it.
    aside = across[:, :, None] * down[:, None] - down[:, :, None] * across[:, None]
    along = across[:, :, None] * across[:, None] + down[:, :, None] * down[:, None]
    reach = 0.3 * np.abs(across) + 0.51 * np.abs(down)
    passed = (
        (np.abs(aside) < reach[:, :, None]) & (along > 0) & (along < length[:, :, None] ** 2 - 0.01)
    )
    faults = _PASSING * passed.sum(axis=2) + _LEVEL * (down == 0) + _UPHILL * (down < 0)
    costs: Array = np.round((0.7 * length + 0.2 * length**2 + faults) * (length > 0) * 64)
    return costs


def _assigned(arrows: Array, costs: Array, homes: Indices) -> Indices:
    """The cell of each card, and of each blank, by Taillard's tabu search.

    It minimises Σ arrows[i, j] · costs[home of i, home of j]. Each step makes the best swap that
    doesn't put both back where they lately were. Costs are whole, so every machine finds the same.
    """
    random, count = np.random.default_rng(0), len(costs)
    # What each card's own arrows would cost, were it alone to move to each cell.
    field = arrows @ costs[:, homes].T + arrows.T @ costs[homes]
    joined, both_ways = arrows + arrows.T, costs + costs.T
    is_idle = np.logical_and.outer(*[~joined.any(axis=1)] * 2) | np.eye(count, dtype=bool)
    barred_until, tenures = np.zeros((count, count)), random.integers(count // 2, count, _SWAPS)
    total, least, best = 0.0, 0.0, homes.copy()
    for step, tenure in enumerate(tenures.tolist()):
        gains = field[:, homes]
        gains -= gains.diagonal()[:, None].copy()
        changes = gains + gains.T + joined * both_ways[homes][:, homes]
        barred = barred_until[:, homes] > step
        changes[is_idle | ((barred | barred.T) & (changes >= least - total))] = np.inf
        one, other = divmod(int(changes.argmin()), count)
        here, there = homes[one], homes[other]
        field += np.outer(arrows[:, one] - arrows[:, other], costs[:, there] - costs[:, here])
        field += np.outer(arrows[one] - arrows[other], costs[there] - costs[here])
        homes[one], homes[other] = there, here
        barred_until[one, here] = barred_until[other, there] = step + tenure
        if (total := total + changes[one, other]) < least:
            least, best = total, homes.copy()
    return best


def _in_rows(diagram: Diagram, points: Array) -> Array:
    """Each row is as high as its highest card, and wide cards push their neighbours aside."""
    placed, top = np.empty_like(points), 0.0
    for row in np.unique(points[:, 1]):
        members = np.flatnonzero(points[:, 1] == row)
        members = members[points[members, 0].argsort()]
        widths, heights = (diagram.sizes[members] + _GAPS).T
        placed[members, 0] = spaced(points[members, 0].tolist(), widths.tolist())
        placed[members, 1] = top + heights.max() / 2
        top += heights.max()
    return placed
