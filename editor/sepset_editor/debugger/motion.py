"""The cursor in motion: playing and running as steps of a job, and telling where they arrive."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sepset.trace import Trace
from sepset_editor.debugger.breakpoints import Breakpoint, breakpoints_of, reason_to_stop
from sepset_editor.debugger.messages import message_name
from sepset_editor.debugger.run import Moment, last_message, moment_of, verdict_at_cursor
from sepset_editor.jobs import Steps
from sepset_editor.session import Session, lasting

_TRAVEL_SECONDS = 0.35
_GLIMPSE_SECONDS = 0.4
"""How often a long run shows where it has got to. Painting every slice would halve its speed."""


@lasting
class Pace(NamedTuple):
    messages_per_second: float = 2


class Stop(NamedTuple):
    """Why a breakpoint stopped the run at a message."""

    moment: Moment | None = None
    reason: str = ""


def cannot_run(session: Session) -> str | None:
    return session.run.refusal or (None if session.board.items else "Draw something first.")


def show_travel(session: Session, seconds: float = _TRAVEL_SECONDS) -> None:
    trace, drawing = session.trace, session.drawing
    if trace and trace.cursor and not session.view.stage:
        _, source, target, *_ = trace.sent(trace.cursor)
        if source in drawing.nodes and target in drawing.nodes:
            ends = drawing.leaving(source, target), drawing.leaving(target, source)
            session.emit("travel", *({"x": end.x, "y": end.y} for end in ends), seconds)


def announce(session: Session) -> None:
    if (trace := session.trace) is None:
        return
    words = f"Message {trace.cursor:,}"
    if trace.cursor:
        sent = trace.sent(trace.cursor)
        source, target = (session.board.items[end].name for end in (sent.source, sent.target))
        words += f", from {source} to {target}"
    verdict, reason = verdict_at_cursor(trace), stop_reason(session)
    parts = [f"{words}.", reason and f"{reason}.", verdict.describe() if verdict else ""]
    session.emit("announce", " ".join(filter(None, parts)))


def current_name(session: Session) -> str:
    trace = session.trace
    sent = trace.sent(trace.cursor) if trace and trace.cursor else None
    return message_name(session.board, sent.source, sent.target) if sent else ""


def stop_reason(session: Session) -> str:
    trace, (moment, reason) = session.trace, session.part(Stop)
    return reason if trace and moment == moment_of(trace, trace.cursor) else ""


def playing(session: Session) -> Steps:
    while not cannot_run(session):
        if (trace := session.trace) is None:
            yield None
            continue
        seconds, number = 1 / session.part(Pace).messages_per_second, trace.cursor + 1
        stopped = trace.seek(number) < number or _breaks(session, breakpoints_of(session), number)
        trace.seek(min(number, trace.length))
        show_travel(session, min(_TRAVEL_SECONDS, seconds))
        if stopped or verdict_at_cursor(trace):
            break
        yield seconds
    announce(session)


def advancing(
    session: Session, goal: float = math.inf, *, one_sweep: bool = False
) -> Iterator[None]:
    """Go to a given message, or else as far as breakpoints allow. An edit only interrupts this."""
    while not cannot_run(session):
        if (trace := session.trace) is None:
            yield
            continue
        wanted = breakpoints_of(session) if goal == math.inf else ()
        for _ in _towards(session, trace, goal, wanted, one_sweep):
            yield
            if session.trace is not trace:
                break
        else:
            return announce(session)


def _towards(
    session: Session, trace: Trace, goal: float, breakpoints: Sequence[Breakpoint], one_sweep: bool
) -> Iterator[None]:
    start = reached = trace.cursor
    glimpsed = time.monotonic()
    while True:
        if one_sweep:
            goal = next((end for end in trace.sweep_ends if end > start), goal)
        end = min(goal, last_message(trace))
        if reached >= end:
            trace.seek(int(end))
            return
        if reached >= trace.length:
            trace.extend()
            if trace.length >= end:
                continue
        elif breakpoints:
            reached = max(reached + 1, trace.first)
            if _breaks(session, breakpoints, reached):
                return
        else:
            reached = trace.length
            continue
        if time.monotonic() - glimpsed > _GLIMPSE_SECONDS:
            glimpsed = time.monotonic()
            trace.seek(reached)
        yield


def _breaks(session: Session, breakpoints: Sequence[Breakpoint], number: int) -> bool:
    """Whether a breakpoint stops the run at this message, in which case the cursor goes there."""
    trace = session.trace
    assert trace
    cursor, reason = trace.cursor, reason_to_stop(breakpoints, trace, session.board, number)
    trace.seek(number if reason else cursor)
    if reason:
        session.keep(Stop(moment_of(trace, number), reason))
    return reason is not None
