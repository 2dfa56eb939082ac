"""What the factor graph says about the selected variable, worked out once per selection."""

from collections.abc import Mapping
from typing import NamedTuple

from sepset.variable import Observation
from sepset_editor.board import Structure, structure_of
from sepset_editor.memo import memo
from sepset_editor.session import Session


class Independence(NamedTuple):
    blanket: tuple[str, ...]
    separated: tuple[str, ...]


def independence_of(session: Session) -> Independence | None:
    item, model = session.subject, session.model
    if item is None or item.kind != "variable":
        return None
    return _independence(structure_of(model), model.evidence, item.name)


@memo
def _independence(structure: Structure, _: Mapping[str, Observation], name: str) -> Independence:
    from sepset.independence import markov_blanket, separated

    return Independence(markov_blanket(structure.model, name), separated(structure.model, name))
