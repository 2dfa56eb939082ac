"""The tabs under the inspector."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset_editor.core.session import Session
from sepset_editor.widgets.charts import Chart
from sepset_editor.widgets.controls import call, flag
from sepset_editor.widgets.slots import filled, fills, fragments_of


class DockTab(NamedTuple):
    """A tab under the inspector.

    Its content is the slot "dock.NAME", in which `chart_slot(i)` shows `charts(session)[i]`. A
    `roomy` tab takes most of the panel, and widens it. `prepare` runs before each frame in which
    the tab shows, to start the work that it reads. Only one that is `on_network` shows on the
    Network tab, which has no run.
    """

    name: str
    order: int
    shown: Callable[[Session], bool] = lambda session: True
    count: Callable[[Session], int] = lambda session: 0
    charts: Callable[[Session], Sequence[Chart]] = lambda session: ()
    roomy: bool = False
    prepare: Callable[[Session], object] = lambda session: None
    on_network: bool = False


_TABS: list[DockTab] = []


def add_dock_tab(tab: DockTab) -> None:
    _TABS.append(tab)
    _TABS.sort(key=lambda entry: entry.order)


def prepare_open_tab(session: Session) -> None:
    if tab := _open_tab(session):
        tab.prepare(session)


def charts_shown(session: Session) -> Sequence[Chart]:
    return tab.charts(session) if (tab := _open_tab(session)) else ()


def _offered(session: Session) -> list[DockTab]:
    tabs = (tab for tab in _TABS if tab.on_network or session.board.is_run)
    return [tab for tab in tabs if fragments_of(session, f"dock.{tab.name}") and tab.shown(session)]


def _open_tab(session: Session) -> DockTab | None:
    return min(_offered(session), key=lambda tab: tab.name != session.view.dock, default=None)


@fills("dock")
def dock(session: Session) -> Node:
    if session.view.stage or (current := _open_tab(session)) is None:
        return None
    return [
        h.div(".dock-tabs", role="tablist", aria_label="Results")[
            (_tab(session, tab, tab is current) for tab in _offered(session))
        ],
        h.div(
            id=f"dock-{current.name}",
            class_=["dock-body", {"roomy": current.roomy}],
            role="tabpanel",
            aria_label=current.name,
            tabindex="0",
        )[filled(session, f"dock.{current.name}")],
    ]


def _tab(session: Session, tab: DockTab, selected: bool) -> Node:
    count = tab.count(session)
    return h.button(
        role="tab",
        aria_selected=flag(selected),
        tabindex="0" if selected else "-1",
        data_click=call("dock", tab.name),
    )[tab.name, h.span(".count")[f"{count:,}"] if count else None]
