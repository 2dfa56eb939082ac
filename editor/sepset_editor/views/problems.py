"""The Problems tab: what is wrong with the open graph, in plain words."""

import htpy as h
from htpy import Node

from sepset.checks import is_forest
from sepset_editor.commands.diagnosing import focused_finding
from sepset_editor.memo import memo
from sepset_editor.session import Session
from sepset_editor.views.controls import blank, call, flag, hint, icon
from sepset_editor.views.dock import DockTab, add_dock_tab
from sepset_editor.views.slots import fills

_MOST_LISTED = 30
_is_forest = memo(is_forest)

add_dock_tab(DockTab("Problems", 10, count=lambda session: len(session.findings)))


@fills("dock.Problems")
def problems(session: Session) -> Node:
    findings, focused = session.findings, focused_finding(session)
    if not findings:
        return _all_clear(session)
    entries = (
        h.li[
            h.button(
                type="button",
                aria_pressed=flag(finding == focused),
                data_click=call("focus-problem", position),
            )[icon("triangle-alert"), h.span[finding.describe()]]
        ]
        for position, finding in enumerate(findings[:_MOST_LISTED])
    )
    rest = len(findings) - _MOST_LISTED
    return [h.ul(".problems")[entries], hint(f"And {rest:,} more.") if rest > 0 else None]


def _all_clear(session: Session) -> Node:
    if not session.board.items:
        return blank("shapes", "Nothing to check yet", "Problems show here as you draw.")
    title = "Legal factor graph" if session.view.tab is None else "Legal cluster graph"
    if _is_forest(session.board.graph):
        return blank(
            "circle-check", title, "It has no loops, so its beliefs end exact.", tone="good"
        )
    return blank(
        "circle-check", title, "It has loops, so its beliefs are approximate.", tone="good"
    )
