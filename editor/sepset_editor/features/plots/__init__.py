"""The Plots tab: the residual of each sweep, and watched beliefs against their exact values."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import htpy as h
from htpy import Node

from sepset import Trace
from sepset_editor.canvas.theme import SERIES, Ink
from sepset_editor.core.background import Background
from sepset_editor.core.bookmark import REMEMBERED, Remembered
from sepset_editor.core.changes import Change, is_gone
from sepset_editor.core.commands import command
from sepset_editor.core.items import named
from sepset_editor.core.memo import memo
from sepset_editor.core.run import last_recorded, moments_at_once
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import (
    ShownMarginal,
    exact_answer,
    last_shown,
    no_run,
    request_exact,
    verdict_in_full,
)
from sepset_editor.widgets.charts import Axis, Chart, ChartKey, Series, chart_keys, chart_slot
from sepset_editor.widgets.controls import blank, call, hint, row, section, text_field, tick
from sepset_editor.widgets.dock import DockTab, add_dock_tab, open_dock
from sepset_editor.widgets.exhibits import Exhibit, exhibits, export_button
from sepset_editor.widgets.names import is_long
from sepset_editor.widgets.slots import fills

MOST_WATCHED = 6

_RESIDUALS, _BELIEFS = "Residual per sweep", "Watched beliefs"
_MOST_SAMPLES = 200
_MOST_TICKS = 16


class Watched(NamedTuple):
    """The variables to plot. None until the user has chosen."""

    variables: tuple[str, ...] | None = None

    def after(self, change: Change) -> "Watched":
        return Watched(self.variables and tuple(map(change.variable, self.variables)))


def watched(session: Session) -> list[str]:
    """Those chosen and those selected, or else the first few that are not observed."""
    model, chosen = session.model, session.part(Watched).variables
    names = [*named(session.view.selection, "variable"), *(chosen or ())]
    if chosen is None and not names:
        first = model.variables[: 3 + len(model.evidence)]
        return [v.name for v in first if v.name not in model.evidence][:3]
    return [name for name in dict.fromkeys(names) if name in model.sizes][:MOST_WATCHED]


def _written_watches(session: Session) -> object:
    chosen = session.part(Watched).variables
    return None if chosen is None else {"variables": [n for n in chosen if not is_gone(n)]}


def _read_watches(session: Session, value: object) -> None:
    match value:
        case {"variables": [*names]}:
            session.keep(Watched(tuple(name for name in names if isinstance(name, str))))


REMEMBERED["watched"] = Remembered(_written_watches, _read_watches)


@command("watch")
def watch(session: Session, name: str, on: bool = True) -> None:
    others = tuple(other for other in watched(session) if other != name)
    session.keep(Watched((session.model.variable(name).name, *others) if on else others))
    session.select(item for item in session.view.selection if on or item.name != name)
    open_dock(session, "Plots")


@command("watch-named")
def watch_named(session: Session, text: str) -> None:
    if text.strip():
        watch(session, text.strip())


class Samples(NamedTuple):
    """Some numbers of messages, and the course of each watched variable's belief over them."""

    counts: list[int]
    courses: dict[str, list[list[float]]]


def charts(session: Session) -> Sequence[Chart]:
    trace, exact = session.trace, exact_answer(session).marginals
    if trace is None or not trace.length:
        return ()
    end, names, samples = last_shown(session, trace), watched(session), _SAMPLES.answer(session)
    along = Axis("Message", span=(trace.first, end), whole_numbers=True)
    lines = _beliefs(trace, samples, exact) if samples else []
    discrete = trace.model.continuous.isdisjoint(names)
    residuals, heights = _residuals(trace, trace.script, end), (0, 1) if discrete else None
    keys = [*_keys(trace, samples), *[ChartKey("dashed", Ink.MUTED, "Exact")] * bool(exact)]
    return [
        Chart(residuals, along, Axis(log=True), trace.cursor, _RESIDUALS),
        Chart(lines, along, Axis(span=heights), trace.cursor, _BELIEFS, keys),
    ]


@exhibits
def plots_on_show(session: Session) -> Iterator[Exhibit]:
    for chart in charts(session) if session.view.dock == "Plots" else ():
        if any(series.x for series in chart.series):
            yield Exhibit(chart.caption, chart)


def _prepare(session: Session) -> None:
    # The exact answer is asked for at once, so that a run does not have to share its time.
    request_exact(session)
    if session.trace and session.trace.length:
        _SAMPLES.request(session)


add_dock_tab(DockTab("Plots", 40, "chart-line", tall=True, charts=charts, prepare=_prepare))


@fills("dock.Plots")
def plots(session: Session) -> Node:
    trace = session.trace
    if trace is None or not session.board.items:
        return no_run(session)
    if not trace.length:
        return blank("chart-line", "Nothing to plot yet", "Press Step or Run.")
    residuals = chart_slot(0, "The largest change in each sweep, on a log axis", call("seek"))
    exact = hint("Dashed lines are exact") if exact_answer(session).marginals else None
    return [
        verdict_in_full(session),
        section(
            _RESIDUALS,
            residuals if trace.residuals else hint("The first sweep is not over yet."),
            actions=export_button(_RESIDUALS) if trace.residuals else None,
        ),
        section(
            _BELIEFS,
            chart_slot(1, "The watched beliefs after each message", call("seek")),
            chart_keys(keys) if (keys := _keys(trace, _SAMPLES.answer(session))) else None,
            _choices(session),
            actions=row(exact, export_button(_BELIEFS)),
        ),
    ]


def _choices(session: Session) -> Node:
    names, everything = watched(session), session.model.variables_by_name
    many = len(everything) > _MOST_TICKS
    ticks = [tick(n, n in names, call("watch", n)) for n in (names if many else everything)]
    return [
        h.div(".chips", role="group", aria_label="Watched variables")[ticks],
        text_field("Watch a variable", "", call("watch-named"), placeholder="Add by name")
        if many
        else None,
    ]


@memo
def _residuals(trace: Trace, script: object, end: int) -> list[Series]:
    sweeps = bisect_right(trace.sweep_ends, end) if end < last_recorded(trace) else None
    ends, residuals = list(trace.sweep_ends[:sweeps]), list(trace.residuals[:sweeps])
    return [Series(ends, residuals), *([Series(ends, residuals, style="dots")] * (len(ends) < 40))]


def _sampled(session: Session) -> tuple[Trace, list[str], int, object]:
    trace = session.trace
    assert trace
    return trace, watched(session), last_shown(session, trace), (trace.script, trace.first)


def _sampling(session: Session) -> Iterator[Samples | None]:
    trace, names, end, record = _sampled(session)
    # A sweep has an even number of messages, so an odd stride can't hide an oscillation.
    stride = 3 ** max(math.ceil(math.log((end - trace.first + 1) / _MOST_SAMPLES, 3)), 0)
    counts = [*range(math.ceil(trace.first / stride) * stride, end, stride), end]
    batch = moments_at_once(trace)
    courses: dict[str, list[list[float]]] = {name: [] for name in names}
    for start in range(0, len(counts), batch):
        for name, course in courses.items():
            if (trace.script, trace.first) != record:
                return
            course += trace.course(name, counts[start : start + batch]).tolist()
            yield None
    yield Samples(counts, courses)


_SAMPLES = Background("plots", _sampled, _sampling)


@memo
def _beliefs(trace: Trace, samples: Samples, exact: Mapping[str, ShownMarginal]) -> list[Series]:
    counts, courses = samples
    lines: list[Series] = []
    has_keys = bool(_keys(trace, samples))
    for ink, (name, part, label) in zip(SERIES, _curves(trace, samples), strict=False):
        heights = (belief[part] for belief in courses[name])
        points = [(x, y) for x, y in zip(counts, heights, strict=True) if not math.isnan(y)]
        xs, ys = [x for x, _ in points], [y for _, y in points]
        lines.append(Series(xs, ys, ink, label="" if has_keys else label))
        if truth := exact.get(name):
            lines.append(Series([counts[0], counts[-1]], [truth[part]] * 2, ink, "dashed"))
    return lines


def _keys(trace: Trace, samples: Samples | None) -> list[ChartKey]:
    """Long labels would cover the curves, so they stand whole under the chart."""
    curves = zip(SERIES, _curves(trace, samples) if samples else (), strict=False)
    keys = [ChartKey("line", ink, label) for ink, (_, _, label) in curves]
    return keys if any(is_long(key.label) for key in keys) else []


def _curves(trace: Trace, samples: Samples) -> Iterator[tuple[str, int, str]]:
    """Each curve's variable, the part of its belief to plot, and its label."""
    for name, course in samples.courses.items():
        states = trace.model.variable(name).states
        if not states:
            yield name, 0, f"mean of {name}"
            continue
        likeliest = sorted(range(len(states)), key=[-share for share in course[-1]].__getitem__)
        for state in [1] if len(states) == 2 else likeliest[: MOST_WATCHED // len(samples.courses)]:
            yield name, state, f"{name}={states[state]}"
