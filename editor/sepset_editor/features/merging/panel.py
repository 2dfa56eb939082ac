"""The inspector during purge-and-merge: what the last step did, and the candidates left."""

import htpy as h
import numpy as np
from htpy import Node

from sepset import Document, Variable
from sepset.builders.purge_and_merge import MergeStep
from sepset.model import Array
from sepset.text.wording import counted, listed
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.results import sudoku_board
from sepset_editor.widgets.controls import and_more, button, call, heading, hint, rendered, section
from sepset_editor.widgets.figures import quantity
from sepset_editor.widgets.slots import fills
from sepset_editor.widgets.stepper import STEPPERS, Stepper

from .commands import MOVES, STAGE, MergeCursor, Snapshot, merging_of, position_of

_MOST_VARIABLES, _MOST_STATES = 100, 20


@fills(f"inspector.{STAGE}")
def merging(session: Session) -> Node:
    (snapshots, refusal), position = merging_of(session), position_of(session)
    leave = button("Leave purge-and-merge", call("leave-merging"), symbol="x", look="icon")
    shown = snapshots[max(position - 1, 0) : position + 1]
    is_last = position >= len(snapshots) - 1
    return [
        heading("Purge and merge", h.h2[_title(shown[-1].step) if shown else "Start"], leave),
        section("It stops here", hint(refusal)) if refusal and is_last else None,
        _details(session.document, shown[0], shown[-1]) if shown else None,
    ]


def _status(session: Session) -> Node:
    merging, position = merging_of(session), position_of(session)
    is_waiting = session.part(MergeCursor).step >= len(merging.snapshots)
    total = (
        f" of {len(merging.snapshots) - 1:,}" if merging.is_complete and merging.snapshots else ""
    )
    return [
        h.span(".spinner") if is_waiting and not merging.is_complete else None,
        h.span(".label.merging-progress")[f"Step {position:,}{total}"],
    ]


STEPPERS[STAGE] = Stepper("Purge and merge", MOVES, _status)


def _title(step: MergeStep) -> str:
    if step.kind == "tree":
        is_decided = all(len(left) == 1 for left in step.candidates.values())
        return "Solved" if is_decided else "The graph is a tree"
    return "No solution" if step.kind == "contradiction" else step.kind.capitalize()


@memo
def _details(document: Document, before: Snapshot, now: Snapshot) -> Node:
    step, sizes = now.step, now.step.whole.sizes
    totals = {
        "Clusters": len(now.rows),
        "Rows": sum(now.rows.values()),
        "Undecided": sum(len(left) > 1 for left in step.candidates.values()),
    }

    def evenly(name: str) -> Array:
        return np.isin(range(sizes[name]), step.candidates[name]) / len(step.candidates[name])

    return rendered(
        [
            h.section(".section")[h.p(".merging-story", role="status")[_story(before, now)]],
            h.section(".section")[
                h.dl(".totals")[
                    (h.div[h.dt[name], h.dd[quantity(total)]] for name, total in totals.items())
                ]
            ],
            None
            if step.kind == "contradiction"
            else section("Candidates", sudoku_board(document, evenly, step.fallen) or _list(step)),
        ]
    )


def _story(before: Snapshot, now: Snapshot) -> str:
    step = now.step
    if step.kind == "start":
        return "Each factor is a cluster, whose table is its rows that are not zero."
    if step.kind == "purge":
        gone = sum(before.rows.values()) - sum(now.rows.values())
        fallen = sum(map(len, step.fallen.values()))
        also = f", and {counted(fallen, 'candidate')}" if fallen else ""
        return f"What a neighbour doesn't support is purged: {counted(gone, 'row')}{also}."
    if step.made:
        leaves = [name for name in step.merged if name in now.rows]
        stays = f" What only {listed(leaves)} knew stays behind, as a leaf." if leaves else ""
        rows = counted(now.rows[step.made], "row")
        return f"To break a loop, {listed(step.merged)} merge into {step.made}, of {rows}.{stays}"
    if step.kind == "contradiction":
        return "A table has no row left, so the factors and evidence rule out every assignment."
    if not now.rows:
        return "Every variable has one candidate left. That is the only possible assignment."
    return (
        "No loop is left, so messages here are exact. Each candidate is in a possible assignment."
    )


def _list(step: MergeStep) -> Node:
    """Those that have just lost a candidate come first."""
    variables = sorted(step.whole.variables, key=lambda variable: variable.name not in step.fallen)
    rows = (_row(step, variable) for variable in variables[:_MOST_VARIABLES])
    return [h.table(".candidates")[h.tbody[rows]], and_more(len(variables) - _MOST_VARIABLES)]


def _row(step: MergeStep, variable: Variable) -> Node:
    fallen = step.fallen.get(variable.name, ())
    shown = sorted([*step.candidates[variable.name], *fallen])
    states = [(h.s if at in fallen else h.span)[variable.states[at]] for at in shown[:_MOST_STATES]]
    return h.tr[h.th(scope="row")[variable.name], h.td[states, "…" * (len(shown) > len(states))]]
