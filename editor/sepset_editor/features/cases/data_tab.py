"""The Data tab: the open cases, and what can be done with them."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset import SepsetError
from sepset.formats.case_reading import CaseChunk, unused_columns
from sepset.model import AnyFactor
from sepset.model.factors import by_table
from sepset.text import is_number, write_real
from sepset.text.wording import counted, listed
from sepset_editor.core.items import Item, named
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets.controls import (
    button,
    call,
    choice,
    closer,
    command_button,
    hint,
    rendered,
    row,
    section,
    setting,
    text_field,
    tick,
)
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.slots import fills

from .data import TAB, Data, cases_of, evidence_of, needs_cases
from .learning import LearningChoices

_MOST_TICKS, _MOST_OTHERS = 60, 4

add_dock_tab(
    DockTab(
        TAB,
        64,
        "table-2",
        tall=True,
        shown=lambda session: not needs_cases(session),
        on_network=True,
    )
)


@fills(f"dock.{TAB}")
def data_tab(session: Session) -> Node:
    data = session.part(Data)
    try:
        whole = cases_of(session)
    except SepsetError as error:
        trouble = h.p(".objection")[f"{error} Undo that edit, or open other cases."]
        return section(data.filename, trouble, actions=closer("close-cases"))
    return [
        section(
            data.filename,
            _stepper(session, data, whole),
            row(
                button("Download answers", call("download-answers"), symbol="download"),
                command_button(session, "samples", label="Samples…"),
            ),
            hint(" ".join(_about(session, data, whole))),
            actions=closer("close-cases"),
        ),
        _learning(session, data, whole),
    ]


def _about(session: Session, data: Data, whole: CaseChunk) -> list[str]:
    hidden = [name for name in session.model.sizes if name not in whole.cases.columns]
    weights = session.part(LearningChoices).weights
    others = [other for other in data.others if other != weights]
    weighing = f"In learning, a row counts by {weights}." * bool(weights and weights in data.others)
    lacking = (
        f"There is no column for {listed(hidden)}." if hidden else "Every variable has a column."
    )
    return [lacking, unused_columns(others), weighing, *data.remarks]


def _stepper(session: Session, data: Data, whole: CaseChunk) -> Node:
    place, count = data.row, len(whole.cases)

    def step(label: str, symbol: str, by: int, end: str) -> Node:
        blocked = None if 0 <= place + by < count else f"There is no {end} case."
        return button(label, call("step-case", by), symbol=symbol, look="icon", blocked=blocked)

    if place < 0:
        status: Node = hint("Step to a case to make it the evidence.")
    elif evidence_of(session, place) != session.model.evidence:
        again = button("Observe it", call("step-case", 0), look="quiet")
        status = row(hint("The evidence is no longer that of this case."), again)
    else:
        pairs = zip(data.others[:_MOST_OTHERS], whole.others, strict=False)
        cells = [f"{heading} {cells[place]}".strip() for heading, cells in pairs if cells[place]]
        status = hint(" · ".join([f"Line {whole.lines[place]:,} is the evidence", *cells]))
    number = str(place + 1) if place >= 0 else ""
    return [
        h.div(".case-stepper")[
            step("Previous case", "chevron-left", -1, "earlier"),
            text_field("Case", number, call("go-to-case"), inputmode="numeric", placeholder="–"),
            step("Next case", "chevron-right", 1, "later"),
            h.span[f"of {counted(count, 'case')}"],
        ],
        h.div(".case-status", role="status")[status],
    ]


def _learning(session: Session, data: Data, whole: CaseChunk) -> Node:
    options, kept, weights = session.part(LearningChoices)

    def number(label: str, name: str, about: str) -> Node:
        value, action = write_real(getattr(options, name)), call("learning-option", name)
        return setting(label, text_field(label, value, action, title=about, inputmode="decimal"))

    def one_of(label: str, name: str, value: str, texts: dict[str, str]) -> Node:
        return setting(label, choice(label, value, texts, call("learning-option", name)))

    pairs = zip(data.others, whole.others, strict=True)
    counts = {
        heading: f"By {heading}"
        for heading, cells in pairs
        if heading and (heading == weights or is_number(cells[0]))
    }
    more = h.details(".more")[
        h.summary["More options"],
        one_of("Start", "start", options.start, {"given": "These tables", "random": "At random"}),
        number("Seed", "seed", "For a random start, and for hidden states that begin alike"),
        number("Rounds", "max_rounds", "The most that are run"),
        one_of("Count rows", "weights", weights, {"": "Once each", **counts}) if counts else None,
        _ticks(session.model.factors, kept, session.view.selection),
    ]
    start = button("Learn the tables", call("learn"), symbol="graduation-cap", look="primary")
    prior = number("Prior", "prior", "A count that is added to every cell")
    return section("Learning", h.div(".learn-row")[prior, start], more)


@memo
def _ticks(factors: Sequence[AnyFactor], kept: Sequence[str], selection: tuple[Item, ...]) -> Node:
    """Of many tables, only those that are kept or selected."""
    tables = [group for group in by_table(factors).values() if not group[0].continuous]
    if is_crowded := len(tables) > _MOST_TICKS:
        names, children = {*kept, *named(selection, "factor")}, {*named(selection, "variable")}
        tables = [g for g in tables if any(f.name in names or f.child in children for f in g)]
    ticks = (
        tick(f.shared or f.name, f.name not in kept, call("toggle-learning", f.name))
        for f, *_ in tables
    )
    chips = h.div(".chips", role="group", aria_label="Tables to learn")[ticks]
    advice = hint("To keep a table as it is, select it, and clear its box here.")
    return rendered([chips, advice if is_crowded else None])
