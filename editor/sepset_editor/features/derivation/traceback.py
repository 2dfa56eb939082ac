"""The Traceback tab: from the root's best state, along the backpointers, to a whole assignment."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import htpy as h
import numpy as np
from htpy import Node

from sepset import Model, SepsetError, Trace
from sepset.explain.derivation import worked_out
from sepset.explain.notation import FormulaLine, Notation, arg_max, assigned, written
from sepset.explain.traceback import Choice, log_value, roots_of, traceback
from sepset.text.formulas import Formula, Words, joined
from sepset_editor.canvas.highlights import halo, strokes_along
from sepset_editor.canvas.marks import Badge, Mark
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.background import Background
from sepset_editor.core.bookmark import REMEMBERED, Remembered
from sepset_editor.core.commands import command
from sepset_editor.core.run import moment_of
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import no_run
from sepset_editor.layout import sizes
from sepset_editor.widgets.arithmetic import values_of
from sepset_editor.widgets.controls import blank, button, call, hint
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.figures import numeral
from sepset_editor.widgets.pieces import formula_line, inline
from sepset_editor.widgets.slots import fills
from sepset_editor.widgets.worksheet import Remark, remark

from .commands import read_message
from .pages import show_cell
from .style import scale_of

_TAB = "Traceback"
_MOST_LISTED = 30
_MOST_VALUES = 8


class Traced(NamedTuple):
    """How many choices of the traceback have been made."""

    made: int = 0


def choices_of(trace: Trace) -> Iterator[Choice | str]:
    """A text is why there are none, or no more."""
    if trace.damping or (trace.verdict and trace.verdict.status != "exact"):
        yield "It needs a legal tree, no damping, and a run that ends exact."
    elif roots_of(trace) is None:
        yield "On a tree, the traceback can start once every message has reached the root."
    else:
        try:
            found = traceback(trace)
            yield next(found, "There is no best assignment to trace.")
            yield from found
        except SepsetError as refusal:
            yield str(refusal)


def _inputs(session: Session) -> tuple[object, ...]:
    return (session.trace and moment_of(session.trace, session.trace.cursor),)


def _work(session: Session) -> Iterator[Sequence[Choice] | str | None]:
    trace, choices = session.trace, []
    assert trace
    record = trace.script
    for choice in choices_of(trace):
        if isinstance(choice, str):
            yield choice
            return
        choices.append(choice)
        yield None
        if trace.script is not record:
            return
    yield choices


_CHOICES = Background("traceback", _inputs, _work)


def _prepare(session: Session) -> None:
    if session.trace and session.board.items:
        _CHOICES.request(session)


def _is_offered(session: Session) -> bool:
    return session.options.reduction == "max" and not session.board.has_loops


add_dock_tab(DockTab(_TAB, 35, "undo-dot", shown=_is_offered, prepare=_prepare))


def _choices(session: Session) -> Sequence[Choice]:
    found = _CHOICES.answer(session)
    return () if found is None or isinstance(found, str) else found


@command("trace-back")
def trace_back(session: Session, count: int) -> None:
    """Make that many choices, and open the last one's message at the backpointer that it used."""
    made = _choices(session)[: max(count, 0)]
    session.keep(Traced(len(made)))
    if made and (number := made[-1].number):
        rule, _, known, _ = made[-1]
        read_message(session, number)
        if not rule.is_continuous:
            states = [rule.model.variable(name).index(known[name]) for name in rule.kept]
            cell = np.ravel_multi_index(states, [rule.model.sizes[name] for name in rule.kept])
            show_cell(session, number, rule, int(cell))


def choice_line(choice: Choice, notation: Notation, scale: str) -> FormulaLine:
    """The root takes the best of its belief. Any other looks its states up, at those known."""
    rule, number, known, best = choice
    outcome: FormulaLine = [["↦", *joined(assigned(best.values))]]
    if best.ties:
        outcome.append([" ", Words(f"(tied with {best.ties:,} more)")])
    if number:
        symbol = notation.result_symbol(rule)
        return [[symbol, ":", " "], joined(assigned(known)), *outcome]
    line: FormulaLine = [[arg_max(rule.variables), notation.result(rule)]]
    if not rule.is_continuous:
        values: list[Formula] = [*values_of(worked_out(rule).result, scale, _MOST_VALUES)]
        line.append(["=", arg_max(rule.variables), "(", *joined(values), ")"])
    return line + outcome


def chosen_in(model: Model, choices: Sequence[Choice]) -> Mapping[str, str | float]:
    chosen = {name: value for choice in choices for name, value in choice.best.values.items()}
    return {name: chosen[name] for name in model.sizes if name in chosen}


def conclusion(trace: Trace, choices: Sequence[Choice], scale: str, most: int) -> Remark:
    chosen = assigned(chosen_in(trace.model, choices))
    listing = joined([*chosen[:most], *["…"] * (len(chosen) > most)], ", ")
    log = log_value(trace.model, chosen_in(trace.model, choices))
    worth = "The sum of its logs is " if scale == "log" else "Its product is "
    value = numeral(log, "log" if scale == "log" else "unnormalised")
    is_tied = any(choice.best.ties for choice in choices)
    which = (
        "One of the most probable assignments: " if is_tied else "The most probable assignment: "
    )
    return remark(which, *listing, ". ", worth, [value], ".")


@fills(f"dock.{_TAB}")
def tab(session: Session) -> Node:
    trace, found = session.trace, _CHOICES.answer(session)
    if trace is None or not session.board.items:
        return no_run(session)
    if found is None:
        return hint("Following the backpointers…")
    if isinstance(found, str):
        return blank("undo-2", "No traceback", found)
    count, scale = min(session.part(Traced).made, len(found)), scale_of(session)
    notation = Notation(session.board.shows_variables)
    at_start = None if count else "Nothing has been chosen yet."
    at_end = "The traceback is complete." if count == len(found) else None
    lines = [
        h.button(
            type="button",
            aria_current="step" if place == count else None,
            data_click=call("trace-back", place),
        )[
            h.span(".label")[f"{place:,}"],
            formula_line(choice_line(found[place - 1], notation, scale)),
        ]
        for place in range(count, max(count - _MOST_LISTED, 0), -1)
    ]
    return [
        h.div(".list-tools.pinned", data_arrows="")[
            button(
                "Previous choice",
                call("trace-back", count - 1),
                symbol="step-back",
                look="icon",
                blocked=at_start,
            ),
            button(
                "Next choice", call("trace-back", count + 1), symbol="step-forward", blocked=at_end
            ),
            button(
                "All choices",
                call("trace-back", len(found)),
                symbol="fast-forward",
                look="icon",
                blocked=at_end,
            ),
            h.span(".label")[f"{count:,} of {len(found):,}"],
        ],
        h.p("#assignment", role="status")[
            inline(conclusion(trace, found, scale, _MOST_LISTED).parts)
        ]
        if at_end
        else None,
        h.div(".choices", role="group", aria_label="Traceback", data_arrows="")[lines]
        if lines
        else hint("Start at the root's best state, and follow each message's backpointer."),
    ]


@painter(35)
def path(session: Session) -> Sequence[Mark | Badge]:
    """The edges followed so far, and the states chosen."""
    trace, drawing, board = session.trace, session.drawing, session.board
    if trace is None or session.view.dock != _TAB or not _is_offered(session):
        return ()
    made, index = _choices(session)[: session.part(Traced).made], board.graph.index
    edges = [(index[c.rule.source], index[c.rule.target]) for c in made if c.number]
    marks = list[Mark | Badge](strokes_along(drawing, edges, Ink.GOOD_SOFT))
    if made and (last := index[made[-1].rule.source]) in drawing.nodes:
        marks.append(halo(drawing, last, Ink.GOOD_SOFT, Ink.GOOD))
    in_sight = set(session.sight.nodes)
    for rule, _, _, best in made:
        values = {
            name: sizes.shown(written(value), session.model.variable(name).states)
            for name, value in best.values.items()
        }
        if board.shows_variables:
            said = {index[name]: f"= {value}" for name, value in values.items()}
        else:
            stated = [f"{sizes.shown(name, board.names)} = {v}" for name, v in values.items()]
            said = {index[rule.source]: sizes.first_few(stated)}
        for node in in_sight.intersection(said):
            marks.append(Badge(node, said[node], Ink.GOOD, Ink.SURFACE))
    return marks


def _read(session: Session, value: object) -> None:
    if type(value) is int and value > 0:
        session.keep(Traced(value))


REMEMBERED["traceback"] = Remembered(lambda session: session.part(Traced).made, _read)
