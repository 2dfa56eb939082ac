"""A code's frame-error rate against the noise, on the factor graph and on LTRIP."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from sepset.generators import ErrorRate
from sepset.generators.codes import CHANNELS
from sepset.generators.error_rates import ENOUGH_ERRORS, SWEEPS
from sepset.text import write_real
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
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
    button,
    call,
    choice,
    column_heads,
    hint,
    pill,
    rendered,
    text_field,
)

from .parts import caption
from .trials import GRAPHS, JOB, Tested, Trial, filled_in, fingerprint

_LOOKS: Sequence[tuple[SeriesStyle, Ink]] = ("line", Ink.ACCENT), ("dashed", Ink.SERIES_2)
_METHOD = (
    "Both graphs decode the same words, by sum-product, until they reach a codeword or have made"
    f" {SWEEPS} sweeps. A frame error is a word with any bit wrong. A level of noise is left once"
    f" each graph has made {ENOUGH_ERRORS} errors."
)


def view(session: Session) -> tuple[Node, Sequence[Chart]]:
    tested = session.part(Tested)
    is_current = tested.points and tested.code == fingerprint(session.model)
    return _view(filled_in(session), tested if is_current else None, JOB in session.jobs)


@memo
def _view(trial: Trial, tested: Tested | None, is_running: bool) -> tuple[Node, Sequence[Chart]]:
    if tested is None:
        return rendered(h.div(".job")[_settings(trial, is_running), hint(_METHOD)]), ()
    found = dict(zip(GRAPHS.values(), tested.points, strict=True))
    curves = {g: [ErrorRate(*p) for p in ps] for g, ps in found.items() if not isinstance(ps, str)}
    noise = "Standard deviation" if tested.channel == "Gaussian" else "Chance of a flip"
    chart = _chart(curves, noise, f"Frame errors, {tested.channel} channel")
    state = None if tested.is_finished else pill("Running" if is_running else "Stopped early")
    body = h.div(".job")[
        _settings(trial, is_running),
        caption(chart.caption, state),
        chart_slot(0, "Frame-error rate against noise"),
        chart_keys(chart.keys),
        _table(curves, noise),
        [hint(f"{g} was not run. {why}") for g, why in found.items() if isinstance(why, str)],
        hint(_METHOD, " A level with no errors is not plotted."),
    ]
    return rendered(body), [chart]


def _settings(trial: Trial, is_running: bool) -> Node:
    channels = {channel: channel.capitalize() for channel in CHANNELS}
    noises = ", ".join(map(write_real, trial.noises))
    fields = {
        "Channel": choice("Channel", trial.channel, channels, call("trial-channel")),
        "Words": text_field("Words", str(trial.words), call("trial-words"), inputmode="numeric"),
        "Noise": text_field("Noise", noises, call("trial-noises")),
    }
    stop, run = ("Stop", call("cancel-job", JOB)), ("Run", call("run-trial"))
    return h.div(".trial")[
        [[h.span(".label")[name], field] for name, field in fields.items()],
        button(*stop) if is_running else button(*run, look="primary"),
    ]


def _chart(curves: dict[str, list[ErrorRate]], noise: str, title: str) -> Chart:
    series, keys = [], []
    for graph, (style, ink) in zip(GRAPHS.values(), _LOOKS, strict=True):
        if graph in curves:
            seen = [point for point in curves[graph] if point.errors]
            x, y = [point.noise for point in seen], [point.rate for point in seen]
            series += [Series(x, y, ink, style), Series(x, y, ink, "dots")]
            keys.append(ChartKey(style, ink, graph))
    levels = [point.noise for points in curves.values() for point in points] or [0]
    across = Axis(noise, span=(min(levels), max(levels)))
    return Chart(series, across, Axis(log=True), caption=title, keys=keys)


def _table(curves: dict[str, list[ErrorRate]], noise: str) -> Node:
    def cell(point: ErrorRate) -> Node:
        if not point.words:
            return h.td["–"]
        count = h.span(".label")[f"{point.errors:,} of {point.words:,}"]
        return h.td[count, " ", figures.significant(point.rate, 2)]

    head = column_heads((noise, *curves))
    rows = (
        h.tr[h.th(scope="row")[write_real(points[0].noise)], map(cell, points)]
        for points in zip(*curves.values(), strict=False)
    )
    return h.table(".figures.error-rates")[head, h.tbody[rows]]
