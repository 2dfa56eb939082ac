"""The Bokeh plot: a renderer per layer, built once and patched from the scene.

Columns hold each mark's geometry, colours and target, and the nodes that it follows in a drag,
which is all that the page needs for hit testing and previews.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple, cast

import numpy as np
from bokeh.core.properties import without_property_validation

from sepset_editor.canvas.marks import ALIGNMENTS, Layer, Mark, Style, Text
from sepset_editor.canvas.painters import MarksByLayer
from sepset_editor.canvas.plotting import bare_plot, models, pane_of
from sepset_editor.canvas.theme import Ink, rgba
from sepset_editor.core.drawing import DETAIL_SCALE, Place
from sepset_editor.core.viewport import Viewport
from sepset_editor.layout.lettering import INDEX_DROP, INDEX_SIZE, runs
from sepset_editor.layout.sizes import run_widths

Columns = dict[str, Any]

_PALETTES = [np.array([rgba(ink, dark=dark) for ink in Ink], np.uint32) for dark in (False, True)]


class Canvas:
    def __init__(self) -> None:
        self._renderers = {
            layer: models.GlyphRenderer(
                name=layer.name,
                tags=[layer.value.shape, layer.value.size],
                glyph=_glyph(layer.value),
                data_source=models.ColumnDataSource(_columns(layer.value, [], 1, dark=False)),
                selection_glyph=None,
                nonselection_glyph=None,
            )
            for layer in Layer
        }
        self._plot = bare_plot(renderers=list(self._renderers.values()))
        self.pane = pane_of(self._plot)
        self._scene: MarksByLayer = {layer: [] for layer in Layer}
        self._viewport: Viewport | None = None
        self._dark = False
        self._scales: dict[Layer, float] = {}

    @without_property_validation  # type: ignore[untyped-decorator]
    def show(self, scene: MarksByLayer, viewport: Viewport, *, dark: bool) -> None:
        zoomed = self._viewport is None or viewport.scale != self._viewport.scale
        for layer, renderer in self._renderers.items():
            style, marks = layer.value, scene[layer]
            resized = zoomed and marks and style.shape == "text"
            if resized or marks != self._scene[layer] or dark != self._dark:
                renderer.data_source.data = _columns(style, marks, viewport.scale, dark=dark)
            if marks and self._scales.get(layer) != viewport.scale:
                renderer.glyph.update(**_zoomed(style, viewport.scale))
                self._scales[layer] = viewport.scale
        if viewport != self._viewport:
            window = viewport.bounds()
            self._plot.x_range.update(start=window.left, end=window.right)
            self._plot.y_range.update(start=window.bottom, end=window.top)
        self._scene, self._viewport, self._dark = scene, viewport, dark


def _glyph(style: Style) -> Any:
    outline = {"line_color": "ink", "line_dash": [5, 4] if style.dashed else []}
    kinds: dict[str, Callable[[], Any]] = {
        "line": lambda: models.Segment(
            x0="x", y0="y", x1="x1", y1="y1", line_cap="round", **outline
        ),
        "box": lambda: models.Rect(
            x="x", y="y", width="width", height="height", fill_color="fill", **outline
        ),
        "arrow": lambda: models.Scatter(
            x="x", y="y", marker="triangle", angle="angle", fill_color="fill", **outline
        ),
        "text": lambda: models.Text(
            x="x",
            y="y",
            text="text",
            text_color="ink",
            text_align="align",
            text_font_size={"field": "size"},
            x_offset="right",
            y_offset="down",
            text_baseline="middle",
            text_font_style="bold" if style.bold else "normal",
            text_font={"value": "Inter, sans-serif"},
        ),
    }
    return kinds[style.shape]()


def _zoomed(style: Style, scale: float) -> dict[str, Any]:
    """Bokeh takes these in screen pixels."""
    if style.steady:
        return {}
    if style.shape == "text":
        return {"text_alpha": min(max((scale / DETAIL_SCALE - 1) * 3 + 0.6, 0), 1)}
    # Lines thin more slowly than the drawing shrinks, so that a large graph stays visible.
    properties: dict[str, Any] = {"line_width": style.weight * min(scale, 1) ** 0.6 * max(scale, 1)}
    if style.shape == "box":
        properties["border_radius"] = round(style.size * scale)
    if style.shape == "arrow":
        properties["size"] = style.size * scale
    return properties


def _columns(style: Style, marks: Sequence[Mark], scale: float, *, dark: bool) -> Columns:
    if style.shape == "text":
        size = style.size * (1 if style.steady else scale)
        return _text_columns(cast(Sequence[Text], marks), size, dark=dark)
    fields: dict[str, Any] = {}
    if marks:
        fields = dict(zip(marks[0]._fields, zip(*marks, strict=True), strict=True))

    def numbers(name: str, kind: type = np.float32) -> Any:
        return np.array(fields.get(name, ()), kind)

    def colours(name: str) -> Any:
        return _PALETTES[dark][numbers(name, np.int32)]

    columns = _places(fields.get("start" if style.shape == "line" else "at", ()))
    columns["ink"] = colours("ink")
    columns["target"] = list(fields.get("target", ()))
    if style.shape == "line":
        return columns | {f"{k}1": column for k, column in _places(fields.get("end", ())).items()}
    columns["fill"] = colours("fill")
    if style.shape == "arrow":
        # Bokeh's triangle points up, and turns anticlockwise.
        return columns | {"angle": -numbers("angle") - np.float32(np.pi / 2)}
    return columns | {name: numbers(name) for name in ("width", "height", "grip")}


class TextRun(NamedTuple):
    text: str
    align: str
    ems_right: float = 0
    lowered: bool = False


def _text_columns(marks: Sequence[Text], size: float, *, dark: bool) -> Columns:
    """Bokeh sets a row in one size, so each subscript is a row of its own."""
    rows = [(mark, run) for mark in marks for run in text_runs(mark.text, mark.align, mark.literal)]
    zooms = np.array([mark.zoom for mark, _ in rows], np.float32)
    sizes = {
        zoom: (f"{size * zoom:.2f}px", f"{size * zoom * INDEX_SIZE:.2f}px")
        for zoom in {mark.zoom for mark in marks}
    }
    # Bokeh centres a line of text, which leaves its capitals and digits a little low.
    drops = -0.06 * size, (INDEX_DROP + 0.04) * size
    return _places([mark.at for mark, _ in rows]) | {
        "ink": _PALETTES[dark][np.array([mark.ink for mark, _ in rows], np.int32)],
        "text": [run.text for _, run in rows],
        "align": [run.align for _, run in rows],
        "size": [sizes[mark.zoom][run.lowered] for mark, run in rows],
        "right": np.array([run.ems_right * size for _, run in rows], np.float32) * zooms,
        "down": np.array([drops[run.lowered] for _, run in rows], np.float32) * zooms,
    }


@lru_cache(maxsize=1 << 12)
def text_runs(text: str, align: str, literal: bool = False) -> list[TextRun]:
    """Widths are estimates, so a letter and its subscript are both set against their joint."""
    if literal or len(parts := runs(text)) == 1:
        return [TextRun(text, align)]
    widths = run_widths(text)
    edges = list(accumulate(widths, initial=-sum(widths) * ALIGNMENTS[align]))
    return [
        TextRun(part, "left", edges[place], lowered=place % 2 == 1)
        if place % 2 or place == len(parts) - 1
        else TextRun(part, "right", edges[place + 1])
        for place, part in enumerate(parts)
    ]


def _places(places: Sequence[Place]) -> Columns:
    numbers = np.fromiter(chain.from_iterable(places), np.float64).reshape(-1, len(Place._fields))
    return dict(zip(Place._fields, numbers.T, strict=True))
