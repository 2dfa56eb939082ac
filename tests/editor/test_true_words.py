"""Verdicts, labels, notes and exports say what is so."""

import re
import runpy
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import htpy as h
import numpy as np
import pytest

from sepset import (
    Cluster,
    ClusterGraph,
    Edge,
    Factor,
    GaussianFactor,
    Model,
    Variable,
    formats,
    solve,
)
from sepset.compare import compare
from sepset.examples import EXAMPLES
from sepset.generators import parity_code, sudoku
from sepset.model.document import Document
from sepset_editor.features.exports.catalogue import EXPORTS
from sepset_editor.widgets.slots import filled
from tests import oracle, student
from tests.editor.debugging import chain, status, table, text
from tests.editor.sessions import Editor
from tests.editor.test_exports import exported, rows
from tests.editor.test_results import caption, observed, opened, texts
from tests.engine.test_marking import GLASS, TRIANGLE, flooded
from tests.generated import brute_force


def dock(editor, tab):
    editor.do("dock", tab)
    return text(editor.html("dock"))


def test_beliefs_show_the_likeliest_exact_states_and_bound_the_rest():
    """Only an odd number of flips round the loop is open to s0, which the messages never see."""
    flip, keep = np.array([[1e-3, 1], [1, 1e-3]]), np.eye(2) + 1e-3
    link = np.array([0.6 * keep] * 2 + [flip] * 14) * np.linspace(1, 1.1, 16)[:, None, None]
    factors = [Factor("f", "SAB", link), Factor("g", "AB", keep)]
    model = Model([Variable("S", [f"s{n}" for n in range(16)]), *map(Variable, "AB")], factors)
    editor, exact = opened(Document(model), "run"), brute_force(model)["S"]
    assert table(editor, "exact")["S"][:2] == [f"{p:.3f}" for p in exact[:2]]
    assert exact[0] > 0.4
    bound = float(re.search(r"And 6 more, none above (\d\.\d+)", dock(editor, "Beliefs"))[1])
    hidden = editor.session.trace.belief("S").probabilities[2:8]
    assert bound - 0.001 < hidden.max() <= bound


def test_the_beliefs_file_has_the_exact_answer_beside_the_runs():
    editor = Editor("five-clusters", "legal")
    editor.do("run")
    expected = np.concatenate(list(oracle.marginals(oracle.case("five-clusters")).values()))
    found = [float(row["exact probability"]) for row in rows(editor, "Beliefs")]
    assert found == pytest.approx(expected, rel=1e-12)


def test_the_beliefs_file_waits_for_an_exact_answer_that_takes_a_while():
    editor = Editor(chain(100))
    assert float(rows(editor, "Beliefs")[3]["exact probability"]) == pytest.approx(0.7)
    editor = Editor(chain(100))
    editor.do("choose-export", "Beliefs")
    editor.do("export")
    assert "exact probability" in editor.html("popup")


def test_a_contradiction_that_the_messages_miss_is_the_verdict_and_has_a_why():
    editor = opened("map-colouring", "run")
    observed(editor, "NSW", "red")
    assert editor.session.trace.verdict.status == "converged"
    assert ("Contradiction" in status(editor), "Converged" in status(editor)) == (True, False)
    assert caption(editor) == ["No colouring is possible", "Contradiction"]
    assert {row["status"] for row in rows(editor, "Beliefs")} == {"observed", "meaningless"}
    assert "Z ≈" not in dock(editor, "Beliefs")
    assert "Why?" in str(h.div[filled(editor.session, "canvas.top")])
    editor.do("why")
    blamed = set(texts(editor, ".reasons strong"))
    model = editor.model
    factors = [factor for factor in model.factors if factor.name in blamed]
    assert {"WA", "NSW"} <= blamed
    assert not any_colouring(factors, {"WA": 0, "NSW": 0})
    editor.do("undo")
    assert "Converged" in status(editor)


def saddle(padding=0):
    """Four variables, each tied to the rest, so that K has an eigenvalue of −0.05."""
    names = [*"abcd", *(f"x{n}" for n in range(padding))]
    own = [GaussianFactor(f"own {name}", [name], [[1]], [0]) for name in names]
    tie = [[0, -0.35], [-0.35, 0]]
    ties = [GaussianFactor("".join(p), p, tie, [0, 0]) for p in combinations("abcd", 2)]
    return Document(Model([Variable(name, continuous=True) for name in names], own + ties))


def test_messages_that_settle_on_an_improper_model_have_not_converged():
    assert np.linalg.eigvalsh(1.35 * np.eye(4) - 0.35).min() < 0
    editor = opened(saddle(), "run")
    assert editor.session.trace.verdict.status == "converged"
    assert ("Improper" in status(editor), "Converged" in status(editor)) == (True, False)
    assert {row["status"] for row in rows(editor, "Beliefs")} == {"meaningless"}
    assert "Z ≈" not in dock(editor, "Beliefs")
    assert "Bethe meaningless" in dock(editor, "Compare")


def test_no_variable_that_is_tied_to_a_saddle_has_an_exact_belief():
    """K has no peak along a − b. The chain leads on to f, and the observed g cuts off h."""
    own = [GaussianFactor(f"own {name}", name, [[1]], [1]) for name in "abcdefgh"]
    ties = {"ab": 2} | dict.fromkeys(("bc", "cd", "de", "ef", "fg", "gh"), 0.1)
    links = [GaussianFactor(pair, pair, [[0, k], [k, 0]], [0, 0]) for pair, k in ties.items()]
    model = Model([Variable(name, continuous=True) for name in "abcdefgh"], own + links, {"g": 0.0})
    result = solve(model, "bethe")
    assert result.verdict.improper == tuple("abcdef")
    assert result.marginals["h"] == pytest.approx((1, 1))
    editor = opened(Document(model, extras={"view": {"run": {"root": "f"}}}))
    editor.do("seek", result.messages - 1)
    assert table(editor, "standing")["f"] == ["partial"]
    editor.do("run")
    assert table(editor)["f"] == []


def test_converged_says_what_is_unknown_until_the_exact_answer_is_asked_for():
    editor = opened(saddle(padding=300), "run")
    assert "nor whether the model is proper" in dock(editor, "Beliefs")
    editor.do("compute-exact")
    assert "Improper" in status(editor)


def test_an_assignment_of_product_zero_is_not_called_the_best_guess():
    differ = [Factor(pair, pair, 1 - np.eye(3)) for pair in ("AB", "AC", "AD", "BC", "BD", "CD")]
    loose = [Variable(f"x{n}") for n in range(300)]
    model = Model([*(Variable(name, 3) for name in "ABCD"), *loose], differ)
    editor = opened(Document(model, extras={"view": {"run": {"reduction": "max"}}}), "run")
    assert "nor whether any assignment is possible" in dock(editor, "Beliefs")
    assert "An impossible guess" in dock(editor, "Beliefs")


def any_colouring(borders, fixed):
    regions = sorted({name for border in borders for name in border.scope})
    for colours in np.ndindex(*[3] * len(regions)):
        chosen = dict(zip(regions, colours, strict=True)) | fixed
        if all(chosen[border.scope[0]] != chosen[border.scope[1]] for border in borders):
            return True
    return False


@pytest.mark.parametrize("noise", [0.1, 0.5, 0.8, 1])
def test_the_received_word_is_shown_as_it_was_received(noise):
    editor = opened(parity_code("1110100\n0111010\n1011001", "110?101", noise=noise))
    assert texts(editor, ".result-words dd")[0] == "110?101"


@pytest.mark.parametrize(
    ("noise", "title", "word"),
    [
        *((noise, "Received", "110?101") for noise in (0.01, 0.2, 0.3, 0.55, 0.7, 0.8, 0.99)),
        (0.25, "Channel favours", "110?101"),
        (0.75, "Channel favours", "001?010"),
        (0.5, "Channel favours", "???????"),
    ],
)
def test_a_file_that_omits_the_noise_never_calls_the_inverse_received(noise, title, word):
    code = parity_code("1110100\n0111010\n1011001", "110?101", noise=noise)
    job = {key: code.extras["job"][key] for key in ("kind", "variables", "channel")}
    saved = formats.write(replace(code, extras={"job": job}), "code.json")
    assert texts(opened(formats.read(saved, "code.json")), ".result-words *")[:2] == [title, word]


def test_a_sudoku_with_two_solutions_says_so():
    editor = opened(sudoku("..34 3412 ..43 4321"), "run")
    assert editor.session.trace.verdict.status == "converged"
    assert caption(editor)[0] == "More than one solution"


def test_compare_has_one_row_of_each_name_and_calls_rounding_no_error():
    editor = opened("asia")
    editor.do("compare")
    names = texts(editor, "[aria-label='Graphs compared'] tbody th > div > :last-child")
    assert names == ["Bethe", "LTRIP", "Junction tree", "Junction tree (drawn)"]
    # With no evidence below it, this loop's messages are exact.
    model = Model(
        [Variable(name, 3) for name in "ABC"],
        [Factor("a", "A", [0.1, 0.3, 0.6]), Factor("f", "AB", np.arange(1, 10) / 7)]
        + [Factor(pair, pair, np.ones(9) / 3) for pair in ("BC", "CA")],
    )
    bethe = compare(model).rows[0]
    assert (bethe.status, bethe.error_text(bethe.largest_error)) == ("converged", "0")


def checked(document, log):
    editor = Editor(document)
    editor.do("receive-log", "mine.csv", student.as_csv(log).encode())
    return editor


def test_a_replayed_log_has_its_sweeps():
    editor = checked(Document(TRIANGLE), student.messages(student.TRIANGLE))
    dock(editor, "Messages")
    assert texts(editor, ".log button > :nth-child(4)") == ["2"] * 3 + ["3"] * 14


@pytest.mark.parametrize(("sweeps", "parted"), [(2, False), (70, True)])
def test_check_shows_a_logs_own_inputs_once_they_are_not_the_debuggers(sweeps, parted):
    log = flooded(GLASS, sweeps, np.float32)
    log[-1] = (*log[-1][:3], [0.123, 0.877])
    editor = checked(Document(GLASS), log)
    assert f"Message {len(log):,} differs" in editor.html("dock")
    assert bool(texts(editor, ".equations")) == parted


def test_clusters_with_no_edges_have_not_converged():
    model = chain(3).model
    graph = ClusterGraph("apart", [Cluster("1", ("x0", "x1")), Cluster("2", ("x1", "x2"))])
    editor = Editor(Document(replace(model, graphs=(graph,))), "apart")
    editor.do("run")
    assert ("No edges" in status(editor), "Converged" in status(editor)) == (True, False)
    assert "No message was sent." in dock(editor, "Beliefs")
    assert solve(model, graph).verdict.describe().startswith("No messages")


def test_a_junction_tree_with_an_empty_edge_is_called_exact():
    model = EXAMPLES["asia"].build().model
    tree = replace(model.graphs[0], edges=(*model.graphs[0].edges, Edge(("1", "6"), ())))
    editor = Editor(Document(replace(model, graphs=(tree,))), tree.name)
    editor.do("run")
    assert "Exact" in status(editor)
    assert "approximate" not in dock(editor, "Beliefs") + dock(editor, "Problems")


def test_only_the_models_total_is_called_z():
    editor = opened("three-factors", "run")
    assert "Z =" in dock(editor, "Beliefs")
    assert re.findall(r"\b(Z|total) =", text(editor.html("inspector"))) == ["total"]


@pytest.mark.parametrize("length", [4, 200])
def test_a_drawing_with_results_has_an_arrow_for_each_message_sent(length):
    def arrows():
        return len(ElementTree.fromstring(exported(editor, "SVG")).findall("{*}polygon"))

    editor = Editor(chain(length))
    assert arrows() == 0
    editor.do("seek", 3)
    assert arrows() == 3
    editor.do("run")
    assert arrows() == 2 * (2 * length - 1)
    editor.do("export-detail", "plain")
    assert arrows() == 0


def script_output(editor, folder, capsys):
    (folder / "model.py").write_text(exported(editor, "Python"), "utf-8")
    runpy.run_path(str(folder / "model.py"), run_name="__main__")
    return capsys.readouterr().out


def test_the_python_script_makes_the_run_that_is_on_screen(tmp_path, capsys):
    assert "1: 0.434" in script_output(opened("misconception"), tmp_path, capsys)
    editor = opened("frustrated-grid")
    assert "oscillate" in script_output(editor, tmp_path, capsys)
    editor.do("add-damping")
    assert "Converged" in script_output(editor, tmp_path, capsys)


@pytest.mark.parametrize("converted", [False, True])
def test_the_python_script_solves_the_large_sudoku(tmp_path, capsys, converted):
    if converted:
        formats.save(EXAMPLES["sudoku-9"].build(), tmp_path / "model.py")
    else:
        (tmp_path / "model.py").write_text(exported(opened("sudoku-9"), "Python"), "utf-8")
    script = runpy.run_path(str(tmp_path / "model.py"), run_name="__main__")
    printed = dict(re.findall(r"(r\dc\d) .*?(\d)(?:\n|: 1.000)", capsys.readouterr().out))
    first_row = [printed[name] for name in script["model"].factor("row 1").scope]
    assert sorted([*first_row, "2", "1"]) == list("123456789")


def test_pyagrum_opens_the_xmlbif_export_by_its_name(tmp_path):
    gum = pytest.importorskip("pyagrum")
    file = tmp_path / f"asia{EXPORTS['XMLBIF'].ending}"
    file.write_text(exported(opened("asia"), "XMLBIF"), "utf-8")
    assert gum.getPosterior(gum.loadBN(str(file)), evs={}, target="lung")[0] == pytest.approx(0.055)
