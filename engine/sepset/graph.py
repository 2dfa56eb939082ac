"""Cluster graphs. One may break the rules of message passing: `sepset.checks` says how."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sepset.errors import ModelError
from sepset.names import require_distinct


class Cluster(NamedTuple):
    """A set of variables, and the names of the factors listed for it."""

    name: str
    scope: tuple[str, ...]
    factors: tuple[str, ...] = ()


class Edge(NamedTuple):
    """Two clusters' names, and the variables that their messages are about."""

    between: tuple[str, str]
    sepset: tuple[str, ...]


@dataclass(frozen=True, init=False)
class ClusterGraph:
    """Named clusters, with at most one edge between any two."""

    name: str
    clusters: tuple[Cluster, ...]
    edges: tuple[Edge, ...]

    def __init__(
        self, name: str, clusters: Iterable[Cluster] = (), edges: Iterable[Edge] = ()
    ) -> None:
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "clusters", tuple(clusters))
        object.__setattr__(self, "edges", tuple(edges))

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Each cluster's position, by name."""
        return {cluster.name: position for position, cluster in enumerate(self.clusters)}

    @cached_property
    def holders(self) -> Mapping[str, list[int]]:
        """The positions of the clusters that hold each variable, in order."""
        holders: dict[str, list[int]] = {}
        for position, cluster in enumerate(self.clusters):
            for variable in cluster.scope:
                holders.setdefault(variable, []).append(position)
        return holders

    def cluster(self, name: str) -> Cluster:
        if name not in self.index:
            raise ModelError(f"Graph {self.name!r} has no cluster {name!r}.")
        return self.clusters[self.index[name]]

    def edge(self, one: str, other: str) -> Edge | None:
        """The edge between two clusters, whichever way round it is stored."""
        return self._edges_by_ends.get(frozenset((one, other)))

    @cached_property
    def _edges_by_ends(self) -> Mapping[frozenset[str], Edge]:
        return {frozenset(edge.between): edge for edge in self.edges}

    @cached_property
    def mentions(self) -> tuple[frozenset[str], frozenset[str]]:
        """The variables and the factors named anywhere. Refuses a graph that is malformed."""
        owner = f"Graph {self.name!r}"
        require_distinct([cluster.name for cluster in self.clusters], owner, "cluster")
        for cluster in self.clusters:
            require_distinct(cluster.scope, f"Cluster {cluster.name!r}", "variable")
        for edge in self.edges:
            one, other = (self.cluster(end).name for end in edge.between)
            if one == other:
                raise ModelError(f"{owner} joins cluster {one!r} to itself.")
            require_distinct(edge.sepset, f"The sepset between {one!r} and {other!r}", "variable")
        require_distinct([" – ".join(sorted(e.between)) for e in self.edges], owner, "edge")
        return (
            frozenset(self.holders).union(*(edge.sepset for edge in self.edges)),
            frozenset(name for cluster in self.clusters for name in cluster.factors),
        )
