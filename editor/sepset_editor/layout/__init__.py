"""Automatic layout. Positions are node centres, in pixels at full zoom, with y pointing down."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sepset.document import Document, Point, Positions
from sepset.graph import ClusterGraph
from sepset.model import Model


def _rows(names: Sequence[str], pitch: float, shift: float = 0) -> dict[str, Point]:
    columns = math.isqrt(len(names)) + 1
    return {
        n: (i % columns * pitch + shift, i // columns * 180 + shift) for i, n in enumerate(names)
    }


def arrange_model(model: Model) -> tuple[dict[str, Point], dict[str, Point]]:
    """Fresh positions for the variables, and for the factors."""
    return _rows(list(model.variables_by_name), 180), _rows(list(model.factors_by_name), 180, -90)


def arrange_graph(graph: ClusterGraph) -> dict[str, Point]:
    """Fresh positions for the clusters."""
    return _rows(list(graph.index), 260)


def complete(document: Document) -> Document:
    """The document with a position for every node; the same object if it lacks none."""
    model, known = document.model, document.positions
    variables, factors = arrange_model(model)
    positions = Positions(
        {**variables, **known.variables},
        {**factors, **known.factors},
        {g.name: {**arrange_graph(g), **known.clusters.get(g.name, {})} for g in model.graphs},
    )
    return document if positions == known else replace(document, positions=positions)
