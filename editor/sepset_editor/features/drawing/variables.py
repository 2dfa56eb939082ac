"""A variable's states and factors, in its inspector."""

import htpy as h
from htpy import Node

from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import and_more, button, call, chips, hint, section, text_field
from sepset_editor.widgets.slots import inspects

_MOST_FACTORS = 24
_MOST_STATES = 100


@inspects("variable", 20)
def states(session: Session, item: Item) -> Node:
    variable = session.model.variable(item.name)
    name, count = variable.name, len(variable.states)
    if variable.continuous:
        return None

    def state_row(position: int, state: str) -> Node:
        def mover(label: str, symbol: str, to: int) -> Node:
            return button(
                f"Move {state} {label}",
                call("move-state", name, state, to),
                symbol=symbol,
                look="icon",
                blocked=None if 0 <= to < count else "It can go no further.",
            )

        return h.div(".state-row")[
            text_field(f"State {position + 1}", state, call("rename-state", name, state)),
            mover("up", "chevron-up", position - 1),
            mover("down", "chevron-down", position + 1),
            button(
                f"Remove {state}",
                call("remove-state", name, state),
                symbol="x",
                look="icon",
                blocked="A variable needs at least one state." if count == 1 else None,
            ),
        ]

    return section(
        "States",
        [state_row(*entry) for entry in enumerate(variable.states[:_MOST_STATES])],
        and_more(count - _MOST_STATES),
        actions=button("Add state", call("add-state", name), symbol="plus", look="quiet"),
    )


@inspects("variable", 60)
def factors_of_variable(session: Session, item: Item) -> Node:
    name = item.name
    names = [factor.name for factor in session.model.factors if name in factor.scope]
    return section(
        "Factors",
        chips(session.model, (Item("factor", name) for name in names[:_MOST_FACTORS]))
        if names
        else hint("None yet. Drag from this variable's rim to another variable, or into the open."),
        and_more(len(names) - _MOST_FACTORS),
    )
