"""A `Solver` plans once. Its answers are held to the whole joint table, or to lone solves."""

import math
import pickle
import tracemalloc
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest

import sepset
from sepset import Factor, Likelihood, Model, ModelError, ParityFactor, RuledOut, Solver, Variable
from sepset.passing.kernel.dispatch import Dispatch
from sepset.passing.kernel.network import Network


def random_network(chance, count=9, stray=False):
    """Too large for one cluster, with zeros and ties, and a variable that nothing mentions."""
    sizes = {f"x{n}": int(chance.choice([2, 3, 4, 4])) for n in range(count)}
    names, factors = list(sizes), []
    for place, child in enumerate(names):
        scope = chance.permutation([*chance.permutation(names[:place])[:2], child]).tolist()
        values = chance.choice([0, 1, 1, 2, 3.5], [sizes[name] for name in scope])
        values += values.sum(scope.index(child), keepdims=True) == 0
        values /= values.sum(scope.index(child), keepdims=True)
        if stray and place % 2:
            values *= 1 + 1e-6 * chance.random(values.shape)
        factors.append(Factor(f"f{place}", scope, values, child=child))
    return Model([*map(Variable, names, sizes.values()), Variable("loose", 2)], factors)


def random_evidence(chance, model, soft):
    evidence = {}
    for variable in model.variables:
        kind, size = chance.integers(10), len(variable.states)
        if kind < 3:
            evidence[variable.name] = str(chance.choice(variable.states))
        elif kind == 3 and soft:
            evidence[variable.name] = Likelihood(chance.choice([0, 0.5, 7, 1e-30], size))
        elif kind == 4 and soft:
            evidence[variable.name] = RuledOut(variable.states[0])
    return evidence


def whole_joint(model, evidence):
    axis = {name: place for place, name in enumerate(model.sizes)}
    operands = [part for f in model.factors for part in (f.values, [axis[n] for n in f.scope])]
    for variable in model.variables:
        seen = {**model.evidence, **evidence}.get(variable.name, RuledOut(()))
        if isinstance(seen, Likelihood):
            weights = seen.weights
        else:
            weights = [
                s == seen if isinstance(seen, str) else s not in seen.states
                for s in variable.states
            ]
        operands += [np.array(weights, float), [axis[variable.name]]]
    return np.einsum(*operands, list(axis.values()), optimize="greedy")


def reduced(model, joint, names, reduce=np.sum):
    axes = [list(model.sizes).index(name) for name in names]
    table = reduce(np.moveaxis(joint, axes, range(len(axes))), tuple(range(len(axes), joint.ndim)))
    return table / table.sum()


def assert_right(model, joint, status, marginals, log10_z, names=None):
    if not joint.any():
        assert (status, log10_z) == ("contradiction", -math.inf)
        assert all(np.isnan(marginal).all() for marginal in marginals.values())
        return
    assert status == "exact"
    assert log10_z == pytest.approx(math.log10(joint.sum()), abs=1e-11)
    assert list(marginals) == list(names or model.sizes)
    for name, marginal in marginals.items():
        np.testing.assert_allclose(marginal, reduced(model, joint, [name]), atol=1e-12)


def as_columns(model, cases):
    return {name: [case.get(name) for case in cases] for name in model.sizes}


def row_of(many, row):
    return {name: rows[row] for name, rows in many.marginals.items()}


@pytest.mark.parametrize("seed", range(8))
def test_one_plan_answers_any_evidence_singly_and_together(seed):
    chance = np.random.default_rng(seed)
    model = random_network(chance, 8, stray=seed == 5).observe({"x1": 0} if seed % 3 else {})
    graph = sepset.junction_tree(model) if seed % 4 == 3 else "junction-tree"
    cases = [random_evidence(chance, model, soft=number % 2) for number in range(8)]
    joints = [whole_joint(model, case) for case in cases]
    for targets in (None, ["x2"], ["x7", "loose", "x0"]):
        solver = Solver(model, graph, targets=targets)
        many = solver.solve_many(as_columns(model, cases))
        for row, (case, joint) in enumerate(zip(cases, joints, strict=True)):
            once = sepset.solve(model, graph, evidence=case, targets=targets)
            for one in (solver.solve(case), once):
                assert_right(model, joint, one.status, one.marginals, one.log10_z, targets)
                assert one.model.evidence == model.observe(case).evidence
                if joint.any() and row < 3:
                    scope = model.factors[-1].scope
                    found = np.exp(one.joint(*scope).logs)
                    np.testing.assert_allclose(found, reduced(model, joint, scope), atol=1e-12)
            assert_right(
                model, joint, many.status[row], row_of(many, row), many.log10_z[row], targets
            )


@pytest.mark.parametrize("seed", range(4))
def test_best_assignments_are_best_despite_ties(seed):
    chance = np.random.default_rng(seed)
    model = random_network(chance, 8)
    if seed % 2:
        jittered = [
            Factor(f.name, f.scope, f.values * chance.random(f.values.shape)) for f in model.factors
        ]
        model = Model(model.variables[:-1], jittered)
    cases = [random_evidence(chance, model, soft=number % 2) for number in range(8)]
    solver = Solver(model, reduction="max")
    many = solver.solve_many(as_columns(model, cases))
    for row, case in enumerate(cases):
        joint, one = whole_joint(model, case), solver.solve(case)
        states = tuple(many.map[name][row] for name in model.sizes)
        if not joint.any():
            assert (one.status, many.status[row], set(states)) == (*["contradiction"] * 2, {-1})
            continue
        own = tuple(variable.index(one.map[variable.name]) for variable in model.variables)
        np.testing.assert_allclose([joint[states], joint[own]], joint.max())
        np.testing.assert_allclose([many.log10_map[row], one.log10_map], math.log10(joint.max()))
        np.testing.assert_allclose(many.marginals["x3"][row], reduced(model, joint, ["x3"], np.max))


def test_counts_are_the_weighted_sum_of_each_cases_joint():
    chance = np.random.default_rng(1)
    model = random_network(chance, 7).observe({"x0": 1})
    cases = [random_evidence(chance, model, soft=False) for _ in range(12)]
    columns, weights = as_columns(model, cases), chance.random(len(cases))
    del columns["x0"]
    joints = [whole_joint(model, {**case, "x0": "1"}) for case in cases]
    assert {bool(joint.any()) for joint in joints} == {False, True}
    for options in ({}, {"schedule": "residual"}, {"targets": "x1"}):
        counts = Solver(model, **options).expected_counts(columns, weights)
        for factor in model.factors:
            pairs = zip(weights, joints, strict=True)
            expected = sum(w * reduced(model, j, factor.scope) for w, j in pairs if j.any())
            np.testing.assert_allclose(counts.tables[factor.name], expected, atol=1e-12)
        np.testing.assert_allclose(10**counts.log10_z, [joint.sum() for joint in joints])


def test_new_tables_and_evidence_need_no_new_plan(monkeypatch):
    chance = np.random.default_rng(2)
    model = random_network(chance, 8)
    first, case, columns = Solver(model), {"x2": "1"}, {"x2": ["1"] * 4}
    before, _ = first.solve(case), first.solve_many(columns)
    monkeypatch.delattr(Network, "__init__")
    monkeypatch.delattr(Dispatch, "__init__")
    solver = first
    for scale in (1, 1e-200, 1):
        changed = {f.name: scale * chance.random(f.values.shape) for f in model.factors[3:5]}
        solver = solver.with_tables({**changed, "f3": changed["f3"] / scale})
        joint = whole_joint(solver.model, case)
        one, many = (
            solver.with_model(solver.model.observe(case)).solve(),
            solver.solve_many(columns),
        )
        assert_right(model, joint, one.status, one.marginals, one.log10_z)
        assert_right(model, joint, many.status[3], row_of(many, 3), many.log10_z[3])
    assert first.solve(case).log10_z == before.log10_z


def test_a_shared_table_changes_everywhere_and_another_outline_is_planned_anew():
    factors = [
        Factor("f", "AB", [1, 2, 3, 4], shared="t"),
        Factor("g", "BC", [1, 2, 3, 4], shared="t"),
    ]
    solver = Solver(Model(map(Variable, "ABC"), factors))
    assert 10 ** solver.with_tables({"f": [1, 1, 1, 1]}).solve().log10_z == pytest.approx(8)
    other = replace(solver.model, factors=factors[:1])
    assert 10 ** solver.with_model(other).solve().log10_z == pytest.approx(20)
    with pytest.raises(ModelError, match="needs 4"):
        solver.with_tables({"f": [1, 2]})


def grid(chance, side=3):
    rows = [[f"x{row}{column}" for column in range(side)] for row in range(side)]
    pairs = [pair for line in [*rows, *zip(*rows, strict=True)] for pair in pairwise(line)]
    factors = [Factor(f"f{n}", pair, chance.random(4) + 0.1) for n, pair in enumerate(pairs)]
    return Model([Variable(name) for row in rows for name in row], factors)


@pytest.mark.parametrize(
    ("graph", "options"),
    [
        ("bethe", {"schedule": "flooding", "max_sweeps": 9, "tolerance": 1e-6}),
        ("bethe", {"damping": 0.3, "tolerance": 1e-4}),
        ("ltrip", {"schedule": "random", "tolerance": 1e-6}),
        ("bethe", {"reduction": "max", "max_sweeps": 20}),
        ("junction-tree", {"schedule": "flooding", "memory": 20_000}),
    ],
)
def test_each_case_stops_as_it_would_alone(graph, options):
    chance = np.random.default_rng(3)
    model = grid(chance)
    columns = {name: chance.random((7, 2)) ** np.arange(1, 15, 2)[:, None] for name in model.sizes}
    columns["x11"][2] = 0
    solver = Solver(model, graph, **options)
    many = solver.solve_many(columns)
    assert many.status[2] == "contradiction"
    for row in (0, 1, 3, 4, 5, 6):
        evidence = {name: Likelihood(rows[row]) for name, rows in columns.items()}
        alone, planned = (
            sepset.solve(model, graph, evidence=evidence, **options),
            solver.solve(evidence),
        )
        assert many.status[row] == alone.status == planned.status
        assert graph == "junction-tree" or many.sweeps[row] == alone.sweeps == planned.sweeps
        totals = many.log10_z if alone.map is None else many.log10_map
        assert totals[row] == pytest.approx(alone.log10_z if alone.map is None else alone.log10_map)
        for name, marginal in alone.marginals.items():
            np.testing.assert_allclose(
                [many.marginals[name][row], planned.marginals[name]], [marginal] * 2, atol=1e-12
            )


@pytest.mark.parametrize("reduction", ["sum", "max"])
def test_a_word_stops_at_the_first_sweep_whose_likeliest_bits_are_a_codeword(reduction):
    checks = [(0, 1, 2, 4), (0, 1, 3, 5), (0, 2, 3, 6)]
    even = [1 - sum(bits) % 2 for bits in product((0, 1), repeat=4)]
    model = Model(map(Variable, range(7)), [Factor(f"c{n}", c, even) for n, c in enumerate(checks)])
    ratios = np.exp(-2 * np.random.default_rng(4).normal(1, 1.1, (7, 24)))
    columns = {bit: np.stack([np.ones(24), row], 1) for bit, row in enumerate(ratios)}
    options = {"schedule": "flooding", "reduction": reduction}
    stopping = Solver(model, "bethe", stop="feasible", max_sweeps=5, **options)
    many, first = stopping.solve_many(columns), np.zeros(24)
    for sweeps in range(5, 0, -1):
        after = Solver(model, "bethe", max_sweeps=sweeps, **options).solve_many(columns)
        bits = np.array([rows.argmax(1) for rows in after.marginals.values()])
        first[(bits[np.array(checks)].sum(1) % 2 == 0).all(0)] = sweeps
    assert {0, 1, 2} <= set(first)
    assert (many.sweeps * (many.status == "feasible")).tolist() == first.tolist()
    row = int(first.argmax())
    evidence = {bit: Likelihood(rows[row]) for bit, rows in columns.items()}
    alone = sepset.solve(model, "bethe", evidence=evidence, stop="feasible", **options)
    assert (alone.status, alone.sweeps) == ("feasible", first[row])
    if reduction == "max":
        ones = [bit for bit in range(7) if alone.map[str(bit)] == "1"]
        expected = np.log10(ratios[ones, row]).sum()
        assert [alone.log10_map, many.log10_map[row]] == pytest.approx([expected] * 2)


def test_targets_spare_messages_but_only_past_tables_that_sum_to_one():
    names = [f"x{step}" for step in range(12)]
    rows = np.random.default_rng(5).dirichlet(np.ones(40), 40)
    tables = [Factor(b, (a, b), rows, child=b) for a, b in pairwise(names)]
    model = Model([Variable(name, 40) for name in names], tables)
    solver = Solver(model, targets=["x0"])
    assert solver.solve({"x1": 0}).messages == sepset.solve(model, targets="x0").messages == 0
    assert 0 < solver.solve({"x11": 0}).messages <= Solver(model).solve().messages / 2
    weighted = solver.with_tables({"x1": rows * np.linspace(1, 1 + 1e-7, 40)[:, None]})
    for result in (weighted.solve(), sepset.solve(weighted.model, targets="x0")):
        assert result.marginals["x0"][-1] / result.marginals["x0"][0] == pytest.approx(
            1 + 1e-7, 1e-12
        )


@pytest.mark.parametrize("builder", [sepset.bethe, sepset.ltrip])
def test_a_trace_on_an_earlier_plan_is_the_same_run(builder, monkeypatch):
    model = grid(np.random.default_rng(7))
    graph, options = builder(model), sepset.Options(max_sweeps=3)
    changes = [{}, {"x11": 0}, {"x00": Likelihood([3, 1])}, {}]
    models = [model.observe(evidence) for evidence in changes]
    models.append(Solver(models[1]).with_tables({"f0": [0, 2, 3, 4]}).model)
    fresh, plan = [sepset.Trace(each, graph, options) for each in models], None
    for number, expected in enumerate(fresh):
        if number == 2:
            monkeypatch.delattr(Network, "__init__")
        trace = sepset.Trace(expected.model, graph, options, earlier=plan)
        plan = trace.plan
        assert trace.seek(1000) == expected.seek(1000)
        for sent in range(1, trace.length + 1, 3):
            np.testing.assert_allclose(
                trace.message(sent).unnormalised, expected.message(sent).unnormalised
            )
            assert len(trace.inputs(sent).evidence) == len(expected.inputs(sent).evidence)


def test_a_plan_is_not_kept_for_a_variable_with_other_states():
    two, three = Model([Variable("x", 2)]), Model([Variable("x", 3)])
    earlier = sepset.Trace(two, sepset.bethe(two))
    trace = sepset.Trace(three, earlier.graph, earlier=earlier.plan)
    assert trace.belief("x").probabilities == pytest.approx([1 / 3] * 3)


def test_chunks_keep_to_the_memory_budget():
    model, budget = grid(np.random.default_rng(6), 6), 4_000_000
    solver, column = Solver(model, memory=budget), np.arange(3000) % 2
    tracemalloc.start()
    sizes = [len(chunk) for chunk in solver.chunks({"x00": column})]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(sizes) == 3000
    assert 1 < len(sizes) < 300
    assert peak < budget


def test_cases_that_end_one_by_one_keep_to_it_too():
    chance, budget = np.random.default_rng(0), 2_000_000
    scopes = np.reshape([chance.permutation(60) for _ in range(3)], (-1, 6)).tolist()
    model = Model(map(Variable, range(60)), [ParityFactor(*check) for check in enumerate(scopes)])
    ones = chance.beta(0.3, 2, (60, 80))
    words = dict(zip(model.sizes, np.stack([1 - ones, ones], -1), strict=True))
    solver = Solver(model, "bethe", stop="feasible", damping=0.1, max_sweeps=8, memory=budget)
    solver.solve_many({name: rows[:4] for name, rows in words.items()})
    tracemalloc.start()
    sweeps = {count for chunk in solver.chunks(words) for count in chunk.sweeps.tolist()}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(sweeps) > 3
    assert peak < budget


def test_a_tree_that_only_evidence_makes_affordable_is_still_solved():
    names = [f"x{n}" for n in range(30)]
    pairs = [(a, b) for a, b in product(names, names) if a < b]
    model = Model(map(Variable, names), [Factor(a + b, (a, b), [1.1, 1, 1, 1.1]) for a, b in pairs])
    solver, odds = Solver(model, memory=10**7), 1.1**29
    evidence = dict.fromkeys(names[1:], "1")
    many = solver.solve_many({name: [state] * 4 for name, state in evidence.items()})
    for found in (solver.solve(evidence).marginals["x0"], many.marginals["x0"][3]):
        assert found[1] == pytest.approx(odds / (1 + odds))


def test_observed_values_vary_from_case_to_case():
    prior = sepset.GaussianFactor("prior", ["x"], [[1]], [0])
    noise = sepset.GaussianFactor("noise", ["x", "y"], [[1, -1], [-1, 1]], [0, 0])
    model = Model([Variable(name, continuous=True) for name in "xy"], [prior, noise])
    for graph in ("junction-tree", "bethe"):
        many = Solver(model, graph).solve_many({"y": [2.0, None, -4.0, 6.0]})
        np.testing.assert_allclose(
            many.marginals["x"], [[1, 0.5], [0, 1], [-2, 0.5], [3, 0.5]], atol=1e-12
        )
        assert many.to_frame()["mean(y)"].tolist() == pytest.approx([2, 0, -4, 6])


WEATHER = Model(
    [Variable("rain", ["no", "yes"]), Variable("wet", 2)],
    [Factor("f", ["rain", "wet"], [3, 1, 0, 4])],
)


def test_a_frame_keeps_its_index_and_other_columns():
    cases = pd.DataFrame(
        {"id": [7, 8, 9], "rain": pd.Categorical(["yes", None, ""]), "wet": [0, 1, np.nan]},
        list("abc"),
    )
    frame = Solver(WEATHER).solve_many(cases).to_frame()
    assert list(frame.index) == list("abc")
    assert frame["id"].tolist() == [7, 8, 9]
    assert frame["status"].tolist() == ["contradiction", "exact", "exact"]
    np.testing.assert_allclose(frame["P(rain=yes)"], [np.nan, 0.8, 0.5])
    assert Solver(WEATHER).solve_many(cases[:0]).to_frame().shape == (0, frame.shape[1])


@pytest.mark.parametrize(
    ("cases", "complaint"),
    [
        ({"rain": ["no", "maybe"]}, "Row 1 .* no state 'maybe'"),
        ({"rain": ["no"], "wet": [0, 1]}, "has 2 cases, not 1"),
        ({"rain": "no"}, "must be a list"),
        ({"snow": ["no"]}, "no variable 'snow'"),
        (pd.DataFrame({"Rain": ["no"], "wet": [1]}), "not 'rain'"),
        ({"wet": np.ones((2, 3))}, "need 2 finite"),
        ({"rain": np.ones((1, 2)), "wet": [[1, -1]]}, "'wet' need 2 finite"),
        ({"wet": np.array([[1, np.nan]])}, "need 2 finite"),
    ],
)
def test_bad_cases_are_refused_by_name(cases, complaint):
    with pytest.raises(ModelError, match=complaint):
        Solver(WEATHER).solve_many(cases)


def test_a_solver_and_its_results_can_go_to_another_process():
    solver = Solver(WEATHER)
    copies = pickle.loads(pickle.dumps((solver, solver.solve({"wet": 1}))))
    assert copies[0].solve({"wet": 1}).marginals["rain"][1] == pytest.approx(0.8)
    assert np.exp(copies[1].joint("rain", "wet").logs[1, 1]) == pytest.approx(0.8)
