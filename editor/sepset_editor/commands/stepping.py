"""Moving along the debugger's timeline: stepping, playing and running."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from sepset.trace import Trace
from sepset_editor.breakpoints import Breakpoint, breakpoints_of, reason_to_stop
from sepset_editor.commands.table import COMMANDS, Blocker, command, reaction
from sepset_editor.jobs import Steps
from sepset_editor.messages import message_name
from sepset_editor.run import PROMPT_SECONDS, Position, last_message, verdict_at_cursor, work_for
from sepset_editor.session import Session, lasting

Move: TypeAlias = Callable[[Session], None]

_MOVING, _RERUNNING = "moving", "rerunning"
_TRAVEL_SECONDS = 0.35
_GLIMPSE_SECONDS = 0.4
"""How often a long run shows where it has got to. Painting every slice would halve its speed."""


@lasting
class Pace(NamedTuple):
    messages_per_second: float = 2


class Stop(NamedTuple):
    """Why a breakpoint stopped a trace at a message."""

    trace: Trace | None = None
    number: int = 0
    reason: str = ""


def is_moving(session: Session) -> bool:
    """Whether there is anything to pause. A rerun to the very start has nowhere to go."""
    position = session.runner.position(session.view.tab)
    return _MOVING in session.jobs or (session.run.pending and position.step > 0)


def cannot_run(session: Session) -> str | None:
    return session.run.refusal or (None if session.board.items else "Draw something first.")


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
    return None if position.step or position.script else "No message has been sent yet."


def _move(name: str, label: str, blocked: Blocker, **details: Any) -> Callable[[Move], Move]:
    """A stage with a timeline of its own takes these keys, for its commands "STAGE-NAME"."""

    def blocked_here(session: Session) -> str | None:
        if f"{session.view.stage}-step" not in COMMANDS:
            return blocked(session)
        stand_in = COMMANDS.get(f"{session.view.stage}-{name}")
        return stand_in.blocked(session) if stand_in else f"Leave the {session.view.stage} first."

    def enter(move: Move) -> Move:
        @command(name, label, menu="Run", blocked=blocked_here, **details)
        def move_here(session: Session) -> None:
            stand_in = COMMANDS.get(f"{session.view.stage}-{name}")
            (stand_in.run if stand_in else move)(session)

        return move

    return enter


@reaction
def rerun_in_slices(session: Session) -> None:
    def rerunning() -> Steps:
        while session.run.pending:
            session.runner.catch_up()
            yield None

    if session.run.pending and _RERUNNING not in session.jobs:
        session.jobs.start(_RERUNNING, rerunning())


@_move("reset", "Reset", order=10, keys=("Home",), icon="rotate-ccw", blocked=nothing_to_reset)
def reset(session: Session) -> None:
    """Go back to the start, and forget what was sent by hand."""
    runner, tab, trace = session.runner, session.view.tab, session.trace
    session.jobs.cancel(_MOVING)
    if trace and trace.cursor and not trace.first and not runner.position(tab).script:
        trace.seek(0)
    else:
        runner.place(tab, Position(runner.options_for(tab)))
    session.emit("announce", "Message 0")


@_move("back", "Back", order=1, keys=("ArrowLeft",), icon="step-back", blocked=at_the_start)
def back(session: Session) -> None:
    seek(session, _cursor(session) - 1)


@_move("step", "Step", order=0, keys=("ArrowRight",), icon="step-forward", blocked=at_the_end)
def step(session: Session) -> None:
    seek(session, _cursor(session) + 1)
    show_travel(session)


@_move(
    "sweep", "Sweep", order=2, keys=("Shift+ArrowRight",), icon="skip-forward", blocked=at_the_end
)
def sweep(session: Session) -> None:
    _start(session, _advancing(session, one_sweep=True))


@_move(
    "sweep-back",
    "Back a sweep",
    order=3,
    keys=("Shift+ArrowLeft",),
    icon="skip-back",
    blocked=at_the_start,
)
def sweep_back(session: Session) -> None:
    if trace := session.trace:
        seek(session, max((end for end in trace.sweep_ends if end < trace.cursor), default=0))


@_move(
    "play",
    "Play or pause",
    order=4,
    keys=("Space",),
    icon="play",
    blocked=lambda session: None if is_moving(session) else at_the_end(session),
)
def play(session: Session) -> None:
    if is_moving(session):
        pause(session)
    else:
        take_over(session)
        session.jobs.start(_MOVING, _on_this_tab(session, _playing(session)))


@command("pause")
def pause(session: Session) -> None:
    session.jobs.cancel(_MOVING)
    if session.run.pending:
        session.runner.stop_short()
    announce(session)


@_move("run", "Run", order=5, keys=("R", "End"), icon="fast-forward", blocked=at_the_end)
def run(session: Session) -> None:
    _start(session, _advancing(session))


@command("seek", blocked=cannot_run)
def seek(session: Session, number: float) -> None:
    """Go to just after that many messages, passing any breakpoints."""
    runner, tab, goal = session.runner, session.view.tab, max(round(number), 0)
    if session.run.pending:
        take_over(session)
        runner.place(tab, runner.position(tab)._replace(step=goal, finished=False))
    else:
        _start(session, _advancing(session, goal))


def take_over(session: Session) -> None:
    """Stop whatever was moving, and clear the way for the message and the beliefs to be seen."""
    session.jobs.cancel(_MOVING)
    session.select(())
    if session.view.dock == "Problems" and not session.findings and not _cursor(session):
        session.show(dock="Beliefs")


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
    trace, number, reason = session.part(Stop)
    return reason if trace and trace is session.trace and trace.cursor == number else ""


def _cursor(session: Session) -> int:
    trace = session.trace
    return trace.cursor if trace else session.runner.position(session.view.tab).step


def _start(session: Session, steps: Steps) -> None:
    take_over(session)
    if not work_for(steps, PROMPT_SECONDS):
        session.jobs.start(_MOVING, _on_this_tab(session, steps))


def _on_this_tab(session: Session, steps: Steps) -> Steps:
    """The steps, for as long as this tab of this document stays open."""
    place = session.runner, session.view.tab

    def guarded() -> Steps:
        while (session.runner, session.view.tab) == place:
            try:
                yield next(steps)
            except StopIteration:
                return

    return guarded()


def _playing(session: Session) -> Steps:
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


def _advancing(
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
        session.keep(Stop(trace, number, reason))
    return reason is not None
