"""A chain over time: its exact filtered and smoothed curves, and the run's beliefs among them."""

import math
from collections.abc import Sequence

import htpy as h
import numpy as np
from htpy import Node

from sepset.generators import Curves
from sepset.model import Array, Normal
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.features.debugger import Readout
from sepset_editor.widgets import figures
from sepset_editor.widgets.charts import (
    Axis,
    Chart,
    ChartKey,
    Series,
    SeriesStyle,
    chart_keys,
    chart_slot,
)
from sepset_editor.widgets.controls import (
    call,
    choice,
    column_heads,
    hint,
    leading_to,
    pill,
    rendered,
)

from .browsing import Browsing
from .parts import beliefs_of, caption, is_maximised, page, row_pager, standing

_FILTERED, _SMOOTHED, _RUN = Ink.SERIES_2, Ink.ACCENT, Ink.TEXT
_SEEN, _PATH = Ink.SERIES_3, Ink.LINE
_PLOTTED_STEPS = 200
_MOMENTS = "Mean ± standard deviation"
_EXACT = "Filtered and smoothed are exact, wherever the run has got to."
_IMPRECISE = "The model's numbers hold too few digits, so filtered and smoothed may be wrong."


@memo
def view(
    exact: Curves, current: bool, reading: Readout | None, browsing: Browsing
) -> tuple[Node, Sequence[Chart]]:
    """Curves that are not `current` are an earlier model's, and show dimmed until replaced."""
    curves = exact.given(beliefs_of(reading if current else None, exact.variables))
    states, count = curves.states, len(curves.variables)
    state = states.index(browsing.state) if browsing.state in states else 0
    rows = page(browsing.row, count)
    title: Node = _MOMENTS
    if states:
        action = call("result-state", curves.variables[0])
        chooser = choice("State", states[state], {s: s for s in states}, action)
        title = ["Chance of ", chooser]
    run = "This run (max)" if is_maximised(reading) else "This run"
    keys = [
        ChartKey("dashed", _FILTERED, "Filtered"),
        ChartKey("line", _SMOOTHED, "Smoothed"),
        ChartKey("dots", _RUN, run),
        ChartKey("band", _PATH, "Viterbi") if states else ChartKey("dots", _SEEN, "Measured"),
    ]
    status = standing(reading) if reading else None
    impossible = states and curves.path is None
    body = h.div(class_=["job", {"outdated": not current}])[
        caption(title, status if current else pill("Updating")),
        chart_slot(0, "Filtered and smoothed beliefs at each step", call("result-step")),
        chart_keys(keys),
        hint("No path through the chain explains these observations.") if impossible else None,
        row_pager(rows, count),
        _table(curves, state, rows, run),
        hint(_IMPRECISE if curves.imprecise else _EXACT),
    ]
    plotted = f"Chance of {states[state]}" if states else _MOMENTS
    chart = _chart(curves, state, rows)._replace(caption=plotted if current else "", keys=keys)
    return rendered(body), [chart]


def _chart(curves: Curves, state: int, rows: range) -> Chart:
    """The steps of a long chain would merge into a blur, so it is plotted a page at a time."""
    steps = range(len(curves.variables)) if len(curves.variables) <= _PLOTTED_STEPS else rows
    window = slice(steps.start, steps.stop)
    times = np.arange(steps.start + 1, steps.stop + 1, dtype=np.float64)
    filtered, smoothed, run = (
        c[window] for c in (curves.filtered, curves.smoothed, curves.current)
    )
    series = [
        _series(times, filtered[:, state], _FILTERED, "dashed"),
        _series(times, smoothed[:, state], _SMOOTHED, "line"),
        _series(times, run[:, state], _RUN, "dots"),
    ]
    time = Axis(whole_numbers=True, span=(times[0] - 0.25, times[-1] + 0.25))
    if curves.states:
        on = [float(step == curves.states[state]) for step in (curves.path or [])[window]]
        edges = np.repeat(np.append(times - 0.5, times[-1] + 0.5), 2).tolist() if on else []
        path = Series(edges, [0, *np.repeat(on, 2).tolist(), 0], _PATH, "band")
        return Chart([path, *series], time, Axis(span=(0, 1)))
    means, deviations = smoothed[:, 0], np.sqrt(smoothed[:, 1])
    outline = np.append(means + deviations, (means - deviations)[::-1])
    seen = np.array(curves.observed[window], dtype=float)
    band = _series(np.append(times, times[::-1]), outline, _SMOOTHED, "band")
    return Chart([band, _series(times, seen, _SEEN, "dots"), *series], time)


def _series(x: Array, y: Array, ink: Ink, style: SeriesStyle) -> Series:
    known = np.isfinite(y)
    return Series(x[known].tolist(), y[known].tolist(), ink, style)


def _table(curves: Curves, state: int, rows: range, run: str) -> Node:
    def figure(belief: Array) -> str:
        if math.isnan(belief[0]):
            return "–"
        if curves.states:
            return figures.probability(belief[state])
        return figures.spread(Normal(*belief.tolist()), 2)

    def seen(value: str | float | None) -> str:
        if isinstance(value, int | float):
            return figures.mean(Normal(value, 0))
        return value or "–"

    def line(row: int) -> Node:
        step = h.button(leading_to(Item("variable", curves.variables[row])))[f"{row + 1:,}"]
        return h.tr[
            h.th[step],
            h.td[seen(curves.observed[row])] if observed else None,
            [h.td[figure(curve[row])] for curve in columns.values()],
            h.td[curves.path[row]] if curves.path else None,
        ]

    observed = any(value is not None for value in curves.observed)
    columns = {"Filtered": curves.filtered, "Smoothed": curves.smoothed, run: curves.current}
    titles = ["Step", *["Seen"] * observed, *columns, *["Viterbi"] * bool(curves.path)]
    head = column_heads(titles)
    return h.div(".result-table", tabindex="0")[h.table(".figures")[head, h.tbody[map(line, rows)]]]
