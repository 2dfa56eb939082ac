from itertools import combinations, pairwise
from random import Random

import networkx as nx
import numpy as np
import pytest

from sepset import Factor, Likelihood, Model, ModelError, RuledOut, Variable
from sepset.factorisation import parse
from sepset.independence import MOST_TRAILS, independent, judge, markov_blanket, separated
from sepset.templates import TEMPLATES
from tests.structures import random_model


def test_blankets_and_separation_agree_with_networkx():
    for random in map(Random, range(100)):
        model = random_model(random)
        seen = [variable for variable in model.variables if random.random() < 0.3]
        model = model.observe({v.name: 0.0 if v.continuous else "0" for v in seen})
        links = nx.Graph(pair for f in model.factors for pair in combinations(f.scope, 2))
        links.add_nodes_from(model.sizes)
        for name in model.sizes:
            assert set(markov_blanket(model, name)) == set(links[name])
            free = links.subgraph(model.sizes.keys() - model.evidence.keys() | {name})
            assert set(separated(model, name)) == set(free) - nx.node_connected_component(
                free, name
            )


@pytest.mark.parametrize(
    ("observation", "cut_off"),
    [(RuledOut(("0",)), ()), (RuledOut(("0", "1")), ("C",)), (Likelihood((1, 2, 3)), ())],
)
def test_only_evidence_that_leaves_one_state_blocks_a_path(observation, cut_off):
    factors = [Factor("f", "AB", range(9)), Factor("g", "BC", range(9))]
    model = Model([Variable(name, 3) for name in "ABC"], factors, {"B": observation})
    assert separated(model, "A") == cut_off


def random_question(seed, directed, marked=True):
    """A model with generic numbers, its graph, and three disjoint lists of its variables."""
    random, numbers = Random(seed), np.random.default_rng(seed)
    names = list("abcdefg"[: random.randint(3, 7)])
    pairs = [pair for pair in combinations(names, 2) if random.random() < 0.35]
    graph = (nx.DiGraph if directed else nx.Graph)(pairs)
    graph.add_nodes_from(names)
    factors = [Factor(a + b, [a, b], numbers.uniform(0.1, 3, 4)) for a, b in pairs]
    if directed:
        factors = [
            Factor(
                name,
                [*graph.pred[name], name],
                numbers.dirichlet([1, 1], 2 ** len(graph.pred[name])).ravel(),
                child=name if marked else None,
            )
            for name in names
        ]
    model = Model(map(Variable, names), factors)
    random.shuffle(names)
    x, y = [names.pop()], [names.pop()]
    given = []
    for name in names:
        random.choice([x, y, given, given, [], [], []]).append(name)
    return model, graph, x, y, given


def dependence(model, x, y, given):
    """The largest |p(x,y,z) p(z) − p(x,z) p(y,z)|, from the whole joint table."""
    names = list(model.sizes)
    joint = np.ones([2] * len(names))
    weights = [([name], seen.weights) for name, seen in model.evidence.items()]
    for scope, values in [(f.scope, f.values) for f in model.factors] + weights:
        every = range(len(names))
        joint = np.einsum(joint, every, values, [names.index(name) for name in scope], every)

    def p(kept):
        others = tuple(axis for axis, name in enumerate(names) if name not in kept)
        return joint.sum(others, keepdims=True) / joint.sum()

    return np.abs(p(x + y + given) * p(given) - p(x + given) * p(y + given)).max()


def is_separated(graph, x, y, given):
    if graph.is_directed():
        return nx.is_d_separator(graph, set(x), set(y), set(given))
    free = graph.subgraph(set(graph) - set(given))
    return not any(nx.has_path(free, one, other) for one in x for other in y)


@pytest.mark.parametrize(("directed", "marked"), [(True, True), (True, False), (False, False)])
def test_independence_agrees_with_networkx_and_with_the_numbers(directed, marked):
    answers = []
    for seed in range(150):
        model, graph, x, y, given = random_question(seed, directed, marked)
        answers.append(answer := independent(model, x, y, given))
        assert answer == is_separated(graph, x, y, given)
        assert answer == (dependence(model, x, y, given) < 1e-14)
        others = [name for name in model.sizes if name not in x + given]
        cut_off = tuple(name for name in others if is_separated(graph, x, [name], given))
        assert separated(model, x, given) == cut_off
        assert separated(model.observe(dict.fromkeys(given, "0")), x) == cut_off
    assert 30 < sum(answers) < 120


def blockers_of(graph, trail, given):
    """The textbook's rule, for each variable inside a trail."""
    for before, name, after in zip(trail, trail[1:], trail[2:], strict=False):
        if graph.is_directed() and {before, after} <= set(graph.pred[name]):
            if ({name} | nx.descendants(graph, name)).isdisjoint(given):
                yield name
        elif name in given:
            yield name


@pytest.mark.parametrize("directed", [True, False])
def test_a_judgement_has_an_active_trail_or_what_blocks_each_one(directed):
    for seed in range(200):
        model, graph, x, y, given = random_question(seed, directed)
        found, skeleton = judge(model, x, y, given), graph.to_undirected()
        paths = (path for start in x for path in nx.all_simple_paths(skeleton, start, y))
        trails = [path for path in paths if set(path[1:-1]).isdisjoint(x + y)]
        for trail in found.trails:
            assert trail.variables in trails
            assert list(trail.blockers) == list(blockers_of(graph, trail.variables, given))
            for way in trail.openers.values():
                assert way[-1] in given
                assert all(graph.has_edge(*arrow) for arrow in pairwise(way))
        if found.independent:
            assert len(found.trails) == min(len(trails), MOST_TRAILS)
            assert found.complete == (len(trails) <= MOST_TRAILS)
            assert all(set(blockers_of(graph, t, given)) & set(found.blockers) for t in trails)
        else:
            active = [trail for trail in trails if not list(blockers_of(graph, trail, given))]
            assert found.trails[0].variables in active
            assert len(found.trails[0].variables) == min(map(len, active))


def test_soft_evidence_opens_colliders_and_blocks_nothing():
    for seed in range(100):
        model, _, x, y, given = random_question(seed, directed=True)
        model = model.observe(dict.fromkeys(given, Likelihood((1, 4))))
        assert independent(model, x, y) == (dependence(model, x, y, []) < 1e-14)


def test_a_table_whose_rows_miss_one_ties_its_parents_together():
    model = parse("p(A) p(B) p(C|A,B)")
    skewed = Factor("f", "ABC", [5, 5, 1, 1, 1, 1, 5, 5], child="C")
    model = Model(model.variables, [*model.factors[:2], skewed])
    assert dependence(model, ["A"], ["B"], []) > 0.1
    assert judge(model, "A", "B")[:2] == (False, "separation")


def test_linear_gaussian_relations_are_a_bayesian_network():
    a, b, c = variables = [Variable(name, continuous=True) for name in "abc"]
    priors = [TEMPLATES["prior"].make(f"p{v.name}", [v]) for v in (a, b)]
    model = Model(variables, [*priors, TEMPLATES["linear"].make("sum", [a, b, c])])
    assert independent(model, "a", "b")
    assert not independent(model.observe({"c": 1.0}), "a", "b")


@pytest.mark.parametrize("question", [("A", "A"), ("A", "B", "B"), ("A", []), ("A", "Q")])
def test_a_question_that_makes_no_sense_is_refused(question):
    with pytest.raises(ModelError):
        independent(parse("f(A,B)"), *question)
