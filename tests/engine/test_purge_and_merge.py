import math
from itertools import pairwise

import networkx as nx
import pytest
from pytest import approx

from benchmarks.puzzles import HARDEST_SUDOKUS, SEVENTEEN_CLUES
from sepset import LimitError, check, solve
from sepset.builders.purge_and_merge import purge_and_merge, purging_and_merging
from sepset.checks import is_forest
from sepset.generators import map_colouring, sudoku
from tests.random_models import Truth, log10, random_model


def solutions(cells):
    """By plain backtracking, on the cell with the fewest digits left."""

    def digits(at):
        row, column = divmod(at, 9)
        corner = row // 3 * 27 + column // 3 * 3
        box = [cells[corner + 9 * down + across] for down in range(3) for across in range(3)]
        return set("123456789") - {*cells[9 * row : 9 * row + 9], *cells[column::9], *box}

    choices = [(digits(at), at) for at, cell in enumerate(cells) if cell == "."]
    if not choices:
        return [cells]
    fitting, at = min(choices, key=lambda choice: len(choice[0]))
    return [done for digit in fitting for done in solutions(cells[:at] + digit + cells[at + 1 :])]


def test_every_step_is_the_same_function_on_a_legal_graph():
    kinds = set()
    for seed in range(60):
        truth = Truth(model := random_model(seed, "ties and zeros" if seed % 2 else "ordinary"))
        steps = list(purging_and_merging(model))
        kinds |= {step.kind for step in steps}
        assert steps[-1].kind == ("tree" if truth.z else "contradiction")
        for step in steps if truth.z else ():
            smaller = step.narrowed
            assert check(smaller.model, step.graph) == []
            total = solve(smaller.model).log10_z + smaller.log_scale / math.log(10)
            assert total == approx(log10(truth.z))
        if truth.z:
            assert is_forest(steps[-1].graph)
            for name, left in steps[-1].candidates.items():
                assert list(left) == [at for at, p in enumerate(truth.marginal(name)) if p]
    assert kinds == {"start", "purge", "merge", "tree", "contradiction"}


def test_at_the_end_every_row_is_part_of_a_solution():
    for seed in range(20):
        graph = nx.gnm_random_graph(6, 9, seed)
        model = map_colouring(graph, "rgb", {0: "r"}).model
        possible = [states for states, weight in Truth(model).weights if weight]
        for table in purge_and_merge(model).tables.values() if possible else ():
            rows = {tuple("rgb".index(states[name]) for name in table.scope) for states in possible}
            assert set(map(tuple, table.rows.tolist())) == rows


def test_steps_say_what_fell_away_and_what_merged():
    steps = list(purging_and_merging(sudoku(HARDEST_SUDOKUS[1]).model))
    for before, step in pairwise(steps):
        for name, left in step.candidates.items():
            assert sorted(left + step.fallen.get(name, ())) == list(before.candidates[name])
        if step.kind == "merge":
            scopes = [set(before.tables[name].scope) for name in step.merged]
            assert set.intersection(*scopes) <= set(step.tables[step.made].scope)
    assert {len(left) for left in steps[-1].candidates.values()} == {1}


@pytest.mark.parametrize("puzzle", [HARDEST_SUDOKUS[0], SEVENTEEN_CLUES[0]])
def test_the_default_solve_finds_the_one_solution(puzzle):
    model = sudoku(puzzle).model
    assert solve(model).log10_z == approx(0, abs=1e-12)
    best = solve(model, reduction="max").map
    cells = [best.get(f"r{at // 9 + 1}c{at % 9 + 1}", cell) for at, cell in enumerate(puzzle)]
    filled = "".join(cells)
    assert all(solutions(filled[:at] + "." + filled[at + 1 :]) == [filled] for at in range(81))


@pytest.mark.slow
def test_z_is_the_number_of_solutions():
    puzzle = "." * 27 + "859761423426853791713924856" + "." * 9 + "287419635345286179"
    found, model = solutions(puzzle), sudoku(puzzle).model
    result = solve(model)
    assert 10**result.log10_z == approx(len(found))
    assert len(found) > 50
    shares = [sum(cells[0] == s for cells in found) for s in model.variable("r1c1").states]
    assert result.marginals["r1c1"] * len(found) == approx(shares)
    assert purge_and_merge(model).tables


def test_it_keeps_to_its_budgets():
    model = sudoku(HARDEST_SUDOKUS[2]).model
    with pytest.raises(LimitError, match="5,000 rows"):
        list(purging_and_merging(model, most_rows=5000))
    with pytest.raises(LimitError, match="time allowed"):
        list(purging_and_merging(model, most_work=100_000))
