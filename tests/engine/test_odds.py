"""Many words decoded in odds end just as the general loop ends them."""

from collections import Counter

import numpy as np
import pytest

from sepset import Model, ParityFactor, Solver, Variable
from sepset.passing import odds, plan


def irregular_code(chance):
    names = [f"b{n}" for n in range(24)]
    checks = [
        ParityFactor(f"c{n}", chance.permutation(names[1:])[:degree].tolist(), [1 + n % 2, 0])
        for n, degree in enumerate([2, 3, 4, 5, 6, 6, 7, 11, 13])
    ]
    return Model(map(Variable, names), checks)


@pytest.mark.parametrize("seed", range(3))
def test_words_end_as_in_the_general_loop(seed, monkeypatch):
    chance = np.random.default_rng(seed)
    model, ratios = irregular_code(chance), chance.normal(1.5, 2, (24, 80))
    ratios[:, :20] *= np.geomspace(0.01, 80, 20)
    rows = np.exp(ratios[..., None] * [0.5, -0.5])
    rows[3, 30], rows[4, 31], rows[5, 32], rows[6, 33] = (0, 1), (0, 0), (1e-320, 1), (1e-300,) * 2
    # The last bit is never sent, and another is sometimes known.
    cases = {**dict(zip(model.sizes, rows[:-1], strict=False)), "b9": [None] * 78 + [0, 1]}
    options = {"stop": "feasible", "max_sweeps": 25}
    monkeypatch.setattr(odds, "_CELLS_ABREAST", 400)
    general, left = plan.RunPlan._answering, []
    monkeypatch.setattr(
        plan.RunPlan, "_answering", lambda *given: left.append(len(given[2])) or general(*given)
    )
    quick = Solver(model, "bethe", **options).solve_many(cases)
    assert 5 <= sum(left) < 60
    monkeypatch.setattr(plan, "suits_odds", lambda *_: False)
    usual = Solver(model, "bethe", **options).solve_many(cases)
    assert Counter(usual.status).keys() >= {
        "feasible",
        "converged",
        "not-converged",
        "contradiction",
    }
    assert quick.status.tolist() == usual.status.tolist()
    assert quick.sweeps.tolist() == usual.sweeps.tolist()
    np.testing.assert_allclose(quick.log10_z, usual.log10_z, atol=1e-9)
    assert list(quick.marginals) == list(usual.marginals)
    for name, expected in usual.marginals.items():
        np.testing.assert_allclose(quick.marginals[name], expected, rtol=1e-7, atol=1e-290)


def test_words_that_odds_cannot_hold_are_all_left_to_the_loop():
    model = irregular_code(np.random.default_rng(0))
    erased = {name: [0, None if name == "b5" else 0] for name in model.sizes}
    answers = Solver(model, "bethe", stop="feasible", targets=["b5"]).solve_many(erased)
    assert answers.status.tolist() == ["feasible"] * 2
    assert {name: rows.tolist() for name, rows in answers.marginals.items()} == {"b5": [[1, 0]] * 2}
