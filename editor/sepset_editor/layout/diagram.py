"""What every layout works on: numbered boxes, joined by straight edges that may carry chips."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, ClusterGraph
from sepset_editor.layout import sizes

Indices: TypeAlias = NDArray[np.intp]
Margins: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom."""

CANVAS = np.array([900.0, 650.0])
ASPECT = float(CANVAS[0] / CANVAS[1])
SCREEN = np.array([780.0, 616.0])
"""What a fitted drawing has of a window of 1440 by 900."""
GAP = 28.0
"""The room that layouts leave between neighbours."""
NO_CHIP: Margins = (0, 0, 0, 0)


@dataclass(frozen=True, eq=False)
class Diagram:
    """N nodes and E edges. Positions for one are an array of shape (N, 2).

    boxes     (N, 4)  the room that each node needs, measured from its position
    ends      (E, 2)  each edge's tail and head
    chips     (E, 4)  the room needed at the middle of each edge
    lifts     (E,)    how far above its head an arrow ends; 0 for an edge with no direction
    top_row   (N,)    for a diagram that suits two rows, the nodes of the upper one
    """

    boxes: Array
    ends: Indices
    chips: Array
    lifts: Array
    top_row: NDArray[np.bool_]

    @staticmethod
    def of(
        boxes: Sequence[Margins],
        edges: Sequence[tuple[int, int, Margins, float]],
        top_row: Sequence[bool],
    ) -> "Diagram":
        return Diagram(
            np.array(boxes, float).reshape(-1, 4),
            np.array([edge[:2] for edge in edges], np.intp).reshape(-1, 2),
            np.array([edge[2] for edge in edges], float).reshape(-1, 4),
            np.array([edge[3] for edge in edges], float),
            np.array(top_row, bool),
        )

    def __len__(self) -> int:
        return len(self.boxes)

    @cached_property
    def sizes(self) -> Array:
        return self.boxes[:, 2:] - self.boxes[:, :2]

    @cached_property
    def neighbours(self) -> list[list[int]]:
        neighbours: list[list[int]] = [[] for _ in range(len(self))]
        for tail, head in self.ends.tolist():
            neighbours[tail].append(head)
            neighbours[head].append(tail)
        return neighbours

    @cached_property
    def directed(self) -> bool:
        return 2 * int(np.count_nonzero(self.lifts)) > len(self.lifts)

    @cached_property
    def chipped(self) -> Indices:
        """The edges that carry a chip."""
        return np.flatnonzero(self.chips[:, 2])

    @cached_property
    def carriers(self) -> Indices:
        """For each node and then each chip, the two nodes that it lies midway between."""
        nodes = np.arange(len(self))
        return np.vstack([np.column_stack([nodes, nodes]), self.ends[self.chipped]])

    @cached_property
    def spans(self) -> Array:
        """(E, 2): how long each edge has to be if it is level, and if it is upright."""
        reach = self.boxes[self.ends].max(axis=1)[:, 2:], -self.boxes[self.ends].min(axis=1)[:, :2]
        bare = reach[0] + reach[1] + 1.5 * GAP
        around = np.maximum(reach[0] - self.chips[:, :2], reach[1] + self.chips[:, 2:])
        spans: Array = np.where(self.chips[:, 2:], 2 * around + 1.3 * GAP, bare)
        return spans

    def part(self, nodes: Indices, edges: Indices) -> "Diagram":
        """Some nodes, in rising order, and some edges between them."""
        ends = np.searchsorted(nodes, self.ends[edges])
        return Diagram(
            self.boxes[nodes], ends, self.chips[edges], self.lifts[edges], self.top_row[nodes]
        )

    def node_boxes(self, points: Array) -> Array:
        return self.boxes + np.tile(points, 2)

    def chip_boxes(self, points: Array) -> Array:
        middles: Array = points[self.ends[self.chipped]].mean(axis=1)
        return self.chips[self.chipped] + np.tile(middles, 2)

    def bounds(self, points: Array) -> tuple[Array, Array]:
        """The drawing's top left corner, and its size."""
        boxes = self.node_boxes(points)
        corner = boxes[:, :2].min(axis=0)
        return corner, boxes[:, 2:].max(axis=0) - corner

    def zoom(self, points: Array) -> float:
        """The zoom at which the drawing just fits the canvas."""
        return float((CANVAS / self.bounds(points)[1]).min())


def centred(size: sizes.Size) -> Margins:
    return -size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2


def graph_diagram(graph: ClusterGraph) -> Diagram:
    """Node i is cluster i. In a Bethe graph, every edge has one end at a single variable."""
    single = [len(cluster.scope) == 1 and not cluster.factors for cluster in graph.clusters]
    edges = [
        (graph.index[one], graph.index[other], centred(sizes.sepset_size(sepset)), 0.0)
        for (one, other), sepset in graph.edges
    ]
    bethe = all(single[one] != single[other] for one, other, _, _ in edges)
    return Diagram.of(
        [centred(sizes.cluster_size(cluster)) for cluster in graph.clusters],
        edges,
        [bethe and not is_single for is_single in single],
    )
