"""Triangulation step by step, against networkx."""

import random

import networkx as nx
import pytest

from sepset import Document, Variable
from sepset_editor.edits.variables import add_variable
from sepset_editor.features.triangulation.commands import progress_of
from tests.editor.sessions import Editor, key
from tests.structures import assert_legal, random_model, uniform_model


def square():
    editor = Editor(Document(uniform_model("ABCD", f="AB", g="BC", h="CD", i="DA")))
    editor.do("triangulate")
    return editor


def totals(editor):
    """Fill edges, cliques and table cells."""
    return [int(n.text) for n in editor.soup("inspector")("dd")]


def test_back_keeps_the_future_until_another_choice_replaces_it():
    editor = square()
    editor.do("click", key("eliminable", "C"))
    assert totals(editor) == [1, 1, 8]
    assert "It filled in B–D." in editor.html("inspector")
    editor.do("eliminate", "D")
    assert totals(editor) == [1, 2, 16]
    editor.do("back")
    editor.do("back")
    assert totals(editor) == [0, 0, 0]
    editor.do("step")
    editor.do("step")
    assert progress_of(editor.session).order == ("C", "D")
    editor.do("back")
    editor.do("eliminate", "B")
    assert progress_of(editor.session).order == ("C", "B")
    assert not editor.session.history.past


def test_an_edit_meanwhile_is_followed_and_escape_leaves():
    editor = square()
    editor.do("run")
    editor.do("run")
    assert "The junction tree is complete" in editor.html("inspector")
    editor.session.edit(add_variable(editor.session.document, Variable("E")), "Add variable")
    editor.paint()
    assert "4 of 5 eliminated" in editor.html("transport")
    editor.do("step")
    editor.do("undo")
    assert "4 of 4 eliminated" in editor.html("transport")
    editor.do("escape")
    assert not editor.session.view.stage


@pytest.mark.parametrize("seed", range(10))
def test_any_order_gives_the_tree_of_the_chordal_graphs_cliques(seed):
    chance = random.Random(seed)
    model = random_model(chance)
    editor = Editor(Document(model))
    editor.do("triangulate")
    for name in chance.sample(list(model.sizes), len(model.sizes)):
        editor.do("hover", key("eliminable", name))
        editor.do("eliminate", name)
    chordal = nx.Graph(progress_of(editor.session).triangulation.fill_edges)
    chordal.add_nodes_from(model.sizes)
    for factor in model.factors:
        chordal.update(nx.complete_graph(factor.scope))
    assert nx.is_chordal(chordal)
    cliques = set(map(frozenset, nx.find_cliques(chordal)))
    assert totals(editor)[1] == len(cliques)
    while not progress_of(editor.session).finished:
        editor.do("step")
    editor.do("open-triangulation")
    assert {frozenset(cluster.scope) for cluster in editor.session.board.clusters} == cliques
    assert_legal(model, editor.session.board.graph)
