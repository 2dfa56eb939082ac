"""Automatic layout. Positions are node centres, in pixels at full zoom, with y pointing down."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from sepset.model import ClusterGraph, Document, Model, Point
from sepset.model.document import Positions
from sepset_editor.layout.cards import (
    FLATTENING,
    alongside,
    arrange_cards,
    card_box,
    cards_after,
    cards_at,
)
from sepset_editor.layout.diagram import centred, graph_diagram
from sepset_editor.layout.extend import arranged, as_points, extended, rescaled
from sepset_editor.layout.factors import (
    hosting_boxes,
    model_diagram,
    occupied,
    place_factors,
    variable_box,
)
from sepset_editor.layout.overlaps import overlapping
from sepset_editor.layout.sizes import cluster_size, sepset_size, titled
from sepset_editor.layout.space import Space

__all__ = [
    "arrange_cards",
    "arrange_graph",
    "arrange_model",
    "as_shown",
    "complete",
    "complete_cards",
]


def arrange_model(model: Model) -> tuple[dict[str, Point], dict[str, Point]]:
    """Fresh positions for the variables, and for the factors."""
    diagram, factor_nodes = model_diagram(model)
    points = arranged(diagram)
    variables = dict(zip(model.variables_by_name, points, strict=False))
    factors = dict(zip(factor_nodes, points[len(variables) :], strict=True))
    return variables, place_factors(model, variables, factors, inline=True)


def arrange_graph(graph: ClusterGraph) -> dict[str, Point]:
    """Fresh positions for the clusters."""
    return dict(zip(graph.index, arranged(graph_diagram(graph)), strict=True))


def as_shown(model: Model, graph: ClusterGraph) -> ClusterGraph:
    return replace(graph, clusters=tuple(titled(model, cluster) for cluster in graph.clusters))


def complete(document: Document) -> Document:
    """The document with a position for every node; the same object if it lacks none.

    Until the network is edited it has no cards of its own, and follows the factor graph.
    """
    model, known = document.model, document.positions
    positions = known
    if _lacks(known.variables, model.variables_by_name) or _lacks(
        known.factors, model.factors_by_name
    ):
        positions = _complete_model(model, known)
    if positions.cards and _lacks(positions.cards, model.variables_by_name):
        positions = replace(positions, cards=complete_cards(model, positions))
    for graph in model.graphs:
        placed = known.clusters.get(graph.name, {})
        if _lacks(placed, graph.index):
            placed = _complete_graph(as_shown(model, graph), placed)
            positions = replace(positions, clusters={**positions.clusters, graph.name: placed})
    return document if positions is known else replace(document, positions=positions)


def complete_cards(model: Model, known: Positions) -> dict[str, Point]:
    """Where each variable is in the network, once each has a place in the factor graph."""
    cards, space = _among(known.cards, model.sizes), Space()
    if not cards:
        return cards_after(model, _among(known.variables, model.sizes))
    if new := {v.name: card_box(v) for v in model.variables if v.name not in cards}:
        for name, point in cards.items():
            space.take(card_box(model.variable(name)), point)
        cards |= alongside(cards, known.variables, new, space, FLATTENING)
    return cards


def _lacks(points: Mapping[str, Point], named: Mapping[str, object]) -> bool:
    return not named.keys() <= points.keys()


def _among(points: Mapping[str, Point], names: Collection[str]) -> dict[str, Point]:
    return {name: points[name] for name in names if name in points}


def _complete_model(model: Model, known: Positions) -> Positions:
    variables = _among(known.variables, model.variables_by_name)
    factors = _among(known.factors, model.factors_by_name)
    cards = known.cards
    # A lone factor with no position is rather a drawing's first, unless the variables are cramped.
    if not factors and (len(model.factors) > 1 or (model.factors and _cramped(model, variables))):
        foreign = _apart(variables)
        variables, cards = _imported(model, foreign), cards or cards_at(model, foreign)
    if drawn := known.cards.keys() - variables.keys():
        boxes = zip(model.sizes, hosting_boxes(model), strict=True)
        new, space = {n: box for n, box in boxes if n in drawn}, occupied(model, variables, factors)
        variables |= alongside(variables, cards, new, space, 1 / FLATTENING)
    variables, factors = _extended(model, variables, factors)
    return Positions(variables, factors, known.clusters, cards)


def _extended(
    model: Model, variables: dict[str, Point], factors: dict[str, Point]
) -> tuple[dict[str, Point], dict[str, Point]]:
    if not variables and not factors:
        return arrange_model(model)
    if len(variables) < len(model.variables):
        diagram, factor_nodes = model_diagram(model)
        given = [*map(variables.get, model.variables_by_name), *map(factors.get, factor_nodes)]
        nodes = {node: point for node, point in enumerate(given) if point is not None}
        points = extended(diagram, nodes, occupied(model, variables, factors))
        variables = dict(zip(model.variables_by_name, points, strict=False))
        factors.update(zip(factor_nodes, points[len(variables) :], strict=True))
    return variables, place_factors(model, variables, factors, inline=False)


def _cramped(model: Model, variables: Mapping[str, Point]) -> bool:
    boxes = [np.add(variable_box(model.variable(name)), at * 2) for name, at in variables.items()]
    return len(boxes) > 1 and len(overlapping(np.array(boxes))[0]) > 0


def _apart(variables: Mapping[str, Point]) -> dict[str, Point]:
    """Variables in one heap count as unplaced."""
    owners = {point: name for name, point in reversed(list(variables.items()))}
    return {name: at for at, name in owners.items()} if 2 * len(owners) > len(variables) else {}


def _imported(model: Model, variables: Mapping[str, Point]) -> dict[str, Point]:
    """Positions from a program that draws no factors."""
    boxes = dict(zip(model.variables_by_name, hosting_boxes(model), strict=True))
    points = rescaled(np.array([boxes[n] for n in variables]), np.array([*variables.values()]))
    return dict(zip(variables, as_points(points), strict=True))


def _complete_graph(graph: ClusterGraph, known: Mapping[str, Point]) -> dict[str, Point]:
    placed, space = _among(known, graph.index), Space()
    if not placed:
        return arrange_graph(graph)
    for name, point in placed.items():
        space.take(centred(cluster_size(graph.cluster(name))), point)
    for (one, other), sepset in graph.edges:
        if one in placed and other in placed:
            (x, y), (u, v) = placed[one], placed[other]
            space.take(centred(sepset_size(sepset)), ((x + u) / 2, (y + v) / 2))
    nodes = {graph.index[name]: point for name, point in placed.items()}
    return dict(zip(graph.index, extended(graph_diagram(graph), nodes, space), strict=True))
