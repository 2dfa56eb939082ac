"""The most probable states of some variables, or of all, best first."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Self

import htpy as h
from htpy import Node

from sepset import Model, SepsetError, questions
from sepset.limits import MAX_LOG
from sepset.passing.decoding import Assignment
from sepset.passing.result import written_choice
from sepset.questions.asking import Asking
from sepset.questions.best import changes, log_posteriors
from sepset_editor.features.beliefs import (
    amount,
    share_cell,
)
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import and_more, hint
from sepset_editor.widgets.exhibits import Listing, Quantity

from .replies import BUDGETS, left_open, ranked_table, unknowns

_MOST_EXPLANATIONS = 64
_STATES_UNFOLDED, _MOST_STATES = 6, 200


@dataclass(frozen=True, eq=False)
class Explanations:
    """Continuous variables have no runners-up, so they are summed out where any others are left."""

    title: ClassVar[str] = "Most probable"
    found: Sequence[Assignment]
    logs: Sequence[float]
    is_partial: bool

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        over = [name for name in left_open(model, names) if name not in model.continuous]
        if not over:
            raise SepsetError("A continuous variable's most probable value is its mean.")
        found = yield from questions.ranking(model, _MOST_EXPLANATIONS, over=over, **BUDGETS)
        logs = yield from log_posteriors(model, found, **BUDGETS)
        return cls(found, logs, len(over) < len(unknowns(model, ())))

    @property
    def rows(self) -> int:
        return len(self.found)

    def shown(self, page: range, decimals: int) -> Node:
        def line(rank: int) -> Node:
            states = changes(self.found[0], self.found[rank]) if rank else self._states(0)
            return h.tr[
                h.th(scope="row")[rank + 1],
                h.td(".words")[h.small["As 1, but "] if rank else None, _written(states)],
                share_cell(
                    math.exp(self.logs[rank] - self.logs[0]), self._probability(rank, decimals)
                ),
            ]

        return [
            ranked_table(["", "States", "Probability"], map(line, page), ".explanations"),
            map(hint, self._notes()),
        ]

    def listing(self, page: range, decimals: int) -> Listing:
        rows: list[Sequence[str | Quantity]] = [
            (
                Quantity(str(rank + 1), rank + 1),
                Quantity(self._probability(rank, decimals), math.exp(self.logs[rank])),
                *self._states(rank).values(),
            )
            for rank in page
        ]
        return Listing(["Rank", "Probability", *self.found[0].states], rows, self._notes())

    def _states(self, rank: int) -> dict[str, str]:
        return {n: written_choice(state, None) for n, state in self.found[rank].states.items()}

    def _probability(self, rank: int, decimals: int) -> str:
        log = self.logs[rank]
        return (
            amount(math.exp(log), decimals).text
            if log > -MAX_LOG
            else figures.numeral(log, "normalised")
        )

    def _notes(self) -> list[str]:
        notes = {
            "The other variables are summed out.": self.is_partial,
            "No other is possible.": self.rows < _MOST_EXPLANATIONS,
        }
        return [note for note, applies in notes.items() if applies]


def _written(states: Mapping[str, str]) -> Node:
    """The first few, and the rest folded away. An export has even those past the limit."""
    pairs = [
        h.span(".pair")[f"{name} = {state}", " "]
        for name, state in islice(states.items(), _MOST_STATES)
    ]
    if len(pairs) <= _STATES_UNFOLDED + 2:
        return pairs
    more = h.summary[f"and {len(states) - _STATES_UNFOLDED:,} more"]
    rest: Node = [more, pairs[_STATES_UNFOLDED:], and_more(len(states) - len(pairs))]
    return [pairs[:_STATES_UNFOLDED], h.details(".more")[rest]]
