"""The dock's Bokeh plots, each patched from a chart's description."""

from collections.abc import Iterator, Sequence
from typing import Any

from sepset_editor.canvas.plot import text_runs
from sepset_editor.canvas.plotting import bare_plot, models, pane_of
from sepset_editor.canvas.theme import Ink, css_colour
from sepset_editor.layout.lettering import INDEX_DROP, INDEX_SIZE
from sepset_editor.widgets.charts import Axis, Chart, fitted_axis, stacked

_SIZE, _ASIDE, _ABOVE = 11, 3, 8
_LINE = 0.125
"""The share of a chart's height that a label takes."""
_TEXT = {"text_font": "Inter", "text_font_size": f"{_SIZE}px", "text_font_style": "normal"}
_COLUMNS = ("x", "y", "ink", "text", "align", "size", "right", "down")


class ChartPlot:
    """Stays empty until it is first shown, since most visits never look at a chart."""

    def __init__(self) -> None:
        self._plot = bare_plot()
        self.pane = pane_of(self._plot)
        self._shown: tuple[Chart, bool] | None = None
        # BokehJS trips over axes and guides that arrive in the same patch as other renderers.
        self._add_guides()

    def show(self, chart: Chart, *, dark: bool) -> None:
        if self._shown is None:
            self._furnish()
        if self._shown != (chart._replace(cursor=None), dark):
            self._shown = (chart._replace(cursor=None), dark)
            self._draw(chart, dark)
        self._cursor.update(location=chart.cursor or 0, visible=chart.cursor is not None)

    def _add_guides(self) -> None:
        plot = self._plot
        fonts = {f"{part}_label_{k}": v for part in ("axis", "major") for k, v in _TEXT.items()}
        bare = {f"{part}_line_color": None for part in ("axis", "major_tick", "minor_tick")}
        self._axes = [models.LinearAxis(major_tick_out=2, **fonts, **bare) for _ in "xy"]
        self._grid = models.Grid(dimension=1, axis=self._axes[1])
        self._cursor = models.Span(dimension="height", line_width=1.5)
        plot.update(min_border=10, below=self._axes[:1], left=self._axes[1:])
        plot.center = [self._grid, self._cursor]

    def _furnish(self) -> None:
        path = {"xs": "x", "ys": "y"}
        glyphs = {
            "band": models.Patches(**path, fill_color="ink", fill_alpha=0.18, line_color=None),
            "dashed": models.MultiLine(**path, line_color="ink", line_width=1.25, line_dash=[4, 4]),
            "line": models.MultiLine(**path, line_color="ink", line_width=2, line_join="round"),
            "dots": models.Scatter(x="x", y="y", size=7, fill_color="ink", line_color=None),
            "label": models.Text(x="x", y="y", text="text", text_align="align", text_color="ink"),
        }
        glyphs["label"].update(x_offset="right", y_offset="down", text_baseline="alphabetic")
        glyphs["label"].update(text_font={"value": "Inter"}, text_font_size={"field": "size"})
        # A patch behind each label keeps the curves from striking it through.
        self._labels = glyphs["label"]
        self._labels.background_fill_alpha = 0.75
        empty: dict[str, Any] = {name: [] for name in _COLUMNS}
        self._sources = {style: models.ColumnDataSource(dict(empty)) for style in glyphs}
        for style, glyph in glyphs.items():
            self._plot.add_glyph(self._sources[style], glyph)

    def _draw(self, chart: Chart, dark: bool) -> None:
        muted = css_colour(Ink.MUTED, dark=dark)
        self._grid.grid_line_color = css_colour(Ink.BORDER, dark=dark)
        self._cursor.line_color = muted
        self._labels.background_fill_color = css_colour(Ink.SURFACE, dark=dark)
        series = [entry for entry in chart.series if len(entry.x)]
        xs = _scale(self._axes[0], self._plot.x_range, chart.x, [s.x for s in series], muted)
        ys = _scale(self._axes[1], self._plot.y_range, chart.y, [s.y for s in series], muted)
        middle = (self._plot.x_range.start + self._plot.x_range.end) / 2
        rows: dict[str, list[tuple[Any, ...]]] = {style: [] for style in self._sources}
        labels = []
        for entry, x, y in zip(series, xs, ys, strict=True):
            ink, align = css_colour(entry.ink, dark=dark), "right" if x[-1] > middle else "left"
            points = zip(x.tolist(), y.tolist(), strict=True) if entry.style == "dots" else [(x, y)]
            rows[entry.style] += [(*point, ink, "", "", "", 0, 0) for point in points]
            if entry.label:
                labels.append(((float(x[-1]), float(y[-1])), ink, _lettered(entry.label, align)))
        foot, top = self._plot.y_range.start, self._plot.y_range.end
        line = _LINE * (top - foot)
        heights = stacked([end for end, *_ in labels], line, top - 1.2 * line)
        for ((across, _), ink, runs), up in zip(labels, heights, strict=True):
            rows["label"] += [(across, up, ink, *run) for run in runs]
        for style, source in self._sources.items():
            source.data = {k: [row[i] for row in rows[style]] for i, k in enumerate(source.data)}


def _lettered(label: str, align: str) -> Iterator[tuple[str, str, str, float, float]]:
    """With its subscripts, as on the canvas: the columns from "text" on."""
    aside = _ASIDE if align == "left" else -_ASIDE
    for text, side, ems, lowered in text_runs(label, align):
        size = _SIZE * (INDEX_SIZE if lowered else 1)
        yield (
            text,
            side,
            f"{size:.2f}px",
            aside + ems * _SIZE,
            lowered * INDEX_DROP * _SIZE - _ABOVE,
        )


def _scale(model: Any, span: Any, axis: Axis, data: list[Sequence[float]], ink: str) -> list[Any]:
    """Fit an axis, and return the data in its units."""
    start, end, labels, arrays = fitted_axis(axis, data)
    span.update(start=start, end=end)
    model.update(
        axis_label=axis.label,
        # BokehJS never forgets a tick's label, so every tick gets one afresh.
        ticker=models.FixedTicker(ticks=list(labels)),
        major_label_overrides=labels,
        axis_label_text_color=ink,
        major_label_text_color=ink,
    )
    return arrays
