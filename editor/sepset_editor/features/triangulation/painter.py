"""The variables' graph as elimination changes it, and then the junction tree as it forms."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import TypeAlias

import numpy as np

from sepset.builders.elimination import Elimination
from sepset.explain.notation import written
from sepset.model import Array, Observation
from sepset.model.variable import is_known
from sepset_editor.canvas.graph import key_of
from sepset_editor.canvas.highlights import halo, lit, stroke
from sepset_editor.canvas.marks import Arrow, Box, Layer, Line, Mark, Text, badge, sepset_chip
from sepset_editor.canvas.painters import painter
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.drawing import Drawing, Place
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session
from sepset_editor.layout import sizes

from .commands import STAGE, Progression, diagram_of, passages_of, progress_of, stage_drawing

Pair: TypeAlias = tuple[str, str]
Route: TypeAlias = Callable[[str, str], Sequence[Place]]

_CLEARANCE = 8
_BULGES = (0.2, -0.2, 0.34, -0.34)
_ARC_PIECES = 10
_MOST_FORESEEN = 200


@painter(10, stage=STAGE)
def triangulation(session: Session) -> Sequence[Mark]:
    drawing, progress = stage_drawing(session), progress_of(session)
    if progress.joined is None:
        marks = _variables_graph(drawing, progress, session.model.evidence)
        return [*marks, *diagram.marks] if (diagram := diagram_of(drawing, progress)) else marks
    return _forming_tree(drawing, progress, progress.joined)


@painter(20, stage=STAGE, passing=True)
def foresight(session: Session) -> Sequence[Mark]:
    """The clique and the fill edges that eliminating the variable pointed at would make."""
    item, around = session.view.hover, progress_of(session).graph.neighbours
    if item is None or item.kind not in ("variable", "eliminable") or item.name not in around:
        return ()
    drawing, near = stage_drawing(session), sorted(around[item.name])
    fill = [(one, other) for one, other in combinations(near, 2) if other not in around[one]]
    marks: list[Mark] = [
        halo(drawing, _node(drawing, name), Ink.ACCENT_GLOW) for name in (item.name, *near)
    ]
    for pair in fill[:_MOST_FORESEEN]:
        marks += _edge(drawing, pair, Layer.DASHED, Ink.ACCENT)
    words = f"Fills {len(fill):,}" if fill else "No fill"
    above = drawing.at(_node(drawing, item.name)).shifted(0, -sizes.VARIABLE_DIAMETER / 2 - 20)
    return marks + badge(above, words, Ink.ACCENT, Ink.ON_ACCENT)


def _node(drawing: Drawing, variable: str) -> int:
    return drawing.board.index[Item("variable", variable)]


@memo
def _variables_graph(
    drawing: Drawing, progress: Progression, evidence: Mapping[str, Observation]
) -> list[Mark]:
    """What has been eliminated fades, until all of it has and the whole result shows."""
    state, left = progress.triangulation, progress.graph.neighbours
    styles: Mapping[Pair, tuple[Layer, Ink]] = {
        **dict.fromkeys(state.edges, (Layer.EDGE, Ink.SOLID)),
        **dict.fromkeys(state.moral_edges, (Layer.DASHED, Ink.LINE)),
        **dict.fromkeys(state.fill_edges, (Layer.STRONG, Ink.ACCENT)),
    }
    marks: list[Mark] = []
    for pair, (layer, ink) in styles.items():
        if left and not (pair[0] in left and pair[1] in left):
            ink = Ink.ACCENT_GLOW if ink == Ink.ACCENT else Ink.BORDER
        marks += _edge(drawing, pair, layer, ink)
    turns = {name: turn for turn, name in enumerate(progress.order, 1)}
    for name in state.model.sizes:
        if name in state.known and is_known(seen := evidence[name]):
            value = sizes.shown(written(seen), state.model.variable(name).states)
            marks += _variable(drawing, name, f"= {value}", is_gone=True)
        elif name in turns:
            marks += _variable(drawing, name, str(turns[name]), is_gone=True)
        else:
            note = "query" if name in state.query else "next" * (name == progress.upcoming)
            marks += _variable(drawing, name, note, is_gone=False)
    return marks + (_clique(drawing, state.steps[-1]) if state.steps and left else [])


def _variable(drawing: Drawing, name: str, note: str, *, is_gone: bool) -> Iterator[Mark]:
    node = _node(drawing, name)
    at, (width, height) = drawing.at(node), drawing.board.sizes[node]
    if is_gone:
        yield Box(Layer.PILL, at, width, height, Ink.SUNKEN, Ink.LINE)
    else:
        target = key_of(Item("eliminable", name))
        yield Box(Layer.PILL, at, width, height, Ink.SURFACE, Ink.SOLID, target)
    yield Text(
        Layer.NAME, at, sizes.shown(name, drawing.board.names), Ink.MUTED if is_gone else Ink.TEXT
    )
    if note:
        inks = (Ink.SUNKEN, Ink.MUTED) if is_gone else (Ink.ACCENT_SOFT, Ink.ACCENT)
        yield from badge(at.shifted(0, height / 2 + 14), note, *inks)


def _clique(drawing: Drawing, step: Elimination) -> list[Mark]:
    return [halo(drawing, _node(drawing, name), Ink.CAUTION_GLOW) for name in step.clique]


def _edge(drawing: Drawing, pair: Pair, layer: Layer, ink: Ink) -> list[Mark]:
    route = _router(drawing)(*sorted(pair))
    return [Line(layer, start, end, ink) for start, end in pairwise(route)]


@memo
def _router(drawing: Drawing) -> Route:
    """The variables stand as in the factor graph, so an edge may have to bend round some."""
    centres = np.array([drawing.points[node] for node in drawing.nodes])
    reach = np.array([drawing.board.sizes[node] for node in drawing.nodes]) / 2 + _CLEARANCE
    shares = np.linspace(0, 1, 4 * _ARC_PIECES + 1)[:, None]

    def obstacles(path: Array, ends: list[int]) -> int:
        near = ((centres + reach > path.min(0)) & (centres - reach < path.max(0))).all(axis=1)
        near[ends] = False
        return int((np.abs(path[:, None] - centres[near]) < reach[near]).all(2).any(0).sum())

    @cache
    def route(one: str, other: str) -> Sequence[Place]:
        ends = [_node(drawing, one), _node(drawing, other)]
        start, end = centres[ends]
        line = start + shares * (end - start)
        path = line[[0, -1]]
        if obstacles(line, ends):
            across = (end - start)[::-1] * (1, -1) * math.copysign(1, end[0] - start[0])
            arcs = (line + bulge * 4 * shares * (1 - shares) * across for bulge in _BULGES)
            path = min(arcs, key=lambda arc: obstacles(arc, ends))[::4]
        return [Place(x, y) for x, y in path.tolist()]

    return route


@memo
def _forming_tree(drawing: Drawing, progress: Progression, joined: int) -> list[Mark]:
    """Each edge runs from a child to its parent, and carries the table of one step."""
    board, marks = drawing.board, list[Mark]()
    steps = {p.source: number for number, p in enumerate(passages_of(progress), 1) if p.target}
    for link in board.links[:joined]:
        at, angle = drawing.after(link.one, link.other, drawing.length(link.one, link.other) / 2)
        width, height = sizes.sepset_size(link.sepset)
        aside = (
            at.shifted(0, -height) if abs(math.cos(angle)) > 0.7 else at.shifted(width / 2 + 14, 0)
        )
        marks += [
            Arrow(Layer.ARROW, *drawing.arrowhead(link.one, link.other), Ink.ACCENT, Ink.ACCENT),
            Text(Layer.NAME, aside, f"τ{steps[board.items[link.one].name]}", Ink.ACCENT),
            *stroke(drawing, link.one, link.other, Ink.LINE, Layer.EDGE),
            *sepset_chip(at, link.sepset, board.names),
        ]
    for node, cluster in enumerate(board.clusters):
        at, (width, _) = drawing.at(node), board.sizes[node]
        marks += [
            Box(Layer.ROUND, at, width, sizes.CLUSTER_HEIGHT, Ink.SURFACE, Ink.SOLID),
            Text(Layer.NAME, at, sizes.cluster_label(cluster, board.names)),
        ]
    return marks + lit(drawing, (), board.links[joined - 1 : joined], Ink.CAUTION_GLOW)
