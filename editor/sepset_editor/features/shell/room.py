"""The dock, and who gets the room: whatever the user is doing.

This says what is wanted, as attributes of the page's root. The style sheets fit that to the screen.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import htpy as h
from htpy import Node

from sepset_editor.core.commands import command, last_reaction
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session, lasting
from sepset_editor.layout.sizes import text_width
from sepset_editor.widgets.controls import button, call, flag, icon, rendered, tab_button
from sepset_editor.widgets.dock import (
    DockTab,
    PanelWish,
    Sheet,
    bring_forward,
    offered_tabs,
    open_dock,
    open_tab,
)
from sepset_editor.widgets.menus import menu, menu_button, menu_entry
from sepset_editor.widgets.slots import filled, fills

# In ems, as 20-shell.css sets a tab.
_TAB_PADDING, _ICON_TAB, _COUNT = 1.0, 2.2, 2.0

DockShare = Literal["folded", "aside", "list", "tall", "most"]
"""A dock that is `aside` was not asked for, and gives way to a derivation or a table."""


@lasting
class Sharing(NamedTuple):
    """`sheet` is what a phone shows, as it has room for one thing."""

    dock: DockShare = "folded"
    width: Literal["usual", "asked", "widened"] = "usual"
    sheet: Sheet | Literal["none"] | None = None


command("sheet")(bring_forward)


@command("dock")
def choose_tab(session: Session, name: str) -> None:
    session.show(popup=None)
    open_dock(session, name)


@command("fold")
def fold(session: Session) -> None:
    session.keep(session.part(PanelWish)._replace(folded=True))


def _is_wide(session: Session) -> bool:
    return session.part(Sharing).width != "usual"


@command(
    "widen",
    "Wide panel",
    menu="View",
    order=31,
    keys=("W",),
    icon="chevrons-left",
    checked=_is_wide,
)
def widen(session: Session, widened: bool | None = None) -> None:
    tab = _tab_on_show(session)
    if widened is None:
        widened = _width(session, tab) == "usual"
    narrowed = tab.name if tab and not widened else ""
    room = session.part(PanelWish)
    session.keep(room._replace(widened=widened, narrowed=narrowed, folded=False))


@last_reaction
def share_the_room(session: Session) -> None:
    room, tab = session.part(PanelWish), _tab_on_show(session)
    if room.selection and room.selection != session.view.selection:
        session.keep(room._replace(selection=()))
    sharing = Sharing(_share(session, tab), _width(session, tab), _sheet(session, tab))
    if sharing != session.part(Sharing):
        session.keep(sharing)
        # Before the frame's other effects, since nothing that is hidden can take the focus.
        session.effects.insert(0, ["sharing", sharing._asdict()])


def _tab_on_show(session: Session) -> DockTab | None:
    return None if session.view.stage else open_tab(session)


def _share(session: Session, tab: DockTab | None) -> DockShare:
    room = session.part(PanelWish)
    if tab is None or room.folded:
        return "folded"
    if tab.wide(session):
        return "most"
    if tab.tall:
        return "tall"
    if tab.name == room.opened:
        return "list"
    return "folded" if tab.quiet(session) else "aside"


def _width(session: Session, tab: DockTab | None) -> Literal["usual", "asked", "widened"]:
    room = session.part(PanelWish)
    if room.widened:
        return "widened"
    is_asked = tab and not room.folded and tab.name != room.narrowed and tab.wide(session)
    return "asked" if is_asked else "usual"


def _sheet(session: Session, tab: DockTab | None) -> Sheet | Literal["none"]:
    """A new selection is inspected, and letting go of it leads back to what was asked for."""
    room, view = session.part(PanelWish), session.view
    if room.folded:
        return "none"
    if view.selection and view.selection != room.selection:
        return "inspector"
    if room.sheet == "dock":
        return "dock" if tab else "inspector"
    has_begun = view.stage or session.runner.position(view.tab).step
    return room.sheet or ("notes" if session.document.notes and not has_begun else "inspector")


@fills("tabs", 90)
def widener(session: Session) -> Node:
    label, way = ("Narrow", "right") if _is_wide(session) else ("Widen", "left")
    on_a_desk = button(
        f"{label} the panel",
        call("widen"),
        symbol=f"chevrons-{way}",
        look="icon",
        title=f"{label} the panel (W)",
    )
    return h.div("#widener")[on_a_desk, _enlarger(session.part(Sharing))]


def _enlarger(sharing: Sharing) -> Node:
    """On a tablet or a phone, only the user may take room from the canvas."""
    is_raised = sharing.width == "widened"
    label, symbol = ("Shrink", "minimize-2") if is_raised else ("Enlarge", "maximize-2")
    toggle = call("widen", not is_raised)
    return button(f"{label} the sheet", toggle, symbol=symbol, look="icon", data_repeats=True)


@fills("guide", 90)
def notes_unfolder(session: Session) -> Node:
    if not session.document.notes:
        return None
    unfold = call("sheet", "notes")
    return button("Notes", unfold, symbol="chevron-up", look="quiet", id="notes-unfolder")


@fills("dock")
def dock(session: Session) -> Node:
    current, sharing = _tab_on_show(session), session.part(Sharing)
    tabs = [(tab, tab.count(session)) for tab in offered_tabs(session)] if current else []
    bar = h.div(".dock-bar")[
        h.h2(".unseen")["Results"],
        _sheets(sharing, bool(session.document.notes) or sharing.sheet == "notes", tabs, current),
        _other_tabs(session, tabs) if len(tabs) > 1 else None,
        _tab_list(tabs, current) if current else None,
        _handles(sharing, current),
    ]
    if current is None:
        return bar
    body = h.div(
        ".dock-body",
        id=f"dock-{current.name}",
        role="tabpanel",
        aria_label=current.name,
        tabindex="0",
    )
    return [bar, body[filled(session, f"dock.{current.name}")]]


@memo
def _tab_list(tabs: Sequence[tuple[DockTab, int]], current: DockTab) -> Node:
    buttons = (
        tab_button(
            tab is current, call("dock", tab.name), title=tab.name, style=f"--needs:{needs:.1f}"
        )[icon(tab.icon), h.span(".name")[tab.name], _count(count)]
        for (tab, count), needs in zip(tabs, _widths_needed(tabs, current), strict=True)
    )
    return rendered(h.div(".dock-tabs", role="tablist", aria_label="Results")[buttons])


def _widths_needed(tabs: Sequence[tuple[DockTab, int]], current: DockTab) -> Iterator[float]:
    """For each tab to show its name, in ems. The last are the first to turn into icons."""

    def for_name(tab: DockTab) -> float:
        return text_width(tab.name, 1) + _TAB_PADDING - _ICON_TAB

    total = sum(_ICON_TAB + _COUNT * bool(count) for _, count in tabs) + for_name(current)
    for tab, _ in tabs:
        total += 0 if tab is current else for_name(tab)
        yield 0 if tab is current else total


def _count(count: int) -> Node:
    return h.span(".count")[f"{count:,}"] if count else None


@memo
def _sheets(
    sharing: Sharing, has_notes: bool, tabs: Sequence[tuple[DockTab, int]], current: DockTab | None
) -> Node:
    """A phone's tabs."""

    def sheet(name: Sheet, action: str, *content: Node) -> Node:
        pressed = flag(name == sharing.sheet)
        return h.button(type="button", aria_pressed=pressed, data_click=action)[content]

    count = next((count for tab, count in tabs if tab is current), 0)
    return rendered(
        h.div(".sheets", role="group", aria_label="Sheets")[
            sheet("notes", call("sheet", "notes"), "Notes") if has_notes else None,
            sheet("inspector", call("sheet", "inspector"), "Inspector"),
            current and sheet("dock", call("dock", current.name), current.name, _count(count)),
        ]
    )


def _other_tabs(session: Session, tabs: Sequence[tuple[DockTab, int]]) -> Node:
    title = "More results"

    def opened() -> Node:
        entries = (
            menu_entry(tab.name, call("dock", tab.name), tab.icon, f"{count:,}" if count else "")
            for tab, count in tabs
        )
        return menu(session, title, (), *entries)

    return menu_button(session, title, opened, symbol="ellipsis", look="icon")


def _handles(sharing: Sharing, current: DockTab | None) -> Node:
    return [
        h.div(".sheet-handles")[
            _enlarger(sharing),
            None
            if sharing.sheet == "none"
            else button("Fold the sheet", call("fold"), symbol="chevron-down", look="icon"),
        ],
        button("Fold the results", call("fold"), symbol="chevron-down", look="icon", id="folder")
        if current and sharing.dock != "folded"
        else None,
    ]
