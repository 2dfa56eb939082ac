"""Loopy max-product, where the messages' own assignment is impossible."""

import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from pytest import approx

from benchmarks.puzzles import planar_borders
from sepset import Factor, GaussianFactor, Model, ParityFactor, Solver, Variable, solve
from sepset.generators import map_colouring
from sepset.model.candidates import Candidates
from sepset.passing import decimation
from sepset.passing.backtracking import Backtracking
from sepset.passing.slices import finished
from tests.random_models import Truth, log10, random_model

BORDERS = planar_borders(100, 0)
MAP = map_colouring(BORDERS, "rgby").model


def test_a_planar_map_gets_four_colours():
    assert nx.is_planar(nx.Graph(BORDERS))
    assert len(BORDERS) == 3 * 100 - 6
    plain = solve(MAP, "bethe", reduction="max", decimate=False)
    assert (plain.status, plain.verdict.search) == ("infeasible", None)
    result = solve(MAP, "bethe", reduction="max", evidence={7: "y"})
    assert (result.status, result.verdict.search, result.log10_map) == ("converged", "found", 0)
    assert all(result.map[str(a)] != result.map[str(b)] for a, b in BORDERS)
    assert result.map["7"] == "y"


def test_each_of_many_cases_is_decimated():
    many = Solver(MAP, "bethe", reduction="max").solve_many({"7": ["r", "g", None, "b"]})
    assert many.log10_map.tolist() == [0] * 4
    assert all((many.map[str(a)] != many.map[str(b)]).all() for a, b in BORDERS)


def test_backtracking_finds_an_assignment_just_if_there_is_one():
    for seed in range(150):
        truth = Truth(model := random_model(seed, "ties and zeros"))
        found, candidates = None, Candidates(model)
        if candidates.are_possible:
            search = Backtracking(candidates, {n: np.ones(size) for n, size in model.sizes.items()})
            found = finished(search.searching(10**6))
            assert search.is_exhausted == (found is None)
        assert (found is not None) == bool(truth.z)
        assert not found or truth.weight({name: str(at) for name, at in found.items()})


@pytest.mark.slow
def test_the_value_of_the_assignment_is_its_own():
    searches = []
    for seed in range(12):
        graph, chance = nx.gnm_random_graph(7, 12, seed), np.random.default_rng(seed)
        tables = (1 - np.eye(3)) * chance.choice([1, 1, 1, 1, 2], (12, 3, 3))
        factors = [Factor(n, edge, tables[n]) for n, edge in enumerate(graph.edges)]
        model = Model([Variable(n, 3) for n in graph], factors)
        result = solve(model, "bethe", reduction="max", max_sweeps=3)
        searches.append(result.verdict.search)
        if result.verdict.search == "found":
            assert result.log10_map == approx(log10(Truth(model).weight(result.map)))
        elif result.verdict.search:
            assert not Truth(model).z
    assert set(searches) == {None, "found", "refuted"}


def test_continuous_variables_keep_their_modes():
    prior = GaussianFactor("prior", "x", [[4]], [2])
    model = Model([*MAP.variables, Variable("x", continuous=True)], [*MAP.factors, prior])
    result = solve(model, "bethe", reduction="max")
    assert (result.map["x"], result.log10_map) == approx((0.5, 0.5 / math.log(10)))


def test_checks_too_wide_to_list_are_obeyed():
    scopes = [range(start, start + 40) for start in (0, 10, 20)]
    checks = [ParityFactor(n, scope, (0, 1)) for n, scope in enumerate(scopes)]
    candidates = Candidates(Model(map(Variable, range(60)), checks))
    search = Backtracking(candidates, {name: np.array([0.6, 0.4]) for name in candidates.states})
    found = finished(search.searching(10**6))
    assert [sum(found[str(bit)] for bit in scope) % 2 for scope in scopes] == [1, 1, 1]


@pytest.mark.parametrize(
    ("count", "words"), [(4, "no assignment is possible"), (12, "No possible assignment was found")]
)
def test_it_says_plainly_if_there_is_none(count, words, monkeypatch):
    monkeypatch.setattr(decimation, "_WORK", 500)
    model = map_colouring(list(combinations(range(count), 2)), "abcdefghijk"[: count - 1]).model
    result = solve(model, "bethe", reduction="max")
    assert (result.status, result.log10_map) == ("infeasible", -math.inf)
    assert words in result.verdict.describe()
