import random
from contextlib import suppress

import numpy as np
import pytest

from sepset import Cluster, ClusterGraph, Edge, Factor, Model, SepsetError, Variable
from sepset.factorisation import parse, terms, write

TREE = "fa(x2,x3,x4,x5) fb(x1,x2) fc(x5)"
NETWORK = "p(A) p(B|A) p(C|A,B)"
SPELLINGS = [
    (TREE, TREE),
    ("p(x1,...,x5) ∝ fa(x2, x3, x4, x5) * fb(x1, x2) · fc(x5).", TREE),
    ("p(x) = (1/Z) f_a(x_2,…,x_5) × f_b(x_1,x_2)f_c(x₅)", TREE),
    (r"$p(\mathbf{x}) \propto \frac{1}{Z} f_{a}(x_2,\dots,x_{5})\,f_b(x_1,x_2) f_c(x_5)$", TREE),
    ("fa(x2 x3 x4 x5),\nfb(x1,x2);\r\nfc[x5]", TREE),
    (NETWORK, NETWORK),
    ("P(A,B,C) = P(A)P(B | A)P(C | A, B)", NETWORK),
    (r"\[ \Pr(A) \cdot p\left(B \mid A\right) p(C \vert A,B) \]", NETWORK),
    (r"\phi_1(A,B) \varphi_{2}(B) \Psi_{1,2}(\lambda)", "φ1(A,B) φ2(B) Ψ12(λ)"),
    ("ψ(a,b) ψ(b,c) ψ2(c)", "ψ1(a,b) ψ3(b,c) ψ2(c)"),
    ('p(blood_pressure|"age > 60") p(x-ray)', 'p(blood_pressure|"age > 60") p(x-ray)'),
    ("p(A,B|C) k()", "p(A,B|C) k()"),
]


@pytest.mark.parametrize(("typed", "tidy"), SPELLINGS)
def test_spellings(typed, tidy):
    assert write(parse(typed)) == tidy


def test_probabilities_are_normalised_and_know_their_child():
    model = parse("p(C|A,B) p(A,B|D) f(D)")
    conditional, joint, plain = model.factors
    assert (conditional.scope, conditional.child) == (("A", "B", "C"), "C")
    assert conditional.values.sum(axis=-1).tolist() == [[1, 1], [1, 1]]
    assert joint.values.sum(axis=(1, 2)).tolist() == [1, 1]
    assert (plain.child, plain.values.tolist()) == (None, [1, 1])


def old_model():
    graph = ClusterGraph(
        "g",
        [Cluster("1", ("A", "x_1"), ("f",)), Cluster("2", ("A", "C"), ("table of C",))],
        [Edge(("1", "2"), ("A",))],
    )
    return Model(
        [Variable("A", 3), Variable("x_1"), Variable("C"), Variable("loose")],
        [
            Factor("f", ["A", "x_1"], range(6)),
            Factor("table of C", ["C", "A"], range(6), child="C"),
            Factor('odd "name" = $1', ["A"], [1, 2, 3]),
            Factor("p", ["A"], [4, 5, 6]),
        ],
        {"A": "2", "C": "1"},
        [graph],
    )


def test_retyping_a_models_own_factorisation_changes_nothing():
    old = old_model()
    new = parse(write(old), keep=old)
    assert (new.variables, new.factors) == (old.variables, old.factors)
    assert (new.evidence, new.graphs) == (old.evidence, old.graphs)
    assert terms(old)["table of C"].text == "p(C|A)"


def test_an_edit_keeps_what_still_has_a_meaning():
    new = parse("f(x_1,A) g(A,D)", keep=old_model())
    assert np.array_equal(new.factor("f").values, [[0, 2, 4], [1, 3, 5]])
    assert new.factor("g").values.shape == (3, 2)
    assert list(new.sizes) == ["A", "x_1", "loose", "D"]
    assert new.evidence == {"A": "2"}
    assert new.graph("g").cluster("2") == Cluster("2", ("A",), ())


def test_terms_on_continuous_variables_are_gaussian():
    model = parse("p(x) p(y|x)", keep=Model([Variable("x", continuous=True)]))
    assert model.factor("p(y|x)").precision.tolist() == [[1, -1], [-1, 1]]
    assert write(model) == "p(x) p(y|x)"


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("  ", "Type some factors"),
        ("f(x,y", "never closed"),
        ("f(x g(y)", "after 'f' is never closed"),
        ("f(x) g", "'g' needs its variables"),
        ("f(x) + g(x)", "not '\\+'"),
        ("p(A=1|B)", "not '='"),
        ("p(A|A)", "'A' twice"),
        ("p(A|B|C)", "not '\\|'"),
        (r"\prod_i f(x_i)", "Write out each factor"),
        ("f(x1,...,xn)", "numbered names"),
        ("f(x1,...,x30)", "cells"),
    ],
)
def test_refusals_name_the_cause(typed, reason):
    with pytest.raises(SepsetError, match=reason):
        parse(typed)


def test_mutated_text_is_refused_or_survives_a_round_trip():
    chance = random.Random(0)
    for _ in range(1500):
        letters = list(chance.choice(SPELLINGS)[0])
        for _ in range(2):
            letters[chance.randrange(len(letters))] = chance.choice(["", *'()|,"_\\{=p1'])
        model = None
        with suppress(SepsetError):
            model = parse("".join(letters))
        if model:
            assert parse(write(model), keep=model).factors == model.factors


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("A -> B -> C", "p(A) p(B|A) p(C|B)"),
        ("A->B, A->C", "p(A) p(B|A) p(C|A)"),
        ("A, B → C; D <- C", "p(A) p(C|A,B) p(B) p(D|C)"),
        (r"x_1 \to x_2, x_3", "p(x1) p(x2|x1) p(x3|x1)"),
        ('"a->b" --> c f(c,d)', 'f(c,d) p("a->b") p(c|"a->b")'),
    ],
)
def test_arrows_are_conditional_tables(typed, tidy):
    assert write(parse(typed)) == tidy


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("A -> B -> C -> A", "C → A → B → C"),
        ("p(B|A) B -> A", "B → A → B"),
        ("A ->", "not part of an arrow"),
        ("A -> B, C, D -> E", "semicolon"),
    ],
)
def test_arrows_that_are_unclear_or_circular_are_refused(typed, reason):
    with pytest.raises(SepsetError, match=reason):
        parse(typed)
