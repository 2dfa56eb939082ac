"""Factors of many shapes share a job, and still send what a plain loop over the edges does."""

from itertools import combinations

import numpy as np
import pytest

from sepset import Factor, Likelihood, Model, Solver, Variable, solve
from sepset.passing.kernel.padding import PaddedJob

SIZES = dict(zip("ABCDEF", [1, 2, 3, 3, 4, 5], strict=True))
SWEEPS = 4
OPTIONS = {"schedule": "flooding", "max_sweeps": SWEEPS, "tolerance": 0, "decimate": False}


@pytest.fixture(autouse=True)
def padding_is_used(monkeypatch):
    calls, compute = [], PaddedJob.compute
    monkeypatch.setattr(PaddedJob, "compute", lambda *given: calls.append(1) or compute(*given))
    yield
    assert calls


def irregular(seed, spread):
    """Some cells are zero, but never the first."""
    chance, factors = np.random.default_rng(seed), []
    for scope in [*combinations(SIZES, 2), *list(combinations(SIZES, 3))[::3]]:
        values = np.exp(spread * chance.uniform(-1, 1, [SIZES[name] for name in scope]))
        values.flat[1:] *= chance.random(values.size - 1) > 0.05
        factors.append(Factor("".join(scope), scope, values))
    return Model([Variable(name, size) for name, size in SIZES.items()], factors)


@np.errstate(divide="ignore")
def flooded(model, weights, reduction):
    plus = np.logaddexp if reduction == "sum" else np.maximum
    heard = {(f, name): np.zeros(SIZES[name]) for f in model.factors for name in f.scope}

    def belief(name, without=None):
        others = [logs for (f, n), logs in heard.items() if n == name and f is not without]
        return sum(others) + np.log(weights.get(name, 1))

    for _ in range(SWEEPS):
        told = {(f, name): belief(name, f) for f, name in heard}
        for f, name in heard:
            axes = np.ix_(*[told[f, n] if n != name else np.zeros(SIZES[n]) for n in f.scope])
            logs = np.moveaxis(np.log(f.values) + sum(axes), f.scope.index(name), 0)
            sent = plus.reduce(logs.reshape(SIZES[name], -1), 1)
            heard[f, name] = sent - sent.max()
    return {name: np.exp(belief(name) - np.logaddexp.reduce(belief(name))) for name in SIZES}


def assert_close(found, expected):
    for name in SIZES:
        np.testing.assert_allclose(found[name], expected[name], rtol=1e-7, atol=1e-200)


@pytest.mark.parametrize("reduction", ["sum", "max"])
@pytest.mark.parametrize("spread", [1, 60])
def test_one_solve(reduction, spread):
    model = irregular(0, spread)
    result = solve(model, "bethe", reduction=reduction, **OPTIONS)
    assert_close(result.marginals, flooded(model, {}, reduction))


@pytest.mark.parametrize("count", [1, 3, 5])
def test_many_cases_and_then_new_tables(count):
    chance, solver = np.random.default_rng(count), Solver(irregular(1, 1), "bethe", **OPTIONS)
    rows = {name: chance.random((count, size)) for name, size in SIZES.items()}
    solver.solve_many(rows)
    for each in (solver, solver.with_model(irregular(2, 1)), solver):
        answers = each.solve_many(rows).marginals
        for case in range(count):
            weights = {name: rows[name][case] for name in SIZES}
            expected = flooded(each.model, weights, "sum")
            assert_close({name: answers[name][case] for name in SIZES}, expected)
        assert_close(each.solve({n: Likelihood(w) for n, w in weights.items()}).marginals, expected)
