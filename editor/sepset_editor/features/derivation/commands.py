"""Reading the current message's derivation."""

from typing import NamedTuple

from sepset.explain.derivation import Derivation, message_derivation
from sepset.explain.nesting import nested
from sepset.explain.notation import FormulaLine, Notation
from sepset_editor.core.commands import command, reaction
from sepset_editor.core.memo import memo
from sepset_editor.core.run import Moment, moment_of
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import needs_run

from .style import DerivationStyle, scale_of


@memo
def derived(moment: Moment) -> Derivation:
    return message_derivation(moment.trace, moment.number)


class Focus(NamedTuple):
    """The message being read, and the `trail` of those from which inputs were followed to it.

    An earlier message than the debugger's own shows for as long as the debugger stays where it was
    `read_at`.
    """

    number: int = 0
    trail: tuple[int, ...] = ()
    read_at: Moment | None = None


def focus_of(session: Session) -> Focus:
    focus, trace = session.part(Focus), session.trace
    if trace is None:
        return Focus()
    return focus if focus.read_at == moment_of(trace, trace.cursor) else Focus(trace.cursor)


@command("read-message", blocked=needs_run)
def read_message(session: Session, number: int, trail: tuple[int, ...] | None = None) -> None:
    """Derive a message that was sent, and leave the run where it is."""
    trace = session.trace
    assert trace
    if number < trace.first:
        session.tell("That message was dropped from the record.")
        return
    if trail is None:
        trail = (trace.cursor,) if number < trace.cursor else ()
    session.keep(Focus(number, trail=trail, read_at=moment_of(trace, trace.cursor)))
    session.select(())


@reaction
def stop_reading(session: Session) -> None:
    if session.part(Focus).read_at and not focus_of(session).read_at:
        session.keep(Focus())


def needs_message(session: Session) -> str | None:
    return None if session.trace and session.trace.cursor else "Send a message first."


def _current(session: Session) -> Moment:
    assert session.trace
    return moment_of(session.trace, focus_of(session).number)


def nested_line(moment: Moment, notation: Notation) -> FormulaLine:
    return notation.nested(derived(moment).rule, nested(moment.trace, moment.number))


@command(
    "nest-message",
    "Expand into nested sums",
    icon="brackets",
    blocked=needs_message,
    checked=lambda session: session.part(DerivationStyle).nested,
)
def nest_message(session: Session) -> None:
    style = session.part(DerivationStyle)
    session.keep(style._replace(nested=not style.nested))


@command("follow-input", blocked=needs_message)
def follow_input(session: Session, number: int) -> None:
    focus = focus_of(session)
    read_message(session, number, (*focus.trail, focus.number))


@command("leave-input")
def leave_input(session: Session) -> None:
    match focus_of(session).trail:
        case (_,):
            session.keep(Focus())
        case (*earlier, number):
            read_message(session, number, tuple(earlier))


@command("copy-latex", "Copy the derivation as LaTeX", icon="copy", blocked=needs_message)
def copy_latex(session: Session) -> None:
    from .handout import as_latex

    moment = _current(session)
    notation = Notation(session.board.shows_variables, 40, in_logs=scale_of(session) == "log")
    rule, message, _ = derived(moment)
    lines = [notation.general(rule), *notation.named(rule)]
    if session.part(DerivationStyle).nested:
        lines.append(nested_line(moment, notation))
    latex = as_latex(lines, notation.result(rule), message)
    session.emit("copy", latex, ["tell", "Copied as LaTeX."])
