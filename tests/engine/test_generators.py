"""The generated models against their definitions, and the readers on brute-force beliefs."""

import math
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from sepset import Factor, Likelihood, Model, SepsetError, Variable
from sepset.checks import check
from sepset.formats import native
from sepset.generators import (
    GENERATORS,
    denoising,
    hidden_markov,
    ising_grid,
    kalman_chain,
    map_colouring,
    parity_code,
    read_job,
    sudoku,
)
from tests import oracle
from tests.generated import brute_force, plain

HAMMING = "1110100\n0111010\n1011001"
HAMMING_ALIST = (
    "7 3\n3 4\n2 2 3 2 1 1 1\n4 4 4\n1 3\n1 2\n1 2 3\n2 3\n1\n2\n3\n1 2 3 5\n2 3 4 6\n1 3 4 7"
)


def flat(model):
    """Uniform beliefs, or a standard normal."""
    return lambda name: np.full(size, 1 / size) if (size := model.sizes[name]) else (0.0, 1.0)


@pytest.mark.parametrize("key", GENERATORS)
def test_each_form_gives_a_document_whose_job_survives_saving(key):
    document = native.loads(native.dumps(GENERATORS[key].generate()))
    assert read_job(document, flat(document.model)) is not None
    assert read_job(document, lambda name: None) is not None
    points = [*document.positions.variables.values(), *document.positions.factors.values()]
    nodes = len(document.model.variables) + len(document.model.factors)
    assert len(set(points)) == (0 if key == "map-colouring" else nodes)


@pytest.mark.parametrize("key", GENERATORS)
def test_readers_survive_edited_models_and_malformed_jobs(key):
    document = GENERATORS[key].generate()
    model, job = document.model, document.extras["job"]
    first = model.variables[0].name
    others = [factor for factor in model.factors if first not in factor.scope]
    for variables in (
        model.variables[1:],
        [Variable(first, list("pqrstuvw")), *model.variables[1:]],
    ):
        edited = replace(document, model=Model(variables, others))
        assert read_job(edited, flat(edited.model)) is None
    for junk in (None, True, -1, 1e99, "x", "²" * 16, [], [[]], [first, first], {"kind": []}):
        assert read_job(replace(document, extras={"job": junk}), flat(model)) is None
        for field in job.keys() - {"picture", "flips"}:
            broken = replace(document, extras={"job": {**job, field: junk}})
            assert read_job(broken, flat(model)) is None, (field, junk)


@pytest.mark.parametrize("key", GENERATORS)
def test_any_entry_gives_a_document_or_a_clear_error(key):
    refused = 0
    for field, entry in product(
        GENERATORS[key].fields,
        ["", "0", "-1", "1", "1e9", "1e308", "x", "[", "?", "1 2\n3", ",", "a=b"],
    ):
        try:
            GENERATORS[key].generate({field.name: entry})
        except SepsetError:
            refused += 1
    assert refused


def test_an_hmm_has_the_textbook_joint_and_shares_its_tables():
    start, move, emit = [0.2, 0.8], [[0.6, 0.4], [0.1, 0.9]], [[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]]
    model = hidden_markov(["2", None, "0"], move, emit, start).model
    for assignment, weight in oracle.weights(plain(model)):
        a, b, c, y = (int(assignment[name]) for name in ("X1", "X2", "X3", "Y2"))
        emitted = emit[a][2] * emit[b][y] * emit[c][0]
        assert weight == pytest.approx(start[a] * move[a][b] * move[b][c] * emitted)
    assert [factor.shared for factor in model.factors] == [None, "T", "T", "E", "E", "E"]
    assert model.factor("T2").values is model.factor("T3").values


def forward_backward(start, move, likelihoods):
    filtered, ahead = [], np.ones(len(start))
    for likelihood in likelihoods:
        belief = (filtered[-1] @ move if filtered else start) * likelihood
        filtered.append(belief / belief.sum())
    smoothed = []
    for belief, likelihood in zip(filtered[::-1], likelihoods[::-1], strict=True):
        smoothed.append(belief * ahead / (belief @ ahead))
        ahead = move @ (likelihood * ahead) / ahead.sum()
    return np.array(filtered), np.array(smoothed[::-1])


@pytest.mark.parametrize("steps", [1, 2, 5, 6, 7, 1000])
def test_curves_match_forward_backward_and_the_path_is_the_best(steps):
    chance = np.random.default_rng(steps)
    start, move, emit = (chance.dirichlet([0.6] * 3, size) for size in (None, 3, 3))
    seen = chance.choice([*"012?"], steps).tolist()
    likelihoods = [np.ones(3) if y == "?" else emit[:, int(y)] for y in seen]
    curves = read_job(hidden_markov(seen, move, emit, start), lambda name: None)
    filtered, smoothed = forward_backward(start, move, likelihoods)
    assert np.allclose([curves.filtered, curves.smoothed], [filtered, smoothed], 0, 1e-9)
    assert [y or "?" for y in curves.observed] == seen
    assert np.isnan(curves.current).all()

    def score(path):
        steps = [start[path[0]], *move[path[:-1], path[1:]]]
        return np.log([*steps, *(row[x] for row, x in zip(likelihoods, path, strict=True))]).sum()

    rivals = product(range(3), repeat=steps) if steps < 8 else [smoothed.argmax(axis=1)]
    assert score([*map(int, curves.path)]) >= max(score([*path]) for path in rivals) - 1e-9


def test_curves_follow_edits_while_the_model_is_still_a_chain():
    document = hidden_markov("0?1", [[0.6, 0.4], [0.4, 0.6]], [[1, 0], [0, 1]])

    def curves(variables=(), factors=(), **evidence):
        old = document.model
        new = Model([*old.variables, *variables], [*old.factors, *factors], old.evidence | evidence)
        return read_job(replace(document, model=new), lambda name: None)

    soft = curves([Variable("loose")], Y2=Likelihood((1, 3)))
    assert soft.smoothed[1] == pytest.approx([0.25, 0.75])
    impossible = curves(X3="0")
    assert (impossible.path, np.isnan(impossible.smoothed).all()) == (None, True)
    assert impossible.filtered[1] == pytest.approx([0.6, 0.4])
    assert curves(factors=[Factor("skip", ["X1", "X3"], [1, 2, 3, 4])]) is None
    assert curves(factors=[Factor("tie", ["Y1", "Y2"], [1, 2, 3, 4])]) is None


def test_a_kalman_chain_matches_the_filter_and_the_smoother():
    readings, gain, drift, process, noise = [1.0, None, 2.5, 2.0, None], 0.9, 0.3, 0.5, 1.5
    predicted, filtered = [(1.0, 4.0)], []
    for reading in readings:
        mean, variance = predicted[-1]
        if reading is not None:
            trust = variance / (variance + noise**2)
            mean, variance = mean + trust * (reading - mean), (1 - trust) * variance
        filtered.append((mean, variance))
        predicted.append((gain * mean + drift, gain**2 * variance + process**2))
    smoothed = filtered[-1:]
    for (mean, variance), guess in zip(filtered[-2::-1], predicted[-2:0:-1], strict=True):
        back, (shift, shrink) = variance * gain / guess[1], np.subtract(smoothed[0], guess)
        smoothed.insert(0, (mean + back * shift, variance + back**2 * shrink))
    document = kalman_chain(readings, process, noise, gain, drift, 1, 2)
    curves = read_job(document, lambda name: None)
    assert np.allclose([curves.filtered, curves.smoothed], [filtered, smoothed], 0, 1e-9)
    assert (curves.observed, curves.path) == (readings, None)
    pinned = read_job(replace(document, model=document.model.observe({"x2": 7.0})), lambda n: None)
    assert pinned.filtered[1].tolist() == pinned.smoothed[1].tolist() == [7, 0]
    assert pinned.filtered[0] == pytest.approx(filtered[0])


@pytest.mark.parametrize("states", [2, 3])
def test_a_grid_has_the_ising_or_potts_energy(states):
    model = ising_grid(2, 2, states, coupling=0.7, field=0.2).model
    for assignment, weight in oracle.weights(plain(model)):
        a, b, c, d = sites = [int(state) for state in assignment.values()]
        agreeing = (a == b) + (c == d) + (a == c) + (b == d)
        last = sites.count(states - 1)
        counts = (2 * agreeing - 4, 2 * last - 4) if states == 2 else (agreeing, last)
        assert math.log(weight) == pytest.approx(0.7 * counts[0] + 0.2 * counts[1])


@pytest.mark.parametrize(
    "picture", ["###\n#.#\n###", "255, 255, 255\r\n255, 30, 255\r\n255 255 255"]
)
def test_denoising_fills_a_hole(picture):
    document = denoising(picture)
    image = read_job(document, brute_force(document.model).get)
    assert image.picture == [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
    assert image.likeliest == [[1, 1, 1]] * 3
    assert 0.5 < image.shades[1, 1] < image.shades[0, 1] < 1


@pytest.mark.parametrize(
    "checks",
    [
        HAMMING,
        HAMMING_ALIST,
        "H = [1 1 1 0 1 0 0; 0 1 1 1 0 1 0; 1 0 1 1 0 0 1]",
        "1,1,1,0,1,0,0\r\n0,1,1,1,0,1,0\r\n1,0,1,1,0,0,1\r\n",
        str(np.array([list(row) for row in HAMMING.split()], dtype=float)),
        [[int(bit) for bit in row] for row in HAMMING.split()],
    ],
)
def test_every_spelling_of_a_code_gives_the_shared_hamming_model(checks):
    factors = parity_code(checks, "110 0101").model.factors
    made = [{"name": f.name, "scope": [*f.scope], "values": [*f.values.flat]} for f in factors]
    assert made == oracle.case("hamming")["factors"]


def test_a_code_is_read_as_bits_ratios_and_checks():
    document = parity_code(HAMMING, "110010?")
    channel = {f.scope[0]: f.values for f in document.model.factors if len(f.scope) == 1}
    before = read_job(document, channel.get)
    assert (before.bits, before.failed) == ("110010?", ("check1", "check2"))
    assert (before.undecided, before.is_codeword) == (("check3",), False)
    assert before.ratios == pytest.approx(math.log(9) * np.array([-1, -1, 1, 1, -1, 1, 0]))
    erased = parity_code(HAMMING, "?000?01", noise=0)
    after = read_job(erased, brute_force(erased.model).get)
    assert (after.received, after.bits, after.is_codeword) == ("?000?01", "1000101", True)
    assert after.ratios[:2].tolist() == [-math.inf, math.inf]


def test_the_gaussian_channel_weighs_each_bit_by_its_density():
    zero, one = parity_code("11", "0.3, −1", "Gaussian", 0.8).model.factor("channel1").values
    assert zero / one == pytest.approx(math.exp(-(0.7**2) / 1.28) / math.exp(-(1.3**2) / 1.28))


@pytest.mark.parametrize("borders", ["a b c\nb c", "a: b, c; b: c, a", {"a": [*"bc"], "c": "b"}])
def test_a_triangle_has_six_colourings(borders):
    model = map_colouring(borders).model
    assert sum(weight for _, weight in oracle.weights(plain(model))) == 6


def test_a_colouring_reports_ties_and_clashes():
    document = map_colouring("New York: Ohio, Maine", ["red", "blue"])
    beliefs = {"New York": [0.9, 0.1], "Ohio": [0.6, 0.4], "Maine": [0.5, 0.5]}
    colouring = read_job(document, beliefs.get)
    assert colouring.chosen == {"New York": "red", "Ohio": "red", "Maine": None}
    assert colouring.clashes == [("New York", "Ohio")]


@pytest.mark.parametrize(
    "puzzle",
    [
        "1000002003000004",
        "1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . 4",
        "1\t\t\t\r\n\t\t2\t\r\n\t3\t\t\r\n\t\t\t4\r\n",
        "1---\n--2-\n-3--\n---4",
        "[[1, 0, 0, 0],\n [0, 0, 2, 0],\n [0, 3, 0, 0],\n [0, 0, 0, 4]]",
    ],
)
def test_spellings_of_a_sudoku(puzzle):
    assert sudoku(puzzle).extras["job"]["puzzle"] == "1.....2..3.....4"


def test_sudoku_models_allow_exactly_the_valid_boards():
    boards = {"".join(board) for board in all_boards()}
    assert len(boards) == 288
    chance = random.Random(0)
    for board in chance.sample(sorted(boards), 12):
        blanks = chance.sample(range(16), chance.randint(0, 10))
        puzzle = "".join("." if cell in blanks else digit for cell, digit in enumerate(board))
        model = sudoku(puzzle).model
        found = {
            puzzle.replace(".", "{}").format(*assignment.values())
            for assignment, weight in oracle.weights(plain(model))
            if weight
        }
        fitting = {b for b in boards if all(p in (".", d) for p, d in zip(puzzle, b, strict=True))}
        assert found == fitting
        assert check(model, model.graph("LTRIP")) == []


def all_boards():
    places = [(cell // 4, cell % 4, cell // 8 * 2 + cell % 4 // 2) for cell in range(16)]
    boards = [""]
    for place in places:
        peers = [n for n, other in enumerate(places) if any(map(int.__eq__, place, other))]
        boards = [b + d for b in boards for d in "1234" if all(b[n : n + 1] != d for n in peers)]
    return boards


def test_a_board_is_solved_only_if_it_obeys_the_rules():
    document = sudoku("..34 3412 2143 4321")
    assert read_job(document, brute_force(document.model).get).status(False) == "solved"
    document = sudoku("..34 3412 ..43 4321")
    board = read_job(document, brute_force(document.model).get)
    assert (board.status(False), board.status(True)) == ("open", "stalled")
    assert board.squares[0].candidates == {1: 0.5, 2: 0.5}
    assert read_job(document, lambda name: [1, 0]).status(True) == "stalled"
    assert read_job(document, lambda name: [0, 0]).status(True) == "contradiction"


@pytest.mark.parametrize(
    ("key", "entries", "reason"),
    [
        ("sudoku", {"puzzle": "123" + "." * 77}, "this has 80"),
        ("sudoku", {"puzzle": "5" + "." * 15}, "up to 4.*not '5'"),
        ("sudoku", {"puzzle": "1....1.........."}, "more than one 1 in box 1"),
        ("sudoku", {"puzzle": "123. ...4 .... ...."}, "no digit fits r1c4"),
        ("hidden-markov", {"observations": "yes maybe"}, "Observation 2 is 'maybe'"),
        (
            "hidden-markov",
            {"emission": ".9 .2\n.1 .8"},
            "Row 1 of the emission table adds up to 1.1",
        ),
        ("hidden-markov", {"states": "a b c"}, "has 2 rows, but needs 3"),
        ("markov-chain", {"steps": "2.5"}, "Steps: '2.5' is not a whole number"),
        ("ising-grid", {"rows": "1e6"}, "The limit is 50,000"),
        ("denoising", {"picture": "##.\n#."}, "rows of one length"),
        ("code", {"received": "110"}, "7 bits, but the received word has 3"),
        ("code", {"checks": "1 1 0\n1 2 1"}, "0s and 1s"),
        ("kalman-chain", {"measurements": "1,5\n2,5"}, "decimal commas or separators"),
        ("map-colouring", {"borders": "a: a"}, "border on itself"),
    ],
)
def test_refusals_name_the_cause(key, entries, reason):
    with pytest.raises(SepsetError, match=reason):
        GENERATORS[key].generate(entries)


def test_regions_that_are_meant_to_agree_do_not_clash():
    document = map_colouring("a: b; b: c", ["red", "green"])
    agreeing = Factor("same", "ab", [1, 0, 0, 1])
    model = replace(document.model, factors=(agreeing, document.model.factors[1]))
    assert read_job(replace(document, model=model), lambda _: [1, 0]).clashes == [("b", "c")]
