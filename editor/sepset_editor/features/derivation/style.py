"""How working is written: on what scale, in which reading, and what the arrows say."""

from typing import NamedTuple

from htpy import Node

from sepset_editor.core.board import TabBoard
from sepset_editor.core.bookmark import REMEMBERED
from sepset_editor.core.commands import command
from sepset_editor.core.scene import IN_SCENES, ScenePart
from sepset_editor.core.session import Session, lasting
from sepset_editor.widgets.controls import segments, setting
from sepset_editor.widgets.slots import fills

SCALES = {"normalised": "Normalised", "unnormalised": "Unnormalised", "log": "Log"}
_READINGS = {"messages": "Messages", "update": "Belief update"}
_LABELS = {"none": "Plain", "order": "Order", "rounds": "Rounds"}


@lasting
class DerivationStyle(NamedTuple):
    """With no `scale` chosen, a tree's numbers are unnormalised, and a loopy graph's are not."""

    scale: str = ""
    nested: bool = False


class Manner(NamedTuple):
    """How this document's run is read, and how its arrows are labelled."""

    reading: str = "messages"
    labels: str = "order"


def scale_on(board: TabBoard, style: DerivationStyle) -> str:
    return style.scale or ("normalised" if board.has_loops else "unnormalised")


def scale_of(session: Session) -> str:
    return scale_on(session.board, session.part(DerivationStyle))


def reads_as_update(session: Session) -> bool:
    return session.part(Manner).reading == "update"


@command("show-values")
def show_values(session: Session, scale: str) -> None:
    session.keep(session.part(DerivationStyle)._replace(scale=scale))


@command("read-as")
def read_as(session: Session, reading: str) -> None:
    session.keep(session.part(Manner)._replace(reading=reading))


@command(
    "belief-update",
    "Read as belief update",
    menu="Debug",
    order=25,
    icon="divide",
    checked=reads_as_update,
)
def toggle_reading(session: Session) -> None:
    read_as(session, "messages" if reads_as_update(session) else "update")


@command("label-arrows")
def label_arrows(session: Session, labels: str) -> None:
    session.keep(session.part(Manner)._replace(labels=labels))


@command("number-arrows")
def number_arrows(session: Session) -> None:
    """By order, unless they already have their rounds."""
    if session.part(Manner).labels == "none":
        label_arrows(session, "order")


@command(
    "group-rounds",
    "Group into rounds",
    menu="Debug",
    order=26,
    icon="layers",
    blocked=lambda session: "Only a tree has rounds." if session.board.has_loops else None,
    checked=lambda session: session.part(Manner).labels == "rounds",
)
def toggle_rounds(session: Session) -> None:
    label_arrows(session, "order" if session.part(Manner).labels == "rounds" else "rounds")


@fills("run-options")
def settings(session: Session) -> Node:
    reading, labels = session.part(Manner)
    offered = {k: v for k, v in _LABELS.items() if k != "rounds" or not session.board.has_loops}
    fields = {
        "Read as": segments("Read as", reading, _READINGS, "read-as"),
        "Arrows": segments(
            "Arrows", labels if labels in offered else "order", offered, "label-arrows"
        ),
    }
    return [setting(name, field) for name, field in fields.items()]


def _written(manner: Manner) -> object:
    return None if manner == Manner() else manner._asdict()


def _read(value: object) -> Manner:
    match value:
        case {"reading": str(reading), "labels": str(labels)}:
            if reading in _READINGS and labels in _LABELS:
                return Manner(reading, labels)
    return Manner()


IN_SCENES["working"] = ScenePart(Manner, _written, _read)
REMEMBERED["working"] = IN_SCENES["working"].remembered()
