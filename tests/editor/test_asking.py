"""Questions asked of a selection, read from the Answer tab and checked against brute force."""

import html
import math
import re

import pytest

from sepset import Document, Factor, Model, Variable
from sepset_editor.core.board import NETWORK
from sepset_editor.core.bookmark import bookmark, resume
from sepset_editor.core.commands import perform
from sepset_editor.widgets.exhibits import exhibits_of
from tests import gaussian_models, oracle
from tests.editor.sessions import Editor, key

WEIGHTS = [(states, int(weight)) for states, weight in oracle.weights(oracle.case("misconception"))]


def weight_of(**states):
    return sum(weight for every, weight in WEIGHTS if states.items() <= every.items())


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def asking(kind, *names, source="misconception", tab=None):
    editor = Editor(source, tab)
    editor.select(*(("variable", name) for name in names))
    editor.do(f"ask-{kind}")
    return editor


def answer(editor):
    return words(editor.html("dock"))


def exported(editor, title):
    [listing] = [one.content for one in exhibits_of(editor.session) if one.title == title]
    return [[getattr(cell, "value", cell) for cell in row] for row in listing.rows]


@pytest.mark.parametrize("tab", [None, NETWORK])
def test_questions_are_offered_only_where_they_fit(tab):
    editor = Editor("misconception", tab)
    assert "Ask" not in words(editor.html("inspector")) and "Answer" not in answer(editor)
    editor.select(("variable", "A"))
    assert "Ask What to observe What it hangs on" in words(editor.html("inspector"))
    editor.select(("variable", "A"), ("variable", "C"))
    assert "Ask Joint table Most probable" in words(editor.html("inspector"))
    editor.do("click", key("state", "B", "1"))
    editor.select()
    assert "Ask about the rest Joint table Most probable" in words(editor.html("inspector"))


@pytest.mark.parametrize("tab", [None, NETWORK])
def test_a_joint_follows_the_evidence(tab):
    editor = asking("joint", "C", "A", tab=tab)
    for seen in {}, {"B": "1"}:
        for name, state in seen.items():
            editor.do("click", key("state", name, state))
        rows = [[c, a, weight_of(C=c, A=a, **seen) / weight_of(**seen)] for c in "01" for a in "01"]
        assert " ".join(f"{c} {a} {p:.3f}" for c, a, p in rows[1:]) in answer(editor)
        assert exported(editor, "Joint table") == [[c, a, pytest.approx(p)] for c, a, p in rows]


def test_the_whole_joint_shows_each_product_and_their_sum():
    editor = asking("joint")
    products = [row[-1] for row in exported(editor, "Joint table")]
    assert products == pytest.approx([weight for _, weight in WEIGHTS])
    assert "0 1 1 0 0.694 5000000" in answer(editor) and "Z = 7201840" in answer(editor)


def test_explanations_are_ranked_and_written_as_differences():
    editor = asking("explanations", "A", "B")
    best = sorted(((weight_of(A=a, B=b), a, b) for a in "01" for b in "01"), reverse=True)
    rows = [[pytest.approx(weight / weight_of()), a, b] for weight, a, b in best]
    assert [row[1:] for row in exported(editor, "Most probable")] == rows
    assert "1 A = 0 B = 1 0.694 2 As 1, but A = 1 B = 0 0.139" in answer(editor)
    assert "The other variables are summed out." in answer(editor)


def test_advice_ranks_observations_by_their_bits():
    def bits(other):
        pairs = [({"A": a}, {other: state}) for a in "01" for state in "01"]
        cells = [(weight_of(**a, **b), weight_of(**a) * weight_of(**b)) for a, b in pairs]
        z = weight_of()
        return sum(both / z * math.log2(both * z / apart) for both, apart in cells)

    editor = asking("advice", "A")
    expected = [[name, pytest.approx(bits(name))] for name in sorted("BCD", key=bits)[::-1]]
    assert exported(editor, "What to observe") == expected
    editor.do("click", key("state", "B", "0"))
    editor.do("click", key("state", "D", "0"))
    assert "Nothing would be learnt from C." in answer(editor)
    editor.do("click", key("state", "A", "0"))
    assert "Nothing here is left unknown." in answer(editor)


def test_the_question_follows_renames_deletion_and_a_reload():
    editor = asking("leverage", "A")
    editor.do("ask-about-state", "1")
    [*_, effect, _] = exported(editor, "What it hangs on")[0]
    p = weight_of(A="1") / weight_of()
    assert abs(effect) <= p * (1 - p) and f") = {p:.3f}" in answer(editor)
    editor.do("rename", key("variable", "A"), "<b>Alice")
    assert "For <b>Alice" in answer(editor) and "<b>Alice" not in editor.html("dock")
    again = Editor(editor.session.document)
    resume(again.session, bookmark(editor.session))
    again.do("hover")
    assert answer(again) == answer(editor)
    editor.do("delete")
    assert "Answer" not in answer(editor)
    editor.do("undo")
    assert f") = {p:.3f}" in answer(editor)
    editor.do("close-answer")
    assert "Answer" not in answer(editor) and "question" not in bookmark(editor.session)


@pytest.mark.parametrize("kind", ["joint", "explanations", "advice", "leverage"])
def test_impossible_evidence_leaves_no_stale_answer(kind):
    model = Model(map(Variable, "AB"), [Factor("f", "AB", [1, 0, 2, 0])])
    editor = asking(kind, "A", source=Document(model))
    assert "Exact" in answer(editor)
    editor.do("click", key("state", "B", "1"))
    assert "Contradiction" in answer(editor) and "Exact" not in answer(editor)
    assert not [one for one in exhibits_of(editor.session) if "For A" in str(one.content)]


def test_continuous_variables_have_correlations():
    editor = asking("joint", "x0", "x1", source=Document(gaussian_models.chain(0, 1, 1)))
    assert "x0 0.000 ± 1.000 1.000 0.707 x1 1.000 ± 1.414 0.707 1.000" in answer(editor)
    editor.select(("variable", "x0"))
    editor.do("ask-advice")
    assert "x1 0.500 x2 0.292" in answer(editor)


def test_a_long_answer_is_paged_and_a_long_wait_can_be_cancelled():
    names = [f"v{n}" for n in range(400)]
    model = Model(map(Variable, names), [Factor(f"f{n}", [n], [1, 3]) for n in names])
    editor = asking("joint", *names[:6], source=Document(model))
    editor.do("turn-answer", 32)
    assert "1 1 1 1 1 1 0.178 33–64 of 64" in answer(editor)
    assert len(exported(editor, "Joint table")) == 64
    editor.select()
    editor.do("ask-joint")
    assert "Select fewer variables" in editor.notice
    perform(editor.session, "ask-explanations")
    editor.paint()
    assert "Cancel" in answer(editor) and "question" in editor.session.jobs
    perform(editor.session, "close-answer")
    assert "question" not in editor.session.jobs
