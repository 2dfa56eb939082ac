"""The manual, which the builder makes from docs/. The page unpacks it when it is first wanted."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from itertools import groupby
from typing import NamedTuple

import htpy as h
from htpy import Node
from markupsafe import Markup

from sepset_editor.core.commands import command
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session, lasting
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import button, call, choice, dialog, hint, icon, rendered
from sepset_editor.widgets.slots import fills

from .searching import folded, has_all, stems

GLOSSARY = "glossary"
_DIALOG = Popup("dialog", "manual")
_MOST_FOUND = 30
_EXCERPT_WORDS = 28


@dataclass(frozen=True)
class Topic:
    """A heading, and the HTML up to the next. That of depth 1 opens its page."""

    page: str
    job: str
    anchor: str
    depth: int
    title: str
    html: str

    @property
    def address(self) -> str:
        return self.page if self.depth == 1 else f"{self.page}#{self.anchor}"

    @cached_property
    def text(self) -> str:
        return unescape(re.sub(r"<[^>]*>", "", self.html))

    @cached_property
    def words(self) -> str:
        return folded(f"{self.title} {self.text}")


@lasting
class Manual(NamedTuple):
    topics: Sequence[Topic] = ()


@lasting
class ManualPlace(NamedTuple):
    """The addresses that led to the one on show, which is the last."""

    trail: tuple[str, ...] = ("tutorial",)
    query: str = ""


def ask_for_manual(session: Session) -> None:
    if not session.part(Manual).topics:
        session.emit("unpack-manual")


@command("receive-manual")
def receive_manual(session: Session, text: str) -> None:
    session.keep(Manual([Topic(**fields) for fields in json.loads(text)]))
    if session.view.popup == _DIALOG:
        _show(session, session.part(ManualPlace).trail)


@command("manual", "Manual", menu="Help", order=2, keys=("F1",), icon="book-open")
def open_manual(session: Session) -> None:
    _show(session, session.part(ManualPlace).trail)


@command("glossary", "Glossary", menu="Help", order=3, icon="book-a")
def open_glossary(session: Session) -> None:
    read_manual(session, GLOSSARY)


@command("read-manual")
def read_manual(session: Session, address: str) -> None:
    earlier = session.part(ManualPlace).trail if session.view.popup == _DIALOG else ()
    _show(session, (*earlier, address))


@command("manual-back")
def go_back(session: Session) -> None:
    trail = session.part(ManualPlace).trail
    _show(session, trail[:-1] or trail)


@command("search-manual")
def search_manual(session: Session, query: str) -> None:
    session.keep(session.part(ManualPlace)._replace(query=query))


def _show(session: Session, trail: tuple[str, ...]) -> None:
    ask_for_manual(session)
    session.keep(ManualPlace(trail))
    session.show(popup=_DIALOG)
    session.emit("show-heading", _heading_id(trail[-1]))


def _heading_id(address: str) -> str:
    return f"manual-{address.replace('#', '--')}"


@memo
def found_in(topics: Sequence[Topic], query: str) -> list[Topic]:
    """Those named for it come first, and then those that say most about it."""
    wanted = stems(query)

    def rank(topic: Topic) -> tuple[bool, int, bool, int]:
        title = folded(topic.title)
        is_named = has_all(title, wanted)
        mentions = min(topic.words.count(stem) for stem in wanted)
        return (
            not is_named,
            is_named * len(title.split()),
            is_named and topic.page != GLOSSARY,
            -mentions,
        )

    return sorted((t for t in topics if wanted and has_all(t.words, wanted)), key=rank)


@memo
def page_titles(topics: Sequence[Topic]) -> dict[str, str]:
    return {topic.page: topic.title for topic in topics if topic.depth == 1}


@fills("dialog.manual")
def manual(session: Session) -> Node:
    topics, (trail, query) = session.part(Manual).topics, session.part(ManualPlace)
    page, titles = trail[-1].partition("#")[0], page_titles(topics)
    no_way_back = None if trail[1:] else "This is where you started."
    search = h.input(
        type="search",
        value=query,
        aria_label="Search the manual",
        placeholder="Search the manual",
        autocomplete="off",
        data_input=call("search-manual"),
    )
    content = h.div(".manual")[
        h.div(".manual-bar")[
            button(
                "Back", call("manual-back"), symbol="arrow-left", look="icon", blocked=no_way_back
            ),
            h.label(".search")[icon("search"), search],
            choice("Page", page, titles, call("read-manual")) if titles else None,
        ],
        h.nav(aria_label="Pages of the manual")[_contents(topics, page)],
        _results(topics, query) if query.strip() else _article(topics, page),
    ]
    return dialog("Manual", content, size="wide")


def _contents(topics: Sequence[Topic], shown: str) -> Node:
    def entry(topic: Topic) -> Node:
        return _link(topic.page, topic.title, aria_current="page" if topic.page == shown else None)

    jobs = groupby((topic for topic in topics if topic.depth == 1), lambda topic: topic.job)
    return [
        h.div(role="group", aria_label=job)[h.small[job], [entry(page) for page in pages]]
        for job, pages in jobs
    ]


def _link(address: str, text: Node, **attributes: str | None) -> Node:
    return h.a(href="#", data_click=call("read-manual", address), **attributes)[text]


@memo
def _article(topics: Sequence[Topic], page: str) -> Node:
    def section(topic: Topic) -> Node:
        heading = (h.h3, h.h4, h.h5)[min(topic.depth, 3) - 1]
        # The HTML is the builder's, and holds nothing of a user's.
        return [
            heading(id=_heading_id(topic.address), tabindex="-1")[topic.title],
            Markup(topic.html),
        ]

    sections = (section(topic) for topic in topics if topic.page == page)
    return rendered(h.article(id=f"page-{page}", tabindex="0")[sections])


def _results(topics: Sequence[Topic], query: str) -> Node:
    titles = page_titles(topics)
    results = [
        h.li[
            _link(topic.address, topic.title),
            h.small[titles[topic.page]],
            h.p[_excerpt(topic, stems(query))],
        ]
        for topic in found_in(topics, query)[:_MOST_FOUND]
    ]
    found = h.ul(".found")[results] if results else hint("The manual has nothing on that.")
    return h.article("#manual-results", tabindex="0")[found]


def _excerpt(topic: Topic, wanted: Sequence[str]) -> str:
    words = topic.text.split()
    hits = (place for place, word in enumerate(words) if wanted[0] in folded(word))
    start = max(next(hits, 0) - _EXCERPT_WORDS // 3, 0)
    end = start + _EXCERPT_WORDS
    return " ".join(["…"] * (start > 0) + words[start:end] + ["…"] * (end < len(words)))
