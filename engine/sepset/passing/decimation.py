"""A possible assignment, where loopy max-product has ended on an impossible one.

To decimate is to fix the surest variables and pass messages again, so that the others come to
agree with them. Before each round, backtracking completes an assignment, and the best is kept.
"""

import math
from collections.abc import Callable, Generator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sepset.model import Array, Model, Table
from sepset.model.candidates import Candidates
from sepset.model.potentials import Marginal
from sepset.model.variable import state_weights
from sepset.passing.backtracking import Backtracking
from sepset.passing.slices import relayed

Rerun: TypeAlias = Callable[[Mapping[str, str]], Generator[Any, None, Mapping[str, Marginal]]]
"""Max-marginals under more evidence, or none after a contradiction."""

ROUNDS = 12
_WORK, _WORK_PER_VARIABLE = 50_000, 50
"""Of one round's backtracking, as `Candidates` counts it."""


class Decimation(NamedTuple):
    """The best discrete `states` seen, by position, and the log of their product.

    There are none if nothing possible was found. If it `is_refuted`, that is because nothing is.
    """

    states: Mapping[str, int] | None = None
    log_value: float = -math.inf
    is_refuted: bool = False


def decimating(
    model: Model, marginals: Mapping[str, Marginal], rerun: Rerun
) -> Generator[int, None, Decimation]:
    """From the `marginals` of a run. It yields how many rounds are done."""
    candidates, tables, best = Candidates(model), _tables(model), Decimation()
    if not candidates.are_possible:
        return Decimation(is_refuted=True)
    peak = math.fsum([float(table.marginal((), "max").log_total) for table in tables])
    work = _WORK + _WORK_PER_VARIABLE * len(candidates.states)
    # How many changes the candidates had had before each decimation that still stands.
    decimations: list[int] = []
    for done in range(ROUNDS):
        beliefs = {name: np.asarray(marginals[name]) for name in candidates.states}
        search = Backtracking(candidates, beliefs)
        found = yield from _reporting(search.searching(work), done)
        if found is not None:
            value = math.fsum([float(table.logs_at(found)) for table in tables])
            best = max(best, Decimation(found, value), key=lambda seen: seen.log_value)
        if best.log_value >= peak - 1e-9:
            break
        if not search.is_exhausted:
            decimations.append(len(candidates.changes))
            if not _decimate(candidates, beliefs, found, search, 1 / (ROUNDS - done)):
                break
        elif decimations:
            candidates.restore(decimations.pop())
        else:
            return Decimation(is_refuted=True)
        decided = {
            name: model.variable(name).states[left.bit_length() - 1]
            for name, left in candidates.states.items()
            if left.bit_count() == 1
        }
        if later := (yield from _reporting(rerun(decided), done)):
            marginals = later
        elif decimations:
            candidates.restore(decimations.pop())
    return best


def _decimate(
    candidates: Candidates,
    beliefs: Mapping[str, Array],
    found: Mapping[str, int] | None,
    search: Backtracking,
    share: float,
) -> bool:
    """Fix a share of the open variables: as `found`, if anything was. False if none is left."""
    states = candidates.states
    choices = {
        name: search.likeliest(name) if found is None else found[name]
        for name, left in states.items()
        if left.bit_count() > 1
    }
    surest = sorted(choices, key=lambda name: -beliefs[name][choices[name]])
    for name in surest[: math.ceil(share * len(surest))]:
        count = len(candidates.changes)
        if not candidates.narrow(name, 1 << choices[name]):
            candidates.restore(count)
    return any(left.bit_count() > 1 for left in states.values())


def _reporting(steps: Generator[Any, None, Any], done: int) -> Generator[int, None, Any]:
    return relayed(steps, lambda _: done)


@np.errstate(divide="ignore")
def _tables(model: Model) -> list[Table]:
    return [factor.potential for factor in model.factors if not factor.continuous] + [
        Table((name,), np.log(state_weights(model.variable(name), seen)))
        for name, seen in model.evidence.items()
        if name not in model.continuous
    ]
