"""The layout for graphs of no special shape: distances on the page follow those in the graph."""

import math

import networkx as nx
import numpy as np

from sepset.factor import Array
from sepset_editor.layout.diagram import ASPECT, GAP, Diagram, Indices
from sepset_editor.layout.polish import Energy, Lattice, polish

MOST_EXACT = 160
"""Past this many nodes, distances are measured only from a few pivots."""
PIVOTS = 24
ITERATIONS = 40
TINY = 9
MOVES = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3)])


def organic(diagram: Diagram, graph: "nx.Graph[int]", budget: float) -> Array:
    pitch = np.quantile(diagram.spans, 1 if len(diagram) <= TINY else 0.7, axis=0)
    pitch[1] = max(pitch[1], pitch[0] / 2)
    pitch = 2 * np.ceil(pitch * math.sqrt(max(len(diagram.ends) / len(diagram) / 1.5, 1)) / 2)
    pivots, distances = _pivot_distances(graph, len(graph) if len(graph) <= MOST_EXACT else PIVOTS)
    flat = _relaxed(diagram, _scaled(distances), pivots, distances)
    if budget:
        return _on_lattice(diagram, flat, pitch, budget)
    flat = max((_turned(flat, turn) for turn in range(12)), key=lambda f: diagram.zoom(f * pitch))
    return _thinned(diagram, flat * pitch)


def hops(graph: "nx.Graph[int]", source: int) -> Array:
    """Each node's distance from `source`, in a connected graph of the nodes 0, 1, ..."""
    lengths = nx.single_source_shortest_path_length(graph, source)
    distances = np.empty(len(graph))
    distances[list(lengths)] = list(lengths.values())
    return distances


def rough_embedding(graph: "nx.Graph[int]") -> Array:
    """(N, 2): the graph laid flat, with its longest way along x."""
    return _scaled(_pivot_distances(graph, min(len(graph), PIVOTS // 2))[1])


def _pivot_distances(graph: "nx.Graph[int]", count: int) -> tuple[Indices, Array]:
    """P pivots, each as far as can be from those before, and the (N, P) distances to them."""
    pivots, columns, nearest = [], [], np.full(len(graph), np.inf)
    for _ in range(count):
        pivots.append(int(nearest.argmax()))
        columns.append(hops(graph, pivots[-1]))
        nearest = np.minimum(nearest, columns[-1])
    return np.array(pivots), np.column_stack(columns)


def _scaled(distances: Array) -> Array:
    """Pivot MDS (Brandes and Pich): the two main axes of the doubly centred squared distances."""
    squares = distances**2 - (distances**2).mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    # Noise parts twins, and picks among the equal axes of a symmetric graph on every machine alike.
    squares += np.random.default_rng(0).normal(0, 0.05, squares.shape)
    strengths, axes = np.linalg.eigh(squares.T @ squares)
    flat = squares @ (axes[:, :-3:-1] / np.maximum(strengths[:-3:-1], 1e-9) ** 0.25)
    flat *= np.where(flat[0] > 0, -1, 1)
    scaled: Array = flat * distances.max() / np.ptp(flat[:, 0])
    return scaled


def _relaxed(diagram: Diagram, flat: Array, pivots: Indices, distances: Array) -> Array:
    """Stress majorisation: zᵢ ← Σⱼ wᵢⱼ (zⱼ + dᵢⱼ (zᵢ − zⱼ) / |zᵢ − zⱼ|) / Σⱼ wᵢⱼ, wᵢⱼ = 1 / dᵢⱼ².

    j runs over i's neighbours and the pivots. A pivot speaks for the nodes that are near it.
    """
    count = len(flat)
    voices = np.minimum(count / len(pivots), np.maximum(distances, 1))
    weights = voices * (distances > 1) / np.maximum(distances, 1) ** 2
    pulls = weights * distances
    own, other = np.vstack([diagram.ends, diagram.ends[:, ::-1]]).T
    totals = weights.sum(axis=1) + np.bincount(own)
    points = flat[:, 0] + 1j * flat[:, 1]
    for _ in range(ITERATIONS):
        apart = points[:, None] - points[pivots]
        push = pulls / (np.abs(apart) + 1e-9)
        wishes = points * push.sum(axis=1) + ((weights - push) * points[pivots]).sum(axis=1)
        along = points[own] - points[other]
        near = points[other] + along / (np.abs(along) + 1e-9)
        wishes += np.bincount(own, near.real) + 1j * np.bincount(own, near.imag)
        points = 0.1 * points + 0.9 * wishes / totals
    return np.column_stack([points.real, points.imag])


def _turned(flat: Array, twelfths: int) -> Array:
    cos, sin = math.cos(twelfths * math.pi / 12), math.sin(twelfths * math.pi / 12)
    turned: Array = (flat - flat[0]) @ np.array([[cos, sin], [-sin, cos]])
    return turned


def _on_lattice(diagram: Diagram, flat: Array, pitch: Array, budget: float) -> Array:
    """Snap the drawing to a lattice at several angles, and polish the most promising."""
    step = pitch / 2
    lattice, energy = Lattice(pitch, step, MOVES * step), Energy(diagram, pitch, downhill=False)

    def badness(points: Array) -> float:
        return energy.total(points) - len(points) * math.log(min(diagram.zoom(points), 1))

    drafts = [(2.3 * _turned(flat, turn)).round() * step for turn in range(12)]
    if len(diagram) <= TINY:
        drafts += [(1.1 * _turned(flat, turn)).round() * pitch for turn in range(12)]
    drafts.sort(key=badness)
    best = min((polish(energy, lattice, draft, budget) for draft in drafts[:3]), key=badness)
    flips: Array = np.where(best[0] > best.mean(axis=0), -1, 1)  # The first node goes top left.
    return best * flips


def _thinned(diagram: Diagram, points: Array) -> Array:
    """Spread the nodes where they crowd, and keep their order, by halving the drawing repeatedly.

    At each halving, both halves get room in proportion to their number of nodes.
    """
    count = len(points)
    area = 2.5 * float((diagram.sizes + GAP).prod(axis=1).sum() + 4 * _chip_area(diagram))
    extent = np.array([math.sqrt(area * ASPECT), math.sqrt(area / ASPECT)])
    cell, corners, extents = (
        np.zeros(count, np.intp),
        np.zeros((count, 2)),
        np.tile(extent, (count, 1)),
    )
    nodes, shape = np.arange(count), diagram.sizes.mean(axis=0) + GAP
    for _ in range(math.ceil(math.log2(count))):
        axis = (extents / shape).argmax(axis=1)
        members = np.bincount(cell)
        rank = np.empty(count)
        rank[np.lexsort((points[nodes, axis], cell))] = nodes
        rank -= (members.cumsum() - members)[cell]
        share = (members // 2)[cell] / members[cell]
        upper = rank >= (members // 2)[cell]
        corners[nodes, axis] += upper * share * extents[nodes, axis]
        extents[nodes, axis] *= np.where(upper, 1 - share, share)
        cell = 2 * cell + upper
    even = corners + extents / 2
    spread: Array = 0.6 * even + 0.4 * points * max(even.std() / points.std(axis=0).mean(), 1)
    return spread


def _chip_area(diagram: Diagram) -> float:
    return float((diagram.chips[:, 2:] - diagram.chips[:, :2]).prod(axis=1).sum())
