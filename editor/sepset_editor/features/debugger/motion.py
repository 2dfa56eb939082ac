"""The cursor in motion: playing and running as steps of a job, and telling where they arrive."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sepset import Trace
from sepset_editor.core.awaited import Awaited
from sepset_editor.core.jobs import Clock, Steps
from sepset_editor.core.run import (
    MOVING,
    Moment,
    last_message,
    last_recorded,
    moment_of,
    moments_at_once,
    verdict_at_cursor,
)
from sepset_editor.core.session import Session, lasting

from .breakpoints import Breakpoint, Breakpoints, breakpoints_of, first_hit

_TRAVEL_SECONDS = 0.35
_GLIMPSE_SECONDS = 0.4
"""How often a long run shows where it has got to. Painting every slice would halve its speed."""
_FRAMES_BETWEEN_GLIMPSES = 8


@lasting
class Pace(NamedTuple):
    messages_per_second: float = 2


class Stop(NamedTuple):
    """Why a breakpoint stopped the run at a message."""

    moment: Moment | None = None
    reason: str = ""


class _Glimpse(NamedTuple):
    """How much a run under way had recorded when it last showed where it had got to."""

    moment: Moment | None = None


class _Cadence:
    """When a glimpse is due. Where frames are slow, they come seldom enough to cost little."""

    def __init__(self, clock: Clock) -> None:
        self._now = clock.steady
        self._shown = self._asked = self._now()
        self._longest_pause = 0.0

    def take(self) -> bool:
        """Ask after every step."""
        time = self._now()
        self._longest_pause, self._asked = max(self._longest_pause, time - self._asked), time
        period = max(_GLIMPSE_SECONDS, _FRAMES_BETWEEN_GLIMPSES * self._longest_pause)
        if is_due := time - self._shown > period:
            self._shown, self._longest_pause = time, 0.0
        return is_due


def last_shown(session: Session, trace: Trace) -> int:
    """Where plots and lists of the record end. During a run, that moves only with the cursor."""
    moment = session.part(_Glimpse).moment
    if MOVING in session.jobs and moment and moment == moment_of(trace, moment.number):
        return max(moment.number, trace.cursor)
    return last_recorded(trace)


def cannot_run(session: Session) -> str | None:
    return session.run.refusal or (None if session.board.items else "Draw something first.")


def needs_run(session: Session) -> str | None:
    return None if session.trace else session.run.refusal or "The run is catching up."


def last_ends(session: Session) -> tuple[int, int] | None:
    """The source and the target of the message at the cursor."""
    trace = session.trace
    return trace.sent(trace.cursor)[1:3] if trace and trace.cursor else None


def current_ends(session: Session) -> tuple[int, int] | None:
    """Those of the message that the screen is about."""
    awaited = session.part(Awaited).moment
    return awaited.trace.sent(awaited.number)[1:3] if awaited else last_ends(session)


def show_travel(session: Session, seconds: float = _TRAVEL_SECONDS) -> None:
    ends, drawing = last_ends(session), session.drawing
    if ends and not session.view.stage and all(end in drawing.nodes for end in ends):
        source, target = ends
        bends = drawing.route(source, target)[1:-1]
        places = drawing.leaving(source, target), *bends, drawing.leaving(target, source)
        session.emit("travel", [{"x": at.x, "y": at.y} for at in places], seconds)


def announce(session: Session) -> None:
    if (trace := session.trace) is None:
        return
    words = f"Message {trace.cursor:,}"
    if ends := last_ends(session):
        source, target = (session.board.items[end].name for end in ends)
        words += f", from {source} to {target}"
    verdict, reason = verdict_at_cursor(trace), stop_reason(session)
    parts = [f"{words}.", reason and f"{reason}.", verdict.describe() if verdict else ""]
    session.emit("announce", " ".join(filter(None, parts)))


def stop_reason(session: Session) -> str:
    trace, (moment, reason) = session.trace, session.part(Stop)
    return reason if trace and moment == moment_of(trace, trace.cursor) else ""


def playing(session: Session) -> Steps:
    while not cannot_run(session):
        if (trace := session.trace) is None:
            yield None
            continue
        seconds, number = 1 / session.part(Pace).messages_per_second, trace.cursor + 1
        ended = trace.seek(number) < number
        stopped = ended or _breaks(session, trace, breakpoints_of(session), number - 1, number)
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
        entries = session.part(Breakpoints)
        wanted = breakpoints_of(session) if goal == math.inf else ()
        for _ in _towards(session, trace, goal, wanted, one_sweep):
            yield
            if session.trace is not trace or session.part(Breakpoints) != entries:
                break
        else:
            return announce(session)


def _towards(
    session: Session, trace: Trace, goal: float, breakpoints: Sequence[Breakpoint], one_sweep: bool
) -> Iterator[None]:
    """Recording runs a little ahead of the cursor, which goes only where no breakpoint is met."""
    start, cleared, due = trace.cursor, trace.cursor, trace.length
    glimpses = _Cadence(session.jobs.clock)
    stride = moments_at_once(trace) if breakpoints else math.inf
    session.keep(_Glimpse(moment_of(trace, last_recorded(trace))))
    while True:
        if one_sweep:
            goal = next((end for end in trace.sweep_ends if end > start), goal)
        end = min(goal, last_message(trace))
        recorded, is_overdue = int(min(end, trace.length)), glimpses.take()
        # Recording may drop the older half, so it waits until all that is due has been looked at.
        is_ripe = recorded - cleared >= min(stride, (trace.length - trace.first) // 4 + 1)
        if is_ripe or is_overdue or recorded >= end:
            due = recorded
        elif cleared >= due:
            trace.extend()
            # A step that needed only this wave is over before any frame.
            if trace.length < end:
                yield
            continue
        cleared, before = int(min(cleared + stride, due, end)), cleared
        if _breaks(session, trace, breakpoints, before, cleared):
            return
        if cleared >= end:
            trace.seek(cleared)
            return
        if is_overdue:
            session.keep(_Glimpse(moment_of(trace, last_recorded(trace))))
            trace.seek(cleared)
        if breakpoints:
            yield


def _breaks(
    session: Session, trace: Trace, breakpoints: Sequence[Breakpoint], start: int, end: int
) -> bool:
    """Whether a breakpoint stops the run in this stretch, in which case the cursor goes there."""
    hit = first_hit(breakpoints, trace, session.board, max(start, trace.first - 1), end)
    if hit:
        trace.seek(hit.number)
        session.keep(Stop(moment_of(trace, hit.number), hit.reason))
    return hit is not None
