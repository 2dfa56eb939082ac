"""Deleting any mixture of things, as one edit."""

from collections.abc import Iterable

import numpy as np

from sepset.factorisation import pruned
from sepset.model import AnyFactor, ClusterGraph, Document, GaussianFactor, Model
from sepset_editor.core.items import Item, named
from sepset_editor.core.trail import Loss, note_losses
from sepset_editor.edits.basics import kept, with_model, with_positions, without
from sepset_editor.edits.factors import put_carried
from sepset_editor.edits.graphs import put_graph
from sepset_editor.edits.rescoping import is_constraint, numbers_lost, rescoped
from sepset_editor.edits.terms import head_of
from sepset_editor.edits.texts import without_texts


def remove(document: Document, tab: str | None, items: tuple[Item, ...]) -> Document:
    """Clusters and edges are those of the graph named `tab`."""
    document = without_texts(document, items)
    if any(item.kind in ("cluster", "edge") for item in items):
        document = put_graph(document, _without_items(document.model.graph(tab), set(items)))
    if all(item.kind in ("cluster", "edge", "text") for item in items):
        return document
    model, chosen, variables = document.model, set(items), set(named(items, "variable"))
    explained = {f.scope[-1] for f in model.factors if f.scope and variables.isdisjoint(f.scope)}
    going = [
        factor
        for factor in model.factors
        if Item("factor", factor.name) in chosen
        or _orphaned(factor, variables)
        or _is_loose_tie(model, factor, variables, explained)
    ]
    document = note_losses(document, (loss for factor in going for loss in numbers_lost(factor)))
    document = without_factors(document, (factor.name for factor in going))
    changes = {}
    for factor in document.model.factors:
        linked = tuple(n for n in factor.scope if Item("link", factor.name, n) not in chosen)
        if (scope := kept(linked, variables)) != factor.scope:
            changes[factor.name] = rescoped(model.variables_by_name, factor, scope)
    return _without_variables(put_carried(document, changes) if changes else document, variables)


def without_factors(document: Document, names: Iterable[str]) -> Document:
    model, gone = document.model, set(names)
    if not gone:
        return document
    factors = without(model.factors_by_name, gone)
    graphs = [pruned(graph, model.sizes, factors) for graph in model.graphs]
    document = with_model(document, factors=factors.values(), graphs=graphs)
    return with_positions(document, factors=without(document.positions.factors, gone))


def _without_variables(document: Document, gone: set[str]) -> Document:
    """For variables that no factor has any more."""
    model = document.model
    if not gone:
        return document
    variables = without(model.variables_by_name, gone)
    document = with_model(
        document,
        variables=variables.values(),
        evidence=without(model.evidence, gone),
        graphs=[pruned(graph, variables, model.factors_by_name) for graph in model.graphs],
    )
    places = document.positions
    document = with_positions(
        document, variables=without(places.variables, gone), cards=without(places.cards, gone)
    )
    return note_losses(document, (Loss("the evidence on", n) for n in model.evidence if n in gone))


def _orphaned(factor: AnyFactor, variables: set[str]) -> bool:
    """A factor goes with what it is the distribution of, or with the last of its variables."""
    return not variables.isdisjoint(factor.scope) and variables.issuperset(
        head_of(factor) or factor.scope
    )


def _is_loose_tie(model: Model, factor: AnyFactor, gone: set[str], explained: set[str]) -> bool:
    """Whether it only ties one variable to others that go, so that it would pull towards nothing.

    A relation stays, as a prior, where no other factor explains that variable.
    """
    staying = kept(factor.scope, gone)
    if len(staying) != 1 or len(factor.scope) == 1:
        return False
    if not isinstance(factor, GaussianFactor):
        return is_constraint(model.variables_by_name, factor)
    weighty = int(np.count_nonzero(factor.precision.diagonal()))
    is_relation = weighty > 1 and int(np.linalg.matrix_rank(factor.precision)) == 1
    return is_relation and staying[0] in explained


def _without_items(graph: ClusterGraph, items: set[Item]) -> ClusterGraph:
    gone = {item.name for item in items if item.kind == "cluster"}
    clusters = [cluster for cluster in graph.clusters if cluster.name not in gone]
    edges = [
        e for e in graph.edges if gone.isdisjoint(e.between) and ("edge", *e.between) not in items
    ]
    return ClusterGraph(graph.name, clusters, edges)
