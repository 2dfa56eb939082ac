"""The template that a factor follows, and whether it still does after an edit."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sepset import ModelError
from sepset.model import AnyFactor, Factor, SparseFactor, Variable
from sepset.templates import TEMPLATES, Parameter, Template
from sepset_editor.core.trail import Loss

Variables = Mapping[str, Variable]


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
    if not isinstance(made, Factor) and made.scope == factor.scope and not factor.shared:
        return made
    table = made.table.values.transpose([made.scope.index(name) for name in factor.scope])
    return replace(factor.table, values=table, child=factor.child or made.child, recipe=made.recipe)


def refilled(
    variables: Variables, before: AnyFactor, after: AnyFactor, template: Template
) -> AnyFactor:
    """`after` from the template of `before`. Each cause keeps its strength; a new one has none."""
    known = {p.label: value for p, value in settings_of(variables, before, template).items()}
    values = [known.get(p.label, 0) for p in settings_of(variables, after, template)]
    return filled(variables, after, template, values)


def with_template_checked(
    variables: Variables, before: Factor, after: Factor
) -> tuple[Factor, list[Loss]]:
    """`after` with the recipe of `before`, if that still gives its numbers."""
    if before.recipe is None:
        return after, []
    if template := template_of(variables, replace(after, recipe=before.recipe)):
        with suppress(ModelError):
            made = refilled(variables, before, after, template)
            if same_function(made, after):
                return replace(after, recipe=made.recipe), []
    return replace(after, recipe=None), template_lost(before)


def template_lost(factor: AnyFactor) -> list[Loss]:
    return [Loss("the template of", factor.name)] if factor.recipe else []


def same_function(one: AnyFactor, other: AnyFactor) -> bool:
    """Whether two factors of one scope are equal, but for rounding and a Gaussian's scale."""
    if type(one) is not type(other) or isinstance(one, SparseFactor):
        if not (one.has_table and other.has_table):
            return one.has_numbers_of(other)
        one, other = one.table, other.table
    ours, theirs = (np.concatenate([a.ravel() for a in f.arrays().values()]) for f in (one, other))
    return np.allclose(ours, theirs, rtol=1e-12, atol=0)


def _roles(variables: Variables, factor: AnyFactor, template: Template) -> list[Variable]:
    """The variables as the template takes them: a conditional one wants the marked child last."""
    child = factor.child if template.conditional else None
    return [variables[name] for name in sorted(factor.scope, key=lambda name: name == child)]
