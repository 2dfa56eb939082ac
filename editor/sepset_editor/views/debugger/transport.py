"""The bar along the foot of the page: the debugger's buttons, its scrubber and its status."""

import htpy as h
from htpy import Node

from sepset_editor.commands.debugger.stepping import is_moving
from sepset_editor.commands.table import COMMANDS
from sepset_editor.debugger.motion import current_name
from sepset_editor.debugger.run import last_message
from sepset_editor.session import Session
from sepset_editor.views.controls import button, call, chord_text, command_button, icon
from sepset_editor.views.slots import filled, fills


@fills("transport")
def transport(session: Session) -> Node:
    return [
        h.div(".transport-buttons", role="group", aria_label="Debugger")[
            command_button(session, "reset", "quiet"),
            command_button(session, "back", "quiet"),
            command_button(session, "step", "primary"),
            command_button(session, "sweep", "quiet"),
            _play_button(session),
            command_button(session, "run", "quiet"),
        ],
        _scrubber(session),
        h.div("#run-status")[_status(session), filled(session, "transport.status")],
        filled(session, "transport.end"),
    ]


def _play_button(session: Session) -> Node:
    label = "Pause" if is_moving(session) else "Play"
    return button(
        label,
        call(label.lower()),
        symbol="pause" if is_moving(session) else "play",
        look="quiet",
        blocked=COMMANDS["play"].blocked(session),
        title=f"{label} ({chord_text(session, 'Space')})",
        id="play",
    )


def _scrubber(session: Session) -> Node:
    """It spans what is recorded, and at least one sweep."""
    trace, sweep = session.trace, 2 * len(session.board.links)
    cursor = trace.cursor if trace else session.runner.position(session.view.tab).step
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
        return [h.span(".spinner"), h.span(".label")[f"Rerunning: {session.runner.reached:,}"]]
    return [
        h.strong[f"Message {trace.cursor if trace else 0:,}"],
        h.span(".message-name")[name] if (name := current_name(session)) else None,
    ]
