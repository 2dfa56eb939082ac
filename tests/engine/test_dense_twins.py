"""Sparse tables and parity checks send the messages of their dense twins, on every graph."""

import itertools
import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import sepset
from sepset import (
    Cluster,
    ClusterGraph,
    Edge,
    Factor,
    Likelihood,
    Model,
    Options,
    ParityFactor,
    RuledOut,
    Solver,
    SparseFactor,
    Trace,
    Variable,
)
from sepset.model import parity, sparse
from sepset.passing import problem, storage, terms
from sepset.passing.kernel import sparse as sparse_kernel
from sepset.passing.schedules import SCHEDULES
from sepset.templates import TEMPLATES

BUILDERS = {
    "bethe": sepset.bethe,
    "absorbed": lambda model: sepset.bethe(model, absorb=True),
    "ltrip": sepset.ltrip,
    "join graph": lambda model: sepset.join_graph(model, 6),
    "junction tree": sepset.junction_tree,
    "one cluster": lambda model: ClusterGraph("one", [Cluster("all", tuple(model.sizes))]),
    "illegal": lambda model: overlapping(model),
}


def overlapping(model):
    """Each factor's cluster shares one or two variables with each other, or else nothing."""
    clusters = [Cluster(f"in {f.name}", f.scope, (f.name,)) for f in model.factors]
    edges = [
        Edge((one.name, other.name), tuple([n for n in one.scope if n in other.scope][:2]))
        for one, other in itertools.combinations(clusters, 2)
        if len(one.scope) > 1
    ]
    return ClusterGraph("drawn", clusters, edges)


def random_model(seed):
    """Every factor allows one hidden assignment, but for a few models that have none."""
    rng = np.random.default_rng(seed)
    sizes = dict(zip("abcdefghXY", [2] * 8 + [3, 4], strict=True))
    hidden = {name: rng.integers(size) for name, size in sizes.items()}
    spread = 150 if seed % 4 == 3 else 1

    def weights(count):
        return np.exp((spread * rng.normal(size=count)).clip(-600, 600))

    factors = [Factor(f"p{name}", [name], weights(size)) for name, size in sizes.items()]
    for number in range(2):
        bits = rng.permutation(list("abcdefgh"))[: rng.integers(3, 8)].tolist()
        values = np.roll([1, rng.choice([0, 0, 0.3])], sum(map(hidden.get, bits)))
        factors.append(ParityFactor(f"c{number}", bits, values))
        scope = rng.permutation(list(sizes))[: rng.integers(2, 5)].tolist()
        rows = rng.integers([sizes[name] for name in scope], size=(5, len(scope)))
        rows = np.unique([*rows, [hidden[name] for name in scope]], axis=0)[
            : 99 * (seed % 11 != 10)
        ]
        factors.append(SparseFactor(f"s{number}", scope, rows, weights(len(rows))))
    evidence = {"a": hidden["a"], "X": RuledOut([(hidden["X"] + 1) % 3]), "b": Likelihood([1, 3])}
    variables = [Variable(name, size) for name, size in sizes.items()]
    return Model(variables, factors, evidence if seed % 2 else {})


def dense_twin(model):
    return replace(model, factors=model.tables)


def joint_logs(model):
    """Brute force."""
    logs = np.zeros(list(model.sizes.values()))
    cells = dict(zip(model.sizes, np.indices(logs.shape), strict=True))
    with np.errstate(divide="ignore"):
        for table in model.tables:
            logs += np.log(table.values[tuple(cells[name] for name in table.scope)])
        if model.evidence:
            logs += np.log(cells["a"] == int(model.evidence["a"])) + math.log(3) * cells["b"]
            logs += np.log(cells["X"] != int(model.evidence["X"].states[0]))
    return logs


@pytest.fixture
def always_compact(monkeypatch):
    """Tables small enough to have twins would otherwise be dense."""
    monkeypatch.setattr(parity, "MOST_TWIN_CELLS", 0)
    monkeypatch.setattr(sparse, "MOST_TWIN_CELLS", 0)
    monkeypatch.setattr(terms, "MOST_TWIN_CELLS", 0)
    for name, value in {"SMALL": 0, "_CELLS_PER_ROW": 1, "_FEWEST_BITS": 2}.items():
        monkeypatch.setattr(storage, name, value)


def densely(monkeypatch, work):
    with monkeypatch.context() as patch:
        patch.setattr(problem, "storage_of", lambda *_: storage.DENSE)
        return work()


def assert_same(table, twin):
    assert table.scope == twin.scope
    assert table.logs + table.log_scale == pytest.approx(twin.logs + twin.log_scale, abs=1e-7)


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("builder", BUILDERS)
def test_each_message_and_belief_is_that_of_the_twin(
    builder, schedule, always_compact, monkeypatch
):
    first = 2 * (len(SCHEDULES) * [*BUILDERS].index(builder) + [*SCHEDULES].index(schedule))
    for seed, reduction in zip(
        [first, first + 1], ["sum", "max"][:: 1 if first % 3 else -1], strict=True
    ):
        model = random_model(seed)
        graph = BUILDERS[builder](model)
        options = Options(reduction, schedule, max_sweeps=2, damping=0.25 * (seed % 3 == 0))
        trace = Trace(model, graph, options)
        twin = densely(monkeypatch, lambda: Trace(dense_twin(model), graph, options))  # noqa: B023
        assert twin._network.storage.is_dense
        trace.seek(70)
        if schedule == "residual":
            # Rounding may break ties otherwise, so the twin is told which messages were sent.
            for number in range(1, trace.cursor + 1):
                twin.send([trace.sent(number)[1:3]])
        assert twin.seek(trace.cursor) == trace.cursor
        for number in range(1, trace.cursor + 1):
            assert trace.sent(number)[:3] == twin.sent(number)[:3]
            assert_same(trace.message(number).normalised(), twin.message(number).normalised())
        for cluster in graph.clusters[-4:]:
            assert_same(trace.cluster_belief(cluster.name), twin.cluster_belief(cluster.name))
        for name, belief in trace.beliefs(model.sizes).items():
            assert_same(belief, twin.belief(name))
        assert trace.log10_z() == pytest.approx(twin.log10_z())
        assert trace.calibration() == pytest.approx(twin.calibration(), abs=1e-9)
        moments = [0, trace.cursor // 2, trace.cursor]
        assert trace.course("c", moments) == pytest.approx(twin.course("c", moments))


@pytest.mark.parametrize("seed", range(22))
def test_exact_answers_are_those_of_brute_force(seed, always_compact, monkeypatch):
    monkeypatch.setattr(storage, "WIDE", 2)
    monkeypatch.setattr(sparse_kernel, "WIDE", 2)
    model = random_model(seed)
    logs = joint_logs(model)
    total = np.logaddexp.reduce(logs, None)
    for graph in ("junction-tree", sepset.junction_tree(model), BUILDERS["one cluster"](model)):
        result, best = (sepset.solve(model, graph, reduction=way) for way in ("sum", "max"))
        if total == -math.inf:
            assert result.status == best.status == "contradiction"
            continue
        assert result.log10_z * math.log(10) == pytest.approx(total)
        for axis, marginal in enumerate(result.marginals.values()):
            expected = np.exp(logs - total).sum(tuple({*range(logs.ndim)} - {axis}))
            assert marginal == pytest.approx(expected, abs=1e-9)
        assert logs[tuple(map(int, best.map.values()))] == pytest.approx(logs.max())
        assert best.log10_map * math.log(10) == pytest.approx(logs.max())
        assert max(result.calibration().values(), default=0) < 1e-9


@pytest.mark.parametrize("seed", range(10))
def test_cases_and_new_tables_get_the_answers_of_the_twin(seed, always_compact, monkeypatch):
    model, rng = random_model(seed), np.random.default_rng(seed)
    graph = [*BUILDERS.values()][seed % 5](model) if seed else "junction-tree"
    if seed % 5 in (0, 4):
        monkeypatch.setattr(storage, "WIDE", 2)
        monkeypatch.setattr(sparse_kernel, "WIDE", 2)
    cases = {"c": [0, 1, None, None, 1], "Y": rng.random((5, 4)), "d": rng.random((5, 2))}
    tables = {"pe": [0, 1], "s0": model.factor("s0").values + 0.5}

    def answers(model):
        solver = Solver(model, graph, schedule="flooding" if seed % 5 < 4 else "auto", max_sweeps=6)
        many, one = solver.solve_many(cases), solver.solve({"c": 1, "Y": RuledOut([0])})
        counts = solver.expected_counts(cases).tables
        changed = solver.with_tables(tables).solve_many(cases)
        joint = one.joint(*model.factor("s1").scope).probabilities if one.marginals else 0
        parts = [*many.marginals.values(), many.log10_z, *one.marginals.values(), joint]
        return np.concatenate([*parts, *counts.values(), changed.log10_z], axis=None)

    expected = densely(monkeypatch, lambda: answers(dense_twin(model)))
    assert answers(model) == pytest.approx(expected, nan_ok=True, abs=1e-9)


def test_the_engine_treats_a_dense_table_as_what_it_is():
    digits, bits = [Variable(n, 6) for n in "abcdef"], [Variable(n) for n in "stuvwx"]
    factors = [
        TEMPLATES["all-different"].table("mostly zero", digits),
        TEMPLATES["parity"].table("check", bits),
        Factor("full", "abcdef", np.ones(6**6)),
    ]
    model = Model([*digits, *bits], factors)
    kept = problem.on_graph(model, sepset.bethe(model)).storage
    assert (list(kept.listed), list(kept.checks)) == ([12], [13])
    assert sepset.estimate_cost(model, sepset.bethe(model)).cells < 6.5 * 6**6


@pytest.mark.parametrize("reduction", ["sum", "max"])
def test_a_wide_check_keeps_true_zeros_and_the_digits_of_tiny_probabilities(reduction):
    bits = [Variable(number) for number in range(1200)]
    check = ParityFactor("check", range(1200))
    nearly = {name: Likelihood([1, 1e-250]) for name in check.scope[1:]}
    result = sepset.solve(Model(bits, [check], nearly), "bethe", reduction=reduction)
    ways = 1199 if reduction == "sum" else 1
    assert result.marginals["0"][1] == pytest.approx(ways * 1e-250, rel=1e-9, abs=0)
    known = dict.fromkeys(check.scope[2:], 0) | {"1": 1}
    model = Model(bits, [check], known)
    assert sepset.solve(model, "bethe", reduction=reduction).marginals["0"].tolist() == [0, 1]
    trace = Trace(model, sepset.bethe(model), Options(reduction))
    trace.seek(2400)
    assert trace.cluster_belief("check").marginal(["0", "1"]).probabilities[1, 1] == 1


def test_a_tree_of_wide_sparse_tables_has_sparse_messages():
    variables = [Variable(number, 9) for number in range(90)]
    factors = [TEMPLATES["equality"].make(f"e{at}", variables[at : at + 60]) for at in (0, 30)]
    model = Model(variables, [*factors, Factor("p", ["89"], range(9))])
    trace = Trace(model, sepset.ltrip(model))
    trace.seek(2)
    assert [trace.message(number).row_count for number in (1, 2)] in ([8, 8], [8, 9], [9, 8])
    assert trace.belief("0").probabilities == pytest.approx(np.arange(9) / 36)
    assert sepset.solve(model, "ltrip", reduction="max").map == dict.fromkeys(model.sizes, "8")


def test_a_shared_table_is_stored_and_counted_once():
    side, rng = 24, np.random.default_rng(0)
    across, down = rng.random((2, 64, 64))
    sites = list(itertools.product(range(side), repeat=2))
    tracemalloc.start()
    factors = [Factor(f"a{r},{c}", [(r, c), (r, c - 1)], across) for r, c in sites if c]
    factors += [Factor(f"d{r},{c}", [(r, c), (r - 1, c)], down.ravel()) for r, c in sites if r]
    model = Model([Variable(site, 64) for site in sites], factors)
    result = sepset.solve(model, "bethe", schedule="flooding", max_sweeps=1, memory=12e6)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(factors) * across.nbytes / 2
    corner = across.sum(0) * down.sum(0)
    assert result.marginals["(0, 0)"] == pytest.approx(corner / corner.sum())


def test_many_cases_of_a_wide_check_keep_their_digits_and_zeros():
    rng, names = np.random.default_rng(0), list(map(str, range(12)))
    ratios = rng.normal(size=(12, 1000)) * rng.choice([1, 8, 60], 1000)
    rows = np.stack([np.ones(ratios.shape), np.exp(-np.abs(ratios))], axis=-1)
    rows[::2] = rows[::2, :, ::-1]
    rows[0, :10], rows[1:, 10:20] = 1, [1, 0]
    model = Model(map(Variable, names), [ParityFactor("c", names)])
    answers = Solver(model, "bethe").solve_many(dict(zip(names, rows, strict=True)))
    joint = np.broadcast_to(model.factors[0].values, (1000, *[2] * 12))
    for axis, likelihoods in enumerate(rows):
        joint = joint * likelihoods.reshape(1000, *[2 if a == axis else 1 for a in range(12)])
    sums = joint.reshape(1000, 2, -1).sum(2)
    assert answers.marginals["0"] == pytest.approx(sums / sums.sum(1)[:, None], rel=1e-9, abs=0)
