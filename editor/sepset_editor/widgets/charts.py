"""Small charts, as plain descriptions that both the dock and the exports draw."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import htpy as h
import numpy as np
from htpy import Element

from sepset.model import Array, Point
from sepset_editor.canvas.theme import Ink, css_name
from sepset_editor.widgets.formulas import html_label

CHART_SLOTS = 2


SeriesStyle: TypeAlias = Literal["line", "dashed", "dots", "band"]


class Series(NamedTuple):
    """A "band" is a closed outline, filled. A `label` is written beside the last point."""

    x: Sequence[float]
    y: Sequence[float]
    ink: Ink = Ink.ACCENT
    style: SeriesStyle = "line"
    label: str = ""


class Axis(NamedTuple):
    """A chart's axis. With no `span` it fits the data. On a log axis, zero is drawn at the foot."""

    label: str = ""
    log: bool = False
    span: tuple[float, float] | None = None
    whole_numbers: bool = False


class ChartKey(NamedTuple):
    style: SeriesStyle
    ink: Ink
    label: str


class Chart(NamedTuple):
    """The `caption` and the `keys` are for paper. On screen, the panel around a chart has them."""

    series: Sequence[Series]
    x: Axis = Axis()
    y: Axis = Axis()
    cursor: float | None = None
    caption: str = ""
    keys: Sequence[ChartKey] = ()


def chart_slot(slot: int, description: str, action: str | None = None) -> Element:
    """Where a dock tab's chart goes. Pressing or dragging on it sends `action` the x value."""
    return h.div(
        ".chart", data_plot=f"chart{slot}", role="img", aria_label=description, data_scrub=action
    )


def chart_keys(keys: Sequence[ChartKey]) -> Element:
    def key(style: str, ink: Ink, label: str) -> Element:
        colour = f"color:var({css_name(ink)})"
        return h.span[h.i(class_=style, style=colour), h.span[html_label(label)]]

    return h.div(".chart-keys")[(key(*each) for each in keys)]


def stacked(ends: Sequence[Point], gap: float, top: float) -> list[float]:
    """Heights for labels at these ends of curves: a `gap` apart where they end together.

    >>> stacked([(9, 0.5), (9, 0.5), (9, 1.0), (2, 0.5)], gap=0.25, top=0.875)
    [0.375, 0.625, 0.875, 0.5]
    """
    heights = [y for _, y in ends]
    for x in {x for x, _ in ends}:
        upwards = sorted((n for n, end in enumerate(ends) if end[0] == x), key=heights.__getitem__)
        floor, ceiling = -math.inf, top
        for n in upwards:
            heights[n] = max(heights[n], floor)
            floor = heights[n] + gap
        for n in reversed(upwards):
            heights[n] = min(heights[n], ceiling)
            ceiling = heights[n] - gap
    return heights


class FittedAxis(NamedTuple):
    """An axis's ends, its labelled ticks, and the data. A log axis is linear in the exponent."""

    start: float
    end: float
    ticks: dict[float, str]
    data: list[Array]


def fitted_axis(axis: Axis, data: list[Sequence[float]]) -> FittedAxis:
    arrays = [np.asarray(values, dtype=float) for values in data]
    known = np.concatenate([[], *arrays]) if axis.span is None else np.array(axis.span)
    known = known[np.isfinite(known) & (known > 0 if axis.log else True)]
    low, high = (float(known.min()), float(known.max())) if known.size else (1.0, 1.0)
    if axis.log:
        arrays = [np.log10(np.maximum(values, low)) for values in arrays]
        low, high = math.floor(math.log10(low)), math.ceil(math.log10(high))
        powers = range(high, low - 1, -max(math.ceil((high - low) / 4), 1))
        labels = {float(p): f"{10.0**p:,g}" if -3 < p < 5 else f"1e{p}" for p in powers}
    else:
        labels = _labelled(_round_ticks(low, high, axis.whole_numbers))
    margin = (high - low) * 0.06 or 0.5
    return FittedAxis(low - margin, high + margin, labels, arrays)


def _labelled(ticks: list[float]) -> dict[float, str]:
    """With the digits that tell neighbours apart, however far from zero they are."""
    step = ticks[1] - ticks[0] if len(ticks) > 1 else 0
    reach = max(map(abs, ticks)) / step if step else 1
    return {tick: f"{tick:,.{max(7, round(math.log10(reach)) + 2)}g}" for tick in ticks}


def _round_ticks(low: float, high: float, whole_numbers: bool) -> list[float]:
    """Up to six multiples of 1, 2 or 5 times a power of ten."""
    least = max((high - low) / 5, whole_numbers, abs(high) * 1e-13) or 1
    power = 10.0 ** math.floor(math.log10(least))
    step = next(n * power for n in (1, 2, 5, 10) if n * power >= least)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
