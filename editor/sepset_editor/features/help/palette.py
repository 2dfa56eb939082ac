"""The command palette. It finds commands, errands and the manual, and asks for what is lacking."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset_editor.core.commands import COMMANDS, Command, command, offered, perform
from sepset_editor.core.cover import covering
from sepset_editor.core.session import Session
from sepset_editor.core.view import Popup
from sepset_editor.widgets.controls import call, hint, icon
from sepset_editor.widgets.menus import command_entry, menu_entry
from sepset_editor.widgets.slots import fills

from .errands import ERRANDS, OTHER_WORDS, Errand, with_a_node
from .manual import GLOSSARY, Manual, ask_for_manual, found_in, page_titles
from .searching import folded, has_all, stems

_MOST_OPTIONS, _MOST_TOPICS = 50, 5


class Query(NamedTuple):
    """While an `errand` is under way, the text picks its next answer."""

    text: str = ""
    errand: Errand | None = None
    answers: tuple[str, ...] = ()


class PaletteEntry(NamedTuple):
    label: str
    action: Sequence[object]
    entry: Node
    is_blocked: bool = False


@command("palette", "Command palette", menu="Help", keys=("Mod+K",), icon="command")
def open_palette(session: Session) -> None:
    ask_for_manual(session)
    session.keep(Query())
    session.show(popup=Popup("dialog", "palette"))


@command("query")
def query(session: Session, text: str) -> None:
    session.keep(session.part(Query)._replace(text=text))


@command("run-first")
def run_first(session: Session, fields: Mapping[str, str]) -> None:
    if found := results(session, fields["query"]):
        name, *arguments = found[0].action
        perform(session, str(name), *arguments)


@command("errand")
def run_errand(session: Session, label: str, *answers: str) -> None:
    """Do it, or else ask for the next answer."""
    errands = (*ERRANDS, *filter(None, map(with_a_node, offered())))
    errand = next(errand for errand in errands if errand.label == label)
    if len(answers) < len(errand.asks):
        session.keep(Query("", errand, answers))
        return
    session.show(popup=None)
    for name, *arguments in errand.calls(session, *answers):
        if not perform(session, str(name), *arguments):
            return


def results(session: Session, text: str) -> list[PaletteEntry]:
    _, errand, answers = session.part(Query)
    if errand:
        options = _options(session, errand, answers, text.strip())
        return [_result(option, ("errand", errand.label, *answers, option)) for option in options]
    wanted = stems(text)

    def rank(result: PaletteEntry) -> tuple[bool, bool, bool]:
        label = folded(result.label)
        return result.is_blocked, not label.startswith("".join(wanted)), not has_all(label, wanted)

    errands = list(_errands(session, text))
    commands = [
        _command(session, entry, is_sought=bool(wanted))
        for entry in offered()
        if not wanted
        or has_all(folded(f"{entry.menu} {entry.label} {OTHER_WORDS.get(entry.name, '')}"), wanted)
    ]
    # An errand asks for what such a command lacks.
    led_to = {(e.command,) for e in ERRANDS if any(f.action[1] == e.label for f in errands)}
    commands = [c for c in commands if not (c.is_blocked and c.action in led_to)]
    return [*sorted([*errands, *commands], key=rank), *_topics(session, text)]


def _result(label: str, action: Sequence[object], symbol: str = "", note: str = "") -> PaletteEntry:
    entry = menu_entry(label, call(str(action[0]), *action[1:]), symbol, note)
    return PaletteEntry(label, action, entry)


def _command(session: Session, entry: Command, is_sought: bool) -> PaletteEntry:
    is_blocked = bool(entry.blocked(session))
    lacks_a_node = is_blocked and not (session.view.selection or covering(session, entry.run))
    errand = with_a_node(entry) if is_sought and lacks_a_node else None
    if errand and errand.asks[0].options(session):
        return _result(f"{entry.label}…", ("errand", entry.label), entry.icon)
    return PaletteEntry(entry.label, (entry.name,), command_entry(session, entry), is_blocked)


def _errands(session: Session, text: str) -> Iterator[PaletteEntry]:
    for errand in ERRANDS:
        if errand.command not in COMMANDS:
            continue
        reason = covering(session, COMMANDS[errand.command].run)
        if errand.asks and errand.asks[0].options(session) == []:
            reason = reason or "The model has nothing to do that to."
        for answers in _meant(session, errand, re.findall(r"[^\s=]+", text)):
            label = ": ".join(filter(None, [errand.label, ", ".join(answers)]))
            label += "…" * (len(answers) < len(errand.asks))
            if reason:
                entry = menu_entry(
                    label, call("tell", reason), errand.icon, aria_disabled="true", title=reason
                )
                yield PaletteEntry(label, ("tell", reason), entry, is_blocked=True)
            else:
                yield _result(label, ("errand", errand.label, *answers), errand.icon)


def _meant(session: Session, errand: Errand, words: Sequence[str]) -> list[tuple[str, ...]]:
    """The answers that follow the errand's name, as in "observe Rain yes", or the selection's."""
    name = folded(f"{errand.label} {errand.words}")
    for split in range(1, len(words) + 1):
        head, tail = stems(" ".join(words[:split])), words[split:]
        if not (head and has_all(name, head)):
            break
        if tail and (found := _answers(session, errand, (), tail)):
            return found
        if not tail:
            options = errand.asks[0].options(session) if errand.asks else None
            subject = session.subject
            return [(subject.name,) if subject and subject.name in (options or ()) else ()]
    return []


def _answers(
    session: Session, errand: Errand, answers: tuple[str, ...], words: Sequence[str]
) -> list[tuple[str, ...]]:
    if not words or len(answers) == len(errand.asks):
        return [] if words else [answers]
    word = words[0].casefold()
    options = _options(session, errand, answers, words[0])
    begun = [option for option in options if option.casefold().startswith(word)]
    return [
        found
        for option in begun[: 1 if words[1:] else _MOST_TOPICS]
        for found in _answers(session, errand, (*answers, option), words[1:])
    ]


def _options(session: Session, errand: Errand, answers: Sequence[str], text: str) -> list[str]:
    """The next answers that have this text: the very one, those that start so, and the rest."""
    options, typed = errand.asks[len(answers)].options(session, *answers), text.casefold()
    if options is None:
        return [text] if re.search(r"\d", text) else []
    holding = (option for option in options if typed in option.casefold())
    ranked = sorted(
        holding,
        key=lambda o: (o != text, o.casefold() != typed, not o.casefold().startswith(typed)),
    )
    return ranked[:_MOST_OPTIONS]


def _topics(session: Session, text: str) -> Iterator[PaletteEntry]:
    topics = session.part(Manual).topics
    for topic in islice(found_in(topics, text), _MOST_TOPICS):
        symbol = "book-a" if topic.page == GLOSSARY else "book-open"
        page = "Manual" if topic.depth == 1 else page_titles(topics)[topic.page]
        yield _result(topic.title, ("read-manual", topic.address), symbol, page)


@fills("dialog.palette")
def palette(session: Session) -> Node:
    text, errand, answers = session.part(Query)
    found = results(session, text)
    question = errand.asks[len(answers)].question if errand else None
    # Each question has a field of its own, so that it starts empty.
    field = f"question-{len(answers) + 1 if errand else 0}"
    return h.dialog(".dialog.commands", aria_label="Command palette")[
        h.form(data_submit=call("run-first"), data_arrows="")[
            h.div(".query")[
                icon("search"),
                h.strong[errand.label, [f" {answer}" for answer in answers]] if errand else None,
                h.input(
                    id=field,
                    name="query",
                    aria_label=question or "Command",
                    placeholder=question or "Type what you want to do, or to look up",
                    autocomplete="off",
                    data_input=call("query"),
                    data_autofocus="",
                ),
            ],
            h.div(".entries", role="menu", aria_label="Commands", tabindex="0")[
                (result.entry for result in found)
            ]
            if found
            else hint("Nothing matches." if text else "Type a number, and press Enter."),
        ]
    ]
