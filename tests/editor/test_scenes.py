"""A scene as a value: captured, written, read and gone to."""

import json

import pytest

from sepset_editor.core import scene
from sepset_editor.core.run import Position
from sepset_editor.core.viewport import Bounds
from tests.editor.debugging import chain, send, status, table
from tests.editor.sessions import Editor


def visit(editor, shown):
    scene.go_to(editor.session, shown)
    editor.do("ping")


def through_json(shown):
    return scene.read(json.loads(json.dumps(scene.written(shown))))


def test_a_scene_brings_back_options_evidence_and_messages_sent_by_hand():
    editor = Editor(chain(3))
    editor.do("set-reduction", "max")
    editor.do("set-weight", "x2", "0", "0.25")
    editor.do("rule-out", "x0", "0")
    send(editor, "x2", "f2")
    send(editor, "f2", "x1")
    other = Editor(chain(3))
    other.do("run")
    visit(other, through_json(scene.capture(editor.session)))
    assert other.model.evidence == editor.model.evidence
    assert (table(other), status(other)) == (table(editor), status(editor))
    # max(9 * 0.25, 1) against max(0.25, 9)
    assert table(other)["x1"] == ["0.200", "0.800"]
    other.do("undo")
    assert not other.model.evidence


def test_a_window_is_shown_whole_on_any_canvas_until_the_camera_moves():
    editor = Editor(chain(9))
    editor.do("resized", 800, 600)
    assert scene.capture(editor.session).window is None
    editor.do("looked", 100, 50, 2)
    shown = scene.capture(editor.session)
    assert shown.window == Bounds(-100, -100, 300, 200)
    editor.do("fit")
    visit(editor, through_json(shown))
    for size, scale in [((1600, 900), 3), ((400, 700), 1)]:
        editor.do("resized", *size)
        assert editor.session.view.viewport[:3] == (100, 50, scale)
    editor.do("looked", 0, 0, 2)
    editor.do("resized", 1600, 900)
    assert editor.session.view.viewport[:3] == (0, 0, 2)


@pytest.mark.parametrize("start", ["triangulate", "purge-and-merge"])
def test_a_scene_enters_and_leaves_a_stage(start):
    editor = Editor("misconception")
    editor.do("looked", 10, 20, 2)
    outside = scene.capture(editor.session)
    editor.do(start)
    editor.do("step")
    inside, words = through_json(scene.capture(editor.session)), status(editor)
    editor.do("step")
    visit(editor, outside)
    assert not editor.session.view.stage
    assert editor.session.view.viewport[:3] == (10, 20, 2)
    visit(editor, inside)
    assert status(editor) == words


def test_a_text_that_was_just_written_is_not_selected_in_a_scene():
    editor = Editor(chain(2))
    editor.do("write-text", "t1", None, [0, 0], "Title")
    assert editor.session.view.selection and not scene.capture(editor.session).selection


def test_what_makes_no_sense_is_passed_over():
    editor = Editor(chain(3))
    evidence = {"x0": "1", "x1": "maybe", "x2": {"likelihood": {"0": "much"}}, "y": "0", "z": []}
    junk = {"tab": "lost", "step": 2, "window": [0, 0, 0, 1e999], "stage": "x", "focus": [[1], 2]}
    visit(editor, scene.read({**junk, "evidence": evidence, "merging": [], "working": 3}))
    assert editor.model.evidence == {"x0": "1"}
    assert scene.capture(editor.session).position == Position()
    assert scene.read([]) == scene.Scene()
