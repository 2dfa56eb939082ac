"""The run's share of the transport: its scrubber and its status."""

import htpy as h
from htpy import Node

from sepset_editor.core.run import last_message
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import button, call, chord_text, icon, under_way
from sepset_editor.widgets.slots import filled
from sepset_editor.widgets.stepper import STEPPERS, Move, Stepper

from . import stepping
from .messages import message_name
from .motion import last_ends
from .stepping import at_the_end, at_the_start, cursor_of, is_moving, nothing_to_reset


def _cannot_play(session: Session) -> str | None:
    return None if is_moving(session) else at_the_end(session)


def _play_button(session: Session) -> Node:
    label = "Pause" if is_moving(session) else "Play"
    return button(
        label,
        call(label.lower()),
        symbol=label.lower(),
        look="quiet",
        blocked=_cannot_play(session),
        title=f"{label} ({chord_text(session, 'Space')})",
        id="play",
    )


def _scrubber(session: Session) -> Node:
    """It spans what is recorded, and at least one sweep."""
    trace, cursor, sweep = session.trace, cursor_of(session), 2 * len(session.board.links)
    end = int(min(last_message(trace), max(trace.length, sweep))) if trace else max(cursor, sweep)
    return h.input(
        "#scrubber",
        type="range",
        aria_label="Timeline",
        min=str(trace.first if trace else 0),
        max=str(end),
        value=str(cursor),
        disabled=bool(session.run.refusal) or not end,
        data_input=call("seek"),
    )


def _status(session: Session) -> Node:
    trace, refusal = session.run
    if refusal:
        return h.span(".refusal", title=refusal)[icon("triangle-alert"), f"Can't run. {refusal}"]
    if trace is None and is_moving(session):
        return under_way(f"Rerunning: {session.runner.reached:,}")
    ends = last_ends(session)
    return [
        h.strong[f"Message {trace.cursor if trace else 0:,}"],
        h.span(".message-name")[message_name(session.board, *ends)] if ends else None,
    ]


def _beside_the_buttons(session: Session) -> Node:
    status = h.div("#run-status")[_status(session), filled(session, "transport.status")]
    return [_scrubber(session), status, filled(session, "transport.end")]


STEPPERS[""] = Stepper(
    "Debugger",
    {
        "step": Move(stepping.step, at_the_end),
        "back": Move(stepping.back, at_the_start),
        "sweep": Move(stepping.sweep, at_the_end),
        "sweep-back": Move(stepping.sweep_back, at_the_start),
        "play": Move(stepping.play, _cannot_play, _play_button),
        "run": Move(stepping.run, at_the_end),
        "reset": Move(stepping.reset, nothing_to_reset),
    },
    _beside_the_buttons,
)
