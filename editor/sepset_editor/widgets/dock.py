"""The tabs under the inspector, and what the user has asked the panel to show."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.widgets.charts import Chart
from sepset_editor.widgets.slots import fragments_of

Sheet: TypeAlias = Literal["notes", "inspector", "dock"]


class DockTab(NamedTuple):
    """A tab under the inspector. Its `icon` stands for its name where that does not fit.

    Its content is the slot "dock.NAME", in which `chart_slot(i)` shows `charts(session)[i]`. A
    `tall` tab takes most of the panel, and a `wide` one widens it too. A `quiet` one has nothing to
    say, and stays folded until it is asked for. `prepare` runs before each frame in which the tab
    shows, to start the work that it reads. Only one that is `on_network` shows on the Network tab,
    which has no run.
    """

    name: str
    order: int
    icon: str
    shown: Callable[[Session], bool] = lambda session: True
    count: Callable[[Session], int] = lambda session: 0
    charts: Callable[[Session], Sequence[Chart]] = lambda session: ()
    tall: bool = False
    wide: Callable[[Session], bool] = lambda session: False
    quiet: Callable[[Session], bool] = lambda session: False
    prepare: Callable[[Session], object] = lambda session: None
    on_network: bool = False


class PanelWish(NamedTuple):
    """What the user has asked of the panel.

    `sheet` was asked for while `selection` was selected. `opened` and `narrowed` name dock tabs.
    """

    sheet: Sheet | None = None
    selection: tuple[Item, ...] = ()
    opened: str = ""
    folded: bool = False
    widened: bool = False
    narrowed: str = ""


_TABS: list[DockTab] = []


def add_dock_tab(tab: DockTab) -> None:
    _TABS.append(tab)
    _TABS.sort(key=lambda entry: entry.order)


def bring_forward(session: Session, sheet: Sheet) -> None:
    room = session.part(PanelWish)
    session.keep(room._replace(sheet=sheet, selection=session.view.selection, folded=False))


def open_dock(session: Session, name: str) -> None:
    """Show a tab that the user has asked for, even if the dock is folded or behind a sheet."""
    session.show(dock=name)
    session.keep(session.part(PanelWish)._replace(opened=name))
    bring_forward(session, "dock")


def prepare_open_tab(session: Session) -> None:
    if tab := open_tab(session):
        tab.prepare(session)


def charts_shown(session: Session) -> Sequence[Chart]:
    return tab.charts(session) if (tab := open_tab(session)) else ()


def offered_tabs(session: Session) -> list[DockTab]:
    tabs = (tab for tab in _TABS if tab.on_network or session.board.is_run)
    return [tab for tab in tabs if fragments_of(session, f"dock.{tab.name}") and tab.shown(session)]


def open_tab(session: Session) -> DockTab | None:
    return min(offered_tabs(session), key=lambda tab: tab.name != session.view.dock, default=None)
