"""Which observation would tell most about a target: its mutual information with each variable.

I(T; X) = Σₜ p(t) · KL(p(X | t) ‖ p(X)), so one run for each state of T serves every X.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sepset.independence import observed, reach
from sepset.model import Array, Model, Normal
from sepset.model.model import Evidence, known_values
from sepset.passing.barren import barren_tables, without_barren
from sepset.passing.cases import UNOBSERVED, Cases
from sepset.passing.slices import relayed
from sepset.passing.solver import Progress, Solver
from sepset.questions.asking import (
    NOISE,
    Asking,
    Budgets,
    at_once,
    bearing_on,
    for_ranking,
    posed,
    solved,
)
from sepset.text.reprs import ShownDict, brief, tabled


@tabled
@brief
class Information(NamedTuple):
    """What seeing each unobserved variable would tell about the target, in bits, most first.

    None can tell more than the target's `entropy`, which is infinite for a continuous one.
    """

    target: str
    entropy: float
    bits: Mapping[str, float]


def informing(
    model: Model, target: Hashable, *, evidence: Evidence | None = None, **budgets: Any
) -> Asking[Information]:
    """The mutual information between the target and each other variable, given the evidence."""
    model = posed(model, evidence, budgets)
    variable, seen = model.variable(target), known_values(model)
    bits = {name: 0.0 for name in model.sizes if name not in seen and name != variable.name}
    model = bearing_on(without_barren(model, _related(model, variable.name)), [variable.name])
    # No factor joins a discrete variable to a continuous one.
    alike = [n for n in model.sizes if n in bits and (n in model.continuous) == variable.continuous]
    if variable.name in seen:
        yield from solved(model, **budgets)
        return Information(variable.name, 0.0, ShownDict(bits))
    measuring = _about_a_value if variable.continuous else _about_a_state
    entropy, nats = yield from measuring(model, variable.name, alike, budgets)
    bits.update(zip(alike, (nats / math.log(2)).tolist(), strict=True))
    ranked = sorted(bits.items(), key=lambda pair: -for_ranking(pair[1]))
    return Information(variable.name, entropy / math.log(2), ShownDict(ranked))


information = at_once("information", informing)


def _related(model: Model, target: str) -> set[str]:
    """The target, and what may depend on it: what it reaches, and the barren part below that."""
    barren = barren_tables(model, [target])
    near = reach(without_barren(model, [target]), {target}) - observed(model) | {target}
    for table in reversed(barren):
        if table.child and not near.isdisjoint(table.scope):
            near.add(table.child)
    return near


def _about_a_state(
    model: Model, target: str, others: Sequence[str], budgets: Budgets
) -> Asking[tuple[float, Array]]:
    size = model.sizes[target]
    cases = Cases(size + 1, {target: np.array([*range(size), UNOBSERVED])})
    work = Solver(model, **budgets).solving_many(cases)
    answers = yield from relayed(
        work, lambda done: Progress(stage=f"Run {done + 1:,} of {len(cases):,}")
    )
    if answers.status[-1] != "exact":
        yield from solved(model, **budgets)  # For its verdict, which refuses the question.
    possible = np.flatnonzero(answers.marginals[target][-1])
    prior = answers.marginals[target][-1, possible]
    entropy = 0.0 - float(prior @ np.log(prior))
    if not others:
        return entropy, np.zeros(0)
    given = np.concatenate([answers.marginals[name] for name in others], axis=1)[possible]
    starts = np.cumsum([0, *(model.sizes[name] for name in others[:-1])])
    return entropy, np.add.reduceat(prior @ _divergences(given, prior @ given), starts)


@np.errstate(all="ignore")
def _divergences(given: Array, usual: Array) -> Array:
    """q log(q / p) − q + p, cell by cell. These sum to KL(q ‖ p), and none is negative."""
    change = (given - usual) / usual
    terms = np.where(given > 0, given * np.log(given / usual), 0.0) - given + usual
    # Near p that cancels, so its series stands in.
    terms = np.where(np.abs(change) < 1e-4, usual * change**2 * (1 / 2 - change / 6), terms)
    return np.where((usual > 0) & (np.abs(change) > NOISE), terms, 0.0)


def _about_a_value(
    model: Model, target: str, others: Sequence[str], budgets: Budgets
) -> Asking[tuple[float, Array]]:
    """I(T; X) = ½ log(var X / var(X | T)), whatever value T has."""

    def variances(marginals: Mapping[str, Any]) -> Array:
        return np.array([marginals[name].variance for name in others])

    before = (yield from solved(model, **budgets)).marginals
    normal = before[target]
    assert isinstance(normal, Normal)
    after = (yield from solved(model, evidence={target: normal.mean}, **budgets)).marginals
    shrinkage = np.log(variances(before) / variances(after))
    return math.inf, np.where(shrinkage > NOISE, shrinkage / 2, 0.0)
