"""The questions of `sepset solve`, on a loop whose sixteen weights are known."""

import csv
import json
import math

import pytest

from tests import oracle
from tests.editor.test_command_line import GAUSSIAN, saved, sepset

__all__ = ["saved", "sepset"]

LOOP = oracle.CASES / "misconception.sepset.json"
WEIGHTS = [(states, int(weight)) for states, weight in oracle.weights(oracle.case("misconception"))]
Z = sum(weight for _, weight in WEIGHTS)


def weight_of(**states):
    return sum(weight for every, weight in WEIGHTS if states.items() <= every.items())


@pytest.fixture
def answer(sepset):
    def ask(*words, file=LOOP, status=0):
        found, out, err = sepset("solve", file, "--json", *words)
        assert found == status, err
        return json.loads(out)

    return ask


def test_a_joint_is_flat_in_the_order_asked(answer, sepset):
    found = answer("--joint", "C, A")
    expected = [weight_of(C=c, A=a) / Z for c in "01" for a in "01"]
    assert found["joint"] == {"scope": ["C", "A"], "values": pytest.approx(expected)}
    assert found["status"] == "exact" and len(found["marginals"]) == 4
    printed = sepset("solve", LOOP, "--joint", "C,A")[1]
    assert all(f"{p:.6f}" in printed for p in expected) and printed.endswith("Exact.\n")


def test_the_top_assignments_come_best_first(answer, sepset):
    best = sorted(WEIGHTS, key=lambda pair: -pair[1])[:3]
    top = answer("--top", 3)["top"]
    assert [10 ** one["log10_map"] for one in top] == pytest.approx([w for _, w in best])
    assert top[0]["map"] == best[0][0]
    printed = sepset("solve", LOOP, "--top", 20)[1]
    assert f"{best[0][1] / Z:.6g}" in printed and "No other assignment is possible." in printed


def test_max_over_sums_the_rest_out(answer):
    weight, a, b = max((weight_of(A=a, B=b), a, b) for a in "01" for b in "01")
    for more in (), ("--max",), ("--top", 2), ("--eliminate", "min-fill"):
        found = answer("--max-over", "B,A", *more)
        assert found["map"] == {"B": b, "A": a}
        assert found["log10_map"] == pytest.approx(math.log10(weight))


def test_samples_are_a_seeded_case_file(sepset, answer):
    words = "--samples", 3000, "-e", "B=1", "--seed", 4
    status, out, _ = sepset("solve", LOOP, *words)
    rows = list(csv.DictReader(out.splitlines()))
    assert status == 0 and len(rows) == 3000 and {row["B"] for row in rows} == {"1"}
    share = sum(row["C"] == "1" for row in rows) / 3000
    assert share == pytest.approx(weight_of(B="1", C="1") / weight_of(B="1"), abs=0.02)
    assert answer(*words)["samples"]["A"] == [row["A"] for row in rows]


def test_information_and_sensitivity(answer, sepset):
    words = "--information", "A", "--sensitivity", "A=1"
    found, p = answer(*words), weight_of(A="1") / Z
    cells = [(weight_of(A=a, D=d), weight_of(A=a), weight_of(D=d)) for a in "01" for d in "01"]
    bits = sum(both / Z * math.log2(both * Z / (one * other)) for both, one, other in cells)
    assert found["information"]["bits"]["D"] == pytest.approx(bits)
    assert found["sensitivity"]["probability"] == pytest.approx(p)
    entry = found["sensitivity"]["entries"][0]
    both = weight_of(**entry["states"] | {"A": "1"}) * (entry["states"].get("A", "1") == "1")
    assert entry["effect"] == pytest.approx((both - p * weight_of(**entry["states"])) / Z)
    printed = sepset("solve", LOOP, *words)[1]
    assert f"{bits:.6f}" in printed and f"{entry['effect']:+.3g}" in printed


def test_a_gaussian_joint_is_its_moments(answer, saved, sepset):
    found = answer("--joint", "y,x", file=saved(**GAUSSIAN))["joint"]
    assert found["covariance"] == [pytest.approx([2, 1]), pytest.approx([1, 1])]
    assert "Density" in sepset("solve", saved(**GAUSSIAN), "--max-over", "y")[1]


def test_a_loopy_graph_labels_its_own_joints_and_refuses_the_rest(answer, sepset):
    assert answer("--graph", "bethe", "--joint", "A,B")["status"] == "converged"
    assert "Approximate" in sepset("solve", LOOP, "--graph", "bethe", "--joint", "A,B")[1]
    for words in ("--joint", "A,C"), ("--top", 2), ("--max-over", "A"), ("--samples", 1):
        status, out, err = sepset("solve", LOOP, "--graph", "bethe", *words)
        assert (status, out) == (2, "") and "leave the graph to the default" in err


@pytest.mark.parametrize(
    ("flag", "value", "key"),
    [("--joint", "A", "joint"), ("--top", 2, "top"), ("--max-over", "A", "map")],
)
def test_impossible_evidence_is_a_contradiction(answer, sepset, saved, flag, value, key):
    never = {"name": "f", "scope": ["A"], "values": [0, 1]}
    file = saved(variables=[{"name": "A", "states": ["0", "1"]}], factors=[never])
    found = answer(flag, value, "-e", "A=0", file=file, status=1)
    assert (found["status"], found[key]) == ("contradiction", None)
    status, out, _ = sepset("solve", file, flag, value, "-e", "A=0")
    assert status == 1 and out.startswith("Contradiction")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--joint", "A,E"], "no variable 'E'"),
        (["--joint", ""], "at least one"),
        (["--top", "0"], "at least 1"),
        (["--samples", "3", "--top", "2"], "CSV"),
        (["--top", "2", "--cases", "none.csv"], "--cases"),
    ],
)
def test_a_bad_question_names_its_fault(sepset, words, cause):
    status, _, err = sepset("solve", LOOP, *words)
    assert status == 2 and cause in err
