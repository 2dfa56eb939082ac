"""The template that a factor follows, and whether it still does after an edit."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np

from sepset import LimitError, ModelError
from sepset.model import AnyFactor, Factor, SparseFactor, Variable
from sepset.templates import TEMPLATES, Parameter, Template
from sepset_editor.core.trail import Loss
from sepset_editor.edits.rows import as_rows, same_rows

Variables = Mapping[str, Variable]
Tabular = TypeVar("Tabular", bound=Factor | SparseFactor)


def template_of(variables: Variables, factor: AnyFactor) -> Template | None:
    """A file may name a template that is unknown, or that does not fit."""
    template = TEMPLATES.get(factor.recipe.template) if factor.recipe else None
    fits = template and not template.misfit(_roles(variables, factor, template))
    return template if fits else None


def settings_of(
    variables: Variables, factor: AnyFactor, template: Template
) -> dict[Parameter, float]:
    """The template's parameters on this factor, with the recipe's values or else their defaults."""
    given = factor.recipe.parameters if factor.recipe else {}
    parameters = template.parameters(_roles(variables, factor, template))
    return {parameter: given.get(parameter.name, parameter.default) for parameter in parameters}


def filled(
    variables: Variables, factor: AnyFactor, template: Template, values: Sequence[float]
) -> AnyFactor:
    """The factor with the template's numbers. Its order, its child and its sharing stay."""
    roles = _roles(variables, factor, template)
    names = [parameter.name for parameter in template.parameters(roles)]
    made = template.make(factor.name, roles, dict(zip(names, values, strict=True)))
    if made.continuous or factor.continuous:
        return made
    child = factor.child or made.child
    if isinstance(made, SparseFactor):
        rows = made.reordered(factor.scope).rows if made.scope != factor.scope else made.rows
        listed = replace(made, scope=factor.scope, rows=rows, child=child, shared=factor.shared)
        return listed.sized(_shape(variables, factor))
    if not (isinstance(made, Factor) or factor.child or factor.shared):
        return made
    table = made.table.values.transpose([made.scope.index(name) for name in factor.scope])
    return Factor(
        factor.name, factor.scope, table, child=child, recipe=made.recipe, shared=factor.shared
    )


def refilled(
    variables: Variables, before: AnyFactor, after: AnyFactor, template: Template
) -> AnyFactor:
    """`after` from the template of `before`. Each cause keeps its strength; a new one has none."""
    known = {p.label: value for p, value in settings_of(variables, before, template).items()}
    values = [known.get(p.label, 0) for p in settings_of(variables, after, template)]
    made = filled(variables, after, template, values)
    return as_rows(made) if isinstance(before, SparseFactor) else made


def with_template_checked(
    variables: Variables, before: AnyFactor, after: Tabular
) -> tuple[Tabular, list[Loss]]:
    """`after` with the recipe of `before`, if that still gives its numbers."""
    if before.recipe is None:
        return after, []
    if template := template_of(variables, replace(after, recipe=before.recipe)):
        with suppress(ModelError, LimitError):
            made = refilled(variables, before, after, template)
            if same_function(made, after.fitted(_shape(variables, after), variables)):
                return replace(after, recipe=made.recipe), []
    return replace(after, recipe=None), template_lost(before)


def template_lost(factor: AnyFactor) -> list[Loss]:
    return [Loss("the template of", factor.name)] if factor.recipe else []


def same_function(one: AnyFactor, other: AnyFactor) -> bool:
    """Whether two factors of one scope are equal, but for rounding and a Gaussian's scale."""
    if isinstance(one, SparseFactor) and isinstance(other, SparseFactor):
        return same_rows(one, other)
    if type(one) is not type(other):
        if not (one.has_table and other.has_table):
            return one.has_numbers_of(other)
        one, other = one.table, other.table
    ours, theirs = (np.concatenate([a.ravel() for a in f.arrays().values()]) for f in (one, other))
    return np.allclose(ours, theirs, rtol=1e-12, atol=0)


def _shape(variables: Variables, factor: AnyFactor) -> tuple[int, ...]:
    return tuple([len(variables[name].states) for name in factor.scope])


def _roles(variables: Variables, factor: AnyFactor, template: Template) -> list[Variable]:
    """The variables as the template takes them: a conditional one wants the marked child last."""
    child = factor.child if template.conditional else None
    return [variables[name] for name in sorted(factor.scope, key=lambda name: name == child)]
