"""The belief of whatever is selected, derived at the top of its inspector."""

from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset import LimitError, Trace
from sepset.explain.beliefs import belief_derivation, sepset_derivation
from sepset.explain.derivation import Derivation
from sepset_editor.core.board import TabBoard
from sepset_editor.core.commands import command
from sepset_editor.core.items import NODE_KINDS, Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import (
    Readout,
    Standing,
    standing_pill,
    started_reading,
)
from sepset_editor.widgets.arithmetic import Calculation
from sepset_editor.widgets.controls import button, call, flag, hint, rendered
from sepset_editor.widgets.slots import inspects

from .operands import captions_on
from .pages import Pages, pages_of
from .sections import sheet
from .style import scale_of

_KINDS = (*NODE_KINDS, "edge", "link")


class Unfolded(NamedTuple):
    """Once opened, it stays open from one selection to the next."""

    is_open: bool = False


@command("derive-belief")
def derive_belief(session: Session, wanted: bool = False) -> None:
    """Fold or unfold it, or leave it open if it is `wanted`."""
    session.keep(Unfolded(wanted or not session.part(Unfolded).is_open))


def belief_of(board: TabBoard, trace: Trace, item: Item) -> Derivation:
    """A variable or a factor that is not a node is seen from the first cluster that holds it."""
    names = [board.graph.clusters[node].name for node in board.nodes_of(item)]
    if item in board.links_by_item:
        return sepset_derivation(trace, *names)
    if item in board.index:
        return belief_derivation(trace, names[0])
    scope = [item.name] if item.kind == "variable" else trace.model.factor(item.name).scope
    return belief_derivation(trace, names[0], scope)


def standing_of(board: TabBoard, reading: Readout, item: Item) -> Standing:
    if item.kind == "variable":
        return reading.beliefs([item.name])[0].standing
    return reading.standing_at(board.nodes_of(item))


def derivation(session: Session, item: Item) -> Node:
    reading, is_open = started_reading(session), session.part(Unfolded).is_open
    if reading is None or not session.board.nodes_of(item):
        return None
    toggle = button(
        "Derive its belief",
        call("derive-belief"),
        symbol="chevron-down" if is_open else "chevron-right",
        look="quiet",
        aria_expanded=flag(is_open),
        data_repeats=False,
    )
    if not is_open:
        return h.div(".unfolding")[toggle]
    pages = pages_of(session, f"belief {item.key}")
    return [
        h.div(".unfolding")[toggle, standing_pill(standing_of(session.board, reading, item))],
        _derivation(session.board, reading, item, scale_of(session), pages),
    ]


for _kind in _KINDS:
    inspects(_kind, 5)(derivation)


@memo
def _derivation(board: TabBoard, reading: Readout, item: Item, scale: str, pages: Pages) -> Node:
    try:
        work = Calculation(belief_of(board, reading.trace, item), board.shows_variables, scale)
    except LimitError as refusal:
        return h.div(".section")[hint(str(refusal))]
    caption = captions_on(board, reading.trace.first)
    return rendered(h.div(".derivation.unfolded")[sheet(work, pages, caption)])
