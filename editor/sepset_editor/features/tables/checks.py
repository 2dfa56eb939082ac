"""A parity check, whose whole table is two numbers."""

import htpy as h
from htpy import Node

from sepset import ParityFactor
from sepset_editor.core.commands import command, selected_factor
from sepset_editor.core.session import Session
from sepset_editor.edits.checks import weights_of
from sepset_editor.edits.tables import set_parity
from sepset_editor.widgets.controls import abreast, call, option, row, section, text_field
from sepset_editor.widgets.slots import fills

from .pasting import read_number
from .sheet import dense_button

_SIDES = ("Even", "Odd")


def _weights(session: Session, name: str) -> list[float]:
    check = session.model.factor(name)
    assert isinstance(check, ParityFactor)
    return [*weights_of(session.model.variables_by_name, check)]


@command("choose-parity")
def choose_parity(session: Session, name: str, side: int) -> None:
    """That side gets the larger weight."""
    weights = sorted(_weights(session, name), reverse=not side)
    session.edit(set_parity(session.document, name, *weights), f"Set {_SIDES[side].lower()} parity")


@command("weigh-parity")
def weigh_parity(session: Session, name: str, side: int, text: str) -> None:
    weights = _weights(session, name)
    weights[side] = read_number(text)
    session.edit(set_parity(session.document, name, *weights), "Edit parity check")


@fills("inspector.variable", 15)
@fills("inspector.factor", 20)
def parity_check(session: Session) -> Node:
    check = selected_factor(session)
    if not isinstance(check, ParityFactor):
        return None
    name, weights = check.name, _weights(session, check.name)
    sides = (
        option(title, weights[side] > weights[1 - side], call("choose-parity", name, side))
        for side, title in enumerate(_SIDES)
    )

    def weight(side: int) -> Node:
        label = f"Weight if an {_SIDES[side].lower()} number are on"
        field = text_field(label, f"{weights[side]:.15g}", call("weigh-parity", name, side))
        return h.label(".row.parity-weight")[h.span[label], field]

    return section(
        "Parity check",
        row(abreast("Parity", sides)),
        map(weight, range(2)),
        actions=dense_button(check),
    )
