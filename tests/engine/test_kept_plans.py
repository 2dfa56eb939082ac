"""Chains' curves and comparisons plan once, and then answer as a fresh start would."""

from dataclasses import replace

import numpy as np
import pytest

from sepset import Factor, Likelihood
from sepset.compare import KeptPlans, compare, comparing
from sepset.generators import hidden_markov, ising_grid
from sepset.generators.curves import solving_chain
from sepset.passing.kernel.network import Network
from sepset.passing.slices import finished


def test_a_chain_is_not_planned_again_for_other_observations(monkeypatch):
    chain = hidden_markov("0110?1", [[0.7, 0.3], [0.4, 0.6]], [[0.9, 0.1], [0.2, 0.8]])
    job, changed = chain.extras["job"], chain.model.observe({"Y2": "0", "Y5": "0"})
    earlier, fresh = (finished(solving_chain(model, job)) for model in (chain.model, changed))
    with monkeypatch.context() as patch:
        patch.delattr(Network, "__init__")
        again = finished(solving_chain(changed, job, earlier))
    assert again.path == fresh.path != earlier.path
    np.testing.assert_allclose([again.filtered, again.smoothed], [fresh.filtered, fresh.smoothed])
    known = changed.observe({"X3": "1"})
    again, fresh = finished(solving_chain(known, job, again)), finished(solving_chain(known, job))
    assert again.path == fresh.path
    np.testing.assert_allclose([again.filtered, again.smoothed], [fresh.filtered, fresh.smoothed])


def test_a_comparison_keeps_its_plans_until_the_outline_changes(monkeypatch):
    model, kept = ising_grid(3, 3).model, KeptPlans()
    a, b, *_, c = model.sizes
    seen = [model.observe({name: model.variable(name).states[0]}) for name in (a, b, c)]
    tied = Factor("tie", [a, c], [1, 2, 3, 1])
    others = model.observe({b: Likelihood([1, 3])}), replace(model, factors=(*model.factors, tied))
    for turn, changed in enumerate([*seen, *others]):
        fresh = compare(changed, 1 + turn / 4)
        with monkeypatch.context() as patch:
            if turn == 2:
                patch.delattr(Network, "__init__")
            *_, again = comparing(changed, 1 + turn / 4, kept=kept)
        for row, expected in zip(again.rows, fresh.rows, strict=True):
            assert (row.status, row.shape) == (expected.status, expected.shape)
            assert row.errors == pytest.approx(expected.errors, abs=1e-8)
