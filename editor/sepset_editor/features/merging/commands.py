"""The steps are worked out between frames, and a cursor moves among those that are ready."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from sepset import ClusterGraph, Model, SepsetError
from sepset.builders.purge_and_merge import MergeStep, merging_in_slices
from sepset_editor.core.background import Background
from sepset_editor.core.bookmark import REMEMBERED, Remembered
from sepset_editor.core.commands import command, needs_variables, perform, reaction
from sepset_editor.core.scene import IN_SCENES, ScenePart
from sepset_editor.core.session import Session
from sepset_editor.widgets.stepper import Move

STAGE = "merging"
_MOST_NODES = 300
_MOST_ROWS, _MOST_WORK = 3_000_000, 50_000_000
_THE_END = 10**9


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A step without its tables, of which only the numbers of `rows` are kept."""

    step: MergeStep
    graph: ClusterGraph
    rows: Mapping[str, int]


class Merging(NamedTuple):
    """The snapshots so far. They end at a tree, a contradiction or a `refusal`."""

    snapshots: tuple[Snapshot, ...] = ()
    refusal: str = ""

    @property
    def is_complete(self) -> bool:
        last = self.snapshots[-1].step.kind if self.snapshots else ""
        return bool(self.refusal) or last in ("tree", "contradiction")


class MergeCursor(NamedTuple):
    """The step that is wanted, which may not be ready yet."""

    step: int = 0


def merging_of(session: Session) -> Merging:
    return _MERGING.answer(session) or Merging()


def position_of(session: Session) -> int:
    return max(min(session.part(MergeCursor).step, len(merging_of(session).snapshots) - 1), 0)


def _recording(model: Model) -> Iterator[Merging]:
    merging = Merging()
    try:
        for step in merging_in_slices(model, _MOST_ROWS, _MOST_WORK):
            if step:
                rows = {name: table.row_count for name, table in step.tables.items()}
                snapshot = Snapshot(replace(step, tables={}), step.graph, rows)
                merging = Merging((*merging.snapshots, snapshot))
            yield merging
    except SepsetError as refusal:
        yield merging._replace(refusal=str(refusal))


_MERGING = Background(
    STAGE,
    lambda session: (session.model.substance,),
    lambda session: _recording(session.model),
)


def _needs_small_tables(session: Session) -> str | None:
    model = session.model
    if model.continuous:
        return "This is for models of discrete variables."
    if max(len(model.variables), len(model.factors)) > _MOST_NODES:
        return f"This is for up to {_MOST_NODES} variables, and as many factors."
    return needs_variables(session)


@command(
    "purge-and-merge",
    "Purge and merge step by step",
    menu="Build",
    order=17,
    icon="merge",
    blocked=_needs_small_tables,
)
def purge_and_merge(session: Session, move: str = "") -> None:
    """Go on from wherever it was left, and then make one of the transport's moves."""
    perform(session, "leave-triangulation")
    session.show(stage=STAGE)
    if move:
        MOVES[move].run(session)


@command("leave-merging")
def leave(session: Session) -> None:
    session.show(stage="")


@reaction
def work_while_shown(session: Session) -> None:
    if session.view.stage == STAGE and _needs_small_tables(session):
        leave(session)
    if session.view.stage == STAGE:
        _MERGING.request(session, promptly=False)
    else:
        session.jobs.cancel(STAGE)


def seek(session: Session, step: int) -> None:
    session.keep(MergeCursor(max(step, 0)))


def _move(by: int, session: Session) -> None:
    seek(session, position_of(session) + by)


def _needs_future(session: Session) -> str | None:
    merging = merging_of(session)
    is_last = merging.is_complete and position_of(session) >= len(merging.snapshots) - 1
    return "There are no more steps." if is_last else None


def _needs_past(session: Session) -> str | None:
    return None if position_of(session) else "Nothing has been purged or merged yet."


MOVES = {
    "step": Move(partial(_move, 1), _needs_future),
    "back": Move(partial(_move, -1), _needs_past),
    "run": Move(partial(seek, step=_THE_END), _needs_future),
    "reset": Move(partial(seek, step=0), _needs_past),
}


def _written(session: Session) -> object:
    return {"step": session.part(MergeCursor).step} if session.view.stage == STAGE else None


def _read(session: Session, value: object) -> None:
    match value:
        case {"step": int(step)}:
            session.show(stage=STAGE)
            seek(session, step)


def _read_cursor(step: object) -> MergeCursor:
    return MergeCursor(max(step, 0) if isinstance(step, int) else 0)


REMEMBERED[STAGE] = Remembered(_written, _read)
IN_SCENES[STAGE] = ScenePart(MergeCursor, lambda cursor: cursor.step, _read_cursor, cursor="step")
