"""Cluster graphs. One may break the rules of message passing: `sepset.checks` says how."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from sepset.errors import ModelError
from sepset.model import plain
from sepset.model.names import require_distinct
from sepset.text.reprs import ShownTuple, abridged, brief, tabled
from sepset.text.wording import counted


@brief
class Cluster(NamedTuple):
    """A set of variables, and the names of the factors listed for it."""

    name: str
    scope: tuple[str, ...]
    factors: tuple[str, ...] = ()


@brief
class Edge(NamedTuple):
    """Two clusters' names, and the variables that their messages are about."""

    between: tuple[str, str]
    sepset: tuple[str, ...]


@tabled
@dataclass(frozen=True, init=False)
class ClusterGraph:
    """Named clusters, with at most one edge between any two."""

    name: str
    clusters: tuple[Cluster, ...]
    edges: tuple[Edge, ...]

    legal_for = None

    def __init__(
        self, name: Hashable, clusters: Iterable[Cluster] = (), edges: Iterable[Edge] = ()
    ) -> None:
        object.__setattr__(self, "name", plain.text(name, "A graph's name"))
        object.__setattr__(self, "clusters", ShownTuple(plain_clusters(clusters)))
        object.__setattr__(self, "edges", ShownTuple(_plain_edges(edges)))

    def __repr__(self) -> str:
        sizes = counted(len(self.clusters), "cluster"), counted(len(self.edges), "edge")
        return f"ClusterGraph({abridged(self.name)}, {', '.join(sizes)})"

    def vouched_for(self, outline: object) -> "ClusterGraph":
        """A builder's word that its new graph is legal for models with this `outline`."""
        vars(self)["legal_for"] = outline
        return self

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Each cluster's position, by name."""
        return {cluster.name: position for position, cluster in enumerate(self.clusters)}

    @cached_property
    def holders(self) -> Mapping[str, list[int]]:
        return holders_of(cluster.scope for cluster in self.clusters)

    def cluster(self, name: Hashable) -> Cluster:
        name = plain.text(name, "A cluster's name")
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


def holders_of(scopes: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """The positions of the scopes that hold each variable, in order."""
    holders: dict[str, list[int]] = {}
    for position, scope in enumerate(scopes):
        for variable in scope:
            holders.setdefault(variable, []).append(position)
    return holders


def plain_clusters(given: Iterable[object]) -> tuple[Cluster, ...]:
    """Clusters with their names as text, in tuples. A bare clique is named by its number."""
    clusters = plain.listing(given, "A graph's clusters")
    if _are_all(Cluster, clusters):
        names, scopes, factors = zip(*clusters, strict=True) if clusters else ((), (), ())
        if _are_all(str, names) and _are_tuples_of_text(scopes + factors):
            return clusters
    return tuple(_plain_cluster(cluster, number) for number, cluster in enumerate(clusters, 1))


def _plain_cluster(given: object, number: int) -> Cluster:
    if isinstance(given, set | frozenset | list):
        given = Cluster(str(number), plain.texts(given, "A cluster", any_order=True))
    cluster = plain.instance(given, Cluster, "Each cluster")
    name = plain.text(cluster.name, "A cluster's name")
    factors = plain.one_or_more(cluster.factors)
    return Cluster(
        name,
        plain.texts(cluster.scope, f"The scope of cluster {name!r}", any_order=True),
        plain.texts(factors, f"The factors of cluster {name!r}", any_order=True),
    )


def _plain_edges(given: Iterable[Edge]) -> tuple[Edge, ...]:
    edges = plain.listing(given, "A graph's edges")
    if not (_are_all(Edge, edges) and _are_tuples_of_text(tuple(chain.from_iterable(edges)))):
        edges = tuple(_plain_edge(plain.instance(edge, Edge, "Each edge")) for edge in edges)
    if any(len(edge.between) != 2 for edge in edges):
        raise ModelError("An edge is between exactly two clusters.")
    return edges


def _plain_edge(edge: Edge) -> Edge:
    ends: Any = plain.texts(edge.between, "An edge's ends", any_order=True)
    return Edge(ends, plain.texts(edge.sepset, "A sepset", any_order=True))


def _are_all(kind: type, values: Iterable[object]) -> bool:
    return {kind}.issuperset(map(type, values))


def _are_tuples_of_text(groups: tuple[Any, ...]) -> bool:
    """In bulk, as a builder's graph may have millions of names that need no change."""
    return _are_all(tuple, groups) and _are_all(str, chain.from_iterable(groups))
