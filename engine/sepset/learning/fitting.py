"""The tables that best explain some counts n of N cases: those that raise Σ n log f − N log Z."""

import math
from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sepset.learning.tables import Learnable, Numbers, summed_over_copies, with_numbers
from sepset.model import Array, Model
from sepset.network import has_stray_rows, peeled
from sepset.passing.cases import Cases
from sepset.passing.slices import relayed
from sepset.passing.solver import Solver

_SHORTEST_STEP = 2.0**-30


class Fit(NamedTuple):
    """Tables, their log Z, and the model's own `marginals` over those that Z depends on."""

    values: Numbers
    log_z: float
    marginals: Numbers


class Fitter:
    """A conditional table that sums away leaves Z alone, so its best rows are those of its counts.

    That is all of a Bayesian network. The tables that remain are fitted to their counts in turn.
    """

    def __init__(self, model: Model, tables: Sequence[Learnable], memory: int) -> None:
        unmarked = (replace(f, child=None) if has_stray_rows(f) else f for f in model.factors)
        summed_away = peeled(unmarked)
        gone = {factor.name for factor in summed_away.values()}
        self._rest = Model(
            [variable for variable in model.variables if variable.name not in summed_away],
            [factor for factor in model.factors if factor.name not in gone],
        )
        self._solver = Solver(self._rest, memory=memory)
        self._names = [f.name for table in tables for f in table.factors if f.name not in gone]
        self.coupled = [t for t in tables if any(f.name not in gone for f in t.factors)]
        self._turns = _without_overlap(self.coupled)

    def measuring(self, values: Numbers) -> Generator[None, None, Fit]:
        model = with_numbers(self._rest, {table: values[table] for table in self.coupled})
        self._solver = self._solver.with_model(model)
        found = yield from relayed(self._solver.counting(Cases(1, {}), factors=self._names))
        marginals = summed_over_copies(self.coupled, found.tables)
        return Fit(values, float(found.log10_z[0]) * math.log(10), marginals)

    def improving(self, fit: Fit, counts: Numbers, total: float) -> Generator[None, None, Fit]:
        """Tables that are no worse for these counts, of `total` cases."""
        values = {
            table: table.opened(old, counts[table] > 0)
            if table in fit.marginals
            else table.normalised(counts[table], old)
            for table, old in fit.values.items()
        }
        if any((values[table] != fit.values[table]).any() for table in self.coupled):
            fit = yield from self.measuring(values)
        fit = fit._replace(values=values)
        for turn in self._turns:
            fit = yield from self._stepping(fit, {table: counts[table] for table in turn}, total)
        return fit

    def _stepping(self, fit: Fit, counts: Numbers, total: float) -> Generator[None, None, Fit]:
        """Tables that move together may overshoot, so the step is halved while that gains."""

        def score(tried: Fit) -> float:
            return log_product(tried.values, counts) - total * tried.log_z

        targets = {
            table: _scaled(table, fit.values[table], counted, total * fit.marginals[table])
            for table, counted in counts.items()
        }
        best, step, last = fit, 1.0, -math.inf
        while step >= _SHORTEST_STEP:
            moved = {t: (1 - step) * fit.values[t] + step * aim for t, aim in targets.items()}
            tried = yield from self.measuring({**fit.values, **moved})
            if score(tried) <= last > -math.inf:
                break
            best, step, last = max(best, tried, key=score), step / 2, score(tried)
        return best


def _scaled(table: Learnable, values: Array, counts: Array, expected: Array) -> Array:
    """f ← f · counts / expected, where `expected` is what the model would count.

    The rows must go on summing to 1. So what a row of counts has over the expected, as from a
    prior, is shared out in the proportions of f, and added to the side that is short of it.
    """
    surplus = values * table.row_totals(counts - expected)
    wanted, got = counts + np.maximum(-surplus, 0), expected + np.maximum(surplus, 0)
    ratios = np.divide(wanted, got, out=np.ones(values.shape), where=got > 0)
    return table.normalised(values * ratios, values)


def _without_overlap(tables: Iterable[Learnable]) -> list[list[Learnable]]:
    """Tables with no variable in common disturb each other little, so they take a turn together."""
    turns: list[tuple[set[str], list[Learnable]]] = []
    for table in tables:
        scope = {name for factor in table.factors for name in factor.scope}
        if (turn := next((turn for turn in turns if turn[0].isdisjoint(scope)), None)) is None:
            turns.append(turn := (set(), []))
        turn[0].update(scope)
        turn[1].append(table)
    return [members for _, members in turns]


@np.errstate(divide="ignore")
def log_product(values: Numbers, counts: Numbers) -> float:
    """Σ n log f, where 0 log 0 is 0."""
    return math.fsum(float(n[n > 0] @ np.log(values[table][n > 0])) for table, n in counts.items())
