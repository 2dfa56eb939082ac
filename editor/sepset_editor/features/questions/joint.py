"""The joint table of some variables, or of all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from htpy import Node

from sepset import Gaussian, Model, SepsetError, Table
from sepset.limits import MAX_LOG
from sepset.model import Potential
from sepset.model.rows import rows_at
from sepset.passing.result import MIXED_JOINT
from sepset.questions.asking import Asking, posed
from sepset.questions.joints import joining, joint_and_log_z
from sepset_editor.features.beliefs import (
    cells_listing,
    joint_table,
    moments_listing,
)
from sepset_editor.widgets import figures
from sepset_editor.widgets.controls import hint
from sepset_editor.widgets.exhibits import Listing, Quantity

from .replies import BUDGETS, left_open, unknowns

MOST_JOINT_ROWS = 1 << 14


def why_no_joint(model: Model, names: Sequence[str]) -> str | None:
    sizes = [model.sizes[name] for name in names]
    if any(sizes) and not all(sizes):
        return MIXED_JOINT
    # Fifteen variables that have a choice are too many already.
    cells = math.prod([size for size in sizes if size > 1][:15]) if all(sizes) else len(sizes) ** 2
    if cells > MOST_JOINT_ROWS:
        return f"That joint has more than {MOST_JOINT_ROWS:,} numbers. Select fewer variables."
    return None


@dataclass(frozen=True, eq=False)
class Joint:
    """The whole joint also has each row's product of factors, to check a calculation against."""

    title: ClassVar[str] = "Joint table"
    model: Model
    belief: Potential
    log_z: float | None

    @classmethod
    def working(cls, model: Model, names: Sequence[str], state: str | None) -> Asking[Self]:
        scope = left_open(model, names)
        if reason := why_no_joint(model, scope):
            raise SepsetError(reason)
        if len(scope) < len(unknowns(model, ())):
            return cls(model, (yield from joining(model, scope, **BUDGETS)), None)
        belief, log_z = yield from joint_and_log_z(posed(model, None, {}), scope, BUDGETS)
        return cls(model, belief, log_z if abs(log_z) > 1e-9 else None)

    @property
    def rows(self) -> int:
        belief = self.belief
        return math.prod(belief.shape) if isinstance(belief, Table) else len(belief.scope)

    @property
    def is_wide(self) -> bool:
        return len(self.listing(range(1), 0).head) > 5

    def shown(self, page: range, decimals: int) -> Node:
        listing = self.listing(page, decimals)
        if isinstance(self.belief, Table):
            fullest = self.belief.probabilities.max()
            table = joint_table(listing, "exact", len(self.belief.scope), fullest)
        else:
            table = joint_table(listing, "exact", None)
        return [table, map(hint, listing.notes)]

    def listing(self, page: range, decimals: int) -> Listing:
        belief = self.belief
        if isinstance(belief, Gaussian):
            return _with_correlations(belief, page, decimals)
        states = rows_at(np.array(page), belief.shape)
        head, rows, _ = cells_listing(self.model, {"Probability": belief}, states, decimals)
        if self.log_z is None:
            return Listing(head, rows)
        logs = belief.normalised().logs.ravel()[page.start : page.stop] + self.log_z
        total = figures.numeral(self.log_z, "unnormalised")
        return Listing(
            [*head, "Product"],
            [(*row, _product(log)) for row, log in zip(rows, logs.tolist(), strict=True)],
            [f"The products of the factors sum to Z = {total}."],
        )


def _product(log: float) -> Quantity | str:
    """One beyond the range of a double is only text."""
    text = figures.numeral(log, "unnormalised")
    return text if MAX_LOG < abs(log) < math.inf else Quantity(text, math.exp(log))


def _with_correlations(belief: Gaussian, page: range, decimals: int) -> Listing:
    head, rows, _ = moments_listing({"Mean ± deviation": belief}, decimals)
    deviations = np.sqrt(belief.covariance.diagonal())
    correlations = (belief.covariance / np.outer(deviations, deviations)).tolist()
    return Listing(
        [*head, *belief.scope],
        [
            (*rows[n], *(Quantity(figures.real(r, decimals), r) for r in correlations[n]))
            for n in page
        ],
        ["Under each variable's name are its correlations."],
    )
