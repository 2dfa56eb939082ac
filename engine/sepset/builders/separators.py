"""Orders that see a graph's shape, which a greedy choice can't.

Each gives the variables a stage, and a heuristic then chooses within a stage.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

from sepset.model.search import path_back, search, spanning_trees

Adjacency: TypeAlias = Mapping[str, Sequence[str]]

_WIDEST_SEPARATOR = 50
"""No table over more variables could be made."""


def stagings(graph: Adjacency) -> Iterator[dict[str, int]]:
    """Three ways through the largest connected part, between two ends that are far apart."""
    part = max(spanning_trees(graph, graph.__getitem__), key=len, default=None)
    if part is None:
        return
    from_start = _distances(graph, [next(reversed(part))])
    # A sweep from end to end, which on a grid follows the diagonals.
    yield from_start
    from_end = _distances(graph, [next(reversed(from_start))])
    along = sorted(part, key=lambda name: from_start[name] - from_end[name])
    quarter = len(along) // 4
    if waist := smallest_separator(graph, along[:quarter], set(along[len(along) - quarter :])):
        # Each side of the waist by itself; and then sweeps that meet there.
        yield dict.fromkeys(waist, 1)
        yield {name: -distance for name, distance in _distances(graph, waist).items()}


def smallest_separator(graph: Adjacency, starts: Sequence[str], ends: Collection[str]) -> list[str]:
    """The fewest variables that block every path between two sets, or none if that is too many.

    By Menger's theorem, there are as many as there are disjoint paths. Those are found one at a
    time. A search goes into a variable and out of it, and may go backwards along an earlier path.

    >>> smallest_separator({"A": "C", "B": "C", "C": "ABDE", "D": "C", "E": "C"}, "AB", "DE")
    ['C']
    """
    before: dict[str, str | None] = {}

    def onward(place: tuple[str, str]) -> list[tuple[str, str]]:
        side, name = place
        if side == "in":
            previous = before.get(name, name)
            return [] if previous is None else [("out", previous)]
        return [("in", other) for other in (*graph[name], name)]

    for _ in range(_WIDEST_SEPARATOR):
        reached = search([("in", name) for name in starts], onward)
        arrivals = (place for place in reached if place[0] == "out" and place[1] in ends)
        if (arrival := next(arrivals, None)) is None:
            return [name for _, name in reached if ("out", name) not in reached]
        path = [name for _, name in reversed(path_back(reached, arrival))]
        before[path[0]] = None
        for left, entered in list(pairwise(path))[1::2]:
            if left == entered:
                del before[entered]
            else:
                before[entered] = left
    return []


def _distances(graph: Adjacency, starts: Iterable[str]) -> dict[str, int]:
    distances: dict[str, int] = {}
    for name, parent in search(starts, graph.__getitem__).items():
        distances[name] = distances.get(parent, -1) + 1
    return distances
