"""From the network to its messages: each stop on the way is one action."""

import htpy as h
from htpy import Node

from sepset_editor.core.commands import COMMANDS, command, needs_variables, perform
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import command_button, icon, rendered
from sepset_editor.widgets.stepper import STEPPERS, UNRUN, Move, Stepper

from .panels import standing


def _cannot_triangulate(session: Session) -> str | None:
    stage = COMMANDS.get("triangulate")
    return stage.blocked(session) if stage else "There is no triangulation."


@command("show-moral-graph", "Moral graph", blocked=_cannot_triangulate)
def show_moral_graph(session: Session) -> None:
    """Of the whole model, whatever is observed and wherever a triangulation was left."""
    perform(session, "triangulate")
    perform(session, "reduce-first", False)
    perform(session, "set-query", [])
    perform(session, "seek-triangulation", 0)


@command("show-triangulation", "Triangulation", blocked=_cannot_triangulate)
def show_triangulation(session: Session) -> None:
    show_moral_graph(session)
    perform(session, "run")


def _on_the_tree(move: str) -> Move:
    def run(session: Session) -> None:
        perform(session, "open-junction-tree", move)

    return Move(run, needs_variables, _stops if move == "step" else lambda session: None)


def _stops(session: Session) -> Node:
    stops = [
        command_button(session, "show-moral-graph", "quiet"),
        command_button(session, "show-triangulation", "quiet"),
        command_button(session, "open-junction-tree", "quiet", "Junction tree"),
    ]
    return _way(stops, command_button(session, "step", "primary"))


@memo
def _way(stops: list[Node], step: Node) -> Node:
    way = [[stop, icon("chevron-right")] for stop in (h.span(".here")["Network"], *stops) if stop]
    return rendered(h.div(".way-on")[way, step])


STEPPERS[UNRUN] = Stepper(
    "The way to the messages",
    {move: _on_the_tree(move) for move in ("step", "run")},
    lambda session: h.div("#network-status", role="status")[standing(session)],
)
