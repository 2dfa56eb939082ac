"""A long code runs as a decoder does: up to the first codeword, and for few sweeps."""

from dataclasses import replace

from sepset_editor.core.commands import reaction
from sepset_editor.core.run import Position
from sepset_editor.core.session import Session

from .browsing import is_bare_code, is_code

_FEWEST_BITS = 32
"""A shorter code is for study, and settles or gives up in a moment anyway."""
_DECODING = Position(replace(Position().options, stop="feasible", max_sweeps=50))


@reaction
def run_as_a_decoder(session: Session) -> None:
    """Only on a tab that has not been run or set otherwise."""
    runner, tab, model = session.runner, session.view.tab, session.model
    if len(model.variables) < _FEWEST_BITS or model.continuous or not is_code(session.document):
        return
    if runner.position(tab) == Position() and session.board.has_loops and not is_bare_code(model):
        runner.place(tab, _DECODING)
