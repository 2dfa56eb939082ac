"""Sparse tables and parity checks in the editor: typed, pasted, and kept by every edit."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from sepset import Document, Factor, FormatError, Model, ParityFactor, SparseFactor, Variable
from sepset.formats import native
from sepset_editor.core.items import Item
from sepset_editor.edits import factors, removal, variables
from sepset_editor.features.exports.catalogue import EXPORTS
from sepset_editor.features.tables.pasting import copy_rows, read_rows
from tests.editor.debugging import text
from tests.editor.sessions import Editor, key

SCOPE = [Variable("A", ["no", "yes"]), Variable("B", 3)]
BITS = [f"b{n}" for n in range(40)]


def listing():
    factor = SparseFactor("f", "AB", [[0, 0], [1, 2]], [2, 3])
    editor = Editor(Document(Model(SCOPE, [factor])))
    editor.select(("factor", "f"))
    return editor


def rows(editor, name="f"):
    factor = editor.model.factor(name)
    return [(*row, w) for row, w in zip(factor.rows.tolist(), factor.weights, strict=True)]


def press(editor, typed, name="Tab"):
    editor.do("grid-key", "f", typed, name, False, False)


def test_rows_are_typed_changed_and_deleted():
    editor = listing()
    editor.do("add-row", "f")
    press(editor, "YES")
    assert "still needs B" in text(editor.html("inspector"))
    press(editor, "2")
    assert "Row 2 has these states already" in text(editor.html("inspector"))
    press(editor, "7")
    assert "is not a state of" in text(editor.html("inspector"))
    press(editor, "1")
    press(editor, "1/4")
    assert rows(editor) == [(0, 0, 2), (1, 2, 3), (1, 1, 0.25)]
    editor.do("grid-point", "f", 0, 1)
    press(editor, "2", "Enter")
    press(editor, "", "Clear")
    assert rows(editor) == [(0, 2, 2), (1, 1, 0.25)]
    editor.do("normalise", "f", "B")
    assert rows(editor) == [(0, 2, 1), (1, 1, 1)]
    for _ in range(5):
        editor.do("undo")
    assert rows(editor) == [(0, 0, 2), (1, 2, 3)]


def test_pasted_rows_join_or_replace_and_weights_go_down_their_column():
    editor = listing()
    editor.do("paste", "yes 2 5\nno 1 4")
    assert rows(editor) == [(0, 0, 2), (1, 2, 5), (0, 1, 4)]
    editor.do("grid-point", "f", 1, 2)
    editor.do("paste", "0,5\r\n7\r\n")
    assert rows(editor) == [(0, 0, 2), (1, 2, 0.5), (0, 1, 7)]
    press(editor, "", "All")
    editor.do("paste", "B,A\n1,yes")
    assert rows(editor) == [(1, 1, 1)]


@pytest.mark.parametrize(
    "pasted",
    [
        "no\t0\t0.5\nyes\t2\t3",
        "Table 1\n\nweight;B;A\n0,5;0;No\n3;2;YES\n",
        ",A,B,count\n0,no,0,50%\n1,yes,2,3\n2,yes,2,3",
        "     A  B  weight\n4   no  0     0.5\n7  yes  2     3.0",
        copy_rows(SCOPE, SparseFactor("f", "AB", [[0, 0], [1, 2]], [0.5, 3]), None),
    ],
)
def test_rows_are_read_however_they_are_laid_out(pasted):
    assert [part.tolist() for part in read_rows(pasted, SCOPE)] == [[[0, 0], [1, 2]], [0.5, 3]]


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("no 0 1\nno 0 2", "Rows 1 and 2"),
        ("A B\nno 0\nno 9", "Row 3: '9' is not a state"),
        ("A C\nno 0", "one column for 'B'"),
        ("no 0 -1", "negative"),
        ("no\t0\t1\nno\t1", "Row 2"),
        ("no 0 1 1", "needs 2 states"),
    ],
)
def test_bad_rows_are_refused_with_their_cause(pasted, cause):
    with pytest.raises(FormatError, match=cause):
        read_rows(pasted, SCOPE)


def test_a_variable_called_weight_is_pasted_as_it_was_copied():
    scope = [Variable("weight", 2), Variable("B", 3)]
    copied = copy_rows(scope, SparseFactor("f", ["weight", "B"], [[1, 2]], [5]), None)
    assert [part.tolist() for part in read_rows(copied, scope)] == [[[1, 2]], [5]]


@pytest.mark.parametrize(
    ("column", "pasted", "cause"),
    [
        (0, "   A  B\n0  1  1\n1  2  1", "One column has no header"),
        (0, "A B C\n0 0 0", "'C' names no variable of this table"),
        (2, "0,1\n1,0", "could be rows, or weights"),
        (2, "5\n\n7", "Row 2"),
    ],
)
def test_a_paste_that_could_mean_something_else_changes_nothing(column, pasted, cause):
    factor = SparseFactor("f", "AB", [[0, 0], [1, 1], [2, 2]])
    editor = Editor(Document(Model([Variable(name, 3) for name in "ABC"], [factor])))
    editor.select(("factor", "f"))
    editor.do("grid-point", "f", 0, column)
    editor.do("paste", pasted)
    assert cause in editor.notice
    assert rows(editor) == [(0, 0, 1), (1, 1, 1), (2, 2, 1)]


def test_enter_stays_in_the_new_rows():
    editor = listing()
    editor.do("add-row", "f")
    for typed in ("no", "1", "yes", "0"):
        press(editor, typed, "Enter")
    assert rows(editor) == [(0, 0, 2), (1, 2, 3), (0, 1, 1), (1, 0, 1)]


def test_a_third_state_is_said_to_end_a_check():
    editor = Editor(Document(Model(map(Variable, "AB"), [ParityFactor("c", "AB", (0, 1))])))
    editor.do("add-state", "B")
    assert "the parity rule of" in editor.notice
    assert editor.model.factor("c").values.tolist() == [[0, 1, 1], [1, 0, 1]]
    lone = Document(replace(editor.model, factors=[ParityFactor("c", "A")]))
    assert factors.link(lone, "c", "B").lost == (("the parity rule of", "c"),)


EDITS = [
    lambda d: factors.link(d, "f", "D"),
    lambda d: factors.set_scope(d, "f", "CAB"),
    lambda d: factors.toggle_link(d, "f", "A"),
    lambda d: factors.toggle_link(d, "f", "C"),
    lambda d: removal.remove(d, None, (Item("variable", "B"),)),
    lambda d: variables.move_state(d, "B", "0", 2),
    lambda d: variables.remove_state(d, "B", "1"),
    lambda d: variables.rename_state(d, "A", "0", "none"),
    lambda d: variables.rename_variable(d, "C", "E"),
    lambda d: variables.add_state(d, "A") if d.model.factors[0].child else d,
    lambda d: variables.add_state(d, "C") if d.model.factors[0].child else d,
]


@pytest.mark.parametrize("child", [None, "C"])
@pytest.mark.parametrize("seed", range(3))
def test_an_edit_does_to_rows_what_it_does_to_their_dense_twin(seed, child):
    values = np.random.default_rng(seed).integers(-3, 4, (2, 3, 3)).clip(0)
    scope = [Variable(name, size) for name, size in zip("ABCD", (2, 3, 3, 2), strict=True)]
    listed = SparseFactor("f", "ABC", np.argwhere(values), values[values > 0], child=child)
    for edit in EDITS:
        ours, twin = (
            edit(Document(Model(scope, [factor])))
            for factor in (listed, Factor("f", "ABC", values, child=child))
        )
        [one], [other] = ours.model.factors, twin.model.factors
        assert isinstance(one, SparseFactor)
        assert (one.name, one.scope, one.child) == (other.name, other.scope, other.child)
        assert one.values == pytest.approx(other.values)
        assert getattr(ours, "lost", ()) == getattr(twin, "lost", ())


def test_all_different_goes_on_holding_over_other_variables_and_states():
    editor = Editor(Document(Model([Variable(name, 6) for name in "ABCDEF"])))
    editor.select(*(("variable", name) for name in "ABCDE"))
    editor.do("add-all-different")
    document = factors.link(editor.session.document, "f1", "F")
    document = variables.move_state(variables.add_state(document, "A"), "B", "0", 3)
    document = variables.remove_state(factors.toggle_link(document, "f1", "C"), "D", "2")
    factor = document.model.factor("f1")
    states = [document.model.variable(name).states for name in factor.scope]
    listed = {tuple(s[n] for s, n in zip(states, row, strict=True)) for row in factor.rows}
    assert listed == {row for row in itertools.product(*states) if len(set(row)) == 5}
    assert factor.recipe.template == "all-different"


def test_shared_rows_are_edited_and_change_form_together():
    model = listing().model
    editor = Editor(Document(replace(model, factors=[*model.factors, Factor("g", "AB", [1] * 6)])))
    editor.do("share-table", "g", "f")
    editor.select(("factor", "f"))
    editor.do("paste", "no 1 9")
    editor.do("add-state", "B")
    assert rows(editor, "g") == [(0, 0, 2), (1, 2, 3), (0, 1, 9)]
    editor.do("set-sparse", "f", "cells")
    assert editor.model.factor("g").arrays()["values"].tolist() == [2, 9, 0, 0, 0, 0, 3, 0]
    editor.do("set-sparse", "g", "rows")
    saved = native.loads(native.dumps(editor.session.document)).model
    assert [(type(f), f.shared) for f in saved.factors] == [(SparseFactor, "f")] * 2


def test_a_wide_check_stays_one_through_every_edit():
    editor = Editor(Document(Model([*map(Variable, BITS), Variable("up", ["yes", "no"])])))
    editor.select(*(("variable", name) for name in BITS))
    editor.do("add-parity")
    editor.do("choose-parity", "f1", 1)
    editor.do("weigh-parity", "f1", 0, "1/4")
    editor.do("add-state", "b1")
    assert "parity check on 40 variables" in editor.notice
    editor.select(("factor", "f1"))
    editor.do("duplicate")
    assert [type(factor) for factor in editor.model.factors] == [ParityFactor] * 2
    document = factors.link(editor.session.document, "f1", "up")
    document = variables.move_state(document, "b3", "0", 1)
    model = removal.remove(document, None, (Item("variable", "b0"),)).model
    check = model.factor("f1")
    for on in ([], ["up"], ["b3"], ["b3", "b7"], ["up", "b3", "b9"]):
        said = {n: ("no", "yes") if n == "up" else "01" for n in check.scope}
        seconds = sum(model.variable(n).index(said[n][n in on]) for n in check.scope)
        assert check.parity[seconds % 2] == (1 if len(on) % 2 else 0.25)


def test_a_check_is_drawn_as_a_crossed_circle():
    editor = Editor(Document(Model(map(Variable, "AB"), [ParityFactor("c", "AB")])))
    editor.do("click", key("factor", "c"))
    svg, tikz = ("".join(EXPORTS[name].write(editor.session)) for name in ("SVG", "TikZ"))
    assert 'width="20" height="20" rx="10"' in svg
    assert "parity node/.style={shape=circle" in tikz
    assert tikz.count("]c.center) -- ([shift") == 2


@pytest.mark.parametrize("sizes", [(12, 11, 30), (4000,)])
def test_deleting_a_row_changes_one_line_of_the_saved_file(sizes):
    scope = [Variable(f"x{n}", size) for n, size in enumerate(sizes)]
    every = [*map(list, itertools.product(*map(range, sizes)))]
    before, after = (
        native.dumps(Document(Model(scope, [SparseFactor("f", [v.name for v in scope], kept)])))
        for kept in (every, every[:5] + every[6:])
    )
    assert native.loads(before).model.factor("f").rows.tolist() == every
    [changed] = set(after.splitlines()) - set(before.splitlines())
    assert len(changed) < len(after) / 3
