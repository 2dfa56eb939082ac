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
_MOST_WORDS_IN_A_NAME = 6


class Query(NamedTuple):
    """While an `errand` is under way, the text picks its next answer."""

    text: str = ""
    errand: Errand | None = None
    answers: tuple[str, ...] = ()


class PaletteEntry(NamedTuple):
    """One `is_guess` if only the start of some name was typed."""

    label: str
    action: Sequence[object]
    entry: Node
    is_blocked: bool = False
    is_guess: bool = False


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
    errands = (*ERRANDS, *_for_nodes())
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

    def rank(result: PaletteEntry) -> tuple[bool, ...]:
        label = folded(result.label)
        is_start = has_all(label, wanted) and label.startswith("".join(wanted[:1]))
        fits = stems(result.label.partition(":")[0]) == wanted, is_start, has_all(label, wanted)
        return result.is_blocked, result.is_guess, *(not fit for fit in fits)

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
    words = re.findall(r"[^\s=]+", text)
    for errand in ERRANDS:
        if errand.command in COMMANDS:
            meant = _typed(session, errand, words) or _untyped(session, errand, words)
            for answers in meant:
                is_whole = folded(" ".join(answers)) == folded(text)
                is_guess = errand.goes_unsaid and not (is_whole or _is_named(errand, words[:1]))
                yield _errand(session, errand, answers)._replace(is_guess=is_guess)
    for errand in _for_nodes():
        yield from (_errand(session, errand, answers) for answers in _typed(session, errand, words))


def _for_nodes() -> Iterator[Errand]:
    return filter(None, map(with_a_node, offered()))


def _errand(session: Session, errand: Errand, answers: tuple[str, ...]) -> PaletteEntry:
    label = ": ".join(filter(None, [errand.label, ", ".join(answers)]))
    label += "…" * (len(answers) < len(errand.asks))
    reason = covering(session, COMMANDS[errand.command].run)
    if errand.asks and errand.asks[0].options(session) == []:
        reason = reason or "The model has nothing to do that to."
    if not reason:
        return _result(label, ("errand", errand.label, *answers), errand.icon)
    entry = menu_entry(label, call("tell", reason), errand.icon, aria_disabled="true", title=reason)
    return PaletteEntry(label, ("tell", reason), entry, is_blocked=True)


def _is_named(errand: Errand, words: Sequence[str]) -> bool:
    wanted = stems(" ".join(words))
    return bool(wanted) and has_all(folded(f"{errand.label} {errand.words}"), wanted)


def _typed(session: Session, errand: Errand, words: Sequence[str]) -> list[tuple[str, ...]]:
    """The answers that follow the errand's name, as in "observe Rain yes"."""
    for split in range(0 if errand.goes_unsaid else 1, len(words)):
        if split and not _is_named(errand, words[:split]):
            break
        if found := _answers(session, errand, (), words[split:]):
            return found
    return []


def _untyped(session: Session, errand: Errand, words: Sequence[str]) -> list[tuple[str, ...]]:
    """If the words only name the errand, the selection may give its first answer.

    If they go on to something that is no answer, it is still offered, and asks.
    """
    if not _is_named(errand, words):
        label = stems(errand.label)
        return [()] if errand.asks and stems(" ".join(words))[: len(label)] == label else []
    subject = session.subject
    options = errand.asks[0].options(session) if subject and errand.asks else None
    return [(subject.name,), ()] if subject and subject.name in (options or ()) else [()]


def _answers(
    session: Session, errand: Errand, answers: tuple[str, ...], words: Sequence[str]
) -> list[tuple[str, ...]]:
    """A name may have several words, and the longest reading that fits is taken."""
    if not words or len(answers) == len(errand.asks):
        return [] if words else [answers]
    for length in range(min(len(words), _MOST_WORDS_IN_A_NAME), 0, -1):
        typed, rest = " ".join(words[:length]), words[length:]
        options = _options(session, errand, answers, typed)
        begun = [option for option in options if option.casefold().startswith(typed.casefold())]
        if found := [
            whole
            for option in begun[: 1 if rest else _MOST_TOPICS]
            for whole in _answers(session, errand, (*answers, option), rest)
        ]:
            return found
    return []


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
