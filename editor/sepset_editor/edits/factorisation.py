"""Retyping the model as a product of factors."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sepset import factorisation
from sepset.document import Document, Positions
from sepset.factor import AnyFactor
from sepset.graph import Cluster, ClusterGraph
from sepset.model import Model
from sepset_editor.edits.building import with_recipes
from sepset_editor.edits.factors import rescoped
from sepset_editor.edits.variables import rename_variable
from sepset_editor.recipes import entries


def retype(document: Document, text: str) -> Document:
    """The document with these factors, and all else that still has a meaning.

    A term that is only renamed, or whose variables change, keeps its numbers and its place.
    """
    typed = factorisation.parse(text, document.model)
    if renamed := _with_variable_renamed(document, typed):
        return renamed
    old, places = document.model, document.positions
    if (typed.variables, typed.factors) == (old.variables, old.factors):
        return document
    before = dict(_predecessors(old, typed))
    factors = [_carried(before[f.name], f, typed) if f.name in before else f for f in typed.factors]
    was_named = {f.name: before.get(f.name, f).name for f in factors}
    heirs = {was_named[f.name]: f for f in factors}
    graphs = [
        _assigned_as(old.graph(graph.name), graph, heirs)
        for graph in typed.graphs
        if graph.holders or not graph.clusters
    ]
    positions = Positions(
        {name: at for name, at in places.variables.items() if name in typed.sizes},
        {
            factor.name: places.factors[was_named[factor.name]]
            for factor in factors
            if was_named[factor.name] in places.factors
            and not old.sizes.keys().isdisjoint(factor.scope)
        },
        {graph.name: places.clusters.get(graph.name, {}) for graph in graphs},
    )
    model = replace(typed, factors=tuple(factors), graphs=tuple(graphs))
    built = {tab: how for tab, how in entries(document).items() if tab in positions.clusters}
    return with_recipes(replace(document, model=model, positions=positions), built)


def _assigned_as(
    earlier: ClusterGraph, graph: ClusterGraph, heirs: Mapping[str, AnyFactor]
) -> ClusterGraph:
    """A retyped factor stays in its cluster if it fits. `heirs` is by the earlier names."""

    def held(cluster: Cluster) -> tuple[str, ...]:
        listed = (heirs[name] for name in earlier.cluster(cluster.name).factors if name in heirs)
        scope = set(cluster.scope)
        return tuple(f.name for f in listed if f.name in cluster.factors or scope >= set(f.scope))

    return replace(graph, clusters=tuple(c._replace(factors=held(c)) for c in graph.clusters))


def _with_variable_renamed(document: Document, typed: Model) -> Document | None:
    """The renamed document, if one variable's name is all that differs."""
    old, new = document.model.sizes.keys(), typed.sizes.keys()
    if not len(old - new) == len(new - old) == 1:
        return None
    renamed = rename_variable(document, min(old - new), min(new - old))
    return renamed if factorisation.write(renamed.model) == factorisation.write(typed) else None


def _predecessors(old: Model, typed: Model) -> Iterator[tuple[str, AnyFactor]]:
    """For a new factor's name, the dropped factor with its child or name, or else its variables."""
    dropped = [f for f in old.factors if typed.factors_by_name.get(f.name) is not f]
    fresh = [f for f in typed.factors if old.factors_by_name.get(f.name) is not f]
    for likeness in (_subject, lambda factor: (_child(factor), frozenset(factor.scope))):
        waiting = {likeness(factor): factor for factor in reversed(dropped)}
        pairs = {
            factor.name: earlier
            for factor in fresh
            if (earlier := waiting.pop(likeness(factor), None))
            and type(earlier) is type(factor)
            and not set(earlier.scope).isdisjoint(factor.scope)
        }
        yield from pairs.items()
        used = set(pairs.values())
        dropped = [factor for factor in dropped if factor not in used]
        fresh = [factor for factor in fresh if factor.name not in pairs]


def _child(factor: AnyFactor) -> str | None:
    return getattr(factor, "child", None)


def _subject(factor: AnyFactor) -> object:
    return _child(factor) or (factor.name,)


def _carried(earlier: AnyFactor, new: AnyFactor, model: Model) -> AnyFactor:
    if earlier.scope == new.scope:
        return replace(earlier, name=new.name)
    # Where only the order changed, parsing has carried the numbers already.
    if (earlier.name, set(earlier.scope)) == (new.name, set(new.scope)):
        return new
    return replace(rescoped(model, earlier, new.scope), name=new.name)
