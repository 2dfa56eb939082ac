"""A dropped file of cases: its rows as evidence, its answers, and learning from it."""

import csv
import io

import numpy as np
import pytest

from sepset import Document, Factor, Model, Variable, formats
from sepset_editor.core.board import NETWORK
from sepset_editor.core.bookmark import bookmark, resume
from sepset_editor.core.commands import perform
from sepset_editor.core.items import Item
from sepset_editor.widgets.dock import charts_shown
from tests.editor.sessions import Editor, key
from tests.editor.test_case_commands import MODEL

DAYS = "day,rain,wet\n<b>Mon,yes,yes\n=Tue,no,no\nWed,no,no\nThu,,no\n"


def drop(editor, **texts):
    files = [(name.replace("_", "."), len(text), text.encode()) for name, text in texts.items()]
    editor.do("receive-files", None, files)


def dock(editor):
    return editor.soup("dock").get_text(" ")


def downloaded(editor):
    name, content = editor.download
    return name, content.decode("utf-8-sig")


@pytest.fixture(params=[None, NETWORK])
def editor(request):
    editor = Editor(Document(MODEL, "Lawn"), request.param)
    editor.paint()
    assert "Data" not in dock(editor)
    drop(editor, days_csv=DAYS)
    return editor


def test_rows_become_the_evidence_and_one_undo_takes_them_back(editor):
    assert (editor.model.evidence, "of 4 cases" in dock(editor)) == ({}, True)
    editor.do("step-case", 1)
    assert editor.model.evidence == {"rain": "yes", "wet": "yes"}
    assert "Line 2 is the evidence · day <b>Mon" in dock(editor)
    editor.do("go-to-case", "99")
    assert editor.model.evidence == {"wet": "no"}
    editor.do("undo")
    assert editor.model.evidence == {}
    assert "no longer that of this case" in dock(editor)


def test_answers_owe_nothing_to_the_case_on_show(editor):
    editor.do("step-case", 1)
    editor.do("download-answers")
    name, text = downloaded(editor)
    rows = [(row["day"], row["P(rain=no)"]) for row in csv.DictReader(io.StringIO(text))]
    assert name == "days-answers.csv"
    assert rows == [("<b>Mon", "0.0"), ("'=Tue", "1.0"), ("Wed", "1.0"), ("Thu", "1.0")]


def test_learning_is_one_edit_with_its_likelihood_and_its_changes(editor):
    editor.do("step-case", 1)
    editor.do("learning-option", "prior", "0,5")
    editor.do("toggle-learning", "p(wet)", False)
    editor.do("learn")
    assert editor.model.factor("p(rain)").values == pytest.approx([0.7, 0.3])
    assert editor.model.factor("p(wet)") is MODEL.factor("p(wet)")
    assert "p(rain=no) 0.800 0.700" in dock(editor)
    [chart] = charts_shown(editor.session)
    assert chart.series[0].y[-1] == pytest.approx(np.log(0.3 * (0.7 * 0.75) ** 3))
    editor.do("undo")
    assert (editor.model.factors, len(editor.model.evidence)) == (MODEL.factors, 2)
    assert "0.700" not in dock(editor)
    editor.do("redo")
    assert "p(rain=no) 0.800 0.700" in dock(editor)


def test_the_choices_for_learning_survive_a_reload(editor):
    assert "learning" not in bookmark(editor.session)
    editor.do("learning-option", "prior", "2")
    editor.do("learning-option", "weights", "n")
    editor.do("toggle-learning", "p(wet)", False)
    again = Editor(Document(MODEL))
    resume(again.session, bookmark(editor.session))
    drop(again, tally_csv="rain,wet,n\nyes,yes,1\nno,no,5\n")
    assert "a row counts by n" in dock(again)
    again.do("learn")
    assert again.model.factor("p(rain)").values == pytest.approx([0.7, 0.3])
    assert again.model.factor("p(wet)") is MODEL.factor("p(wet)")


def test_one_of_many_tables_can_be_kept_by_selecting_it():
    names = [f"x{n}" for n in range(70)]
    factors = [Factor(f"p({name})", [name], [0.5, 0.5], child=name) for name in names]
    editor = Editor(Document(Model(map(Variable, names), factors)))
    drop(editor, bits_csv="x1,x2\n0,1\n")
    assert "p(x2)" not in dock(editor)
    editor.session.show(selection=(Item("variable", "x2"),))
    editor.do("dock", "Data")
    assert "p(x2)" in dock(editor) and "p(x1)" not in dock(editor)


def test_columns_follow_their_variables_and_states(editor):
    editor.do("rename", key("variable", "rain"), "shower")
    editor.do("rename-state", "shower", "yes", "heavy")
    editor.do("move-state", "shower", "heavy", 0)
    assert editor.model.variable("shower").states == ("heavy", "no")
    editor.do("step-case", 1)
    assert editor.model.evidence == {"shower": "heavy", "wet": "yes"}
    editor.do("remove-state", "shower", "heavy")
    assert "Line 2 of the cases has a state that “shower” has lost" in dock(editor)
    editor.do("undo")
    assert "Line 2 is the evidence" in dock(editor)


@pytest.mark.parametrize("interruption", [("cancel-job", "Learning"), ("undo",)])
def test_learning_that_is_cut_short_changes_nothing(interruption):
    editor = Editor(Document(MODEL))
    drop(editor, days_csv="wet\nyes\nno\nno\n")
    editor.do("learn")
    editor.session.jobs.work_for = lambda steps, seconds: False
    perform(editor.session, "learn")
    expected = MODEL.factors if interruption == ("undo",) else editor.model.factors
    editor.do(*interruption)
    assert editor.model.factors == expected
    assert "Log-likelihood" not in dock(editor)


def test_samples_can_be_dropped_back_with_their_model():
    editor = Editor(Document(MODEL.observe({"rain": "yes"}), "Lawn"))
    editor.do("download-samples", {"count": "50", "seed": "1", "given": "on"})
    assert downloaded(editor) == ("Lawn-samples.csv", "rain,wet\r\n" + "yes,yes\r\n" * 50)
    editor.do("download-samples", {"count": "2,000", "seed": "1"})
    fresh, text = Editor(), downloaded(editor)[1]
    drop(fresh, samples_txt=text)
    assert "samples.txt" in fresh.notice
    drop(fresh, samples_csv=text, lawn_bif=formats.write(Document(MODEL), "a.bif").decode())
    fresh.do("learn")
    assert fresh.model.factor("p(wet)").values == pytest.approx(MODEL.factors[1].values, abs=0.03)


def test_a_bad_file_and_a_log_leave_the_open_cases_alone(editor):
    drop(editor, more_csv="rain\nperhaps\n")
    assert editor.notice.startswith("more.csv: Line 2, column 1: 'rain' has no state 'perhaps'")
    drop(editor, log_csv="from,to,values\nwet,p(wet),1,1\n")
    editor.do("dock", "Data")
    assert "days.csv" in dock(editor)
    drop(editor, tabbed_txt="rain\twet\nno\tno\n")
    assert "of 1 case " in dock(editor)
