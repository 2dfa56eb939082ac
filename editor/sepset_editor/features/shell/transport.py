"""The bar along the foot of the page, and the keys, which step whatever is on show."""

import htpy as h
from htpy import Node

from sepset_editor.core.commands import command, needs_drawing
from sepset_editor.core.cover import covering
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import command_button
from sepset_editor.widgets.slots import fills
from sepset_editor.widgets.stepper import stepper_of

_BUTTONS = ("reset", "back", "step", "sweep", "play", "run")


def _add_move(name: str, label: str, order: int, icon: str, *keys: str) -> None:
    def blocked(session: Session) -> str | None:
        stepper = stepper_of(session)
        if stepper and name in stepper.moves:
            return covering(session, stepper.status) or stepper.moves[name].blocked(session)
        return needs_drawing(session) or "There is nothing to step through."

    @command(name, label, menu="Debug", order=order, icon=icon, keys=keys, blocked=blocked)
    def move(session: Session) -> None:
        if stepper := stepper_of(session):
            stepper.moves[name].run(session)


_add_move("step", "Step", 0, "step-forward", "ArrowRight")
_add_move("back", "Back", 1, "step-back", "ArrowLeft")
_add_move("sweep", "Sweep", 2, "skip-forward", "Shift+ArrowRight")
_add_move("sweep-back", "Back a sweep", 3, "skip-back", "Shift+ArrowLeft")
_add_move("play", "Play or pause", 4, "play", "Space")
_add_move("run", "Run", 5, "fast-forward", "R", "End")
_add_move("reset", "Reset", 10, "rotate-ccw", "Home")


@fills("transport")
def transport(session: Session) -> Node:
    if (stepper := stepper_of(session)) is None or covering(session, stepper.status):
        return None
    title, moves, status = stepper
    buttons = (
        own(session)
        if (own := moves[name].button)
        else command_button(session, name, "primary" if name == "step" else "quiet")
        for name in _BUTTONS
        if name in moves
    )
    return [h.div(".transport-buttons", role="group", aria_label=title)[buttons], status(session)]
