"""The Problems tab: what is wrong with the open graph, in plain words, and how to mend it."""

from collections.abc import Sequence
from typing import Any

import htpy as h
from htpy import Node

from sepset import ClusterGraph
from sepset.builders.draft import Fix
from sepset.checks import Finding, UncoveredFactor, UncoveredVariable
from sepset.text.wording import counted, listed
from sepset_editor.core.board import Structure, structure_of
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.edits.recipes import is_outdated
from sepset_editor.widgets.controls import (
    and_more,
    blank,
    button,
    call,
    command_button,
    flag,
    hint,
    icon,
    rendered,
    section,
)
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.glossary import term
from sepset_editor.widgets.names import left_to_right
from sepset_editor.widgets.slots import fills

from .diagnosing import focused_finding
from .repairing import advice_on, fixes_of

_MOST_LISTED = 30
_MOST_NAMED = 3


def _is_quiet(session: Session) -> bool:
    return not (session.findings or (session.board.is_drawn and advice_on(session.board.graph)))


add_dock_tab(
    DockTab(
        "Problems",
        10,
        "triangle-alert",
        count=lambda session: len(session.findings),
        quiet=_is_quiet,
    )
)


@fills("dock.Problems")
def problems(session: Session) -> Node:
    findings, focused = session.findings, focused_finding(session)
    if not findings:
        return [_all_clear(session), _advice(session)]
    return _listed(structure_of(session.model), session.board.graph, findings, focused)


@memo
def _listed(
    structure: Structure, graph: ClusterGraph, findings: Sequence[Finding], focused: Finding | None
) -> Node:
    """A problem lists its fixes when it is focused, or the only one."""
    alone, rest = len(findings) == 1, len(findings) - _MOST_LISTED
    entries = (
        h.li[
            _problem(position, finding, finding == focused),
            _fixes(position, fixes_of(structure, graph, finding))
            if alone or finding == focused
            else None,
        ]
        for position, finding in enumerate(findings[:_MOST_LISTED])
    )
    heading = h.div(".problems-heading")[h.span[counted(len(findings), "problem")], _repair_all()]
    rules = hint(
        "The rules are ", term("running intersection"), " and ", term("family preservation"), "."
    )
    return rendered([None if alone else heading, h.ul(".problems")[entries], and_more(rest), rules])


def _problem(position: int, finding: Finding, focused: bool) -> Node:
    best = ("repair", position, 0)
    return [
        h.button(
            type="button", aria_pressed=flag(focused), data_click=call("focus-problem", position)
        )[icon("triangle-alert"), h.span[left_to_right(finding.describe())]],
        button("Repair", call(*best), title="Apply the best fix", **_previewing(*best)),
    ]


def _fixes(position: int, fixes: Sequence[Fix]) -> Node:
    offers = (_offer(fix.description, "repair", position, n) for n, fix in enumerate(fixes))
    return h.ul(".offers", aria_label="Fixes, best first")[offers]


def _offer(description: str, name: str, *arguments: int) -> Node:
    return h.li[
        h.button(_previewing(name, *arguments), type="button", data_click=call(name, *arguments))[
            icon("corner-down-right"), h.span[left_to_right(description)]
        ]
    ]


def _previewing(name: str, *arguments: int) -> dict[str, Any]:
    return {
        "data-enter": call("preview-change", name, *arguments),
        "data-leave": call("preview-change"),
    }


def _repair_all() -> Node:
    return button("Repair all", call("repair-all"), symbol="wrench", **_previewing("repair-all"))


def _all_clear(session: Session) -> Node:
    if not session.board.items:
        return blank("shapes", "Nothing to check yet", "Problems show here as you draw.")
    if session.board.has_loops:
        words = "It has loops, so its beliefs are approximate."
    else:
        words = "It has no loops, so its beliefs end exact."
    return blank("circle-check", f"Legal {session.board.title.lower()}", words, tone="good")


def _advice(session: Session) -> Node:
    advice = advice_on(session.board.graph) if session.board.is_drawn else ()
    offers = [_offer(slack.fix.description, "widen-sepset", n) for n, slack in enumerate(advice)]
    return section("Sepsets that could carry more", h.ul(".offers")[offers]) if offers else None


@fills("canvas.top", 30)
def out_of_step(session: Session) -> Node:
    """The problems that have no place in the drawing, and those that the model's change caused."""
    findings = session.findings
    if not findings or not session.board.items:
        return None
    homeless = [
        finding.factor if isinstance(finding, UncoveredFactor) else finding.variable
        for finding in findings
        if isinstance(finding, UncoveredFactor | UncoveredVariable)
    ]
    sentences = (
        ["The model has changed."] if is_outdated(session.document, session.view.tab) else []
    )
    if homeless:
        rest = len(homeless) - _MOST_NAMED
        names = [*homeless[:_MOST_NAMED], f"{rest:,} more"] if rest > 1 else homeless
        sentences.append(f"No cluster holds {listed(names)}.")
    if not sentences:
        return None
    return h.div(".card.note.trouble", role="group", aria_label="Out of step with the model")[
        icon("triangle-alert"),
        h.span[" ".join(sentences)],
        _repair_all(),
        command_button(session, "rebuild", label="Rebuild"),
    ]
