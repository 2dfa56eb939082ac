"""Moving along the debugger's timeline: stepping, playing and running."""

from typing import NamedTuple

from sepset_editor.core.changes import Change
from sepset_editor.core.commands import command, reaction
from sepset_editor.core.jobs import Steps
from sepset_editor.core.run import CANCELLED, MOVING, Position, verdict_at_cursor
from sepset_editor.core.session import Session

from .motion import advancing, announce, cannot_run, playing, show_travel

_RERUNNING = "rerunning"
_DRAG_SECONDS = 0.15
"""While a slider is dragged, a frame waits this long for its beliefs, so that they follow it."""


class Moving(NamedTuple):
    """The tab and the stage on which the cursor was set going."""

    tab: str | None = None
    stage: str = ""

    def after(self, change: Change) -> "Moving":
        return self._replace(tab=change.tab(self.tab))


def is_moving(session: Session) -> bool:
    """Whether there is anything to pause. A rerun to the very start has nowhere to go."""
    position = session.runner.position(session.view.tab)
    return MOVING in session.jobs or (session.run.pending and position.step > 0)


def at_the_end(session: Session) -> str | None:
    ended = session.trace and verdict_at_cursor(session.trace)
    return cannot_run(session) or ("The run has ended." if ended else None)


def at_the_start(session: Session) -> str | None:
    trace = session.trace
    if trace and trace.cursor == trace.first:
        return "Earlier messages were dropped." if trace.first else "No message has been sent yet."
    return cannot_run(session)


def nothing_to_reset(session: Session) -> str | None:
    position = session.runner.position(session.view.tab)
    begun = position.step or position.script or session.run.refusal == CANCELLED
    return None if begun else "No message has been sent yet."


@reaction
def stop_on_leaving(session: Session) -> None:
    if session.part(Moving) != (session.view.tab, session.view.stage):
        session.jobs.cancel(MOVING)


@reaction
def rerun_in_slices(session: Session) -> None:
    def rerunning() -> Steps:
        while session.run.pending:
            session.jobs.doing("Preparing the run", if_cancelled=[["halt-rerun"]])
            session.runner.catch_up()
            yield None

    if session.run.pending and session.history.present.gesture and _RERUNNING not in session.jobs:
        session.runner.hurry(_DRAG_SECONDS)
    if session.run.pending and _RERUNNING not in session.jobs:
        session.jobs.start(_RERUNNING, rerunning())


@command("halt-rerun")
def halt_rerun(session: Session) -> None:
    """A rerun that was cancelled would otherwise start again unasked."""
    if session.run.pending:
        session.runner.halt()


def reset(session: Session) -> None:
    """Go back to the start, and forget what was sent by hand."""
    runner, tab, trace = session.runner, session.view.tab, session.trace
    session.jobs.cancel(MOVING)
    if trace and trace.cursor and not trace.first and not runner.position(tab).script:
        trace.seek(0)
    else:
        runner.place(tab, Position(session.options))
    session.emit("announce", "Message 0")


def back(session: Session) -> None:
    seek(session, cursor_of(session) - 1)


def step(session: Session) -> None:
    seek(session, cursor_of(session) + 1)
    show_travel(session)


def sweep(session: Session) -> None:
    _start(session, advancing(session, one_sweep=True))


def sweep_back(session: Session) -> None:
    if trace := session.trace:
        seek(session, max((end for end in trace.sweep_ends if end < trace.cursor), default=0))


def play(session: Session) -> None:
    if is_moving(session):
        pause(session)
    else:
        _set_out(session)
        session.jobs.start(MOVING, playing(session))


@command("pause")
def pause(session: Session) -> None:
    session.jobs.cancel(MOVING)
    if session.run.pending:
        session.runner.stop_short()
    announce(session)


def run(session: Session) -> None:
    _start(session, advancing(session))


@command("seek", blocked=cannot_run)
def seek(session: Session, number: float) -> None:
    """Go to just after that many messages, passing any breakpoints."""
    runner, tab, goal = session.runner, session.view.tab, max(round(number), 0)
    if session.run.pending:
        take_over(session)
        runner.place(tab, runner.position(tab)._replace(step=goal, finished=False))
    else:
        _start(session, advancing(session, goal))


def take_over(session: Session) -> None:
    """Stop whatever was moving, and clear the way for the message and the beliefs to be seen."""
    session.jobs.cancel(MOVING)
    session.select(())
    if session.view.dock == "Problems" and not session.findings and not cursor_of(session):
        session.show(dock="Beliefs")


def cursor_of(session: Session) -> int:
    trace = session.trace
    return trace.cursor if trace else session.runner.position(session.view.tab).step


def _set_out(session: Session) -> None:
    take_over(session)
    session.keep(Moving(session.view.tab, session.view.stage))


def _start(session: Session, steps: Steps) -> None:
    _set_out(session)
    session.jobs.begin(MOVING, steps)
