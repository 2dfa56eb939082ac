"""The Compare tab: what each graph costs, and how far its beliefs are from the exact ones."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import htpy as h
from htpy import Node

from sepset_editor.commands.workbench.comparing import JOB, TAB, Results, Settings
from sepset_editor.memo import memo
from sepset_editor.session import Session
from sepset_editor.theme import Ink
from sepset_editor.views.charts import Axis, Chart, Series, chart_slot
from sepset_editor.views.controls import blank, button, call, hint, icon, rendered, section, tick
from sepset_editor.views.dock import DockTab, add_dock_tab
from sepset_editor.views.slots import fills
from sepset_editor.views.workbench.building import quantity

if TYPE_CHECKING:
    from sepset.compare import Comparison, Row

_NEAR = (0.035, 0.07)
"""Points closer than these shares of the chart's width and height share a label."""


def _charts(session: Session) -> Sequence[Chart]:
    comparison = session.part(Results).comparison
    return [_error_against_cost(comparison.rows)] if comparison else []


add_dock_tab(DockTab(TAB, 50, charts=_charts, roomy=True))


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
        hint(icon("info"), why) if why else None,
        None
        if why
        else section(
            "Error against cost",
            chart_slot(0, "Each graph's largest error against its cells a sweep, as in the table"),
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
    if comparison is None or comparison.running is None:
        return None
    if JOB not in session.jobs:
        return h.div(".progress")[button("Start again", call("compare-again"), look="quiet")]
    return h.div(".progress")[
        h.span(".spinner", role="img", aria_label=f"Running {comparison.running}"),
        button("Cancel", call("cancel-job", JOB), look="quiet"),
    ]


@memo
def _table(rows: Sequence["Row"], tab: str | None) -> Node:
    def two_lines(first: str, second: str) -> Node:
        return h.th(scope="col")[first, " ", h.br, second]

    head = h.tr[
        (h.th(".text", scope="col")[name] for name in ("Graph", "Legal", "Shape")),
        two_lines("Largest", "cluster"),
        two_lines("Largest", "sepset"),
        two_lines("Cells a", "sweep"),
        h.th(scope="col")["Sweeps"],
        two_lines("Largest", "error"),
        two_lines("Mean", "error"),
    ]
    body = (
        h.tr(aria_current="true" if row.drawn and row.name == tab else None)[
            row_heading(number, row), _shape(row), _outcome(row)
        ]
        for number, row in enumerate(rows, 1)
    )
    table = h.table(".figures", aria_label="Graphs compared")[h.thead[head], h.tbody[body]]
    notes = [
        hint(h.strong[f"{row.name}. "], row.verdict.describe() if row.verdict else row.refusal)
        for row in rows
        if row.status not in ("waiting", "exact", "converged")
    ]
    return rendered([h.div(".compared", tabindex="0")[table], *notes])


def row_heading(number: int, row: "Row") -> Node:
    """The number stands for the graph in the chart. A drawn graph's name leads to its tab."""
    name: Node = h.span(title=row.name)[row.name]
    if row.drawn:
        name = h.button(type="button", title=f"Open {row.name}", data_click=call("tab", row.name))[
            row.name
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
    formats = {"exact": "{:,}", "converged": "{:,}", "not-converged": ">{:,}"}
    largest: Node = row.error_text(row.largest_error)
    if row.errors and row.status != "exact":
        worst = max(row.errors, key=row.errors.__getitem__)
        action = call("compare-variable", worst)
        largest = h.button(type="button", title=f"At {worst}", data_click=action)[largest]
    sweeps = formats.get(row.status, "–").format(row.sweeps)
    return [h.td[sweeps], h.td[largest], h.td[row.error_text(row.mean_error)]]


@memo
def _error_against_cost(rows: Sequence["Row"]) -> Chart:
    points = [
        (number, row.shape, error)
        for number, row in enumerate(rows, 1)
        if row.shape and (error := row.largest_error) is not None and math.isfinite(error)
    ]
    costs = [math.log10(max(shape.cells, 1)) for _, shape, _ in points]
    width = math.ceil(max(costs, default=1)) - math.floor(min(costs, default=0))
    height = max([0.01, *(error for *_, error in points)])
    labels: dict[tuple[float, float], list[str]] = {}
    series = []
    for (number, shape, error), cost in zip(points, costs, strict=True):
        near = (
            (x, y)
            for x, y in labels
            if abs(x - cost) <= _NEAR[0] * width and abs(y - error) <= _NEAR[1] * height
        )
        labels.setdefault(next(near, (cost, error)), []).append(str(number))
        ink = Ink.GOOD if shape.legal and shape.tree else Ink.ACCENT if shape.legal else Ink.DANGER
        series.append(Series([10**cost], [error], ink, "dots"))
    series += [Series([10**x], [y], Ink.TEXT, "line", ", ".join(n)) for (x, y), n in labels.items()]
    y = Axis("Largest error", span=(0, 1.15 * height))
    return Chart(series, Axis("Cells a sweep", log=True), y)
