"""Factors that follow a template, and a Gaussian factor's own numbers."""

from collections.abc import Mapping
from dataclasses import replace

from sepset.factor import AnyFactor, Factor
from sepset.templates import TEMPLATES, Template
from sepset.typed import read_real
from sepset_editor.commands.drawing.tables import scope_of
from sepset_editor.commands.table import command
from sepset_editor.edits.factors import put_factor
from sepset_editor.edits.tables import set_canonical
from sepset_editor.session import Session


def template_of(session: Session, factor: AnyFactor) -> Template | None:
    """A file may name a template that is unknown, or that does not fit."""
    template = TEMPLATES.get(factor.recipe.template) if factor.recipe else None
    return None if template is None or template.misfit(scope_of(session, factor.name)) else template


def parameters_of(session: Session, factor: AnyFactor, template: Template) -> dict[str, float]:
    given = factor.recipe.parameters if factor.recipe else {}
    parameters = template.parameters(scope_of(session, factor.name))
    return {p.name: given.get(p.name, p.default) for p in parameters}


@command("set-template")
def set_template(session: Session, name: str, key: str) -> None:
    factor = session.model.factor(name)
    if key:
        _follow(session, factor, TEMPLATES[key], {})
    else:
        session.edit(put_factor(session.document, replace(factor, recipe=None)), "Drop template")


@command("set-parameter")
def set_parameter(session: Session, name: str, parameter: str, value: str | float) -> None:
    """A slider sends numbers, and its whole drag is one edit. A field sends text."""
    factor = session.model.factor(name)
    if template := template_of(session, factor):
        if isinstance(value, str):
            _follow(session, factor, template, {parameter: read_real(value)})
        else:
            _follow(session, factor, template, {parameter: value}, f"slide {name} {parameter}")


def _follow(
    session: Session,
    factor: AnyFactor,
    template: Template,
    changes: Mapping[str, float],
    gesture: str = "",
) -> None:
    values = {**parameters_of(session, factor, template), **changes}
    made = template.make(factor.name, scope_of(session, factor.name), values)
    if isinstance(made, Factor) and isinstance(factor, Factor):
        made = replace(made, shared=factor.shared)
    session.edit(put_factor(session.document, made), f"Set {template.title}", gesture=gesture)


@command("set-canonical")
def canonical(session: Session, name: str, row: int | None, column: int | None, text: str) -> None:
    session.edit(set_canonical(session.document, name, row, column, read_real(text)), "Edit factor")
