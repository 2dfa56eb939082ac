"""The joint of any variables. A factor of 1 over them changes nothing, but gives them a cluster."""

import math
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from sepset.errors import LimitError, ModelError
from sepset.limits import MAX_SCOPE, require_within
from sepset.model import AnyFactor, Factor, GaussianFactor, Model, Potential
from sepset.model.cost import cell_count
from sepset.model.model import Evidence
from sepset.model.potentials import with_legend
from sepset.passing.barren import without_barren
from sepset.passing.result import belief_legend
from sepset.passing.verdict import Verdict
from sepset.questions.asking import (
    Asking,
    Budgets,
    at_once,
    bearing_on,
    memory_of,
    names_in,
    posed,
    solved,
)
from sepset.questions.buckets import eliminated
from sepset.text.wording import listed

_CELL_BYTES = 80
"""The factor of ones, its cluster's belief, and the answer, each with its working copies."""


def joining(
    model: Model,
    variables: Iterable[Hashable],
    *,
    evidence: Evidence | None = None,
    **budgets: Any,
) -> Asking[Potential]:
    """The posterior of these variables together: a `Table` with an axis for each, or a `Gaussian`.

    An observed continuous variable has no density, and is left out.
    """
    model = posed(model, evidence, budgets)
    names = names_in(model, variables)
    model = bearing_on(without_barren(model, names), names)
    belief, _ = yield from joint_and_log_z(model, names, budgets)
    return with_legend(belief, belief_legend(model, Verdict("exact")))


joint = at_once("joint", joining)


def joint_and_log_z(
    model: Model, names: Sequence[str], budgets: Budgets
) -> Asking[tuple[Potential, float]]:
    """Their normalised belief, and the natural log of what normalising took out."""
    if small := eliminated(model, names, "sum", memory_of(budgets)):
        return small.left.normalised(), small.left.log_total
    points = model.continuous.intersection(model.evidence)
    names = [name for name in names if name not in points]
    factors = [*model.factors, _ones(model, names, memory_of(budgets))]
    result = yield from solved(Model(model.variables, factors, model.evidence), **budgets)
    assert result.log10_z is not None
    [belief] = yield from result.joining(names)
    return belief, result.log10_z * math.log(10)


def unused_name(model: Model) -> str:
    """For factors that a question adds. No name of the model's even begins with it."""
    marks = ("?" * length for length in count(1))
    return next(m for m in marks if not any(f.name.startswith(m) for f in model.factors))


def _ones(model: Model, names: Sequence[str], memory: int) -> AnyFactor:
    shape = [model.sizes[name] for name in names]
    if any(shape) and not all(shape):
        raise ModelError(
            "A joint can't mix discrete and continuous variables. The two kinds are independent,"
            " so ask about each alone."
        )
    if cell_count(shape) > (most := memory // _CELL_BYTES):
        raise LimitError(
            f"A table over {listed(names)} has more than {most:,} cells, which is all that the"
            " memory budget has room for. Ask about fewer variables."
        )
    if all(shape):
        require_within(MAX_SCOPE, len(shape), "The joint", "variables")
        return Factor(unused_name(model), names, np.ones(shape))
    size = len(names)
    return GaussianFactor(unused_name(model), names, np.zeros((size, size)), np.zeros(size))
