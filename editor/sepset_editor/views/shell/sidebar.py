"""The palette, and the outline from which everything can be reached without a pointer."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset.model import Model
from sepset.variable import Observation
from sepset_editor.board import Board
from sepset_editor.commands.drawing.adding import PALETTE
from sepset_editor.commands.table import command
from sepset_editor.items import Item
from sepset_editor.layout.sizes import scope_label
from sepset_editor.memo import memo
from sepset_editor.session import Session
from sepset_editor.views.controls import call, flag, hint, icon, pointing_at, rendered
from sepset_editor.views.slots import fills

_ROWS_AT_A_TIME = 40


class Outline(NamedTuple):
    search: str = ""
    rows: int = _ROWS_AT_A_TIME


class Entry(NamedTuple):
    item: Item
    text: str
    detail: str = ""


@command("search")
def search(session: Session, text: str) -> None:
    session.keep(Outline(text))


@command("more-outline")
def more_outline(session: Session) -> None:
    outline = session.part(Outline)
    session.keep(outline._replace(rows=outline.rows + 5 * _ROWS_AT_A_TIME))


@command("find", "Find by name", menu="View", order=10, keys=("/", "Mod+F"), icon="search")
def find(session: Session) -> None:
    session.emit("focus", "#search")


@command("jump")
def jump(session: Session, fields: Mapping[str, str]) -> None:
    wanted = fields["name"].strip().casefold()
    groups = _matches(session.model, session.board, wanted)
    entries = [entry for group in groups.values() for entry in group]
    if not entries:
        session.tell(f"Nothing here is named like “{fields['name'].strip()}”.")
        return
    best = min(entries, key=lambda entry: entry.text.casefold() != wanted).item
    session.keep(Outline())
    session.emit("focus", "#surface")
    session.show(focus=())
    session.select([best])
    session.reveal(session.board.nodes_of(best))


@fills("sidebar")
def sidebar(session: Session) -> Node:
    outline = session.part(Outline)
    groups = _matches(session.model, session.board, outline.search.strip().casefold())
    shown = {title: (len(entries), entries[: outline.rows]) for title, entries in groups.items()}
    return [
        _palette(),
        h.form(".search", role="search", data_submit=call("jump"))[
            icon("search"),
            h.input(
                "#search",
                name="name",
                value=outline.search,
                placeholder="Find",
                aria_label="Find by name",
                autocomplete="off",
                spellcheck="false",
                data_input=call("search"),
            ),
        ],
        h.nav(".outline", aria_label="Outline", data_arrows="")[
            _outline(shown, session.view.selection) if shown else hint("Nothing to list.")
        ],
    ]


@memo
def _palette() -> Node:
    entries = (
        h.button(
            type="button",
            title=f"Drag onto the canvas, or press {key}",
            data_click=call("add", kind),
            data_carry=Item("new", kind).key,
        )[h.i(class_=f"shape {kind}"), h.span[title], h.kbd(aria_hidden="true")[key]]
        for kind, (title, key) in PALETTE.items()
    )
    return rendered([h.div(".palette", role="group", aria_label="Palette")[entries]])


@memo
def _matches(model: Model, board: Board, wanted: str) -> dict[str, list[Entry]]:
    drawn = board.tab is not None
    groups = {
        "Variables": [
            Entry(
                Item("variable", v.name), v.name, _observed(model.evidence.get(v.name)) or v.label
            )
            for v in model.variables
            if wanted in v.name.casefold() or wanted in v.label.casefold()
        ],
        "Factors": [
            Entry(Item("factor", f.name), f.name, ", ".join(f.scope))
            for f in model.factors
            if wanted in f.name.casefold()
        ],
        "Clusters": [
            Entry(Item("cluster", c.name), c.name, ", ".join(c.scope))
            for c in (board.clusters if drawn else ())
            if wanted in c.name.casefold()
        ],
        "Edges": [
            Entry(item, f"{item.name} – {item.other}", scope_label(sepset))
            for _, _, item, sepset in (board.links if drawn and not wanted else ())
        ],
    }
    return {title: entries for title, entries in groups.items() if entries}


def _observed(observation: Observation | None) -> str:
    if observation is None:
        return ""
    return f"= {observation}" if isinstance(observation, str | float) else "evidence"


@memo
def _outline(
    groups: Mapping[str, tuple[int, Sequence[Entry]]], selection: tuple[Item, ...]
) -> Node:
    def parts() -> Iterator[Node]:
        for title, (count, entries) in groups.items():
            yield h.h2[title, h.span[f"{count:,}"]]
            yield [_row(entry, entry.item in selection) for entry in entries]
            if count > len(entries):
                more = f"{count - len(entries):,} more…"
                yield h.button(".more", type="button", data_click=call("more-outline"))[more]

    return rendered(parts())


@lru_cache(maxsize=2048)
def _row(entry: Entry, selected: bool) -> Node:
    item = entry.item
    row = h.button(
        pointing_at(item),
        type="button",
        aria_pressed=flag(selected),
        data_click=call("pick", item.key),
        data_extends="",
        data_carry=None if item.kind == "edge" else item.key,
    )[h.i(class_=f"shape {item.kind}"), h.span[entry.text], " ", h.small[entry.detail]]
    return rendered([row])
