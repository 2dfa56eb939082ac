"""The Result tab follows the debugger, and says how far its numbers can be trusted."""

from dataclasses import replace

import numpy as np
import pytest

from sepset import Factor
from sepset.examples import EXAMPLES
from sepset.formats import load_document
from sepset.generators import (
    gaussian_grid,
    hidden_markov,
    ising_grid,
    map_colouring,
    parity_code,
    sudoku,
)
from sepset_editor.edits.basics import with_model
from sepset_editor.edits.factors import rename_factor
from sepset_editor.edits.variables import observe, rename_variable
from sepset_editor.features.documents.starting import open_document
from sepset_editor.widgets.dock import charts_shown
from tests.editor.sessions import Editor
from tests.generated import dense_gaussian
from tests.oracle import CASES


def opened(source, *commands):
    editor = Editor()
    open_document(editor.session, EXAMPLES[source].build() if isinstance(source, str) else source)
    for name in ("dismiss", *commands):
        editor.do(name)
    return editor


def texts(editor, selector):
    found = editor.soup("dock").select(selector)
    return [element.get_text() for element in found]


def column(editor, title):
    position = texts(editor, "thead th").index(title) + 1
    return texts(editor, f"tbody tr > :nth-child({position})")


def caption(editor):
    return texts(editor, ".result-caption > *")


def observed(editor, variable, state):
    editor.session.edit(observe(editor.session.document, variable, state), "Observe")
    editor.do("dismiss")


def test_a_document_without_a_job_has_no_result():
    assert "Result" not in texts(opened("asia"), "[role=tab]")


def test_the_run_meets_the_filtered_curve_and_then_the_smoothed_one():
    editor = opened("umbrella")
    filtered = ["0.818", "0.883", "0.191"]
    assert (column(editor, "Filtered"), column(editor, "This run")) == (filtered, ["0.500"] * 3)
    assert column(editor, "Viterbi") == ["rain", "rain", "dry"]
    editor.do("seek", 11)
    assert (column(editor, "This run"), caption(editor)[1]) == (filtered, "Partial")
    editor.do("run")
    assert (column(editor, "This run")[1], caption(editor)[1]) == ("0.799", "Exact")
    steps = editor.session.document.extras["job"]["variables"]
    editor.do("result-state", steps[0], "dry")
    assert column(editor, "Filtered") == ["0.182", "0.117", "0.809"]
    for step in steps:
        editor.do("rename-state", step, "dry", "fine")
    assert column(editor, "Filtered") == ["0.182", "0.117", "0.809"]


def test_a_measurement_moves_the_mean_and_its_band():
    editor = opened("kalman", "run")
    editor.do("result-step", 5.8)
    assert editor.session.subject.name == "y6"
    editor.do("set-parameter", "y6", "value", -3.0)
    means, variances = dense_gaussian(editor.model)
    band, measured, _, smoothed, run = charts_shown(editor.session)[0].series
    assert np.allclose([smoothed.y, run.y, band.y[:8]], [means, means, means + variances**0.5])
    assert dict(zip(measured.x, measured.y, strict=True))[6] == -3


def test_a_long_chain_is_solved_in_slices_and_only_while_it_is_seen():
    editor = opened(hidden_markov("01" * 600, np.full((2, 2), 0.5), [[0.9, 0.1], [0.2, 0.8]]))
    editor.do("result-row", 1199)
    assert column(editor, "Filtered")[-2:] == [f"{0.9 / 1.1:.3f}", f"{0.1 / 0.9:.3f}"]
    editor.session.edit(observe(editor.session.document, "Y1200", "0"), "Observe")
    editor.paint()
    assert ("curves" in editor.session.jobs, caption(editor)[1]) == (True, "Updating")
    editor.handle("dock", ["Problems"])
    editor.paint()
    assert "curves" not in editor.session.jobs
    editor.do("dock", "Result")
    assert column(editor, "Filtered")[-1] == f"{0.9 / 1.1:.3f}"


def test_impossible_observations_give_no_numbers():
    editor = opened(hidden_markov("01", np.eye(2), np.eye(2)), "run")
    assert (caption(editor)[1], column(editor, "Smoothed")) == ("Contradiction", ["–", "–"])


def test_a_code_clears_its_failed_checks():
    editor = opened("hamming", "sweep")
    assert caption(editor) == ["2 failed checks", "Partial"]
    assert texts(editor, ".chip") == ["check1", "check2"]
    assert texts(editor, "tbody td:nth-child(3)")[1:3] == ["−2.20", "2.20"]  # ln 9
    editor.do("run")
    assert texts(editor, "dd") == ["1100101", "1000101"]
    assert caption(editor) == ["A codeword, with 1 bit changed", "Approximate"]


def test_a_ratio_past_the_range_of_a_probability_is_not_made_up():
    editor = opened(parity_code("110\n011", [250, 250, 250], "Gaussian", noise=1), "run")
    assert texts(editor, "tbody td:nth-child(3)") == ["> 700"] * 3  # It is 1,500.


def test_an_alist_file_is_offered_a_channel():
    editor = opened(load_document(CASES.parent / "formats" / "samples" / "hamming.alist"))
    editor.do("generate", "channel", {"received": "010"})
    assert texts(editor, "[role=alert]") == ["The code has 7 bits, but the received word has 3."]
    editor.do("generate", "channel", {"received": "00?0000"})
    editor.do("run")
    assert texts(editor, "dd") == ["00?0000", "0000000"]
    editor.do("undo")
    assert texts(editor, "[type=submit]") == ["Add the channel"]


def test_a_sudoku_says_whether_it_is_open_stalled_or_solved():
    editor = opened("sudoku-9")
    assert caption(editor)[1] == "Partial"
    editor.do("run")
    assert caption(editor)[0] == "Solved"
    editor.do("tab", None)
    editor.do("run")
    assert caption(editor) == ["Stalled, with 30 cells to go", "Approximate"]


def test_a_wrong_guess_in_a_sudoku_is_a_contradiction():
    editor = opened(sudoku("1... ..2. .3.. ...4"), "run")
    right = texts(editor, ".sudoku > *")[1]
    observed(editor, "r1c2", next(s for s in editor.model.variable("r1c2").states if s != right))
    assert caption(editor) == ["No solution", "Contradiction"]


def test_pictures_and_maps():
    assert caption(opened("denoising", "run")) == ["7 pixels changed", "Approximate"]
    assert caption(opened("frustrated-grid", "run"))[1] == "Not converged"
    assert texts(opened("gaussian-grid", "run"), "td > *")[10:12] == ["2.20", "0.200"]
    editor = opened("map-colouring", "run")
    assert "Qred 0.632" in texts(editor, ".region")
    observed(editor, "NT", "green")
    assert {"SAblue", "Qred", "NSWgreen", "Vred", "Tundecided"} < {*texts(editor, ".region")}


@pytest.mark.parametrize(
    ("document", "selector", "count"),
    [
        (ising_grid(2, 3, states=4), "figure", 2),
        (ising_grid(1, 1, states=2), "figure", 2),
        (gaussian_grid(np.eye(7)), "figure", 2),
        (map_colouring({f"r{n}": [f"r{n + 1}"] for n in range(60)}), ".region", 50),
        (map_colouring({"alone": []}), ".region", 1),
    ],
)
def test_other_shapes_and_sizes(document, selector, count):
    for commands in ((), ("run",)):
        editor = opened(document, *commands)
        assert len(texts(editor, selector)) == count
        assert "nan" not in editor.html("dock")


@pytest.mark.parametrize("example", ["umbrella", "hamming", "sudoku-4", "gaussian-grid"])
def test_a_model_that_its_job_no_longer_describes(example):
    editor = opened(example, "run")
    before = caption(editor)
    editor.select(("variable", editor.model.variables[1].name))
    editor.do("delete")
    assert texts(editor, ".blank strong") == ["The model has changed"]
    editor.do("undo")
    assert caption(editor) == before
    for junk in (None, 3, {"kind": "chain"}, {"kind": ["grid"]}):
        odd = opened(replace(EXAMPLES[example].build(), extras={"job": junk}))
        assert texts(odd, ".blank strong") == ["The model has changed"]


def test_a_code_is_judged_by_the_checks_that_it_has_now():
    editor = opened(parity_code("110\n011", "000"), "run")
    assert caption(editor)[0].startswith("A codeword")
    editor.select(("factor", "check2"))
    editor.do("delete")
    editor.do("run")
    assert texts(editor, "dd") == ["000", "000"]
    document = editor.session.document
    odd = Factor("odd", ["b2", "b3"], [0.9, 1, 1, 0.9])
    editor.session.edit(with_model(document, factors=(*editor.model.factors, odd)), "Add")
    editor.do("run")
    assert (texts(editor, "dd")[1], texts(editor, ".chip")) == ("000", ["odd"])


@pytest.mark.parametrize("example", ["umbrella", "hamming", "sudoku-4", "map-colouring"])
def test_a_job_follows_a_renaming(example):
    document = EXAMPLES[example].build()
    before = caption(opened(document, "run"))
    variable, factor = document.model.variables[1].name, document.model.factors[-1].name
    document = rename_variable(document, variable, "v")
    document = rename_factor(document, factor, "f")
    assert caption(opened(document, "run")) == before
