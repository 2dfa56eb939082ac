"""Clusters and messages as numbers. Edge e carries messages 2e and 2e + 1, so m ^ 1 answers m."""

from collections.abc import Collection, Iterable
from functools import cached_property

from sepset.model.search import Partition, spanning_trees


class Wiring:
    """Which cluster sends each message. `empty` are the edges whose sepsets hold nothing."""

    def __init__(
        self, clusters: int, links: Iterable[tuple[int, int]], empty: Collection[int] = ()
    ) -> None:
        self.sources = [end for link in links for end in link]
        self.outgoing: list[list[int]] = [[] for _ in range(clusters)]
        self.neighbours: list[list[int]] = [[] for _ in range(clusters)]
        for message, source in enumerate(self.sources):
            self.outgoing[source].append(message)
            self.neighbours[source].append(self.sources[message ^ 1])
        self.idle = self._closing_loops(empty) if empty else frozenset()
        """The messages on empty edges that close a loop. No belief depends on them."""
        self.informed = self.neighbours
        """Each cluster's neighbours, but for those across idle edges."""
        if self.idle:
            self.informed = [
                [self.target(m) for m in sent if m not in self.idle] for sent in self.outgoing
            ]

    def target(self, message: int) -> int:
        return self.sources[message ^ 1]

    @cached_property
    def messages(self) -> dict[tuple[int, int], int]:
        """Each message, by its source and target."""
        return {(source, self.target(m)): m for m, source in enumerate(self.sources)}

    @cached_property
    def components(self) -> list[dict[int, int]]:
        """A breadth-first search of each connected part, from its first cluster."""
        return list(spanning_trees(range(len(self.outgoing)), self.informed.__getitem__))

    @property
    def is_forest(self) -> bool:
        return self.can_be_exact and not self.idle

    @property
    def can_be_exact(self) -> bool:
        """Whether it is a forest without its idle edges."""
        return len(self.sources) - len(self.idle) == 2 * (len(self.outgoing) - len(self.components))

    def _closing_loops(self, empty: Collection[int]) -> frozenset[int]:
        parts, sources = Partition[int](), self.sources
        edges = sorted(range(len(sources) // 2), key=empty.__contains__)
        closing = [e for e in edges if not parts.join(sources[2 * e], sources[2 * e + 1])]
        return frozenset(m for e in closing if e in empty for m in (2 * e, 2 * e + 1))
