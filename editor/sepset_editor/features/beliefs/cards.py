"""The belief beside each variable: a bar per state, a histogram, or a curve."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from htpy import Node

from sepset.model import Likelihood, Normal, Observation, Variable
from sepset_editor.canvas.graph import key_of
from sepset_editor.canvas.marks import Box, Layer, Line, Mark, Text, leader, magnified
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import DETAIL_SCALE, Place, Sight
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.placing import Placing
from sepset_editor.core.session import Session
from sepset_editor.core.spots import Spot
from sepset_editor.features.debugger import (
    QUALIFIED,
    Belief,
    Readout,
    ShownMarginal,
    started_reading,
)
from sepset_editor.layout import sizes
from sepset_editor.layout.cards import has_rows, state_on_card
from sepset_editor.layout.sizes import BELIEF_ROW, BELIEF_WIDTH
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import canvas_tip
from sepset_editor.widgets.slots import fills

from .rows import weights_of
from .what_if import changes, former_reading

_PLOT_HEIGHT = sizes.HISTOGRAM_HEIGHT - BELIEF_ROW
_MOST_COLUMNS = 28
_BELL = [(z, math.exp(-z * z / 2)) for z in (-3, -2, -1.4, -0.7, -0.3, 0, 0.3, 0.7, 1.4, 2, 3)]


class BeliefCard(NamedTuple):
    """All that a variable's card shows. `former` is the belief before the last edit."""

    variable: Variable
    seen: Observation | None
    belief: Belief | None
    former: ShownMarginal = None
    width: float = BELIEF_WIDTH

    @property
    def shares(self) -> Sequence[float]:
        if self.belief and self.belief.marginal:
            return self.belief.marginal
        return [float(state == self.seen) for state in self.variable.states]

    @property
    def is_firm(self) -> bool:
        return self.belief is not None and self.belief.standing != "partial"

    @property
    def ink(self) -> Ink:
        return Ink.TEXT if self.is_firm else Ink.MUTED


@fills("overlay", 60)
def state_tip(session: Session) -> Node:
    item = session.view.hover
    if item is None or item.kind != "state" or not session.sight.nodes:
        return None
    node = session.board.index.get(Item("variable", item.name))
    if node is None:
        return None
    variable, (x, y) = session.model.variables[node], session.drawing.points[node]
    below = y + session.board.sizes[node][1] / 2
    if spot := session.placing.companions.get(node):
        x, below = spot.at.x, spot.box.bottom
    elif has_rows(variable) and item.other == state_on_card(variable, item.other):
        # In the network it would hide other cards, so it is only for what a card can't spell out.
        return None
    verb = "Clear" if session.model.evidence.get(item.name) == item.other else "Observe"
    return canvas_tip(session, x, below, f"{verb} {item.other}")


def shows_beliefs(session: Session) -> bool:
    view = session.view
    return view.beliefs and session.board.shows_variables and view.viewport.scale >= DETAIL_SCALE


@painter(30)
def beliefs(session: Session) -> Sequence[Mark]:
    if not shows_beliefs(session):
        return ()
    variables, evidence = session.model.variables, session.model.evidence
    reading, before = started_reading(session), former_reading(session)
    return _beliefs(session.placing, session.sight, variables, evidence, reading, before)


@memo
def _beliefs(
    placing: Placing,
    sight: Sight,
    variables: Sequence[Variable],
    evidence: Mapping[str, Observation],
    reading: Readout | None,
    before: Readout | None,
) -> list[Mark]:
    nodes = [node for node in sight.nodes if node < len(variables)]
    names = [variables[node].name for node in nodes]
    found = dict(zip(names, reading.beliefs(names), strict=True)) if reading else {}
    former = changes(reading, before, names) if reading else {}
    axis = common_axis([b.marginal for b in found.values() if isinstance(b.marginal, Normal)])
    marks: list[Mark] = []
    for node, name in zip(nodes, names, strict=True):
        variable, spot = variables[node], placing.companions[node]
        width = sizes.belief_width(variable)
        card = BeliefCard(variable, evidence.get(name), found.get(name), former.get(name), width)
        own = _belief(spot, placing.zoom, card, axis if variable.continuous else (0, 0))
        marks += [*own, leader(placing.drawing.at(node), spot.at)] if own else ()
    return marks


def common_axis(normals: Sequence[Normal]) -> tuple[float, float]:
    """Curves share an axis, so that they can be compared. It moves seldom, and by whole notches."""
    low = min((mean - 3 * math.sqrt(variance) for mean, variance in normals), default=0)
    high = max((mean + 3 * math.sqrt(variance) for mean, variance in normals), default=0)
    if not 0 < high - low < math.inf:
        return low - 1, low + 1
    notch = 2.0 ** math.floor(math.log2(high - low) - 1)
    return math.floor(low / notch) * notch, math.ceil(high / notch) * notch


@lru_cache(maxsize=1 << 10)
def _belief(spot: Spot, zoom: float, card: BeliefCard, axis: tuple[float, float]) -> list[Mark]:
    height = sizes.belief_height(card.variable)
    top = spot.at.shifted(0, -height / 2)
    is_brief = 0 < len(card.variable.states) <= sizes.MOST_BELIEF_ROWS
    marks = list(_rows(top, card)) if is_brief else belief_plot(top, card, axis)
    captions = [m.text for m in marks if isinstance(m, Text) and m.align == "center"]
    width = max([card.width, *(sizes.text_width(c, sizes.CHIP_FONT) + 4 for c in captions)])
    outline = Ink.ACCENT if card.former else Ink.BORDER
    patch = Box(Layer.CHIP, spot.at, width + 4, height + 4, Ink.SURFACE, outline)
    return magnified([patch, *marks], spot.at, zoom) if marks else []


def belief_plot(top: Place, card: BeliefCard, axis: tuple[float, float]) -> list[Mark]:
    """A curve on that axis, or else a histogram."""
    return list(_curve(top, card, axis) if card.variable.continuous else _histogram(top, card))


def figure_beside(card: BeliefCard, row: int) -> str:
    """A state's probability, with what that is worth, or else what the evidence says of it."""
    variable, seen, belief, *_ = card
    if belief and belief.standing != "observed":
        # No later message, and no loop, can make a zero wrong.
        share = card.shares[row]
        return QUALIFIED[belief.standing if share else "exact"].format(figures.probability(share))
    weight = weights_of(variable, seen)[row]
    if isinstance(seen, Likelihood):
        return f"× {weight:.3g}"
    return "✓" if variable.states[row] == seen else "" if weight else "✕"


def _rows(top: Place, card: BeliefCard) -> Iterator[Mark]:
    variable, seen, belief, former, full = card
    fill = Ink.BORDER if belief and not card.is_firm else Ink.ACCENT_GLOW
    for row, (state, share) in enumerate(zip(variable.states, card.shares, strict=True)):
        at = top.shifted(0, (row + 0.5) * BELIEF_ROW)
        left, figure = at.shifted(-full / 2, 0), figure_beside(card, row)
        target, width = key_of(Item("state", variable.name, state)), share * full
        yield Box(Layer.BAR, at, full, BELIEF_ROW, Ink.NONE, Ink.NONE, target)
        if belief is None:
            # An empty gauge, which the run will fill.
            yield Box(Layer.BAR, at, full, BELIEF_ROW - 2, Ink.SUNKEN)
            figure = "?" if seen is None else figure
        yield Box(Layer.BAR, left.shifted(width / 2, 0), width, BELIEF_ROW - 2, fill)
        if former:
            was = former[row] * full
            yield Box(Layer.BAR, left.shifted(was / 2, BELIEF_ROW / 2 - 1), was, 1, Ink.SOLID)
        room = full - 8 - sizes.text_width(figure, sizes.CHIP_FONT)
        words = sizes.clipped(state, room, sizes.CHIP_FONT, variable.states)
        yield Text(Layer.SMALL, left.shifted(3, 0.5), words, card.ink, "left", literal=True)
        if figure:
            yield Text(Layer.SMALL, left.shifted(full - 3, 0.5), figure, card.ink, "right")


def _histogram(top: Place, card: BeliefCard) -> Iterator[Mark]:
    """With too many states for a column each, a column is the tallest of a run of them."""
    variable, belief = card.variable, card.belief
    shares, states = card.shares, variable.states
    run, peak = math.ceil(len(states) / _MOST_COLUMNS), max(shares)
    width = card.width / math.ceil(len(states) / run)
    solid = Ink.ACCENT if card.is_firm else Ink.LINE
    for first in range(0, len(states), run):
        at = top.shifted((first / run + 0.5) * width - card.width / 2, _PLOT_HEIGHT / 2)
        height = max(max(shares[first : first + run]) / (peak or 1) * _PLOT_HEIGHT, 1)
        if run == 1:
            target = key_of(Item("state", variable.name, states[first]))
            yield Box(Layer.BAR, at, width, _PLOT_HEIGHT + 4, Ink.NONE, Ink.NONE, target)
        yield Box(Layer.BAR, at.shifted(0, (_PLOT_HEIGHT - height) / 2), width - 1, height, solid)
    best = sizes.clipped(states[shares.index(peak)], card.width - 52, sizes.CHIP_FONT, states)
    if belief and belief.standing in QUALIFIED:
        caption = f"{best} {QUALIFIED[belief.standing].format(figures.probability(peak))}"
    else:
        caption = f"{best} ✓" if peak else "all 0" if belief else f"{len(states):,} states"
    yield _caption(top, caption, card)


def _curve(top: Place, card: BeliefCard, axis: tuple[float, float]) -> Iterator[Mark]:
    _, seen, belief, former, width = card
    low, high = axis

    def point(value: float, height: float) -> Place:
        across = (min(max((value - low) / (high - low or 1), 0), 1) - 0.5) * width
        return top.shifted(across, _PLOT_HEIGHT - height * (_PLOT_HEIGHT - 1))

    if belief is None:
        if isinstance(seen, int | float):
            text = f"{figures.mean(Normal(seen, 0))} ✓"
            yield Text(Layer.SMALL, top.shifted(0, _PLOT_HEIGHT), text)
        return
    yield Line(Layer.CURVE, point(low, 0), point(high, 0), Ink.BORDER)
    for normal, ink in ((former, Ink.LINE), (belief.marginal, Ink.ACCENT)):
        if isinstance(normal, Normal):
            bell = [point(normal.mean + z * math.sqrt(normal.variance), y) for z, y in _BELL]
            yield from (Line(Layer.CURVE, start, end, ink) for start, end in pairwise(bell))
    if isinstance(belief.marginal, Normal):
        form = QUALIFIED.get(belief.standing, "{} ✓")
        yield _caption(top, form.format(figures.spread(belief.marginal, 2)), card)
    else:
        yield Line(Layer.CURVE, point(low, 0.4), point(high, 0.4), Ink.LINE)
        yield _caption(top, "improper" if card.is_firm else "(improper)", card)


def _caption(top: Place, text: str, card: BeliefCard) -> Text:
    below = top.shifted(0, _PLOT_HEIGHT + BELIEF_ROW / 2 + 1.5)
    return Text(Layer.SMALL, below, text, card.ink, literal=True)
