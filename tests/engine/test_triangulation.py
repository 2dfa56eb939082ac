import math
from random import Random

import networkx as nx
import pytest

from sepset import Factor, Model, ModelError, Variable, formats, solve
from sepset.checks import is_forest
from sepset.triangulation import Triangulation
from tests import oracle
from tests.structures import assert_legal, random_model, uniform_model


def test_any_order_ends_chordal_with_the_cliques_that_networkx_finds():
    for random in map(Random, range(80)):
        model = random_model(random, continuous=0)
        state = Triangulation(model)
        while state.remaining:
            before, state = state, state.eliminate(random.choice(state.remaining))
            assert state.at(len(before.steps)) == before
            assert state.cells >= before.cells
        filled = nx.Graph(state.edges + state.fill_edges)
        filled.add_nodes_from(model.sizes)
        assert nx.is_chordal(filled)
        cliques = sorted(map(sorted, nx.find_cliques(filled)))
        assert sorted(map(sorted, state.cliques)) == cliques
        assert state.cells == sum(math.prod(model.sizes[n] for n in clique) for clique in cliques)
        tree = state.junction_tree()
        assert sorted(sorted(cluster.scope) for cluster in tree.clusters) == cliques
        assert is_forest(tree)
        assert_legal(model, tree)


def test_eliminating_by_hand_gives_exact_beliefs():
    state = Triangulation(formats.load(oracle.CASES / "five-clusters.sepset.json"))
    for name in "DBAFEC":
        state = state.eliminate(name)
    result = solve(state.model, state.junction_tree())
    assert result.status == "exact"
    for name, truth in oracle.marginals(oracle.case("five-clusters")).items():
        assert result.marginals[name] == pytest.approx(truth)


def test_following_suggestions_is_finishing_by_that_heuristic():
    for random in map(Random, range(20)):
        state = start = Triangulation(random_model(random))
        while name := state.suggest("min-degree"):
            state = state.eliminate(name)
        assert state == start.finish("min-degree")


def test_moral_edges_join_parents_that_no_arrow_joins():
    factors = [Factor("c", "ABC", [1] * 8, child="C"), Factor("d", "BCD", [1] * 8, child="D")]
    assert Triangulation(Model(map(Variable, "ABCD"), factors)).moral_edges == [("A", "B")]


def test_a_variable_goes_only_once():
    with pytest.raises(ModelError, match="'A'"):
        Triangulation(uniform_model("AB", f="AB")).eliminate("A").eliminate("A")
