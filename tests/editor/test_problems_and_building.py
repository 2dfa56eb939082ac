"""Building, repairing and reshaping cluster graphs, through the commands that the page sends."""

import json
import random
from dataclasses import replace
from itertools import combinations

import pytest

from sepset import Document, Factor, Model, Variable
from sepset.formats import native
from sepset_editor.canvas.marks import Text
from sepset_editor.canvas.painters import scene_of
from sepset_editor.edits.recipes import METHODS
from tests.editor.sessions import Editor, key
from tests.structures import assert_legal, drawing, random_graph, random_model, uniform_model


def canvas_texts(editor):
    marks = (mark for layer in scene_of(editor.session).values() for mark in layer)
    return [mark.text for mark in marks if isinstance(mark, Text)]


def controls(editor, region, selector):
    return editor.soup(region).select(selector)


def drawn(model, graph):
    return Editor(Document(replace(model, graphs=(graph,))), graph.name)


def scopes(editor):
    return sorted("".join(sorted(cluster.scope)) for cluster in editor.session.board.clusters)


@pytest.mark.parametrize("seed", range(8))
def test_every_build_opens_a_legal_tab_in_one_undoable_edit(seed):
    model = random_model(random.Random(seed))
    editor = Editor(Document(model))
    for count, method in enumerate(METHODS, 1):
        editor.do(f"build-{method}")
        assert editor.session.view.tab == editor.model.graphs[-1].name
        assert len(editor.session.history.past) == count
        assert_legal(model, editor.session.board.graph)


def test_a_bethe_graph_keeps_the_arrangement_of_the_factor_graph():
    editor = Editor("misconception")
    before = editor.session.drawing.points
    editor.do("build-bethe")
    after, sizes = editor.session.drawing.points, editor.session.board.sizes
    for i, j in combinations(range(len(before)), 2):
        gaps = [after[i][axis] - after[j][axis] for axis in (0, 1)]
        assert all(gaps[axis] * (before[i][axis] - before[j][axis]) >= 0 for axis in (0, 1))
        assert any(abs(gaps[axis]) > (sizes[i][axis] + sizes[j][axis]) / 2 for axis in (0, 1))


def test_ltrip_over_drawn_clusters_keeps_them_and_their_places():
    editor = Editor("five-clusters", "two-paths")
    before = scopes(editor), editor.session.drawing.points
    editor.do("build-reconnect")
    assert (scopes(editor), editor.session.drawing.points) == before
    assert_legal(editor.model, editor.session.board.graph)


def complete_graph(count, states):
    variables = [Variable(f"v{i}", states) for i in range(count)]
    pairs = combinations([variable.name for variable in variables], 2)
    return Document(Model(variables, [Factor(a + b, (a, b), [1] * states**2) for a, b in pairs]))


def test_a_drag_of_the_bound_is_one_edit():
    editor = Editor(complete_graph(6, 8))
    editor.do("build-join-graph")
    first = editor.session.board.graph
    for bound in (3, 4, 5, 6):
        editor.do("set-bound", "Join graph", bound)
        assert max(len(cluster.scope) for cluster in editor.session.board.clusters) == bound
    editor.do("end-gesture")
    editor.do("undo")
    assert editor.session.board.graph == first


def test_a_large_cost_is_stated_before_the_graph_opens():
    editor = Editor(complete_graph(10, 10))
    editor.do("build-junction-tree")
    assert not editor.model.graphs
    assert "1.0e10 cells a sweep" in editor.html("overlay")
    editor.do("settle-cost", True)
    assert editor.session.view.tab == "Junction tree"
    editor.do("build-junction-tree")
    editor.do("add-variable")
    assert "cells a sweep" not in editor.html("overlay")


def test_a_built_graph_survives_renaming_and_saving_and_then_rebuilds():
    editor = Editor(Document(uniform_model("ABC", f="AB", g="BC")))
    editor.do("build-junction-tree")
    editor.do("rename-graph", "Junction tree", " Mine ")
    editor.do("rename", key("variable", "A"), "Z")
    assert "has changed" not in editor.html("inspector")
    editor = Editor(native.loads(native.dumps(editor.session.document)))
    editor.do("connect", key("variable", "Z"), key("variable", "C"))
    editor.do("tab", "Mine")
    assert scopes(editor) == ["BC", "BZ"]
    assert "The model has changed. No cluster holds f1." in editor.html("overlay")
    editor.do("focus-problem", 0)
    assert {"Lacks C", "Lacks Z"} <= set(canvas_texts(editor))
    editor.do("rebuild")
    assert scopes(editor) == ["BCZ"]
    assert "has changed" not in editor.html("overlay") + editor.html("inspector")
    editor.do("delete-graph")
    assert not editor.session.document.extras


@pytest.mark.parametrize(
    "built", [3, {"legal": 3}, {"legal": {"method": "?"}}, {"legal": {"bound": "2", "order": 1}}]
)
def test_a_garbled_recipe_counts_as_none(built):
    document = replace(Editor("five-clusters").session.document, extras={"built": built})
    editor = Editor(document, "legal")
    before = scopes(editor)
    editor.do("rebuild")
    assert scopes(editor) == before


@pytest.mark.parametrize("tab", ["no-path", "two-paths"])
def test_every_offered_fix_previews_without_editing_and_ends_legal(tab):
    editor = Editor("five-clusters", tab)
    editor.paint()
    document, plain = editor.session.document, canvas_texts(editor)
    offers = controls(editor, "dock", ".offers button")
    assert len(offers) >= 3
    for offer in offers:
        editor.do(*json.loads(offer["data-enter"]))
        assert set(canvas_texts(editor)) - set(plain) in ({"+ B"}, {"− B"}, {"Remove edge"})
        assert editor.session.document is document
        editor.do(*json.loads(offer["data-click"]))
        assert_legal(editor.model, editor.session.board.graph)
        editor.do("undo")
        assert canvas_texts(editor) == plain


@pytest.mark.parametrize("seed", range(25))
def test_repair_all_ends_legal_as_previewed(seed):
    chance = random.Random(seed)
    model = random_model(chance)
    editor = drawn(model, random_graph(chance, model))
    for position in range(min(len(editor.session.findings), 4)):
        editor.do("focus-problem", position)
        editor.do("preview-change", "repair", position, 0)
    editor.do("preview-change", "repair-all")
    editor.do("repair-all")
    assert_legal(model, editor.session.board.graph)
    assert len(editor.session.history.past) <= 1


def test_a_sepset_that_could_carry_more_is_advice():
    model = uniform_model("ABCDE", f="ABC", g="ABD", h="BE")
    editor = drawn(model, drawing("ABC ABD BE", "12A 13B 23B"))
    editor.paint()
    assert "Legal cluster graph" in editor.html("dock")
    [offer] = controls(editor, "dock", ".offers button")
    editor.do(*json.loads(offer["data-click"]))
    assert set(editor.session.board.graph.edge("1", "2").sepset) == {"A", "B"}
    assert_legal(model, editor.session.board.graph)


def test_merging_splitting_gathering_and_absorbing():
    model = uniform_model("ABCD", f="AB", g="BC", h="CD")
    editor = drawn(model, drawing("AB BC CD", "12B 23C"))
    editor.do("move", key("cluster", "1"), 0, 0, key("cluster", "2"))
    assert scopes(editor) == ["ABC", "CD"]
    editor.do("split-cluster", "A")
    assert scopes(editor) == ["AB", "BC", "CD"]
    editor.select(("factor", "g"), ("factor", "h"))
    editor.do("gather")
    assert scopes(editor) == ["AB", "BC", "BCD", "CD"]
    editor.do("absorb-subsets")
    assert scopes(editor) == ["AB", "BCD"]
    for entry in (*editor.session.history.past, editor.session.history.present):
        assert_legal(model, entry.document.model.graph("drawn"))


def test_gathering_on_the_factor_graph_opens_a_legal_graph():
    editor = Editor(Document(uniform_model("ABCD", f="AB", g="BC", h="CD")))
    editor.select(*(("variable", name) for name in "ABC"))
    editor.do("gather")
    assert scopes(editor) == ["ABC", "CD"]
    assert_legal(editor.model, editor.session.board.graph)


def test_the_blanket_and_what_evidence_separates():
    editor = Editor(Document(uniform_model("ABCD", f="AB", g="BC", h="CD")))
    editor.select(("variable", "A"))
    assert "Nothing is separated from A" in editor.html("inspector")
    editor.do("click", key("state", "C", editor.model.variable("C").states[0]))
    listed = {
        part.h3.text: [chip.text for chip in part.select(".chip")]
        for part in controls(editor, "inspector", "section:has(h3)")
    }
    assert (listed["Markov blanket"], listed["Separated"]) == (["B"], ["D"])
    assert [canvas_texts(editor).count(role) for role in ("blanket", "separated")] == [1, 1]
