from random import Random

import pytest

import sepset.formats
from sepset.builders import ltrip
from sepset.checks import check
from sepset.repair import fixes, repair_all
from tests.oracle import CASES
from tests.structures import assert_legal, drawing, random_graph, random_model, uniform_model


def offers(model, graph):
    (finding,) = check(model, graph)
    return fixes(model, graph, finding)


def test_repair_all_always_ends_legal():
    for random in map(Random, range(400)):
        model = random_model(random)
        assert_legal(model, repair_all(model, random_graph(random, model)))


def test_repair_all_leaves_a_legal_graph_alone():
    for random in map(Random, range(50)):
        model = random_model(random)
        assert repair_all(model, ltrip(model)) == ltrip(model)


def test_every_fix_removes_its_finding():
    for random in map(Random, range(60)):
        model = random_model(random)
        graph = random_graph(random, model)
        for finding in check(model, graph):
            offered = fixes(model, graph, finding)
            assert 0 < len(offered) == len({fix.description for fix in offered})
            assert all(finding not in check(model, fix.graph) for fix in offered)


def test_pressing_repair_again_and_again_ends_legal():
    for random in map(Random, range(60)):
        model = random_model(random)
        graph = random_graph(random, model)
        for _ in range(200):
            if not (findings := check(model, graph)):
                break
            graph = fixes(model, graph, random.choice(findings))[0].graph
        assert_legal(model, graph)


@pytest.mark.parametrize(
    ("case", "name", "best"),
    [
        ("five-clusters", "two-paths", "Remove the edge between 2 and 4"),
        ("five-clusters", "no-path", "Carry B across the edge between 1 and 2"),
        ("misconception", "missing-family", "Add A to 3, to hold φ4"),
    ],
)
def test_any_fix_mends_the_shared_cases(case, name, best):
    model = sepset.formats.load(CASES / f"{case}.sepset.json")
    offered = offers(model, model.graph(name))
    assert offered[0].description == best
    for fix in offered:
        assert_legal(model, fix.graph)


def test_a_gap_can_be_bridged_or_filled():
    model = uniform_model("ABC")
    bridge, fill = offers(model, drawing("AB BC CA", "12B 23C"))
    assert bridge.graph == drawing("AB BC CA", "12B 23C 13A")
    assert fill.graph == drawing("AB BCA CA", "12BA 23CA")
    assert fill.description == "Add A to 2, and carry it along 1 → 2 → 3"


def test_housing_many_factors_does_not_make_one_huge_cluster():
    letters = "ABCDEFGHIJKLMNOP"
    model = uniform_model(letters, **{f"f{i}": letters[i : i + 2] for i in range(15)})
    assert max(len(c.scope) for c in repair_all(model, drawing("AB")).clusters) <= 3
