from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from random import Random

import networkx as nx
import pytest

from sepset import Model, ModelError, Variable, reshape
from sepset.builders import bethe, ltrip
from sepset.checks import is_forest
from tests.structures import (
    assert_legal,
    carrying,
    drawing,
    random_graph,
    random_model,
    uniform_model,
)


def legal_graphs(count):
    for random in map(Random, range(count)):
        model = random_model(random, continuous=0)
        yield random, model, random.choice([bethe, ltrip])(model)


def test_loops_are_foreseen_as_networkx_sees_them():
    for random in map(Random, range(25)):
        model = random_model(random, continuous=0, most=4)
        graph = random_graph(random, model, wild=False)
        for one, other in permutations(graph.clusters, 2):
            ends, safe = (one.name, other.name), set()
            for variable in set(one.scope) & set(other.scope):
                part = carrying(graph, variable)
                part.remove_edges_from([ends])
                loop = reshape.closes_loop(graph, *ends, variable)
                if nx.has_path(part, *ends):
                    assert loop in map(tuple, nx.all_shortest_paths(part, *ends))
                else:
                    assert loop is None
                    safe.add(variable)
            assert reshape.safe_sepset(model, graph, *ends) == tuple(sorted(safe))


def test_any_run_of_reshapes_keeps_a_graph_legal():
    for random, model, graph in legal_graphs(100):
        for _ in range(3):
            one, other = random.choices(graph.clusters, k=2)
            graph = reshape.merge(model, graph, one.name, other.name)
            assert_legal(model, graph)
            with suppress(ModelError):
                graph = reshape.split(model, graph, one.name, random.choice([None, one.scope[:2]]))
            assert_legal(model, graph)
            factors = [factor.name for factor in model.factors if random.random() < 0.2]
            graph = reshape.add_cluster(model, graph, other.scope[:1], factors)
            assert_legal(model, graph)


def test_absorbing_leaves_no_subset_and_keeps_a_forest():
    for _, model, graph in legal_graphs(100):
        absorbed = reshape.absorb_subsets(graph)
        assert_legal(model, absorbed)
        assert not any(set(a.scope) <= set(b.scope) for a, b in permutations(absorbed.clusters, 2))
        assert is_forest(absorbed) or not is_forest(graph)


def test_splitting_takes_the_factors_along():
    model = uniform_model("ABCD", f="AB", g="BC", h="CD")
    graph = drawing("ABC:fg CD:h", "12C")
    assert reshape.split(model, graph, "1", "C") == drawing("AB:f CD:h BC:g", "32C 13B")
    assert reshape.split(model, graph, "1") == drawing("BC:g CD:h AB:f", "12C 13B")
    with pytest.raises(ModelError, match="h would take all"):
        reshape.split(model, graph, "2")


def test_kinds_are_never_mixed():
    model = Model([Variable("A"), Variable("x", continuous=True)])
    with pytest.raises(ModelError, match="mix"):
        reshape.merge(model, drawing("A x"), "1", "2")
    with pytest.raises(ModelError, match="mix"):
        reshape.add_cluster(model, drawing("A x"), "Ax")


def test_a_sepset_with_slack_takes_a_variable_from_a_smaller_one():
    (slack,) = reshape.slack_sepsets(drawing("ABC BCD BE", "12C 13B 23B"))
    assert (slack.between, slack.variable) == (("1", "2"), "B")
    assert slack.fix.graph == drawing("ABC BCD BE", "12CB 23B")
    assert not list(reshape.slack_sepsets(slack.fix.graph))


def test_taking_up_slack_ends_and_stays_legal():
    for random, model, graph in legal_graphs(60):
        for _ in range(3):
            one, other = random.choices(graph.clusters, k=2)
            graph = reshape.merge(model, graph, one.name, other.name)
        while slack := next(reshape.slack_sepsets(graph), None):
            graph = slack.fix.graph
            assert_legal(model, graph)


def test_a_duplicate_gets_a_free_name():
    graph = drawing("A")
    model = replace(uniform_model("A"), graphs=[graph, replace(graph, name="drawn copy")])
    assert reshape.duplicate(model, graph) == replace(graph, name="drawn copy 2")
