"""Every question, against brute force in exact rationals or against a covariance matrix."""

import math
import pickle
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest

from sepset import (
    Factor,
    GaussianFactor,
    Likelihood,
    LimitError,
    Model,
    ModelError,
    ParityFactor,
    SepsetError,
    Solver,
    SparseFactor,
    Unanswerable,
    Variable,
    information,
    joint,
    ltrip,
    most_probable,
    sample,
    sensitivity,
    solve,
)
from sepset.generators import sudoku
from sepset.questions import buckets, ranking, sampling
from tests.random_models import VALUES, Truth, log10, random_model


def random_network(seed):
    """Conditional tables, with zeros and with evidence of each kind."""
    chance, shaped = random.Random(seed), random_model(seed)
    factors, names = [], list(shaped.sizes)
    for position, child in enumerate(names):
        scope = [*chance.sample(names[:position], min(position, chance.randint(0, 2))), child]
        shape = [shaped.sizes[name] for name in scope]
        values = np.reshape([chance.choice([0, 1, 2, 5]) for _ in range(math.prod(shape))], shape)
        values[..., 0] += values.sum(-1) == 0
        rows = values / values.sum(-1, keepdims=True)
        factors.append(Factor(f"p{position}", scope, rows, child=child))
    return replace(shaped, factors=factors)


@cache
def possible_models():
    """Each with its truth, and some of its variables in a random order."""
    models = [random_model(seed, kind, most=7) for seed in range(30) for kind in VALUES]
    models += [random_network(seed) for seed in range(25)]
    found, chance = [], random.Random(0)
    for model in models:
        if (truth := Truth(model)).z:
            names = chance.sample(list(model.sizes), chance.randint(1, len(model.sizes)))
            found.append((model, truth, names))
    assert len(found) > 60
    return found


def totals(truth, names):
    found = Counter()
    for assignment, weight in truth.weights:
        found[tuple(assignment[name] for name in names)] += weight
    return {states: weight for states, weight in found.items() if weight}


def chain(length, table, **evidence):
    names = [f"x{n}" for n in range(length)]
    links = [Factor(f"f{n}", pair, table, shared="link") for n, pair in enumerate(pairwise(names))]
    return Model([Variable(name, len(table)) for name in names], links, evidence)


def wide_ladder(seed, states=9):
    """Too many cells for one cluster, and few enough for numpy to multiply out."""
    chance, names = np.random.default_rng(seed), "ABCDEF"
    scopes = ["AB", "BC", "DE", "EF", "AD", "BE", "CF"]
    tables = [chance.choice([0, 1, 2, 30], (states, states)) for _ in scopes]
    model = Model([Variable(n, states) for n in names], map(Factor, scopes, scopes, tables))
    return model, np.einsum(f"{','.join(scopes)}->{names}", *tables)


def gaussian_ring(count=14):
    """With its mean and covariance. It is too long for one cluster."""
    names, precision = [f"x{n}" for n in range(count)], np.zeros((count, count))
    factors, shift = [], np.arange(count) - 3.0
    for n in range(count):
        pair, block = [n, (n + 1) % count], np.array([[1.1 + n / 9, -1], [-1, 1]])
        precision[np.ix_(pair, pair)] += block
        factors.append(GaussianFactor(f"f{n}", [names[i] for i in pair], block, [shift[n], 0]))
    covariance = np.linalg.inv(precision)
    variables = [Variable(name, continuous=True) for name in names]
    coin = Factor("coin", "C", [1, 3])
    return Model([*variables, Variable("C")], [*factors, coin]), covariance @ shift, covariance


QUESTIONS = [
    lambda model, **more: joint(model, ["A"], **more),
    lambda model, **more: most_probable(model, 2, **more),
    lambda model, **more: most_probable(model, over=["A"], **more),
    lambda model, **more: sample(model, 5, **more),
    lambda model, **more: information(model, "A", **more),
    lambda model, **more: sensitivity(model, "A", **more),
]


@pytest.fixture(params=["in buckets", "in a run"])
def either_way(request, monkeypatch):
    if request.param == "in a run":
        monkeypatch.setattr(buckets, "MOST_VARIABLES", 0)
    else:
        monkeypatch.setattr(buckets, "_CELLS_AT_ONCE", 4)


def test_joints_match_brute_force(either_way):
    for model, truth, names in possible_models():
        found, expected = joint(model, names), truth.joint(names)
        assert found.scope == tuple(names)
        for cell, probability in np.ndenumerate(found.probabilities):
            assert probability == pytest.approx(expected.get(cell, 0), rel=1e-9, abs=1e-300)


def test_a_joint_reaches_across_clusters(either_way):
    model, whole = wide_ladder(0)
    expected = whole.sum((1, 2, 3, 4)).T / whole.sum()
    assert joint(model, ["F", "A"]).probabilities == pytest.approx(expected)


@pytest.mark.parametrize("count", [1, 4, 5000])
def test_the_most_probable_match_brute_force(count, either_way):
    for model, truth, names in possible_models():
        for over in None, names:
            weights = totals(truth, over or model.sizes)
            found = most_probable(model, count, over=over)
            best = [log10(weight) for weight in sorted(weights.values(), reverse=True)[:count]]
            assert [one.log10_value for one in found] == pytest.approx(best, abs=1e-9)
            assert all(list(one.states) == list(over or model.sizes) for one in found)
            states = [tuple(one.states.values()) for one in found]
            assert len(set(states)) == len(states)
            assert [log10(weights[one]) for one in states] == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("count", [1, 3, 700])
def test_the_most_probable_of_many_clusters(count, either_way):
    for seed in range(3):
        model, whole = wide_ladder(seed)
        for over, table in (None, whole), (["A", "C", "E"], whole.sum((1, 3, 5))):
            found = most_probable(model, count, over=over)
            cells = [tuple(map(int, one.states.values())) for one in found]
            best = np.sort(table[table > 0])[::-1][:count].tolist()
            assert len(set(cells)) == len(cells) and [table[cell] for cell in cells] == best
            assert [10**one.log10_value for one in found] == pytest.approx(best)


def test_a_long_chain_does_not_underflow():
    model = chain(600, [[3e-9, 1e-9], [1e-9, 2e-9]])
    first, *runners_up = most_probable(model, 3)
    assert first.log10_value == pytest.approx(599 * math.log10(3e-9))
    flipped = [[name for name, state in one.states.items() if state == "1"] for one in runners_up]
    assert sorted(flipped) == [["x0"], ["x599"]]
    # The leading eigenvector of the link is (φ, 1), and far ends are independent.
    end = np.array([(1 + 5**0.5) / 2, 1]) / ((3 + 5**0.5) / 2)
    assert joint(model, ["x0", "x599"]).probabilities == pytest.approx(np.outer(end, end))
    assert sample(model, 4000).codes["x599"].mean() == pytest.approx(end[1], abs=0.03)


def test_summing_out_keeps_odds_beyond_a_double(either_way):
    """Each side of the middle is certain, to one part in 10^600 or 10^603, and they disagree."""
    copy = chain(7, np.eye(2))
    leanings = [[1, 1e-200]] * 3 + [[1, 1]] + [[1e-201, 1]] * 3
    model = copy.observe(dict(zip(copy.sizes, map(Likelihood, leanings), strict=True)))
    found = most_probable(model, 2, over="x3")
    assert [one.states for one in found] == [{"x3": "1"}, {"x3": "0"}]
    assert [one.log10_value for one in found] == pytest.approx([-600, -603])


def assert_drawn_from(cells, probabilities):
    """No impossible cell, and no count further than chance would take one in ten million."""
    counts, expected = np.bincount(cells, minlength=len(probabilities)), len(cells) * probabilities
    assert not counts[probabilities == 0].any()
    assert (np.abs(counts - expected) <= 5.5 * np.sqrt(expected) + 4).all()


def test_samples_match_the_exact_joint():
    for seed, (model, truth, _) in enumerate(possible_models()):
        drawn, shape = sample(model, 10_000, seed=seed), list(model.sizes.values())
        expected = np.zeros(shape)
        for cell, probability in truth.joint(list(model.sizes)).items():
            expected[cell] = probability
        assert_drawn_from(np.ravel_multi_index([*drawn.codes.values()], shape), expected.ravel())


@pytest.mark.parametrize("count", [60, 200_000])
def test_samples_of_many_clusters_match_the_exact_joint(count):
    model, whole = wide_ladder(1)
    columns = list(sample(model, count).codes.values())
    assert whole[*columns].all()
    for axes in (0, 2, 5), (1, 3, 4), (2, 3):
        table = np.einsum(whole, range(6), axes)
        cells = np.ravel_multi_index([columns[axis] for axis in axes], table.shape)
        assert_drawn_from(cells, table.ravel() / table.sum())


def test_samples_are_seeded_and_can_serve_as_cases():
    model = Model([Variable("A", ["no", "yes"]), Variable("B", 200)], [Factor("f", "A", [1, 3])])
    one, again, other = (sample(model, 40, seed=seed) for seed in (1, 1, -1))
    assert one["B"].tolist() == again["B"].tolist() != other["B"].tolist()
    assert max(map(int, one["B"])) > 127
    weights = [3 if state == "yes" else 1 for state in one["A"]]
    assert one.to_frame().to_dict("list") == {name: one[name].tolist() for name in "AB"}
    assert 10 ** Solver(model).solve_many(one).log10_z == pytest.approx(weights)


def test_information_matches_brute_force():
    def entropy(truth, *names):
        return -sum(p * math.log2(p) for p in truth.joint(names).values() if p)

    for model, truth, [target, *_] in possible_models():
        found, own = information(model, target), entropy(truth, target)
        expected = {
            name: own + entropy(truth, name) - entropy(truth, target, name)
            for name in model.sizes
            if name != target and not isinstance(model.evidence.get(name), str)
        }
        assert found.entropy == pytest.approx(own, abs=1e-12)
        assert found.bits == pytest.approx(expected, abs=1e-12)
        assert all(one >= other - 1e-9 >= -1e-9 for one, other in pairwise(found.bits.values()))


def test_an_independent_variable_tells_exactly_nothing():
    causes = [Factor("a", "A", [0.3, 0.7]), Factor("b", "B", [0.1, 0.9])]
    effect = Factor("c", "ABC", [0.9, 0.1, 0.6, 0.4, 0.3, 0.7, 0.2, 0.8])
    model = Model(map(Variable, "ABC"), [*causes, effect])
    assert (
        information(model, "A").bits["B"]
        == 0
        < information(model, "A", evidence={"C": 1}).bits["B"]
    )
    assert list(sensitivity(model, "A").effects) == ["a", "c"]


def nudged(truth, factors, cell, target, state, step=Fraction(1, 10**20)):
    """The change in the probability, and in the entry, when that is multiplied by 1 + step."""
    table, scales = factors[0], {cell: 1 + step}
    if table.child:
        axis = table.scope.index(table.child)
        row = [(*cell[:axis], n, *cell[axis + 1 :]) for n in range(table.values.shape[axis])]
        total = sum(Fraction(table.values[other]) for other in row)
        back = total / (total + step * Fraction(table.values[cell]))
        scales = {other: scales.get(other, 1) * back for other in row}
    before = after = z = 0
    for assignment, weight in truth.weights:
        cells = [tuple(int(assignment[name]) for name in factor.scope) for factor in factors]
        changed = weight * math.prod(scales.get(other, 1) for other in cells)
        hit = assignment[target] == state
        before, after, z = before + hit * weight, after + hit * changed, z + changed
    change = after / z - before / truth.z
    return float(change / step), change, (scales[cell] - 1) * Fraction(table.values[cell])


def assert_sensitivity(model, truth, target, state):
    found = sensitivity(model, target, state)
    assert found.probability == pytest.approx(truth.marginal(target)[int(state)])
    groups = {}
    for factor in model.factors:
        groups.setdefault(factor.shared or factor.name, []).append(factor)
    sizes = [0.0]
    for factors in groups.values():
        effects = found.effects.get(factors[0].name, np.zeros(factors[0].values.shape))
        for cell, effect in np.ndenumerate(effects):
            sizes.append(nudged(truth, factors, cell, target, state)[0])
            assert effect == pytest.approx(sizes[-1], abs=1e-11)
    strongest = found.strongest(3)
    assert abs(strongest[0].effect if strongest else 0) == pytest.approx(max(map(abs, sizes)))
    for entry in strongest:
        factor, cell = model.factor(entry.factor), tuple(map(int, entry.states.values()))
        _, change, moved = nudged(truth, groups[factor.shared or factor.name], cell, target, state)
        assert entry.value == factor.values[cell]
        assert entry.derivative == pytest.approx(float(change / moved))


def test_sensitivity_matches_exact_differences():
    def is_quick(model, truth):
        return len(truth.weights) <= 36 and all(f.values.max() < 9 for f in model.factors)

    models = [(m, truth, names[0]) for m, truth, names in possible_models() if is_quick(m, truth)]
    assert len(models) > 30
    for model, truth, target in models:
        assert_sensitivity(model, truth, target, model.variable(target).states[-1])


@pytest.mark.parametrize("conditional", [False, True])
def test_a_shared_table_moves_as_one(conditional):
    model = chain(4, [[0.9, 0.1], [0.4, 0.6]], x2=Likelihood([1, 5]), x1=Likelihood([2, 1]))
    if conditional:
        links = [
            Factor(f.name, f.scope, f.values, child=f.scope[1], shared="link")
            for f in model.factors
        ]
        model = replace(model, factors=links)
    assert_sensitivity(model, Truth(model), "x1", "0")
    assert len(sensitivity(model, "x1").strongest()) == (2 if conditional else 4)


def test_questions_about_continuous_variables():
    model, mean, covariance = gaussian_ring()
    pair, names = np.ix_([9, 2], [9, 2]), ["x9", "x2"]
    found = joint(model, names)
    assert found.mean == pytest.approx(mean[[9, 2]])
    assert found.covariance == pytest.approx(covariance[pair])

    deviations = np.sqrt(covariance.diagonal())
    correlations = covariance / np.outer(deviations, deviations)
    bits = {f"x{n}": -math.log2(1 - correlations[0, n] ** 2) / 2 for n in range(1, len(mean))}
    assert information(model, "x0").bits == pytest.approx(bits | {"C": 0}, abs=1e-11)

    [best] = most_probable(model, over=[*names, "C"])
    assert best.states == {"x9": pytest.approx(mean[9]), "x2": pytest.approx(mean[2]), "C": "1"}
    log_z = np.linalg.slogdet(math.tau * covariance)[1] + mean @ np.linalg.solve(covariance, mean)
    log_peak = (log_z - np.linalg.slogdet(math.tau * covariance[pair])[1]) / 2 + math.log(3)
    assert best.log10_value == pytest.approx(log_peak / math.log(10))
    assert [one.states for one in most_probable(model, 5, over="C")] == [{"C": "1"}, {"C": "0"}]

    drawn = sample(model, 40_000)
    scores = (np.array([drawn[f"x{n}"] for n in range(len(mean))]).T - mean) / deviations
    assert scores.mean(0) == pytest.approx(0, abs=0.025)
    assert np.cov(scores.T) == pytest.approx(correlations, abs=0.035)


def test_an_observed_value_is_a_known_number():
    model, mean, covariance = gaussian_ring()
    model = model.observe({"x1": 2})
    expected = mean[0] + covariance[0, 1] / covariance[1, 1] * (2 - mean[1])
    assert joint(model, ["x1", "x0"]).mean == pytest.approx([expected])
    assert joint(model, ["x1", "C"]).probabilities == pytest.approx([0.25, 0.75])
    [best] = most_probable(model)
    assert (best.states["x0"], best.states["x1"]) == (pytest.approx(expected), 2)
    assert sample(model, 3)["x1"].tolist() == [2, 2, 2]


@pytest.mark.parametrize("ask", QUESTIONS)
def test_no_question_is_answered_without_a_posterior(ask):
    model = Model(map(Variable, "ABC"), [Factor("f", "BC", np.eye(2))])
    for evidence in {"B": 0, "C": 1}, {"B": 0, "C": 1, "A": 0}, {"A": Likelihood([0, 0])}:
        with pytest.raises(Unanswerable, match="Contradiction") as refusal:
            ask(model, evidence=evidence)
    assert pickle.loads(pickle.dumps(refusal.value)).verdict.status == "contradiction"


@pytest.mark.parametrize("ask", QUESTIONS)
def test_no_question_is_answered_round_a_loop(ask):
    scopes = ["AB", "BC", "CA"]
    model = Model(map(Variable, "ABC"), [Factor(s, s, [[9, 1], [2, 5]]) for s in scopes])
    misnamed = replace(model, graphs=[replace(ltrip(model), name="junction-tree")])
    assert repr(ask(misnamed)) == repr(ask(model))
    with pytest.raises(SepsetError, match="always answered exactly"):
        ask(model, graph="bethe")


def test_questions_that_make_no_sense_are_refused():
    model, *_ = gaussian_ring(3)
    flat = Model([Variable("x", continuous=True)])
    for ask, error, words in (
        (lambda: joint(model, ["x0", "C"]), ModelError, "can't mix"),
        (lambda: joint(model, ["C", "C"]), ModelError, "C"),
        (lambda: joint(model, []), ModelError, "at least one"),
        (lambda: information(model, "D"), ModelError, "no variable 'D'"),
        (lambda: most_probable(model, 2), ModelError, "no second best"),
        (lambda: most_probable(model, 0), SepsetError, "at least 1"),
        (lambda: sample(model, 2.5), ModelError, "whole number"),
        (lambda: sample(flat, 2), Unanswerable, "Improper"),
        (lambda: sensitivity(model, "x0"), ModelError, "continuous"),
        (lambda: sensitivity(model, "C", "2"), ModelError, "no state"),
    ):
        with pytest.raises(error, match=words):
            ask()


def test_an_answer_too_large_for_the_memory_is_refused():
    model = chain(60, [[2, 1], [1, 2]])
    for ask in (
        lambda: joint(model, list(model.sizes)),
        lambda: sample(model, 10**9),
        lambda: most_probable(model, 10**12, memory=10**7),
    ):
        with pytest.raises(LimitError, match="memory budget"):
            ask()
    assert len(most_probable(chain(60, np.eye(2)), 10**12, memory=10**7)) == 2


def test_long_work_comes_in_slices():
    model = chain(200, [[2, 1], [1, 2]])
    assert sum(1 for _ in sampling(model, 10)) > 20 < sum(1 for _ in ranking(model, 3))


def lattice(seed, side=3, states=4):
    """With zeros and ties, and the whole product. Its tree is one large cluster or two."""
    chance, count = np.random.default_rng(seed), side * side
    pairs = [(a, b) for a in range(count) for b in range(a) if chance.random() < 0.8]
    tables = [chance.choice([0, *[1, 2] * 8], (states, states)) for _ in pairs]
    whole = np.ones((states,) * count)
    for (a, b), table in zip(pairs, tables, strict=True):
        whole *= np.expand_dims(table.T, [axis for axis in range(count) if axis not in (a, b)])
    factors = [Factor(pair, pair, table) for pair, table in zip(pairs, tables, strict=True)]
    return Model([Variable(n, states) for n in range(count)], factors), whole


def assert_ranked(model, whole, count, **budgets):
    found = most_probable(model, count, **budgets)
    cells = [tuple(map(int, one.states.values())) for one in found]
    best = np.sort(whole[whole > 0])[::-1][:count]
    assert len(set(cells)) == len(cells)
    assert [whole[cell] for cell in cells] == pytest.approx(best)
    assert [10**one.log10_value for one in found] == pytest.approx(best)


def assert_sampled(model, whole, axes, **budgets):
    columns = list(sample(model, 2500, **budgets).codes.values())
    assert whole[*columns].all()
    table = np.einsum(whole, range(whole.ndim), axes)
    cells = np.ravel_multi_index([columns[axis] for axis in axes], table.shape)
    for stretch in cells, cells[:500]:
        assert_drawn_from(stretch, table.ravel() / table.sum())


@pytest.mark.slow
def test_questions_about_a_model_that_has_to_be_conditioned():
    (model, whole), tight = lattice(0), {"memory": 200_000}
    assert solve(model, **tight).route.cutset
    assert_ranked(model, whole, 1, **tight)
    assert_ranked(model, whole, 30, **tight)
    assert_sampled(model, whole, (0, 7, 8), **tight)
    ends = whole.sum(tuple(range(1, 8))) / whole.sum()
    assert joint(model, [0, 8], **tight).probabilities == pytest.approx(ends)
    apart = np.outer(ends.sum(1), ends.sum(0))
    bits = sum(p * math.log2(p / q) for p, q in zip(ends.flat, apart.flat, strict=True) if p)
    assert information(model, 0, **tight).bits["8"] == pytest.approx(bits)
    [entry] = sensitivity(model, 0, 1, **tight).strongest(1)
    at = tuple(int(entry.states[n]) if n in entry.states else slice(None) for n in model.sizes)
    chosen = np.zeros(whole.shape)
    chosen[at] = whole[at] / whole.sum()
    assert entry.effect == pytest.approx(chosen[1].sum() - ends[1].sum() * chosen.sum())


def test_every_solution_of_a_sudoku_is_ranked_and_sampled_alike():
    model = sudoku("." * 16).model
    boards = {tuple(one.states.values()) for one in most_probable(model, 500)}
    for board in np.reshape([*boards], (-1, 4, 4)):
        boxes = board.reshape(2, 2, 2, 2).swapaxes(1, 2).reshape(4, 4)
        assert all(len(set(unit)) == 4 for unit in (*board, *board.T, *boxes))
    numbers = {board: number for number, board in enumerate(boards)}
    drawn = [numbers[board] for board in zip(*sample(model, 20_000).values(), strict=True)]
    assert_drawn_from(np.array(drawn), np.full(288, 1 / 288))


def test_questions_about_a_check_too_wide_for_a_table():
    """The bits lean to 0, less so the earlier they are, and an odd number of them must be 1."""
    odds = 1 / np.linspace(20, 90, 40) ** 0.9
    leanings = [Factor(f"f{bit}", [bit], [1, odds[bit]]) for bit in range(40)]
    model = Model(map(Variable, range(40)), [ParityFactor("odd", range(40), [0, 1]), *leanings])
    words = [ones for count in (1, 3) for ones in combinations(range(40), count)]
    best = sorted(words, key=lambda ones: -odds[[*ones]].prod())[:45]
    found = most_probable(model, 45)
    assert [tuple(int(n) for n, s in one.states.items() if s == "1") for one in found] == best

    bits = np.array([*sample(model, 5000).codes.values()])
    assert (bits.sum(0) % 2 == 1).all()
    plus, minus = (1 + odds).prod(), (1 - odds).prod()
    ones = odds * (plus / (1 + odds) + minus / (1 - odds)) / (plus - minus)
    assert_drawn_from(bits[0], np.array([1 - ones[0], ones[0]]))
    assert sensitivity(model, 0, 1).effects["f0"][1] == pytest.approx(ones[0] * (1 - ones[0]))


@pytest.mark.slow
def test_sparse_tables_are_asked_as_their_dense_twins_are():
    for seed in range(2):
        model, whole = lattice(seed, states=3)
        wide = np.zeros(whole.shape)
        wide.flat[:: 7 + seed] = np.arange(len(wide.flat[:: 7 + seed])) % 5
        rows = SparseFactor("wide", model.sizes, np.argwhere(wide), wide[wide > 0])
        model = replace(model, factors=[*model.factors, rows])
        assert_ranked(model, whole * wide, 40)
        assert_sampled(model, whole * wide, (0, 3, 8))
