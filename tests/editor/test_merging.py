"""Purge-and-merge, stepped in the editor."""

import re

import numpy as np

from benchmarks.puzzles import HARDEST_SUDOKUS
from sepset import Document, Factor, Model, Variable
from sepset.generators import sudoku
from sepset_editor.canvas.marks import Layer
from sepset_editor.canvas.painters import scene_of
from sepset_editor.core.bookmark import bookmark, resume
from sepset_editor.features.merging import commands
from tests.editor.debugging import status, text
from tests.editor.sessions import Editor


def ring(size, evidence=None):
    differ = [Factor(pair, pair, 1 - np.eye(size)) for pair in ("AB", "BC", "CA")]
    editor = Editor(Document(Model([Variable(name, size) for name in "ABC"], differ, evidence)))
    editor.do("purge-and-merge")
    return editor


def inspector(editor):
    return text(editor.html("inspector"))


def on_canvas(editor, layer):
    return [mark.text for mark in scene_of(editor.session)[layer]]


def test_a_loop_merges_into_a_tree():
    editor = ring(3)
    assert on_canvas(editor, Layer.NAME) == ["AB", "BC", "CA"]
    editor.do("step")
    assert "merge into 1, of 12 rows" in inspector(editor)
    editor.do("step")
    assert "purged: 6 rows." in inspector(editor)
    editor.do("run")
    assert "The graph is a tree" in inspector(editor)
    assert "Step 3 of 3" in status(editor)
    editor.do("back")
    assert "Step 2 of 3" in status(editor)


def test_an_edit_is_followed_and_a_contradiction_is_said():
    editor = ring(2)
    editor.do("run")
    assert "No solution" in inspector(editor)
    editor = ring(3, {"A": 0})
    editor.do("step")
    assert "<s>0</s>" in editor.html("inspector")
    editor.do("clear-evidence", "A")
    assert "merge into" in inspector(editor)


def test_the_step_survives_a_reload_and_leaving():
    editor = ring(3)
    editor.do("step")
    again = Editor(editor.session.document)
    resume(again.session, bookmark(editor.session))
    again.do("fit")
    assert inspector(again) == inspector(editor)
    editor.do("triangulate")
    editor.do("purge-and-merge")
    assert "Step 1 of 3" in status(editor)


def test_too_many_rows_end_the_steps_with_the_cause(monkeypatch):
    monkeypatch.setattr(commands, "_MOST_ROWS", 17)
    editor = ring(3)
    editor.do("run")
    assert "more than 17 rows" in inspector(editor)


def test_a_sudoku_shows_its_board():
    editor = Editor(sudoku(HARDEST_SUDOKUS[1]))
    editor.do("purge-and-merge", "run")
    assert "Solved" in inspector(editor)
    assert re.search(r"Candidates 1 6 2 8 5 7 4 9 3 ", inspector(editor))
