"""The comparison of graphs, which runs in the background while its tab shows."""

from typing import TYPE_CHECKING, NamedTuple

from sepset import SepsetError
from sepset_editor.core.board import structure_of
from sepset_editor.core.commands import command, needs_variables, reaction
from sepset_editor.core.items import Item
from sepset_editor.core.jobs import Steps
from sepset_editor.core.run import PAGE_MEMORY
from sepset_editor.core.session import Session
from sepset_editor.edits.recipes import bounds_of
from sepset_editor.widgets.dock import open_dock

if TYPE_CHECKING:
    from sepset.compare import Comparison, KeptPlans

TAB = "Compare"
JOB = "compare"
_MOST_BOUNDS = 8


class Settings(NamedTuple):
    """What is compared. Every factor is raised to the power 2^`sharpness`."""

    sharpness: float = 0
    join_graphs: bool = False


class Results(NamedTuple):
    """What is known so far about exactly these `inputs`."""

    inputs: tuple[object, ...] = ()
    comparison: "Comparison | None" = None
    refusal: str = ""


class _Kept(NamedTuple):
    plans: "KeptPlans | None" = None


@reaction
def compare_while_shown(session: Session) -> None:
    """Figures go in the same frame as the edit that outdates them."""
    model = session.model
    if session.view.dock != TAB or not (model.variables and session.board.is_run):
        if JOB in session.jobs:
            session.jobs.cancel(JOB)
            session.keep(Results())
        return
    inputs = (model.substance, model.graphs, session.part(Settings))
    if inputs != session.part(Results).inputs:
        session.keep(Results(inputs))
        steps = _comparing(session, inputs)
        # The first step only names the rows, which keeps the table in place.
        next(steps, None)
        session.jobs.start(JOB, steps)


def _comparing(session: Session, inputs: tuple[object, ...]) -> Steps:
    from sepset.compare import KeptPlans, comparing

    model, settings = session.model, session.part(Settings)
    bounds = bounds_of(structure_of(model)) if settings.join_graphs else range(0)
    stride = len(bounds) // (_MOST_BOUNDS + 1) + 1
    tried = bounds[::-stride][::-1]
    session.keep(_Kept(plans := session.part(_Kept).plans or KeptPlans()))
    try:
        for comparison in comparing(model, 2**settings.sharpness, tried, plans, memory=PAGE_MEMORY):
            session.keep(Results(inputs, comparison))
            yield None
    except SepsetError as refusal:
        session.keep(Results(inputs, refusal=str(refusal)))


@command("compare", "Compare graphs", menu="Build", order=50, icon="scale", blocked=needs_variables)
def compare(session: Session) -> None:
    if not session.board.is_run:
        session.open_tab(None)
    session.show(stage="")
    open_dock(session, TAB)


@command("compare-again")
def compare_again(session: Session) -> None:
    session.keep(Results())


@command("set-sharpness")
def set_sharpness(session: Session, sharpness: float) -> None:
    session.keep(session.part(Settings)._replace(sharpness=sharpness))


@command("compare-join-graphs")
def compare_join_graphs(session: Session, included: bool) -> None:
    session.keep(session.part(Settings)._replace(join_graphs=included))


@command("compare-variable")
def compare_variable(session: Session, name: str) -> None:
    session.select([Item("variable", name)])
