import re
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from bs4 import BeautifulSoup

import sepset
from sepset import Factor, Model, Variable, example, solve
from sepset.explain.beliefs import belief_derivation
from sepset.explain.derivation import message_derivation
from tests import oracle
from tests.formats.specimens import as_plain

HOSTILE = "<img src=x>&$a$"


def page(value):
    return BeautifulSoup(value._repr_html_(), "html.parser")


def rows(value):
    return [
        [cell.text for cell in row.find_all(["th", "td"])] for row in page(value).find_all("tr")
    ]


@cache
def large_things():
    """Something large of every public type, in which every name is long, and is markup."""
    names = [f"{HOSTILE}{'long ' * 30}{n}" for n in range(300)]
    states = [f"{HOSTILE}{n}" for n in range(200)]
    bits, hub, reals = names[:150], Variable(names[150], states), names[151:]
    checks = sepset.ParityFactor(HOSTILE, bits)
    listed = sepset.SparseFactor(names[0], bits[:40], np.eye(40, dtype=int))
    gaussian = sepset.GaussianFactor(names[1], reals, np.eye(len(reals)), np.ones(len(reals)))
    table = Factor(names[2], [hub.name, *bits[:5]], np.ones((200, *[2] * 5)), child=bits[0])
    chain = [Factor(f"{a}f", [a, b], [1, 2, 3, 4]) for a, b in pairwise(bits)]
    variables = [*(Variable(name, states[:2]) for name in bits), hub]
    model = Model(variables, [table, *chain], dict.fromkeys(bits[100:], states[0]))
    continuous = Model([Variable(name, continuous=True) for name in reals], [gaussian])
    graph, tree = sepset.bethe(model), sepset.junction_tree(model)
    broken, result, solver = (
        replace(graph, edges=graph.edges[::2]),
        solve(model),
        sepset.Solver(model),
    )
    cases, trace = sepset.sample(model, 100), sepset.Trace(model, tree)
    trace.seek(1000)
    wide = sepset.ParityTable(tuple(bits), np.zeros(2))
    return [
        *(model, graph, hub, checks, listed, gaussian, table, result, solver, trace, cases),
        *(checks.potential, listed.potential, table.potential, wide * model.factors[1].potential),
        *(solve(model, reduction="max"), solve(model, broken), solve(continuous)),
        *(result.verdict, sepset.Verdict("improper", improper=tuple(names))),
        *(sepset.joint(model, bits[:14]), sepset.joint(continuous, reals)),
        *(solver.solve_many(cases), solver.expected_counts(cases), sepset.check(model, broken)),
        *(sepset.most_probable(model, 50), sepset.most_probable(model)[0]),
        *(sepset.information(model, bits[0]), sepset.sensitivity(model, bits[0])),
        sepset.learn(Model(variables, [table]), cases),
        sepset.Document(model, HOSTILE * 99, HOSTILE * 999),
        Factor.from_logs(HOSTILE, bits[:1], [-90_000, 0]),
        *(sepset.Cluster(HOSTILE, tuple(names)), sepset.Edge(tuple(bits[:2]), tuple(names))),
        *(sepset.Likelihood(np.ones(999)), sepset.RuledOut(states), sepset.Normal(0, 1)),
        *(sepset.Options(targets=names), sepset.Progress(), sepset.estimate_cost(model, tree)),
        *(message_derivation(trace, 1), belief_derivation(trace, tree.clusters[0].name)),
    ]


def test_every_public_type_is_among_the_large_things():
    public = [kind for name in sepset.__all__ if isinstance(kind := getattr(sepset, name), type)]
    covered = {type(thing) for thing in large_things()}
    assert [k for k in public if k not in covered and not issubclass(k, Exception)] == []


def test_every_repr_is_short():
    sizes = {type(t).__name__: len(repr(t)) for t in large_things() if len(repr(t)) > 3500}
    assert sizes == {}
    assert max(repr(thing).count("\n") for thing in large_things()) < 24
    assert repr(example("asia")) == "Model(8 variables, 8 factors, graphs=['Junction tree'])"


def test_the_collections_in_a_model_or_an_answer_are_short_until_printed():
    model = example("sudoku-9")
    graph, result = sepset.bethe(model), solve(model, "bethe", reduction="max", max_sweeps=2)
    many = sepset.Solver(model, "bethe", max_sweeps=1).solve_many({model.variables[0].name: [None]})
    for members in (
        *(model.variables, model.factors, graph.clusters, graph.edges, many.marginals),
        *(result.marginals, result.clusters, result.calibration()),
    ):
        assert len(repr(members)) < 2200 and re.search(r"… \d+ more.$", repr(members))
        assert str(members) == repr((dict if isinstance(members, dict) else tuple)(members))
    small = solve(example("asia"))
    assert repr(small.marginals) == repr(dict(small.marginals))


def test_a_result_of_forty_variables_prints_whole():
    assert [len(repr(solve(Model(map(Variable, range(n))))).split("\n")) for n in (40, 41)] == [
        41,
        18,
    ]


def test_a_trace_names_states_and_says_when_a_belief_is_exact():
    variables = [Variable("A", ["y", "n"]), Variable("B", ["b", "a"])]
    model = Model(variables, [Factor("f", "AB", [[1, 2], [3, 4]])])
    trace = sepset.Trace(model, sepset.bethe(model), sepset.Options(root="B"))
    assert rows(trace.message(trace.seek(2)))[1:] == [["b", "4"], ["a", "6"]]
    assert rows(trace.inputs(2).factors[0].potential)[1] == ["y", "1", "2"]
    assert rows(trace.belief("A"))[1] == ["y", "≈ 0.5000"]
    trace.seek(99)
    assert rows(trace.belief("A"))[1] == ["y", "0.3000"]
    assert rows(trace.cluster_belief("f"))[2] == ["n", "0.3000", "0.4000"]


def test_far_logs_show_as_the_function_that_was_given():
    product = Factor.from_logs("f", "A", np.array([0, -5000, -np.inf]) * np.log(10))
    assert [float(row[1].partition("e")[2] or row[1]) for row in rows(product)[1:]] == [1, -5000, 0]


def test_tables_are_bounded_and_names_stay_text():
    shown = [thing for thing in large_things() if hasattr(thing, "_repr_html_")]
    assert len(shown) > 25
    for thing in shown:
        html = thing._repr_html_()
        assert "<table" in html and "<img" not in html, type(thing)
        assert html.count("<td") < 2500, type(thing)


def test_a_factor_has_its_child_across_and_its_states_by_name():
    variables = [Variable("wet", ["no", "yes"]), Variable("sky", ["sun", "rain"])]
    factor = Factor("p(wet)", ["wet", "sky"], [[0.9, 0.2], [0.1, 0.8]], child="wet")
    assert rows(factor)[1] == ["0", "0.9", "0.1"]
    assert rows(Model(variables, [factor]).factors[0]) == [
        ["sky", "wet = no", "wet = yes"],
        ["sun", "0.9", "0.1"],
        ["rain", "0.2", "0.8"],
    ]
    other = Model([Variable("wet", ["yes", "no"]), variables[1]], [factor])
    assert rows(other.factors[0])[0] == ["sky", "wet = yes", "wet = no"]
    assert "yes" not in page(factor).text, "Two models now disagree about its states."


def test_the_other_kinds_of_factor():
    assert rows(sepset.SparseFactor("f", "AB", [[0, 2]], [7])) == [
        ["A", "B", "value"],
        ["0", "2", "7"],
    ]
    assert rows(sepset.ParityFactor("f", "AB", [3, 4]))[1:] == [["even", "3"], ["odd", "4"]]
    gaussian = sepset.GaussianFactor("f", "xy", [[2, -1], [-1, 3]], [5, 6])
    assert rows(gaussian)[1:] == [["x", "2", "-1", "5"], ["y", "-1", "3", "6"]]
    assert rows(Factor("f", "AB", [1, 2, 3]))[3] == ["2", "3"]


def test_a_joint_shows_its_probabilities():
    model = example("misconception")
    cells = np.zeros((2, 2))
    for states, weight in oracle.weights(as_plain(model)):
        cells[int(states["B"]), int(states["A"])] += weight
    for joint in sepset.joint(model, ["B", "A"]), solve(model).joint("B", "A"):
        shown = [[float(cell) for cell in row[1:]] for row in rows(joint)[1:]]
        np.testing.assert_allclose(shown, cells / cells.sum(), atol=6e-5)
        assert "Exact" in page(joint).text
    assert "Exact" not in page(joint * joint).text


@pytest.mark.parametrize("name", ["misconception", "gaussian-grid"])
def test_an_approximate_number_never_looks_exact(name):
    model = example(name)
    result, pair = solve(model, "bethe"), next(f for f in model.factors if len(f.scope) == 2)
    many = sepset.Solver(model, "bethe").solve_many({pair.scope[0]: [None]})
    beliefs = result.cluster_belief(pair.name), result.sepset_belief(pair.name, pair.scope[0])
    for thing in result, result.joint(*pair.scope), many, *beliefs:
        figures = [cell for row in rows(thing) for cell in row if re.search(r"\d\.\d", cell)]
        assert figures and all("≈" in figure for figure in figures)
    assert "≈" not in page(solve(model)).text


def test_a_derivation_is_mathematics():
    pair = Model([Variable("A"), Variable("B")], [Factor("f", "AB", [[1, 2], [3, 4]])])
    trace = sepset.Trace(pair, sepset.bethe(pair), sepset.Options(root="B"))
    derivation = message_derivation(trace, trace.seek(2))
    formula = "".join(math.text for math in page(derivation).find_all("math"))
    assert formula.startswith("μf→B(B)=∑Af(A,B)μA→f(A)")
    assert rows(derivation)[-2:] == [["0", "4"], ["1", "6"]]
    assert r"\mu_{f \to B} ( B ) = \sum_{A}" in derivation._repr_latex_()
