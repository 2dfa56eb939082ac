"""The Guess and Check tabs."""

import math
from collections.abc import Sequence

import htpy as h
import numpy as np
from htpy import Node
from markupsafe import Markup

from sepset.coursework.answers import MOST_TYPED
from sepset.explain.derivation import Rule
from sepset.explain.ending import checked_count
from sepset.explain.mistakes import Marking, label_of, numbers_of
from sepset.explain.notation import Notation, way_of
from sepset.explain.replay import READ_AS_FLOODING
from sepset.explain.terms import scaled_tables
from sepset.model import Potential
from sepset_editor.canvas.highlights import strokes_along
from sepset_editor.canvas.marks import Mark
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.awaited import Awaited
from sepset_editor.core.board import TabBoard
from sepset_editor.core.memo import memo
from sepset_editor.core.run import Moment
from sepset_editor.core.session import Session
from sepset_editor.features.derivation import DerivationStyle, operand_cards, scale_on
from sepset_editor.widgets.controls import (
    button,
    call,
    closer,
    command_button,
    heading,
    hint,
    icon,
    pill,
    rendered,
    row,
    section,
)
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.formulas import html_label
from sepset_editor.widgets.marked import beside_expected
from sepset_editor.widgets.pieces import formula_line
from sepset_editor.widgets.slots import fills

from .commands import Checked, Quiz, hidden, is_answered, record_upcoming, upcoming

_ENDINGS = {
    "complete": ("good", "circle-check"),
    "unfinished": ("caution", "circle-dashed"),
    "too-early": ("danger", "clock-alert"),
}

add_dock_tab(
    DockTab(
        "Guess",
        58,
        "graduation-cap",
        shown=lambda session: session.part(Quiz).is_on,
        prepare=record_upcoming,
    )
)


def _has_own_working(session: Session) -> bool:
    """Whether a message differs that the inspector can't show."""
    audit = session.part(Checked).audit
    if not audit or audit.ending or not audit.marking:
        return False
    return not _is_replayed(session, sum(map(len, audit.sent)), audit.marking)


add_dock_tab(
    DockTab(
        "Check",
        60,
        "file-check",
        shown=lambda session: bool(session.part(Checked).audit),
        wide=_has_own_working,
    )
)


@fills("dock.Guess")
def guessing(session: Session) -> Node:
    quiz, trace = session.part(Quiz), session.trace
    score = pill(f"{quiz.right} of {quiz.asked} right") if quiz.asked else None
    actions = row(score, closer("stop-guessing"))
    if trace is None:
        return section("Guess", hint("This graph is not running."), actions=actions)
    if quiz.marking and is_answered(quiz, trace):
        again = button("Guess the next", call("guess"), look="primary", id="guess-again")
        rule = quiz.marking.rule
        title = html_label(way_of(rule))
        return section(title, _marked(quiz.marking), row(again), actions=actions)
    moment = upcoming(trace)
    if moment is None:
        ended = hint("The run has ended. Reset it to guess again.")
        return section("Guess", ended, actions=actions)
    rule, _ = hidden(moment)
    source, target = (html_label(rule.model.title(end)) for end in (rule.source, rule.target))
    title = Markup("What does {} send to {}?").format(source, target)
    return section(title, _question(moment), actions=actions)


@memo
def _question(moment: Moment) -> Node:
    rule, message = hidden(moment)
    skip = button("Reveal", call("step"), title="Send it without a guess")
    count = len(numbers_of(message))
    if count > MOST_TYPED:
        return [hint(f"It has {count:,} values, which is too many to type."), row(skip)]
    fields = [
        h.label[
            h.span(".label")[html_label(label_of(rule, message, cell))],
            h.input(".field", name=str(cell), autocomplete="off", spellcheck="false"),
        ]
        for cell in range(count)
    ]
    advice = "K and h, as in exp(−½ xᵀKx + hᵀx)." if rule.is_continuous else "Any scale will do."
    advice += " Take the largest term." * (rule.reduction == "max")
    advice += " Leave out the damping." * bool(moment.trace.damping)
    form = h.form(id=f"guess-{moment.number}", data_submit=call("mark-guess", moment.number))[
        h.div(".guesses")[fields],
        row(h.button(".button.primary", type="submit")["Check"], skip, hint(advice)),
    ]
    return rendered(form)


@fills("inspector.awaited")
def question_inputs(session: Session) -> Node:
    moment = session.part(Awaited).moment
    assert moment
    scale = scale_on(session.board, session.part(DerivationStyle))
    return _given(session.board, moment, "unnormalised" if scale == "log" else scale)


@memo
def _given(board: TabBoard, moment: Moment, scale: str) -> Node:
    rule, _ = hidden(moment)
    title = heading(f"Message {moment.number:,}, to guess", h.h2[html_label(way_of(rule))])
    return rendered([title, section("Incoming", _working(board, rule, scale))])


def _inputs(board: TabBoard, rule: Rule, scale: str) -> Node:
    potentials: list[Potential] = [operand.potential for operand in rule.operands]
    if not rule.is_continuous:
        potentials = [*scaled_tables(rule, normalise=scale == "normalised")]
    return operand_cards(board, rule, potentials, scale, math.inf)


@memo
def _marked(marking: Marking) -> Node:
    tone, symbol = ("good", "circle-check") if marking.first is None else ("danger", "circle-x")
    parts: list[Node] = [
        h.p(class_=f"marking {tone}", role="status")[icon(symbol), marking.describe()],
        [
            h.p(".marking", data_mistake=found.kind)[
                icon("lightbulb"), f"Or: {found.text}" if place else found.text
            ]
            for place, found in enumerate(marking.hints)
        ],
        beside_expected(marking),
    ]
    return rendered(parts)


@fills("dock.Check")
def checking(session: Session) -> Node:
    checked = session.part(Checked)
    assert checked.audit
    agreed, marking, flooding, _, ending = checked.audit
    again = command_button(session, "check-log", "icon")
    actions = row(again, closer("close-check"))
    reading = hint(READ_AS_FLOODING) if flooding else None
    if ending:
        verdict, *reasons = ending.describe()
        tone, symbol = _ENDINGS[ending.status]
        return section(
            checked.filename,
            h.p(class_=f"marking {tone}", role="status")[icon(symbol), verdict],
            [hint(reason) for reason in (checked_count(agreed), *reasons)],
            reading,
            actions=actions,
        )
    assert marking
    rule = marking.rule
    return section(
        html_label(f"Message {agreed + 1:,} differs: {way_of(rule)}"),
        hint(f"Line {checked.line:,} of {checked.filename}."),
        _marked(marking),
        reading,
        _working(session.board, rule) if _has_own_working(session) else None,
        actions=actions,
    )


def _is_replayed(session: Session, number: int, marking: Marking) -> bool:
    """Whether the debugger has this very message. A log in single precision may part from it."""
    trace = session.trace
    if trace is None or not trace.first <= number <= trace.length:
        return False
    sent, rule, index = trace.sent(number), marking.rule, trace.graph.index
    if (sent.source, sent.target) != (index[rule.source], index[rule.target]):
        return False
    replayed = trace.message(number).reordered(marking.expected.scope)
    return np.allclose(numbers_of(replayed), numbers_of(marking.expected))


def _working(board: TabBoard, rule: Rule, scale: str = "normalised") -> Node:
    """The rule and the inputs of a message that the debugger has not sent."""
    lines = [formula_line(line) for line in Notation(board.shows_variables).named(rule)]
    return [h.div(".equations", tabindex="0")[lines], _inputs(board, rule, scale)]


@painter(32)
def suspect(session: Session) -> Sequence[Mark]:
    """The edge of a log's first wrong message."""
    audit = session.part(Checked).audit
    if not (audit and audit.marking):
        return ()
    index, rule = session.board.graph.index, audit.marking.rule
    ends = index[rule.source], index[rule.target]
    return list(strokes_along(session.drawing, [ends], Ink.DANGER_GLOW))
