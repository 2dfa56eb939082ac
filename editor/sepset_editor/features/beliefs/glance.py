"""The selected variable's belief in a line, for a phone whose one sheet is showing the notes."""

import htpy as h
from htpy import Node

from sepset_editor.core.session import Session
from sepset_editor.features.debugger import standing_pill, started_reading
from sepset_editor.widgets import figures
from sepset_editor.widgets.slots import fills

from .rows import Decimals, belief_title, in_a_line, likeliest

_MOST_STATES = 4


@fills("guide.glance")
def glance(session: Session) -> Node:
    item, reading = session.subject, started_reading(session)
    if not (item and item.kind == "variable" and reading):
        return None
    (belief,), states = reading.beliefs([item.name]), session.model.variable(item.name).states
    shares, decimals = belief.marginal, session.part(Decimals).places
    if states and shares:
        shown = likeliest(shares, _MOST_STATES)
        texts = [f"{states[at]} {figures.probability(shares[at], decimals)}" for at in shown]
        texts += ["…"] * (len(shown) < len(states))
    else:
        texts = [in_a_line(shares, decimals)]
    return [
        h.strong[f"{belief_title(reading)} of {item.name}"],
        standing_pill(belief.standing),
        h.div[(h.span[text] for text in texts)],
    ]
