"""Beliefs, rounds, tracebacks, elimination and belief update, against published working and
brute force."""

import math
import random
from pathlib import Path

import numpy as np
import pytest

import sepset
from sepset import Factor, LimitError, Model, Options, Trace, Variable, bethe, junction_tree
from sepset.explain.belief_update import invariants, update_of
from sepset.explain.beliefs import belief_derivation, sepset_derivation
from sepset.explain.derivation import rule_of
from sepset.explain.elimination import VariableElimination, passages
from sepset.explain.rounds import rounds
from sepset.explain.traceback import backpointer, traceback
from sepset.triangulation import Triangulation
from tests import gaussian_models, oracle
from tests.random_models import plain, random_model

COURSEWORK = Path(__file__).parents[1] / "coursework"
TREE = sepset.load(COURSEWORK / "tree.sepset.json")


def cells(derivation):
    return pytest.approx(derivation.result.unnormalised.ravel().tolist())


def run(model, graph=None, count=10_000, **options):
    trace = Trace(model, graph or bethe(model), Options(**options))
    trace.seek(count)
    return trace


def summed(model, scope):
    """The unnormalised joint of some variables, flat, by brute force."""
    totals = np.zeros([model.sizes[name] for name in scope])
    for states, weight in oracle.weights(plain(model)):
        totals[tuple(model.variable(name).index(states[name]) for name in scope)] += float(weight)
    return totals.ravel().tolist()


def weight_of(model, states):
    return float(sum(weight for at, weight in oracle.weights(plain(model)) if at == states))


def test_the_published_sum_product():
    trace = run(TREE, count=10, root="x1")
    belief = belief_derivation(trace, "x1")
    assert cells(belief) == [39840, 103680]
    assert belief.is_whole
    assert not belief_derivation(trace, "x3").is_whole
    assert rounds(trace, 10) == [1, 1, 1, 1, 2, 2, 2, 3, 4, 5]


def test_rounds_do_not_depend_on_the_order_of_sending():
    trace = run(TREE, count=0)
    trace.send([("φF", "x5"), ("x5", "φE"), ("φE", "x3"), ("x4", "φD"), ("φD", "x3"), ("x3", "φC")])
    assert rounds(trace, 6) == [1, 2, 3, 1, 2, 4]


@pytest.mark.parametrize("seed", range(15))
def test_beliefs_on_a_tree_are_the_unnormalised_marginals(seed):
    model = random_model(seed)
    trace = run(model, junction_tree(model))
    if trace.verdict.status != "exact":
        return
    found = [belief_derivation(trace, cluster.name) for cluster in trace.graph.clusters]
    found += [sepset_derivation(trace, *edge.between) for edge in trace.graph.edges]
    for belief in found:
        expected = np.array(summed(model, belief.rule.kept))
        scale = 1 if belief.is_whole else belief.result.unnormalised.sum() / expected.sum()
        assert (expected * scale).tolist() == cells(belief)


def test_the_published_max_sum():
    trace = run(TREE, count=9, root="x1", reduction="max")
    assert not list(traceback(trace))
    rule = rule_of(trace, trace.seek(10))
    assert [[*backpointer(rule, cell).values.values()] for cell in (0, 1)] == [[*"00"], [*"10"]]
    chosen = {name: s for choice in traceback(trace) for name, s in choice.best.values.items()}
    assert [chosen[name] for name in TREE.sizes] == [*"11001"]


@pytest.mark.parametrize("seed", range(25))
def test_a_traceback_ends_in_a_best_assignment(seed):
    model = random_model(seed, forest=seed % 2)
    trace = run(model, None if seed % 2 else junction_tree(model), reduction="max")
    chosen = {name: s for choice in traceback(trace) for name, s in choice.best.values.items()}
    best = max(weight for _, weight in oracle.weights(plain(model)))
    assert weight_of(model, chosen) == pytest.approx(float(best))


def test_a_gaussian_traceback_ends_in_the_means():
    choices = traceback(run(gaussian_models.chain(5, 2, 1), reduction="max"))
    chosen = {name: value for choice in choices for name, value in choice.best.values.items()}
    assert chosen == pytest.approx({"x0": 5, "x1": 6, "x2": 7})


def test_the_published_elimination():
    state = VariableElimination.of(sepset.load(COURSEWORK / "elimination.sepset.json"))
    state = state.eliminate("x4").eliminate("x5").eliminate("x3")
    assert cells(state.steps[0]) == [132, 132, 216, 120, 144, 168, 108, 60]
    assert cells(state.steps[1]) == [264, 336, 312, 168]
    assert cells(state.answer()) == [1728, 1632]
    assert max(step.rule.cells(step.rule.variables) for step in state.steps) == 16


@pytest.mark.parametrize("seed", range(25))
def test_elimination_answers_any_query_in_any_order(seed):
    model, chance = random_model(seed), random.Random(seed)
    state = VariableElimination.of(model, reduce_first=bool(seed % 2))
    for name in chance.sample(state.remaining, chance.randint(0, len(state.remaining))):
        state = state.eliminate(name)
    assert summed(model, state.remaining) == cells(state.answer())


@pytest.mark.parametrize("seed", range(15))
def test_the_steps_of_elimination_are_the_messages_of_its_tree(seed):
    model = random_model(seed)
    model = Model(model.variables, model.factors)
    order = random.Random(seed).sample(list(model.sizes), len(model.sizes))
    state, triangulation = VariableElimination.of(model), Triangulation(model)
    for name in order:
        state, triangulation = state.eliminate(name), triangulation.eliminate(name)
    trace = run(model, triangulation.junction_tree(), 0)
    for (*_, source, target), step in zip(passages(triangulation), state.steps, strict=True):
        if target and state.answer().result.unnormalised:
            trace.send([(source, target)])
            sent = trace.message(trace.cursor)
            assert sent.probabilities == pytest.approx(step.result.probabilities)


def test_belief_update_on_the_misconception_tree():
    model = sepset.load(oracle.CASES / "misconception.sepset.json")
    trace = run(model, model.graph("clique-tree"), root="2")
    sepset_belief, cluster = update_of(trace, 2)
    assert cells(sepset_belief) == [600200, 1300130, 5100510, 201000]
    assert cells(cluster) == [600000, 300030, 5000500, 1000, 200, 1000100, 100010, 200000]


@pytest.mark.parametrize("seed", range(12))
def test_belief_update_is_the_same_run_and_keeps_the_model(seed):
    model, chance = random_model(seed, most=4), random.Random(seed)
    graph = sepset.ltrip(model) if seed % 2 else bethe(model)
    trace = run(model, graph, 14, schedule="flooding", damping=0.3 * (seed % 3 == 0))
    last = min(trace.cursor, (trace.verdict and trace.verdict.message) or 14)
    for number in range(1, last + 1):
        update = update_of(trace, trace.seek(number)).cluster
        expected = trace.cluster_belief(update.rule.target, update.rule.kept).probabilities
        assert update.result.probabilities == pytest.approx(expected)
        states, weight = chance.choice(list(oracle.weights(plain(model))))
        [invariant] = invariants(trace, number, [states])
        assert math.exp(invariant.quotient) == pytest.approx(float(weight))
        assert math.exp(sum(invariant.factors)) == pytest.approx(float(weight))


def test_a_table_too_large_to_explain_is_refused():
    names = [f"v{n}" for n in range(22)]
    model = Model(map(Variable, names), [Factor(n, ["v0", n], [1, 2, 3, 4]) for n in names[1:]])
    with pytest.raises(LimitError, match="too large"):
        VariableElimination.of(model).eliminate("v0")


def test_an_infinite_integral_ends_elimination():
    relation = sepset.GaussianFactor("f", "xy", [[1, -1], [-1, 1]], [0, 0])
    state = VariableElimination.of(Model([Variable(n, continuous=True) for n in "xy"], [relation]))
    with pytest.raises(sepset.ModelError, match="y"):
        state.eliminate("x").answer()


def test_gaussian_elimination_adds_the_variances():
    state = VariableElimination.of(gaussian_models.chain(5, 2, 1)).eliminate("x1").eliminate("x0")
    assert state.answer().result.normals[0] == pytest.approx((7, 6))
    assert state.eliminate("x2").answer().result.log_scale == pytest.approx(0, abs=1e-12)
