"""The library takes what numpy, pandas and networkx hand it, or says why not."""

import json
import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import sepset
from sepset import (
    Cluster,
    ClusterGraph,
    Document,
    Edge,
    Factor,
    Likelihood,
    Model,
    RuledOut,
    SepsetError,
    Variable,
    solve,
)
from sepset.factor import Recipe
from sepset.model.document import Positions

WEATHER = Variable("sky", ["sun", "cloud", "rain"])
COAT = Variable("coat", ["no", "yes"])


def marginal(variable, evidence):
    return solve(Model([variable]), evidence={variable.name: evidence}).marginals[variable.name]


def test_a_model_owns_its_numbers():
    frame, array = pd.DataFrame({"p": [0.25, 0.75]}), np.array([1.0, 3.0])
    view = array.view()
    view.flags.writeable = False
    factors = [Factor("f", "A", frame["p"].to_numpy()), Factor("g", "B", view)]
    model = Model(map(Variable, "ABC"), factors, {"C": Likelihood(array)})
    frame.iloc[0, 0] = array[0] = 100
    for belief in solve(model).marginals.values():
        assert belief == pytest.approx([0.25, 0.75])
    with pytest.raises(ValueError, match="WRITEABLE"):
        model.factor("f").values.flags.writeable = True


def test_a_table_that_a_model_owns_is_shared_and_not_copied():
    factor = Factor("f", "AB", np.ones((2, 2)))
    assert replace(factor, name="g").values is factor.values


@pytest.mark.parametrize("extension", [".sepset.json", ".bif", ".xmlbif", ".net"])
def test_numbers_as_names_become_text_and_are_read_back(tmp_path, extension):
    variables = [Variable(1), Variable(np.str_("A"), np.array([0, 1]))]
    factors = [Factor(7, [1], [0.5, 0.5], child=1), Factor("g", [1, "A"], [0.1, 0.9, 0.7, 0.3])]
    sepset.save(Model(variables, factors), path := tmp_path / f"model{extension}")
    model = sepset.load(path)
    first, second = model.variables
    evidence = {first.name: first.states[1]} if extension in (".bif", ".net") else {1: 1}
    assert solve(model, evidence=evidence).marginals[second.name] == pytest.approx([0.7, 0.3])


def test_one_string_is_one_state():
    assert Variable("A", "yes").states == ("yes",)
    assert marginal(Variable("A", ["0", "1", "10"]), RuledOut("10")).tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize(
    ("states", "seen"),
    [
        (["FALSE", "TRUE"], True),
        (["false", "true"], np.True_),
        (["0", "1"], True),
        (np.int64(2), np.float32(1)),
        ([2, 1], 1),
        ([0.0, 1.0], 1),
        ([(0, 0), (0, 1)], (np.int64(0), 1)),
        (pd.interval_range(0, 2), pd.Interval(1, 2)),
        (pd.Categorical(["a", "b"]), np.str_("b")),
        (["1", "1.0"], 1.0),
    ],
)
def test_evidence_means_the_state_that_spells_it(states, seen):
    variable = Variable("A", states)
    assert marginal(variable, seen).tolist() == [0, 1]
    assert marginal(variable, RuledOut([seen])).tolist() == [1, 0]


def test_a_number_is_never_a_position():
    with pytest.raises(SepsetError, match="no state 1"):
        marginal(COAT, 1)


def test_a_row_of_a_frame_is_evidence():
    model = Model([Variable("A"), COAT, Variable("x", continuous=True), WEATHER])
    row = pd.Series({"A": 1.0, "coat": np.nan, "x": np.float32(4), "sky": pd.NA})
    assert model.observe(row).evidence == {"A": "1", "x": 4.0}
    assert solve(model, evidence=row).marginals["x"] == (4, 0)


def test_labelled_tables_land_by_their_labels():
    days = pd.DataFrame(
        [("rain", "yes")] * 6
        + [("rain", "no"), ("sun", "yes")]
        + [("sun", "no")] * 4
        + [("cloud", "no"), ("cloud", "yes")] * 2,
        columns=["sky", "coat"],
    )
    for counts in (
        pd.crosstab(days.sky, days.coat),
        pd.crosstab(days.coat, days.sky),
        days.value_counts(),
        days.groupby(["coat", "sky"]).size(),
    ):
        model = Model([WEATHER, COAT], [Factor("f", ["sky", "coat"], counts)])
        assert model.factor("f").values.tolist() == [[4, 1], [2, 2], [1, 6]]
    soft = Likelihood(days.sky.value_counts())
    assert marginal(WEATHER, soft) == pytest.approx(np.array([5, 4, 7]) / 16)
    with pytest.raises(SepsetError, match="each combination"):
        Model([WEATHER], [Factor("f", ["sky"], pd.Series({"sun": 1, "rain": 2}))])
    numbered_rows = pd.Series([1, 3], index=[1, 0])
    assert Model([Variable("A")], [Factor("f", "A", numbered_rows)]).factors[0].values[0] == 1


def test_a_networkx_graph_makes_a_model_that_is_saved_whole(tmp_path):
    grid = nx.grid_2d_graph(2, 2)
    factors = [Factor(edge, edge, [[2, 1], [1, 2]]) for edge in grid.edges]
    model = Model(map(Variable, grid), factors)
    graph = sepset.ltrip(model, nx.find_cliques(grid))
    by_hand = ClusterGraph(
        1, [Cluster(1, frozenset(grid)), Cluster(2, [(0, 0)])], [Edge((1, 2), {(0, 0)})]
    )
    layout = {node: np.float32(node) * 100 for node in grid}
    extras = {"run": {"seed": np.int64(3), "history": np.arange(2.0)}}
    document = Document(replace(model, graphs=[graph, by_hand]), 5, "", Positions(layout), extras)
    sepset.save(document, path := tmp_path / "grid.json")
    loaded = sepset.load_document(path)
    assert loaded.positions.variables["(0, 1)"] == (0, 100)
    assert loaded.extras == {"run": {"seed": 3, "history": [0, 1]}}
    assert sepset.check(loaded.model, loaded.model.graph("ltrip")) == []
    result = solve(loaded.model, 1, root=2, seed=np.int64(1), max_sweeps=1e3, memory=math.inf)
    assert result.log10_z == pytest.approx(math.log10(3**4 + 1))
    assert result.joint((0, 0)).probabilities == pytest.approx([0.5, 0.5])


def test_a_model_that_could_not_be_read_is_not_written(tmp_path):
    variables = [Variable(f"x{i}", 1) for i in range(33)]
    model = Model(variables, [Factor("f", [v.name for v in variables], [1])])
    with pytest.raises(sepset.LimitError, match="32 variables"):
        sepset.save(model, tmp_path / "wide.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Variable("A", {"no", "yes"}), "a set has none"),
        (lambda: Variable("A", 2.5), "whole number"),
        (lambda: Variable("A", [1, "1"]), "twice"),
        (lambda: Model([WEATHER], [Factor("f", "sky", [1, 2, 3])]), r"write \['sky'\]"),
        (lambda: Factor("f", "alarm", [1, 2]), r"write \['alarm'\]"),
        (lambda: Factor("f", "A", np.array([1j, 1])), "not an array of numbers"),
        (lambda: Factor("f", "A", np.ma.array([1, 2], mask=[0, 1])), "not a number"),
        (lambda: marginal(COAT, np.array([0.2, 0.8])), "use Likelihood"),
        (lambda: solve("asia.bif"), "must be a Model"),
        (lambda: solve(Model(), dampening=0.5), "no option 'dampening'"),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises(SepsetError, match=cause):
        call()


ODD_VALUES = [
    *(None, True, -1, 0.5, math.nan, math.inf, 10**400, 1j, "", "A", "a\0", b"A", object(), len),
    *([], [None], [[]], ["A", 1], [[1, 2], [3]], (), ("A",), {}, {"A": None}, {1, 2}, {"A": []}),
    *(np.int8(2), np.float32(0.5), np.array(1.0), np.zeros((2, 2)), np.array(["A"]), pd.NA),
    *(pd.Series([1, 2]), pd.Series(dtype=float), pd.DataFrame({"A": [1]}), nx.path_graph(2)),
]
PAIR = Model([Variable("A"), Variable("x", continuous=True)], [Factor("f", "A", [1, 2])])
OPTIONS = ["evidence", "progress", *sepset.Options.__dataclass_fields__]
PLACES = [
    lambda odd: Model([Variable(odd)]),
    lambda odd: Model([Variable("A", odd)]),
    lambda odd: Model([Variable("A", label=odd)]),
    lambda odd: Model(odd),
    lambda odd: replace(PAIR, factors=odd),
    lambda odd: replace(PAIR, graphs=odd),
    lambda odd: replace(PAIR, factors=[Factor(odd, "A", [1, 2])]),
    lambda odd: replace(PAIR, factors=[Factor("f", odd, [1, 2])]),
    lambda odd: replace(PAIR, factors=[Factor("f", "A", odd)]),
    lambda odd: replace(PAIR, factors=[Factor("f", "A", [1, 2], child=odd)]),
    lambda odd: replace(PAIR, factors=[Factor("f", "A", [1, 2], shared=odd)]),
    lambda odd: replace(PAIR, factors=[Factor("f", "A", [1, 2], recipe=odd)]),
    lambda odd: replace(PAIR, factors=[Factor("f", "A", [1, 2], recipe=Recipe("t", {"p": odd}))]),
    lambda odd: replace(PAIR, graphs=[ClusterGraph(odd)]),
    lambda odd: replace(PAIR, graphs=[ClusterGraph("g", odd)]),
    lambda odd: replace(PAIR, graphs=[ClusterGraph("g", [Cluster(odd, odd, odd)])]),
    lambda odd: replace(PAIR, graphs=[ClusterGraph("g", [], [Edge(odd, odd)])]),
    lambda odd: PAIR.observe({"A": odd}),
    lambda odd: PAIR.observe({"x": odd}),
    lambda odd: PAIR.observe({"A": RuledOut(odd)}),
    lambda odd: PAIR.observe({"A": Likelihood(odd)}),
    lambda odd: Document(PAIR, odd, odd),
    lambda odd: Document(PAIR, positions=Positions({"A": odd})),
    lambda odd: Document(PAIR, extras={"mine": odd}),
    lambda odd: solve(PAIR, odd).model,
    lambda odd: solve(PAIR).joint(odd) and PAIR,
    lambda odd: solve(PAIR).cluster_belief(odd) and PAIR,
    lambda odd: sepset.load(odd),
    lambda odd: odd,
    *[lambda odd, key=key: solve(PAIR, "bethe", **{key: odd}).model for key in OPTIONS],
]


@pytest.mark.parametrize("place", PLACES)
def test_any_value_is_refused_by_name_or_else_saved_and_read_back(place, tmp_path):
    path = tmp_path / "model.json"
    for odd in ODD_VALUES:
        try:
            sepset.save(content := place(odd), path)
        except SepsetError:
            continue
        model, loaded = getattr(content, "model", content), sepset.load(path)
        assert (loaded.variables, loaded.graphs) == (model.variables, model.graphs), odd
        assert loaded.evidence == model.evidence, odd
        assert loaded.factors_by_name.keys() == model.factors_by_name.keys(), odd


def test_an_impossible_best_guess_is_no_answer(tmp_path, capsys):
    from sepset_editor.cli import main

    differ = [Factor(pair, pair, [0, 1, 1, 0]) for pair in ("AB", "BC", "CA")]
    sepset.save(Model(map(Variable, "ABC"), differ), path := tmp_path / "triangle.json")
    assert main(["solve", str(path), "--max", "--graph", "bethe", "--json"]) == 1
    answer = json.loads(capsys.readouterr().out)
    assert answer["status"] == "infeasible"
    assert "no assignment is possible" in answer["verdict"]


def test_a_number_too_long_to_spell_is_refused_in_words(tmp_path):
    with pytest.raises(SepsetError, match="An extra is a number with thousands of digits"):
        sepset.save(Document(PAIR, extras={"mine": [10**5000]}), tmp_path / "model.json")
    with pytest.raises(SepsetError, match="thousands of digits"):
        Variable(10**5000)
