"""What the transport steps: the open tab's run, or whatever stage has taken over the canvas."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sepset_editor.core.commands import Blocker
from sepset_editor.core.session import Session
from sepset_editor.widgets.slots import Fragment


class Move(NamedTuple):
    """One way to move a cursor. `button` stands in for the move's usual one."""

    run: Callable[[Session], None]
    blocked: Blocker
    button: Fragment | None = None


class Stepper(NamedTuple):
    """Something with a timeline.

    `moves` are those of the transport's commands that it has. `status` fills the rest.
    """

    title: str
    moves: Mapping[str, Move]
    status: Fragment


STEPPERS: dict[str, Stepper] = {}
"""By stage. That of the open tab's own run is blank, and a tab that has no run has `UNRUN`."""
UNRUN = "unrun"


def stepper_of(session: Session) -> Stepper | None:
    return STEPPERS.get(session.view.stage or ("" if session.board.is_run else UNRUN))
