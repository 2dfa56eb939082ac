"""The Beliefs tab: each variable's belief beside the exact answer."""

from collections.abc import Sequence
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset import Likelihood, Normal, Variable
from sepset.network import is_all_arrows, sums_to_one
from sepset_editor.core.commands import command
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import (
    QUALIFIED,
    Exact,
    Guess,
    Readout,
    Request,
    ShownMarginal,
    Standing,
    best_guess,
    exact_answer,
    judges_edges,
    no_run,
    reading_of,
    request_exact,
    request_guess,
    shows_arrows,
    started_reading,
    verdict_in_full,
)
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import button, call, choice, hint, rendered
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.paging import filter_field, page_holding, pager
from sepset_editor.widgets.slots import fills

from .cards import shows_beliefs
from .rows import BeliefColumns, BeliefEntry, Decimals, belief_title, table_head, variable_rows
from .what_if import changes, former_reading

_PAGE = 12
_MOST_ASSIGNED = 12
_DECIMALS = {str(count): f"{count} decimals" for count in (2, 3, 4, 6, 9)}


class BeliefList(NamedTuple):
    text: str = ""
    first: int = 0


@command("filter-beliefs")
def filter_beliefs(session: Session, text: str) -> None:
    session.keep(BeliefList(text))


@command("page-beliefs")
def page_beliefs(session: Session, first: int) -> None:
    session.keep(session.part(BeliefList)._replace(first=first))


def _prepare(session: Session) -> None:
    request_exact(session)
    request_guess(session)


add_dock_tab(DockTab("Beliefs", 20, "chart-bar", prepare=_prepare))


@fills("dock.Beliefs")
def beliefs(session: Session) -> Node:
    reading, variables = reading_of(session), session.model.variables
    if reading is None or not variables:
        return no_run(session)
    (text, first), exact = session.part(BeliefList), exact_answer(session)
    listed = _matching(variables, text if len(variables) > _PAGE else "")
    page = page_holding(first, _PAGE, len(listed))
    decimals, guess = session.part(Decimals).places, best_guess(session)
    shown = listed[page.start : page.stop]
    # A long wait or a refusal comes first, where it is seen and has the whole width.
    about = _about_exact(session, exact)
    leads = not exact.result and (exact.refusal or exact.progress or session.part(Request).is_made)
    return [
        h.div(".list-tools")[about] if leads else None,
        verdict_in_full(session),
        _totals(reading, exact, guess, not session.findings) if reading.verdict else None,
        h.div(".list-tools")[
            filter_field("Filter variables", text, "filter-beliefs"),
            pager("variables", page, _PAGE, len(listed), "page-beliefs"),
        ]
        if len(variables) > _PAGE
        else None,
        _table(reading, former_reading(session), exact, guess, shown, decimals)
        if listed
        else hint("No variable has that in its name."),
        h.div(".list-tools")[
            hint() if leads else about,
            choice("Decimals", str(decimals), _DECIMALS, call("set-decimals")),
        ],
    ]


@memo
def _matching(variables: Sequence[Variable], text: str) -> list[Variable]:
    wanted = text.strip().casefold()
    return [variable for variable in variables if wanted in variable.name.casefold()]


@memo
def _table(
    reading: Readout,
    before: Readout | None,
    exact: Exact,
    guess: Guess | None,
    shown: list[Variable],
    decimals: int,
) -> Node:
    trace, names = reading.trace, [variable.name for variable in shown]
    found, former = reading.beliefs(names), changes(reading, before, names)
    columns = BeliefColumns(decimals, former=bool(former), exact=bool(exact.marginals))
    best = guess.assignment.states if guess else {}
    entries = (
        BeliefEntry(
            variable,
            trace.model.evidence.get(name),
            belief,
            former.get(name),
            exact.marginals.get(name),
            best.get(name),
            _disputed(reading, name),
        )
        for variable, name, belief in zip(shown, names, found, strict=True)
    )
    head = table_head(columns, belief_title(reading))
    bodies = (variable_rows(entry, columns) for entry in entries)
    kinds = {"figures beliefs": True, "with-former": columns.former}
    return rendered(h.table(class_=kinds, aria_label="Beliefs")[head, bodies])


def _disputed(reading: Readout, name: str) -> tuple[tuple[str, ShownMarginal], ...]:
    """Clusters differ all through a run, so that is news only at its end."""
    if not reading.verdict or reading.verdict.status in ("exact", "contradiction"):
        return ()
    if reading.trace.graph not in reading.trace.model.graphs:
        return ()
    views = reading.views(name)
    return tuple((", ".join(names), view) for names, view in views) if views[1:] else ()


@memo
def _totals(reading: Readout, exact: Exact, guess: Guess | None, legal: bool) -> Node:
    """Z or the best assignment. Only a legal graph's fixed point gives an estimate of Z."""
    assert reading.verdict
    trace, status, result = reading.trace, reading.verdict.status, exact.result
    lines: list[Node] = []
    if guess:
        assignment = guess.assignment
        first = list(assignment.states.items())[:_MOST_ASSIGNED]
        states = [f"{n}={s if isinstance(s, str) else _mode(reading, n, s)}" for n, s in first]
        states += ["… (starred below)"] * (len(assignment.states) > len(first))
        title = "Best guess" if guess.is_possible else "An impossible guess"
        title = "Most probable assignment" if status == "exact" else title
        cancel = button("Cancel", call("cancel-search"), look="quiet")
        lines.append(
            h.p[guess.story, cancel if guess.is_searching else None] if guess.story else None
        )
        lines.append(h.p[h.strong[f"{title}: "], ", ".join(states)])
        truth = result.log10_map if result and status != "exact" else None
        lines.append(_total("Its product =", assignment.log10_value, "best possible", truth))
    elif legal and status in ("exact", "converged"):
        model = trace.model
        soft = any(isinstance(seen, Likelihood) for seen in model.evidence.values())
        is_chance = (
            model.evidence
            and not (soft or model.continuous)
            and is_all_arrows(model)
            and sums_to_one(model)
        )
        name = "P(evidence)" if is_chance else "Z"
        sign = "=" if status == "exact" else "≈"
        truth = result.log10_z if result and status != "exact" else None
        lines.append(_total(f"{name} {sign}", trace.log10_z(), "exact", truth))
    return rendered(h.div("#totals")[lines]) if lines else None


def _mode(reading: Readout, variable: str, value: float) -> str:
    normal = reading.beliefs([variable])[0].marginal
    return figures.on_scale_of(normal.deviation if isinstance(normal, Normal) else 0, value)


def _total(opening: str, exponent: float, rival: str, truth: float | None) -> Node:
    beside = None if truth is None else f" ({rival}: {figures.power_of_ten(truth)})"
    return h.p[f"{opening} {figures.power_of_ten(exponent)}", h.span(".label")[beside]]


def _about_exact(session: Session, exact: Exact) -> Node:
    if exact.result:
        verdict = exact.result.verdict.describe()
        return hint(None if exact.marginals else f"There is no exact answer. {verdict}")
    if exact.refusal:
        ask = button("Compute it", call("compute-exact")) if exact.on_request else None
        return [hint(exact.refusal), ask]
    asked = session.part(Request).is_made
    cancel = button("Cancel", call("cancel-exact"), look="quiet") if asked else None
    return [hint(f"Working out the exact answer… {exact.progress}".strip()), cancel]


@fills("canvas.corner", 60)
def legend(session: Session) -> Node:
    reading = started_reading(session)
    if not reading or not reading.cursor or session.view.stage or not shows_arrows(session):
        return None
    maximised, edited = reading.trace.options.reduction == "max", bool(former_reading(session))
    judged = judges_edges(session, reading)
    return _legend(shows_beliefs(session), edited, maximised, judged, reading.refuted)


@memo
def _legend(with_beliefs: bool, edited: bool, maximised: bool, judged: bool, refuted: bool) -> Node:
    standings: list[Standing] = ["meaningless"] if refuted else ["exact", "approximate", "partial"]
    signs: list[tuple[str, str]] = [(QUALIFIED[s].format(" "), s) for s in standings]
    signs += [("_", "before the edit")] * edited + [("", "of max-product")] * maximised
    keys = [("▶", "sent"), ("▷", "ready"), *[("≠", "ends differ")] * judged, *signs * with_beliefs]
    return rendered(h.div("#legend")[(h.span[h.b[sign], meaning] for sign, meaning in keys)])
