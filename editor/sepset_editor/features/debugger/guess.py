"""A finished max-product run's assignment, or a possible one in its place if that is impossible."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from sepset import ClusterGraph, Model, Options, Progress, SepsetError, solving
from sepset.passing.decoding import Assignment
from sepset.passing.verdict import SEARCH_ENDS
from sepset_editor.core.background import Background
from sepset_editor.core.commands import command
from sepset_editor.core.memo import memo
from sepset_editor.core.session import Session

from .reading import Readout, reading_of


class Guess(NamedTuple):
    """`story` tells of any search that the messages' own assignment called for."""

    assignment: Assignment
    story: str = ""
    is_searching: bool = False

    @property
    def is_possible(self) -> bool:
        return self.assignment.log10_value > -math.inf


class _Searched(NamedTuple):
    found: Assignment | None
    ending: str


def request_guess(session: Session) -> None:
    """Call this before each frame that may show it."""
    if (own := _own_guess(reading_of(session))) and not own.is_possible:
        _SEARCH.request(session, promptly=False)


def best_guess(session: Session) -> Guess | None:
    """None under sum-product, and until the run has ended with beliefs to go by."""
    own = _own_guess(reading_of(session))
    return own if own is None or own.is_possible else _after(own, _SEARCH.answer(session))


@command("cancel-search")
def cancel_search(session: Session) -> None:
    _SEARCH.settle(session, _Searched(None, "The search for a possible one was cancelled."))


@memo
def _own_guess(reading: Readout | None) -> Guess | None:
    if reading is None or reading.trace.options.reduction != "max":
        return None
    verdict = reading.verdict
    is_sound = verdict and verdict.status != "contradiction" and not verdict.improper
    return Guess(reading.trace.assignment()) if is_sound else None


@memo
def _after(own: Guess, searched: _Searched | None) -> Guess:
    found, ending = searched or (None, "Searching for a possible one…")
    story = f"The messages' own assignment is impossible. {ending}"
    return Guess(found or own.assignment, story, is_searching=searched is None)


def _inputs(session: Session) -> tuple[object, ...]:
    trace = session.trace
    return session.model.substance, trace and (trace.graph, trace.options)


def _work(session: Session) -> Iterator[_Searched | Progress]:
    assert session.trace
    return _searching(session.trace.model, session.trace.graph, session.trace.options)


def _searching(
    model: Model, graph: ClusterGraph, options: Options
) -> Iterator[_Searched | Progress]:
    """The run is made again, unrecorded, so the answer is the one that `solve` gives."""
    try:
        result = yield from solving(model, graph, **vars(options))
    except SepsetError as refusal:
        yield _Searched(None, str(refusal))
        return
    if result.map is None or result.log10_map is None or result.verdict.infeasible:
        yield _Searched(None, SEARCH_ENDS[result.verdict.search or "refuted"])
    else:
        yield _Searched(Assignment(result.map, result.log10_map), SEARCH_ENDS["found"])


_SEARCH = Background[_Searched]("search", _inputs, _work)
