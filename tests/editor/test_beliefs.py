"""What the debugger shows of a run: beliefs, evidence, the log and the plots."""

import random
import re

import pytest

from sepset import Factor, GaussianFactor, Likelihood, Model, Variable
from sepset.examples import EXAMPLES
from sepset.model.document import Document
from sepset_editor.core.bookmark import bookmark, resume
from sepset_editor.core.commands import perform
from sepset_editor.features.debugger.exact import exact_answer
from sepset_editor.widgets.dock import charts_shown
from tests import oracle
from tests.editor.debugging import canvas_texts, chain, printed, send, table, text
from tests.editor.sessions import Editor, key


def finished(source, tab=None):
    editor = Editor(source, tab)
    editor.do("dock", "Beliefs")
    editor.do("run")
    return editor


def dock(editor):
    return text(editor.html("dock"))


def test_a_converged_belief_stands_beside_the_exact_one():
    editor = finished("misconception")
    assert table(editor)["A"][1] == "0.434"
    assert table(editor, "exact") == printed(oracle.marginals(oracle.case("misconception")))
    assert table(editor, "standing")["A"] == ["approximate"]
    assert "≈ 0.434" in canvas_texts(editor)
    z = sum(weight for _, weight in oracle.weights(oracle.case("misconception")))
    assert f"(exact: {z})" in dock(editor)


def test_each_island_has_its_own_view():
    editor = finished("five-clusters", "no-path")
    assert "At 1, 3, 4 0.571, 0.429 At 2" in dock(editor)
    assert "not legal" in dock(editor)


def test_edges_are_marked_until_they_are_calibrated():
    editor = Editor("five-clusters", "legal")
    editor.do("sweep")
    assert "≠" in canvas_texts(editor)
    editor.do("run")
    assert "≠" not in canvas_texts(editor)


def test_max_product_gives_the_most_probable_assignment():
    editor = Editor("three-factors")
    editor.do("set-reduction", "max")
    editor.do("run")
    best, weight = max(oracle.weights(oracle.case("three-factors")), key=lambda pair: pair[1])
    states = ", ".join(f"{name}={state}" for name, state in best.items())
    assert f"Most probable assignment: {states} Its product = {weight}" in dock(editor)


def test_z_is_the_probability_of_the_evidence_only_in_a_bayesian_network():
    for child, name in (("A", "P(evidence)"), (None, "Z")):
        prior = Factor("p", "A", [0.3, 0.7], child=child)
        editor = finished(Document(Model([Variable("A")], [prior], {"A": "1"})))
        assert f"{name} = 0.7" in dock(editor)


def test_the_exact_answer_is_never_that_of_an_earlier_model():
    editor = finished(chain(40))
    assert exact_answer(editor.session).marginals["x0"] == pytest.approx((0.25, 0.75))
    perform(editor.session, "click", key("state", "x1", "0"))
    assert not exact_answer(editor.session).marginals
    editor.do("hover")
    assert exact_answer(editor.session).marginals["x0"] == pytest.approx((0.75, 0.25))


def test_an_edit_before_the_exact_work_begins_lends_its_answer_to_no_other_model():
    editor = Editor(chain(40))
    perform(editor.session, "dock", "Beliefs")
    editor.paint()
    perform(editor.session, "dock", "Messages")
    editor.do("click", key("state", "x0", "0"))
    editor.do("undo")
    assert table(editor, "exact")["x0"] == ["0.250", "0.750"]


def test_a_large_model_is_paged_and_solved_exactly_on_request():
    editor = finished(chain(310))
    assert table(editor, "exact")["x0"] == []
    editor.do("compute-exact")
    assert table(editor, "exact")["x1"] == ["0.300", "0.700"]
    editor.do("page-beliefs", 12)
    assert next(iter(table(editor))) == "x12"
    editor.do("filter-beliefs", "X309")
    assert list(table(editor)) == ["x309"]


def test_states_are_ruled_out_and_weighted():
    editor, case = finished("three-factors"), oracle.case("three-factors")

    def weighted(weights):
        extra = {"scope": ["x2"], "values": weights}
        return printed(oracle.marginals(case | {"factors": [*case["factors"], extra]}))

    editor.do("rule-out", "x2", "0")
    assert table(editor) == weighted([0, 1, 1])
    editor.do("set-weight", "x2", "1", "1/4")
    assert table(editor) == weighted([0, 0.25, 1])
    for bad in ("-1", "lots"):
        editor.do("set-weight", "x2", "1", bad)
        assert editor.session.view.notice.tone == "error"
    editor.do("rule-out", "x2", "1")
    editor.do("rule-out", "x2", "2")
    assert "no possible state" in editor.notice
    editor.do("clear-evidence", "x2")
    assert table(editor) == weighted([1, 1, 1])


def test_a_cluster_and_a_sepset_show_their_beliefs():
    editor = finished("five-clusters", "legal")
    editor.select(("edge", "1", "4"))
    assert "1 0.234 0.234 Calibrated" in text(editor.html("inspector"))
    editor.select(("cluster", "4"))
    cells = re.findall(r" 1 [01] (0\.\d+)", text(editor.html("inspector")))
    assert sum(map(float, cells)) == pytest.approx(0.234, abs=0.0015)


def test_an_improper_belief_names_its_variable_until_a_value_is_observed():
    variables = [Variable(name, continuous=True) for name in "xy"]
    relation = GaussianFactor("r", "xy", [[0.25, -0.25], [-0.25, 0.25]], [0, 0])
    editor = finished(Document(Model(variables, [relation])))
    assert "Too little is known about x and y" in dock(editor)
    assert canvas_texts(editor).count("improper") == 2
    editor.do("observe-value", "x", "1.5")
    assert "= 1.50 ± 2.00" in canvas_texts(editor)
    for value in (2, 3):
        editor.do("observe-value", "x", value)
    assert table(editor)["y"] == ["3.000", "2.000"]
    assert table(editor, "former")["y"] == ["1.500 ↗", ""]
    editor.do("undo")
    assert editor.model.evidence == {"x": 1.5}


def test_the_log_is_filtered_and_follows_the_cursor():
    def listed():
        return [int(n) for n in re.findall(r"seek&#34;, (\d+)", editor.html("dock"))]

    editor = finished("misconception")
    editor.do("dock", "Messages")
    assert listed()[-1] == editor.session.trace.cursor
    editor.do("seek", 30)
    assert listed() == list(range(26, 51))
    editor.do("filter-log", "a > φ1")
    assert set(re.findall(r"μ \S+", dock(editor))) == {"μ A→φ1"}
    assert listed() == list(range(listed()[0], 25 * 16 + 1, 16))
    editor.do("page-log", 25)
    assert listed()[0] > 25 * 16
    editor.do("filter-log", "nothing")
    assert "No message matches" in dock(editor)


def test_plots_follow_a_watched_belief_against_its_exact_line():
    editor = finished("misconception")
    editor.do("seek", 40)
    editor.select(("variable", "A"))
    editor.do("dock", "Plots")
    residuals, beliefs = charts_shown(editor.session)
    line, exact = beliefs.series
    assert residuals.cursor == beliefs.cursor == editor.session.trace.cursor == 40
    assert residuals.series[0].y[-1] <= 1e-9 < residuals.series[0].y[-2]
    assert (line.y[0], line.y[-1]) == pytest.approx((0.5, 0.434), abs=1e-3)
    assert exact.y[0] == pytest.approx(oracle.marginals(oracle.case("misconception"))["A"][1])


def test_names_stay_text():
    editor = finished(
        Document(Model([Variable("<b>", ["<i>", "&"])], [Factor("<u>", ["<b>"], [1, 2])]))
    )
    editor.select(("variable", "<b>"))
    for tab in ("Beliefs", "Messages", "Plots"):
        editor.do("dock", tab)
        for region in ("dock", "inspector", "transport"):
            assert not re.search("<[biu]>", editor.html(region))


@pytest.mark.parametrize(
    "source",
    [
        None,
        "odd-shapes",
        "empty-cluster",
        "contradictory-loop",
        "huge-values",
        "kalman",
        "sudoku-4",
    ],
)
def test_random_debugging_leaves_a_run_that_a_fresh_editor_reproduces(source):
    editor = Editor(EXAMPLES[source].build() if source in EXAMPLES else source)
    session, chance = editor.session, random.Random(source)
    for _ in range(70):
        board = session.board
        items = [*board.items, *board.links_by_item, *(("variable", v) for v in editor.model.sizes)]
        if items and chance.random() < 0.5:
            editor.select(chance.choice(items))
        edge = chance.choice(board.graph.edges).between if board.graph.edges else ("", "")
        moves = ["step", "step", "back", "sweep", "run", "reset", "send-all", "make-root"]
        editor.do(
            *chance.choice(
                [
                    *([name] for name in (*moves, "breakpoint", "delete", "undo", "next-tab")),
                    *(["dock", tab] for tab in ("Beliefs", "Messages", "Plots")),
                    *(["menu", title] for title in ("Run options", "Breakpoints")),
                    ["click", key("direction", *edge)],
                    ["hover", key("direction", *edge)],
                    ["break-on-zero", chance.random() < 0.5],
                    ["set-reduction", chance.choice(["sum", "max"])],
                    ["set-schedule", chance.choice(["auto", "flooding", "random"])],
                ]
            )
        )
        assert not re.search(r"\bnan\b", dock(editor) + text(editor.html("inspector")))
    fresh = Editor(session.document)
    resume(fresh.session, bookmark(session))
    fresh.do("hover")
    assert table(fresh) == table(editor)


@pytest.mark.parametrize(("other", "standing"), [([0, 1], "partial"), ([1, 1], "exact")])
def test_a_tree_is_not_exact_while_another_may_prove_a_contradiction(other, standing):
    factors = [Factor("f", "A", [1, 3]), Factor("g", "B", other), Factor("h", "B", other[::-1])]
    editor = Editor(Document(Model([Variable("A"), Variable("B")], factors)))
    send(editor, "f", "A")
    assert table(editor, "standing")["A"] == [standing]
    assert ("(0.750)" if standing == "partial" else "= 0.750") in canvas_texts(editor)


def test_an_illegal_graph_gives_no_estimate_of_z():
    assert "Z ≈" in dock(finished("five-clusters", "legal"))
    assert "Z ≈" not in dock(finished("five-clusters", "no-path"))


def test_a_likelihood_is_not_called_a_probability():
    prior = Factor("p", "A", [0.5, 0.5], child="A")
    for seen, total in (("1", "P(evidence) = 0.5"), (Likelihood((2, 6)), "Z = 4")):
        assert total in dock(finished(Document(Model([Variable("A")], [prior], {"A": seen}))))


def test_converging_on_an_impossible_model_is_not_called_approximate():
    unequal = [Factor(f"f{pair}", pair, [0, 1, 1, 0]) for pair in ("AB", "BC", "CA")]
    editor = finished(Document(Model([*map(Variable, "ABC")], unequal)))
    assert "These beliefs mean nothing" in dock(editor)
    assert "beliefs are approximate" not in dock(editor)


def test_a_narrow_belief_is_not_rounded_to_nothing():
    prior = GaussianFactor("p", "x", [[1e12]], [3e7])
    editor = finished(Document(Model([Variable("x", continuous=True)], [prior])))
    assert table(editor)["x"] == ["0.0000300", "0.0000010"]


def test_the_factor_graph_marks_the_edges_of_an_unsettled_run():
    editor = Editor("misconception")
    resume(editor.session, {"run": {"max_sweeps": 2}})
    editor.do("run")
    assert "≠" in canvas_texts(editor)
    assert "≠" not in canvas_texts(finished("misconception"))


def test_diverging_beliefs_are_not_called_approximate():
    priors = [GaussianFactor(f"p{name}", name, [[1]], [n]) for n, name in enumerate("abcd")]
    pairs = ("ab", "ac", "ad", "bc", "bd", "cd")
    links = [GaussianFactor(pair, pair, [[0, 0.45], [0.45, 0]], [0, 0]) for pair in pairs]
    editor = finished(
        Document(Model([Variable(n, continuous=True) for n in "abcd"], priors + links))
    )
    assert "Diverging" in dock(editor)
    assert "approximate" not in dock(editor)
