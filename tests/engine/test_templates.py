import math
from itertools import product
from statistics import NormalDist

import numpy as np
import pytest

from sepset import Model, ModelError, Variable
from sepset.templates import TEMPLATES

BITS = [Variable(name) for name in "abc"]
REALS = [Variable(name, continuous=True) for name in "xyz"]
COLOURS = [Variable("p", list("rgb")), Variable("q", list("bg")), Variable("r", list("gbry"))]
YES_NO = [Variable(name, ["yes", "no"]) for name in "abc"]


def noisy_or(a, b, c):
    off = 0.9 * (0.5 if a == "yes" else 1) * (0.25 if b == "yes" else 1)
    return off if c == "no" else 1 - off


@pytest.mark.parametrize(
    ("key", "scope", "parameters", "rule"),
    [
        ("equality", COLOURS, {}, lambda *states: len(set(states)) == 1),
        ("equality", BITS[:2], {"otherwise": 0.1}, lambda a, b: 1 if a == b else 0.1),
        ("equality", [BITS[0], Variable("d", list("uv"))], {}, lambda a, d: a + d in ("0u", "1v")),
        ("all-different", COLOURS, {}, lambda *states: len(set(states)) == 3),
        (
            "all-different",
            [Variable("u", list("12")), Variable("v", list("34"))],
            {},
            lambda u, v: 1,
        ),
        ("parity", BITS, {}, lambda *states: states.count("1") % 2 == 0),
        ("parity", YES_NO, {}, lambda *states: states.count("yes") % 2 == 0),
        ("ising", BITS[:2], {"coupling": -2}, lambda a, b: math.exp(-2 if a == b else 2)),
        ("ising", BITS[:1], {"field": 0.3}, lambda a: math.exp(0.3 if a == "1" else -0.3)),
        ("potts", COLOURS[:2], {"coupling": 2}, lambda a, b: math.exp(2 * (a == b))),
        ("noisy-or", YES_NO, {"leak": 0.1, "strength1": 0.5, "strength2": 0.75}, noisy_or),
        ("noisy-or", BITS[:2], {"leak": 0, "strength1": 1}, lambda a, b: a == b),
        (
            "noisy-channel",
            [Variable("s", list("abc")), Variable("r", list("bca"))],
            {"error": 0.2},
            lambda sent, received: 0.8 if sent == received else 0.1,
        ),
    ],
)
def test_tables_follow_their_definitions(key, scope, parameters, rule):
    factor = TEMPLATES[key].make("f", scope, parameters)
    expected = [float(rule(*states)) for states in product(*(v.states for v in scope))]
    assert Model(scope, [factor]).factor("f").values.ravel() == pytest.approx(expected)
    assert factor.recipe.template == key
    assert factor.recipe.parameters.items() >= parameters.items()


def test_a_rare_leak_is_not_rounded_away():
    table = TEMPLATES["noisy-or"].make("f", BITS[:2], {"leak": 1e-30}).values
    assert table[0, 1] == pytest.approx(1e-30, abs=0)


@pytest.mark.parametrize(
    ("key", "parameters", "point", "density"),
    [
        ("prior", {"mean": 2, "deviation": 3}, [0.5], NormalDist(2, 3).pdf(0.5)),
        ("measurement", {"value": -1, "deviation": 0.5}, [0.2], NormalDist(0.2, 0.5).pdf(-1)),
        (
            "linear",
            {"weight1": 2, "weight2": -1, "offset": 0.5, "deviation": 1.5},
            [1, 3, 0.25],
            NormalDist(2 - 3 + 0.5, 1.5).pdf(0.25),
        ),
    ],
)
def test_continuous_templates_are_normalised_densities(key, parameters, point, density):
    factor, x = TEMPLATES[key].make("f", REALS[: len(point)], parameters), np.array(point)
    log_value = -x @ factor.precision @ x / 2 + factor.shift @ x + factor.log_scale
    assert math.exp(log_value) == pytest.approx(density)


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_every_slider_position_makes_a_factor_that_its_recipe_remakes(template):
    scope = next(s for s in (BITS[:2], REALS[:1], REALS) if not template.misfit(s))
    for parameter in template.parameters(scope):
        for value in (parameter.low, parameter.default, parameter.high):
            recipe = template.make("f", scope, {parameter.name: value}).recipe
            assert template.make("f", scope, recipe.parameters).recipe == recipe


@pytest.mark.parametrize(
    ("key", "scope", "parameters", "reason"),
    [
        ("parity", COLOURS, {}, "two states; 'p' has 3"),
        ("ising", BITS, {}, "needs 1 or 2 variables"),
        ("equality", [], {}, "needs 2 or more variables"),
        ("prior", REALS, {}, "needs 1 variable"),
        ("prior", BITS[:1], {}, "continuous variables, and 'a' is not"),
        ("potts", REALS[:2], {}, "discrete variables"),
        ("noisy-channel", COLOURS[:2], {}, "same number of states"),
        ("all-different", [Variable(f"x{n}", 9) for n in range(9)], {"otherwise": 0.1}, "cells"),
        ("noisy-channel", BITS[:2], {"error": 1.5}, "between 0 and 1"),
        ("prior", REALS[:1], {"deviation": 0}, "positive"),
        ("prior", REALS[:1], {"mean": math.nan}, "'mean', must be"),
        ("ising", BITS[:2], {"coupling": 1000}, "between −700 and 700"),
        ("potts", BITS[:2], {"strength": 1}, "no parameter 'strength'"),
    ],
)
def test_refusals_give_the_reason(key, scope, parameters, reason):
    with pytest.raises(ModelError, match=reason):
        TEMPLATES[key].make("f", scope, parameters)
