"""The working of beliefs, tracebacks, elimination and belief update, where features meet."""

import json
import re
from itertools import combinations
from pathlib import Path

import pytest

from sepset import Document, Factor, Model, Variable
from sepset.formats import load_document
from sepset_editor.canvas.marks import Box, Layer, Text
from sepset_editor.core.bookmark import bookmark, resume
from sepset_editor.features.derivation import arrow_labels
from sepset_editor.widgets.worksheet import WORKINGS
from tests import gaussian_models, oracle, worksheet
from tests.editor.sessions import Editor, key
from tests.editor.test_derivation import press, soup
from tests.random_models import random_model

COURSEWORK = Path(__file__).parents[1] / "coursework"


def opened(name, *commands):
    editor = Editor(load_document(COURSEWORK / f"{name}.sepset.json"))
    for command in commands:
        editor.do(*command)
    return editor


def texts(editor, selector, region="inspector"):
    return [found.text for found in soup(editor, region).select(selector)]


def steps(editor, most=200):
    return list(WORKINGS[editor.session.view.stage].steps(editor.session, most))


def reloaded(editor):
    again = Editor(editor.session.document)
    resume(again.session, json.loads(json.dumps(bookmark(editor.session))))
    again.do("hover")
    return again


@pytest.mark.parametrize("tab", [None, "clique-tree"])
def test_a_belief_is_p_and_its_total_z_only_where_it_is_exact(tab):
    editor = Editor("misconception", tab)
    editor.do("sweep")
    editor.do("show-values", "unnormalised")
    editor.select(("variable", "A"))
    press(editor, "Derive its belief")
    shares = worksheet.checked_result(lambda: editor.html("inspector"), None)
    truth = oracle.marginals(oracle.case("misconception"))["A"]
    assert (shares == pytest.approx(truth, 1e-3)) == bool(tab)
    assert texts(editor, ".unfolding .pill") == ["Exact" if tab else "Partial"]
    assert texts(editor, "#total")[0].startswith("Z = 7201840" if tab else "ZA = ")
    assert ("p(A)=" if tab else "b(A)=") in texts(editor, ".equations")[0]


def test_the_labels_of_arrows_keep_clear_of_each_other_and_follow_the_scale():
    editor = opened("tree", ["set-root", "x1"], ["run"])
    marks = arrow_labels.labels(editor.session)
    boxes = [mark for mark in marks if isinstance(mark, Box) and mark.layer is Layer.BAR]
    assert len(boxes) == 20
    for one, other in combinations(boxes, 2):
        is_beside = abs(one.at.x - other.at.x) >= (one.width + other.width) / 2
        assert is_beside or abs(one.at.y - other.at.y) >= (one.height + other.height) / 2
    editor.do("show-values", "normalised")
    marks = arrow_labels.labels(editor.session)
    assert "0.4346, 0.5654" in ", ".join(mark.text for mark in marks if isinstance(mark, Text))
    editor.do("label-arrows", "none")
    assert not arrow_labels.labels(reloaded(editor).session)


def test_the_log_does_not_give_away_the_values_to_come():
    editor = opened("tree", ["set-root", "x1"], ["run"], ["seek", 9], ["dock", "Messages"])
    assert "510, 240" in editor.html("dock")
    assert "19920" not in editor.html("dock")


def test_a_traceback_follows_a_rename_new_evidence_and_a_reload():
    editor = opened("tree", ["set-reduction", "max"], ["set-root", "x1"], ["dock", "Traceback"])
    assert "once every message has reached the root" in editor.html("dock")
    editor.do("run")
    press(editor, "All choices", "dock")
    editor.do("rename", key("variable", "x5"), "y")
    editor.do("click", key("state", "x2", "0"))
    editor = reloaded(editor)
    editor.do("dock", "Traceback")
    [said] = texts(editor, "#assignment", "dock")
    assert said.endswith(f"x1=1, x2=0, x3=1, x4=1, y=1. Its product is {4 * 4 * 6 * 6 * 3 * 8}.")


def test_a_tie_is_said_to_be_one():
    editor = Editor(Document(Model(map(Variable, "AB"), [Factor("f", "AB", [2, 2, 1, 2])])))
    for command in (["set-reduction", "max"], ["set-root", "A"], ["seek", 2]):
        editor.do(*command)
    assert texts(editor, ".backpointers td") == ["0 or 1", "1"]


@pytest.mark.parametrize("root", "ABC")
def test_of_tied_assignments_the_traceback_ends_in_the_one_that_beliefs_shows(root):
    differ = [Factor(name, scope, [1, 2, 2, 1]) for name, scope in (("f", "AB"), ("g", "BC"))]
    editor = Editor(Document(Model(map(Variable, "ABC"), differ)))
    for command in (["set-reduction", "max"], ["set-root", root], ["run"], ["dock", "Beliefs"]):
        editor.do(*command)
    [shown] = re.findall(r"A=\d, B=\d, C=\d", texts(editor, "#totals", "dock")[0])
    for count in (4, 8):
        for command in (["seek", count], ["dock", "Traceback"], ["trace-back", 9]):
            editor.do(*command)
        [said] = texts(editor, "#assignment", "dock")
        assert said == f"One of the most probable assignments: {shown}. Its product is 4."


def test_elimination_ends_in_the_models_z_whatever_values_were_chosen():
    editor = Editor("misconception")
    for command in (["show-values", "normalised"], ["triangulate"]):
        editor.do(*command)
    for variable in "ABCD":
        editor.do("eliminate", variable)
    assert texts(editor, "#eliminated td")[-1] == "7201840"
    assert "Normalised" not in editor.html("inspector")


def test_a_normalised_update_shows_the_belief_that_is_used_next():
    editor = Editor(Document(Model([Variable("A")], [Factor(n, "A", [1, 3]) for n in "fg"])))
    for command in (["belief-update"], ["show-values", "normalised"], ["seek", 2]):
        editor.do(*command)
    assert texts(editor, "#result td")[-2:] == ["0.1", "0.9"]


def test_the_query_waits_and_survives_a_rename_and_a_reload():
    editor = opened("elimination", ["triangulate"], ["add-to-query", "x2"], ["eliminate", "x2"])
    assert editor.notice == "x2 is in the query, so it goes last."
    editor.do("run")
    editor.do("rename", key("variable", "x2"), "q")
    editor = reloaded(editor)
    assert texts(editor, "#eliminated td") == ["1728", "1632", "0.5143", "0.4857"]
    editor.do("reduce-first", False)
    editor.do("run")
    assert texts(editor, "#eliminated td")[-4:] == ["1728", "1632", "0.5143", "0.4857"]


def test_a_tree_made_without_the_observed_variables_opens_with_them():
    editor = opened("elimination", ["triangulate"], ["run"], ["run"], ["open-triangulation"])
    editor.do("run")
    assert not editor.session.findings
    assert 10 ** editor.session.trace.log10_z() == pytest.approx(3360)


def test_the_numbers_end_at_a_vast_table_and_the_graph_goes_on():
    names = [f"v{n}" for n in range(23)]
    factors = [Factor(f"f{name}", ["v0", name], [1, 2, 3, 4]) for name in names[1:]]
    editor = Editor(Document(Model(map(Variable, names), factors)))
    for command in (["triangulate"], ["eliminate", "v0"], ["run"]):
        editor.do(*command)
    assert "too large to work through" in editor.html("inspector")
    assert "23 of 23 eliminated" in editor.html("transport")
    assert not any(step.is_answer for step in steps(editor))


def test_a_long_solution_leaves_out_its_middle():
    editor = Editor("misconception")
    editor.do("sweep")
    sections = [step.section for step in steps(editor, 5)]
    assert sections == [*["Sweep 1"] * 5, "Left out", *["Beliefs"] * 4]


ODD_MODELS = [
    *(random_model(seed, "ties and zeros", most=3, forest=True) for seed in range(3)),
    gaussian_models.chain(5, 2, 1, steps=2),
    gaussian_models.chain(5, 2, 1, steps=2).observe({"x1": 3.0}),
]


@pytest.mark.parametrize("model", ODD_MODELS)
def test_everything_in_an_odd_model_is_derived(model):
    editor = Editor(Document(model))

    def look(*command):
        editor.do(*command)
        assert not editor.notice
        assert not re.search(r"\bnan\b", editor.html("inspector") + editor.html("dock"))

    for command in (["set-reduction", "max"], ["belief-update"], ["derive-belief"]):
        look(*command)
    editor.do("run")
    editor.do("dismiss-notice")
    for part in ("sepset", "invariant"):
        look("show-update", part)
    for item in [*editor.session.board.items, *editor.session.board.links_by_item]:
        look("click", item.key)
        assert "Result" in editor.html("inspector")
    look("dock", "Traceback")
    look("trace-back", 99)
    assert steps(editor)[-1].is_answer
    look("triangulate")
    for _ in model.sizes.keys() - model.evidence.keys():
        look("step")
    assert steps(editor)
