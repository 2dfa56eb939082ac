import math
import random
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from sepset import Factor, Model, ModelError, Variable
from sepset.builders.annealing import ProductTree
from sepset.builders.elimination import (
    HEURISTICS,
    InteractionGraph,
    cheapest_eliminations,
    eliminations,
)
from sepset.builders.junction_tree import junction_tree
from sepset.builders.separators import smallest_separator
from sepset.checks import check, is_forest
from sepset.passing.costs import estimate_cost


def random_model(seed):
    chance = random.Random(seed)
    sizes = {f"v{i}": chance.randint(1, 4) for i in range(chance.randint(1, 14))}
    scopes = [chance.sample(list(sizes), chance.randint(0, min(3, len(sizes)))) for _ in sizes]
    factors = [Factor(f"f{i}", s, np.ones([sizes[n] for n in s])) for i, s in enumerate(scopes)]
    return Model([Variable(name, size) for name, size in sizes.items()], factors)


def moral_graph(model):
    graph = nx.empty_graph(model.sizes)
    for factor in model.factors:
        graph.add_edges_from(combinations(factor.scope, 2))
    return graph


def missing_edges(graph, name):
    return [pair for pair in combinations(graph[name], 2) if not graph.has_edge(*pair)]


SCORES = {
    "min-fill": lambda graph, sizes, name: len(missing_edges(graph, name)),
    "weighted-min-fill": lambda graph, sizes, name: sum(
        sizes[one] * sizes[other] for one, other in missing_edges(graph, name)
    ),
    "min-size": lambda graph, sizes, name: math.prod(sizes[n] for n in [name, *graph[name]]),
    "min-degree": lambda graph, sizes, name: graph.degree(name),
}


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_each_step_takes_a_lowest_scoring_variable(heuristic):
    for seed in range(40):
        model = random_model(seed)
        graph = moral_graph(model)
        for step in InteractionGraph.of(model, heuristic).eliminations():
            scores = {name: SCORES[heuristic](graph, model.sizes, name) for name in graph}
            assert scores[step.variable] == min(scores.values())
            assert set(step.neighbours) == set(graph[step.variable])
            fill = missing_edges(graph, step.variable)
            assert set(map(frozenset, step.fill)) == set(map(frozenset, fill))
            graph.add_edges_from(fill)
            graph.remove_node(step.variable)
        assert not graph


@pytest.mark.parametrize("order", [None, *HEURISTICS, ["v0"]])
def test_junction_trees_are_legal_forests_of_maximal_cliques(order):
    for seed in range(40):
        model = random_model(seed)
        tree = junction_tree(model, order)
        assert check(model, tree) == []
        assert is_forest(tree)
        scopes = [set(cluster.scope) for cluster in tree.clusters]
        assert not any(one <= other or other <= one for one, other in combinations(scopes, 2))


def test_a_given_order_is_followed():
    spokes = [Factor(name, ["hub", name], np.ones(4)) for name in "abc"]
    star = Model(map(Variable, ["hub", *"abc"]), spokes)
    assert estimate_cost(star, junction_tree(star)).largest_table == 4
    assert estimate_cost(star, junction_tree(star, ["hub"])).largest_table == 16
    assert [step.variable for step in eliminations(star)[:2]] == ["a", "b"]
    with pytest.raises(ModelError, match="'a' left"):
        junction_tree(star, ["a", "a"])
    with pytest.raises(ModelError, match="min-fill"):
        junction_tree(star, "fastest")


def widths(graph):
    """The most neighbours at a step: of networkx's min-fill, and of our order replayed."""
    graph = nx.relabel_nodes(graph, str)
    greedy, _ = nx.approximation.treewidth_min_fill_in(graph)
    widest = 0
    for name, _, _ in cheapest_eliminations(dict.fromkeys(graph, 2), list(graph.edges)):
        widest = max(widest, graph.degree(name))
        graph.add_edges_from(missing_edges(graph, name))
        graph.remove_node(name)
    assert not graph
    return greedy, widest


def test_a_grid_is_swept_at_its_treewidth():
    greedy, ours = widths(nx.grid_graph([19, 19]))
    assert ours == 19 < greedy - 4


def test_annealing_narrows_a_graph_with_no_shape():
    greedy, ours = widths(nx.random_regular_graph(3, 160, seed=1))
    assert ours <= greedy - 3


def test_annealing_keeps_every_variable_once():
    for seed in range(40):
        model = random_model(seed)
        scopes = [f.scope for f in model.factors if f.scope] + [[name] for name in model.sizes]
        tree = ProductTree(model.sizes, scopes, list(model.sizes))
        list(tree.annealing(200, seed))
        assert sorted(tree.order()) == sorted(model.sizes)


def test_a_separator_is_as_small_as_can_be():
    for seed in range(40):
        graph = nx.relabel_nodes(nx.gnm_random_graph(40, 65, seed), str)
        starts, ends = list(graph)[:10], list(graph)[-10:]
        waist = smallest_separator(nx.to_dict_of_lists(graph), starts, ends)
        graph.add_edges_from([*(("start", n) for n in starts), *(("end", n) for n in ends)])
        assert len(waist) == nx.node_connectivity(graph, "start", "end")
        graph.remove_nodes_from(waist)
        assert not nx.has_path(graph, "start", "end")
