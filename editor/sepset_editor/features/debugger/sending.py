"""Sending messages by hand, and choosing how the schedule sends them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sepset import ModelError
from sepset.text.numbers import read_real
from sepset_editor.core.commands import command, on_click, perform
from sepset_editor.core.items import NODE_KINDS, Item
from sepset_editor.core.run import NOT_RUN, verdict_at_cursor
from sepset_editor.core.session import Session

from .messages import directions_from, ends_of
from .motion import Pace, announce, cannot_run, show_travel
from .stepping import take_over

SOME_DAMPING = 0.5


def cannot_send(session: Session) -> str | None:
    if session.trace is None:
        return cannot_run(session) or "Wait for the rerun, or pause it."
    verdict = verdict_at_cursor(session.trace)
    return "Nothing can follow a contradiction." if verdict and verdict.message else None


def needs_node(session: Session) -> str | None:
    if session.subject not in session.board.index:
        return "Select one node first."
    return None if directions_from(session.board, session.subject) else "This node has no edges."


def _send(session: Session, pairs: Sequence[tuple[int, int]]) -> None:
    if reason := cannot_send(session):
        session.tell(reason)
    elif session.trace and pairs:
        take_over(session)
        session.trace.send(pairs)
        show_travel(session)
        announce(session)


@command("send")
def send_one(session: Session, key: str) -> None:
    ends = ends_of(session.board, Item.parse(key))
    _send(session, [ends] if ends else [])


@on_click("direction")
def send_or_read(session: Session, item: Item) -> None:
    """An arrow sends its message only once. From then on it shows how that was derived."""
    ends, trace = ends_of(session.board, item), session.trace
    if ends and trace and (number := trace.latest(*ends)):
        perform(session, "read-message", number)
    else:
        send_one(session, item.key)


@command(
    "send-all",
    "Send all",
    menu="Debug",
    order=20,
    keys=("S",),
    icon="send",
    context=NODE_KINDS,
    blocked=lambda session: needs_node(session) or cannot_send(session),
)
def send_all(session: Session) -> None:
    _send(session, directions_from(session.board, session.subject))


@on_click("send-all")
def send_all_from_canvas(session: Session, item: Item) -> None:
    send_all(session)


def _configure(session: Session, **changes: Any) -> None:
    if not session.board.is_run:
        raise ModelError(NOT_RUN)
    runner, tab = session.runner, session.view.tab
    position = runner.position(tab)
    runner.place(tab, position._replace(options=replace(position.options, **changes)))


@command(
    "make-root",
    "Make the root",
    menu="Debug",
    order=21,
    icon="git-fork",
    context=NODE_KINDS,
    blocked=needs_node,
)
def make_root(session: Session) -> None:
    assert session.subject
    board = session.board
    set_root(session, board.graph.clusters[board.index[session.subject]].name)


@command("set-root")
def set_root(session: Session, name: str) -> None:
    """Only two passes have a root, so choosing one chooses that schedule."""
    schedule = session.options.schedule
    if name and name not in session.board.graph.index:
        raise ModelError(f"This graph has no node “{name}”.")
    if name and not (schedule == "auto" and not session.board.has_loops):
        schedule = "two-pass"
    _configure(session, root=name or None, schedule=schedule, order=None)


@command("set-schedule")
def set_schedule(session: Session, schedule: str) -> None:
    if schedule != "given":
        _configure(session, schedule=schedule, order=None)


@command("set-reduction")
def set_reduction(session: Session, reduction: str) -> None:
    _configure(session, reduction=reduction)


@command("set-stop")
def set_stop(session: Session, stop: str) -> None:
    _configure(session, stop=stop)


@command("set-damping")
def set_damping(session: Session, value: str | float) -> None:
    _configure(session, damping=read_real(str(value)))


@command("add-damping")
def add_damping(session: Session) -> None:
    damping = session.options.damping
    _configure(session, damping=min(round(1 - (1 - damping) * (1 - SOME_DAMPING), 3), 0.999))


@command("more-sweeps")
def more_sweeps(session: Session) -> None:
    _configure(session, max_sweeps=4 * session.options.max_sweeps)


@command("set-pace")
def set_pace(session: Session, messages_per_second: str) -> None:
    session.keep(Pace(float(messages_per_second)))
