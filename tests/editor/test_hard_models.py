"""Models that take a search or conditioning, in the editor and from the command."""

import json

import networkx as nx
import pytest

import sepset
from benchmarks.puzzles import planar_borders
from sepset import Document
from sepset.generators import map_colouring
from sepset_editor.cli import main
from sepset_editor.core.commands import perform
from tests.editor.debugging import text
from tests.editor.sessions import Editor
from tests.engine.test_exact_routes import pairwise

MAP = map_colouring(planar_borders(30, 0), "rgby")


def maximised():
    editor = Editor(MAP)
    editor.do("set-reduction", "max")
    return editor


def dock(editor, tab):
    editor.do("dock", tab)
    return text(editor.html("dock"))


@pytest.mark.slow
def test_a_run_that_ends_on_an_impossible_assignment_goes_on_to_search():
    editor = maximised()
    editor.do("run")
    assert "No neighbours alike" in dock(editor, "Result")
    beliefs = dock(editor, "Beliefs")
    assert "backtracking then found a possible assignment" in beliefs
    assert "Best guess" in beliefs
    editor.do("reset")
    assert "Best guess" not in dock(editor, "Beliefs")
    assert "undecided" in dock(editor, "Result")


def test_the_search_can_be_cancelled():
    editor = maximised()
    editor.do("dock", "Plots")
    editor.do("run")
    perform(editor.session, "dock", "Beliefs")
    editor.paint()
    assert "Searching for a possible one" in text(editor.html("dock"))
    editor.do("cancel-search")
    assert "was cancelled. An impossible guess" in dock(editor, "Beliefs")


@pytest.mark.slow
def test_a_long_exact_answer_waits_to_be_asked_for_and_shows_its_progress():
    editor = Editor(Document(pairwise(nx.complete_bipartite_graph(24, 24))))
    assert "would take a while" in dock(editor, "Beliefs")
    perform(editor.session, "compute-exact")
    editor.paint()
    while "Conditioning on" not in text(editor.html("dock")):
        editor.session.jobs._step("exact", editor.session.jobs._running["exact"])
        editor.paint()
    assert "0% of about" in text(editor.html("dock").partition("<table")[0])
    editor.do("cancel-exact")
    assert "would take a while" in dock(editor, "Beliefs")


def test_the_command_decimates_unless_told_not_to(tmp_path, capsys):
    sepset.save(MAP, path := tmp_path / "map.json")
    words = ["solve", str(path), "--max", "--graph", "bethe", "--json"]
    assert main(words) == 0
    assert json.loads(capsys.readouterr().out)["log10_map"] == 0
    assert main([*words, "--no-decimate"]) == 1


def test_the_command_has_a_time_budget(tmp_path, capsys):
    sepset.save(pairwise(nx.complete_bipartite_graph(24, 24)), path := tmp_path / "wide.json")
    assert main(["solve", str(path), "--seconds", "3"]) == 2
    assert "the time budget is 3 seconds" in capsys.readouterr().err
