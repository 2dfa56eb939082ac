"""The Result tab: the beliefs in the terms of the job that the model was generated for."""

from collections.abc import Sequence
from typing import NamedTuple

from htpy import Node

from sepset_editor.core.appearance import Appearance
from sepset_editor.core.commands import command, reaction
from sepset_editor.core.items import Item
from sepset_editor.core.session import Session
from sepset_editor.features.debugger import request_guess
from sepset_editor.widgets.charts import Chart
from sepset_editor.widgets.dock import DockTab, add_dock_tab, open_dock
from sepset_editor.widgets.exhibits import Exhibit, exhibits
from sepset_editor.widgets.slots import fills

from . import decoder, trials  # noqa: F401  (their reactions and commands)
from .browsing import SOLVING, TAB, Browsing, is_bare_code, is_chain, is_map


class _Offered(NamedTuple):
    already: bool = False


def _has_result(session: Session) -> bool:
    return "job" in session.document.extras or is_bare_code(session.model)


def _is_visible(session: Session) -> bool:
    panel = session.part(Appearance).panel
    return session.view.dock == TAB and panel == "open" and _has_result(session)


@reaction
def follow_the_job(session: Session) -> None:
    """A document with a job opens on its result, which is worked out only while it is seen."""
    if not session.part(_Offered).already:
        session.keep(_Offered(already=True))
        if _has_result(session):
            open_dock(session, TAB)
    if not _is_visible(session):
        session.jobs.cancel(SOLVING)
    elif is_chain(session.document):
        from .solving import request_curves

        request_curves(session)
    elif is_map(session.document):
        request_guess(session)


def _shown(session: Session) -> tuple[Node, Sequence[Chart]]:
    if not _is_visible(session):
        return None, ()
    from .jobs import result_of

    return result_of(session)


add_dock_tab(
    DockTab(
        TAB, 15, "flag", tall=True, shown=_has_result, charts=lambda session: _shown(session)[1]
    )
)


@exhibits
def chart_on_show(session: Session) -> list[Exhibit]:
    """One that is being brought up to date has no caption."""
    return [Exhibit("Result's chart", chart) for chart in _shown(session)[1] if chart.caption]


@fills("dock.Result")
def result(session: Session) -> Node:
    return _shown(session)[0]


@command("result-row")
def go_to_row(session: Session, row: int) -> None:
    session.keep(session.part(Browsing)._replace(row=row))


@command("result-typed-row")
def go_to_typed_row(session: Session, text: str) -> None:
    from sepset.text import read_real

    go_to_row(session, max(round(read_real(text)), 1) - 1)


@command("result-state")
def choose_state(session: Session, variable: str, state: str) -> None:
    session.keep(session.part(Browsing)._replace(variable=variable, state=state))


@command("result-step")
def choose_step(session: Session, time: float) -> None:
    """Select a chain's step: its measurement, whose value can then be dragged, or its variable."""
    job, model = session.document.extras.get("job"), session.model
    if not isinstance(job, dict) or not isinstance(names := job.get("variables"), list):
        return
    row = min(max(round(time), 1), len(names)) - 1
    measurements = (
        Item("factor", factor.name)
        for factor in model.factors
        if factor.scope == (names[row],)
        and factor.recipe
        and factor.recipe.template == "measurement"
    )
    item = next(measurements, Item("variable", str(names[row])))
    go_to_row(session, row)
    session.select([item])
    session.reveal(session.board.nodes_of(item))
