"""The cliques of an elimination order, joined into the tree on which message passing is exact."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sepset.builders.elimination import Elimination, eliminations
from sepset.cost import cell_count
from sepset.graph import Cluster, ClusterGraph, Edge
from sepset.model import Model


class CliqueTree(NamedTuple):
    """Scopes; links as (child, parent, sepset); and the cluster of each factor, by position."""

    scopes: list[list[str]]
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
    cluster, or if together they have at most `merge_up_to` cells.
    """
    turn = {step.variable: position for position, step in enumerate(steps)}
    cluster_of = [0] * len(steps)
    scopes: list[list[str]] = []
    links = []
    for position in reversed(range(len(steps))):
        variable, neighbours, _ = steps[position]
        if neighbours:
            parent = cluster_of[min(map(turn.__getitem__, neighbours))]
            scope = scopes[parent]
            if len(scope) == len(neighbours) or (
                merge_up_to
                and cell_count([sizes[variable], *map(sizes.__getitem__, scope)]) <= merge_up_to
            ):
                scope.append(variable)
                cluster_of[position] = parent
                continue
            links.append((len(scopes), parent, neighbours))
        cluster_of[position] = len(scopes)
        scopes.append([*neighbours, variable])
    if factor_scopes and not scopes:
        scopes.append([])
    homes = [cluster_of[min(map(turn.__getitem__, s))] if s else 0 for s in factor_scopes]
    return CliqueTree(scopes, links, homes)
