"""Edits of factors and their scopes."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sepset.document import Document, Point
from sepset.errors import LimitError, ModelError
from sepset.factor import AnyFactor, Factor, GaussianFactor, Recipe
from sepset.graph import ClusterGraph
from sepset.model import Model
from sepset.templates import TEMPLATES
from sepset_editor.edits.basics import (
    available,
    place,
    rekeyed,
    swapped,
    with_model,
    with_positions,
)
from sepset_editor.edits.references import follow_renaming
from sepset_editor.items import Item

MAX_EDITABLE_CELLS = 2**22


def require_editable_size(name: str, cells: int) -> None:
    if cells > MAX_EDITABLE_CELLS:
        raise LimitError(
            f"“{name}” would have {cells:,} cells. The editor grows a table"
            f" to at most {MAX_EDITABLE_CELLS:,}."
        )


def add_factor(
    document: Document, name: str, scope: Sequence[str], at: Point | None = None
) -> Document:
    factor = _starting_factor(document.model, name, scope)
    places = document.positions
    if at is None and scope and not places.factors:
        # With no factor placed, layout would take the drawing for an import, and rescale it.
        x, y = np.mean([places.variables[variable] for variable in scope], axis=0).tolist()
        at = (x, y - 90 * (len(scope) != 2))
    document = with_model(document, factors=(*document.model.factors, factor))
    return place(document, None, {Item("factor", name): at}) if at else document


def put_factor(document: Document, new: AnyFactor) -> Document:
    """Replace the factor of that name, and the table of every factor that shares it."""

    def updated(factor: AnyFactor) -> AnyFactor:
        if factor.name == new.name:
            return new
        if (
            isinstance(factor, Factor)
            and isinstance(new, Factor)
            and factor.shared is not None
            and (factor.shared, factor.values.shape) == (new.shared, new.values.shape)
        ):
            return replace(factor, values=new.values, recipe=new.recipe)
        return factor

    return with_model(document, factors=map(updated, document.model.factors))


def rename_factor(document: Document, old: str, new: str) -> Document:
    model = document.model
    if new.strip() == old:
        return document
    new = available(new, model.factors_by_name, "factor")
    document = with_model(
        document,
        factors=[replace(f, name=new) if f.name == old else f for f in model.factors],
        graphs=[
            ClusterGraph(
                graph.name,
                (c._replace(factors=swapped(c.factors, old, new)) for c in graph.clusters),
                graph.edges,
            )
            for graph in model.graphs
        ],
    )
    document = follow_renaming(document, "factor", old, new)
    return with_positions(document, factors=rekeyed(document.positions.factors, old, new))


def set_scope(document: Document, name: str, scope: Sequence[str]) -> Document:
    factor = document.model.factor(name)
    if tuple(scope) == factor.scope:
        return document
    return put_factor(document, rescoped(document.model, factor, scope))


def rescoped(model: Model, factor: AnyFactor, scope: Sequence[str]) -> AnyFactor:
    """The factor over another scope, with every number that still has a meaning.

    It is constant along a new variable. A variable that leaves is held at its first state, or at
    zero, so that adding a variable and removing it again changes nothing. A Gaussian relation
    stays one, and its last variable is the one that it explains.
    """
    continuous = _is_continuous(model, factor.name, scope)
    if scope and continuous != isinstance(factor, GaussianFactor):
        return _starting_factor(model, factor.name, scope)
    if isinstance(factor, GaussianFactor) and factor.recipe and scope:
        return _relation(model, factor.name, scope, _carried(factor, factor.recipe, scope))
    if isinstance(factor, GaussianFactor):
        return _rescoped_gaussian(model, factor, scope)
    shape = [model.sizes[name] for name in scope]
    require_editable_size(factor.name, math.prod(shape))
    staying = [name for name in factor.scope if name in scope]
    values = np.asarray(factor.values[tuple(np.s_[:] if n in scope else 0 for n in factor.scope)])
    values = values.transpose([staying.index(name) for name in scope if name in staying])
    values = values.reshape([model.sizes[name] if name in staying else 1 for name in scope])
    child = factor.child if factor.child in scope else None
    return Factor(factor.name, scope, np.broadcast_to(values, shape).copy(), child=child)


def _rescoped_gaussian(model: Model, factor: GaussianFactor, scope: Sequence[str]) -> AnyFactor:
    picking = np.array([[new == old for old in factor.scope] for new in scope], dtype=float)
    picking = picking.reshape(len(scope), len(factor.scope))
    precision, shift = picking @ factor.precision @ picking.T, picking @ factor.shift
    return GaussianFactor(factor.name, scope, precision, shift, factor.log_scale)


def _starting_factor(model: Model, name: str, scope: Sequence[str]) -> AnyFactor:
    """A factor that can be run at once: a table of ones, or a relation with unit noise."""
    if _is_continuous(model, name, scope):
        return _relation(model, name, scope, {})
    shape = [model.sizes[variable] for variable in scope]
    require_editable_size(name, math.prod(shape))
    return Factor(name, scope, np.ones(shape))


def _relation(model: Model, name: str, scope: Sequence[str], given: dict[str, float]) -> AnyFactor:
    template = TEMPLATES["linear" if len(scope) > 1 else "prior"]
    variables = [model.variable(variable) for variable in scope]
    known = {p.name: given[p.name] for p in template.parameters(variables) if p.name in given}
    return template.make(name, variables, known)


def _carried(factor: GaussianFactor, recipe: Recipe, scope: Sequence[str]) -> dict[str, float]:
    """A relation's parameters, with each weight following its variable to its new position."""
    parameters = {k: value for k, value in recipe.parameters.items() if not k.startswith("weight")}
    for position, name in enumerate(factor.scope, 1):
        if name in scope and f"weight{position}" in recipe.parameters:
            parameters[f"weight{scope.index(name) + 1}"] = recipe.parameters[f"weight{position}"]
    return parameters


def _is_continuous(model: Model, name: str, scope: Sequence[str]) -> bool:
    kinds = {model.variable(variable).continuous for variable in scope}
    if len(kinds) > 1:
        raise ModelError(f"“{name}” can't mix discrete and continuous variables.")
    return True in kinds
