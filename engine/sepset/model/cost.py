"""What message passing on a graph would take, worked out before anything is allocated."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sepset.model.search import spanning_trees

SMALL = 4096
"""Up to this many cells, a call to numpy costs more than its arithmetic. Such a table is kept."""

CELL_BYTES = 8
_MESSAGE_COPIES = 6
"""An edge's two messages, and those that a wave gathers, multiplies and holds until it is whole."""
_WAVE_COPIES, _HUB_COPIES = 3, 4
"""On a tree only a wave's messages are copied, and those of a hub again to leave each one out."""
_FEW_MESSAGE_CELLS = 64 * SMALL
_FACTOR_COPIES = 6
"""A factor stacked with its like, rescaled, and in logs for its messages and for its beliefs."""
_WORKING_TABLES = 4
"""A product in logs, its exponentials, and the operands that it was made from."""


class Cost(NamedTuple):
    """The cells visited in one sweep, the cells of the largest table, and the peak memory.

    These are upper bounds, as a large cluster is seldom multiplied out.
    """

    cells: int
    largest_table: int
    bytes: int


def cell_count(sizes: Collection[int]) -> int:
    """The numbers in a potential over variables of these sizes. A continuous one has size 0.

    >>> cell_count([2, 3]), cell_count([0, 0])
    (6, 17)
    """
    return math.prod(sizes) or 2 * (len(sizes) + 1) ** 2 - 1


def cell_counts(scopes: Iterable[Collection[str]], sizes: Mapping[str, int]) -> list[int]:
    return [cell_count(tuple(map(sizes.__getitem__, scope))) for scope in scopes]


def cost_of(
    tables: Sequence[int],
    sepsets: Sequence[int],
    senders: Sequence[int],
    factor_cells: int,
    *,
    two_passes: bool = True,
) -> Cost:
    """From the cells of each cluster and sepset, and the cluster that sends each message.

    A forest needs less if it is run in `two_passes`, as it is by default.
    """
    largest, messages = max(tables, default=0), _MESSAGE_COPIES * sum(sepsets)
    if two_passes and sum(sepsets) > _FEW_MESSAGE_CELLS:
        messages = _in_two_passes(len(tables), sepsets, senders) or messages
    kept = messages + sum([min(cells, SMALL) for cells in tables])
    kept += _FACTOR_COPIES * factor_cells
    cells = sum([tables[sender] for sender in senders]) or sum(tables)
    return Cost(cells, largest, CELL_BYTES * (kept + _WORKING_TABLES * largest))


def _in_two_passes(clusters: int, sepsets: Sequence[int], senders: Sequence[int]) -> int | None:
    """The most cells of messages that are held at once, or None if the graph has a loop.

    No message of a wave lies behind another, so a branch adds its edge or else what is beyond it.
    Another root could add one more edge to a wave.
    """
    edges: list[dict[int, int]] = [{} for _ in range(clusters)]
    for cells, one, other in zip(sepsets, senders[::2], senders[1::2], strict=True):
        edges[one][other] = edges[other][one] = cells
    trees = list(spanning_trees(range(clusters), edges.__getitem__))
    if len(sepsets) + len(trees) > clusters:
        return None
    beyond, wave = [0] * clusters, max(sepsets)
    for tree in trees:
        for cluster, parent in reversed(tree.items()):
            if cluster == parent:
                wave += beyond[cluster]
            else:
                beyond[parent] += max(edges[cluster][parent], beyond[cluster])
    alike = (pair for near in edges for pair in Counter(near.values()).items())
    hub = max([cells * count for cells, count in alike if count > 1], default=0)
    return 2 * sum(sepsets) + _WAVE_COPIES * min(wave, sum(sepsets)) + _HUB_COPIES * hub
