"""Edits that put a graph from the engine in the document: one built, or one reshaped."""

from collections.abc import Mapping

import numpy as np

from sepset.model import ClusterGraph, Document, Json, Point
from sepset_editor.core.board import structure_of
from sepset_editor.edits import recipes
from sepset_editor.edits.basics import with_extra, with_positions
from sepset_editor.edits.graphs import add_graph, put_graph
from sepset_editor.edits.recipes import BuildRecipe
from sepset_editor.layout.diagram import graph_diagram
from sepset_editor.layout.extend import as_points
from sepset_editor.layout.overlaps import CLEARANCE
from sepset_editor.layout.spreading import spread


def with_recipes(document: Document, entries: Mapping[str, Json]) -> Document:
    if entries == recipes.entries(document):
        return document
    return with_extra(document, recipes.KEY, dict(entries))


def put_reshaped(document: Document, graph: ClusterGraph) -> Document:
    """Replace the graph of that name, with what has changed put in the model's order."""
    model, old = document.model, document.model.graph(graph.name)
    same = {*old.clusters, *old.edges}
    rank = {name: position for position, name in enumerate(model.sizes)}

    def ordered(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(names, key=rank.__getitem__))

    clusters = (c if c in same else c._replace(scope=ordered(c.scope)) for c in graph.clusters)
    edges = (e if e in same else e._replace(sepset=ordered(e.sepset)) for e in graph.edges)
    return put_graph(document, ClusterGraph(graph.name, clusters, edges))


def put_built(
    document: Document, graph: ClusterGraph, recipe: BuildRecipe, source: str
) -> Document:
    """Add the graph, or replace the one of its name. `source` is the tab it was built from."""
    model, clusters = document.model, document.positions.clusters
    old = next((other for other in model.graphs if other.name == graph.name), None)
    if graph != old:
        # Numbered clusters of two builds share names and nothing else, so their places go too.
        places = clusters.get(source, {}) if recipe.method == "reconnect" else {}
        if recipe.method == "bethe":
            places = _as_in_factor_graph(document, graph)
        document = (put_graph if old else add_graph)(document, graph)
        document = with_positions(document, clusters={**clusters, graph.name: places})
    entry = recipe._replace(scopes=recipes.checksum(structure_of(model))).as_json()
    return with_recipes(document, {**recipes.entries(document), graph.name: entry})


def _as_in_factor_graph(document: Document, graph: ClusterGraph) -> dict[str, Point]:
    """The factor graph's arrangement, spread until nothing overlaps, unless that takes too much."""
    model, positions, diagram = document.model, document.positions, graph_diagram(graph)
    points = np.array(
        [positions.variables[name] for name in model.variables_by_name]
        + [positions.factors[name] for name in model.factors_by_name]
    )
    centres = np.vstack([points, points[diagram.ends].mean(axis=1)])
    boxes = np.vstack([diagram.boxes, diagram.chips]) + CLEARANCE * np.array([-1, -1, 1, 1]) / 2
    scale = spread(boxes, centres, 1)
    if scale is None:
        return {}
    return dict(zip(graph.index, as_points((points * scale).round()), strict=True))
