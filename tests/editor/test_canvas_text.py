"""Text on the canvas: written, moved, copied, saved and exported."""

from dataclasses import replace
from statistics import fmean

import pytest

from sepset.examples import example_document
from sepset.formats import native
from sepset_editor.canvas.marks import Layer
from sepset_editor.canvas.painters import scene_of
from sepset_editor.core.texts import LINE_HEIGHT
from sepset_editor.features.exports.figure import figure_of
from tests.editor.debugging import chain
from tests.editor.sessions import Editor, key
from tests.editor.test_exports import exported, words

FIRST = key("text", "t1")


def stored(editor):
    saved = native.loads(native.dumps(editor.session.document)).extras.get("texts", {})
    return [(text["tab"], text["at"], text["text"]) for text in saved.values()]


def written(source, tab=None, text="One\ntwo"):
    editor = Editor(source, tab)
    editor.do("write-text", "t1", tab, [900, -700], text)
    return editor


@pytest.mark.parametrize("tab", ["", None], ids=["network", "factors"])
def test_text_is_moved_copied_and_deleted_on_its_own_tab_and_each_is_undone(tab):
    editor = written("five-clusters", tab)
    model = editor.model
    editor.do("move", FIRST, 5, 10, None)
    editor.do("nudge-left")
    assert stored(editor) == [(tab, [895, -690], "One\ntwo")]
    editor.do("copy")
    [clip] = [effect[1] for effect in editor.effects if effect[0] == "copy"]
    editor.do("duplicate")
    assert len({tuple(at) for _, at, _ in stored(editor)}) == 2
    editor.do("tab", "no-path")
    assert "One" not in words(exported(editor, "SVG"))
    editor.do("paste", clip)
    assert [text[0] for text in stored(editor)] == [tab, tab, "no-path"]
    editor.do("delete")
    assert len(stored(editor)) == 2 and editor.model is model
    for count in (3, 2, 1, 1, 1, 0):
        editor.do("undo")
        assert len(stored(editor)) == count


def test_text_that_says_nothing_is_no_edit_and_emptying_one_deletes_it():
    editor = Editor(chain(2))
    editor.do("add-text")
    assert "Text on the canvas" in editor.html("overlay")
    editor.do("write-text", "t1", None, [0, 0], " \n")
    editor.do("finish-text", "t1")
    assert not editor.session.history.past and "textarea" not in editor.html("overlay")
    editor = written(chain(2))
    editor.do("start-renaming")
    assert "One\ntwo</textarea>" in editor.html("overlay")
    editor.do("write-text", "t1", None, [0, 0], "")
    assert not editor.session.document.extras


def test_new_text_starts_outside_a_loop():
    editor = Editor(example_document("start-here"), "Clusters")
    editor.do("press", "sepset 2 3 Rain")
    editor.session.show(viewport=editor.session.view.viewport._replace(width=760, height=620))
    editor.do("fit")
    editor.do("add-text")
    session = editor.session
    assert session.view.popup.at[1] < fmean(y for _, y in session.drawing.points)


def test_text_goes_with_its_tab():
    editor = written("five-clusters", "legal")
    editor.do("rename-graph", "legal", "good")
    editor.do("duplicate-graph")
    copy = editor.session.view.tab
    assert [text[0] for text in stored(editor)] == ["good", copy]
    editor.do("delete-graph")
    assert [text[0] for text in stored(editor)] == ["good"]


def test_text_is_fitted_and_exported_as_it_was_typed():
    editor = written(chain(2), text="x_1 <b> & 50% \\end\n\n  last\t\tcolumn")
    editor.do("fit")
    seen = editor.session.view.viewport.bounds()
    assert seen.holds((900, -700)) and seen.holds((1020, -640))
    for _ in ("in full", "plain"):
        assert {"x_1 <b> & 50% \\end", "last", "column"} <= set(words(exported(editor, "SVG")))
        tikz = exported(editor, "TikZ")
        assert r"\& 50\%" in tikz and "{last}" in tikz
        editor.do("export-detail", "plain")


def test_an_export_leaves_a_long_line_room_for_a_wider_typeface():
    editor = written(chain(2), text="A rather long line of text, with nothing to the right of it")
    [text] = editor.session.texts.values()
    left, _, right, _ = text.bounds
    assert figure_of(editor.session).bounds.right > left + 1.1 * (right - left)


def test_text_can_still_be_read_from_afar():
    editor = written(chain(2))
    editor.do("looked", 900, -700, 0.1)
    one, two = (m for m in scene_of(editor.session)[Layer.CAPTION] if m.text in ("One", "two"))
    assert (two.at.y - one.at.y) * 0.1 > Layer.CAPTION.value.size


def test_text_is_aligned_with_nodes():
    editor = written(chain(2))
    editor.select(("variable", "x0"), ("text", "t1"))
    editor.do("align-in-a-row")
    [(_, (x, top), _)] = stored(editor)
    middle = editor.session.document.positions.variables["x0"][1]
    assert (x, top + LINE_HEIGHT) == pytest.approx((900, middle), abs=0.1)


def test_a_canvas_with_only_text_is_not_empty():
    editor = written(None)
    assert "Double-click" not in editor.html("overlay")
    editor.do("undo")
    assert "Double-click" in editor.html("overlay")


def test_what_a_file_already_called_texts_is_never_lost():
    editor = written(replace(chain(2), extras={"texts": ["Genesis"]}))
    assert editor.session.document.extras["texts 2"] == ["Genesis"]


def test_garbled_text_in_a_file_is_passed_over_and_kept():
    good = {"at": [0, 0], "text": "kept", "by": "hand"}
    texts = {"a": good, "b": {**good, "at": ["x", 0]}, "c": {**good, "tab": "lost"}, "t1": []}
    editor = Editor(replace(chain(2), extras={"texts": texts}))
    assert words(exported(editor, "SVG")).count("kept") == 1
    editor.select(("text", "a"))
    editor.do("duplicate")
    after = editor.session.document.extras["texts"]
    assert after == {**texts, "a": {**good, "tab": None}, "t2": after["t2"]}
