"""All that a button in notes can do. A file only ever chooses among these."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle
from typing import NamedTuple

from sepset import Document, Model, SepsetError
from sepset.text.markup import Action, read_actions, with_names
from sepset.text.numbers import read_real
from sepset_editor.core import trail
from sepset_editor.core.board import NETWORK
from sepset_editor.core.commands import COMMANDS, command, needs_cluster_graph, perform
from sepset_editor.core.cover import covering
from sepset_editor.core.items import Item
from sepset_editor.core.scene import SCENE_NAMES, capture, go_to
from sepset_editor.core.session import Session, amendment
from sepset_editor.edits import graphs
from sepset_editor.edits.removal import remove
from sepset_editor.widgets.dock import PanelWish, bring_forward, offered_tabs, open_dock


class Verb(NamedTuple):
    """It is out of use whenever `command` is absent or covered. `do` gives False if refused.

    Its arguments are of the `kinds` given, and then of those in `more`, any number of times.
    """

    command: str
    do: Callable[..., object]
    kinds: tuple[str, ...] = ()
    more: tuple[str, ...] = ()


def _calling(name: str, *kinds: str, given: tuple[object, ...] = ()) -> Verb:
    return Verb(name, lambda session, *words: perform(session, name, *given, *words), kinds)


def _moving(name: str, is_done: Callable[[Session], object] = lambda session: False) -> Verb:
    """If it can't move it says why, unless it `is_done`. Either way the button goes on."""

    def do(session: Session) -> None:
        session.select(())
        if not (COMMANDS[name].blocked(session) and is_done(session)):
            perform(session, name)

    return Verb("seek", do)


def _repair(session: Session) -> None:
    session.select(())
    if session.findings:
        perform(session, "repair-all")


def _observe(session: Session, *words: str) -> None:
    evidence = {
        name: read_real(seen) if session.model.variable(name).continuous else seen
        for name, seen in zip(words[::2], words[1::2], strict=True)
    }
    go_to(session, capture(session)._replace(evidence=evidence), "Evidence")


def _go_to_message(session: Session, number: str) -> None:
    scene = capture(session)
    position = scene.position._replace(script=(), step=int(number), finished=False)
    go_to(session, scene._replace(position=position, selection=(), stage=""))


def _select(session: Session, *names: str) -> None:
    session.select(())
    for name in names:
        kind = _kind_of(session.model, session.view.tab, name)
        perform(session, "pick", Item(kind, name).key, True)


def _show(session: Session, name: str) -> None:
    tabs = {tab.name.casefold(): tab.name for tab in offered_tabs(session)}
    if name.casefold() == "inspector":
        bring_forward(session, "inspector")
    elif name.casefold() in tabs:
        open_dock(session, tabs[name.casefold()])
    else:
        raise SepsetError(f"The results have no tab “{name}” here.")


def _set_sepset(session: Session, one: str, other: str, *variables: str) -> None:
    if reason := needs_cluster_graph(session):
        raise SepsetError(reason)
    document, graph = session.document, session.board.graph
    if variables:
        document = graphs.set_sepset(document, graph.name, (one, other), variables)
    elif edge := graph.edge(one, other):
        document = remove(document, graph.name, (Item("edge", *edge.between),))
    session.edit(document, "Change sepset")


VERBS = {
    "tab": _calling("tab", "graph"),
    "factor-graph": _calling("tab", given=(None,)),
    "network": _calling("tab", given=(NETWORK,)),
    "show": Verb("dock", _show, ("word",)),
    "select": Verb("pick", _select, more=("node",)),
    "derive": _calling("derive-belief", given=(True,)),
    "examples": _calling("examples"),
    "scene": _calling("play-named-scene", "scene"),
    **{name: _moving(name) for name in ("step", "sweep", "play")},
    "run": _moving("run", is_done=lambda session: session.trace),
    "reset": _moving("reset", is_done=lambda session: True),
    "message": Verb("seek", _go_to_message, ("count",)),
    "sum": _calling("set-reduction", given=("sum",)),
    "max": _calling("set-reduction", given=("max",)),
    "schedule": _calling("set-schedule", "word"),
    "damping": _calling("set-damping", "word"),
    "observe": Verb("clear-evidence", _observe, more=("variable", "state")),
    "set": _calling("set-parameter", "factor", "parameter", "word"),
    "sepset": Verb("toggle-scope", _set_sepset, ("cluster", "cluster"), ("variable",)),
    "repair": Verb("repair-all", _repair),
}
_TAKING_TIME = {"sweep", "play", "run"}
_LOOKING = {"select", "derive", "show"}


def _kind_of(model: Model, tab: str | None, name: str) -> str:
    """That of a node that is given only by its name."""
    if name in model.variables_by_name:
        return "variable"
    if name in model.factors_by_name:
        return "factor"
    return "cluster" if _has_cluster(model, tab, name) else "node"


def _has_cluster(model: Model, tab: str | None, name: str) -> bool:
    return any(graph.name == tab and name in graph.index for graph in model.graphs)


def _named(model: Model, tab: str | None, actions: Sequence[Action]) -> Iterator[list[Item]]:
    """Each action's arguments, with their kinds and owners, starting on this tab."""
    for verb, words in actions:
        entry = VERBS.get(verb)
        kinds = chain(entry.kinds, cycle(entry.more or ["word"])) if entry else cycle(["word"])
        items = []
        for word, kind, before in zip(words, kinds, ["", *words], strict=False):
            kind = _kind_of(model, tab, word) if kind == "node" else kind
            owners = {"state": before, "parameter": before, "cluster": tab or ""}
            items.append(Item(kind, word, owners.get(kind, "")))
        if entry and entry.command == "tab":
            tab = words[0] if words else None
        yield items


def _exists(document: Document, item: Item) -> bool:
    model, (kind, name, owner) = document.model, item
    match kind:
        case "node":
            return False
        case "variable":
            return name in model.variables_by_name
        case "state":
            return model.variable(owner).continuous or name in model.variable(owner).states
        case "factor":
            return name in model.factors_by_name
        case "parameter":
            recipe = model.factor(owner).recipe
            return recipe is not None and name in recipe.parameters
        case "graph":
            return any(graph.name == name for graph in model.graphs)
        case "cluster":
            return _has_cluster(model, owner, name)
        case "scene":
            return any(name in names_in(document) for names_in in SCENE_NAMES)
    return True


def hindrance(session: Session, target: str) -> str | None:
    """Why a button can't act, if it can't."""
    actions, model, under_way = read_actions(target), session.model, ""
    for (name, words), items in zip(actions, _named(model, session.view.tab, actions), strict=True):
        if (verb := VERBS.get(name)) is None or verb.command not in COMMANDS:
            return f"A button can't “{name}”."
        if reason := covering(session, COMMANDS[verb.command].run):
            return reason
        spare = len(words) - len(verb.kinds)
        if spare < 0 or (spare % len(verb.more) if verb.more else spare):
            wanted = [*verb.kinds, *verb.more, *["…"] * bool(verb.more)]
            quote = " Put a name that has a space in double quotes." * bool(wanted and spare > 0)
            return f"“{name}” takes {', '.join(wanted) or 'nothing more'}.{quote}"
        if under_way and name not in _LOOKING:
            return f"“{under_way}” takes time, so only select, derive and show may follow it."
        under_way = name if name in _TAKING_TIME else under_way
        for item in items:
            if item.kind == "count" and not re.fullmatch("[0-9]{1,9}", item.name):
                return f"“{item.name}” is not the number of a message."
            if not _exists(session.document, item):
                within = f" in “{item.other}”" if item.other else ""
                return f"There is no {item.kind} “{item.name}”{within}."
    return None if actions else "This button names no action."


@command("press")
def press(session: Session, target: str) -> None:
    """One undo takes back all of its edits. A phone keeps its sheet, unless told what to show."""
    if reason := hindrance(session, target):
        raise SepsetError(reason)
    start, sheet = session.history, session.part(PanelWish).sheet or "notes"
    for name, words in read_actions(target):
        before = session.history
        is_refused = VERBS[name].do(session, *words) is False
        if before is not start:
            session.history = session.history._replace(past=before.past)
        if is_refused:
            break
        if name == "show":
            sheet = session.part(PanelWish).sheet or sheet
    bring_forward(session, sheet)


def with_renamings(session: Session, edited: Document, text: str) -> str:
    """The text, with its buttons following what this edit has renamed."""
    renamed = trail.trail(edited).renamed

    def follow(actions: Sequence[Action]) -> Iterator[Action]:
        named = _named(session.model, session.view.tab, actions)
        for action, items in zip(actions, named, strict=True):
            yield action._replace(arguments=[renamed.get(item, item).name for item in items])

    return with_names(text, follow) if renamed else text


@amendment
def follow_renames(session: Session, edited: Document) -> Document:
    notes = edited.notes and with_renamings(session, edited, edited.notes)
    return edited if notes == edited.notes else replace(edited, notes=notes)
