"""Derivations, "why?" and exercises, through the commands that the page sends."""

import json
import re

import numpy as np
import pytest

from sepset import Factor, GaussianFactor, Model, Options, Variable, formats
from sepset.model.document import Document
from sepset_editor.core.bookmark import bookmark, resume
from sepset_editor.core.run import Position
from tests import oracle, student, worksheet
from tests.editor.sessions import Editor, key
from tests.random_models import random_model


def soup(editor, region="inspector"):
    return editor.soup(region)


def press(editor, name, region="inspector"):
    buttons = soup(editor, region).select("button")
    found = next(b for b in buttons if name in (b.text, b.get("aria-label"), b.get("title")))
    editor.do(*json.loads(found["data-click"]))


def running(source, tab=None, **options):
    editor = Editor(Document(source) if isinstance(source, Model) else source, tab)
    editor.session.runner.place(tab, Position(Options(**options)))
    editor.do("hover")
    return editor


def shown(editor, **how):
    return worksheet.checked_result(
        lambda: editor.html("inspector"), lambda: press(editor, "Later terms"), **how
    )


@pytest.mark.parametrize("scale", ["normalised", "unnormalised", "log"])
@pytest.mark.parametrize(
    ("case", "tab", "options"),
    [
        ("three-factors", None, {"reduction": "max"}),
        ("huge-values", None, {}),
        ("five-clusters", "joint-sepset", {"damping": 0.3}),
    ],
)
def test_the_numbers_shown_reproduce_the_message(case, tab, options, scale):
    editor = running(case, tab, **options)
    editor.do("show-values", scale)
    for number in range(1, 15):
        editor.do("seek", number)
        trace = editor.session.trace
        result = shown(editor, reduce=max if "reduction" in options else sum, logs=scale == "log")
        assert result == pytest.approx(trace.message(trace.cursor).probabilities.ravel(), 1e-3)


def test_values_far_past_a_double_are_shown_as_by_hand():
    factors = [Factor(f"f{n}", "A", [2e300, 3e-300]) for n in range(3)]
    editor = running(Model([Variable("A")], [*factors, Factor("g", "A", [1, 1])]))
    editor.do("run")
    editor.do("seek", editor.session.trace.latest("A", "g"))
    assert [b.text for b in soup(editor).select("#result button")] == ["8e900", "2.7e−899"]


def test_a_cell_shows_its_terms():
    editor = running("three-factors")
    editor.do("run")
    editor.do("seek", editor.session.trace.latest("fb", "x2"))
    press(editor, "Show the terms of x2 = 2")
    assert soup(editor).select_one("#spelled").text == "2×1 + 5×1 = 7"
    chosen = soup(editor).select("#terms .chosen")
    assert [[th.text for th in tr.select("th")] for tr in chosen] == [["2", "0"], ["2", "1"]]


def test_inputs_are_followed_and_left_while_the_run_stays_where_it_is():
    editor = running("three-factors")
    editor.do("run")
    trace = editor.session.trace
    path = [("fb", "x1"), ("x2", "fb"), ("fa", "x2")]
    numbers = [trace.latest(*ends) for ends in path]
    editor.do("seek", numbers[0])
    for verb, place in (("Read", 1), ("Read", 2), ("Return to", 1), ("Return to", 0)):
        press(editor, f"{verb} message {numbers[place]}")
        assert (soup(editor).h2.text, trace.cursor) == (" → ".join(path[place]), numbers[0])
    assert soup(editor).select_one(".kind").text == "Derivation"


def test_a_hub_is_elided():
    factors = [Factor(f"f{n}", "A", [1, 2]) for n in range(300)]
    editor = running(Model([Variable("A")], factors))
    editor.do("run")
    editor.do("nest-message")
    assert "And 291 more" in editor.html("inspector")
    assert len(editor.html("inspector")) < 20_000
    assert shown(editor) == pytest.approx([2.0**-299, 1], 1e-3)


def test_a_gaussian_message_shows_its_integral():
    variables = [Variable(name, continuous=True) for name in "xy"]
    prior = GaussianFactor("prior", "x", [[2]], [3])
    editor = running(
        Model(variables, [prior, GaussianFactor("f", "xy", [[4, -4], [-4, 4]], [0, 0])])
    )
    editor.do("run")
    trace = editor.session.trace
    editor.do("seek", trace.latest("f", "y"))
    # y = x + noise, so the mean is that of x and the variances add.
    assert list(map(float, worksheet.rows(editor.html("inspector"), ".moments")[0][1])) == [
        1.5,
        0.75,
    ]
    assert "∫" in soup(editor).text and "=4−2.6667" in soup(editor).text
    editor.do("seek", trace.latest("f", "x"))
    assert "Flat: it says nothing about x." in soup(editor).text


def test_names_stay_text_on_the_page_and_in_latex():
    nasty = r"<img>$\input{x}%"
    editor = running(Model([Variable(nasty, ["<b>", "&"])], [Factor("φ2", [nasty], [1, 3])]))
    editor.do("run")
    editor.do("seek", editor.session.trace.latest("φ2", nasty))
    assert not soup(editor).select("img, b")
    editor.do("copy-latex")
    copied = next(effect[1] for effect in editor.effects if effect[0] == "copy")
    assert r"\mu_{\varphi_{2} \to \text{$<$img$>$\$$\backslash$input\{x\}\%}}" in copied
    assert r"\propto (0.25,\ 0.75)" in copied


def test_every_message_of_odd_models_can_be_derived_and_guessed():
    relation = GaussianFactor("f", "xy", [[1, -1], [-1, 1]], [0, 0])
    continuous = [Variable(name, continuous=True) for name in "xy"]
    models = [random_model(seed, "ties and zeros", most=3) for seed in range(4)]
    models += [
        Model(continuous, [relation], seen) for seen in ({}, {"x": 1.0}, {"x": 1.0, "y": 2.0})
    ]
    for source, tab in [
        *((model, None) for model in models),
        ("empty-cluster", 0),
        ("odd-shapes", None),
    ]:
        editor = running(source, oracle.case(source)["graphs"][0]["name"] if tab == 0 else None)
        editor.do("nest-message")
        for number in range(1, 13):
            editor.do("guess")
            fields = soup(editor, "dock").select("input")
            if fields:
                editor.do("mark-guess", number, {field["name"]: "1" for field in fields})
                editor.do("copy-latex")
                assert editor.session.trace.cursor == number
                assert "Result" in soup(editor).text
                assert not re.search(r"\bnan\b", soup(editor).text + soup(editor, "dock").text)


def test_why_is_offered_for_a_zero_and_forgotten_after_an_edit():
    editor = running(
        Model([Variable("A"), Variable("B")], [Factor("same", "AB", [1, 0, 0, 1])], {"B": "1"})
    )
    editor.do("run")
    editor.select(("variable", "A"))
    press(editor, "Why not 0?")
    assert [li.text for li in soup(editor, "dock").select("[aria-label=Causes] li")] == [
        "The evidence on B rules out B = 0.",
        "The factor same rules out (A = 0, B = 1).",
    ]
    editor.do("why", "A", "1")
    assert editor.notice == "Nothing has ruled out A = 1. Its belief is 1."
    editor.select(("factor", "same"))
    editor.do("delete")
    assert "rules out" not in editor.html("dock")


@pytest.mark.parametrize(
    ("tab", "said"), [("two-paths", "One variable, all the way"), ("legal", "Feedback through")]
)
def test_a_factor_is_followed_until_it_comes_back(tab, said):
    editor = running("five-clusters", tab)
    editor.do("pick", key("factor", "φ1"))
    editor.do("follow-factor")
    press(editor, "Go to its return", "dock")
    trace = editor.session.trace
    assert said in editor.html("dock")
    assert trace.sent(trace.cursor).target == trace.graph.index["1"]
    editor.do("back")
    assert said not in editor.html("dock")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["4", "5", "7"], "Right, up to scale."),
        (["0,25", "0,31", "0,44"], "Right, up to scale."),
        (["1/4", "5/16", "7/16"], "Right, up to scale."),
        (["3", "4", "5"], "The largest term was taken"),
        (["5", "5", "6"], "The factor fb was read transposed."),
        (["1", "1", "1"], "The factor fb is missing"),
    ],
)
def test_a_guess_is_marked_and_then_revealed(typed, said):
    editor = running("three-factors")
    editor.do("run")
    number = editor.session.trace.latest("fb", "x2")
    editor.do("seek", number - 1)
    editor.do("guess")
    assert "What does f<sub>b</sub> send to x<sub>2</sub>?" in editor.html("dock")
    editor.do("mark-guess", number, {"0": "4", "1": "five", "2": "7"})
    assert "At x2 = 1: 'five' is not a number" in editor.notice
    assert editor.session.trace.cursor == number - 1
    editor.do("mark-guess", number, dict(zip("012", typed, strict=True)))
    assert said in soup(editor, "dock").text
    assert editor.session.trace.cursor == number


def checked(text):
    editor = Editor(formats.read(json.dumps(student.TRIANGLE).encode(), "t.sepset.json"))
    editor.do("receive-files", "receive-log", [("mine.csv", len(text), text.encode())])
    return editor


def test_a_flooding_log_is_replayed_as_floods_and_survives_a_bookmark():
    rows = student.messages(student.TRIANGLE, flooding=True)
    right = [row[3] for row in rows[:30]]
    rows[29] = (*rows[29][:3], [0.999, 0.001])
    editor = checked(student.as_csv(rows))
    resume(editor.session, json.loads(json.dumps(bookmark(editor.session))))
    editor.do("hover")
    trace = editor.session.trace
    assert trace.cursor == 30
    np.testing.assert_allclose([trace.message(n).probabilities for n in range(1, 31)], right)


def test_a_log_is_replayed_up_to_its_first_wrong_cell():
    rows = student.messages(student.TRIANGLE)
    right = rows[19][3]
    rows[19] = (*rows[19][:3], [0.5, 0.5])
    editor = checked(student.as_csv(rows))
    trace = editor.session.trace
    assert trace.cursor == 20
    np.testing.assert_allclose(trace.message(20).probabilities, right)
    assert "Message 20 differs: ab → B" in editor.html("dock")
    assert soup(editor).select("#result [aria-pressed=true]")
    editor.select(("factor", "ab"))
    editor.do("delete")
    assert "differs" not in editor.html("dock")


def test_a_bad_log_changes_nothing():
    editor = checked("from,to,values\nA,Z,1,1\n")
    assert editor.notice.startswith("mine.csv: Line 2: The graph has no node 'Z'.")
    assert editor.session.trace.cursor == 0


def test_the_total_of_maxima_is_not_called_z():
    editor = running("three-factors", reduction="max")
    editor.do("seek", 6)
    assert soup(editor).select_one("#total").text.startswith("total = ")
    assert "Z" not in soup(editor).select_one(".outcome").text


def test_a_gaussian_derivation_keeps_the_log_scale():
    """∫ e^0.5 exp(−y²/2) exp(−(x − y)²/2) dy = e^0.5 √π exp(−x²/4)"""
    factors = [
        GaussianFactor("p", "y", [[1]], [0], 0.5),
        GaussianFactor("f", "xy", [[1, -1], [-1, 1]], [0, 0]),
    ]
    editor = running(Model([Variable(name, continuous=True) for name in "xy"], factors))
    for source, target in ("py", "yf", "fx"):
        editor.do("click", key("direction", source, target))
    assert soup(editor).select_one(".summed .log-scale").text == "g = 0.5"
    scale = 0.5 + np.log(np.pi) / 2
    assert soup(editor).select_one(".result .log-scale").text == f"g = {scale:.5g}"
    editor.do("observe-value", "x", "2")
    assert "f(y,x=2)" in soup(editor).select_one(".equations").text
    assert f"a constant: {np.exp(scale - 1):.6g}." in soup(editor).text


def test_a_long_log_is_replayed_up_to_its_difference():
    rows = student.messages(student.TRIANGLE, sweeps=400)[:5100]
    sweep, source, target, values = rows[-1]
    rows[-1] = sweep, source, target, [9 * values[0], *values[1:]]
    editor = checked(student.as_csv(rows))
    assert "Message 5,100 differs" in editor.html("dock")
    assert editor.session.trace.cursor == 5100
