"""An edit keeps every number that still has a meaning, and says which it could not keep."""

import math
import random
from itertools import product

import numpy as np
import pytest

from sepset import Document, Factor, Likelihood, Model, Variable, factorisation, solve
from sepset.generators import (
    denoising,
    gaussian_grid,
    ising_grid,
    map_colouring,
    markov_chain,
    read_job,
)
from sepset.templates import TEMPLATES
from sepset_editor.core.commands import perform
from sepset_editor.core.items import Item
from tests.editor.sessions import Editor, key


def network(**evidence):
    variables = [Variable(name, ["true", "false"]) for name in "ABC"]
    factors = [
        Factor("p(A)", "A", [0.3, 0.7], child="A"),
        Factor("p(B|A)", "AB", [[0.1, 0.9], [0.4, 0.6]], child="B"),
        Factor("g", "BC", [[1, 2], [3, 4]]),
    ]
    return Editor(Document(Model(variables, factors, evidence)))


def chain():
    """x → y → z, with x = 1 ± 2."""
    x, y, z, w = variables = [Variable(name, continuous=True) for name in "xyzw"]
    factors = [
        TEMPLATES["prior"].make("fx", [x], {"mean": 1, "deviation": 2}),
        TEMPLATES["linear"].make("fy", [x, y], {"weight1": 2, "offset": 3, "deviation": 0.5}),
        TEMPLATES["linear"].make("fz", [y, z], {"weight1": 4, "offset": 5, "deviation": 6}),
        TEMPLATES["prior"].make("fw", [w], {"mean": -7, "deviation": 8}),
    ]
    return Editor(Document(Model(variables, factors)))


def toggle(editor, factor, variable):
    editor.do("toggle-scope", key("factor", factor), variable)


def delete(editor, *item):
    editor.session.select([Item(*item)])
    editor.do("delete")


def settings(editor, name):
    factor = editor.model.factor(name)
    return "".join(factor.scope), [*factor.recipe.parameters.values()]


def names(editor):
    return [factor.name for factor in editor.model.factors]


@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        (lambda e: delete(e, "factor", "g"), "the numbers of g"),
        (lambda e: delete(e, "link", "g", "C"), "the effect of C in g"),
        (
            lambda e: delete(e, "variable", "A"),
            "the numbers of p(A); the effect of A in p(B|A); the evidence on A",
        ),
        (lambda e: toggle(e, "p(B|A)", "A"), "the effect of A in p(B|A)"),
        (
            lambda e: e.do("remove-state", "C", "true"),
            "the numbers for C = true in g; a likelihood weight of C",
        ),
        (lambda e: e.do("set-template", "g", "potts"), "the numbers of g"),
        (lambda e: e.do("share-table", "g", "p(B|A)"), "the numbers of g"),
    ],
)
def test_a_loss_is_named_with_undo_beside_it(edit, lost):
    editor = network(A="true", C=Likelihood((2, 3)))
    before = editor.session.document
    edit(editor)
    notice = editor.soup("overlay").select_one("#notice")
    assert notice.span.text == f"Not kept: {lost}."
    assert (notice.button.text, notice.button["data-click"]) == ("Undo", '["undo"]')
    editor.do("undo")
    assert (editor.session.document is before, editor.notice) == (True, None)


def test_the_offer_to_undo_ends_with_the_next_edit():
    editor = network()
    delete(editor, "factor", "g")
    editor.do("add-state", "C")
    assert editor.notice is None


def test_nothing_is_said_of_tables_that_nobody_filled():
    editor = Editor()
    editor.do("set-factorisation", "p(A) p(B|A) f(A,B) p(C,D)")
    editor.do("remove-state", "B", "0")
    assert editor.notice is None
    editor.do("undo")
    delete(editor, "variable", "A")
    assert editor.notice is None


def test_an_added_parent_leaves_the_child_in_the_columns_and_the_factor_selected():
    editor = network()
    editor.do("connect", key("variable", "C"), key("factor", "p(B|A)"))
    assert editor.session.subject == Item("factor", "p(B|A,C)")
    assert editor.model.factor("p(B|A,C)").values[:, 1].tolist() == [[0.1, 0.9], [0.4, 0.6]]
    toggle(editor, "p(B|A,C)", "A")
    assert editor.session.subject == Item("factor", "p(B|C)")


def test_several_parents_join_in_one_edit():
    editor = network()
    editor.select(("factor", "p(A)"), ("variable", "B"), ("variable", "C"))
    editor.do("connect-selection")
    assert editor.model.factor("p(A|B,C)").scope == ("B", "C", "A")


def test_names_that_spell_a_term_stay_true():
    editor = network()
    editor.do("rename", key("variable", "A"), "Rain")
    assert names(editor) == ["p(Rain)", "p(B|Rain)", "g"]
    editor.do("select-all")
    editor.do("duplicate")
    assert names(editor)[3:5] == ["p(Rain1)", "p(B1|Rain1)"]
    editor.do("set-child", "p(B|Rain)", "Rain")
    editor.do("set-child", "p(Rain)", "")
    assert names(editor)[:2] == ["f", "p(Rain|B)"]


def test_noisy_or_explains_the_marked_child_and_each_cause_keeps_its_strength():
    variables = [Variable(name, ["true", "false"]) for name in "EAB"]
    editor = Editor(Document(Model(variables, [Factor("f", "EA", np.ones(4), child="E")])))
    editor.do("set-template", "f", "noisy-or")
    editor.do("set-parameter", "f", "leak", "0")
    editor.do("set-parameter", "f", "strength1", "0.25")
    assert editor.model.factor("f").values == pytest.approx(np.array([[0.25, 0], [0.75, 1]]))
    toggle(editor, "f", "B")
    assert (settings(editor, "f"), editor.notice) == (("EBA", [0, 0, 0.25]), None)
    editor.do("set-parameter", "f", "strength1", "0.5")
    toggle(editor, "f", "A")
    assert editor.model.factor("f").values == pytest.approx(np.array([[0.5, 0], [0.5, 1]]))


def test_reordering_states_keeps_a_table_shared():
    editor = Editor(markov_chain(4, [[0.9, 0.1], [0.3, 0.7]]))
    editor.do("move-state", "X2", editor.model.variable("X2").states[1], 0)
    assert editor.notice is None
    editor.do("grid-key", "T2", "0.5", "Tab", False, False)
    assert [f.values.tolist() for f in editor.model.factors[1:]] == [[[0.5, 0.3], [0.1, 0.9]]] * 3
    editor.do("add-state", "X4")
    assert editor.notice == "Not kept: the sharing of T4."


def test_a_noisy_picture_follows_its_reordered_states():
    editor = Editor(denoising(".#\n.."))
    editor.do("move-state", editor.model.variables[0].name, "#", 0)
    image = read_job(editor.session.document, lambda name: None)
    assert [[image.states[pixel] for pixel in row] for row in image.picture] == [[*".#"], [*".."]]


@pytest.mark.parametrize("item", [("variable", "z"), ("link", "fz", "z")])
def test_a_relation_says_nothing_once_what_it_explains_has_gone(item):
    editor = chain()
    delete(editor, *item)
    assert editor.notice == "Not kept: the numbers of fz."
    assert moments(editor.model, "xyw")[:2].tolist() == pytest.approx([1, 5])


@pytest.mark.parametrize("as_matrices", [False, True])
def test_a_deleted_site_of_a_surface_pulls_its_neighbours_nowhere(as_matrices):
    editor = Editor(gaussian_grid(np.full((3, 3), 100)))
    for name in names(editor) if as_matrices else ():
        editor.do("set-template", name, "")
    delete(editor, "variable", "x2_2")
    assert moments(editor.model, [*editor.model.sizes])[:8] == pytest.approx(100)


@pytest.mark.parametrize(
    ("document", "name"), [(ising_grid(2, 2), "x1_1"), (map_colouring("A: B, C; B: C"), "A")]
)
def test_a_deleted_neighbour_favours_no_state(document, name):
    editor = Editor(document)
    delete(editor, "variable", name)
    for belief in solve(editor.model).marginals.values():
        assert belief == pytest.approx(1 / len(belief))


def test_a_constraint_holds_among_the_variables_that_stay():
    variables = [Variable(name, 3) for name in "ABC"]
    editor = Editor(Document(Model(variables, [TEMPLATES["all-different"].make("f", variables)])))
    delete(editor, "variable", "A")
    assert editor.model.factor("f").values == pytest.approx(1 - np.eye(3))


def test_a_relation_that_loses_its_parent_stays_if_nothing_else_explains_its_variable():
    editor = chain()
    delete(editor, "variable", "x")
    assert settings(editor, "fy") == ("y", [3, 0.5])


def test_a_measurement_stays_one_as_a_variable_joins_and_leaves():
    editor = chain()
    editor.do("set-template", "fx", "measurement")
    toggle(editor, "fx", "w")
    assert editor.notice is None
    toggle(editor, "fx", "w")
    assert editor.model.factor("fx").recipe == ("measurement", {"value": 1, "deviation": 2})


def test_a_template_says_that_it_replaces_a_typed_scale():
    editor = chain()
    editor.do("set-canonical", "fx", None, None, "5")
    editor.do("set-template", "fx", "prior")
    assert editor.notice == "Not kept: the scale g of fx."


def test_a_variable_joins_a_relation_as_a_parent_and_leaves_without_a_trace():
    editor = chain()
    editor.do("connect", key("variable", "w"), key("factor", "fy"))
    toggle(editor, "fx", "w")
    assert settings(editor, "fy") == ("xwy", [2, 0, 3, 0.5])
    toggle(editor, "fy", "w")
    toggle(editor, "fx", "w")
    assert (settings(editor, "fx"), settings(editor, "fy")) == (("x", [1, 2]), ("xy", [2, 3, 0.5]))
    assert editor.notice is None


def test_swapping_a_relation_solves_it_for_the_other_variable():
    editor = chain()
    editor.do("move-in-scope", "fy", "y", 0)
    assert settings(editor, "fy") == ("yx", [0.5, -1.5, 0.25])
    editor.do("move-in-scope", "fy", "x", 0)
    assert settings(editor, "fy") == ("xy", [2, 3, 0.5])
    toggle(editor, "fy", "w")
    editor.do("move-in-scope", "fy", "y", 1)
    assert editor.notice == "“fy” can't explain w, whose weight is 0."


@pytest.mark.parametrize(
    ("name", "templates"), [("fx", ["measurement", "prior"]), ("fy", ["", "linear"])]
)
def test_a_gaussian_keeps_its_numbers_from_template_to_template(name, templates):
    editor = chain()
    before = settings(editor, name)
    for template in templates:
        editor.do("set-template", name, template)
    assert (settings(editor, name), editor.notice) == (before, None)


def moments(model, order):
    """The means and then the covariances, from the sum of the factors' matrices."""
    precision, shift = np.zeros((len(order), len(order))), np.zeros(len(order))
    for factor in model.factors:
        axes = [order.index(name) for name in factor.scope]
        precision[np.ix_(axes, axes)] += factor.precision
        shift[axes] += factor.shift
    return np.append(np.linalg.solve(precision, shift), np.linalg.inv(precision))


def distribution(model):
    """Known by the variables' labels, which no edit changes, and by the states' names."""
    variables = sorted(model.variables, key=lambda variable: variable.label)
    if variables[0].continuous:
        return moments(model, [variable.name for variable in variables])
    weights = []
    for states in product(*(sorted(variable.states) for variable in variables)):
        at = {v.name: v.states.index(state) for v, state in zip(variables, states, strict=True)}
        weights.append(math.prod(f.values[tuple(at[n] for n in f.scope)] for f in model.factors))
    return np.array(weights) / sum(weights)


def random_network(chance, continuous):
    variables = [Variable(n, chance.randint(2, 3), continuous=continuous, label=n) for n in "ABCD"]
    factors = []
    for position, child in enumerate(variables):
        family = [*chance.sample(variables[:position], min(position, chance.randint(1, 2))), child]
        scope = [variable.name for variable in family]
        name = f"p({child.name}|{','.join(scope[:-1])})".replace("|)", ")")
        if continuous:
            template = TEMPLATES["linear" if position else "prior"]
            values = {p.name: chance.uniform(0.5, 2) for p in template.parameters(family)}
            factors.append(template.make(name, family, values))
        else:
            numbers = np.random.default_rng(chance.randrange(999))
            table = numbers.dirichlet([1] * len(child.states), [len(v.states) for v in family[:-1]])
            factors.append(Factor(name, scope, table, child=child.name))
    return Model(variables, factors)


def harmless_edit(chance, model, fresh):
    """A command that has no reason to change the distribution."""
    factor, variable = chance.choice(model.factors), chance.choice(model.variables)
    terms = factorisation.terms(model)
    term, others = terms[factor.name], [name for name in model.sizes if name not in factor.scope]
    renames = {name: fresh + name for name in chance.sample([*model.sizes], chance.randint(1, 4))}

    def retype(new):
        return "set-factorisation", " ".join(t.text for t in (terms | new).values())

    def renamed(term):
        head, given = (tuple(renames.get(name, name) for name in side) for side in term[1:])
        return term._replace(head=head, given=given)

    edits = [
        ("rename", key("variable", variable.name), fresh),
        ("rename", key("factor", factor.name), fresh),
        ("move-in-scope", factor.name, chance.choice(factor.scope), 0),
        retype({name: renamed(term) for name, term in terms.items()}),
        retype({factor.name: term._replace(given=term.given[::-1])}),
        retype({factor.name: term._replace(symbol=fresh, head=factor.scope[::-1], given=())}),
    ]
    if others:
        edits.append(("toggle-scope", key("factor", factor.name), others[0]))
        side = "given" if term.is_probability else "head"
        edits.append(
            retype({factor.name: term._replace(**{side: (others[0], *getattr(term, side))})})
        )
    if not variable.continuous:
        edits.append(("move-state", variable.name, variable.states[-1], 0))
        edits.append(("set-child", factor.name, chance.choice(["", *factor.scope])))
    return chance.choice(edits)


@pytest.mark.parametrize("continuous", [False, True])
def test_random_edits_that_should_keep_the_distribution_do(continuous):
    chance, session = random.Random(0), Editor().session
    for _ in range(25):
        session.open(Document(random_network(chance, continuous)))
        before = distribution(session.model)
        for step in range(12):
            edit = harmless_edit(chance, session.model, f"n{step}")
            perform(session, *edit)
            assert distribution(session.model) == pytest.approx(before), edit
            said = session.view.notice.text if session.view.notice else ""
            assert not said or (continuous and ("value of Z" in said or "weight is 0" in said)), (
                edit
            )
            for factor in session.model.factors:
                if factor.name.startswith("p("):
                    assert factor.name.startswith(factorisation.term_of(factor).text), edit


@pytest.mark.parametrize("continuous", [False, True])
def test_a_random_unlinking_changes_the_distribution_only_if_it_says_so(continuous):
    chance, session, silent = random.Random(1), Editor().session, 0
    for _ in range(30):
        session.open(Document(random_network(chance, continuous)))
        for _ in range(6):
            before, factor = distribution(session.model), chance.choice(session.model.factors)
            name = chance.choice([name for name in "ABCD" if name != factor.scope[-1]])
            perform(session, "toggle-scope", key("factor", factor.name), name)
            same = np.allclose(distribution(session.model), before, rtol=1e-9, atol=1e-12)
            assert same == (session.view.notice is None)
            silent += same and name in factor.scope
    assert silent
