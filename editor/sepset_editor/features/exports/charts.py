"""A chart as a figure, with its axes and its keys."""

from collections.abc import Iterator, Sequence

from sepset.model import Point
from sepset_editor.canvas.marks import Box, Layer, Line, Text
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Place
from sepset_editor.layout.sizes import text_width
from sepset_editor.widgets.charts import Chart, ChartKey, SeriesStyle, fitted_axis, stacked

from .figure import Curve, Figure, PaperMark, framed

_WIDTH, _HEIGHT = 420, 220
_LINE, _DOT, _SWATCH = 16, 7, 22


def chart_figure(chart: Chart) -> Figure:
    series = [entry for entry in chart.series if len(entry.x)]
    across = fitted_axis(chart.x, [entry.x for entry in series])
    up = fitted_axis(chart.y, [entry.y for entry in series])

    def x_of(value: float) -> float:
        return _WIDTH * (value - across.start) / (across.end - across.start)

    def y_of(value: float) -> float:
        return _HEIGHT * (up.end - value) / (up.end - up.start)

    heading = ". ".join(filter(None, [chart.y.label, chart.caption]))
    marks: list[PaperMark] = [
        Text(Layer.NOTE, Place(0, -_LINE / 2), heading, align="left"),
        Text(Layer.NOTE, Place(_WIDTH / 2, _HEIGHT + 1.7 * _LINE), chart.x.label),
    ]
    for tick, label in across.ticks.items():
        marks.append(Text(Layer.SMALL, Place(x_of(tick), _HEIGHT + _LINE / 2), label, Ink.MUTED))
    for tick, label in up.ticks.items():
        start, end = Place(0, y_of(tick)), Place(_WIDTH, y_of(tick))
        marks.append(Line(Layer.EDGE, start, end, Ink.BORDER))
        marks.append(Text(Layer.SMALL, start.shifted(-6, 0), label, Ink.MUTED, "right"))
    labels = []
    for entry, xs, ys in zip(series, across.data, up.data, strict=True):
        points = [(x_of(x), y_of(y)) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
        marks += _drawn(points, entry.style, entry.ink)
        if entry.label:
            beside = Place(*points[-1]).shifted(_DOT, 0)
            labels.append(Text(Layer.SMALL, beside, entry.label, entry.ink, "left"))
    return framed([*marks, *_apart(labels), *_keys(chart.keys)])


def _drawn(points: Sequence[Point], style: SeriesStyle, ink: Ink) -> list[PaperMark]:
    if style == "dots":
        return [Box(Layer.CHIP, Place(*point), _DOT, _DOT, ink) for point in points]
    layer = {"band": Layer.HALO, "dashed": Layer.DASHED, "line": Layer.STRONG}[style]
    return [Curve(layer, points, ink, filled=style == "band")] if len(points) > 1 else []


def _apart(labels: Sequence[Text]) -> Iterator[Text]:
    depths = stacked([label.at[:2] for label in labels], 0.75 * _LINE, _HEIGHT)
    for label, y in zip(labels, depths, strict=True):
        yield label._replace(at=Place(label.at.x, y))


def _keys(keys: Sequence[ChartKey]) -> Iterator[PaperMark]:
    x, y = 0.0, _HEIGHT + 3 * _LINE
    for style, ink, label in keys:
        width = _SWATCH + text_width(label, Layer.SMALL.value.size) + _LINE + 4
        if x and x + width > _WIDTH:
            x, y = 0, y + _LINE
        left, right = x, x + _SWATCH
        swatches = {
            "dots": [(right - _DOT, y)],
            "band": [(left, y - 4), (right, y - 4), (right, y + 4), (left, y + 4)],
        }
        yield from _drawn(swatches.get(style, [(left, y), (right, y)]), style, ink)
        if width > _WIDTH and "=" in label:
            name, _, label = label.partition("=")
            yield Text(Layer.SMALL, Place(right + 4, y), f"{name} =", align="left")
            y += _LINE
        yield Text(Layer.SMALL, Place(right + 4, y), label, align="left")
        x += width
