"""Asking why: what forced a zero or a contradiction, and where a factor's information goes."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from sepset import Model
from sepset.explain.causes import (
    Causes,
    Search,
    causes_of_contradiction,
    causes_of_zero,
    causes_on_a_tree,
)
from sepset.explain.spread import Spread
from sepset.passing.slices import relayed
from sepset_editor.core.board import NETWORK, TabBoard
from sepset_editor.core.changes import Change, is_gone
from sepset_editor.core.commands import command, reaction, telling_errors
from sepset_editor.core.items import Item
from sepset_editor.core.jobs import Steps
from sepset_editor.core.memo import memo
from sepset_editor.core.run import PAGE_MEMORY, Moment, last_recorded, moment_of
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import needs_run, reading_of, seek
from sepset_editor.widgets.dock import open_dock

_homes = memo(TabBoard.nodes_of)


class Question(NamedTuple):
    """An answer to "why?" about a run or the network's model, or a `factor` being followed."""

    title: str = ""
    subject: Moment | Model | None = None
    causes: Causes | None = None
    factor: str = ""

    def after(self, change: Change) -> "Question":
        factor = self.factor and change.factor(self.factor)
        return Question() if is_gone(factor) else self._replace(factor=factor)


def _ask(session: Session, question: Question) -> None:
    session.keep(question)
    open_dock(session, "Why")


@command("why", blocked=needs_run)
def why(session: Session, variable: str | None = None, state: str = "") -> None:
    """Of a variable's state, or with neither, of the contradiction."""
    reading = reading_of(session)
    assert reading
    trace = reading.trace
    if variable is None:
        title = "Why the contradiction?"
        search = (
            causes_on_a_tree(trace.model, trace.graph, PAGE_MEMORY)
            if reading.refuted
            else causes_of_contradiction(trace)
        )
    else:
        title = f"Why is {variable} = {state} impossible?"
        search = causes_of_zero(trace, variable, state)
    session.jobs.begin("why", _answering(session, title, moment_of(trace, 0), search))


@command("why-impossible")
def why_impossible(session: Session) -> None:
    """On the network, which has no run."""
    search = causes_on_a_tree(session.model, session.board.graph, PAGE_MEMORY)
    session.jobs.begin("why", _answering(session, "Why is it impossible?", session.model, search))


def _answering(session: Session, title: str, subject: Moment | Model, search: Search) -> Steps:
    def current_steps() -> Generator[str, None, None]:
        causes = yield from relayed(search, lambda _: "Tracing the zeros back")
        _ask(session, Question(title, subject, causes))

    steps = telling_errors(session, current_steps())
    while _is_current(session, subject) and (progress := next(steps, None)):
        yield progress


def _is_current(session: Session, subject: Moment | Model) -> bool:
    if isinstance(subject, Model):
        return session.model is subject and session.view.tab == NETWORK
    return session.trace is subject.trace and subject.trace.script == subject.script


@command("close-question")
def close_question(session: Session) -> None:
    session.keep(Question())
    session.jobs.cancel("follow")


def _needs_factor(session: Session) -> str | None:
    chosen = session.subject and session.subject.kind == "factor"
    return needs_run(session) if chosen else "Select a factor first."


@command(
    "follow-factor",
    "Follow its information",
    icon="radio",
    context=("factor",),
    blocked=_needs_factor,
)
def follow_factor(session: Session) -> None:
    assert session.subject
    _ask(session, Question(factor=session.subject.name))
    session.select([])


def spread_of(session: Session) -> Spread | None:
    """Of the factor being followed. It may lag behind the cursor, or run ahead of it."""
    factor = session.part(Question).factor
    if not factor or session.trace is None:
        return None
    homes = _homes(session.board, Item("factor", factor))
    return _spread(moment_of(session.trace, 0), homes[0]) if homes else None


@memo
def _spread(moment: Moment, origin: int) -> Spread:
    return Spread(moment.trace, origin)


def _caught_up(spread: Spread) -> Iterator[None]:
    while spread.trace.first <= spread.count + 1 <= spread.trace.cursor:
        spread.advance()
        yield


@reaction
def keep_question_current(session: Session) -> None:
    question = session.part(Question)
    if question.subject and not _is_current(session, question.subject):
        close_question(session)
    elif spread := spread_of(session):
        session.jobs.begin("follow", _caught_up(spread))


@command("go-to-return")
def go_to_return(session: Session) -> None:
    if spread := spread_of(session):
        session.jobs.begin("return", _finding_return(session, spread))


def _finding_return(session: Session, spread: Spread) -> Steps:
    trace = spread.trace
    while spread_of(session) is spread:
        if spread.echo:
            return seek(session, spread.echo.number)
        if spread.count + 1 < trace.first:
            return None
        if spread.count < last_recorded(trace):
            spread.advance()
        elif not trace.extend():
            return session.tell("It never comes back in this run.")
        yield "Following the messages"
