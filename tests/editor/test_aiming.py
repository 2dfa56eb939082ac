"""A key or a click acts on what the user can see, and reading changes nothing."""

import numpy as np
import pytest
from bs4 import BeautifulSoup

from sepset import Factor, Model, Variable
from sepset.model.document import Document
from tests.editor.debugging import chain
from tests.editor.sessions import Editor, key


def drawn(editor):
    drawing = editor.session.drawing
    return {drawing.board.items[node].name for node in drawing.nodes}


def test_a_sent_arrow_is_read_and_the_run_stays_as_it_was():
    editor = Editor(chain(3))
    editor.do("run")
    editor.select(("variable", "x0"))
    for source, target in (("f0", "x0"), ("x1", "f1"), ("f0", "x0")):
        editor.do("click", key("direction", source, target))
        heading = BeautifulSoup(editor.html("inspector"), "html.parser").h2
        assert heading.text == f"{source} → {target}"
        trace = editor.session.trace
        assert (trace.cursor, trace.length, bool(trace.script)) == (10, 10, False)
    assert "Return to message 10" in editor.html("inspector")
    editor.do("back")
    editor.do("step")
    assert ">Derivation<" in editor.html("inspector")


def test_an_arrow_sends_once_and_its_derivation_offers_to_send_again():
    editor, arrow = Editor(chain(2)), key("direction", "f0", "x0")
    editor.do("click", arrow)
    editor.do("click", arrow)
    assert editor.session.trace.cursor == 1
    assert "Send again" in editor.html("inspector")
    editor.do("send", arrow)
    assert editor.session.trace.cursor == 2


def test_a_double_click_on_a_state_renames_nothing():
    editor = Editor(chain(2))
    editor.select(("variable", "x0"))
    editor.do("double-click", key("state", "x1", "1"), 0, 0)
    assert editor.session.view.popup is None


@pytest.mark.parametrize(
    "command",
    [
        ["add-variable"],
        ["add-cluster"],
        ["add", "factor"],
        ["drop", key("new", "variable"), None, 0, 0],
        ["drop", key("variable", "x0"), None, 500, 500],
        ["paste", "{}"],
        ["tidy"],
    ],
)
def test_the_drawing_is_not_edited_behind_a_triangulation(command):
    editor = Editor(chain(3))
    editor.do("triangulate")
    editor.do(*command)
    assert not editor.session.history.past
    assert editor.notice == "Leave the triangulation first."


@pytest.mark.parametrize(
    "command", [["add-variable"], ["set-factorisation", "f(x0,x1) f(x1,x2) f(x2,x3) f(x3,x4) f(y)"]]
)
def test_what_is_added_to_a_neighbourhood_is_drawn(command):
    editor = Editor(chain(5))
    editor.select(("variable", "x0"))
    editor.do("focus")
    before = {*editor.model.variables_by_name, *editor.model.factors_by_name}
    editor.do(*command)
    added = {*editor.model.variables_by_name, *editor.model.factors_by_name} - before
    assert added
    assert added | {"x0", "x1"} <= drawn(editor)
    assert len(drawn(editor)) < len(editor.session.board.items)


@pytest.mark.parametrize(
    "command",
    [["grid-show", "f"], ["grid-key", "f", "0", "Fill", False, False], ["grid-paste", "f", "7"]],
)
def test_a_table_comes_back_to_the_cell_that_is_written(command):
    variables = [Variable("A", 40), Variable("B", 40)]
    editor = Editor(Document(Model(variables, [Factor("f", ["A", "B"], np.ones((40, 40)))])))
    editor.select(("factor", "f"))
    editor.do("grid-point", "f", 1, 2)
    editor.do("grid-point", "f", 39, 39, True)
    assert 'data-cell="1,2"' not in editor.html("inspector")
    editor.do(*command)
    assert 'data-cell="1,2"' in editor.html("inspector")
