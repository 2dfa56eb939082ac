"""The cliques of an elimination order, joined into the tree on which message passing is exact."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sepset.builders.elimination import Elimination, eliminations
from sepset.cost import cell_count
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
    cluster_of = [0] * len(steps)
    scopes: list[dict[str, int]] = []
    children: list[list[int]] = []
    links: dict[int, tuple[int, dict[str, int]]] = {}
    for position in reversed(range(len(steps))):
        variable, neighbours, _ = steps[position]
        sepset, home = {name: sizes[name] for name in neighbours}, len(scopes)
        clique = {**sepset, variable: sizes[variable]}
        if neighbours:
            parent = cluster_of[min(map(turn.__getitem__, neighbours))]
            if len(scopes[parent]) == len(neighbours):
                home = parent
            elif merge_up_to:
                for host in (parent, *children[parent][-_SIBLINGS_TRIED:]):
                    if cell_count((scopes[host] | clique).values()) <= merge_up_to:
                        home = host
                        break
            if home != parent:
                links.setdefault(home, (parent, {}))[1].update(sepset)
            if home == len(scopes):
                children[parent].append(home)
        if home == len(scopes):
            scopes.append({})
            children.append([])
        scopes[home].update(clique)
        cluster_of[position] = home
    if factor_scopes and not scopes:
        scopes.append({})
    homes = [cluster_of[min(map(turn.__getitem__, s))] if s else 0 for s in factor_scopes]
    return CliqueTree(
        list(map(tuple, scopes)),
        [(child, parent, tuple(sepset)) for child, (parent, sepset) in links.items()],
        homes,
    )
