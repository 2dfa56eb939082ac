"""Clusters and messages as numbers. Edge e carries messages 2e and 2e + 1, so m ^ 1 answers m."""

from collections.abc import Iterable
from functools import cached_property

from sepset.search import spanning_trees


class Wiring:
    def __init__(self, clusters: int, links: Iterable[tuple[int, int]]) -> None:
        self.sources = [end for link in links for end in link]
        self.outgoing: list[list[int]] = [[] for _ in range(clusters)]
        self.neighbours: list[list[int]] = [[] for _ in range(clusters)]
        for message, source in enumerate(self.sources):
            self.outgoing[source].append(message)
            self.neighbours[source].append(self.sources[message ^ 1])

    def target(self, message: int) -> int:
        return self.sources[message ^ 1]

    @cached_property
    def messages(self) -> dict[tuple[int, int], int]:
        """Each message, by its source and target."""
        return {(source, self.target(m)): m for m, source in enumerate(self.sources)}

    @cached_property
    def components(self) -> list[dict[int, int]]:
        """A breadth-first search of each connected part, from its first cluster."""
        return list(spanning_trees(range(len(self.outgoing)), self.neighbours.__getitem__))

    @cached_property
    def is_forest(self) -> bool:
        return len(self.sources) == 2 * (len(self.outgoing) - len(self.components))
