"""The Plots tab: the residual of each sweep, and watched beliefs against their exact values."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import htpy as h
from htpy import Node

from sepset.trace import Trace
from sepset_editor.background import worked_out
from sepset_editor.commands.debugger.watching import MOST_WATCHED, watched
from sepset_editor.debugger.exact import exact_answer
from sepset_editor.debugger.reading import Marginal, marginal_of
from sepset_editor.debugger.run import last_recorded
from sepset_editor.layout.sizes import shown
from sepset_editor.memo import memo
from sepset_editor.session import Session
from sepset_editor.theme import SERIES
from sepset_editor.views.charts import Axis, Chart, Series, chart_slot
from sepset_editor.views.controls import blank, call, hint, section, text_field, tick
from sepset_editor.views.debugger.verdicts import no_run, verdict_in_full
from sepset_editor.views.dock import DockTab, add_dock_tab
from sepset_editor.views.slots import fills

_MOST_SAMPLES = 200
_MOST_TICKS = 16

Samples: TypeAlias = Mapping[int, Sequence[Marginal]]
"""The watched variables' beliefs after some numbers of messages."""


def charts(session: Session) -> Sequence[Chart]:
    trace = session.trace
    if trace is None or not trace.length:
        return ()
    end, names = last_recorded(trace), watched(session)
    known = _known(trace, trace.script, names)
    inputs = (trace, trace.script, names, end)
    samples = worked_out(session, "plots", inputs, lambda: _sampling(trace, names, end, known))
    along = Axis("Message", span=(trace.first, end), whole_numbers=True)
    lines = _beliefs(trace, names, samples or {}, exact_answer(session).marginals)
    discrete = all(trace.model.sizes[name] for name in names)
    return [
        Chart(_residuals(trace, trace.script, end), along, Axis(log=True), trace.cursor),
        Chart(lines, along, Axis(span=(0, 1) if discrete else None), trace.cursor),
    ]


add_dock_tab(DockTab("Plots", 40, charts=charts))


@fills("dock.Plots")
def plots(session: Session) -> Node:
    trace = session.trace
    if trace is None or not session.board.items:
        return no_run(session)
    if not trace.length:
        return blank("chart-line", "Nothing to plot yet", "Press Step or Run.")
    residuals = chart_slot(0, "The largest change in each sweep, on a log axis", call("seek"))
    return [
        verdict_in_full(session),
        section(
            "Residual per sweep",
            residuals if trace.residuals else hint("The first sweep is not over yet."),
        ),
        section(
            "Watched beliefs",
            chart_slot(1, "The watched beliefs after each message", call("seek")),
            _choices(session),
            actions=hint("Dashed lines are exact") if exact_answer(session).marginals else None,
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
    ends, residuals = list(trace.sweep_ends), list(trace.residuals)
    return [Series(ends, residuals), *([Series(ends, residuals, style="dots")] * (len(ends) < 40))]


@memo
def _known(trace: Trace, script: object, names: list[str]) -> dict[int, Sequence[Marginal]]:
    """The samples taken so far, which hold good as the run grows."""
    return {}


def _sampling(
    trace: Trace, names: list[str], end: int, known: dict[int, Sequence[Marginal]]
) -> Iterator[Samples | None]:
    # A sweep has an even number of messages, so an odd stride can't hide an oscillation.
    stride = 3 ** max(math.ceil(math.log((end - trace.first + 1) / _MOST_SAMPLES, 3)), 0)
    counts = [*range(math.ceil(trace.first / stride) * stride, end, stride), end]
    record = trace.script, trace.first
    for count in counts:
        if (trace.script, trace.first) != record:
            return
        if count not in known:
            cursor = trace.cursor
            trace.seek(count)
            known[count] = list(map(marginal_of, trace.beliefs(names).values()))
            trace.seek(cursor)
            yield None
    yield {count: known[count] for count in counts}


@memo
def _beliefs(
    trace: Trace, names: list[str], samples: Samples, exact: Mapping[str, Marginal]
) -> list[Series]:
    lines: list[Series] = []
    for ink, (position, part, label) in zip(SERIES, _curves(trace, names, samples), strict=False):
        points = [(count, m[part]) for count, found in samples.items() if (m := found[position])]
        lines.append(Series([x for x, _ in points], [y for _, y in points], ink, label=label))
        if truth := exact.get(names[position]):
            lines.append(Series([min(samples), max(samples)], [truth[part]] * 2, ink, "dashed"))
    return lines


def _curves(trace: Trace, names: list[str], samples: Samples) -> Iterator[tuple[int, int, str]]:
    """Each curve's variable, the part of its marginal to plot, and its label."""
    for position, name in enumerate(names if samples else ()):
        states, last = trace.model.variable(name).states, samples[max(samples)][position]
        if not states or not last:
            yield position, 0, f"mean of {shown(name)}"
            continue
        likeliest = sorted(range(len(states)), key=[-share for share in last].__getitem__)
        for state in [1] if len(states) == 2 else likeliest[: MOST_WATCHED // len(names)]:
            yield position, state, f"{shown(name)}={shown(states[state])}"
