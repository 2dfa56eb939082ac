"""A model's or a cluster graph's structure, as a networkx graph."""

from itertools import combinations
from typing import Any

from sepset.builders import bethe
from sepset.errors import FormatError, SepsetError
from sepset.libraries.fitting import require_kind
from sepset.model import ClusterGraph, Model, plain
from sepset.network import bayesian_parents
from sepset.optional import imported


def to_networkx(source: Model | ClusterGraph, kind: str | None = None) -> Any:
    """A cluster graph, or a model as its "factor-graph", "bayesian" arrows or "markov" links.

    >>> from sepset import example
    >>> sorted(to_networkx(example("asia"), "bayesian").successors("smoke"))
    ['bronc', 'lung']
    """
    nx = imported("networkx", "to_networkx")
    if isinstance(source, ClusterGraph):
        if kind is not None:
            raise SepsetError("A cluster graph converts in only one way, so it takes no kind.")
        return _clusters(nx, source)
    model, kind = plain.instance(source, Model, "What is converted"), kind or "factor-graph"
    require_kind(kind, _KINDS)
    graph = nx.DiGraph() if kind == "bayesian" else nx.Graph()
    for variable in model.variables:
        graph.add_node(variable.name, kind="variable", states=variable.states)
    for name, seen in model.evidence.items():
        graph.nodes[name]["evidence"] = seen
    _KINDS[kind](graph, model)
    return graph


def _clusters(nx: Any, source: ClusterGraph) -> Any:
    graph, _ = nx.Graph(name=source.name), source.mentions  # That refuses a malformed one.
    for name, scope, factors in source.clusters:
        graph.add_node(name, scope=scope, factors=factors)
    graph.add_edges_from((*between, {"sepset": sepset}) for between, sepset in source.edges)
    return graph


def _add_factors(graph: Any, model: Model) -> None:
    """A factor with a variable's name is told apart from it as in the Bethe graph."""
    graph.add_nodes_from(model.sizes, bipartite=0)
    nodes = bethe(model).clusters[len(model.variables) :]
    for node, factor in zip(nodes, model.factors, strict=True):
        graph.add_node(node.name, kind="factor", bipartite=1, factor=factor)
        graph.add_edges_from((variable, node.name) for variable in factor.scope)


def _add_arrows(graph: Any, model: Model) -> None:
    if (parents := bayesian_parents(model)) is None:
        raise FormatError('The model is not a Bayesian network. Try "markov" or "factor-graph".')
    graph.add_edges_from((parent, child) for child in parents for parent in parents[child])


def _add_links(graph: Any, model: Model) -> None:
    for factor in model.factors:
        graph.add_edges_from(combinations(factor.scope, 2))


_KINDS = {"factor-graph": _add_factors, "bayesian": _add_arrows, "markov": _add_links}
