"""How a run ended, in plain words, and what to do about it."""

from collections.abc import Mapping
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset.passing.verdict import imprecision
from sepset.text.wording import counted, listed
from sepset_editor.core.commands import reaction
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import Tone, blank, button, call, hint, icon, pill
from sepset_editor.widgets.figures import lack_of
from sepset_editor.widgets.slots import fills

from .exact import ShownMarginal, exact_answer, request_exact, unproven
from .motion import stop_reason
from .reading import AGREEMENT, Readout, Standing, gap, reading_of


class _Ending(NamedTuple):
    title: str
    tone: Tone
    symbol: str
    words: str
    remedy: tuple[str, str] | None = None


_TONES: dict[Standing, Tone] = {"exact": "good", "approximate": "accent", "contradiction": "danger"}
_FAR = 0.01
_DAMP, _GO_ON = ("Add damping", call("add-damping")), ("More sweeps", call("more-sweeps"))
_ENDINGS = {
    "exact": _Ending("Exact", "good", "circle-check", ""),
    "converged": _Ending("Converged", "accent", "equal-approximately", ""),
    "feasible": _Ending(
        "Stopped early", "accent", "check", "The likeliest states are a possible assignment."
    ),
    "oscillating": _Ending("Oscillating", "caution", "activity", "It does not settle.", _DAMP),
    "slow": _Ending("Still moving", "caution", "hourglass", "It may yet settle.", _GO_ON),
    "diverging": _Ending("Diverging", "danger", "trending-up", "The messages grow without bound."),
    "incomplete": _Ending(
        "Incomplete", "caution", "circle-dashed", "The given order leaves some messages out."
    ),
    "unconnected": _Ending(
        "No edges", "caution", "unlink", "Each cluster knows only its own factors."
    ),
    "contradiction": _Ending(
        "Contradiction", "danger", "circle-slash", "Every assignment is ruled out."
    ),
    "improper": _Ending("Improper", "danger", "infinity", ""),
    "imprecise": _Ending("Imprecise", "caution", "triangle-alert", ""),
}


def _ending(reading: Readout | None) -> _Ending | None:
    verdict = reading and reading.trace.model.variables and reading.verdict
    return _ENDINGS[verdict.trend or verdict.status] if verdict else None


@fills("transport.status")
def verdict_in_brief(session: Session) -> Node:
    ending, reason = _ending(reading_of(session)), stop_reason(session)
    return [
        h.span(".stop-reason", title=reason)[icon("octagon-pause"), reason] if reason else None,
        pill(ending.title, ending.tone, ending.symbol) if ending else None,
        button(*ending.remedy) if ending and ending.remedy else None,
        _way_to_exact(session),
    ]


def _has_ended_loopy(reading: Readout) -> bool:
    return bool(reading.verdict and reading.verdict.status in ("converged", "not-converged"))


@reaction
def measure_a_loopy_ending(session: Session) -> None:
    if (reading := reading_of(session)) and _has_ended_loopy(reading):
        request_exact(session)


def _way_to_exact(session: Session) -> Node:
    reading = reading_of(session)
    if not (reading and _has_ended_loopy(reading) and (exact := exact_answer(session).marginals)):
        return None
    if _largest_error(reading, exact)[0] < _FAR:
        return None
    action, title = call("open-junction-tree", "run"), _distance(session, reading)
    return button("Use the junction tree", action, symbol="network", title=title)


def verdict_in_full(session: Session) -> Node:
    reading = reading_of(session)
    ending = _ending(reading)
    if not (reading and reading.verdict and ending):
        return None
    verdict, sweeps = reading.verdict, len(reading.trace.sweep_ends)
    length = counted(sweeps, "sweep") if sweeps > 1 else counted(reading.cursor, "message")
    words = [
        f"After {length}." if reading.cursor else "No message was sent.",
        ending.words,
        _distance(session, reading) if verdict.status == "converged" else "",
        f"{lack_of(listed(verdict.improper), verdict.indefinite)}." if verdict.improper else "",
        "These beliefs mean nothing: the messages never noticed." if reading.refuted else "",
        imprecision(verdict.imprecise) if verdict.imprecise else "",
        "This graph is not legal." if session.findings else "",
    ]
    return h.p("#verdict")[
        pill(ending.title, ending.tone, ending.symbol), " ", " ".join(filter(None, words))
    ]


def _distance(session: Session, reading: Readout) -> str:
    exact = exact_answer(session).marginals
    if not exact:
        doubt = unproven(session.model)
        unknown = "That does not show how far the beliefs are from exact"
        return f"{unknown}, nor whether {doubt}." if doubt else f"{unknown}."
    error, name = _largest_error(reading, exact)
    if error < AGREEMENT:
        return "The beliefs match the exact ones."
    unit = " standard deviations" if session.model.variable(name).continuous else ""
    return f"Up to {figures.change(error)}{unit} from exact, at {name}."


@memo
def _largest_error(reading: Readout, exact: Mapping[str, ShownMarginal]) -> tuple[float, str]:
    pairs = zip(exact, reading.beliefs(list(exact)), strict=True)
    return max((gap(belief.marginal, exact[name]), name) for name, belief in pairs)


def no_run(session: Session) -> Node:
    """What the debugger's tabs say when there is no run to show."""
    if refusal := session.run.refusal:
        return blank("triangle-alert", "This graph can't run", refusal, tone="danger")
    if session.run.pending:
        return hint("Working out this step for the model as it now is…")
    return blank("shapes", "Nothing to run yet", "Draw some variables and factors first.")


def dropped_history(session: Session) -> Node:
    first = session.trace.first if session.trace else 0
    if not first:
        return None
    return f"To save memory, messages before {first:,} were dropped. Reset starts again."


@fills("canvas.top", 60)
def budget_note(session: Session) -> Node:
    words = None if session.view.stage else dropped_history(session)
    return h.div(".card.note.budget")[icon("history"), h.span[words]] if words else None


def standing_pill(standing: Standing) -> Node:
    return pill(standing.capitalize(), _TONES.get(standing, "plain"))
