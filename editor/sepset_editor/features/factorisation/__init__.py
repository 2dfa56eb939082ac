"""The model as a product of factors, over the canvas: typeset, or in a field while it is typed."""

from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset import SepsetError, factorisation
from sepset.explain.notation import MOST_VARIABLES, term_formula
from sepset.model import AnyFactor, Model
from sepset.text.formulas import Letter
from sepset.text.wording import counted
from sepset_editor.core.board import Structure, structure_of
from sepset_editor.core.commands import command
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import (
    button,
    call,
    command_button,
    flag,
    pointing_at,
    rendered,
    text_field,
)
from sepset_editor.widgets.formulas import mathml
from sepset_editor.widgets.slots import fills

TYPING = Popup("dialog", "factorisation")

_LETTER_PIXELS = 7
_FRAME_PIXELS = 200
_COUNT_LETTERS = 12
"""The part of the frame that says how many factors there are, if some are left out."""
_MOST_TERMS = 40
_written = memo(factorisation.write)


class Refused(NamedTuple):
    """Text that could not be read. It stays in its field, to be mended."""

    text: str = ""
    reason: str = ""


@command(
    "edit-factorisation",
    "Type the factorisation",
    menu="Edit",
    order=29,
    icon="pencil",
    context=("canvas",),
)
def edit_factorisation(session: Session) -> None:
    session.keep(Refused())
    session.show(popup=TYPING, stage="")


@command("set-factorisation")
def set_factorisation(session: Session, text: str) -> None:
    from sepset_editor.edits.factorisation import retype

    before = session.document
    try:
        document = retype(before, text) if text.strip() or before.model.factors else before
    except SepsetError as error:
        session.keep(Refused(text, str(error)))
        session.show(popup=TYPING)
        return
    session.keep(Refused())
    session.edit(document, "Type factorisation")
    leave_factorisation(session)
    if not session.model.sizes.keys() <= before.model.sizes.keys():
        session.fit()


@command("leave-factorisation")
def leave_factorisation(session: Session, *fields: object) -> None:
    if session.view.popup == TYPING and not session.part(Refused).reason:
        session.show(popup=None)


@fills("canvas.top", 10)
def bar(session: Session) -> Node:
    view, model = session.view, session.model
    if view.stage:
        return None
    if view.popup == TYPING or not (model.variables or session.board.is_drawn):
        return _field(session)
    subject = session.subject
    selected = subject.name if subject and subject.kind == "factor" else None
    letters = max(view.viewport.width - _FRAME_PIXELS, 0) // _LETTER_PIXELS
    return h.div("#factorisation.card", role="group", aria_label="Factorisation")[
        h.div(".product")[_product(structure_of(model), selected, letters)],
        command_button(session, "edit-factorisation", "icon"),
    ]


def _field(session: Session) -> Node:
    typing = session.view.popup == TYPING
    text, reason = session.part(Refused) if typing else Refused()
    leave = call("leave-factorisation")
    return h.form("#factorisation-form.card", data_submit=leave, data_done=leave)[
        mathml([Letter("p"), "∝"]),
        text_field(
            "Factorisation",
            text if reason else _written(session.model),
            call("set-factorisation"),
            placeholder="Type a model, such as p(A) p(B|A) or A -> B",
            aria_invalid=flag(bool(reason)),
            data_autofocus="end" if typing else None,
        ),
        button("Cancel", call("dismiss"), symbol="x", look="icon") if reason else None,
        h.p(".objection", role="alert")[reason] if reason else None,
    ]


@memo
def _product(structure: Structure, selected: str | None, letters: float) -> Node:
    model = structure.model
    factors, shown = model.factors, _fitting(model, selected, letters)
    pieces: list[Node] = [mathml([Letter("p"), "∝", *([] if factors else ["1"])])]
    for before, position in zip([-1, *shown], [*shown, len(factors)], strict=True):
        if position > before + 1:
            pieces.append(mathml("⋯"))
        if position < len(factors):
            pieces.append(_term_button(factors[position], selected, letters))
    if len(shown) < len(factors):
        pieces.append(h.span(".hint")[counted(len(factors), "factor")])
    return rendered(pieces)


def _fitting(model: Model, selected: str | None, letters: float) -> list[int]:
    """As many terms as one line holds: the selected one, the ends, and then from the start."""
    factors = model.factors
    if len(factors) <= _MOST_TERMS and sum(map(_length, factors)) <= letters + _COUNT_LETTERS:
        return [*range(len(factors))]
    chosen = [factors.index(model.factor(selected))] if selected else []
    wanted = [*chosen, 0, len(factors) - 1, *range(min(len(factors), _MOST_TERMS))]
    shown: list[int] = []
    for position in dict.fromkeys(wanted):
        letters -= _length(factors[position])
        if letters < 0 and shown:
            break
        shown.append(position)
    return sorted(shown)


def _length(factor: AnyFactor) -> float:
    term = factorisation.term_of(factor)
    return len(term.symbol) + 2 + sum(len(name) + 1.5 for name in term.scope[:MOST_VARIABLES])


def _term_button(factor: AnyFactor, selected: str | None, letters: float) -> Node:
    """A term that is longer than the whole line has its names shortened."""
    item, term = Item("factor", factor.name), factorisation.term_of(factor)
    among = term.scope if _length(factor) > letters else ()
    return h.button(
        pointing_at(item),
        type="button",
        aria_label=term.text,
        aria_pressed=flag(factor.name == selected),
        data_click=call("pick", item.key),
    )[mathml(term_formula(term), among)]
