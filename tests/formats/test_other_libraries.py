"""Conversions, held to the other libraries' own inference. Each skips without its library."""

import subprocess
import sys
from dataclasses import replace
from importlib import import_module

import networkx as nx
import numpy as np
import pytest

import sepset
from sepset import Factor, FormatError, Model, Variable, example, solve
from sepset.templates import TEMPLATES
from tests import oracle
from tests.formats.specimens import as_plain, awkward_network

pytestmark = pytest.mark.filterwarnings("ignore")
loads_pgmpy = pytest.mark.slow


@pytest.fixture
def gum():
    return pytest.importorskip("pyagrum")


@pytest.fixture
def pgmpy():
    pytest.importorskip("pgmpy.inference")
    return sys.modules["pgmpy"]


def field():
    chance, sizes = np.random.default_rng(1), {"a b": 2, "B": 3, "é": 4, "D": 2}
    scopes = [["é", "a b", "B"], ["D", "B"], ["D"], ["é", "D"]]
    return Model(
        [Variable(name, ["z", "1", "0", "x|y"][:size]) for name, size in sizes.items()],
        [Factor(f"f{n}", s, chance.random([sizes[v] for v in s])) for n, s in enumerate(scopes)],
    )


def twins():
    """Two equal factors, a third on their scope, and a variable in none."""
    tables = [("f", "AB", [1, 2, 3, 4]), ("g", "BA", [1, 3, 2, 4]), ("h", "AB", [5, 1, 1, 1])]
    return Model(map(Variable, "ABC"), [Factor(*table) for table in tables])


def assert_marginals(model, marginal_of):
    for name, expected in oracle.marginals(as_plain(model)).items():
        found = marginal_of(name)
        np.testing.assert_allclose(found / found.sum(), expected, atol=1e-9)


def assert_same(back, model):
    assert [(v.name, v.states) for v in back.variables] == [
        (v.name, v.states) for v in model.variables
    ]
    assert back.factors_by_name.keys() == model.factors_by_name.keys()
    for factor in model.factors:
        assert back.factor(factor.name).child == factor.child
        assert np.array_equal(
            back.factor(factor.name).reordered(factor.scope).values, factor.values
        )


@pytest.mark.parametrize("make", [awkward_network, field])
def test_a_round_trip_through_pyagrum(gum, make):
    theirs = sepset.to_pyagrum(model := make())
    engine = gum.ShaferShenoyMRFInference if make is field else gum.LazyPropagation
    assert_marginals(model, lambda name: engine(theirs).posterior(name).toarray())
    assert_same(back := sepset.from_pyagrum(theirs), model)
    assert back.variables == model.variables


@pytest.mark.parametrize(
    "model", [twins(), example("hamming"), example("five-clusters")], ids=range(3)
)
def test_pyagrum_gets_the_same_product_of_any_discrete_factors(gum, model):
    theirs = sepset.to_pyagrum(model := model.with_only({}))
    assert_marginals(model, lambda n: gum.ShaferShenoyMRFInference(theirs).posterior(n).toarray())
    assert solve(sepset.from_pyagrum(theirs)).log10_z == pytest.approx(solve(model).log10_z)


@pytest.mark.parametrize("library", ["pyagrum", pytest.param("pgmpy", marks=loads_pgmpy)])
def test_a_field_keeps_evidence_and_constants_as_factors(library):
    theirs_is = pytest.importorskip(library)
    seen = {"a b": "1", "B": sepset.RuledOut("z"), "D": sepset.Likelihood([1, 3])}
    model = replace(field(), factors=[*field().factors, Factor("c", (), 5)], evidence=seen)
    theirs = getattr(sepset, f"to_{library}")(model)
    if library == "pyagrum":
        found = theirs_is.ShaferShenoyMRFInference(theirs).posterior("é").toarray()
    else:
        found = import_module("pgmpy.inference").VariableElimination(theirs).query(["é"]).values
    ours = solve(model)
    np.testing.assert_allclose(found / found.sum(), ours.marginals["é"])
    assert solve(getattr(sepset, f"from_{library}")(theirs)).log10_z == pytest.approx(ours.log10_z)


def test_a_name_lapses_when_pyagrum_turns_its_arrow_round(gum):
    theirs = sepset.to_pyagrum(example("asia"))
    theirs.reverseArc("asia", "tub")
    titles = {factor.child: factor.title for factor in sepset.from_pyagrum(theirs).factors}
    assert (titles["asia"], titles["tub"]) == ("p(asia|tub)", "p(tub)")


@loads_pgmpy
def test_what_pgmpy_makes_of_our_models_comes_back(pgmpy):
    model = example("misconception")
    back = sepset.from_pgmpy(sepset.to_pgmpy(model).to_factor_graph())
    assert_marginals(model, solve(back).marginals.get)
    network = sepset.to_pgmpy(example("student"))
    network.remove_node("Difficulty")
    assert "p(Grade|Intelligence)" in [f.title for f in sepset.from_pgmpy(network).factors]


def test_pyagrum_nodes_that_store_no_table(gum):
    theirs = gum.fastBN("a[1,3]->b[0.5,1.5,2.5]<-c{1|5};d")
    theirs.addOR(gum.LabelizedVariable("or", "", 2))
    theirs.addNoisyOR(gum.LabelizedVariable("noisy", "", 2), 0.1)
    theirs.addArcs([("b", "or"), ("d", "or")])
    theirs.addWeightedArc("or", "noisy", 0.7)
    model = sepset.from_pyagrum(theirs)
    assert model.variable("b").states == ("[0.5;1.5[", "[1.5;2.5]")
    assert_marginals(model, lambda name: gum.getPosterior(theirs, target=name).toarray())
    for name in "ab":
        frame = Factor.from_frame("f", theirs.cpt(name).topandas())
        [table], own = Model(model.variables, [frame]).factors, model.factor(f"p({name})")
        assert np.array_equal(table.reordered(own.scope).values, own.values)


@loads_pgmpy
@pytest.mark.parametrize(
    ("make", "kind"), [(awkward_network, None), (field, None), (field, "factor-graph")]
)
def test_a_round_trip_through_pgmpy(pgmpy, make, kind):
    theirs = sepset.to_pgmpy(model := make(), kind)
    assert theirs.check_model()
    inference = pgmpy.inference.VariableElimination(theirs.to_markov_model() if kind else theirs)
    assert_marginals(model, lambda name: inference.query([name]).values)
    assert_same(sepset.from_pgmpy(theirs), model)


@loads_pgmpy
def test_pgmpy_counts_equal_factors_twice(pgmpy):
    inference = pgmpy.inference.VariableElimination(sepset.to_pgmpy(model := twins()))
    assert_marginals(model, lambda n: inference.query([n], elimination_order=None).values)
    assert sepset.to_pgmpy(model, "factor-graph").check_model()


@loads_pgmpy
def test_junction_trees_both_ways(pgmpy):
    theirs = sepset.to_pgmpy(model := example("asia"), "junction-tree")
    inference = pgmpy.inference.BeliefPropagation(theirs)
    inference.calibrate()
    for clique, belief in inference.get_clique_beliefs().items():
        marginal = belief.marginalize(clique[1:], inplace=False).values
        np.testing.assert_allclose(marginal, oracle.marginals(as_plain(model))[clique[0]])
    for tree in theirs, sepset.to_pgmpy(model).to_junction_tree():
        result = solve(back := sepset.from_pgmpy(tree), "pgmpy")
        assert (result.status, back.variable("lung").states) == ("exact", ("yes", "no"))
        assert_marginals(model, result.marginals.get)


@loads_pgmpy
def test_linear_gaussian_networks_both_ways(pgmpy):
    x, y, z = variables = [Variable(name, continuous=True) for name in "xyz"]
    prior, linear = TEMPLATES["prior"].make, TEMPLATES["linear"].make
    weights = {"weight1": 2, "weight2": -0.5, "offset": 1, "deviation": 0.3}
    factors = [
        prior("f", [x], {"mean": 3, "deviation": 2}),
        linear("g", [x, y], {"weight1": 4, "deviation": 5}),
        linear("h", [y, x, z], weights),
    ]
    theirs = sepset.to_pgmpy(model := Model(variables, factors))
    mean, covariance = theirs.to_joint_gaussian()
    ours = sepset.joint(model, list(nx.topological_sort(theirs)))
    np.testing.assert_allclose(ours.mean, mean)
    np.testing.assert_allclose(ours.covariance, covariance)
    back = sepset.from_pgmpy(theirs).factors
    assert [(f.name, f.scope, f.recipe) for f in back] == [
        (f.name, f.scope, f.recipe) for f in factors
    ]


@loads_pgmpy
def test_pgmpy_models_as_people_leave_them(pgmpy):
    make = pgmpy.factors.discrete.DiscreteFactor
    theirs = pgmpy.models.DiscreteMarkovNetwork([(1, 2)])
    theirs.add_factors(make([1, 2], [2, 2], [1, 2, 3, 4]), make([1], [2], [1, 2], {1: ["n", "y"]}))
    theirs.add_factors(make([1], [2], [3, 1]))
    model = sepset.from_pgmpy(theirs)
    assert (model.variable(1).states, len(model.factors)) == (("n", "y"), 3)
    theirs.add_factors(make([1], [2], [1, 2], {1: ["y", "n"]}))
    turned = pgmpy.models.DiscreteMarkovNetwork([(1, 2)])
    turned.add_factors(make([1, 2], [2, 2], [1, 2, 3, 4]), make([1], [2], [1, 2], {1: [1, 0]}))
    for unfit, cause in [
        (turned, "differ on the states of 1"),
        (theirs, "differ on the states of 1"),
        (pgmpy.models.DiscreteBayesianNetwork([("a", "b")]), "'a' has no TabularCPD"),
        (pgmpy.models.DynamicBayesianNetwork(), "of type DynamicBayesianNetwork"),
    ]:
        with pytest.raises(FormatError, match=cause):
            sepset.from_pgmpy(unfit)


def strays():
    return Model([Variable("A")], [Factor("p", "A", [1, 2], child="A")])


@pytest.mark.parametrize("convert", ["to_pyagrum", pytest.param("to_pgmpy", marks=loads_pgmpy)])
@pytest.mark.parametrize(
    ("model", "kind", "cause"),
    [
        (example("asia").observe({"xray": "yes"}), None, "observes xray"),
        (example("gaussian-grid").with_only({}), None, "continuous variable|does not fit"),
        (field(), "bayesian", "not a conditional distribution"),
        (strays(), "bayesian", "sums to 3"),
        (replace(strays(), factors=[Factor("c", (), 2)]), None, "no variables"),
        (field(), "tree", "no kind 'tree'"),
    ],
)
def test_what_cannot_be_carried_is_refused(convert, model, kind, cause):
    pytest.importorskip(convert.removeprefix("to_"))
    with pytest.raises(sepset.SepsetError, match=cause):
        getattr(sepset, convert)(model, kind)


def test_networkx_graphs():
    model = example("asia").observe({"xray": "yes"})
    arrows, factors = sepset.to_networkx(model, "bayesian"), sepset.to_networkx(model)
    assert (len(arrows.edges), set(arrows.pred["dysp"])) == (8, {"either", "bronc"})
    assert arrows.nodes["xray"] == {"kind": "variable", "states": ("yes", "no"), "evidence": "yes"}
    links = sepset.to_networkx(model, "markov")
    assert nx.utils.edges_equal(links.edges, nx.moral_graph(arrows).edges)
    assert nx.utils.edges_equal(links.edges, nx.projected_graph(factors, model.sizes).edges)
    tree = sepset.to_networkx(sepset.junction_tree(model))
    assert nx.is_tree(tree)
    for one, other, sepset_ in tree.edges(data="sepset"):
        assert set(sepset_) == set(tree.nodes[one]["scope"]) & set(tree.nodes[other]["scope"])


def test_a_factor_named_as_a_variable_is_another_node():
    graph = sepset.to_networkx(Model([Variable("A")], [Factor("A", "A", [1, 2])]))
    assert list(graph.edges) == [("A", "A 2")]


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyagrum", None)
    with pytest.raises(sepset.SepsetError, match="needs pyagrum"):
        sepset.to_pyagrum(field())


def test_importing_sepset_loads_none_of_it():
    script = f"import sys; sys.path[:] = {sys.path}; import sepset; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    late = {"pgmpy", "pyagrum", "pandas", "networkx", "sepset.libraries", "sepset.examples"}
    assert not late.intersection(loaded)
