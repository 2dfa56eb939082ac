"""Derivations, causes and spread, against brute force and sums written out by hand."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from sepset import Factor, Model, Options, SepsetError, Variable, bethe, load
from sepset.builders import junction_tree, ltrip
from sepset.explain import causes
from sepset.explain.causes import causes_of_contradiction, causes_of_zero
from sepset.explain.derivation import Rule, rule_of
from sepset.explain.nesting import Inner, nested
from sepset.explain.spread import Spread
from sepset.explain.terms import terms_of, working
from sepset.model.potentials import Table
from sepset.passing.slices import finished
from sepset.trace import Trace
from tests import oracle
from tests.random_models import Truth, random_model


def case(name):
    return load(oracle.CASES / f"{name}.sepset.json")


@pytest.mark.parametrize("values", ["ordinary", "ties and zeros", "extreme"])
@pytest.mark.parametrize("reduction", ["sum", "max"])
def test_the_terms_shown_make_the_sums_shown(values, reduction):
    for seed in range(12):
        model = random_model(seed, values, forest=seed % 2 == 0)
        graph = (bethe, ltrip, junction_tree)[seed % 3](model)
        damping, schedule = ((0, "auto"), (0.4, "flooding"), (0, "flooding"), (0, "random"))[
            seed % 4
        ]
        trace = Trace(model, graph, Options(reduction, schedule, damping=damping))
        for number, normalise in product(range(1, trace.seek(40) + 1), (False, True)):
            rule = rule_of(trace, number)
            tables, reduced = working(rule, trace.message(number), normalise=normalise)
            logs = terms_of(rule).logs(tables, range(rule.cells(rule.scope))).sum(0)
            plus = np.logaddexp if reduction == "sum" else np.maximum
            sums = plus.reduce(logs.reshape(rule.cells(rule.kept), -1), 1)
            assert reduced.logs.ravel() + reduced.log_scale == pytest.approx(sums, abs=1e-8)
            for table, operand in zip(tables, rule.operands, strict=True):
                if normalise and operand.kind == "message" and not table.is_zero:
                    assert table.unnormalised.sum() == pytest.approx(1)


def test_a_page_of_a_huge_product_is_found_without_the_rest():
    names = [f"x{i}" for i in range(22)]
    factors = [Factor(f"f{i}", names[i : i + 2], [1, 2, 3, 4]) for i in range(21)]
    model = Model([Variable(name) for name in names], factors)
    rule = Rule(model, "a", "b", tuple(names), (), (), None)
    tables = [Table(f.scope, np.log(f.values)) for f in model.factors]
    last = terms_of(rule).logs(tables, range(2**22 - 2, 2**22)).sum(0)
    assert np.exp(last) == pytest.approx([4**20 * 3, 4**21])


def test_nested_sums_hold_each_factor_behind_the_message_once():
    model = case("three-factors")
    trace = Trace(model, bethe(model))
    trace.seek(100)
    tokens = list(nested(trace, trace.latest("fb", "x1")))
    assert [t.operand.name for t in tokens if isinstance(t, Inner)] == ["fb", "fa", "fc"]
    summed = [t.removed for t in tokens if isinstance(t, Rule) and t.removed]
    assert summed == [("x2",), ("x3", "x4", "x5")]


def test_nested_sums_are_bounded_on_a_loop():
    model = case("misconception")
    trace = Trace(model, bethe(model))
    tokens = list(nested(trace, trace.seek(2000)))
    assert len(tokens) < 120
    assert any(isinstance(t, Inner) and t.operand.kind == "message" for t in tokens)


def only_the_blamed(model, found):
    """A model with no zeros but the cells that were named."""
    factors = [
        Factor(f"blamed{n}", zeros.operand.potential.scope, 1.0 - zeros.cells)
        for n, zeros in enumerate(found.origins)
    ]
    return Truth(Model(model.variables, factors))


@pytest.mark.parametrize("most_cells", [10**6, 0])
def test_the_causes_alone_force_the_zero(most_cells, monkeypatch):
    monkeypatch.setattr(causes, "_MOST_CELLS", most_cells)
    explained = set()
    for seed in range(60):
        model = random_model(seed, "ties and zeros", forest=seed % 2 == 0, most=5)
        graph = (bethe, ltrip, junction_tree)[seed % 3](model)
        trace = Trace(model, graph, Options(damping=0.3 * (seed % 5 == 0), max_sweeps=8))
        trace.seek(10**6)
        if trace.verdict.status == "contradiction":
            assert only_the_blamed(model, finished(causes_of_contradiction(trace))).z == 0
            explained.add("contradiction")
            continue
        for variable in model.variables:
            for state, log in zip(variable.states, trace.belief(variable.name).logs, strict=True):
                if log == -math.inf:
                    truth = only_the_blamed(
                        model, finished(causes_of_zero(trace, variable.name, state))
                    )
                    assert not any(
                        w for states, w in truth.weights if states[variable.name] == state
                    )
                    explained.add("zero")
    assert explained == {"zero", "contradiction"}


def test_a_zero_that_plays_no_part_is_not_blamed():
    model = case("contradiction")
    model = replace(
        model,
        variables=(*model.variables, Variable("C")),
        factors=(*model.factors, Factor("bystander", "AC", [1, 0, 1, 1])),
    )
    for graph in (bethe(model), junction_tree(model)):
        trace = Trace(model, graph)
        trace.seek(100)
        blamed = {zeros.operand[:2] for zeros in finished(causes_of_contradiction(trace)).origins}
        assert blamed == {("factor", "f"), ("factor", "same"), ("evidence", "B")}


def test_a_tiny_belief_is_not_called_impossible():
    model = Model([Variable("A")], [Factor(f"f{n}", "A", [1, 1e-300]) for n in range(2)])
    trace = Trace(model, bethe(model))
    trace.seek(100)
    with pytest.raises(SepsetError, match="Its belief is 1e-600"):
        causes_of_zero(trace, "A", "1")


def followed(trace, origin, count):
    spread = Spread(trace, trace.graph.index[origin])
    for _ in range(trace.seek(count)):
        spread.advance()
    return spread


def test_a_loop_of_one_variable_is_told_from_feedback():
    model = case("five-clusters")
    illegal = followed(Trace(model, model.graph("two-paths")), "1", 60)
    names = [illegal.trace.graph.clusters[cluster].name for cluster in illegal.loop.route]
    assert illegal.loop.variable == "B"
    assert names in (list("1241"), list("1421"))
    legal = followed(Trace(model, model.graph("legal")), "1", 60)
    assert legal.echo and not legal.loop
    assert not followed(Trace(model, junction_tree(model)), "1", 60).echo


@pytest.mark.parametrize("schedule", ["flooding", "sequential", "random"])
def test_information_reaches_just_the_messages_that_an_edit_would_change(schedule):
    model = case("five-clusters")
    graph, options = model.graph("legal"), Options(schedule=schedule)
    name = graph.cluster("1").factors[0]
    noise = np.random.default_rng(0).uniform(1, 9, model.factor(name).values.shape)
    edited = [replace(f, values=noise) if f.name == name else f for f in model.factors]
    trace, other = (
        Trace(model, graph, options),
        Trace(replace(model, factors=edited), graph, options),
    )
    spread, changed = followed(trace, "1", 40), {}
    for number in range(1, other.seek(40) + 1):
        if not np.allclose(trace.message(number).logs, other.message(number).logs, 0, 1e-13):
            changed.setdefault(trace.sent(number)[1:3], number)
    assert [hop.number for hop in spread.hops] == list(changed.values())
