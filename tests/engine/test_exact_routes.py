"""The default solve, where a first junction tree is too costly."""

import math
import tracemalloc
from itertools import combinations, count

import networkx as nx
import numpy as np
import pytest
from pytest import approx

import sepset
from sepset import (
    Factor,
    GaussianFactor,
    LimitError,
    Model,
    Options,
    ParityFactor,
    RuledOut,
    SepsetError,
    Solver,
    Variable,
    solve,
    solving,
)
from sepset.compare import compare
from sepset.model.candidates import Candidates
from sepset.model.narrowing import narrowed
from sepset.passing.exact import budget, cutset
from sepset.passing.exact.parts import following
from sepset.passing.exact.route import ExactRoute, routing
from sepset.passing.slices import finished
from tests.random_models import VALUES, Truth, log10, random_model


def pairwise(graph, size=2, decades=1):
    chance = np.random.default_rng(0)
    tables = 10 ** chance.uniform(-decades, decades, (len(graph.edges), size, size))
    factors = [Factor(n, edge, tables[n]) for n, edge in enumerate(graph.edges)]
    return Model([Variable(node, size) for node in graph], factors)


def agrees(result, truth, reduction):
    model = truth.model
    if not truth.z:
        assert (result.status, result.marginals, result.map) == ("contradiction", {}, None)
        assert -math.inf in (result.log10_z, result.log10_map)
        return
    assert (result.status, list(result.marginals)) == ("exact", list(model.sizes))
    if reduction == "max":
        assert result.log10_map == approx(log10(truth.best))
        assert float(truth.weight(result.map) / truth.best) == approx(1)
        for variable in model.variables:
            peaks = [
                max([w for states, w in truth.weights if states[variable.name] == s], default=0)
                for s in variable.states
            ]
            assert result.marginals[variable.name] == approx([float(p / sum(peaks)) for p in peaks])
        return
    assert result.log10_z == approx(log10(truth.z))
    for name in model.sizes:
        assert result.marginals[name] == approx(truth.marginal(name))
    beliefs = [result.joint(*model.factors[-1].scope)]
    beliefs += [result.cluster_belief(name) for name in list(result.clusters)[:1]]
    assert beliefs[0].scope == model.factors[-1].scope
    for belief in beliefs:
        for cell, probability in truth.joint(belief.scope).items():
            assert belief.probabilities[cell] == approx(probability)


@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize("reduction", ["sum", "max"])
def test_routes_and_cutsets_agree_with_brute_force(values, reduction):
    options = Options(reduction=reduction)
    for seed in range(40):
        truth = Truth(model := random_model(seed, values))
        agrees(finished(following(finished(routing(model, options)), options)), truth, reduction)
        if (candidates := Candidates(model)).are_possible:
            smaller = narrowed(model, candidates.kept())
            names = tuple(smaller.model.sizes)
            route = ExactRoute(smaller, names[2:], names[:2])
            agrees(finished(following(route, options)), truth, reduction)


def test_states_that_zeros_and_evidence_rule_out_are_dropped_before_planning():
    """Twelve variables of 30 states are all joined, but each has only two that are possible."""
    wide = pairwise(nx.complete_graph(12), 30)
    two = np.isin(np.arange(30), (7, 20))
    unequal = RuledOut([str(state) for state in np.flatnonzero(~two)])
    copies = [Factor(f"copy {n}", [n, f"c{n}"], np.eye(30)) for n in range(12)]
    variables = [*wide.variables, *(Variable(f"c{n}", 30) for n in range(12))]
    model = Model(variables, [*wide.factors, *copies], {f"c{n}": unequal for n in range(12)})
    operands = [x for f in wide.factors for x in (f.values[two][:, two], [*map(int, f.scope)])]
    joint = np.ones([2] * 12)
    for values, axes in zip(operands[::2], operands[1::2], strict=True):
        joint = np.einsum(joint, range(12), values, axes, range(12))
    result = solve(model)
    assert result.log10_z == approx(math.log10(joint.sum()))
    assert result.marginals["c0"][two] == approx(joint.reshape(2, -1).sum(1) / joint.sum())
    assert not result.marginals["3"][~two].any()


@pytest.mark.parametrize("reduction", ["sum", "max"])
@pytest.mark.parametrize("graph", [nx.complete_bipartite_graph(15, 15), nx.complete_graph(7)])
@pytest.mark.slow
def test_conditioning_keeps_within_the_memory(graph, reduction):
    model, memory = pairwise(graph, 2 if len(graph) > 7 else 7, decades=20), 12_000_000
    reports = []
    tracemalloc.start()
    result = solve(model, memory=memory, reduction=reduction, progress=reports.append)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < memory
    whole = solve(model, sepset.junction_tree(model), reduction=reduction)
    assert (result.status, result.map) == ("exact", whole.map)
    assert (result.log10_z, result.log10_map) == approx((whole.log10_z, whole.log10_map))
    assert np.array([*result.marginals.values()]) == approx(np.array([*whole.marginals.values()]))
    running = [report for report in reports if report.estimate]
    shares = [report.messages / report.messages_per_sweep for report in running]
    assert running[0].describe().startswith("Conditioning on")
    assert shares == sorted(shares)
    assert shares[0] == 0


def test_continuous_variables_come_through_conditioning():
    discrete = pairwise(nx.complete_graph(6), 6)
    prior = GaussianFactor("prior", "x", [[4]], [2])
    variables = [*discrete.variables, Variable("x", continuous=True)]
    model = Model(variables, [*discrete.factors, prior])
    result, whole = solve(model, memory=1_000_000), solve(model)
    assert result.route.cutset
    assert result.log10_z == approx(whole.log10_z)
    assert result.marginals["x"] == approx((0.5, 0.25))
    assert result.joint("x").mean == approx([0.5])
    with pytest.raises(SepsetError, match="can't mix"):
        result.joint("x", *result.route.cutset)
    assert solve(Model(variables, discrete.factors), memory=1_000_000).status == "improper"


@pytest.mark.parametrize("targets", [None, ["0"]])
def test_clusters_and_sepsets_have_beliefs_where_no_plain_tree_fits(targets):
    model = pairwise(nx.complete_bipartite_graph(5, 5), 4)
    result = solve(model, memory=250_000, targets=targets)
    operands = [x for f in model.factors for x in (f.values, [*map(int, f.scope)])]
    gaps = result.calibration()
    assert max(gaps.values()) < 1e-12
    for belief in (result.cluster_belief("1"), result.sepset_belief(*min(gaps))):
        expected = np.einsum(*operands, [*map(int, belief.scope)], optimize="greedy")
        assert belief.probabilities == approx(expected / expected.sum())


def test_an_impossible_part_does_not_count_against_calibration():
    """Two colours can't go round the triangle that is left when the switch is on."""
    unequal = np.stack([np.ones((2, 2)), 1 - np.eye(2)])
    triangle = [Factor(pair, ["switch", *pair], unequal) for pair in ("AB", "BC", "CA")]
    tail = [Factor(pair, pair, [[1, 2], [3, 4]]) for pair in ("AD", "DE", "EF")]
    model = Model(map(Variable, ["switch", *"ABCDEF"]), triangle + tail)
    route = ExactRoute(narrowed(model), "BCADEF", ("switch",))
    result = finished(following(route, Options(memory=8000)))
    assert result.part_logs[1] == -math.inf
    assert max(result.calibration().values()) < 1e-12


def test_every_part_is_exact_whatever_the_schedule():
    model = pairwise(nx.complete_bipartite_graph(5, 5), 4)
    result = solve(model, memory=250_000, schedule="flooding", damping=0.5, max_sweeps=1)
    assert (result.status, result.log10_z) == ("exact", approx(solve(model).log10_z))


def test_a_run_is_refused_once_its_pace_shows_that_it_will_overrun(monkeypatch):
    model, ticks = pairwise(nx.complete_graph(7), 6), count()
    monkeypatch.setattr(budget, "_clock", lambda: next(ticks))
    reports = []
    with pytest.raises(LimitError, match=r"^At the pace so far.*budget is 20 seconds"):
        solve(model, memory=1e6, seconds=20, progress=reports.append)
    assert reports[-1].messages < reports[-1].messages_per_sweep / 4


def test_the_page_takes_smaller_parts_only_while_they_cost_little_more(monkeypatch):
    model = pairwise(nx.complete_bipartite_graph(20, 20))
    fitting = finished(routing(model, Options())).estimate
    monkeypatch.setattr(cutset, "_LONGEST_PART", 1e-9)
    smaller = finished(routing(model, Options())).estimate
    assert (fitting.parts, smaller.parts > 8) == (1, True)
    assert smaller.seconds <= 1.25 * fitting.seconds


def test_compare_gives_the_size_of_the_tree_that_was_solved():
    row = compare(pairwise(nx.complete_graph(6), 6), memory=1e6, max_sweeps=1).rows[2]
    assert row.shape == (True, True, 5, 0, 6**6)
    assert row.note.endswith("after conditioning on 1 variable.")
    checks = [ParityFactor("low", range(71)), ParityFactor("high", range(70, 141))]
    code = Model(map(Variable, range(141)), checks, {3: 1})
    assert compare(code, max_sweeps=1).rows[2].shape.largest_cluster == 71


def test_ruling_out_makes_no_list_of_a_wide_table():
    """Each variable must be more than the last, which leaves each a window of states."""
    rising = [np.triu(np.full((200, 200), n + 1.0), 1) for n in range(5)]
    factors = [Factor(n, [n, n + 1], table) for n, table in enumerate(rising)]
    model = Model([Variable(n, 200) for n in range(6)], factors)
    tracemalloc.start()
    candidates = Candidates(model)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert candidates.kept() == {str(n): [*range(n, 195 + n)] for n in range(6)}
    assert peak < sum(table.nbytes for table in rising)


def test_a_solver_and_targets_take_the_same_route():
    model = pairwise(nx.complete_graph(6), 6)
    expected = [solve(model, evidence={"0": state}).marginals["5"] for state in (1, None)]
    many = Solver(model, memory=1_000_000, targets=["5"]).solve_many({"0": [1, None]})
    assert many.marginals["5"] == approx(np.array(expected))


@pytest.mark.slow
def test_a_run_can_be_dropped_between_slices():
    model = pairwise(nx.complete_bipartite_graph(24, 24))
    tracemalloc.start()
    run = solving(model, memory=50_000_000)
    first = next(report for report in run if report.estimate)
    _, before_any_table = tracemalloc.get_traced_memory()
    next(run), next(run)
    run.close()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert first.estimate > 10
    assert max(before_any_table, held) < 5_000_000


def test_the_time_budget_refuses_with_its_cause_and_advice():
    model = pairwise(nx.complete_bipartite_graph(24, 24))
    with pytest.raises(LimitError, match=r"Conditioning.*time budget is 5 seconds.*bethe"):
        solve(model, seconds=5)
    with pytest.raises(LimitError, match=r"^An exact answer would take about"):
        solve(model, seconds=5, memory=10**12)
    with pytest.raises(LimitError, match=r"more than.*10 minutes"):
        solve(pairwise(nx.complete_graph(80)))
    with pytest.raises(SepsetError, match="time budget must be positive"):
        solve(model, seconds=0)


@pytest.mark.parametrize(
    ("graph", "advice"),
    [("bethe", "No graph has smaller"), ("ltrip", "Use bethe"), ("join-graph", "Lower its bound")],
)
def test_a_graph_that_does_not_fit_is_not_itself_advised(graph, advice):
    with pytest.raises(LimitError, match=advice):
        solve(pairwise(nx.complete_graph(5)), graph, memory=100)


def test_a_tree_of_wide_checks_needs_no_dense_table():
    bits = [Variable(n) for n in range(141)]
    checks = [ParityFactor("low", range(71)), ParityFactor("high", range(70, 141))]
    assert solve(Model(bits, checks)).log10_z == approx(139 * math.log10(2))


def test_a_shared_table_is_counted_once():
    table = np.random.default_rng(0).random((300, 300))
    chain = [Factor(n, [n, n + 1], table) for n in range(400)]
    model = Model([Variable(n, 300) for n in range(401)], chain)
    assert not finished(routing(model, Options(memory=50_000_000))).cutset


def test_zeros_that_contradict_need_no_tree():
    pairs = list(combinations(range(60), 2))
    equal = [Factor(str(pair), pair, np.eye(2) + (pair[0] > 0)) for pair in pairs]
    model = Model(map(Variable, range(60)), equal, {1: 0, 2: 1})
    assert solve(model).status == "contradiction"
