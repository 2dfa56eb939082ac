"""The debugger's place as JSON, so that it can be kept with a document and resumed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from sepset import Options, SepsetError
from sepset.model import Document, Json
from sepset.passing.options import Order
from sepset.trace import HandSend
from sepset_editor.core.board import home_tab, tabs_of
from sepset_editor.core.changes import is_gone
from sepset_editor.core.run import Position
from sepset_editor.core.session import Session

_SENT_AT_ONCE = 200
"""A rerun can pause only between one entry of a script and the next."""
POSITION_KEYS = ("run", "script", "step", "finished")
# The memory budget is the page's to set, and never a file's.
_OPTIONS = tuple(name for name in vars(Options()) if name != "memory")


class Remembered(NamedTuple):
    """A feature's share of a bookmark. `read` must pass over a value that makes no sense."""

    write: Callable[[Session], object]
    read: Callable[[Session, Any], None]


REMEMBERED: dict[str, Remembered] = {}
"""By their keys in a bookmark. Features enter themselves."""


def bookmark(session: Session) -> dict[str, Any]:
    """The open `tab` with its `run` options, `script` and `step`, and the same for `others`.

    Features add keys of their own. Whatever is at its default is left out.
    """
    tabs = tabs_of(session.model)
    written = {tab: written_position(session.runner.position(tab)) for tab in tabs}
    here = written.pop(session.view.tab)
    others = [{"tab": tab, **entry} for tab, entry in written.items() if entry]
    features = {key: entry.write(session) for key, entry in REMEMBERED.items()}
    is_usual = session.view.tab is None and home_tab(session.document) is None
    tab = {} if is_usual else {"tab": session.view.tab}
    return tab | without_blanks({**here, "others": others, **features})


def bookmarked(session: Session) -> Document:
    """The open document, noting the tab and step at which it is seen."""
    document = session.document
    extras = {key: value for key, value in document.extras.items() if key != "view"}
    view = bookmark(session)
    return replace(document, extras={**extras, "view": view} if view else extras)


def work_in(mark: Mapping[str, Any]) -> list[Any]:
    """What a bookmark holds, in a form that is the same whichever tab is open."""
    here = {key: value for key, value in mark.items() if key in POSITION_KEYS}
    runs = [*mark.get("others", ()), *([{"tab": mark.get("tab"), **here}] if here else ())]
    shared = [item for item in mark.items() if item[0] not in ("tab", "others", *POSITION_KEYS)]
    return [*sorted(runs, key=lambda run: run["tab"] or ""), *shared]


def at_the_start(value: Json) -> Json:
    """A bookmark with no message sent on its open tab."""
    unsent: dict[str, Json] = {"script": [], "step": 0, "finished": False}
    return {**value, **unsent} if isinstance(value, Mapping) else value


def resume(session: Session, value: object) -> None:
    """Go to a bookmark, or to an example's view. Any part that makes no sense is passed over."""
    if not isinstance(value, Mapping):
        return
    tabs = tabs_of(session.model)
    for entry in (*as_list(value.get("others")), value):
        if isinstance(entry, Mapping) and entry.get("tab") in tabs:
            session.runner.place(entry.get("tab"), read_position(entry))
    if value.get("tab") in tabs and value.get("tab") != session.view.tab:
        session.open_tab(value.get("tab"))
    for key, feature in REMEMBERED.items():
        if key in value:
            feature.read(session, value[key])


def send_in_order(
    session: Session, pairs: Iterable[tuple[int | str, int | str]], floods: Sequence[int] = ()
) -> None:
    """Start the open tab's run again with these messages, between clusters' names or positions.

    Given the places at which `floods` start, the messages of each are sent together.
    """
    clusters, tab = session.board.graph.clusters, session.view.tab

    def name(end: int | str) -> str:
        return end if isinstance(end, str) else clusters[end].name

    order = tuple((name(source), name(target)) for source, target in pairs)
    spans = pairwise([*(floods or range(0, len(order), _SENT_AT_ONCE)), len(order)])
    script = tuple(HandSend(at, order[at:end], bool(floods)) for at, end in spans if at < end)
    session.runner.place(tab, Position(session.runner.options_for(tab), script, len(order)))


def written_position(position: Position) -> dict[str, Any]:
    options, defaults = position.options, Position().options
    run = {n: getattr(options, n) for n in _OPTIONS}
    run = {name: value for name, value in run.items() if value != getattr(defaults, name)}
    if is_gone(options.root):
        del run["root"]
    if options.order:
        run["order"] = _present(options.order)
    script = [
        {"at": at, "pairs": _present(pairs), **({"together": True} if together else {})}
        for at, pairs, together in position.script
    ]
    return without_blanks(
        {"run": run, "script": script, "step": position.step, "finished": position.finished}
    )


def _present(pairs: Order) -> list[list[str]]:
    return [list(pair) for pair in pairs if not is_gone(*pair)]


def read_position(entry: Mapping[str, object]) -> Position:
    script = tuple(
        HandSend(_count(sends.get("at")), pairs, sends.get("together") is True)
        for sends in as_list(entry.get("script"))
        if isinstance(sends, Mapping) and (pairs := _pairs(sends.get("pairs")))
    )
    finished = entry.get("finished") is True
    return Position(_options(entry.get("run")), script, _count(entry.get("step")), finished)


def _options(run: object) -> Options:
    options = Position().options
    for name, value in run.items() if isinstance(run, Mapping) else ():
        if name in _OPTIONS:
            change: dict[str, Any] = {name: _pairs(value) or None if name == "order" else value}
            with suppress(SepsetError):
                options = replace(options, **change)
    return options


def _pairs(value: object) -> Order:
    pairs = map(as_list, as_list(value))
    return tuple((p[0], p[1]) for p in pairs if list(map(type, p)) == [str, str])


def as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else []


def _count(value: object) -> int:
    return max(value, 0) if type(value) is int else 0


def without_blanks(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
