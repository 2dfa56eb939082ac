"""Independence, by selecting in the editor and from the command."""

import json

import pytest

from sepset import save
from sepset.examples import EXAMPLES
from sepset_editor.canvas.marks import Layer
from sepset_editor.canvas.painters import scene_of
from sepset_editor.cli import main
from sepset_editor.core.board import NETWORK
from tests.editor.debugging import text
from tests.editor.sessions import Editor, key

ASIA_QUESTIONS = [
    ("lung", "bronc", "smoke", True),
    ("asia", "smoke", "lung", True),
    ("xray,tub", "bronc", "lung", True),
    ("tub", "smoke", "dysp", False),
    ("asia", "smoke", "lung,dysp", False),
]


def asking(*names, tab=NETWORK):
    editor = Editor(EXAMPLES["asia"].build(), tab)
    editor.select(*(("variable", name) for name in names))
    return editor


def nodes_under(editor, layer):
    items, marks = editor.session.board.items, scene_of(editor.session)[layer]
    places = (place for mark in marks for place in mark[1:3] if isinstance(place, tuple))
    return {items[place.one].name for place in places}


@pytest.mark.parametrize(("x", "y", "given", "expected"), ASIA_QUESTIONS)
def test_the_command(x, y, given, expected, tmp_path, capsys):
    save(EXAMPLES["asia"].build().model, path := tmp_path / "asia.sepset.json")
    assert main(["independent", str(path), x, y, "--given", given, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["independent"] is expected
    assert main(["independent", str(path), x, x]) == 2


@pytest.mark.parametrize("tab", [NETWORK, None])
def test_an_active_trail_is_drawn_and_told(tab):
    editor = asking("tub", "smoke", "xray", tab=tab)
    assert "tub → either ← lung ← smoke" in text(editor.html("inspector"))
    assert "opened by its descendant xray" in text(editor.html("inspector"))
    variables = nodes_under(editor, Layer.STRONG) & editor.model.sizes.keys()
    assert variables == {"tub", "either", "lung", "smoke"}


def test_what_blocks_each_trail_is_marked_and_roles_follow_a_rename():
    editor = asking("smoke", "lung", "bronc")
    editor.do("set-role", "smoke", "given")
    assert "Choose at least one X" in text(editor.html("inspector"))
    editor.do("set-role", "bronc", "x")
    editor.do("rename", key("variable", "smoke"), "pipe")
    assert "bronc and lung are independent given pipe" in text(editor.html("inspector"))
    tags = {
        editor.model.variables[mark.at.one].name: mark.text
        for mark in scene_of(editor.session)[Layer.NOTE]
        if mark.text.endswith("blocks")
    }
    assert tags == {"pipe": "given: blocks", "dysp": "collider: blocks"}


def test_what_the_evidence_cuts_off_from_the_selection_is_shaded():
    editor = asking("asia")
    assert nodes_under(editor, Layer.VEIL) == {"smoke", "lung", "bronc"}
    editor.do("click", key("state", "either", "yes"))
    assert nodes_under(editor, Layer.VEIL) == {"xray"}


def test_rows_that_miss_one_are_named_as_the_reason_for_plain_separation():
    editor = asking("tub", "lung")
    assert "tub and lung are independent" in text(editor.html("inspector"))
    editor.do("grid-key", "p(either|tub,lung)", "5", "Enter", False, False)
    assert "By separation, tub and lung may be dependent" in text(editor.html("inspector"))
    assert "Rows of p(either|tub,lung) don't sum to 1" in text(editor.html("inspector"))
