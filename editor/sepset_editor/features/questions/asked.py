"""The open question. It stays while the selection moves on, so that it can follow the evidence."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sepset import Model, Progress, SepsetError
from sepset_editor.core.background import Background
from sepset_editor.core.bookmark import REMEMBERED, Remembered
from sepset_editor.core.changes import Change, is_gone
from sepset_editor.core.commands import command, needs_drawing, needs_variables
from sepset_editor.core.items import named
from sepset_editor.core.session import Session
from sepset_editor.widgets.dock import open_dock

from .advice import Advice
from .explanations import Explanations
from .joint import Joint, why_no_joint
from .leverage import Leverage
from .replies import Response, unknowns

TAB = "Answer"
KINDS: Mapping[str, type[Response]] = {
    "joint": Joint,
    "explanations": Explanations,
    "advice": Advice,
    "leverage": Leverage,
}
_ABOUT_ONE = ("advice", "leverage")


class OpenQuestion(NamedTuple):
    """With no `variables` it is about the whole model. `first` is the first row on show."""

    kind: str = ""
    variables: tuple[str, ...] = ()
    state: str | None = None
    first: int = 0

    def after(self, change: Change) -> "OpenQuestion":
        state = self.state and change.state(self.variables[0], self.state)
        return self._replace(variables=tuple(map(change.variable, self.variables)), state=state)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in self.variables if not is_gone(name))

    @property
    def stands(self) -> bool:
        """One whose variables have all been deleted waits for an undo."""
        return bool(self.kind and (self.names or not self.variables))


class Inquiry(NamedTuple):
    """An answer, or why there is none."""

    found: Response | None = None
    refusal: str = ""


def _inputs(session: Session) -> tuple[object, ...]:
    return session.model.substance, session.part(OpenQuestion)._replace(first=0)


def _inquiring(model: Model, asked: OpenQuestion) -> Iterator[Inquiry | Progress]:
    work = KINDS[asked.kind].working(model, asked.names, asked.state)
    try:
        yield Inquiry((yield from work))
    except SepsetError as refusal:
        yield Inquiry(refusal=str(refusal))


INQUIRY: Background[Inquiry] = Background(
    "question", _inputs, lambda session: _inquiring(session.model, session.part(OpenQuestion))
)


def selected(session: Session) -> tuple[str, ...]:
    """The selected variables, in the order of their selection."""
    return tuple(named(session.view.selection, "variable"))


def _ask(session: Session, kind: str) -> None:
    names = selected(session)
    is_whole = kind not in _ABOUT_ONE and len(names) == len(session.model.variables) > 2
    session.keep(OpenQuestion(kind, () if is_whole else names))
    open_dock(session, TAB)


def _needs_unknowns(session: Session) -> str | None:
    if reason := needs_drawing(session) or needs_variables(session):
        return reason
    return None if unknowns(session.model, selected(session)) else "Nothing here is left unknown."


def _needs_small_joint(session: Session) -> str | None:
    model = session.model
    return _needs_unknowns(session) or why_no_joint(model, unknowns(model, selected(session)))


def _needs_target(session: Session) -> str | None:
    return _needs_unknowns(session) if len(selected(session)) == 1 else "Select one variable first."


def _needs_discrete_target(session: Session) -> str | None:
    is_continuous = not session.model.continuous.isdisjoint(selected(session))
    return _needs_target(session) or ("No table bears on it." if is_continuous else None)


@command("ask-joint", "Ask for the joint table", icon="table", blocked=_needs_small_joint)
def ask_joint(session: Session) -> None:
    _ask(session, "joint")


@command(
    "ask-explanations",
    "Ask for the most probable explanations",
    icon="list-ordered",
    blocked=_needs_unknowns,
)
def ask_explanations(session: Session) -> None:
    _ask(session, "explanations")


@command("ask-advice", "Ask what to observe next", icon="scan-eye", blocked=_needs_target)
def ask_advice(session: Session) -> None:
    _ask(session, "advice")


@command(
    "ask-leverage",
    "Ask which numbers a belief hangs on",
    icon="sliders-horizontal",
    blocked=_needs_discrete_target,
)
def ask_leverage(session: Session) -> None:
    _ask(session, "leverage")


@command("ask-about-state")
def ask_about_state(session: Session, state: str) -> None:
    if (asked := session.part(OpenQuestion)).variables:
        session.keep(asked._replace(state=state, first=0))


@command("turn-answer")
def turn_answer(session: Session, first: int) -> None:
    session.keep(session.part(OpenQuestion)._replace(first=first))


@command("close-answer")
def close_answer(session: Session) -> None:
    session.keep(OpenQuestion())
    session.jobs.cancel(INQUIRY.name)


def _written(session: Session) -> object:
    asked = session.part(OpenQuestion)
    state = None if is_gone(asked.state) else asked.state
    return asked.stands and {"kind": asked.kind, "variables": list(asked.names), "state": state}


def _read(session: Session, value: object) -> None:
    match value:
        case {"kind": str(kind), "variables": [*names], "state": str() | None as state}:
            sizes = session.model.sizes
            sound = {name: None for name in names if isinstance(name, str) and name in sizes}
            is_fitting = len(names) == 1 if kind in _ABOUT_ONE else state is None
            if kind in KINDS and len(sound) == len(names) and is_fitting:
                session.keep(OpenQuestion(kind, tuple(sound), state))
                open_dock(session, TAB)


REMEMBERED["question"] = Remembered(_written, _read)
