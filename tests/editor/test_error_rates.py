"""A code's frame-error curve in the Result tab, and real codes and puzzles in the editor."""

import json

import pytest

from sepset.generators import frame_error_curves, parity_code
from sepset_editor.core.bookmark import REMEMBERED
from sepset_editor.core.commands import perform
from sepset_editor.widgets.dock import charts_shown
from tests.editor.sessions import key
from tests.editor.test_results import caption, opened, texts
from tests.engine.test_codes_and_puzzles import hamming

pytestmark = pytest.mark.slow


@pytest.fixture
def editor():
    editor = opened(parity_code(hamming(3)))
    editor.do("code-view", "rates")
    editor.do("trial-noises", "0.2, 0, 0.1")
    editor.do("trial-words", "80")
    return editor


def counts(editor):
    return texts(editor, ".error-rates td .label")


def test_the_curve_is_the_librarys_and_leaves_out_levels_without_errors(editor):
    editor.do("run-trial")
    curves = frame_error_curves(editor.model, [0, 0.1, 0.2], words=80)
    levels = zip(*[curve.points for curve in curves], strict=True)
    assert counts(editor) == [f"{point.errors} of 80" for level in levels for point in level]
    assert caption(editor) == ["Frame errors, binary symmetric channel"]
    [chart] = charts_shown(editor.session)
    assert [list(series.x) for series in chart.series] == [[0.1, 0.2]] * 4
    assert [key.label for key in chart.keys] == ["Factor graph", "LTRIP"]


def test_a_curve_outlives_a_renaming_and_a_reload_but_not_its_checks(editor):
    editor.do("run-trial")
    before = counts(editor)
    editor.do("rename", key("variable", "b1"), "first")
    again = opened(editor.session.document)
    stored = json.dumps(REMEMBERED["trial"].write(editor.session))
    REMEMBERED["trial"].read(again.session, json.loads(stored))
    again.do("dismiss")
    assert counts(editor) == counts(again) == before
    editor.select(("factor", "check1"))
    editor.do("delete")
    assert counts(editor) == []
    editor.do("undo")
    assert counts(editor) == before


def test_a_run_that_is_stopped_says_so(editor):
    editor.do("trial-words", "1,000,000")
    perform(editor.session, "run-trial")
    editor.work()
    editor.do("cancel-job", "error-rates")
    assert caption(editor)[1] == "Stopped early"


def test_a_noise_that_the_channel_cannot_have_changes_nothing(editor):
    editor.do("trial-noises", "0.5, 1.5")
    assert "between 0 and 1" in editor.notice
    assert 'value="0, 0.1, 0.2"' in editor.html("dock")


def test_a_word_decodes_through_checks_of_64_bits():
    editor = opened(parity_code(hamming(7), "1?1" + "0" * 124, noise=0), "run")
    assert caption(editor)[0].startswith("A codeword")
    assert texts(editor, "dd")[1].startswith("1110")
