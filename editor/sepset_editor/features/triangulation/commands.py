"""Triangulation, step by step: the variables are eliminated, and then the cliques are joined."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from sepset import ClusterGraph
from sepset.builders.elimination import HEURISTICS, InteractionGraph
from sepset.explain.elimination import Passage, passages, put_into_tables
from sepset.triangulation import Triangulation
from sepset_editor import layout
from sepset_editor.core.board import Structure, board_for, structure_of
from sepset_editor.core.bookmark import REMEMBERED
from sepset_editor.core.changes import Change, is_gone
from sepset_editor.core.commands import command, needs_variables, on_click, reaction
from sepset_editor.core.drawing import Drawing
from sepset_editor.core.items import Item
from sepset_editor.core.memo import memo
from sepset_editor.core.scene import IN_SCENES, ScenePart
from sepset_editor.core.session import Session
from sepset_editor.core.stages import Framed, keep_framed
from sepset_editor.core.viewport import Bounds
from sepset_editor.edits.recipes import BuildRecipe
from sepset_editor.features.building import build
from sepset_editor.layout.extend import as_points
from sepset_editor.layout.spreading import spread
from sepset_editor.widgets.stepper import Move

from .passages import MOST_DRAWN, PassageDiagram, passage_diagram

STAGE = "triangulation"
_MOST_VARIABLES = 300
_ELBOW_ROOM = (14, 26)
_TIGHTEST = 0.4


class Timeline(NamedTuple):
    """The `order` chosen so far, of which Back keeps the future.

    The `cursor` counts eliminations, then one step to show the cliques, then the tree's edges.
    While it is `underway`, it comes back with the factor graph's tab. The `query` goes last.
    """

    order: tuple[str, ...] = ()
    cursor: int = 0
    heuristic: str = "min-fill"
    underway: bool = False
    query: tuple[str, ...] = ()
    reduce_first: bool = True

    def after(self, change: Change) -> "Timeline":
        order, query = (tuple(map(change.variable, names)) for names in (self.order, self.query))
        return self._replace(order=order, query=query)


class Progression(NamedTuple):
    """The triangulation at the cursor. `graph` is what is left, and must not be changed.

    `tree` is set once every variable has gone, and `joined` counts its edges once it shows.
    """

    triangulation: Triangulation
    graph: InteractionGraph
    upcoming: str | None
    tree: ClusterGraph | None
    joined: int | None

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(step.variable for step in self.triangulation.steps)

    @property
    def position(self) -> int:
        return len(self.triangulation.steps) + (0 if self.joined is None else self.joined + 1)

    @property
    def eliminable(self) -> list[str]:
        """The query waits until all else has gone."""
        left = self.graph.neighbours
        return [name for name in left if name not in self.triangulation.query] or list(left)

    @property
    def answered_at(self) -> int | None:
        """The number of steps that leave only the query, once they have been taken."""
        state = self.triangulation
        needed = len(state.model.sizes) - len(state.known) - len(state.query)
        return needed if len(state.steps) >= needed else None

    @property
    def finished(self) -> bool:
        return self.tree is not None and self.joined == len(self.tree.edges)


def progress_of(session: Session) -> Progression:
    timeline, model = session.part(Timeline), session.model
    known = frozenset(put_into_tables(model, reduce_first=timeline.reduce_first))
    return _progress(structure_of(model), known, timeline)


@memo
def _progress(structure: Structure, known: frozenset[str], timeline: Timeline) -> Progression:
    """Variables since removed or observed are passed over, as is a query that comes too soon."""
    model, (order, cursor, heuristic, *_) = structure.model, timeline
    query = frozenset(timeline.query).intersection(model.sizes) - known
    start = Triangulation(model, known=known, query=query)
    graph = start.graph(heuristic)

    def can_go(name: str) -> bool:
        return name in graph.neighbours and (name not in query or graph.neighbours.keys() <= query)

    steps = [graph.eliminate(name) for name in order[:cursor] if can_go(name)]
    triangulation = replace(start, steps=tuple(steps))
    if graph.neighbours:
        planned = filter(can_go, order[cursor:])
        return Progression(triangulation, graph, next(planned, graph.best()), None, None)
    tree = triangulation.junction_tree()
    joined = min(cursor - len(order) - 1, len(tree.edges)) if cursor > len(order) else None
    return Progression(triangulation, graph, None, tree, joined)


def stage_drawing(session: Session) -> Drawing:
    progress = progress_of(session)
    if progress.tree is None or progress.joined is None:
        return _variables_drawing(session.drawing)
    return _tree_drawing(structure_of(session.model), progress.tree)


@memo
def _variables_drawing(drawing: Drawing) -> Drawing:
    """The factor graph's arrangement, closed up now that it has no factors or beliefs."""
    board, points = drawing.board, np.array(drawing.points)
    count = sum(item.kind == "variable" for item in board.items)
    reach = np.array(board.sizes[:count]) / 2 + _ELBOW_ROOM
    scale = spread(np.hstack([-reach, reach]), points[:count], _TIGHTEST)
    return Drawing(board, as_points(points if scale is None else points * scale), range(count), ())


@memo
def _tree_drawing(structure: Structure, tree: ClusterGraph) -> Drawing:
    board = board_for(replace(structure.model, graphs=(tree,)), tree.name)
    points = list(layout.arrange_graph(tree).values())
    return Drawing(board, points, range(len(points)), board.links)


@memo
def passages_of(progress: Progression) -> list[Passage]:
    return passages(progress.triangulation)


@memo
def diagram_of(drawing: Drawing, progress: Progression) -> PassageDiagram | None:
    """From when a query has been answered, until the junction tree takes its place."""
    state, box = progress.triangulation, drawing.bounds(drawing.nodes)
    is_due = state.query and progress.answered_at is not None and progress.joined is None
    if not (box and is_due and 0 < len(state.steps) <= MOST_DRAWN):
        return None
    return passage_diagram(passages_of(progress), box)


def _set(session: Session, **changes: Any) -> None:
    session.keep(session.part(Timeline)._replace(**changes))


def _needs_small_model(session: Session) -> str | None:
    if len(session.model.variables) > _MOST_VARIABLES:
        return f"This is for up to {_MOST_VARIABLES} variables. Build the junction tree instead."
    return needs_variables(session)


@command(
    "triangulate",
    "Triangulate step by step",
    menu="Build",
    order=16,
    icon="triangle",
    blocked=_needs_small_model,
)
def triangulate(session: Session) -> None:
    """Go on from wherever it was left. Reset starts again."""
    session.open_tab(None)
    session.show(stage=STAGE, dock="Problems")
    _set(session, underway=True)
    session.fit()


@command("leave-triangulation")
def leave(session: Session) -> None:
    session.show(stage="")
    _set(session, underway=False)


def _written(timeline: Timeline) -> object:
    if timeline == Timeline():
        return None
    order = [name for name in timeline.order if not is_gone(name)]
    cursor = timeline.cursor - sum(map(is_gone, timeline.order[: timeline.cursor]))
    query = [name for name in timeline.query if not is_gone(name)]
    return {**timeline._asdict(), "order": order, "cursor": cursor, "query": query}


def _read(value: object) -> Timeline:
    match value:
        case {"order": [*names], "cursor": int(cursor), "heuristic": str(heuristic), **rest}:
            underway, reduce_first = (
                rest.get("underway") is True,
                rest.get("reduce_first") is not False,
            )
            if heuristic in HEURISTICS and cursor >= 0:
                query = _names(rest.get("query"))
                return Timeline(_names(names), cursor, heuristic, underway, query, reduce_first)
    return Timeline()


def _names(value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list | tuple) else ()
    return tuple(dict.fromkeys(name for name in names if isinstance(name, str)))


IN_SCENES[STAGE] = ScenePart(Timeline, _written, _read, cursor="cursor")
REMEMBERED[STAGE] = IN_SCENES[STAGE].remembered()


def _follow_the_tab(session: Session) -> None:
    """A stage that went with a change of tab comes back. One that went otherwise was left."""
    view = session.view
    if session.part(Timeline).underway and session.board.shows_variables and view.stage != STAGE:
        was_showing = session.part(Framed).stage == STAGE
        (leave if was_showing else triangulate)(session)


@reaction
def keep_the_stage(session: Session) -> None:
    _follow_the_tab(session)
    if session.view.stage == STAGE and _needs_small_model(session):
        leave(session)
    keep_framed(session, STAGE, _subject)


def _subject(session: Session) -> tuple[object, Bounds | None]:
    drawing = stage_drawing(session)
    if diagram := diagram_of(drawing, progress_of(session)):
        return diagram, diagram.bounds
    return drawing.board, drawing.bounds(drawing.nodes)


def _whole_order(session: Session) -> tuple[str, ...]:
    """What has been eliminated, and then what had been before going back."""
    progress, timeline = progress_of(session), session.part(Timeline)
    future = timeline.order[timeline.cursor :]
    return (*progress.order, *(name for name in future if name in progress.graph.neighbours))


@command("eliminate")
def eliminate(session: Session, variable: str) -> None:
    """Any choice but the one made before replaces the future."""
    progress, order = progress_of(session), _whole_order(session)
    if variable in progress.eliminable:
        done = (*progress.order, variable)
        _set(session, order=order if order[: len(done)] == done else done, cursor=len(done))
    elif variable in progress.graph.neighbours:
        session.tell(f"{variable} is in the query, so it goes last.")


@command("set-query")
def set_query(session: Session, variables: Sequence[str]) -> None:
    """The steps taken so far stand, up to the first that took one of these away."""
    query = tuple(dict.fromkeys(session.model.variable(name).name for name in variables))
    kept = tuple(takewhile(lambda name: name not in query, progress_of(session).order))
    _set(session, query=query, order=kept, cursor=len(kept))


@command("add-to-query")
def add_to_query(session: Session, variable: str) -> None:
    if variable:
        set_query(session, [*progress_of(session).triangulation.query, variable])


@command("reduce-first")
def reduce_first(session: Session, wanted: bool) -> None:
    _set(session, reduce_first=wanted)


@command("seek-triangulation")
def seek(session: Session, position: int) -> None:
    _set(session, order=_whole_order(session), cursor=max(position, 0))


@on_click("eliminable")
def eliminate_clicked(session: Session, item: Item) -> None:
    eliminate(session, item.name)


def _needs_future(session: Session) -> str | None:
    return "The junction tree is complete." if progress_of(session).finished else None


def _needs_past(session: Session) -> str | None:
    return None if progress_of(session).position else "Nothing has been eliminated yet."


def _step(session: Session) -> None:
    progress = progress_of(session)
    if progress.upcoming is None:
        _set(session, order=progress.order, cursor=progress.position + 1)
    else:
        eliminate(session, progress.upcoming)


def _back(session: Session) -> None:
    seek(session, progress_of(session).position - 1)


def _finish(session: Session) -> None:
    """Follow the heuristic to the answer, or from there to the last elimination, or to the tree."""
    progress = progress_of(session)
    if progress.tree is None:
        steps = progress.triangulation.finish(session.part(Timeline).heuristic).steps
        waiting = len(progress.triangulation.query) if progress.answered_at is None else 0
        _set(session, order=tuple(step.variable for step in steps), cursor=len(steps) - waiting)
    else:
        end = len(progress.order) + 1 + len(progress.tree.edges)
        _set(session, order=progress.order, cursor=end)


MOVES = {
    "step": Move(_step, _needs_future),
    "back": Move(_back, _needs_past),
    "run": Move(_finish, _needs_future),
    "reset": Move(partial(_set, order=(), cursor=0), _needs_past),
}


@command("set-heuristic")
def set_heuristic(session: Session, heuristic: str) -> None:
    progress = progress_of(session)
    _set(session, order=progress.order, cursor=progress.position, heuristic=heuristic)


@command("open-triangulation")
def open_as_tab(session: Session) -> None:
    _set(session, underway=False)
    build(session, BuildRecipe("junction-tree", order=progress_of(session).order))
