"""Edits of factors and their scopes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sepset import ModelError
from sepset.model import AnyFactor, Document, GaussianFactor, Point, SparseFactor
from sepset.templates import TEMPLATES, Template
from sepset_editor.core.items import Item
from sepset_editor.core.trail import Loss, note_losses
from sepset_editor.edits.basics import available, kept, place, with_model
from sepset_editor.edits.relations import relation_in_matrices, relation_of
from sepset_editor.edits.renaming import rename_factors
from sepset_editor.edits.rescoping import Carried, numbers_lost, rescoped, starting_factor
from sepset_editor.edits.templates import filled, same_function, settings_of, template_of
from sepset_editor.edits.terms import head_of, name_after


def add_factor(
    document: Document, name: str, scope: Sequence[str], at: Point | None = None
) -> Document:
    factor = starting_factor(document.model.variables_by_name, name, scope)
    return _with_factor(document, factor, at)


def _with_factor(document: Document, factor: AnyFactor, at: Point | None) -> Document:
    name, scope, places = factor.name, factor.scope, document.positions
    if at is None and scope and not places.factors and places.variables.keys() >= set(scope):
        # With no factor placed, layout would take the drawing for an import, and rescale it.
        x, y = np.mean([places.variables[variable] for variable in scope], axis=0).tolist()
        at = (x, y - 90 * (len(scope) != 2))
    document = with_model(document, factors=(*document.model.factors, factor))
    return place(document, None, {Item("factor", name): at}) if at else document


def add_constraint(document: Document, name: str, scope: Sequence[str], key: str) -> Document:
    """From a template, or with none as no rows yet. It may be too wide for a dense table."""
    made: AnyFactor = SparseFactor(name, scope, [])
    if key:
        made = TEMPLATES[key].make(name, [*map(document.model.variable, scope)])
    return _with_factor(document, made, None)


def put_factor(document: Document, new: AnyFactor) -> Document:
    """Replace the factor of that name, and the table of every factor that shares it."""
    sizes = document.model.sizes

    def updated(factor: AnyFactor) -> AnyFactor:
        if factor.name == new.name:
            return new
        shares = new.shared is not None and factor.shared == new.shared
        if shares and [sizes[n] for n in factor.scope] == [sizes[n] for n in new.scope]:
            return with_table_of(factor, new)
        return factor

    return with_model(document, factors=map(updated, document.model.factors))


def with_table_of(factor: AnyFactor, source: AnyFactor) -> AnyFactor:
    """With the numbers, the kind and the sharing of another factor."""
    return replace(source, name=factor.name, scope=factor.scope, child=factor.child)


def put_carried(document: Document, changes: Mapping[str, Carried]) -> Document:
    """Replace the factors of those names, rename them to suit, and note what was lost."""

    def updated(factor: AnyFactor) -> AnyFactor:
        change = changes.get(factor.name)
        return replace(change.factor, name=factor.name) if change else factor

    document = with_model(document, factors=map(updated, document.model.factors))
    document = rename_factors(document, {old: c.factor.name for old, c in changes.items()})
    return note_losses(document, (loss for change in changes.values() for loss in change.lost))


def rename_factor(document: Document, old: str, new: str) -> Document:
    if new.strip() == old:
        return document
    return rename_factors(document, {old: available(new, document.model.factors_by_name, "factor")})


def set_scope(document: Document, name: str, scope: Sequence[str]) -> Document:
    model = document.model
    factor = model.factor(name)
    if tuple(scope) == factor.scope:
        return document
    carried = rescoped(model.variables_by_name, factor, scope)
    if carried.factor.scope == factor.scope:
        raise ModelError(f"“{name}” can't explain {scope[-1]}, whose weight is 0.")
    return put_carried(document, {name: carried})


def link(document: Document, name: str, variable: str) -> Document:
    """Put a variable into a factor. In a conditional one it is a parent, so it is not last."""
    factor = document.model.factor(name)
    if variable in factor.scope:
        return document
    last = factor.scope[-1:] if len(head_of(factor)) == 1 else ()
    return set_scope(document, name, (*kept(factor.scope, last), variable, *last))


def toggle_link(document: Document, name: str, variable: str) -> Document:
    scope = document.model.factor(name).scope
    if variable in scope:
        return set_scope(document, name, kept(scope, [variable]))
    return link(document, name, variable)


def set_template(document: Document, name: str, template: Template) -> Document:
    """A Gaussian factor keeps its equation, and a table the parameters that the two have alike."""
    factor, variables = document.model.factor(name), document.model.variables_by_name
    values = [*settings_of(variables, factor, template).values()]
    if isinstance(factor, GaussianFactor) and (
        relation := relation_of(variables, factor) or relation_in_matrices(factor)
    ):
        values = relation.solved(factor.scope)
    made = filled(variables, factor, template, values)
    document = put_factor(document, made)
    if template.conditional:
        document = rename_factors(document, {name: name_after(factor, made.scope, head_of(made))})
    if not same_function(made, factor):
        return note_losses(document, numbers_lost(factor))
    if isinstance(made, GaussianFactor) and isinstance(factor, GaussianFactor):
        rescaled = not math.isclose(made.log_scale, factor.log_scale, abs_tol=1e-9)
        return note_losses(document, [Loss("the scale g of", name)] if rescaled else [])
    return document


def set_parameter(document: Document, name: str, parameter: str, value: float) -> Document:
    factor, variables = document.model.factor(name), document.model.variables_by_name
    template = template_of(variables, factor)
    if template is None:
        return document
    settings = settings_of(variables, factor, template).items()
    values = [value if p.name == parameter else old for p, old in settings]
    return put_factor(document, filled(variables, factor, template, values))
