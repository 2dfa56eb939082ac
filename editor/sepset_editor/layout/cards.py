"""The network as a diagram: a card for each variable, joined by arrows and lines."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from sepset.model import Array, Model, Point, Variable
from sepset.network import child_of
from sepset_editor.layout import sizes
from sepset_editor.layout.diagram import NO_CHIP, SCREEN, Diagram, Margins, centred
from sepset_editor.layout.extend import arranged, as_points, rescaled
from sepset_editor.layout.overlaps import separate
from sepset_editor.layout.space import Space

TITLE_FONT, STATE_FONT = 12.8, 12
"""As widths go: a title is of the same size, but bold."""
TITLE_HEIGHT, LABEL_HEIGHT, ROW_HEIGHT = 21, 13, 14
PADDING = 4
MOST_ROWS = 8
"""A variable with more states has a histogram."""
FIGURE_WIDTH = 42
FLATTENING = 0.65
"""A network has no factors between its rows, so it is this much as tall as its factor graph."""

_NARROWEST, _WIDEST = 100, 176
_ROOM_FOR_ARROWS, _LEAST_ROOM = (10, 14), (7, 8)
_SQUEEZES = 6
_WIDEST_CLIQUE = 16
_READABLE = 0.8
_PACKED = range(21, 76)
"""Fewer cards fit the screen in any case, and more never do."""


class Tie(NamedTuple):
    """What a factor draws between two variables: an arrow from `one`, or else a line."""

    one: str
    other: str
    factor: str
    is_arrow: bool


def ties_of(model: Model) -> Iterator[Tie]:
    """Two variables have one line, however many factors they share.

    A very wide factor is a ring, as its clique would be a blot.
    """
    joined: set[frozenset[str]] = set()
    for factor in model.factors:
        scope = factor.scope
        if child := child_of(factor):
            yield from (Tie(name, child, factor.name, True) for name in scope if name != child)
            continue
        is_wide = len(scope) > _WIDEST_CLIQUE
        for one, other in pairwise((*scope, scope[0])) if is_wide else combinations(scope, 2):
            if (pair := frozenset((one, other))) not in joined:
                joined.add(pair)
                yield Tie(one, other, factor.name, False)


@lru_cache(maxsize=1 << 12)
def caption_of(variable: Variable) -> str:
    """Its label, unless that only spells its name another way."""
    name, label = (
        re.sub(r"[\W_]", "", text).casefold() for text in (variable.name, variable.label)
    )
    return "" if label == name else variable.label


def heading_height(variable: Variable) -> float:
    return TITLE_HEIGHT + LABEL_HEIGHT * bool(caption_of(variable))


def has_rows(variable: Variable) -> bool:
    return 0 < len(variable.states) <= MOST_ROWS


@lru_cache(maxsize=1 << 12)
def card_size(variable: Variable) -> sizes.Size:
    states = variable.states if has_rows(variable) else ()
    wanted = max(
        sizes.text_width(sizes.shown(variable.name), TITLE_FONT),
        sizes.text_width(caption_of(variable), sizes.CHIP_FONT),
        *(sizes.text_width(state, STATE_FONT) + FIGURE_WIDTH for state in states),
    )
    body = len(states) * ROW_HEIGHT or sizes.HISTOGRAM_HEIGHT + PADDING
    width = min(max(round(wanted) + 4 * PADDING, _NARROWEST), _WIDEST)
    return width, heading_height(variable) + body + PADDING


def state_on_card(variable: Variable, state: str) -> str:
    room = card_size(variable)[0] - 3 * PADDING - FIGURE_WIDTH
    return sizes.clipped(state, room, STATE_FONT, variable.states)


def card_box(variable: Variable, room: Point = _ROOM_FOR_ARROWS) -> Margins:
    """With room for an arrow between it and the next."""
    (width, height), (across, down) = card_size(variable), room
    return centred((width + 2 * across, height + 2 * down))


def network_diagram(model: Model) -> Diagram:
    index = {name: node for node, name in enumerate(model.sizes)}
    edges = {
        frozenset(tie[:2]): (index[tie.one], index[tie.other], NO_CHIP, float(tie.is_arrow))
        for tie in ties_of(model)
    }
    boxes = [centred(card_size(variable)) for variable in model.variables]
    return Diagram.of(boxes, list(edges.values()), [False] * len(boxes))


def arrange_cards(model: Model) -> dict[str, Point]:
    """Fresh positions."""
    diagram = network_diagram(model)
    if not (len(diagram) in _PACKED and diagram.directed):
        return dict(zip(model.sizes, arranged(diagram), strict=True))
    from sepset_editor.layout.packing import packed

    return dict(zip(model.sizes, as_points(packed(diagram)), strict=True))


def cards_at(model: Model, points: Mapping[str, Point]) -> dict[str, Point]:
    """A file's own distinct points, scaled so that the cards are apart.

    If they would be too small to read, and need not be, the arrangement is squeezed together.
    """
    diagram = Diagram.of([card_box(model.variable(name)) for name in points], [], [])
    placed = rescaled(diagram.boxes, np.reshape(list(points.values()), (-1, 2)))
    if len(points) in _PACKED and (zoom := _zoom(diagram, placed)) < _READABLE:
        tight = Diagram.of([card_box(model.variable(name), _LEAST_ROOM) for name in points], [], [])
        squeezed = max(_squeezings(tight, placed), key=partial(_zoom, tight))
        placed = squeezed if _zoom(diagram, squeezed) > 1.2 * zoom else placed
    return dict(zip(points, as_points(placed), strict=True))


def _squeezings(diagram: Diagram, points: Array) -> Iterator[Array]:
    """Each one moves more of the crowded cards into the gaps."""
    for _ in range(_SQUEEZES):
        points = separate(diagram, points * SCREEN / diagram.bounds(points)[1] / (_READABLE + 0.05))
        yield points.round()


def cards_after(model: Model, variables: Mapping[str, Point]) -> dict[str, Point]:
    """The factor graph's arrangement, closed up, unless a fresh one would be easier to read."""
    if len(variables) < 2:
        return dict(variables)
    diagram = Diagram.of(list(map(card_box, model.variables)), [], [])
    points = np.array([variables[name] for name in model.sizes]) * (1, FLATTENING)
    if len({*variables.values()}) < len(variables) or _is_strung_out(model, points):
        return arrange_cards(model)
    placed = rescaled(diagram.boxes, points)
    if _zoom(diagram, placed) < _READABLE:
        if len(diagram) < _PACKED.stop and network_diagram(model).directed:
            return arrange_cards(model)
        placed = rescaled(diagram.boxes, points / 10)
    return dict(zip(model.sizes, as_points(placed.round()), strict=True))


def _is_strung_out(model: Model, points: Array) -> bool:
    """A code's bits stand in a row, along which all of their lines would run together."""
    if np.ptp(points, axis=0).min() or len(points) >= _PACKED.stop:
        return False
    return sum(1 for _ in ties_of(model)) > 1.5 * len(points)


def _zoom(diagram: Diagram, points: Array) -> float:
    return float((SCREEN / diagram.bounds(points)[1]).min())


def alongside(
    placed: Mapping[str, Point],
    guide: Mapping[str, Point],
    boxes: Mapping[str, Margins],
    space: Space,
    stretch: float,
) -> dict[str, Point]:
    """Places for new variables, by where each is beside its nearest old one in another drawing."""
    old = [name for name in placed if name in guide]
    points, new = np.array([guide[name] for name in old]).reshape(-1, 2), {}
    for name, box in boxes.items():
        anchor = old and old[np.abs(points - guide[name]).sum(axis=1).argmin()]
        (x, y), (u, v) = (placed[anchor], guide[anchor]) if anchor else ((0, 0), (0, 0))
        wish = round(x + guide[name][0] - u), round(y + (guide[name][1] - v) * stretch)
        new[name] = space.settle(box, wish)
    return new
