"""The two functions through which every renaming of a variable or a factor goes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from sepset.model import AnyFactor, ClusterGraph, Document, Json
from sepset.model.names import free_name
from sepset_editor.core.trail import note_renames
from sepset_editor.edits import recipes
from sepset_editor.edits.basics import renamed, with_model, with_positions
from sepset_editor.edits.terms import name_with


def rename_variables(document: Document, names: Mapping[str, str]) -> Document:
    """`names` leads from old names to free ones. Factors named like p(B|A) follow."""
    if not names:
        return document
    model = document.model
    document = rename_factors(document, {f.name: name_with(f, names) for f in model.factors})

    def in_graph(graph: ClusterGraph) -> ClusterGraph:
        return ClusterGraph(
            graph.name,
            (c._replace(scope=renamed(c.scope, names)) for c in graph.clusters),
            (e._replace(sepset=renamed(e.sepset, names)) for e in graph.edges),
        )

    document = with_model(
        document,
        variables=[
            replace(v, name=names[v.name]) if v.name in names else v for v in model.variables
        ],
        factors=[with_variables(factor, names) for factor in document.model.factors],
        evidence={names.get(name, name): seen for name, seen in model.evidence.items()},
        graphs=map(in_graph, document.model.graphs),
    )
    variables, cards = (
        {names.get(name, name): at for name, at in places.items()}
        for places in (document.positions.variables, document.positions.cards)
    )
    document = with_positions(document, variables=variables, cards=cards)
    return note_renames(_with_extras_renamed(document, "variable", names), "variable", names)


def rename_factors(document: Document, wanted: Mapping[str, str]) -> Document:
    """`wanted` leads from old names to new. One that is in use gets a number."""
    model = document.model
    names = {old: new for old, new in wanted.items() if old != new}
    if not names:
        return document
    taken = model.factors_by_name.keys() - names.keys()
    for old, new in names.items():
        names[old] = free_name(new, taken)
        taken.add(names[old])

    def in_graph(graph: ClusterGraph) -> ClusterGraph:
        clusters = (c._replace(factors=renamed(c.factors, names)) for c in graph.clusters)
        return ClusterGraph(graph.name, clusters, graph.edges)

    document = with_model(
        document,
        factors=[replace(f, name=names[f.name]) if f.name in names else f for f in model.factors],
        graphs=map(in_graph, model.graphs),
    )
    places = {names.get(name, name): at for name, at in document.positions.factors.items()}
    document = _with_extras_renamed(with_positions(document, factors=places), "factor", names)
    return note_renames(document, "factor", names)


def with_variables(factor: AnyFactor, names: Mapping[str, str]) -> AnyFactor:
    """The same numbers, on variables of other names."""
    scope = renamed(factor.scope, names)
    if scope == factor.scope:
        return factor
    if factor.child:
        return replace(factor, scope=scope, child=names.get(factor.child, factor.child))
    return replace(factor, scope=scope)


def _with_extras_renamed(
    document: Document, kind: Literal["variable", "factor"], names: Mapping[str, str]
) -> Document:
    """A document also keeps names outside its model: in its job, and in its graphs' recipes."""

    def within(entry: Json, key: str) -> Json:
        if isinstance(entry, dict) and isinstance(old := entry.get(key), list):
            return {**entry, key: [names.get(n, n) if isinstance(n, str) else n for n in old]}
        return entry

    extras = dict(document.extras)
    if "job" in extras:
        extras["job"] = within(extras["job"], "variables" if kind == "variable" else "channel")
    if kind == "variable" and (built := recipes.entries(document)):
        extras[recipes.KEY] = {tab: within(entry, "order") for tab, entry in built.items()}
    return replace(document, extras=extras)
