"""The Messages tab: a page of the log, which follows the cursor and leads to any message."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset import Trace
from sepset.trace import Sent
from sepset_editor.core.board import TabBoard
from sepset_editor.core.commands import command
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import dropped_history, last_shown, message_name, no_run
from sepset_editor.features.derivation import message_values, rounds_of
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import blank, button, call, flag, hint, pointing_at, rendered
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.names import wrapping
from sepset_editor.widgets.paging import filter_field, page_holding, pager
from sepset_editor.widgets.slots import fills

_PAGE = 25
_MOST_VALUES = 4
_SCANNED_AT_ONCE = 1000


class Log(NamedTuple):
    """The log follows the cursor, but a page turned to `first` holds while that stays `at`."""

    text: str = ""
    first: int = 0
    at: int | None = None


@command("filter-log")
def filter_log(session: Session, text: str) -> None:
    session.keep(Log(text))


@command("page-log")
def page_log(session: Session, first: int) -> None:
    cursor = session.trace.cursor if session.trace else None
    session.keep(session.part(Log)._replace(first=first, at=cursor))


@fills("dock.Messages")
def log(session: Session) -> Node:
    trace, board, (text, first, turned_at) = session.trace, session.board, session.part(Log)
    if trace is None or not board.items:
        return no_run(session)
    if not trace.length:
        return blank("send", "No messages yet", "Press Step, or click an arrow beside an edge.")
    numbers = _matching(session, trace, text.strip())
    place = first if turned_at == trace.cursor else bisect_left(numbers, trace.cursor)
    page = page_holding(place, _PAGE, len(numbers))
    values, in_rounds = message_values(session), rounds_of(session)

    def row(sent: Sent) -> Node:
        turn = in_rounds[sent.number - 1] if in_rounds else sent.sweep
        when = min(max(sent.number - trace.cursor, -1), 1)
        shown = () if when > 0 else values.of(sent.number, _MOST_VALUES)
        name = message_name(board, sent.source, sent.target)
        edge = board.neighbours[sent.source][sent.target].item
        return _row(name, edge, sent, turn, ", ".join(shown), when)

    rows = [row(trace.sent(number)) for number in numbers[page.start : page.stop]]
    titles = ("No.", "Message", "Values", "Round" if in_rounds else "Sweep", "Change")
    grouping = button(
        "Rounds",
        call("group-rounds"),
        look="quiet",
        symbol="layers",
        aria_pressed=flag(bool(in_rounds)),
    )
    return [
        h.div(".list-tools.pinned")[
            filter_field("Filter messages", text, "filter-log", "Filter: a name, or A > B"),
            None if board.has_loops else grouping,
            pager("messages", page, _PAGE, len(numbers), "page-log"),
        ],
        hint(dropped) if (dropped := dropped_history(session)) else None,
        h.div(".log", role="group", aria_label="Message log", data_arrows="")[
            h.div(aria_hidden="true")[(h.span[title] for title in titles)], rows
        ]
        if rows
        else hint("Looking…" if "log" in session.jobs else "No message matches."),
    ]


@lru_cache(maxsize=2 * _PAGE)
def _row(name: str, edge: Item, sent: Sent, turn: int, values: str, when: int) -> Node:
    """`turn` is its sweep or round. `when` is −1 for the past, 0 for now and 1 for the future."""
    entry = h.button(
        pointing_at(edge),
        type="button",
        class_="future" if when > 0 else None,
        aria_current=None if when else "step",
        data_click=call("seek", sent.number),
    )
    cells = f"{sent.number:,}", wrapping(name), values, f"{turn:,}", figures.change(sent.residual)
    return rendered(entry[(h.span[cell] for cell in cells)])


@dataclass(eq=False)
class _Matches:
    """The messages up to `scanned` that go in one of the `directions`."""

    directions: set[tuple[int, int]]
    scanned: int
    numbers: list[int] = field(default_factory=list)


def _matching(session: Session, trace: Trace, text: str) -> Sequence[int]:
    if not text:
        return range(max(trace.first, 1), last_shown(session, trace) + 1)
    return _matches(session.board, text, trace, trace.script, trace.first).numbers


def _keep_scanning(session: Session) -> None:
    if (trace := session.trace) and (text := session.part(Log).text.strip()):
        matches = _matches(session.board, text, trace, trace.script, trace.first)
        session.jobs.begin("log", _scanning(trace, matches, last_shown(session, trace)))


add_dock_tab(DockTab("Messages", 30, "list-ordered", prepare=_keep_scanning))


@memo
def _matches(board: TabBoard, text: str, trace: Trace, script: object, first: int) -> _Matches:
    return _Matches(_directions(board, text), max(first - 1, 0))


def _scanning(trace: Trace, matches: _Matches, end: int) -> Iterator[None]:
    record = trace.script, trace.first
    while matches.scanned < end and (trace.script, trace.first) == record:
        start, matches.scanned = matches.scanned, min(matches.scanned + _SCANNED_AT_ONCE, end)
        batch = map(trace.sent, range(start + 1, matches.scanned + 1))
        matches.numbers += [sent.number for sent in batch if sent[1:3] in matches.directions]
        yield


def _directions(board: TabBoard, text: str) -> set[tuple[int, int]]:
    """A name matches either end or the sepset. "A > B" gives the ends, and either may be blank."""
    names = [board.model.title(item.name).casefold() for item in board.items]
    ways = [(link, ends) for link in board.links for ends in (link[:2], (link.other, link.one))]
    known = {*names, *(name.casefold() for link in board.links for name in link.sepset)}

    def matches(wanted: str, name: str) -> bool:
        return wanted == name if wanted in known else wanted in name

    wanted = [part.strip() for part in re.split("->|>|→", text.casefold(), maxsplit=1)]
    if len(wanted) == 2 and text.casefold() not in known:
        return {
            (source, target)
            for _, (source, target) in ways
            if matches(wanted[0], names[source]) and matches(wanted[1], names[target])
        }
    return {
        (source, target)
        for link, (source, target) in ways
        for name in (names[source], names[target], *map(str.casefold, link.sepset))
        if matches(text.casefold(), name)
    }
