"""An example as a small SVG picture."""

from collections.abc import Mapping

import htpy as h
import numpy as np
from htpy import Node

from sepset.model import Document, Point
from sepset_editor.widgets.pictures import fitted, shaded, strokes

_WIDTH, _HEIGHT, _MARGIN = 180, 112, 18


def thumbnail(document: Document) -> Node:
    """An example as one would know it: its puzzle or picture, or else the graph it opens on."""
    job, view = (document.extras.get(key) for key in ("job", "view"))
    match job, view:
        case {"puzzle": str(cells)}, _:
            return _puzzle(cells)
        case {"picture": list(pixels), "columns": int(columns)}, _:
            return shaded(np.array(pixels).reshape(-1, columns), "A noisy picture")
        case _, {"tab": str(tab)} if tab:
            return _cluster_graph(document, tab)
    return _factor_graph(document)


def _factor_graph(document: Document) -> Node:
    model, positions = document.model, document.positions
    at = _placed(
        {("variable", name): positions.variables[name] for name in model.sizes}
        | {("factor", name): positions.factors[name] for name in model.factors_by_name}
    )
    size = min(max(70 / len(at) ** 0.6, 6), 15)
    kinds = {name: "observed" if name in model.evidence else "node" for name in model.sizes}
    links = ((at["factor", f.name], at["variable", n]) for f in model.factors for n in f.scope)
    return _sheet(
        strokes(links),
        [_box("factor", at["factor", f.name], size * 0.6, size * 0.6, 1) for f in model.factors],
        [_box(kind, at["variable", name], size, size, size) for name, kind in kinds.items()],
    )


def _cluster_graph(document: Document, tab: str) -> Node:
    graph, places = document.model.graph(tab), document.positions.clusters[tab]
    at = _placed({("cluster", name): point for name, point in places.items()})
    links = [(at["cluster", one], at["cluster", other]) for (one, other), _ in graph.edges]
    return _sheet(
        strokes(links),
        [_box("sepset", ((a + c) / 2, (b + d) / 2), 9, 7, 2) for (a, b), (c, d) in links],
        [_box("node", point, 28, 16, 5) for point in at.values()],
    )


def _puzzle(cells: str) -> Node:
    size = round(len(cells) ** 0.5)
    side = _HEIGHT - _MARGIN
    pitch, left, top = side / size, (_WIDTH - side) / 2, _MARGIN / 2

    def rules(count: int) -> list[tuple[Point, Point]]:
        offsets = [round(side * n / count, 1) for n in range(1, count)]
        across = [((left, top + offset), (left + side, top + offset)) for offset in offsets]
        return across + [((left + offset, top), (left + offset, top + side)) for offset in offsets]

    return _sheet(
        _box("node", (_WIDTH / 2, _HEIGHT / 2), side, side, 3),
        strokes(rules(size), "rules"),
        strokes(rules(round(size**0.5))),
        [
            h.text(
                x=f"{left + (cell % size + 0.5) * pitch:.1f}",
                y=f"{top + (cell // size + 0.5) * pitch:.1f}",
                font_size=f"{pitch * 0.7:.1f}",
            )[digit]
            for cell, digit in enumerate(cells)
            if digit != "."
        ],
    )


def _placed(points: Mapping[tuple[str, str], Point]) -> dict[tuple[str, str], Point]:
    inside = fitted([*points.values()], _MARGIN, _MARGIN, _WIDTH - _MARGIN, _HEIGHT - _MARGIN)
    return dict(zip(points, inside, strict=True))


def _box(kind: str, centre: Point, width: float, height: float, radius: float) -> Node:
    numbers = {"x": centre[0] - width / 2, "y": centre[1] - height / 2, "rx": radius}
    numbers |= {"width": width, "height": height}
    return h.rect({name: f"{value:.1f}" for name, value in numbers.items()}, class_=kind)


def _sheet(*content: Node) -> Node:
    return h.svg(".sketch", viewBox=f"0 0 {_WIDTH} {_HEIGHT}")[content]
