"""Every number and claim in the examples' notes, against references that share no engine code."""

import re
import subprocess
import sys
from collections import deque
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from sepset import Edge, Model, Options, solve
from sepset.builders import bethe
from sepset.checks import check, is_forest
from sepset.examples import EXAMPLES
from sepset.formats import native
from sepset.generators import denoising, marginal, read_job
from sepset.templates import TEMPLATES
from sepset.text import markup
from sepset.trace import Trace
from sepset_editor.layout import complete, sizes
from tests import oracle
from tests.generated import brute_force, dense_gaussian, flood, flood_gaussian, plain


@cache
def example(key):
    document = EXAMPLES[key].build()
    return replace(document, notes=markup.plain(document.notes))


def exact(model, variable, state, **evidence):
    return brute_force(model.observe(evidence))[variable][model.variable(variable).index(state)]


def settled(model, tab=None, sweeps=60, **options):
    """Each variable's belief, at its first cluster, after flooding a graph or the factor graph."""
    graph = model.graph(tab) if tab else bethe(model)
    (belief,) = deque(flood(model, graph, sweeps, **options), maxlen=1)
    return lambda name, at=None: belief(at or graph.clusters[graph.holders[name][0]].name, name)


def assert_figures(key, *figures):
    """The notes' decimals are exactly these figures, in order, each rounded as it is written."""
    written = re.findall(r"\d+\.\d+", example(key).notes)
    assert len(written) == len(figures)
    rounded = [f"{x:.{len(w.split('.')[1])}f}" for w, x in zip(written, figures, strict=True)]
    assert written == rounded


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_is_laid_out_and_survives_saving(key):
    document = example(key)
    assert complete(document) is document
    assert (document.name, len(document.notes) > 100) == (EXAMPLES[key].title, True)
    again = native.loads(native.dumps(document))
    assert (again.extras, plain_names(again.model)) == (
        document.extras,
        plain_names(document.model),
    )
    broken = [graph.name for graph in document.model.graphs if check(document.model, graph)]
    assert broken == (["no-path", "two-paths"] if key == "five-clusters" else [])


@pytest.mark.parametrize("key", EXAMPLES)
def test_nothing_overlaps_in_an_example(key):
    """Nodes with their names and beliefs, and sepsets, as (x, y, width, height) about a centre."""
    model, at = example(key).model, example(key).positions
    drawn = []
    for variable in model.variables:
        (x, y), height = at.variables[variable.name], sizes.belief_height(variable)
        below = y + sizes.VARIABLE_DIAMETER / 2 + sizes.BELIEF_GAP + height / 2
        drawn += [(x, y, *sizes.variable_size(variable)), (x, below, sizes.BELIEF_WIDTH, height)]
    for name, (x, y) in at.factors.items():
        side, tall = sizes.FACTOR_SIDE, sizes.FACTOR_NAME_HEIGHT
        label = (x, y - (side + tall) / 2, sizes.text_width(name, sizes.FACTOR_FONT), tall)
        drawn += [(x, y, side, side), label]
    drawings = [drawn]
    for graph in model.graphs:
        points = at.clusters[graph.name]
        middles = [np.mean([points[end] for end in e.between], axis=0) for e in graph.edges]
        drawings.append(
            [(*points[cluster.name], *sizes.cluster_size(cluster)) for cluster in graph.clusters]
            + [
                (*m, *sizes.sepset_size(e.sepset))
                for m, e in zip(middles, graph.edges, strict=True)
            ]
        )
    for boxes in drawings:
        for one, other in combinations(np.array(boxes), 2):
            assert (abs(one - other)[:2] + 1e-9 >= (one + other)[2:] / 2).any(), (one, other)


def opened(key, tab=None, **changes):
    """The run that the example opens with, or on another tab; "" is the factor graph."""
    model, view = example(key).model, example(key).extras["view"]
    tab = view.get("tab") if tab is None else tab
    return model, model.graph(tab) if tab else bethe(model), view.get("run", {}) | changes


def run(key, tab=None, **changes):
    model, graph, options = opened(key, tab, **changes)
    return solve(model, graph, **options)


def traced(key):
    model, graph, options = opened(key)
    return Trace(model, graph, Options(**options))


@pytest.mark.parametrize("key", [key for key in EXAMPLES if key != "frustrated-grid"])
def test_the_run_that_an_example_opens_with_ends_where_the_reference_does(key):
    model, graph, options = opened(key)
    result = run(key)
    assert result.status == ("exact" if is_forest(graph) else "converged")
    found = [result.marginals[name] for name in model.sizes]
    if model.variables[0].continuous:
        assert np.allclose(np.transpose(found), flood_gaussian(model, 300), 0, 1e-6)
        return
    tab, reduce = (
        example(key).extras["view"].get("tab"),
        getattr(np, options.get("reduction", "sum")),
    )
    sweeps = {"misconception": 500, "feedback": 300, "hamming": 150, "map-colouring": 150}
    beliefs = settled(model, tab, sweeps.get(key, 40), reduce=reduce)
    assert np.allclose(np.hstack(found), np.hstack([*map(beliefs, model.sizes)]), 0, 1e-4)


def plain_names(model):
    return model.variables, [(f.name, f.scope, f.recipe) for f in model.factors], model.graphs


def test_the_first_visit_loads_no_more_than_it_needs():
    script = (
        "import sys; from sepset.examples import EXAMPLES;"
        "EXAMPLES['start-here'].build(); print(*sys.modules)"
    )
    roots = [str(oracle.CASES.parents[1] / root) for root in ("engine", "editor")]
    command = [sys.executable, "-c", f"import sys; sys.path[:0] = {roots}; {script}"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"networkx", "sepset.generators"} & {*loaded}


@pytest.mark.parametrize("key", ["three-factors", "five-clusters", "misconception", "hamming"])
def test_examples_that_are_also_shared_cases(key):
    case, model = (
        native.loads((oracle.CASES / f"{key}.sepset.json").read_text("utf-8")),
        example(key).model,
    )
    assert plain(model) == plain(case.model)
    for graph in case.model.graphs:
        if graph.name != "missing-family":
            assert model.graph(graph.name).clusters == graph.clusters
            assert {*model.graph(graph.name).edges} == {*graph.edges}


def test_start_here():
    model = example("start-here").model
    wet, cut = model.observe({"Grass": "wet"}), (0.1 + 0.9) / 2
    rain, many = exact(wet, "Rain", "yes"), exact(wet, "Umbrellas", "many")
    tree = model.graph("Clusters")
    ring = replace(tree, edges=(*tree.edges, Edge(("2", "3"), ("Rain",))))
    looped = settled(replace(wet, graphs=(ring,)), "Clusters")("Rain")[1]
    assert_figures("start-here", exact(model, "Rain", "yes"), rain, many, cut, many, looped, rain)
    assert f"{2 * len(bethe(model).edges)} messages" in example("start-here").notes


def test_three_factors():
    model = example("three-factors").model
    assert is_forest(bethe(model))
    assert f"{2 * len(bethe(model).edges)} messages" in example("three-factors").notes
    assert_figures("three-factors", exact(model, "x1", "1"), exact(model, "x1", "1", x5="1"))


def test_markov_chain():
    model = example("markov-chain").model
    days = [exact(model, f"Day{day}", "rain") for day in range(2, 6)]
    assert_figures("markov-chain", *days, exact(model, "Day4", "rain", Day5="rain"))
    trace = traced("markov-chain")
    assert trace.seek(99) == 18
    assert np.allclose([trace.message(n).probabilities for n in range(10, 19)], 0.5)
    assert np.linalg.matrix_power(model.factor("T2").values, 99)[1, 0] == pytest.approx(1 / 6)


def test_five_clusters():
    model = example("five-clusters").model
    legal = [settled(model, tab)("B")[1] for tab in ("legal", "joint-sepset", "Bethe")]
    broken = [settled(model, "no-path")("B", at="4")[1], settled(model, "two-paths")("B")[1]]
    assert_figures("five-clusters", exact(model, "B", "1"), *legal, *broken)


def test_feedback():
    model = example("feedback").model
    assert_figures("feedback", exact(model, "X", "1"), settled(model, "separate", 300)("X")[1])
    assert settled(model, "together")("X")[1] == pytest.approx(0.6)


def test_misconception():
    model = example("misconception").model
    assert_figures("misconception", settled(model, "loop", 500)("A")[1], exact(model, "A", "1"))
    assert abs(settled(model, "loop", 30)("A")[1] - 0.434) > 0.01
    assert settled(model, "clique-tree", 1)("A") == pytest.approx(brute_force(model)["A"])


def test_asia():
    model = example("asia").model
    findings = [{}, {"xray": "yes"}, {"xray": "yes", "asia": "yes"}]
    assert_figures("asia", *(exact(model, "lung", "yes", **seen) for seen in findings))
    assert exact(model, "dysp", "yes") == pytest.approx(0.4359706)
    assert (is_forest(bethe(model)), is_forest(model.graph("Junction tree"))) == (False, True)


def test_student():
    model = example("student").model
    findings = [{}, {"Grade": "C"}, {"Grade": "C", "Difficulty": "hard"}]
    bright = [exact(model, "Intelligence", "high", **seen) for seen in findings]
    assert_figures("student", exact(model, "Letter", "strong"), *bright)
    assert exact(model, "Intelligence", "high", Difficulty="hard") == pytest.approx(bright[0])
    assert is_forest(bethe(model))


def test_umbrella():
    model = example("umbrella").model
    seen = list(model.evidence.items())
    so_far = [replace(model, evidence=dict(seen[:day])) for day in (1, 2, 3)]
    filtered = [exact(known, f"Sky{day}", "rain") for day, known in enumerate(so_far, 1)]
    assert np.round(filtered, 3).tolist() == [0.818, 0.883, 0.191]
    assert_figures("umbrella", *filtered, exact(model, "Sky2", "rain"))
    best, _ = max(oracle.weights(plain(model)), key=lambda pair: pair[1])
    assert [best[f"Sky{day}"] for day in (1, 2, 3)] == ["rain", "rain", "dry"]
    trace = traced("umbrella")
    trace.seek(len(trace.graph.edges))
    halfway = read_job(example("umbrella"), lambda name: marginal(trace.belief(name)))
    assert halfway.current[:, 0] == pytest.approx(filtered)
    assert halfway.filtered[:, 0] == pytest.approx(filtered)
    assert halfway.path == ["rain", "rain", "dry"]


def test_hamming():
    document = example("hamming")
    before = read_job(document, settled(document.model, sweeps=1))
    assert (before.bits, before.failed) == ("1100101", ("check1", "check2"))
    beliefs = settled(document.model, sweeps=150)
    after = read_job(document, beliefs)
    assert (after.received, after.bits, after.is_codeword) == ("1100101", "1000101", True)
    assert_figures("hamming", beliefs("b2")[1], exact(document.model, "b2", "1"))
    one, two, three = ({*factor.scope} for factor in document.model.factors[:3])
    assert one & two - three == {"b2"}


def test_ldpc():
    document = example("ldpc")
    decoding = read_job(document, settled(document.model, sweeps=30))
    assert [n for n, bit in enumerate(decoding.received, 1) if bit == "1"] == [2, 8, 11, 19]
    assert (decoding.bits, decoding.is_codeword) == ("0" * 20, True)
    checks = [factor.scope for factor in document.model.factors if len(factor.scope) > 1]
    matrix = np.array([[bit in check for bit in document.model.sizes] for check in checks], int)
    shared = matrix.T @ matrix
    assert ({*shared.diagonal()}, np.triu(shared, 1).max()) == ({3}, 1)


def test_denoising():
    letter = np.zeros((10, 10), int)
    letter[1:4, 1:9] = letter[1:9, 3:7] = 1
    document = example("denoising")
    image = read_job(document, settled(document.model, sweeps=30))
    assert (np.sum(letter != image.picture), image.likeliest) == (7, letter.tolist())
    weak = denoising([[".#"[pixel] for pixel in row] for row in image.picture], coupling=0.1)
    assert read_job(weak, settled(weak.model, sweeps=12)).likeliest == image.picture
    assert_figures("denoising", 0.1)


def test_frustrated_grid():
    model = example("frustrated-grid").model

    def swing(damping):
        sweeps = enumerate(flood(model, bethe(model), 150, damping))
        return np.ptp([belief("x2_2", "x2_2")[1] for sweep, belief in sweeps if sweep > 120])

    assert swing(0) > 0.5
    assert swing(0.5) < 1e-5
    assert run("frustrated-grid").verdict.trend == "oscillating"
    assert run("frustrated-grid", damping=0.5).status == "converged"
    assert_figures("frustrated-grid", 0.5)
    spins = dict(zip(model.sizes, np.indices([2] * 16).reshape(16, -1), strict=True))
    tables = [(f, f.values[tuple(spins[name] for name in f.scope)]) for f in model.factors]
    assert not np.all([cells > 1 for f, cells in tables if len(f.scope) == 2], axis=0).any()
    weights = np.prod([cells for _, cells in tables], axis=0)
    beliefs = settled(model, sweeps=120, damping=0.5)
    assert max(abs(beliefs(n)[1] - weights @ s / weights.sum()) for n, s in spins.items()) > 0.05


def test_map_colouring():
    model = example("map-colouring").model
    assert_figures("map-colouring", settled(model, sweeps=150)("Q")[0])
    assert exact(model, "Q", "red") == settled(model, "triangles")("Q")[0] == 1
    beliefs = settled(model.observe({"NT": "green"}))
    assert [name for name in model.sizes if beliefs(name).max() < 1] == ["T"]


def test_small_sudoku():
    document = example("sudoku-4")
    board = read_job(document, settled(document.model, sweeps=12, reduce=np.max))
    assert (board.status(True), len(document.model.variables)) == ("solved", 12)


def test_large_sudoku():
    """Max-product only removes digits that no solution has, so solving it proves uniqueness."""
    document = example("sudoku-9")
    model = document.model
    stalled = read_job(document, settled(model, sweeps=30, reduce=np.max))
    undecided = sum(len(square.candidates) > 1 for square in stalled.squares)
    assert f"{undecided} of its {len(model.variables)} empty cells" in document.notes
    assert (len(model.factors), max(len(e.sepset) for e in model.graph("LTRIP").edges)) == (27, 3)
    board = read_job(document, settled(model, "LTRIP", 22, reduce=np.max))
    digits = np.reshape([square.digit for square in board.squares], (9, 9))
    boxes = digits.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
    assert (np.sort([digits, digits.T, boxes]) == np.arange(1, 10)).all()
    assert (stalled.status(True), board.status(True)) == ("stalled", "solved")
    for tab, reference in (("", stalled), ("LTRIP", board)):
        found = read_job(document, run("sudoku-9", tab).marginals.get)
        assert [[*s.candidates] for s in found.squares] == [
            [*s.candidates] for s in reference.squares
        ]


def test_kalman():
    model = example("kalman").model
    early = [f for f in model.factors if not {"x6", "x7", "x8"} & {*f.scope}]
    (*_, filtered), (*_, spread) = dense_gaussian(Model(model.variables[:5], early))
    means, variances = dense_gaussian(model)
    assert_figures("kalman", filtered, spread**0.5, means[4], variances[4] ** 0.5)
    moved = TEMPLATES["measurement"].make("y8", model.variables[-1:], {"value": 9})
    new_means, new_variances = dense_gaussian(Model(model.variables, [*model.factors[:-1], moved]))
    assert ((new_means > means).all(), (new_variances == variances).all()) == (True, True)


def test_gaussian_grid():
    model = example("gaussian-grid").model
    means, variances = dense_gaussian(model)
    loopy_means, loopy_variances = flood_gaussian(model, sweeps=300)
    assert loopy_means == pytest.approx(means)
    assert (loopy_variances < variances).all()
    assert_figures("gaussian-grid", means[5], loopy_variances[5] ** 0.5, variances[5] ** 0.5)


def test_the_chain_s_messages_multiply_to_its_marginal():
    model = example("four-variable-chain").model
    fa, fb, fc, fd = (np.reshape(f["values"], (2, -1)) for f in plain(model)["factors"])
    left, far = fa.ravel() @ fb, fd.sum(axis=1)
    numbers = [*left, *far, *fc @ far, *left * (fc @ far), left @ fc @ far]
    written = re.findall(r"(?<=\()\d+|\d+(?=\))|(?<=Z = )\d+", example("four-variable-chain").notes)
    assert list(map(int, written[:-1])) == numbers
    assert_figures("four-variable-chain", exact(model, "X2", "1"))


def test_the_bethe_graph_loses_what_goes_together():
    model = example("bethe-graph").model
    assert_figures("bethe-graph", exact(model, "B", "1"), settled(model, "Bethe")("B")[1])
