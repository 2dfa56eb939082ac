"""The cliques of an elimination order, joined into the tree on which message passing is exact."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sepset.builders.elimination import Elimination, eliminations
from sepset.graph import Cluster, ClusterGraph, Edge
from sepset.model import Model

_SIBLINGS_TRIED = 3


class CliqueTree(NamedTuple):
    """Scopes; links as (child, parent, sepset); and the cluster of each factor, by position."""

    scopes: list[tuple[str, ...]]
    links: list[tuple[int, int, tuple[str, ...]]]
    homes: list[int]


def junction_tree(model: Model, order: str | Iterable[str] | None = None) -> ClusterGraph:
    """`order` is a heuristic's name, or variables' names. By default several orders are tried."""
    scopes = [factor.scope for factor in model.factors]
    tree = clique_tree(eliminations(model, order), model.sizes, scopes)
    rank = {name: position for position, name in enumerate(model.sizes)}
    listed: list[list[str]] = [[] for _ in tree.scopes]
    for factor, home in zip(model.factors, tree.homes, strict=True):
        listed[home].append(factor.name)
    clusters = [
        Cluster(str(position + 1), tuple(sorted(scope, key=rank.__getitem__)), tuple(factors))
        for position, (scope, factors) in enumerate(zip(tree.scopes, listed, strict=True))
    ]
    edges = [
        Edge((str(child + 1), str(parent + 1)), tuple(sorted(sepset, key=rank.__getitem__)))
        for child, parent, sepset in tree.links
    ]
    return ClusterGraph("junction-tree", clusters, edges)


def clique_tree(
    steps: Sequence[Elimination],
    sizes: Mapping[str, int],
    factor_scopes: Sequence[Collection[str]],
    merge_up_to: int = 0,
) -> CliqueTree:
    """Each clique hangs from the clique of its first neighbour to be eliminated.

    Going backwards through the order, a clique joins its parent's cluster if it contains that
    cluster. It also joins that, or a recent sibling, if together they have few enough cells.
    """
    turn = {step.variable: position for position, step in enumerate(steps)}
    cliques: list[_Clique] = []
    home: dict[str, _Clique] = {}
    for variable, neighbours, _ in reversed(steps):
        parent = home[min(neighbours, key=turn.__getitem__)] if neighbours else None
        host = parent.host(variable, neighbours, sizes, merge_up_to) if parent else None
        if host is None:
            cliques.append(host := _Clique(len(cliques), parent))
        host.take(variable, () if host is parent else neighbours, sizes)
        home[variable] = host
    scopes = [tuple(clique.scope) for clique in cliques] or [()] * bool(factor_scopes)
    links = [(c.position, c.parent, tuple(c.sepset)) for c in cliques if c.parent is not None]
    homes = [home[min(s, key=turn.__getitem__)].position if s else 0 for s in factor_scopes]
    return CliqueTree(scopes, links, homes)


class _Clique:
    """A cluster as it grows. In its `cells`, a continuous variable counts as two states."""

    def __init__(self, position: int, parent: "_Clique | None") -> None:
        self.position, self.parent = position, parent.position if parent else None
        self.scope: dict[str, None] = {}
        self.sepset: list[str] = []
        self.children: list[_Clique] = []
        self.cells = 1
        if parent:
            parent.children.append(self)

    def host(
        self, variable: str, neighbours: Sequence[str], sizes: Mapping[str, int], most_cells: int
    ) -> "_Clique | None":
        """This or one of its children, if the variable's clique should be merged into it."""
        size = sizes[variable] or 2
        if len(self.scope) == len(neighbours) or self.cells * size <= most_cells:
            return self
        for child in self.children[-_SIBLINGS_TRIED:]:
            new = [sizes[name] or 2 for name in neighbours if name not in child.scope]
            if child.cells * size * math.prod(new) <= most_cells:
                return child
        return None

    def take(self, variable: str, from_parent: Sequence[str], sizes: Mapping[str, int]) -> None:
        shared = [name for name in from_parent if name not in self.scope]
        self.sepset += shared
        for name in (*shared, variable):
            self.scope[name] = None
            self.cells *= sizes[name] or 2
