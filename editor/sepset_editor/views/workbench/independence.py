"""The selected variable's independences, in its inspector."""

from collections.abc import Sequence

from htpy import Node

from sepset_editor.independence import independence_of
from sepset_editor.items import Item
from sepset_editor.session import Session
from sepset_editor.views.controls import hint, section
from sepset_editor.views.drawing.inspector import chips
from sepset_editor.views.slots import fills

_MOST_LISTED = 24


@fills("inspector.variable", 70)
def independences(session: Session) -> Node:
    found = independence_of(session)
    assert found
    assert session.subject
    name, given = session.subject.name, ", given the evidence" if session.model.evidence else ""
    return [
        section(
            "Markov blanket",
            _variables(found.blanket),
            hint(
                f"Given these, {name} is independent of every other variable."
                if found.blanket
                else f"Empty: {name} shares no factor with another variable."
            ),
        ),
        section(
            "Separated",
            _variables(found.separated),
            hint(
                f"These are independent of {name}{given}: no open path of the factor graph"
                " leads to them."
                if found.separated
                else f"Nothing is separated from {name} in the factor graph{given}."
            ),
        ),
    ]


def _variables(names: Sequence[str]) -> Node:
    rest = len(names) - _MOST_LISTED
    return [
        chips(Item("variable", name) for name in names[:_MOST_LISTED]) if names else None,
        hint(f"And {rest:,} more.") if rest > 0 else None,
    ]
