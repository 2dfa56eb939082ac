"""Real codes and hard puzzles: checks of any width, units of any size, and curves of errors."""

import itertools
import math
import runpy

import numpy as np
import pytest

import sepset
from sepset import (
    Factor,
    LimitError,
    Model,
    ModelError,
    ParityFactor,
    SparseFactor,
    Variable,
    formats,
)
from sepset.generators import (
    frame_error_curves,
    measuring_frame_errors,
    parity_code,
    read_job,
    sudoku,
)
from sepset.passing.plan import RunPlan
from sepset.templates import TEMPLATES


def hamming(checks):
    """The matrix whose columns are every word of so many bits, but for zero."""
    return np.arange(1, 2**checks) >> np.arange(checks)[:, None] & 1


def test_an_alist_of_any_degree_opens():
    members = " ".join(map(str, range(1, 501)))
    text = f"500 1 1 500 {'1 ' * 500} 500 {'1 ' * 500} {members}"
    model = formats.read(text.encode(), "wide.alist").model
    assert sepset.solve(model).log10_z == pytest.approx(499 * math.log10(2))


def test_erasures_are_filled_in_through_checks_of_64_bits():
    word = "1?1" + "0" * 60 + "?" + "0" * 63
    code = parity_code(hamming(7), word, noise=0)
    decoding = read_job(code, sepset.solve(code.model, "bethe").marginals.get)
    assert (decoding.bits, decoding.is_codeword) == ("111" + "0" * 124, True)


@pytest.mark.parametrize(
    ("key", "keeps"),
    [
        ("all-different", lambda row: len(set(row)) == 4),
        ("equality", lambda row: len(set(row)) == 1),
    ],
)
def test_a_strict_rule_is_made_as_its_rows(key, keeps):
    scope = [
        Variable(n, states) for n, states in enumerate([[*"1234"], [*"421"], [*"1245"], [*"124"]])
    ]
    factor = TEMPLATES[key].make("f", scope)
    assert isinstance(factor, SparseFactor)
    rows = [tuple(v.states[at] for v, at in zip(scope, row, strict=True)) for row in factor.rows]
    assert rows == list(filter(keeps, itertools.product(*[v.states for v in scope])))
    assert isinstance(TEMPLATES[key].make("f", scope[:2]), Factor)


def test_all_different_past_its_limit_is_refused():
    with pytest.raises(LimitError, match="pairs"):
        TEMPLATES["all-different"].make("f", [Variable(n, 200) for n in range(9)])


def test_a_deterministic_node_is_read_as_its_rows():
    states = "".join(f'<state id="s{n}"/>' for n in range(9))
    parent = f'<cpt id="A">{states}<probabilities>{"0.125 " * 8}0</probabilities></cpt>'
    results = " ".join(f"s{(n + 1) % 9}" for n in range(9))
    child = f"{states}<parents>A</parents><resultingstates>{results}</resultingstates>"
    text = f'<smile><nodes>{parent}<deterministic id="B">{child}</deterministic></nodes></smile>'
    model = formats.read(text.encode(), "next.xdsl").model
    assert model.factors[1].rows.tolist() == [[n, (n + 1) % 9] for n in range(9)]
    assert formats.unnormalised_tables(model) == []


def test_a_sparse_conditional_table_that_lacks_a_row_is_pointed_out():
    table = SparseFactor("p", "AB", [[0, 1], [2, 0]], child="B")
    [sentence] = formats.unnormalised_tables(Model([Variable("A", 3), Variable("B")], [table]))
    assert "sums to 0 where A = 1" in sentence


def test_a_puzzle_of_17_clues_is_solved_by_passing_messages():
    clues = "000000010400000000020000000000050407008000300001090000300400200050100000000806000"
    puzzle = sudoku(clues)
    board = read_job(puzzle, sepset.solve(puzzle.model, "LTRIP", reduction="max").marginals.get)
    assert board.status(finished=True) == "solved"


@pytest.mark.parametrize("extension", ["uai", "fg", "bif", "net", "xmlbif", "py", "json"])
def test_each_format_holds_the_new_kinds_or_says_why_not(extension, tmp_path):
    path = tmp_path / f"model.{extension}"

    def read_back(model):
        sepset.save(model, path)
        return runpy.run_path(str(path))["model"] if extension == "py" else sepset.load(path)

    copy = SparseFactor("p(B|A)", "AB", [[0, 0], [1, 1]], child="B")
    factors = [
        Factor("p(A)", "A", [0.25, 0.75], child="A"),
        copy,
        ParityFactor("xor", "BC", [0, 1]),
    ]
    marginals = sepset.solve(read_back(Model(map(Variable, "ABC"), factors))).marginals
    assert [*marginals.values()][2] == pytest.approx([0.75, 0.25])
    wide = Model(map(Variable, range(30)), [ParityFactor("c", range(30))])
    if extension in ("py", "json"):
        assert read_back(wide).factors[0].has_numbers_of(wide.factors[0])
    else:
        with pytest.raises(LimitError, match=r"'c'.*holds only dense tables"):
            read_back(wide)


@pytest.mark.parametrize(
    ("channel", "noise", "expected"),
    [
        (
            "binary symmetric",
            0.3,
            sum(math.comb(4, k) * 0.3**k * 0.7 ** (4 - k) for k in (2, 3, 4)),
        ),
        ("Gaussian", 2, math.erfc(1 / math.sqrt(2)) / 2),
    ],
)
def test_the_error_rate_of_a_repetition_code_is_that_of_theory(channel, noise, expected):
    code = parity_code("1100\n0110\n0011").model
    curves = frame_error_curves(code, [noise], channel, words=2000, enough_errors=2000)
    for curve in curves:
        assert curve.points[0].words == 2000
        assert curve.points[0].rate == pytest.approx(expected, abs=0.035)


def test_a_curve_grows_in_slices_and_leaves_a_noise_that_has_enough_errors():
    code = parity_code(hamming(3)).model
    work = list(measuring_frame_errors(code, [0.01, 0.4], words=500, enough_errors=20))
    assert {0, 16, 80} <= {curves[0].points[0].words for curves in work}
    bethe, ltrip = frame_error_curves(code, [0.01, 0.4], words=500, enough_errors=20)
    assert [point.words for point in bethe.points] == [500, 80]
    assert [point.words for point in ltrip.points] == [500, 80]


def test_a_graph_that_is_too_large_spoils_no_other_curve():
    bethe, ltrip = frame_error_curves(parity_code(hamming(7)).model, [0], words=5)
    assert (bethe.points[0][1:], bethe.refusal) == ((5, 0), None)
    assert not ltrip.points
    assert "memory" in ltrip.refusal


def test_only_a_linear_code_has_a_curve():
    with pytest.raises(ModelError, match="'c' is not a strict check"):
        frame_error_curves(Model(map(Variable, "AB"), [ParityFactor("c", "AB", [0, 1])]), [0.1])


@pytest.mark.parametrize("schedule", ["flooding", "sequential"])
def test_words_that_wait_their_turn_decode_as_they_would_alone(schedule, monkeypatch):
    monkeypatch.setattr(RunPlan, "_abreast", 4)
    rng, checks = np.random.default_rng(1), parity_code(hamming(4)).model.factors[:4]
    model = Model([Variable(f"b{n + 1}") for n in range(15)], checks)
    ones = rng.beta(0.4, 1.5, (15, 45))
    ones[:, 4:12], ones[:, 20], ones[0, 20] = 0.01, 0, 1
    rows = dict(zip(model.sizes, np.stack([1 - ones, ones], -1), strict=True))
    solver = sepset.Solver(model, "bethe", stop="feasible", schedule=schedule, max_sweeps=4)
    answers = solver.solve_many(rows)
    assert {"feasible", "not-converged", "contradiction"} <= set(answers.status)
    for word in set(range(45)) - {20}:
        alone = solver.solve({name: sepset.Likelihood(r[word]) for name, r in rows.items()})
        assert (answers.status[word], answers.sweeps[word]) == (alone.status, alone.sweeps)
        assert answers.marginals["b7"][word] == pytest.approx(alone.marginals["b7"])
        assert answers.log10_z[word] == pytest.approx(alone.log10_z)
