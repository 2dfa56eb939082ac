"""The factorisation over the canvas, and the generators' forms."""

import numpy as np
import pytest

from sepset import Factor, Model, Variable
from sepset.examples import EXAMPLES, GROUPS
from sepset.generators import GENERATORS, markov_chain
from sepset.model.document import Document
from tests.editor.sessions import Editor, key


def page(editor, region):
    editor.paint()
    return editor.soup(region)


def terms(editor):
    return [term["aria-label"] for term in page(editor, "overlay").select(".product button")]


def retyped(example, old, new):
    editor = Editor(EXAMPLES[example].build())
    before = editor.session.document
    editor.do("edit-factorisation")
    text = page(editor, "overlay").select_one("#factorisation-form input")["value"]
    assert old in text
    editor.do("set-factorisation", text.replace(old, new))
    return editor, before, editor.session.document


def test_typing_on_an_empty_canvas_draws_a_model_in_one_edit():
    editor = Editor()
    assert page(editor, "overlay").select("#factorisation-form input")
    editor.do("set-factorisation", "p(A) p(B|A) p(C|A,B)")
    assert [f.scope for f in editor.model.factors] == [("A",), ("A", "B"), ("A", "B", "C")]
    assert terms(editor) == ["p(A)", "p(B|A)", "p(C|A,B)"]
    editor.do("undo")
    assert editor.model.variables == ()


@pytest.mark.parametrize("example", EXAMPLES)
def test_retyping_the_same_product_is_no_edit(example):
    editor, before, after = retyped(example, ") ", ") * ")
    assert (after is before, editor.session.view.popup) == (True, None)


def test_a_new_term_leaves_everything_else_alone():
    _, before, after = retyped("asia", "p(asia)", "p(asia) p(cough|bronc)")
    assert set(before.model.factors) < set(after.model.factors)
    assert before.positions.variables.items() < after.positions.variables.items()
    assert after.model.graphs[0].clusters == before.model.graphs[0].clusters


def test_a_table_keeps_its_numbers_and_place_when_it_gains_a_parent():
    _, before, after = retyped("student", "p(Letter|Grade)", "p(Letter|Grade,SAT)")
    new = after.model.factors[-1]
    assert (new.scope, new.child) == (("Grade", "SAT", "Letter"), "Letter")
    assert new.values[:, 0].tolist() == new.values[:, 1].tolist()
    assert new.values[:, 0].tolist() == [[0.1, 0.9], [0.4, 0.6], [0.99, 0.01]]
    assert after.positions.factors[new.name] == before.positions.factors["p(Letter|Grade)"]


@pytest.mark.parametrize(("term", "turned"), [("g(x1,x2)", 0), ("g(x2,x1)", 1), ("fb(x2,x1)", 1)])
def test_a_renamed_or_reordered_term_is_the_same_function(term, turned):
    _, _, after = retyped("three-factors", "fb(x1,x2)", term)
    values = after.model.factors[1].values
    assert (values.T if turned else values).tolist() == [[1, 4, 2], [3, 1, 5]]


def test_a_variable_renamed_throughout_keeps_its_states_evidence_and_tables():
    _, before, after = retyped("umbrella", "Seen3", "Today")
    assert after.model.evidence["Today"] == "none"
    assert after.positions.variables["Today"] == before.positions.variables["Seen3"]
    assert after.model.factors[-1].values.tolist() == [[0.9, 0.1], [0.2, 0.8]]


def test_a_wholly_new_model_inherits_no_empty_graphs():
    editor = Editor("five-clusters", "legal")
    editor.do("set-factorisation", "φ1(u,v) g(v)")
    assert (editor.model.graphs, editor.session.view.tab) == ((), None)
    assert np.all(editor.model.factor("φ1").values == 1)


def test_text_that_cannot_be_read_stays_in_its_field_and_changes_nothing():
    editor, before, after = retyped("three-factors", "fc(x5)", "fc(x5")
    editor.do("leave-factorisation")
    form = page(editor, "overlay").select_one("#factorisation-form")
    assert (after is before, form.input["value"][-5:]) == (True, "fc(x5")
    assert "never closed" in form.select_one("[role=alert]").text
    editor.do("escape")
    assert len(terms(editor)) == 3


def test_a_long_product_shows_its_ends_and_the_selected_term():
    editor = Editor(markov_chain(300, np.eye(2)))
    editor.select(("factor", "T150"))
    shown = terms(editor)
    assert (shown[0], shown[-2:], len(shown) < 12) == (
        "p(X1)",
        ["p(X150|X149)", "p(X300|X299)"],
        True,
    )
    assert "300 factors" in editor.html("overlay")


def test_names_stay_text():
    name = "<img src=x>"
    editor = Editor(Document(Model([Variable(name)], [Factor(name, [name], [1, 2])])))
    editor.do("click", key("factor", name))
    assert not page(editor, "overlay").select("img")
    assert page(editor, "overlay").select_one(".product mtext").text == name


def test_every_example_is_on_one_shelf_and_gets_a_thumbnail():
    assert sorted(name for names in GROUPS.values() for name in names) == sorted(EXAMPLES)
    editor = Editor()
    editor.handle("examples", [])
    assert not page(editor, "popup").select("svg")
    editor.do("examples")
    assert len(page(editor, "popup").select(".thumbnail svg")) == len(EXAMPLES)


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_form_as_it_first_appears_makes_a_model_with_a_result(generator):
    editor = Editor()
    editor.do("generators")
    editor.do("choose-generator", generator)
    names = [field["name"] for field in page(editor, "popup").select("form [name]")]
    assert names == [field.name for field in GENERATORS[generator].fields]
    editor.do("generate", generator, {})
    editor.do("run")
    assert (editor.session.view.popup, editor.session.view.dock) == (None, "Result")
    assert page(editor, "dock").select(".result-caption .pill")


def test_a_long_chain_opens_on_its_first_steps_and_a_stray_symbol_is_named():
    editor = Editor()
    editor.do("generators")
    editor.do("generate", "hidden-markov", {"observations": "yes " * 200 + "maybe"})
    assert "Observation 201 is 'maybe'" in page(editor, "popup").select_one("[role=alert]").text
    editor.do("generate", "hidden-markov", {"observations": "yes " * 200})
    viewport = editor.session.view.viewport
    assert viewport.scale > 0.5
    assert viewport.bounds().holds(editor.session.document.positions.variables["X1"])


def test_a_refused_form_keeps_what_was_typed_even_after_it_is_closed():
    editor = Editor("five-clusters")
    before = editor.session.document
    editor.do("generators")
    editor.do("choose-generator", "ising-grid")
    editor.do("generate", "ising-grid", {"rows": "three", "columns": "7"})
    editor.do("fill-in", "ising-grid", "seed", "12")
    editor.do("escape")
    editor.do("generators")
    form = page(editor, "popup").form
    typed = {field["name"]: field["value"] for field in form.select("input")}
    assert typed.items() >= {"rows": "three", "columns": "7", "seed": "12"}.items()
    assert [field["name"] for field in form.select("[aria-invalid=true]")] == ["rows"]
    assert form.select_one("[role=alert]").text.startswith("Rows:")
    assert editor.session.document is before


def test_a_retyped_factor_stays_in_its_cluster():
    # Left unlisted, it would go to cluster 1, the first that fits, and change the messages.
    editor, _, _ = retyped("five-clusters", "φ2(B,C)", "g(C,B)")
    assert editor.model.graph("legal").cluster("2").factors == ("g", "φ3", "φ6")


def test_a_graph_that_retyping_empties_takes_its_recipe_along():
    editor = Editor("three-factors")
    editor.do("build-ltrip")
    editor.do("set-factorisation", "u(P,Q) v(Q,R)")
    assert (editor.model.graphs, editor.session.document.extras) == ((), {})
