"""The outline, from which everything can be reached without a pointer."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset.factorisation import named_term
from sepset_editor.core.appearance import focus_in
from sepset_editor.core.commands import command
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.layout.sizes import scope_label
from sepset_editor.widgets.controls import call, flag, icon, pointing_at, rendered
from sepset_editor.widgets.names import shrinking
from sepset_editor.widgets.slots import fills

OUTLINE = ("variable", "factor", "cluster", "edge", "text")
_ROWS_AT_A_TIME = 40


Rows = list[tuple[Item, str, str]]
"""Items, each with the detail shown beside it."""


class Outline(NamedTuple):
    search: str = ""
    rows: int = _ROWS_AT_A_TIME


@command("search")
def search(session: Session, text: str) -> None:
    session.keep(Outline(text))


@command("more-outline")
def more_outline(session: Session) -> None:
    outline = session.part(Outline)
    session.keep(outline._replace(rows=outline.rows + 5 * _ROWS_AT_A_TIME))


@command("find", "Find by name", menu="View", order=10, keys=("/", "Mod+F"), icon="search")
def find(session: Session) -> None:
    focus_in(session, "sidebar", "#search")


@command("jump")
def jump(session: Session, fields: Mapping[str, str]) -> None:
    wanted = fields["name"].strip().casefold()
    items = [item for kind in OUTLINE for item in _matching(_items(session, kind), session, wanted)]
    if not items:
        session.tell(f"Nothing here is named like “{fields['name'].strip()}”.")
        return
    best = min(items, key=lambda item: item.name.casefold() != wanted)
    session.keep(Outline())
    session.emit("focus", "#surface")
    session.show(focus=())
    session.select([best])
    session.reveal_items([best])


@fills("tools")
def tools(session: Session) -> Node:
    return _tools(session.part(Outline).search)


@memo
def _tools(search: str) -> Node:
    field = h.input(
        "#search",
        name="name",
        value=search,
        placeholder="Find",
        aria_label="Find by name",
        autocomplete="off",
        spellcheck="false",
        data_input=call("search"),
    )
    return rendered(
        [h.form(".search", role="search", data_submit=call("jump"))[icon("search"), field]]
    )


def _items(session: Session, kind: str) -> Sequence[Item]:
    model, board = session.model, session.board
    if kind in ("variable", "factor"):
        names = model.variables_by_name if kind == "variable" else model.factors_by_name
        return [Item(kind, name) for name in names]
    if kind == "text":
        return list(session.texts)
    if not board.is_drawn:
        return ()
    return board.items if kind == "cluster" else list(board.links_by_item)


def _matching(items: Sequence[Item], session: Session, wanted: str) -> Sequence[Item]:
    def alias(item: Item) -> str:
        if item.kind == "variable":
            return session.model.variable(item.name).label
        return item.name if item.kind == "factor" else ""

    return (
        [i for i in items if wanted in f"{_title(session, i)} {alias(i)}".casefold()]
        if wanted
        else items
    )


def _title(session: Session, item: Item) -> str:
    if item.kind == "text":
        return " ".join(session.texts[item].words.split())
    if item.kind == "factor":
        return session.model.title(item.name)
    return f"{item.name} – {item.other}" if item.kind == "edge" else item.name


def _detail(session: Session, item: Item) -> str:
    if item.kind == "text":
        return ""
    if item.kind == "factor":
        factor = session.model.factor(item.name)
        return "" if factor.title != factor.name or named_term(factor) else ", ".join(factor.scope)
    if item.kind == "cluster":
        return ", ".join(session.board.graph.cluster(item.name).scope)
    if item.kind == "edge":
        return scope_label(session.board.links_by_item[item].sepset, session.board.names)
    seen = session.model.evidence.get(item.name)
    if seen is None:
        return session.model.variable(item.name).label
    return f"= {seen}" if isinstance(seen, str | float) else "evidence"


def _add_group(kind: str) -> None:
    """Each kind but text is a region, so that a change to one leaves the others' HTML alone."""

    @memo
    def listed(session: Session, outline: Outline, *_: object) -> tuple[int, Rows]:
        items = _matching(_items(session, kind), session, outline.search.strip().casefold())
        titles = {item: _title(session, item) for item in items[: outline.rows]}
        among = sorted(titles.values())
        return len(items), [
            (i, shrinking(t, among), _detail(session, i)) for i, t in titles.items()
        ]

    @memo
    def group(count: int, rows: Rows, selected: set[Item]) -> Node:
        more = h.button(".more", type="button", data_click=call("more-outline"))
        return rendered(
            [
                h.h2[f"{kind.capitalize()}s", h.span[f"{count:,}"]],
                [_row(item, title, detail, item in selected) for item, title, detail in rows],
                more[f"{count - len(rows):,} more…"] if count > len(rows) else None,
            ]
        )

    @fills("edges" if kind == "text" else f"{kind}s")
    def fragment(session: Session) -> Node:
        shown = {"variable": session.model.evidence, "text": session.texts}.get(kind)
        count, rows = listed(session, session.part(Outline), session.board, shown)
        selected = {item for item in session.view.selection if item.kind == kind}
        return group(count, rows, selected) if count else None


for _kind in OUTLINE:
    _add_group(_kind)


@lru_cache(maxsize=2048)
def _row(item: Item, title: str, detail: str, selected: bool) -> Node:
    row = h.button(
        pointing_at(item),
        type="button",
        aria_pressed=flag(selected),
        data_click=call("pick", item.key),
        data_extends="",
        data_carry=None if item.kind in ("edge", "text") else item.key,
    )[h.i(class_=f"shape {item.kind}"), title, " ", h.small[detail]]
    return rendered([row])
