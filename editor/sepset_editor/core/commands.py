"""The one table of commands, which feeds the menus, shortcuts, palette, help sheet and tests."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

from sepset import Factor, SepsetError, Variable
from sepset.model import AnyFactor, ParityFactor, SparseFactor
from sepset.network import own_table
from sepset_editor.core.board import NETWORK
from sepset_editor.core.cover import covering
from sepset_editor.core.items import Item
from sepset_editor.core.jobs import Steps
from sepset_editor.core.session import Session

Handler = TypeVar("Handler", bound=Callable[..., None])
Blocker: TypeAlias = Callable[[Session], str | None]
ClickHandler: TypeAlias = Callable[[Session, Item], None]
Reaction: TypeAlias = Callable[[Session], None]

MENUS = ("File", "Edit", "View", "Build", "Debug", "Help")


@dataclass(frozen=True)
class Command:
    """One with a `label` needs no arguments, and is offered to the user by that label.

    A menu sorts by `order`, and draws a rule between tens. `keys` are chords such as
    "Mod+Shift+Z". `context` lists the kinds of item, or "canvas", whose context menu has it.
    `blocked` says why the command can't run now. No `Cover` blocks one that `tells_nothing`.
    """

    name: str
    run: Callable[..., None]
    label: str = ""
    menu: str = ""
    order: int = 0
    keys: tuple[str, ...] = ()
    icon: str = ""
    context: tuple[str, ...] = ()
    blocked: Blocker = lambda session: None
    checked: Callable[[Session], bool] | None = None
    tells_nothing: bool = False


COMMANDS: dict[str, Command] = {}
CLICKS: dict[str, ClickHandler] = {}
REACTIONS: list[Reaction] = []
LAST_REACTIONS: list[Reaction] = []


def command(name: str, label: str = "", **details: Any) -> Callable[[Handler], Handler]:
    def enter(run: Handler) -> Handler:
        assert name not in COMMANDS, name
        entry = Command(name, run, label, **details)
        covered = replace(entry, blocked=lambda s: covering(s, run) or entry.blocked(s))
        COMMANDS[name] = entry if entry.tells_nothing else covered
        return run

    return enter


def on_click(kind: str) -> Callable[[ClickHandler], ClickHandler]:
    """Make marks whose target is of this kind act as buttons, in place of being selected."""
    return lambda handler: CLICKS.setdefault(kind, handler)


def reaction(react: Reaction) -> Reaction:
    """Run before every frame, to start or stop the work that the session now calls for."""
    REACTIONS.append(react)
    return react


def last_reaction(react: Reaction) -> Reaction:
    """Run after the other reactions, to see what they have left."""
    LAST_REACTIONS.append(react)
    return react


def perform(session: Session, name: str, *arguments: object) -> bool:
    """Run a command, and say whether it ran. One that no feature provides does nothing.

    What the user got wrong becomes a notice, and changes nothing.
    """
    if (chosen := COMMANDS.get(name)) is None:
        return False
    if chosen.label:
        session.show(popup=None)
    try:
        if reason := chosen.blocked(session):
            session.tell(reason)
            return False
        chosen.run(session, *arguments)
    except SepsetError as error:
        session.tell(str(error), "error")
        return False
    return True


def telling_errors(session: Session, job: Steps) -> Steps:
    """What the user got wrong ends the job, and becomes a notice as it would in a command."""
    try:
        yield from job
    except SepsetError as error:
        session.tell(str(error), "error")


def offered() -> list[Command]:
    """The labelled commands, in the order of the menus."""
    menus = (*MENUS, "")
    labelled = (entry for entry in COMMANDS.values() if entry.label)
    return sorted(labelled, key=lambda entry: (menus.index(entry.menu), entry.order))


def needs_selection(session: Session) -> str | None:
    return None if session.view.selection else "Select something first."


def needs_drawing(session: Session) -> str | None:
    """While a stage has the canvas, a change to the drawing could not be seen."""
    return f"Leave the {session.view.stage} first." if session.view.stage else None


def needs_cluster_graph(session: Session) -> str | None:
    return None if session.board.is_drawn else "Open a cluster graph's tab first."


def needs_variables(session: Session) -> str | None:
    return None if session.model.variables else "Add some variables first."


def selected_factor(session: Session) -> AnyFactor | None:
    """In the network, a variable stands for its conditional table, or else for its own factor."""
    item, model = session.subject, session.model
    if item and item.kind == "variable" and session.view.tab == NETWORK:
        alone = (factor for factor in model.factors if factor.scope == (item.name,))
        return own_table(model, item.name) or next(alone, None)
    return model.factor(item.name) if item and item.kind == "factor" else None


def selected_table(session: Session) -> Factor | SparseFactor | None:
    factor = selected_factor(session)
    if factor is None or isinstance(factor, SparseFactor):
        return factor
    return factor.table if factor.has_table and not isinstance(factor, ParityFactor) else None


def scope_of(session: Session, name: str) -> list[Variable]:
    return [session.model.variable(variable) for variable in session.model.factor(name).scope]
