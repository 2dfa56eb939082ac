"""How a run ended."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from sepset.text.reprs import brief
from sepset.text.wording import impropriety, listed

Status: TypeAlias = Literal[
    "exact",
    "converged",
    "feasible",
    "not-converged",
    "infeasible",
    "contradiction",
    "improper",
    "imprecise",
]
Trend: TypeAlias = Literal["oscillating", "slow", "diverging", "incomplete", "unconnected"]
SearchEnd: TypeAlias = Literal["found", "failed", "refuted"]
ANSWERED = ("exact", "converged", "feasible")
"""The statuses of a run that did what was asked of it."""

_DESCRIPTIONS = {
    "exact": "Exact.",
    "converged": "Converged, to an approximate answer if the model has one.",
    "feasible": "Stopped at a possible assignment. The beliefs are approximate.",
    "infeasible": "The messages settled, but on no answer.",
    "contradiction": "Contradiction: the factors and evidence rule out every assignment.",
    "oscillating": "Not converged: the messages oscillate. Damping may settle them.",
    "slow": "Not converged: the messages are still moving. More sweeps may settle them.",
    "diverging": "Not converged: the messages grow without bound.",
    "unconnected": "No messages: the clusters share variables, but no edge joins them.",
    "incomplete": "Not converged: the given order never sends some of the messages.",
}
SEARCH_ENDS = {
    "found": "Decimating and backtracking then found a possible assignment.",
    "failed": "No possible assignment was found, even by decimating and backtracking.",
    "refuted": "Backtracking then showed that no assignment is possible.",
}


@brief
@dataclass(frozen=True)
class Verdict:
    """How a run ended.

    `trend` says why a run did not converge. A contradiction arose in `cluster`, a position: in the
    `message` of that number which it sent, or else in its belief. `improper` names the variables
    whose beliefs can't be normalised: for want of information, or else because their K is
    `indefinite`. `imprecise` names those whose answers may be spoilt by rounding. `infeasible` says
    that the assignment which max-product found has a product of 0. Where the messages' own was
    impossible, `search` says how decimation ended.
    """

    status: Status
    trend: Trend | None = None
    cluster: int | None = None
    message: int | None = None
    improper: tuple[str, ...] = ()
    infeasible: bool = False
    indefinite: bool = False
    imprecise: tuple[str, ...] = ()
    search: SearchEnd | None = None

    def with_impossible_assignment(self) -> "Verdict":
        """Messages that settle on an impossible assignment have not found an answer."""
        status = "infeasible" if self.status == "converged" else self.status
        return replace(self, status=status, infeasible=True)

    def after(self, search: SearchEnd) -> "Verdict":
        status = "converged" if (self.status, search) == ("infeasible", "found") else self.status
        return replace(self, status=status, infeasible=search != "found", search=search)

    def with_imprecise(self, variables: tuple[str, ...]) -> "Verdict":
        return replace(self, status="imprecise", imprecise=variables) if variables else self

    def describe(self) -> str:
        if self.status == "imprecise":
            return f"Imprecise. {imprecision(self.imprecise)}"
        if self.status == "improper":
            return f"Improper: there is {impropriety(self.improper, self.indefinite)}."
        description = _DESCRIPTIONS[self.trend or self.status]
        if self.search:
            return f"{description} {SEARCH_ENDS[self.search]}"
        impossible = " The assignment found is impossible: its product of factors is 0."
        return description + (impossible if self.infeasible else "")


def imprecision(variables: Sequence[str]) -> str:
    return f"The numbers hold too few digits for {listed(variables)}, so the answer may be wrong."


def trend_of(residuals: Sequence[float]) -> Trend:
    """Compare the last quarter of a run's sweeps with the quarter before it.

    >>> trend_of([0.5, 0.4, 0.5, 0.4] * 4), trend_of([0.9**sweep for sweep in range(16)])
    ('oscillating', 'slow')
    """
    quarter = len(residuals) // 4
    if quarter < 2:
        return "slow"
    earlier, later = max(residuals[-2 * quarter : -quarter]), max(residuals[-quarter:])
    if later > max(1, 2 * earlier):
        return "diverging"
    return "oscillating" if later > 0.9 * earlier else "slow"
