"""Learning, against sums over every assignment that share no code with it."""

import itertools
import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from sepset import (
    Factor,
    GaussianFactor,
    Model,
    ParityFactor,
    SepsetError,
    SparseFactor,
    Variable,
    learn,
)
from sepset.generators.chains import hidden_markov
from tests.random_models import random_model


def whole_joint(model):
    axes = {name: axis for axis, name in enumerate(model.sizes)}
    operands = [(np.ones(size), [axes[name]]) for name, size in model.sizes.items()]
    operands += [(f.table.values, [axes[name] for name in f.scope]) for f in model.factors]
    product = np.einsum(*itertools.chain(*operands), list(axes.values()))
    return product / product.sum()


def drawn(model, count, seed=0, *, empty=0.0, hidden=()):
    chance, joint = np.random.default_rng(seed), whole_joint(model)
    states = np.unravel_index(chance.choice(joint.size, count, p=joint.ravel()), joint.shape)
    return {
        v.name: [None if chance.random() < empty else v.states[state] for state in column]
        for v, column in zip(model.variables, states, strict=True)
        if v.name not in hidden
    }


def agreeing(model, cases):
    """For each case, a mask of the assignments that agree with it."""
    for row in zip(*cases.values(), strict=True):
        seen, mask = dict(zip(cases, row, strict=True)), np.zeros(list(model.sizes.values()))
        cell = [
            slice(None) if seen.get(v.name) is None else v.index(seen[v.name])
            for v in model.variables
        ]
        mask[tuple(cell)] = 1
        yield mask


def log_likelihood(model, cases):
    joint = whole_joint(model)
    return sum(math.log((joint * mask).sum()) for mask in agreeing(model, cases))


def network(seed=None, **parents):
    """With random tables or, for no seed, uniform ones. The child comes first in each."""
    chance, factors = np.random.default_rng(seed), []
    for child, given in parents.items():
        values = np.ones([2] * (len(given) + 1))
        values = values if seed is None else chance.uniform(0.1, 1, values.shape) ** 2
        factors.append(Factor(f"p{child}", child + given, values / values.sum(0), child=child))
    return Model(map(Variable, parents), factors)


def never_falls(logs):
    return all(later >= earlier - 1e-9 for earlier, later in itertools.pairwise(logs))


DIAMOND = {"A": "", "B": "A", "C": "A", "D": "BC"}


@pytest.mark.parametrize(
    ("prior", "a", "b"),
    [(0, [1, 0], [[2 / 3, 0.5], [1 / 3, 0.5]]), (1, [0.8, 0.2], [[0.6, 0.5], [0.4, 0.5]])],
)
def test_complete_cases_are_counted(prior, a, b):
    learnt = learn(network(A="", B="A"), {"A": [0, 0, 0], "B": [0, 0, 1]}, prior=prior)
    assert (learnt.method, learnt.rounds, learnt.converged) == ("counting", 1, True)
    assert learnt.model.factor("pA").values == pytest.approx(np.array(a))
    assert learnt.model.factor("pB").values == pytest.approx(np.array(b))
    assert learnt.log_likelihoods[0] == pytest.approx(6 * math.log(0.5))
    assert any("1 row of pB" in sentence for sentence in learnt.remarks) == (not prior)


def test_counting_needs_no_junction_tree_and_no_marks():
    names = [f"x{n}" for n in range(40)]
    pairs = list(itertools.combinations(names, 2))
    factors = [Factor(name, [name], [0.5, 0.5]) for name in names]
    factors += [Factor(a + b, [a, b, a + b], np.full((2, 2, 2), 0.5)) for a, b in pairs]
    model = Model([Variable(factor.name) for factor in factors], factors)
    learnt = learn(model, {name: [0, 0, 1] for name in model.sizes}, prior=1)
    assert learnt.model.factor("x0x1").values[0, 0] == pytest.approx([0.75, 0.25])


def test_a_round_of_em_is_the_textbooks():
    start = network(1, **DIAMOND)
    cases = drawn(network(2, **DIAMOND), 40, empty=0.3, hidden="C")
    joint = whole_joint(start)
    counts = sum(
        joint * mask / (joint * mask).sum() for mask in agreeing(start, cases) if not mask.all()
    )
    counts = counts.sum(0).transpose(2, 0, 1)
    learnt = learn(start, cases, max_rounds=1)
    assert learnt.model.factor("pD").values == pytest.approx(counts / counts.sum(0))
    assert (learnt.method, learnt.converged) == ("EM", False)


@pytest.mark.parametrize("seed", range(24))
def test_the_likelihood_is_true_and_never_falls(seed):
    """On models with loops, constants, lone variables, zeros, and some tables conditional."""
    truth = replace(random_model(seed, most=4), evidence={})
    start = random_model(seed, most=4)
    chance = np.random.default_rng(seed)
    factors = [
        replace(
            f,
            values=chance.uniform(0.1, 1, f.values.shape) * (chance.random(f.values.shape) > 0.1),
            child=f.scope[0] if f.scope and chance.random() < 0.4 else None,
        )
        for f in start.factors
    ]
    cases = drawn(truth, 25, seed, empty=0.3 * (seed % 3 > 0))
    prior = 0.5 * (seed % 2)
    learnt = learn(replace(start, factors=factors), cases, prior=prior, max_rounds=4)
    assert never_falls(learnt.log_posteriors)
    assert learnt.log_likelihoods[-1] == pytest.approx(
        log_likelihood(learnt.model, cases), abs=1e-9
    )
    assert learnt.model.evidence == start.evidence
    for factor in learnt.model.factors:
        if factor.child:
            assert factor.values.sum(0) == pytest.approx(1)


def test_em_recovers_known_tables():
    truth = network(3, **DIAMOND)
    frame = pd.DataFrame(drawn(truth, 20_000, empty=0.2)).assign(id=range(20_000), n=2)
    learnt = learn(network(**DIAMOND), frame, weights="n")
    assert learnt.remarks == ["The column 'id' names no variable."]
    assert learnt.converged
    assert never_falls(learnt.log_likelihoods)
    for found, known in zip(learnt.model.factors, truth.factors, strict=True):
        assert found.values == pytest.approx(known.values, abs=0.05)


def every_case(model, hidden=""):
    """Each assignment of the others, weighted by its probability: a sample without noise."""
    seen = [name for name in model.sizes if name not in hidden]
    axes = tuple(axis for axis, name in enumerate(model.sizes) if name in hidden)
    joint = whole_joint(model).sum(axes)
    columns = np.indices(joint.shape).reshape(len(seen), -1)
    return dict(zip(seen, columns, strict=True)) | {"n": 1000 * joint.ravel()}


def test_a_seed_breaks_a_symmetric_start():
    shape = {"H": "", "A": "H", "B": "H", "C": "H"}
    truth = network(**shape)
    telling = [replace(f, values=[[0.9, 0.2], [0.1, 0.8]]) for f in truth.factors[1:]]
    cases = every_case(replace(truth, factors=[truth.factors[0], *telling]), hidden="H")
    runs = [learn(truth, cases, weights="n", seed=seed) for seed in (1, 1, 2)]
    assert runs[0].log_likelihoods == runs[1].log_likelihoods != runs[2].log_likelihoods
    for run in runs:
        assert sorted(run.model.factor("pA").values[0]) == pytest.approx([0.2, 0.9], abs=0.005)


def test_an_hmm_trains_its_shared_tables_as_one():
    moves, outputs = [[0.8, 0.2], [0.3, 0.7]], [[0.9, 0.1], [0.15, 0.85]]
    truth = hidden_markov("????", moves, outputs, [0.9, 0.1]).model
    start = hidden_markov("0101", [[0.6, 0.4], [0.5, 0.5]], [[0.7, 0.3], [0.4, 0.6]]).model
    learnt = learn(start, every_case(truth, ["X1", "X2", "X3", "X4"]), weights="n", tolerance=1e-7)
    assert learnt.tables == ["prior", "T", "E"]
    assert never_falls(learnt.log_likelihoods)
    assert learnt.model.factor("T2").values is learnt.model.factor("T4").values
    assert learnt.model.factor("T3").values == pytest.approx(np.array(moves), abs=0.02)
    assert learnt.model.factor("E1").values == pytest.approx(np.array(outputs), abs=0.02)


def ring(values, shared=None):
    scopes = ["AB", "BC", "CD", "DA"]
    pairs = zip(scopes, values, strict=True)
    return Model(map(Variable, "ABCD"), [Factor(s, s, v, shared=shared) for s, v in pairs])


def test_proportional_fitting_matches_every_tables_marginal():
    truth = network(5, A="", B="A", C="AB", D="ABC")
    learnt = learn(ring(np.ones((4, 4))), every_case(truth), weights="n", tolerance=1e-13)
    assert (learnt.method, learnt.converged) == ("IPF", True)
    for others in [(2, 3), (0, 3), (0, 1), (1, 2)]:
        found = whole_joint(learnt.model).sum(others)
        assert found == pytest.approx(whole_joint(truth).sum(others), abs=1e-6)


def test_proportional_fitting_recovers_a_shared_coupling():
    truth = ring([[6, 1, 1, 3]] * 4, "J")
    learnt = learn(ring(np.ones((4, 4)), "J"), every_case(truth), weights="n")
    assert never_falls(learnt.log_likelihoods)
    assert whole_joint(learnt.model) == pytest.approx(whole_joint(truth), abs=1e-3)


def test_a_zero_gives_way_only_where_a_case_needs_it():
    model = network(A="", B="A", C="B")
    copying = replace(model.factors[1], values=np.eye(2))
    model = replace(model, factors=[model.factors[0], copying, model.factors[2]])
    cases = {"A": [0, 0, 1, 1], "B": [0, 1, 1, None], "C": [None, None, 0, 1]}
    learnt = learn(model, cases)
    assert learnt.log_likelihoods[0] == -math.inf
    assert learnt.model.factor("pB").values.tolist() == [[0.5, 0], [0.5, 1]]
    with pytest.raises(SepsetError, match="Row 1, counting from 0, is impossible"):
        learn(model, cases, keep="pB")


def test_other_kinds_keep_their_structure():
    unequal = SparseFactor("s", "AB", [[0, 1], [1, 0], [1, 1]])
    fixed = [ParityFactor("c", "ABC"), GaussianFactor("g", "x", [[1]], [0])]
    model = Model([*map(Variable, "ABC"), Variable("x", continuous=True)], [unequal, *fixed])
    cases = {"A": [0, 1, 1, 1], "B": [1, 0, None, 1], "C": [1, 1, 1, 0], "x": [1.0, 2.0, 3.0, 4.0]}
    learnt = learn(model, cases, tolerance=1e-13)
    assert learnt.model.factor("s").weights == pytest.approx([0.25, 0.5, 0.25], abs=1e-6)
    assert list(learnt.model.factors[1:]) == fixed
    assert "Gaussian factors are kept as they are: g." in learnt.remarks
    assert learn(model, cases, prior=5).model.factor("s").values[0, 0] == 0
    with pytest.raises(SepsetError, match=r"Row 0.*the factor 'c' rules it out"):
        learn(model, {"A": [1], "B": [1], "C": [1]})
    with pytest.raises(SepsetError, match=r"no table to learn.*Gaussian"):
        learn(model, cases, keep=["s"])


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"prior": -1}, "from 0 up"),
        ({"keep": "nothing"}, "no factor 'nothing'"),
        ({"weights": [1]}, "2 numbers"),
        ({"weights": "n"}, "no column 'n'"),
        ({"weights": [0, 0]}, "nothing to learn from"),
        ({"start": "best"}, "no start"),
        ({"tolerance": []}, "finite number"),
        ({"rounds": 3}, "no option 'rounds'"),
    ],
)
def test_bad_options_are_named(options, complaint):
    with pytest.raises(SepsetError, match=complaint):
        learn(network(A=""), {"A": [0, 1]}, **options)


@pytest.mark.slow
def test_a_long_file_is_learnt_in_flat_memory(tmp_path):
    def peak(repeats):
        (path := tmp_path / "cases.csv").write_text("A,B\n" + "0,1\n1,?\n1,0\n" * repeats)
        tracemalloc.start()
        assert learn(network(A="", B="A"), path).cases == 3 * repeats
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(30_000) < 1.3 * peak(10_000)
