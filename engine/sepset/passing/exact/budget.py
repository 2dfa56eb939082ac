"""What a junction tree would take in time and memory, and the words for refusing it."""

import sys
import time
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from typing import NamedTuple

from sepset.builders.junction_tree import CliqueTree
from sepset.errors import LimitError
from sepset.model import Model
from sepset.model.cost import cell_counts, cost_of
from sepset.passing.costs import shared_tables
from sepset.passing.options import Options
from sepset.passing.slices import Outcome, Progress
from sepset.passing.terms import factor_term
from sepset.text.wording import duration, gigabytes, rounded

# Seconds, fitted to grids, pedigrees and complete graphs on one core, and rounded up.
_PER_CELL = {"sum": 15e-9, "max": 35e-9}
_PER_CELL_AND_FACTOR = {"sum": 0.4e-9, "max": 2e-9}
_PER_MESSAGE_CELL, _PER_CLUSTER, _PER_FACTOR, _PER_PART = 60e-9, 2e-4, 3e-5, 5e-4
_PER_ROW = 1e-7
_SLOWNESS = 3 if sys.platform == "emscripten" else 1
_clock = time.monotonic if sys.platform == "emscripten" else time.thread_time
_SECONDS_TO_JUDGE = 3.0
"""A run's pace is trusted after this long."""
_ADVICE = (
    "Observe more variables, or raise the budget. For an approximate answer, use a graph of small"
    " clusters: bethe, ltrip or join-graph."
)


class Estimate(NamedTuple):
    """For solving one tree `parts` times over. `bytes` are needed by each part in turn."""

    seconds: float
    bytes: int
    largest_table: int
    parts: int = 1


class TreeBudget:
    """Holds the trees of one model to the `memory` and `seconds` of some options."""

    def __init__(self, model: Model, options: Options) -> None:
        self.options = options
        terms = [factor_term(factor) for factor in model.factors]
        shared = shared_tables([terms])
        cells = zip(terms, cell_counts([term.scope for term in terms], model.sizes), strict=True)
        once = {id(t.values) if id(t.values) in shared else id(t): count for t, count in cells}
        self._factor_cells = sum(once.values())

    def estimate(
        self,
        tree: CliqueTree,
        sizes: Mapping[str, int],
        scopes: Sequence[Sequence[str]],
        parts: int = 1,
    ) -> Estimate:
        options = self.options
        tables = cell_counts(tree.scopes, sizes)
        sepsets = cell_counts([sepset for _, _, sepset in tree.links], sizes)
        senders = [end for child, parent, _ in tree.links for end in (child, parent)]
        factor_cells = min(sum(cell_counts(scopes, sizes)), self._factor_cells)
        cost = cost_of(tables, sepsets, senders, factor_cells)
        homes = Counter(tree.homes).items()
        seconds = (
            _PER_CELL[options.reduction] * sum(tables)
            + _PER_CELL_AND_FACTOR[options.reduction] * sum([tables[at] * n for at, n in homes])
            + _PER_MESSAGE_CELL * sum(sepsets)
            + _PER_CLUSTER * len(tables)
            + _PER_FACTOR * len(scopes)
            + _PER_PART
        )
        return Estimate(_SLOWNESS * parts * seconds, cost.bytes, cost.largest_table, parts)

    def refusal(self, whole: Estimate, seconds: float, *, is_least: bool) -> LimitError:
        """`whole` is the tree with no cutset. If `is_least`, planning stopped short of its end."""
        options, roughly = self.options, "more than" if is_least else "about"
        late = _lateness(seconds, options.seconds)
        if whole.bytes <= options.memory:
            cause = f"An exact answer would take {roughly} {late}"
        else:
            cause = (
                f"The best tree found would need {roughly} {gigabytes(whole.bytes)} of memory,"
                f" with a table of {rounded(whole.largest_table)} cells, and the budget is"
                f" {gigabytes(options.memory)}."
            )
            if seconds > options.seconds:
                cause += f" Conditioning to fit that would take more than {late}"
        return LimitError(f"{cause} {_ADVICE}")


def on_time(
    work: Generator[Progress, None, Outcome], parts: int, seconds: float
) -> Generator[Progress, None, Outcome]:
    """Work of equal parts, refused as soon as its pace shows that it will overrun.

    Only its own steps are timed, and not what the caller does in between.
    """
    spent = 0.0
    while True:
        start = _clock()
        try:
            step = next(work)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome
        spent += _clock() - start
        if spent > min(_SECONDS_TO_JUDGE, seconds):
            begun = min(parts, 1 + parts * step.messages // (step.messages_per_sweep or 1))
            if (least := spent * parts / begun) > seconds:
                work.close()
                cause = "At the pace so far, an exact answer would take more than"
                raise LimitError(f"{cause} {_lateness(least, seconds)} {_ADVICE}")
            step = step._replace(estimate=step.estimate and max(step.estimate, least))
        yield step


def _lateness(seconds: float, allowed: float) -> str:
    return f"{duration(seconds)}, and the time budget is {duration(allowed)}."


def cells_in(seconds: float) -> float:
    """The most cells that a tree could have, and be solved in this time."""
    return seconds / (_SLOWNESS * _PER_CELL["sum"])


def rows_in(seconds: float) -> float:
    """The rows that purge-and-merge handles in this time."""
    return seconds / (_SLOWNESS * _PER_ROW)
