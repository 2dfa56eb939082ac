"""Where a factor's numbers come from: a template, another factor's table, or matrices."""

import math
from dataclasses import replace
from functools import partial

import htpy as h
from htpy import Node

from sepset.model import GaussianFactor, ParityFactor
from sepset.model.names import numbered_name
from sepset.templates import TEMPLATES, Parameter
from sepset.text import read_real
from sepset.text.wording import counted
from sepset_editor.core.commands import (
    command,
    needs_drawing,
    scope_of,
    selected_factor,
    selected_table,
)
from sepset_editor.core.items import Item, named
from sepset_editor.core.session import Session
from sepset_editor.edits import factors, tables
from sepset_editor.edits.templates import settings_of, template_of
from sepset_editor.widgets.controls import button, call, choice, hint, row, section, text_field
from sepset_editor.widgets.slots import fills

_MOST_SOURCES = 50
_CONSTRAINTS = {"": "sparse table", "all-different": "all-different", "parity": "parity check"}


@command("set-template")
def set_template(session: Session, name: str, key: str) -> None:
    if key:
        template = TEMPLATES[key]
        session.edit(
            factors.set_template(session.document, name, template), f"Set {template.title}"
        )
    else:
        factor = replace(session.model.factor(name), recipe=None)
        session.edit(factors.put_factor(session.document, factor), "Drop template")


def _add_constraint(key: str, label: str, session: Session) -> None:
    name = numbered_name("f", session.model.factors_by_name)
    scope = named(session.view.selection, "variable")
    document = factors.add_constraint(session.document, name, scope, key)
    session.edit(document, label, select=[Item("factor", name)])


def _needs_scope(session: Session) -> str | None:
    chosen = named(session.view.selection, "variable")
    return needs_drawing(session) if chosen else "Select its variables first."


for _order, (_key, _noun) in enumerate(_CONSTRAINTS.items(), 35):
    _name, _label = f"add-{_key or 'rows'}", f"Add {_noun}"
    command(_name, _label, menu="Edit", order=_order, blocked=_needs_scope)(
        partial(_add_constraint, _key, _label)
    )


@command("set-parameter")
def set_parameter(session: Session, name: str, parameter: str, value: str | float) -> None:
    """A slider sends numbers, and its whole drag is one edit. A field sends text."""
    if template := template_of(session.model.variables_by_name, session.model.factor(name)):
        gesture = "" if isinstance(value, str) else f"slide {name} {parameter}"
        number = read_real(value) if isinstance(value, str) else value
        document = factors.set_parameter(session.document, name, parameter, number)
        session.edit(document, f"Set {template.title}", gesture=gesture)


@command("set-canonical")
def set_canonical(
    session: Session, name: str, row: int | None, column: int | None, text: str
) -> None:
    document = tables.set_canonical(session.document, name, row, column, read_real(text))
    session.edit(document, "Edit factor")


@command("set-child")
def set_child(session: Session, name: str, child: str) -> None:
    session.edit(tables.set_child(session.document, name, child), "Change how a table reads")


@command("share-table")
def share_table(session: Session, name: str, source: str) -> None:
    session.edit(tables.share_table(session.document, name, source or None), "Share table")


@fills("inspector.variable", 16)
@fills("inspector.factor", 30)
def template(session: Session) -> Node:
    if (factor := selected_factor(session)) is None:
        return None
    variables = session.model.variables_by_name
    scope, current = scope_of(session, factor.name), template_of(variables, factor)
    fitting = {key: entry.title for key, entry in TEMPLATES.items() if not entry.misfit(scope)}
    if not fitting:
        return None
    chooser = choice(
        "Template",
        current.key if current else "",
        {"": "None"} | fitting,
        call("set-template", factor.name),
    )
    if current is None:
        return section("Template", actions=chooser)
    values = settings_of(variables, factor, current)
    # A slider's reach comes from before its drag, so that it holds still under the pointer.
    before = factor
    if session.history.present.gesture.startswith("slide"):
        before = session.history.past[-1].document.model.factor(factor.name)
    anchors = settings_of(variables, before, current)
    return section(
        "Template",
        hint(f"{current.summary}."),
        [_slider(factor.name, p, value, anchors[p]) for p, value in values.items()],
        actions=chooser,
    )


def _slider(factor: str, parameter: Parameter, value: float, anchor: float) -> Node:
    low, high = parameter.low, parameter.high
    if not low <= anchor <= high:
        low, high = sorted((anchor / 2, anchor * 1.5))
    step = 10.0 ** math.floor(math.log10((high - low) / 100 or 1))
    action = call("set-parameter", factor, parameter.name)
    return h.div(".parameter")[
        h.span(".label")[parameter.label],
        h.input(
            type="range",
            aria_label=f"{parameter.label} slider",
            min=f"{math.ceil(low / step) * step:.12g}",
            max=f"{high:.12g}",
            step=f"{step:.12g}",
            value=f"{value:.12g}",
            data_input=action,
        ),
        text_field(parameter.label, f"{value:.15g}", action),
    ]


@fills("inspector.factor", 40)
def canonical_form(session: Session) -> Node:
    factor = selected_factor(session)
    if not isinstance(factor, GaussianFactor):
        return None

    def entry(label: str, row: int | None, column: int | None, value: float) -> Node:
        action = call("set-canonical", factor.name, row, column)
        return h.td[text_field(label, f"{value:.15g}", action)]

    names = list(enumerate(factor.scope))
    matrix = h.table(".figures.matrix")[
        h.thead[h.tr[h.th["K"], (h.th[name] for name in factor.scope), h.th["h"]]],
        h.tbody[
            (
                h.tr[
                    h.th[one],
                    (
                        entry(f"K of {one}, {other}", i, j, factor.precision[i, j])
                        for j, other in names
                    ),
                    entry(f"h of {one}", i, None, factor.shift[i]),
                ]
                for i, one in names
            ),
            h.tr[h.th["g"], entry("g", None, None, factor.log_scale)],
        ],
    ]
    return h.details(".section", open=template_of(session.model.variables_by_name, factor) is None)[
        h.summary["Matrices"], hint("The factor is exp(−½ xᵀKx + hᵀx + g)."), matrix
    ]


@fills("inspector.factor", 80)
def reading_and_sharing(session: Session) -> Node:
    factor = selected_table(session)
    if factor is None or not factor.scope:
        return None
    readings = {"": "A plain factor"} | {
        name: f"The distribution of {name}" for name in factor.scope
    }
    shape = [session.model.sizes[name] for name in factor.scope]
    alike = [
        other
        for other in session.model.factors
        if other.name != factor.name
        and [*map(session.model.sizes.get, other.scope)] == shape
        and not isinstance(other, ParityFactor)
    ]
    partners = [other for other in alike if factor.shared and other.shared == factor.shared]
    sources = {"": "Its own"} | {f.name: f"That of {f.name}" for f in alike[:_MOST_SOURCES]}
    sharing = (
        [
            h.span[f"Shared with {counted(len(partners), 'other factor')}"],
            button("Stop sharing", call("share-table", factor.name, ""), look="quiet"),
        ]
        if partners
        else choice("Share a table", "", sources, call("share-table", factor.name))
    )
    reading = choice("Reads as", factor.child or "", readings, call("set-child", factor.name))
    return section(
        "Options",
        row(h.span(".label")["Reads as"], reading),
        row(h.span(".label")["Table"], sharing) if alike else None,
    )
