"""A chain's exact curves, worked out in slices and kept for as long as the model stays the same."""

from collections.abc import Iterator
from typing import NamedTuple

from sepset import Model
from sepset.generators.curves import Curves, solving_chain
from sepset.generators.jobs import JobData, Mismatch
from sepset_editor.core.session import Session

from .browsing import SOLVING


class Solved(NamedTuple):
    """The last curves and their model, and the model that was `asked` about most recently.

    A model that is no longer a chain has no curves.
    """

    model: Model | None = None
    curves: Curves | None = None
    asked: Model | None = None


def request_curves(session: Session) -> None:
    model, solved, job = session.model, session.part(Solved), session.document.extras["job"]
    assert isinstance(job, dict)
    if solved.model is model:
        session.jobs.cancel(SOLVING)
    elif solved.asked is not model or SOLVING not in session.jobs:
        session.keep(solved._replace(asked=model))
        session.jobs.begin(SOLVING, _solving(session, model, job, solved.curves))


def _solving(
    session: Session, model: Model, job: JobData, earlier: Curves | None
) -> Iterator[None]:
    try:
        curves = yield from solving_chain(model, job, earlier)
    except Mismatch:
        curves = None
    session.keep(Solved(model, curves, model))
