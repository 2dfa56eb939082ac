"""What the bars are worth, the evidence behind them, and how probable that was."""

import math
from collections.abc import Iterator
from dataclasses import replace

import htpy as h
from htpy import Node

from sepset import Likelihood, Model, RuledOut, SepsetError, solving
from sepset.model import Observation
from sepset.network import sums_to_one
from sepset.passing.slices import relayed
from sepset.text.wording import counted, impropriety, listed
from sepset_editor.core.background import Background
from sepset_editor.core.board import NETWORK
from sepset_editor.core.commands import reaction
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.run import PAGE_MEMORY
from sepset_editor.core.session import Session
from sepset_editor.features.beliefs import Answer, answer_at_once
from sepset_editor.features.debugger import exact_answer
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import (
    and_more,
    button,
    call,
    command_button,
    hint,
    icon,
    leading_to,
    pill,
    section,
    under_way,
)
from sepset_editor.widgets.slots import fills

_MOST_LISTED = 40


def _totalling(model: Model) -> Iterator[float | None]:
    """log₁₀ Z with no evidence, or NaN if that is out of reach."""
    try:
        result = yield from relayed(
            solving(replace(model, evidence={}, graphs=()), memory=PAGE_MEMORY)
        )
        yield result.log10_z if result.status == "exact" else math.nan
    except SepsetError:
        yield math.nan


_TOTAL = Background(
    "total",
    lambda session: (session.model.variables, session.model.factors),
    lambda session: _totalling(session.model),
)


def _sums_to_one(session: Session) -> bool:
    return _tables_sum_to_one(session, session.model.variables, session.model.factors)


@memo
def _tables_sum_to_one(session: Session, *_: object) -> bool:
    return sums_to_one(session.model)


@reaction
def find_the_total(session: Session) -> None:
    """P(evidence) is Z with the evidence over Z without it."""
    model = session.model
    is_wanted = session.view.tab == NETWORK and model.evidence and exact_answer(session).result
    if is_wanted and not _sums_to_one(session):
        _TOTAL.request(session, promptly=False)


def standing(session: Session) -> Node:
    """The end of the transport."""
    answer = answer_at_once(session)
    if not session.model.variables or answer.refusal:
        return None
    if answer.result is None:
        return under_way("Working out the bars…")
    if answer.result.status == "contradiction":
        worth = pill("Contradiction", "danger", "circle-slash")
    elif answer.result.verdict.improper:
        worth = pill("Improper", "danger", "infinity")
    elif answer.is_exact:
        worth = pill("Exact", "good", "circle-check", "The bars are exact, and follow every edit")
    else:
        worth = pill("Approximate", "caution", "equal-approximately")
    return [_probability(session, answer), worth]


def _probability(session: Session, answer: Answer) -> Node:
    assert answer.result and answer.result.log10_z is not None
    model, weight = session.model, answer.result.log10_z
    if not model.evidence:
        return h.span(".label")["No evidence"]
    total = 0 if _sums_to_one(session) or weight == -math.inf else _TOTAL.answer(session)
    if total is None or not weight - total < math.inf:
        return None
    name = "P(evidence)"
    if any(isinstance(seen, Likelihood) for seen in model.evidence.values()):
        name = "Likelihood of the evidence"
    elif not model.continuous.isdisjoint(model.evidence):
        name = "Density of the evidence"
    figure = figures.numeral((weight - total) * math.log(10), "normalised")
    return h.span("#evidence-probability")[
        f"{name} {'=' if answer.is_exact else '≈'} ", h.b[figure]
    ]


@fills("canvas.top", 40)
def doubt(session: Session) -> Node:
    if session.view.tab != NETWORK or not (words := _doubt(answer_at_once(session))):
        return None
    on_request = exact_answer(session).on_request
    ask = button("Try exact", call("compute-exact"), look="quiet") if on_request else None
    if (result := answer_at_once(session).result) and result.status == "contradiction":
        ask = button("Why?", call("why-impossible"), look="primary")
    return h.div("#network-note.card.note", role="status")[
        icon("triangle-alert"), h.span[words], ask
    ]


def _doubt(answer: Answer) -> str:
    if (result := answer.result) is None:
        return answer.refusal and f"There are no bars. {answer.refusal}"
    verdict = result.verdict
    if verdict.status == "contradiction":
        culprit = "This evidence is impossible" if result.model.evidence else "Nothing is possible"
        return f"{culprit}: every assignment is ruled out."
    if verdict.improper:
        return f"There is {impropriety(verdict.improper, verdict.indefinite)}."
    if answer.is_exact:
        return ""
    if verdict.imprecise:
        return f"Approximate. {verdict.describe()}"
    ending = "settled after" if verdict.status == "converged" else "had not settled after"
    return (
        "Exact is out of reach, so the bars are approximate: loopy belief propagation on the"
        f" factor graph {ending} {counted(result.sweeps, 'sweep')}."
    )


@fills("inspector.graph", 15)
def evidence(session: Session) -> Node:
    found = session.model.evidence
    if session.view.tab != NETWORK or not session.model.variables:
        return None
    if not found:
        return section("Evidence", hint("Click a bar to observe its state, and again to clear it."))
    rows = (
        h.div(".finding")[
            h.button(".chip", leading_to(Item("variable", name)))[name],
            h.span[_in_words(seen)],
            button(
                f"Clear evidence on {name}", call("clear-evidence", name), symbol="x", look="icon"
            ),
        ]
        for name, seen in list(found.items())[:_MOST_LISTED]
    )
    clear = command_button(session, "clear-all-evidence", "quiet", "Clear all")
    return section("Evidence", h.div[rows], and_more(len(found) - _MOST_LISTED), actions=clear)


def _in_words(seen: Observation) -> str:
    if isinstance(seen, RuledOut):
        return f"is not {listed(seen.states)}"
    return "has a likelihood" if isinstance(seen, Likelihood) else f"= {seen}"
