"""The Learning tab: the likelihood of each round, and the numbers that changed."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import htpy as h
import numpy as np
from htpy import Node

from sepset import Model
from sepset_editor.core.board import NETWORK
from sepset_editor.core.commands import command
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets import figures
from sepset_editor.widgets.charts import Axis, Chart, Series, chart_slot
from sepset_editor.widgets.controls import closer, column_heads, hint, leading_to, row, section
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.exhibits import Exhibit, Listing, Quantity, exhibits, export_button
from sepset_editor.widgets.paging import page_holding, pager
from sepset_editor.widgets.slots import fills

from .learning import TAB, Lesson, Relearnt, standing_tables

_LIKELIHOOD, _CHANGES = "Log-likelihood", "Changed numbers"
_PAGE, _MOST_CHANGES, _MOST_DOTS = 20, 2000, 40
_ROUNDING = 1e-12
_SELECTION = "The largest changes come first, with one from each row of a conditional table."


class ChangedCell(NamedTuple):
    factor: str
    cell: tuple[int, ...]
    before: float
    after: float


class _Paging(NamedTuple):
    first: int = 0


@command("page-changes")
def page_changes(session: Session, first: int) -> None:
    session.keep(_Paging(first))


def _is_shown(session: Session) -> bool:
    """Undo takes it away with the tables, and redo brings it back."""
    logs, learnt, _ = session.part(Lesson)
    return bool(standing_tables(session)) if learnt else logs is not None


def _charts(session: Session) -> Sequence[Chart]:
    logs = session.part(Lesson).log_likelihoods or ()
    rounds = [number for number, log in enumerate(logs) if math.isfinite(log)]
    line = Series(rounds, [logs[number] for number in rounds])
    dots = [line._replace(style="dots")] if len(rounds) < _MOST_DOTS else []
    along = Axis("Round", span=(0, max(len(logs) - 1, 1)), whole_numbers=True)
    return [Chart([line, *dots], along, caption=_LIKELIHOOD)]


add_dock_tab(
    DockTab(TAB, 65, "trending-up", tall=True, shown=_is_shown, charts=_charts, on_network=True)
)


@fills(f"dock.{TAB}")
def learnt_tab(session: Session) -> Node:
    logs, learnt, _ = session.part(Lesson)
    chart = chart_slot(0, "The log-likelihood of the cases after each round")
    if not (learnt and logs):
        return section(_LIKELIHOOD, chart, hint("Learning…"), actions=closer("close-lesson"))
    rise = f"From {figures.real(logs[0], 2)} to {figures.real(logs[-1], 2)}."
    changes = _changes_of(session)
    page = page_holding(session.part(_Paging).first, _PAGE, len(changes))
    head = column_heads(("Entry", "Before", "After"))
    lines = h.tbody[(_line(session, changes[place]) for place in page)]
    return [
        section(
            _LIKELIHOOD,
            chart,
            hint(" ".join([learnt.describe(), rise, *learnt.remarks])),
            actions=row(export_button(_LIKELIHOOD), closer("close-lesson")),
        ),
        section(
            _CHANGES,
            h.table(".figures.changed", aria_label=_CHANGES)[head, lines],
            pager("changes", page, _PAGE, len(changes), "page-changes"),
            hint(_SELECTION),
            actions=export_button(_CHANGES),
        )
        if changes
        else hint("No number changed."),
    ]


def _line(session: Session, change: ChangedCell) -> Node:
    factor = session.model.factor(change.factor)
    is_card = session.view.tab == NETWORK and factor.child
    item = Item("variable", factor.child or "") if is_card else Item("factor", factor.name)
    return h.tr[
        h.th(scope="row")[h.button(leading_to(item))[_entry(session.model, change)]],
        (h.td[_figure(number)] for number in (change.before, change.after)),
    ]


def _figure(number: float) -> str:
    return figures.probability(number) if number <= 1 else figures.significant(number, 4)


def _entry(model: Model, change: ChangedCell) -> str:
    factor = model.factor(change.factor)
    pairs = zip(factor.scope, change.cell, strict=True)
    events = {name: f"{name}={model.variable(name).states[state]}" for name, state in pairs}
    if not factor.child:
        return f"{factor.name}: {', '.join(events.values())}"
    head = events.pop(factor.child)
    return f"p({head} | {', '.join(events.values())})" if events else f"p({head})"


def _changes_of(session: Session) -> Sequence[ChangedCell]:
    model, tables = session.model, standing_tables(session)
    factors = [model.factor(table.factor) for table in tables]
    return _changes(tables, [f.scope.index(f.child) if f.child else None for f in factors])


@memo
def _changes(tables: Sequence[Relearnt], axes: Sequence[int | None]) -> list[ChangedCell]:
    changes = []
    for table, axis in zip(tables, axes, strict=True):
        gaps = np.atleast_1d(np.abs(table.after - table.before))
        if axis is not None:
            # The two cells of a row of two states change alike, and the first stands for both.
            widest = gaps.round(12).argmax(axis, keepdims=True)
            gaps = gaps * (np.indices(gaps.shape, sparse=True)[axis] == widest)
        places = np.argsort(-gaps, axis=None, kind="stable")[:_MOST_CHANGES]
        for place in places[gaps.ravel()[places] > _ROUNDING]:
            cell = tuple(map(int, np.unravel_index(place, table.after.shape)))
            before, after = float(table.before[cell]), float(table.after[cell])
            changes.append(ChangedCell(table.factor, cell, before, after))
    return sorted(changes, key=lambda change: -abs(change.after - change.before))[:_MOST_CHANGES]


@exhibits
def lesson_on_show(session: Session) -> Iterator[Exhibit]:
    if session.view.dock != TAB or not standing_tables(session):
        return
    yield Exhibit(_LIKELIHOOD, _charts(session)[0])
    rows: list[list[str | Quantity]] = [
        [_entry(session.model, c), *(Quantity(_figure(n), n) for n in (c.before, c.after))]
        for c in _changes_of(session)
    ]
    if rows:
        yield Exhibit(_CHANGES, Listing(["Entry", "Before", "After"], rows, [_SELECTION]))
