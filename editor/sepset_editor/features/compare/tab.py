"""The Compare tab: what each graph costs, and how far its beliefs are from the exact ones."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import htpy as h
from htpy import Node

from sepset_editor.canvas.theme import Ink
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.widgets.charts import Axis, Chart, ChartKey, Series, chart_slot
from sepset_editor.widgets.controls import blank, button, call, hint, icon, rendered, section, tick
from sepset_editor.widgets.dock import DockTab, add_dock_tab
from sepset_editor.widgets.exhibits import Exhibit, Listing, Quantity, exhibits, export_button
from sepset_editor.widgets.figures import quantity
from sepset_editor.widgets.names import wrapping
from sepset_editor.widgets.slots import fills

from .commands import JOB, TAB, Results, Settings

if TYPE_CHECKING:
    from sepset.compare import Comparison, Row, Shape

_LETTER, _LINE = 0.032, 0.11
"""The shares of the narrowest chart's width and height that a label's letter takes."""
_LINEAR_RATIO = 30
"""Costs within this ratio would huddle on an axis of whole decades."""
_ERROR = (
    "A variable's error is its largest difference from an exact probability, or for a mean or"
    " standard deviation, that difference in exact standard deviations."
)
_REDUCED = "Row 3 leaves out the observed variables, as an exact solve does."
_TABLE, _CHART = "Graphs compared", "Error against cost"
_WORDS = ("Graph", "Legal", "Shape")
_COUNTS = ("Largest cluster", "Largest sepset", "Cells a sweep", "Sweeps")
_ERRORS = ("Largest error", "Mean error")
_KINDS = {Ink.GOOD: "tree", Ink.ACCENT: "loopy", Ink.DANGER: "illegal"}


class _Point(NamedTuple):
    cells: int
    error: float
    number: int
    ink: Ink


def _charts(session: Session) -> Sequence[Chart]:
    comparison = session.part(Results).comparison
    return [_error_against_cost(comparison.rows)] if comparison else []


add_dock_tab(DockTab(TAB, 50, "scale", charts=_charts, wide=lambda session: True))


@fills(f"dock.{TAB}", 10)
def comparison_table(session: Session) -> Node:
    if not session.model.variables:
        return blank("scale", "Nothing to compare yet", "Add some variables and factors first.")
    _, comparison, refusal = session.part(Results)
    if comparison is None:
        return [_settings(session, None), blank("circle-alert", "No comparison", refusal)]
    why = comparison.why_no_errors
    return [
        _settings(session, comparison),
        _table(comparison.rows, session.view.tab),
        hint(_REDUCED) if session.model.evidence else None,
        hint(icon("info"), why) if why else None,
        None
        if why
        else section(
            _CHART,
            chart_slot(0, "Each graph's largest error against its cells a sweep, as in the table"),
            actions=export_button(_CHART) if comparison.running is None else None,
        ),
    ]


def _settings(session: Session, comparison: "Comparison | None") -> Node:
    sharpness, join_graphs = session.part(Settings)
    power = f"{2**sharpness:.3g}"
    return h.div(".compare-settings")[
        h.label(title="Raises every factor to a power, here only. The model stays as it is.")[
            h.span["Sharpness"],
            h.input(
                type="range",
                min=-3,
                max=3,
                step="0.25",
                value=f"{sharpness:g}",
                aria_valuetext=f"Factors to the power {power}",
                data_input=call("set-sharpness"),
            ),
        ],
        button(
            f"Power {power}",
            call("set-sharpness", 0),
            look="quiet",
            symbol="rotate-ccw" if sharpness else "",
            title="Back to the model's own factors",
            aria_pressed="true" if sharpness else None,
        ),
        tick("Join graphs", join_graphs, call("compare-join-graphs")),
        _progress(session, comparison),
    ]


def _progress(session: Session, comparison: "Comparison | None") -> Node:
    if comparison is None:
        return None
    if comparison.running is None:
        return h.div(".progress")[export_button(_TABLE)]
    if JOB not in session.jobs:
        return h.div(".progress")[button("Start again", call("compare-again"), look="quiet")]
    return h.div(".progress")[
        h.span(".spinner", role="img", aria_label=f"Running {comparison.running}"),
        button("Cancel", call("cancel-job", JOB), look="quiet"),
    ]


@memo
def _table(rows: Sequence["Row"], tab: str | None) -> Node:
    def two_lines(heading: str, title: str | None = None) -> Node:
        first, _, last = heading.rpartition(" ")
        return h.th(scope="col", title=title)[[first, " ", h.br] if first else None, last]

    head = h.tr[
        (h.th(".text", scope="col")[heading] for heading in _WORDS),
        map(two_lines, _COUNTS),
        (two_lines(heading, _ERROR) for heading in _ERRORS),
    ]
    body = (
        h.tr(aria_current="true" if row.drawn and row.name == tab else None)[
            row_heading(number, row), _shape(row), _outcome(row)
        ]
        for number, row in enumerate(rows, 1)
    )
    table = h.table(".figures", aria_label=_TABLE)[h.thead[head], h.tbody[body]]
    notes = [hint(h.strong[f"{row.label}. "], row.note) for row in rows if row.note]
    return rendered([h.div(".compared", tabindex="0")[table], *notes])


def row_heading(number: int, row: "Row") -> Node:
    """The number stands for the graph in the chart. A drawn graph's name leads to its tab."""
    name: Node = h.span[wrapping(row.label)]
    if row.drawn:
        name = h.button(type="button", title=f"Open {row.name}", data_click=call("tab", row.name))[
            wrapping(row.label)
        ]
    return h.th(scope="row")[h.div[h.small(aria_hidden="true")[number], name]]


def _shape(row: "Row") -> Node:
    if row.shape is None:
        return [h.td(".text")["–"], h.td(".text")["–"], *[h.td["–"]] * 3]
    legal, tree, *counts = row.shape
    return [
        h.td(".text")["yes" if legal else h.span(".illegal")[icon("triangle-alert"), "no"]],
        h.td(".text")["tree" if tree else "loopy"],
        (h.td[quantity(count)] for count in counts),
    ]


def _outcome(row: "Row") -> Node:
    largest: Node = row.error_text(row.largest_error)
    if row.largest_error and row.status != "exact":
        worst = max(row.errors, key=row.errors.__getitem__)
        action = call("compare-variable", worst)
        largest = h.button(type="button", title=f"At {worst}", data_click=action)[largest]
    return [h.td[row.sweeps_text], h.td[largest], h.td[row.error_text(row.mean_error)]]


@exhibits
def comparison_on_show(session: Session) -> Iterator[Exhibit]:
    comparison, power = session.part(Results).comparison, 2 ** session.part(Settings).sharpness
    if session.view.dock != TAB or comparison is None or comparison.running is not None:
        return
    rows, why = comparison.rows, comparison.why_no_errors
    sharpened = f"Every factor is raised to the power {power:.3g}." if power != 1 else ""
    remarks = [f"{row.label}. {row.note}" for row in rows if row.note]
    notes = [sharpened, *remarks, _REDUCED if session.model.evidence else "", why or _ERROR]
    listed = list(map(_listed, rows))
    yield Exhibit(_TABLE, Listing((*_WORDS, *_COUNTS, *_ERRORS), listed, [*filter(None, notes)]))
    if not why:
        keys = [
            ChartKey("dots", _ink(row.shape), f"{number} {row.label} ({_KINDS[_ink(row.shape)]})")
            for number, row in enumerate(rows, 1)
            if row.shape
        ]
        yield Exhibit(_CHART, _error_against_cost(rows)._replace(caption=sharpened, keys=keys))


def _listed(row: "Row") -> list[str | Quantity]:
    cells: list[str | Quantity] = ["–"] * 5
    if row.shape:
        legal, tree, *counts = row.shape
        cells = ["yes" if legal else "no", "tree" if tree else "loopy"]
        cells += [Quantity(quantity(count), count) for count in counts]
    errors = [
        row.error_text(error) if error is None else Quantity(row.error_text(error), error)
        for error in (row.largest_error, row.mean_error)
    ]
    return [row.label, *cells, row.sweeps_text, *errors]


@memo
def _error_against_cost(rows: Sequence["Row"]) -> Chart:
    points = [
        _Point(max(row.shape.cells, 1), error, number, _ink(row.shape))
        for number, row in enumerate(rows, 1)
        if row.shape and (error := row.largest_error) is not None and math.isfinite(error)
    ]
    costs = [point.cells for point in points] or [1]
    x = Axis("Cells a sweep", span=(0, 1.1 * max(costs)), whole_numbers=True)
    if max(costs) > _LINEAR_RATIO * min(costs):
        x = Axis(x.label, log=True)
    height = 1.15 * max([0.01, *(point.error for point in points)])
    dots = [Series([point.cells], [point.error], point.ink, "dots") for point in points]
    return Chart([*dots, *_labels(points, x, height)], x, Axis("Largest error", span=(0, height)))


def _ink(shape: "Shape") -> Ink:
    return Ink.DANGER if not shape.legal else Ink.GOOD if shape.tree else Ink.ACCENT


def _labels(points: Sequence[_Point], x: Axis, height: float) -> list[Series]:
    """Points whose labels would touch share one, which names them from left to right."""
    exponents = [math.log10(point.cells) for point in points] or [0]
    decades = math.ceil(max(exponents)) - math.floor(min(exponents))

    def text(group: Sequence[_Point]) -> str:
        return ", ".join(str(point.number) for point in group)

    def touches(group: Sequence[_Point], point: _Point) -> bool:
        left, right = group[0].cells, point.cells
        across = (right - left) / x.span[1] if x.span else math.log10(right / left) / decades
        level = abs(point.error - group[0].error) < _LINE * height
        return level and across < _LETTER * (len(text(group)) + 2)

    groups: list[list[_Point]] = []
    for point in sorted(points):
        if near := next((group for group in groups if touches(group, point)), None):
            near.append(point)
        else:
            groups.append([point])
    return [Series([g[0].cells], [g[0].error], Ink.TEXT, "line", text(g)) for g in groups]
