"""Models and cluster graphs, as lists of their parts."""

from collections.abc import Iterator

from sepset.display.sheets import ShownAbreast, ShownPart, ShownTable, parts_of
from sepset.model import ClusterGraph, Document, Model, Variable
from sepset.text import markup
from sepset.text.wording import braced, listed


@parts_of.register
def _model(model: Model) -> Iterator[ShownPart]:
    def row(variable: Variable) -> list[str]:
        states = "continuous" if variable.continuous else braced(variable.states)
        seen = [str(model.evidence.get(variable.name, ""))] if model.evidence else []
        return [variable.name, states, *seen]

    head = ["variable", "states", *["evidence"] * bool(model.evidence)]
    variables = ShownTable(head, map(row, model.variables), len(model.variables), 3)
    rows = (
        [factor.name, braced(factor.scope), factor.described.removeprefix("a ")]
        for factor in model.factors
    )
    factors = ShownTable(["factor", "scope", "kind"], rows, len(model.factors), 3)
    yield ShownAbreast([[variables], [factors]])
    if model.graphs:
        yield f"Its cluster graphs: {listed([graph.name for graph in model.graphs])}."


@parts_of.register
def _document(document: Document) -> Iterator[ShownPart]:
    yield from filter(None, [document.name, markup.plain(document.notes)])
    yield from parts_of(document.model)


@parts_of.register
def _graph(graph: ClusterGraph) -> Iterator[ShownPart]:
    rows = ([name, braced(scope), listed(factors)] for name, scope, factors in graph.clusters)
    clusters = ShownTable(["cluster", "scope", "factors"], rows, len(graph.clusters), 3)
    rows = ([" – ".join(between), braced(sepset)] for between, sepset in graph.edges)
    yield f"The cluster graph {graph.name}."
    yield ShownAbreast([[clusters], [ShownTable(["edge", "sepset"], rows, len(graph.edges), 2)]])
