"""Orders that see a graph's shape, which a greedy choice can't.

Each gives the variables a stage, and a heuristic then chooses within a stage. Both rest on one
fact: the variables at one distance from a start separate the nearer ones from the farther.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import TypeAlias

from sepset.model.search import search, spanning_trees

Adjacency: TypeAlias = Mapping[str, Collection[str]]

_SMALL_PART = 24
"""A heuristic does as well as any cut on this many variables."""
_LEAST_SHARE = 0.25
"""A cut has at least this much of its part on either side, so that cutting soon ends."""


def sweep(graph: Adjacency) -> dict[str, int]:
    """From one end to the other, as along the diagonals of a grid.

    >>> sweep({"B": "AC", "A": "B", "C": "B"})
    {'C': 0, 'B': 1, 'A': 2}
    """
    return {
        name: stage
        for part in spanning_trees(graph, graph.__getitem__)
        for stage, level in enumerate(_levels(part, graph.__getitem__))
        for name in level
    }


def dissection(graph: Adjacency) -> dict[str, int]:
    """Cut each part at its waist, and then the pieces. A cut goes after all that it separates."""
    cuts: dict[str, int] = {}

    def uncut(name: str) -> list[str]:
        return [other for other in graph[name] if other not in cuts]

    def parts_of(names: Iterable[str]) -> Iterator[dict[str, str]]:
        return spanning_trees([name for name in names if name not in cuts], uncut)

    waiting = [(part, len(graph)) for part in parts_of(graph)]
    for part, stage in waiting:
        if len(part) > _SMALL_PART and (waist := _waist(_levels(part, uncut), graph)):
            cuts.update(dict.fromkeys(waist, stage))
            waiting += [(piece, stage - 1) for piece in parts_of(part)]
    return cuts


def _levels(part: dict[str, str], neighbours: Callable[[str], Iterable[str]]) -> list[list[str]]:
    """A part's variables, by their distance from the last that a search of it reached."""
    distances: dict[str, int] = {}
    levels: list[list[str]] = []
    for name, parent in search([next(reversed(part))], neighbours).items():
        distances[name] = distance = distances.get(parent, -1) + 1
        if distance == len(levels):
            levels.append([])
        levels[distance].append(name)
    return levels


def _waist(levels: list[list[str]], graph: Adjacency) -> list[str]:
    """The smallest separator near the middle: those of a level that touch the next."""
    passed = list(accumulate(map(len, levels)))
    least = _LEAST_SHARE * passed[-1]
    separators = [
        [name for name in level if not beyond.isdisjoint(graph[name])]
        for level, beyond, count in zip(levels, map(set, levels[1:]), passed, strict=False)
        if count >= least and passed[-1] - count + len(level) >= least
    ]
    return min(separators, key=len, default=[])
