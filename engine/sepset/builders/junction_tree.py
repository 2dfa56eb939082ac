"""The cliques of an elimination order, joined into the tree on which message passing is exact."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sepset.builders.elimination import Elimination, eliminations
from sepset.model import Cluster, ClusterGraph, Edge, Model
from sepset.model.arguments import plain_arguments


class CliqueTree(NamedTuple):
    """Scopes; links as (child, parent, sepset); and the cluster of each factor, by position."""

    scopes: list[tuple[str, ...]]
    links: list[tuple[int, int, tuple[str, ...]]]
    homes: list[int]


@plain_arguments
def junction_tree(model: Model, order: str | Iterable[str] | None = None) -> ClusterGraph:
    """`order` is a heuristic's name, or variables' names. By default several orders are tried."""
    scopes = [factor.scope for factor in model.factors]
    tree = clique_tree(eliminations(model, order), scopes)
    return numbered(model, tree).vouched_for(model.outline)


def numbered(model: Model, tree: CliqueTree) -> ClusterGraph:
    """The tree as a cluster graph, with its variables in the model's order."""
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
    steps: Sequence[Elimination], factor_scopes: Sequence[Collection[str]]
) -> CliqueTree:
    """Each clique hangs from the clique of its first neighbour to be eliminated.

    Going backwards through the order, a clique joins its parent's cluster if it contains that
    cluster. So parents come before their children.
    """
    turn = {step.variable: position for position, step in enumerate(steps)}.__getitem__
    tree, home = CliqueTree([], [], []), dict[str, int]()
    for variable, neighbours, _ in reversed(steps):
        if neighbours:
            parent = home[min(neighbours, key=turn)]
            if len(tree.scopes[parent]) == len(neighbours):
                home[variable] = parent
                tree.scopes[parent] += (variable,)
                continue
            tree.links.append((len(tree.scopes), parent, neighbours))
        home[variable] = len(tree.scopes)
        tree.scopes.append((*neighbours, variable))
    if factor_scopes and not steps:
        tree.scopes.append(())
    tree.homes.extend([home[min(scope, key=turn)] if scope else 0 for scope in factor_scopes])
    return tree
