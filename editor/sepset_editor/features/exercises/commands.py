"""Exercises: guessing the next message, and checking a log from one's own code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from sepset import Options, SepsetError, Trace
from sepset.coursework.answers import typed_figures
from sepset.explain.derivation import Rule, message_of, rule_of
from sepset.explain.mistakes import Marking, mark, numbers_of
from sepset.explain.replay import Audit, auditing
from sepset.explain.terms import working
from sepset.model import Potential
from sepset_editor.core.appearance import focus_in
from sepset_editor.core.awaited import Awaited
from sepset_editor.core.bookmark import REMEMBERED, Remembered, send_in_order
from sepset_editor.core.commands import command, last_reaction, perform, reaction
from sepset_editor.core.files import File, ask_for_file, takes_files
from sepset_editor.core.jobs import Steps
from sepset_editor.core.memo import memo
from sepset_editor.core.run import Moment, last_message, moment_of
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import needs_run, seek, take_over
from sepset_editor.features.derivation import show_cell
from sepset_editor.widgets.dock import open_dock

_MOST_REPLAYED = 50_000
"""What is replayed is also autosaved, as messages sent by hand."""


class Quiz(NamedTuple):
    """The last guess was of the message at `moment`, and it got that `marking`."""

    is_on: bool = False
    moment: Moment | None = None
    marking: Marking | None = None
    right: int = 0
    asked: int = 0


def _written_score(session: Session) -> object:
    quiz = session.part(Quiz)
    return {"right": quiz.right, "asked": quiz.asked} if quiz.asked else None


def _read_score(session: Session, value: object) -> None:
    match value:
        case {"right": int(right), "asked": int(asked)} if 0 <= right <= asked:
            session.keep(Quiz(is_on=True, right=right, asked=asked))


REMEMBERED["score"] = Remembered(_written_score, _read_score)


def record_upcoming(session: Session) -> None:
    """Have the next message recorded. The cursor stays where it is."""
    while (trace := session.trace) and trace.length <= trace.cursor and trace.extend():
        pass


def upcoming(trace: Trace) -> Moment | None:
    return moment_of(trace, trace.cursor + 1) if trace.cursor < last_message(trace) else None


@last_reaction
def look_ahead(session: Session) -> None:
    """While a question is open, the inspector and the lit edge are its own."""
    quiz, moment = session.part(Quiz), None
    is_open = quiz.is_on and session.view.dock == "Guess" and not session.view.stage
    if is_open and (trace := session.trace) and not is_answered(quiz, trace):
        record_upcoming(session)
        moment = upcoming(trace)
    if moment != session.part(Awaited).moment:
        session.keep(Awaited(moment))
        if moment:
            session.reveal(moment.trace.sent(moment.number)[1:3])


def is_answered(quiz: Quiz, trace: Trace) -> bool:
    return quiz.marking is not None and quiz.moment == moment_of(trace, trace.cursor)


@memo
def hidden(moment: Moment) -> tuple[Rule, Potential]:
    """The message to be guessed, which is the one before any damping."""
    rule, message = rule_of(moment.trace, moment.number), moment.trace.message(moment.number)
    if not (rule.is_continuous and rule.kept):
        message = working(rule, message, normalise=False).reduced
    elif rule.damping:
        message = message_of(rule)
    return rule._replace(damping=0.0), message


@command(
    "guess",
    "Guess the next message",
    menu="Debug",
    order=80,
    icon="graduation-cap",
    blocked=needs_run,
)
def guess(session: Session) -> None:
    take_over(session)
    session.keep(session.part(Quiz)._replace(is_on=True, moment=None, marking=None))
    open_dock(session, "Guess")
    focus_in(session, "panel", "#dock-Guess input")


@command("mark-guess", blocked=needs_run)
def mark_guess(session: Session, number: int, fields: Mapping[str, str]) -> None:
    trace, quiz = session.trace, session.part(Quiz)
    assert trace
    record_upcoming(session)
    moment = upcoming(trace)
    if moment is None or moment.number != number:
        return
    rule, message = hidden(moment)
    texts = [fields.get(str(cell), "") for cell in range(len(numbers_of(message)))]
    figures = typed_figures(rule.model, message.scope, texts)
    reply = trace.latest(rule.target, rule.source)
    marking = mark(rule, message, figures, trace.message(reply) if reply else None)
    right = quiz.right + (marking.first is None)
    session.keep(Quiz(True, moment, marking, right, quiz.asked + 1))
    seek(session, number)
    _show_first_difference(session, number, marking)
    session.emit("focus", "#guess-again")


def _show_first_difference(session: Session, number: int, marking: Marking) -> None:
    """Open the derivation at the terms of that cell."""
    if marking.first is not None and marking.expected.scope == marking.rule.kept:
        show_cell(session, number, marking.rule, marking.first)


@command("stop-guessing")
def stop_guessing(session: Session) -> None:
    session.keep(Quiz())


class Checked(NamedTuple):
    """How a log fared against the `subject` that it was read for, and the `line` that it got to."""

    filename: str = ""
    subject: object = None
    line: int = 0
    audit: Audit | None = None


def _subject(session: Session) -> object:
    """All that a log's verdict depends on."""
    model, options = session.model, session.options
    settings = options.reduction, options.damping, options.schedule, options.root
    return model.substance, session.board.graph, settings


@command(
    "check-log",
    "Check my implementation…",
    menu="Debug",
    order=81,
    icon="file-check",
    blocked=needs_run,
)
def check_log(session: Session) -> None:
    ask_for_file(session, "receive-log", ".csv,.tsv,.txt,.gz")


@takes_files
def take_a_log(session: Session, files: Sequence[File]) -> bool:
    from sepset.explain.message_log import is_log

    if is_one_log := len(files) == 1 and is_log(files[0].read()):
        perform(session, "receive-log", files[0].name, files[0].read())
    return is_one_log


@command("receive-log", blocked=needs_run)
def receive_log(session: Session, filename: str, data: bytes) -> None:
    assert session.trace
    options = replace(session.trace.options, damping=session.trace.damping)
    session.jobs.start("check-log", _checking(session, filename, data, options))


def _checking(session: Session, filename: str, data: bytes, options: Options) -> Steps:
    from sepset.explain.message_log import reading_log

    model, graph, subject = session.model, session.board.graph, _subject(session)
    yield f"Checking {filename}"
    try:
        log = yield from reading_log(data, model, graph)
        audit = yield from auditing(model, graph, log, options)
    except SepsetError as error:
        return session.tell(f"{filename}: {error}", "error")
    if _subject(session) != subject:
        return None
    pairs = [way for wave in audit.sent for way in wave]
    take_over(session)
    is_replayed = len(pairs) <= _MOST_REPLAYED
    starts = list(accumulate(map(len, audit.sent[:-1]), initial=0)) if audit.flooding else ()
    send_in_order(session, pairs, starts) if is_replayed else send_in_order(session, ())
    line = log[min(audit.agreed, len(log) - 1)].line
    session.keep(Checked(filename, subject, line, audit))
    if audit.marking and is_replayed:
        _show_first_difference(session, len(pairs), audit.marking)
    open_dock(session, "Check")
    session.reveal(pairs[-1])


@command("close-check")
def close_check(session: Session) -> None:
    session.keep(Checked())


@reaction
def drop_stale_check(session: Session) -> None:
    checked = session.part(Checked)
    if checked.audit and checked.subject != _subject(session):
        close_check(session)
