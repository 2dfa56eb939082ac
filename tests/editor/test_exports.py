"""Exports, read back by the standard library, by LaTeX, and against brute force."""

import base64
import csv
import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from sepset import Factor, GaussianFactor, Model, Variable, formats
from sepset.formats import uai
from sepset.model.document import Document
from sepset_editor.features.exports.catalogue import EXPORTS
from tests import oracle
from tests.editor.awkward_names import awkward_file
from tests.editor.sessions import Editor, key


def exported(editor, label):
    editor.do("download-export", label)
    [data] = [effect[2] for effect in editor.effects if effect[0].startswith("download")]
    return base64.b64decode(data).decode("utf-8-sig")


def rows(editor, label):
    return list(csv.DictReader(io.StringIO(exported(editor, label))))


def words(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall("{*}text")]


def awkward_editor():
    return Editor(formats.native.loads(json.dumps(awkward_file())))


def test_the_drawing_does_not_depend_on_the_zoom_the_theme_or_the_pointer():
    editor = Editor("five-clusters", "two-paths")
    before = exported(editor, "SVG")
    assert {"1: A, B, C", "B, C", "B loops"} <= set(words(before))
    editor.do("looked", 9000, 9000, 0.02)
    editor.do("toggle-theme")
    editor.select(("cluster", "1"))
    editor.do("hover", key("variable", "B"))
    assert exported(editor, "SVG") == before
    assert editor.session.view.viewport.scale == 0.02


def test_a_large_drawing_has_every_name_and_lies_within_its_frame():
    names = [f"v{number}" for number in range(300)]
    svg = exported(Editor(Document(Model(map(Variable, names)))), "SVG")
    assert set(names) <= set(words(svg))
    root = ElementTree.fromstring(svg)
    left, top, width, height = map(float, root.get("viewBox").split())
    for element in (*root.findall("{*}rect"), *root.findall("{*}text")):
        assert left <= float(element.get("x")) <= left + width
        assert top <= float(element.get("y")) <= top + height


def test_the_plain_drawing_has_nothing_of_the_run():
    editor = Editor("three-factors")
    editor.do("export-detail", "plain")
    before = exported(editor, "SVG")
    editor.do("run")
    case = oracle.case("three-factors")
    assert exported(editor, "SVG") == before
    assert sorted(words(before)) == sorted(n["name"] for n in case["variables"] + case["factors"])


def test_beliefs_are_partial_and_then_exact_and_equal_to_brute_force():
    editor = Editor("three-factors")
    editor.do("step")
    assert {row["status"] for row in rows(editor, "Beliefs")} == {"partial"}
    editor.do("run")
    table = rows(editor, "Beliefs")
    assert {row["status"] for row in table} == {"exact"}
    expected = np.concatenate(list(oracle.marginals(oracle.case("three-factors")).values()))
    assert [float(row["probability"]) for row in table] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("case", "tab", "status"),
    [
        ("five-clusters", "legal", "approximate"),
        ("five-clusters", "no-path", "approximate"),
        ("contradiction", None, "contradiction"),
    ],
)
def test_beliefs_that_are_not_exact_say_so(case, tab, status):
    editor = Editor(case, tab)
    editor.do("run")
    assert {row["status"] for row in rows(editor, "Beliefs")} == {status}


def test_a_continuous_belief_is_a_mean_and_a_variance():
    variables = [Variable(name, continuous=True) for name in "xy"]
    editor = Editor(Document(Model(variables, [GaussianFactor("f", ["x"], [[4.0]], [2.0])])))
    editor.do("run")
    x, y = rows(editor, "Beliefs")
    assert (float(x["mean"]), float(x["variance"])) == pytest.approx((0.5, 0.25))
    assert (y["mean"], y["status"]) == ("", "too little information")


def test_the_log_ends_at_the_cursor():
    editor = Editor("three-factors")
    editor.do("run")
    editor.do("seek", 3)
    assert [row["message"] for row in rows(editor, "Message log")] == ["1", "2", "3"]


def test_a_format_says_what_it_leaves_out_or_why_it_refuses():
    editor = Editor("five-clusters")
    editor.do("export")
    editor.do("choose-export", "UAI")
    assert "leaves out the cluster graphs" in editor.html("popup")
    editor.do("choose-export", "BIF")
    assert "only Bayesian networks" in editor.html("popup")
    editor.do("download-export", "BIF")
    assert "only Bayesian networks" in editor.notice


@pytest.mark.parametrize("label", EXPORTS)
def test_an_empty_document_is_exported_or_refused_in_words(label):
    editor = Editor()
    editor.do("export")
    editor.do("choose-export", EXPORTS[label].subject)
    editor.do("download-export", label)
    assert editor.notice or any(effect[0].startswith("download") for effect in editor.effects)


@pytest.mark.parametrize("label", ["BIF", "XMLBIF", "Hugin NET", "UAI", "libDAI"])
def test_awkward_names_leave_every_table_intact(label):
    data = exported(awkward_editor(), label).encode()
    model = formats.read(data, f"model{EXPORTS[label].ending}").model
    written = [table["values"] for table in awkward_file()["factors"]]
    assert [factor.values.ravel().tolist() for factor in model.factors] == written


def test_a_preview_writes_the_model_once_whatever_the_run_does(monkeypatch):
    written, dumps = [], uai.dumps
    monkeypatch.setattr(uai, "dumps", lambda document: written.append(1) or dumps(document))
    editor = Editor("five-clusters")
    editor.do("choose-export", "UAI")
    editor.do("export")
    editor.do("seek", 3)
    assert "leaves out the cluster graphs" in editor.html("popup")
    assert len(written) == 1


def test_names_have_subscripts_in_every_picture_and_states_have_none():
    variables = [Variable("x1", ["s1", "s2"]), Variable("wet_grass")]
    factors = [Factor("φC", ["x1"], [1, 2]), Factor("fa", ["x1", "wet_grass"], [1, 2, 3, 4])]
    editor = Editor(Document(Model(variables, factors)))
    texts = ElementTree.fromstring(exported(editor, "SVG")).findall("{*}text")
    lowered = {(text.text, text[0].text) for text in texts if len(text)}
    assert lowered == {("x", "1"), ("φ", "C"), ("f", "a")}
    tikz = exported(editor, "TikZ")
    for label in ("$x_{1}$", r"$\varphi_{C}$", "$f_{a}$", r"wet\_grass", "s1"):
        assert f"{{{label}}};" in tikz


def test_only_the_named_nodes_of_a_tikz_picture_have_coordinates():
    editor = Editor("three-factors")
    editor.do("run")
    tikz = exported(editor, "TikZ")
    placed = re.findall(r"(\S+) at \([-\d.]+, [-\d.]+\)", tikz)
    assert placed == [f"({name})" for name in ("x1", "x2", "x3", "x4", "x5", "fa", "fb", "fc")]
    assert r"\draw[edge line] (fb.center) -- (x1.center);" in tikz
    assert r"\node[variable node, name text] (x1) at" in tikz


def test_the_selected_variables_tree_is_highlighted_unless_that_is_turned_off():
    editor = Editor("five-clusters", "legal")
    plain = exported(editor, "TikZ")
    editor.do("pick", key("variable", "D"))
    [legal] = [g for g in oracle.case("five-clusters")["graphs"] if g["name"] == "legal"]
    tikz = exported(editor, "TikZ")
    holders = {cluster["name"] for cluster in legal["clusters"] if "D" in cluster["scope"]}
    assert set(re.findall(r"halo box.* at \((\w+)\.center", tikz)) == holders
    glowing = re.findall(r"glow line\] \((\w+)\.center\) -- \((\w+)\.center", tikz)
    carrying = [sorted(edge["between"]) for edge in legal["edges"] if "D" in edge["sepset"]]
    assert sorted(map(sorted, glowing)) == sorted(carrying)
    editor.do("export-tree", False)
    assert exported(editor, "TikZ") == plain


def test_the_comparison_is_exported_while_it_shows():
    editor = Editor("misconception")
    editor.do("compare")
    bethe = rows(editor, "Graphs compared CSV")[0]
    assert (bethe["Graph"], bethe["Shape"]) == ("Bethe", "loopy")
    shown = f"{float(bethe['Largest error']):.4f}"
    assert float(shown) > 0.25
    assert shown in editor.html("dock")
    assert f"${shown}$" in exported(editor, "Graphs compared LaTeX")
    assert f"<td>{shown}</td>" in exported(editor, "Graphs compared HTML")
    assert "1 Bethe (loopy)" in words(exported(editor, "Error against cost SVG"))
    editor.do("export", "Graphs compared")
    editor.do("dismiss")
    editor.do("dock", "Beliefs")
    editor.do("export")
    assert "Graphs compared" not in editor.html("popup")
    assert "data:image/svg" in editor.html("popup")


def test_a_plotted_belief_ends_at_its_exact_value_on_the_axis():
    editor = Editor("three-factors")
    editor.do("run")
    editor.do("watch", "x3")
    svg = ElementTree.fromstring(exported(editor, "Watched beliefs SVG"))
    one, *_, zero = sorted(float(line.get("y1")) for line in svg.findall("{*}line"))
    curve = next(c for c in svg.findall("{*}polyline") if not c.get("stroke-dasharray"))
    height = (zero - float(curve.get("points").rpartition(",")[2])) / (zero - one)
    assert height == pytest.approx(oracle.marginals(oracle.case("three-factors"))["x3"][1], 1e-3)
