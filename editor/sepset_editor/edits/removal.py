"""Deleting any mixture of things, as one edit."""

from collections.abc import Container, Iterator

from sepset.document import Document
from sepset.factor import AnyFactor
from sepset.graph import Cluster, ClusterGraph
from sepset.model import Model
from sepset_editor.edits.basics import kept, with_model, with_positions, without
from sepset_editor.edits.factors import rescoped
from sepset_editor.edits.graphs import put_graph
from sepset_editor.items import Item, named


def remove(document: Document, tab: str | None, items: tuple[Item, ...]) -> Document:
    """Clusters and edges are those of the graph named `tab`."""
    if tab is not None:
        document = put_graph(document, _without_items(document.model.graph(tab), set(items)))
    if all(item.kind in ("cluster", "edge") for item in items):
        return document
    model, positions = document.model, document.positions
    variables = set(named(items, "variable"))
    factors = list(_surviving_factors(model, set(items), variables))
    lost = model.factors_by_name.keys() - {factor.name for factor in factors}
    document = with_model(
        document,
        variables=[variable for variable in model.variables if variable.name not in variables],
        factors=factors,
        evidence=without(model.evidence, variables),
        graphs=[_without_names(graph, variables, lost) for graph in model.graphs],
    )
    return with_positions(
        document,
        variables=without(positions.variables, variables),
        factors=without(positions.factors, lost),
    )


def _surviving_factors(model: Model, items: set[Item], variables: set[str]) -> Iterator[AnyFactor]:
    """A factor goes with its child, or with the last of its variables."""
    for factor in model.factors:
        orphaned = bool(factor.scope) and variables.issuperset(factor.scope)
        if orphaned or getattr(factor, "child", None) in variables:
            continue
        if Item("factor", factor.name) not in items:
            linked = [n for n in factor.scope if Item("link", factor.name, n) not in items]
            scope = kept(tuple(linked), variables)
            yield factor if scope == factor.scope else rescoped(model, factor, scope)


def _without_items(graph: ClusterGraph, items: set[Item]) -> ClusterGraph:
    gone = {item.name for item in items if item.kind == "cluster"}
    return ClusterGraph(
        graph.name,
        (cluster for cluster in graph.clusters if cluster.name not in gone),
        (
            e
            for e in graph.edges
            if gone.isdisjoint(e.between) and ("edge", *e.between) not in items
        ),
    )


def _without_names(
    graph: ClusterGraph, variables: Container[str], factors: Container[str]
) -> ClusterGraph:
    return ClusterGraph(
        graph.name,
        (
            Cluster(c.name, kept(c.scope, variables), kept(c.factors, factors))
            for c in graph.clusters
        ),
        (edge._replace(sepset=kept(edge.sepset, variables)) for edge in graph.edges),
    )
