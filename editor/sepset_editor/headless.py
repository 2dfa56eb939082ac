"""Waiting for a session that has no screen, and so no frames to move its work along."""

from sepset import Options, Trace
from sepset_editor.core.run import Position
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import awaits_check, request_exact


def run_through(session: Session, options: Options) -> Trace | None:
    """The open tab's run, at its end. Without one, `session.run` has the refusal."""
    session.runner.place(session.view.tab, Position(options, finished=True))
    while session.run.pending:
        session.runner.catch_up()
    return session.trace


def await_check(session: Session) -> None:
    """Until the exact answer has said whether a loopy run's verdict stands."""
    while awaits_check(session):
        request_exact(session)
        session.jobs.work()
