"""A possible assignment, where loopy max-product has ended on an impossible one.

To decimate is to fix the surest variables and pass messages again, so that the others come to
agree with them. Before each round, backtracking completes an assignment, and the best is kept.
"""

import math
from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sepset.model import Array, Model
from sepset.model.candidates import Candidates
from sepset.model.potentials import Marginal
from sepset.model.variable import state_weights
from sepset.passing.backtracking import Backtracking
from sepset.passing.result import Result
from sepset.passing.slices import Progress, relayed
from sepset.passing.terms import Term, factor_term
from sepset.passing.verdict import SearchEnd

Rerun: TypeAlias = Callable[[Mapping[str, str]], Generator[Progress, None, Result]]
"""Max-product on the same graph, under more evidence."""

RERUN_OPTIONS: Mapping[str, Any] = {
    "reduction": "max",
    "max_sweeps": 40,
    "damping": 0.2,
    "tolerance": 1e-4,
    "decimate": False,
}
_LN10 = math.log(10)
_ROUNDS = 12
_WORK, _WORK_PER_VARIABLE = 50_000, 50
"""Of one round's backtracking, as `Candidates` counts it."""
_FIRST_PATIENCE = 8
"""The first round gets this many times as much, since no decimation can yet have misled it."""


class _Found(NamedTuple):
    """The best discrete `states` seen, by position, and the log of their product.

    There are none if nothing possible was found. If it `is_refuted`, that is because nothing is.
    """

    states: Mapping[str, int] | None = None
    log_value: float = -math.inf
    is_refuted: bool = False


def decimated(result: Result, rerun: Rerun) -> Generator[Progress, None, Result]:
    """The result, with a possible assignment if one can be found. Its beliefs stay as they were."""
    model, stage = result.model, Progress(stage="Searching for a possible assignment")
    found = yield from relayed(_decimating(model, result.marginals, rerun), lambda _: stage)
    if found.states is None or result.map is None:
        end: SearchEnd = "refuted" if found.is_refuted else "failed"
        return replace(result, verdict=result.verdict.after(end))
    verdict = result.verdict.after("found")
    states = {name: model.variable(name).states[at] for name, at in found.states.items()}
    values = {name: float(result.map[name]) for name in model.continuous}
    gaussians = [factor_term(factor) for factor in model.factors if factor.continuous]
    log = found.log_value + math.fsum([term.given(values).log_value for term in gaussians])
    return replace(result, verdict=verdict, map={**result.map, **states}, log10_map=log / _LN10)


def _decimating(
    model: Model, marginals: Mapping[str, Marginal], rerun: Rerun
) -> Generator[object, None, _Found]:
    candidates, terms, best = Candidates(model), _discrete_terms(model), _Found()
    if not candidates.are_possible:
        return _Found(is_refuted=True)
    peak = math.fsum([_log_peak(term) for term in terms])
    work = _WORK + _WORK_PER_VARIABLE * len(candidates.states)
    # How many changes the candidates had had before each decimation that still stands.
    decimations: list[int] = []
    for done in range(_ROUNDS):
        beliefs = {name: np.asarray(marginals[name]) for name in candidates.states}
        search = Backtracking(candidates, beliefs)
        found = yield from search.searching(work if done else _FIRST_PATIENCE * work)
        if found is not None:
            value = math.fsum([term.given(found).log_value for term in terms])
            best = max(best, _Found(found, value), key=lambda seen: seen.log_value)
        if best.log_value >= peak - 1e-9:
            break
        if not search.is_exhausted:
            decimations.append(len(candidates.changes))
            if not _decimate(candidates, beliefs, found, search, 1 / (_ROUNDS - done)):
                break
        elif decimations:
            candidates.restore(decimations.pop())
        else:
            return _Found(is_refuted=True)
        decided = {
            name: model.variable(name).states[left.bit_length() - 1]
            for name, left in candidates.states.items()
            if left.bit_count() == 1
        }
        if later := (yield from rerun(decided)).marginals:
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


def _discrete_terms(model: Model) -> list[Term]:
    return [factor_term(factor) for factor in model.factors if not factor.continuous] + [
        Term(name, (name,), np.array(state_weights(model.variable(name), seen)))
        for name, seen in model.evidence.items()
        if name not in model.continuous
    ]


def _log_peak(term: Term) -> float:
    return term.form.marginal((), "max").log_total if term.form else math.log(term.values.max())
