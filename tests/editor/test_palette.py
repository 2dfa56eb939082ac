"""Ctrl+K finds what people type, and each result does it or asks for what it lacks."""

import pytest

from sepset import example_document
from sepset_editor.core.commands import COMMANDS
from sepset_editor.core.cover import Cover
from sepset_editor.core.items import Item
from sepset_editor.features.help.errands import ERRANDS, OTHER_WORDS
from sepset_editor.features.help.palette import Query, results
from sepset_editor.features.triangulation.commands import progress_of
from tests.editor.sessions import Editor
from tests.editor.test_manual import with_manual


def enter(editor, *texts):
    editor.do("palette")
    for text in texts:
        editor.do("query", text)
        editor.do("run-first", {"query": text})
    return editor.session


def student(tab=None):
    return Editor(example_document("student"), tab)


@pytest.mark.parametrize(
    "texts",
    [["observe", "gra", "c"], ["observe Grade=C"], ["set evidence grade", "C"], ["grade = c"]],
)
def test_observe(texts):
    session = enter(student(), *texts)
    assert (dict(session.model.evidence), session.view.popup) == ({"Grade": "C"}, None)


def test_a_continuous_variable_takes_a_typed_value():
    session = enter(Editor(example_document("kalman")), "observe", "x4", "-2,5")
    assert session.model.evidence["x4"] == -2.5


def test_run_options_lead_off_the_network_to_a_run():
    editor = student("")
    for texts in (["max"], ["flooding"], ["damping", "0.3"]):
        options = enter(editor, *texts).options
    assert (options.reduction, options.schedule, options.damping) == ("max", "flooding", 0.3)
    assert editor.session.view.tab is None


def test_eliminate():
    session = enter(student(), "eliminate", "SAT")
    assert (session.view.stage, progress_of(session).order) == ("triangulation", ("SAT",))


@pytest.mark.parametrize("word", ["normalise", "Normalize"])
def test_normalise(word):
    session = enter(Editor(example_document("four-variable-chain")), word, "fb", "X2")
    assert session.model.factor("fb").values.ravel() == pytest.approx([2 / 3, 1 / 3, 0.2, 0.8])


def test_a_conditional_table_is_first_offered_its_own_variable():
    editor = Editor(example_document("start-here"))
    values = enter(editor, "normalise", "grass", "").model.factor("p(Grass|Rain)").values
    assert values.ravel() == pytest.approx([0.9, 0.1, 0.2, 0.8])


def test_one_observation_is_taken_back():
    editor = student()
    for text in ("observe Grade=C", "observe SAT high", "unobserve grade"):
        enter(editor, text)
    assert list(editor.model.evidence) == ["SAT"]


def test_a_variable_is_found_from_a_cluster_graph():
    editor = Editor(example_document("start-here"), "Clusters")
    assert list(enter(editor, "delete umb").model.variables_by_name) == ["Rain", "Grass"]


def test_the_selection_answers_the_first_question():
    editor = student()
    editor.select(("variable", "SAT"))
    labels = [result.label for result in results(editor.session, "add state")]
    assert labels == ["Add a state: SAT", "Add a state…"]
    assert len(enter(editor, "add state").model.variable("SAT").states) == 3


def test_a_command_for_the_selection_asks_for_one():
    session = enter(student(), "make the root", "Letter")
    assert (session.subject, session.options.root) == (Item("variable", "Letter"), "Letter")


def test_a_command_for_the_selection_takes_a_typed_name_of_several_words():
    editor = student()
    editor.do("rename", Item("variable", "SAT").key, "Test score")
    assert "Test score" not in enter(editor, "delete test score").model.variables_by_name


@pytest.mark.parametrize("tab", [None, ""])
@pytest.mark.parametrize("text", ["marginal of Letter", "explain Letter"])
def test_a_belief_is_worked_out(text, tab):
    editor = student(tab)
    enter(editor, text)
    assert "0.502" in editor.html("inspector")


def test_every_errand_can_be_done_by_taking_its_first_answers():
    editor = student()
    assert OTHER_WORDS.keys() <= COMMANDS.keys()
    for errand in ERRANDS:
        editor.session.open(example_document("student"))
        if errand.command == "clear-evidence":
            editor.do("observe", "Grade", "C")
        assert results(editor.session, errand.label)[0].action == ("errand", errand.label)
        session = enter(
            editor, errand.label, *["0.5" * (errand.label == "Damping")] * len(errand.asks)
        )
        notice, popup = session.view.notice, session.view.popup
        assert not (popup and popup.name == "palette"), errand.label
        assert not (notice and notice.tone != "loss"), errand.label
        session.keep(Query())


def test_a_cover_keeps_errands_from_acting():
    session = student().session
    session.keep(Cover("Not now.", {"help"}))
    assert results(session, "eliminate SAT")[0].action == ("tell", "Not now.")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("what is a sepset?", "Sepset"),
        ("hard models", "Hard models"),
        ("png", "Export…"),
        ("marginals", "Show Beliefs"),
        ("tidy", "Tidy layout"),
        ("map", "Max-product"),
        ("observing", "Observe…"),
        ("observe high marks", "Observe…"),
        ("run", "Run"),
        ("dark mode", "Dark theme"),
        ("φ3", "Select: φ3"),
        ("find D", "Select: D"),
        ("factor graph", "Open the tab: Factor graph"),
        ("start here", "Open the example: Start here"),
    ],
)
def test_the_first_result(text, label):
    assert results(with_manual("five-clusters").session, text)[0].label == label
