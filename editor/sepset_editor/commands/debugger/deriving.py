"""Reading the current message's derivation."""

from typing import NamedTuple

from sepset.explain.derivation import Rule, rule_of
from sepset.explain.nesting import nested
from sepset.potentials import Potential
from sepset_editor.commands.debugger.stepping import seek
from sepset_editor.commands.table import command
from sepset_editor.debugger.run import Moment, moment_of
from sepset_editor.memo import memo
from sepset_editor.session import Session, lasting
from sepset_editor.typeset.notation import Line, Notation


@memo
def derived(moment: Moment) -> tuple[Rule, Potential]:
    return rule_of(moment.trace, moment.number), moment.trace.message(moment.number)


@lasting
class Manner(NamedTuple):
    """With no `scale` chosen, a tree's numbers are unnormalised, and a loopy graph's are not."""

    scale: str = ""
    nested: bool = False


class Focus(NamedTuple):
    """The result's chosen `cell`, and a cell and the first term on show, of message `number`.

    `trail` holds the messages from which inputs were followed to this one.
    """

    number: int = 0
    cell: int | None = None
    cell_shown: int = 0
    first_term: int = 0
    trail: tuple[int, ...] = ()

    def at_cell(self, rule: Rule, cell: int) -> "Focus":
        return self._replace(cell=cell, cell_shown=cell, first_term=cell * rule.cells(rule.removed))


def focus_of(session: Session) -> Focus:
    focus, cursor = session.part(Focus), session.trace.cursor if session.trace else 0
    return focus if focus.number == cursor else Focus(cursor)


def needs_message(session: Session) -> str | None:
    return None if session.trace and session.trace.cursor else "Send a message first."


def _current(session: Session) -> Moment:
    assert session.trace
    return moment_of(session.trace, session.trace.cursor)


def nested_line(moment: Moment, notation: Notation) -> Line:
    return notation.nested(derived(moment)[0], nested(moment.trace, moment.number))


@command("show-values")
def show_values(session: Session, scale: str) -> None:
    session.keep(session.part(Manner)._replace(scale=scale))


@command(
    "nest-message",
    "Expand into nested sums",
    icon="brackets",
    blocked=needs_message,
    checked=lambda session: session.part(Manner).nested,
)
def nest_message(session: Session) -> None:
    manner = session.part(Manner)
    session.keep(manner._replace(nested=not manner.nested))


@command("show-terms", blocked=needs_message)
def show_terms(session: Session, cell: int) -> None:
    focus, (rule, _) = focus_of(session), derived(_current(session))
    if cell == focus.cell:
        session.keep(focus._replace(cell=None))
    else:
        session.keep(focus.at_cell(rule, cell))


@command("page-terms")
def page_terms(session: Session, first: int) -> None:
    session.keep(focus_of(session)._replace(first_term=first))


@command("page-cells")
def page_cells(session: Session, first: int) -> None:
    session.keep(focus_of(session)._replace(cell_shown=first, cell=None))


@command("follow-input")
def follow_input(session: Session, number: int) -> None:
    focus = focus_of(session)
    session.keep(Focus(number, trail=(*focus.trail, focus.number)))
    seek(session, number)


@command("leave-input")
def leave_input(session: Session) -> None:
    if trail := focus_of(session).trail:
        session.keep(Focus(trail[-1], trail=trail[:-1]))
        seek(session, trail[-1])


@command("copy-latex", "Copy the derivation as LaTeX", icon="copy", blocked=needs_message)
def copy_latex(session: Session) -> None:
    from sepset_editor.typeset.handout import as_latex

    moment, notation = _current(session), Notation(session.view.tab is None, most=40)
    rule, message = derived(moment)
    lines = [notation.general(rule), *notation.named(rule)]
    if session.part(Manner).nested:
        lines.append(nested_line(moment, notation))
    session.emit("copy", as_latex(lines, notation.result(rule), message))
    session.tell("Copied as LaTeX.")
