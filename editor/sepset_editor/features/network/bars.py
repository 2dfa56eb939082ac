"""Each card's belief, which follows every edit with no run."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from sepset.model import Model, Normal, Variable
from sepset_editor.canvas.graph import key_of
from sepset_editor.canvas.marks import Box, Layer, Line, Mark, Text
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.board import NETWORK
from sepset_editor.core.commands import reaction
from sepset_editor.core.drawing import Drawing, Place
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.core.viewport import Viewport
from sepset_editor.features.beliefs import (
    Answer,
    BeliefCard,
    answer_at_once,
    belief_plot,
    common_axis,
    figure_beside,
    request_answer,
)
from sepset_editor.features.debugger import Belief, ShownMarginal
from sepset_editor.layout import cards
from sepset_editor.layout.cards import PADDING, ROW_HEIGHT

_LEAST_SCALE, _MOST_CARDS = 0.15, 250
"""From afar, bars still show what a click did, though their words can't be read."""


class _Last(NamedTuple):
    """The last answer. Its bars stay, grey and without figures, until the next one comes."""

    answer: Answer = Answer()


@reaction
def answer_every_edit(session: Session) -> None:
    if session.view.tab == NETWORK and session.model.variables:
        request_answer(session)
        if (answer := answer_at_once(session)).result:
            session.keep(_Last(answer))


@painter(30)
def states(session: Session) -> Sequence[Mark]:
    """Apart from the bars, since no evidence changes these."""
    if session.view.tab != NETWORK:
        return ()
    return _states(session.drawing, session.sight.nodes, session.model.variables)


@memo
def _states(drawing: Drawing, nodes: Sequence[int], variables: Sequence[Variable]) -> list[Mark]:
    marks: list[Mark] = []
    for node in nodes:
        variable, width = variables[node], drawing.board.sizes[node][0]
        for state, at in _rows(drawing.at(node), variable):
            target = key_of(Item("state", variable.name, state))
            words = cards.state_on_card(variable, state)
            left = at.shifted(2 * PADDING - width / 2, 0.5)
            marks += [
                Box(Layer.CHIP, at, width - 2 * PADDING, ROW_HEIGHT, Ink.NONE, Ink.NONE, target),
                Text(Layer.NOTE, left, words, Ink.TEXT, "left", literal=True),
            ]
    return marks


@painter(30)
def bars(session: Session) -> Sequence[Mark]:
    if session.view.tab != NETWORK:
        return ()
    drawing, legible = session.drawing, session.sight.nodes
    nodes = legible or _from_afar(drawing, session.view.viewport)
    answer, last = answer_at_once(session), session.part(_Last).answer
    stale = {} if answer.result or answer.refusal else last.marginals
    return _bars(drawing, nodes, bool(legible), session.model, answer, stale)


@memo
def _from_afar(drawing: Drawing, viewport: Viewport) -> Sequence[int]:
    nodes = drawing.within(viewport.bounds(100)).nodes if viewport.scale >= _LEAST_SCALE else ()
    return nodes if len(nodes) <= _MOST_CARDS else ()


@memo
def _bars(
    drawing: Drawing,
    nodes: Sequence[int],
    legible: bool,
    model: Model,
    answer: Answer,
    stale: Mapping[str, ShownMarginal],
) -> list[Mark]:
    shown: dict[int, BeliefCard] = {}
    for node in nodes:
        variable, width = model.variables[node], drawing.board.sizes[node][0] - 2 * PADDING
        name, old = variable.name, stale.get(variable.name)
        belief = answer.belief(model, name)
        if old and len(old) == len(variable.states) and not isinstance(old, Normal):
            belief = Belief(old, "partial")
        shown[node] = BeliefCard(variable, model.evidence.get(name), belief, width=width)
    marginals = (card.belief and card.belief.marginal for card in shown.values())
    axis = common_axis([marginal for marginal in marginals if isinstance(marginal, Normal)])
    return [
        mark
        for node, card in shown.items()
        for mark in _belief(drawing.at(node), card, axis, legible)
    ]


@lru_cache(maxsize=1 << 10)
def _belief(at: Place, card: BeliefCard, axis: tuple[float, float], legible: bool) -> list[Mark]:
    """The only partial belief here is a stale one."""
    variable, is_stale = card.variable, bool(card.belief) and not card.is_firm
    if not cards.has_rows(variable):
        inset = card._replace(width=card.width - 2 * PADDING)
        marks = belief_plot(_body(at, variable).shifted(0, 2), inset, axis)
        return [m for m in marks if isinstance(m, Box | Line) or (legible and not is_stale)]
    fill, marks = Ink.BORDER if is_stale else Ink.ACCENT_GLOW, []
    told = card._replace(belief=None) if is_stale else card
    for row, ((_, middle), share) in enumerate(zip(_rows(at, variable), card.shares, strict=True)):
        bar = middle.shifted((share - 1) * card.width / 2, 0)
        marks.append(Box(Layer.BAR, bar, share * card.width, ROW_HEIGHT - 2, fill))
        if legible and (figure := figure_beside(told, row).removeprefix("= ")):
            right = middle.shifted(card.width / 2 - PADDING, 0.5)
            marks.append(Text(Layer.FIGURE, right, figure, Ink.TEXT, "right", literal=True))
    return marks


def _body(centre: Place, variable: Variable) -> Place:
    return centre.shifted(0, cards.heading_height(variable) - cards.card_size(variable)[1] / 2)


@lru_cache(maxsize=1 << 10)
def _rows(centre: Place, variable: Variable) -> list[tuple[str, Place]]:
    top, listed = _body(centre, variable), variable.states if cards.has_rows(variable) else ()
    return [(state, top.shifted(0, (row + 0.5) * ROW_HEIGHT)) for row, state in enumerate(listed)]
