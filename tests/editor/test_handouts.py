"""A teacher sets an exercise, a student answers its handout, and the teacher marks it."""

import json
from dataclasses import replace

import pytest

from sepset import Document, GaussianFactor, Model, Variable, load_document
from sepset.coursework.exercise import Exercise, Task, handout, with_exercise
from sepset.formats.native import loads
from sepset_editor.canvas.painters import scene_of
from sepset_editor.core.bookmark import send_in_order
from sepset_editor.core.commands import offered
from sepset_editor.features.handouts.state import current
from sepset_editor.widgets.slots import REGIONS
from tests.editor.sessions import Editor, key
from tests.oracle import CASES

TREE = CASES.parent / "coursework" / "tree.sepset.json"


def page(editor):
    return editor.soup(*REGIONS)


def press(editor, label):
    found = [b for b in page(editor).select("button") if b.get_text() == label]
    editor.do(*json.loads(found[-1]["data-click"]))


def titles(editor):
    return [task.title for task in current(editor.session).tasks]


@pytest.fixture
def teacher():
    editor = Editor(load_document(TREE))
    editor.do("set-exercise")
    editor.select(("variable", "x1"))
    press(editor, "The messages to x1, and its belief")
    return editor


def handed_out(teacher):
    teacher.do("save-handout")
    student = Editor(loads(teacher.download[1].decode()))
    student.do("tab", None)
    return student


def test_the_tasks_follow_renames_and_go_with_what_they_name(teacher):
    assert sorted(titles(teacher)) == ["Belief of x1", "x3 → φC", "φC → x1", "φD → x3", "φE → x3"]
    assert "0.277592, 0.722408" in page(teacher).get_text()
    teacher.do("rename", key("variable", "x3"), "hub")
    assert "hub → φC" in titles(teacher)
    teacher.select(("factor", "φD"))
    teacher.do("delete")
    assert (len(titles(teacher)), teacher.notice) == (
        4,
        "Not kept: the numbers of φD; the task φD → hub.",
    )
    teacher.do("undo")
    assert "φD → hub" in titles(teacher)


def test_no_command_makes_a_handout_show_an_answer(teacher):
    student = handed_out(teacher)
    for entry in offered():
        if entry.name in ("new", "undo"):
            continue
        student.select(("variable", "x1"))
        student.do(entry.name)
        marks = [mark for layer in scene_of(student.session).values() for mark in layer]
        shown = page(student).get_text() + repr([getattr(mark, "text", "") for mark in marks])
        assert not any(number in shown for number in ("0.278", "0.722", "19920", "19,920")), entry
        assert not getattr(student.session.trace, "cursor", 0)
    assert [tab.get_text() for tab in page(student).select(".dock-tabs button")] == ["Exercise"]


def test_answers_are_saved_and_marked(teacher):
    student = handed_out(teacher)
    student.do("rename", key("variable", "x1"), "y")
    assert "part of the question" in student.notice
    answers = {"φD → x3": "20 8", "φE → x3": "51 30", "x3 → φC": "1020 24O"}
    for title, texts in answers.items():
        for cell, text in enumerate(texts.split()):
            student.do("answer-cell", titles(student).index(title), cell, text)
    student.do("finish-exercise")
    assert "x3 → φC. At x3 = 1" in student.notice
    student.do("answer-cell", titles(student).index("x3 → φC"), 1, "240")
    student.do("set-student", "Ann")
    student.do("finish-exercise")
    assert "2 of 5" in page(student).get_text()
    student.do("run")
    assert "0.722" in page(student).get_text()

    student.do("save")
    files = [("ann.sepset.json", 1, student.download[1]), ("essay.pdf", 1, b"%PDF\0")]
    teacher.do("receive-files", None, files)
    teacher.do("download-marks")
    _, ann, essay = teacher.download[1].decode().splitlines()
    assert ann.startswith("ann.sepset.json,Ann,2,5,1,1,1,2,unexplained,,")
    assert essay.startswith("essay.pdf,,,,,,,,,")
    teacher.do("remove-task", 0)
    assert "It answers another exercise." in page(teacher).get_text()


def test_learning_in_the_background_can_not_change_a_finished_handout(teacher):
    student = handed_out(teacher)
    student.do("finish-exercise")
    answered = student.model
    student.do("receive-cases", "cases.csv", f"x1\n{answered.variable('x1').states[0]}\n".encode())
    student.session.jobs.work_for = lambda steps, seconds: False
    student.do("learn")
    assert student.model is answered
    assert student.notice.startswith("A handout stays as it was answered.")


def test_a_graph_is_judged_and_mended_with_no_help():
    teacher = Editor("five-clusters", "no-path")
    teacher.do("set-exercise")
    press(teacher, "Judge this graph")
    press(teacher, "Mend this graph")
    student = handed_out(teacher)
    student.do("tab", "no-path, mended")
    assert not page(student).select(".verdict")
    assert "running intersection" not in page(student).get_text()
    student.do("blame", 0, "B", True)
    student.do("rename-graph", "no-path, mended", "mine")
    student.select(("cluster", "2"), ("cluster", "4"))
    student.do("connect-selection")
    student.do("finish-exercise")
    assert "2 of 2" in page(student).get_text()
    assert len(page(student).select(".verdict")) == 2


def test_neither_a_screen_reader_nor_an_edge_tells_of_a_graph_s_faults():
    teacher = Editor("five-clusters", "no-path")
    teacher.do("set-exercise")
    press(teacher, "Judge this graph")
    teacher.do("tab", "legal")
    press(teacher, "Judge this graph")
    student = handed_out(teacher)
    student.do("tab", "no-path")
    assert "announce" not in [effect[0] for effect in student.effects]

    def warns(editor):
        editor.do("tab", "legal")
        for edge in list(editor.session.board.links_by_item):
            editor.select(edge)
            yield "would close the loop" in page(editor).get_text()

    assert (any(warns(teacher)), any(warns(student))) == (True, False)


def test_a_tree_s_message_is_asked_for_once_however_often_it_was_sent(teacher):
    teacher.select()
    send_in_order(teacher.session, [("φF", "x5")] * 2)
    teacher.do("dock", "Exercise")
    press(teacher, "The messages sent so far")
    assert titles(teacher).count("φF → x5") == 1


def test_max_sum_s_answers_are_shown_as_logs(teacher):
    teacher.do("set-method", "max-sum")
    # φD → x3 is ln 8, ln 6.
    assert "0, -0.287682" in page(teacher).get_text()


def test_a_task_that_evidence_has_spoiled_is_not_handed_out():
    factor = GaussianFactor("f", ["x", "y"], [[2, -1], [-1, 2]], [0, 1])
    model = Model([Variable(name, continuous=True) for name in "xy"], [factor], {"y": 1.0})
    exercise = Exercise((Task("marginal", None, ("y",)),))
    teacher = Editor(with_exercise(Document(model), exercise))
    teacher.do("dock", "Exercise")
    teacher.do("save-handout")
    assert "Marginal of y can't be asked for" in teacher.notice


def test_a_student_sees_a_gaussian_s_numbers_and_must_condition_it():
    factor = GaussianFactor("f", ["x", "y"], [[2.75, -1], [-1, 2]], [0, 1])
    model = Model([Variable(name, continuous=True) for name in "xy"], [factor], {"y": 1.5})
    teacher = Editor(Document(model))
    teacher.do("tab", None)
    teacher.do("set-exercise")
    teacher.select(("variable", "x"))
    press(teacher, "The messages to x, and its belief")
    student = handed_out(teacher)
    assert titles(student) == ["f → x", "Belief of x"]
    student.select(("factor", "f"))
    assert page(student).select('input[value="2.75"]')
    student.do("answer-cell", 0, 0, "2.75")
    student.do("answer-cell", 0, 1, "3/2")
    student.do("finish-exercise")
    assert "1 of 2" in page(student).get_text()


def test_a_handout_says_which_cluster_has_the_evidence():
    document = load_document(CASES / "five-clusters.sepset.json")
    exercise = Exercise((Task("message", "legal", ("1", "2")),))
    observed = replace(document, model=document.model.observe({"E": "1"}))
    student = Editor(handout(observed, exercise))
    student.do("tab", "legal")
    assert "E = 1, as a factor of cluster 4." in page(student).get_text()
