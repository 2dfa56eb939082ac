"""The Compare tab, against brute force."""

from itertools import combinations

import pytest

from sepset import Document, Factor, Model, Variable
from sepset.examples import EXAMPLES
from sepset_editor.core.commands import perform
from sepset_editor.widgets.dock import charts_shown
from tests import oracle
from tests.editor.sessions import Editor, key


def table(editor, label):
    soup = editor.soup("dock")
    rows = soup.select(f'table[aria-label="{label}"] tbody tr')
    return {row.th.div.contents[-1].text: [cell.text for cell in row("td")] for row in rows}


def comparing(source):
    editor = Editor(source)
    editor.paint()
    editor.do("compare")
    return editor


def test_sharpness_changes_the_figures_and_not_the_model():
    editor = comparing("five-clusters")
    editor.do("set-sharpness", 1)
    squared = oracle.case("five-clusters")
    for factor in squared["factors"]:
        factor["values"] = [value**2 for value in factor["values"]]
    quality, *shown = table(editor, "Beliefs about A")["Junction tree"]
    assert quality == "exact"
    assert list(map(float, shown)) == pytest.approx(oracle.marginals(squared)["A"], abs=5e-4)
    assert not editor.session.history.past


def test_an_edit_blanks_the_figures_in_its_own_frame_and_a_move_keeps_them():
    editor = comparing("misconception")
    before = table(editor, "Graphs compared")
    perform(editor.session, "move", key("variable", "A"), 5, 5)
    editor.paint()
    assert table(editor, "Graphs compared") == before
    perform(editor.session, "click", key("state", "B", editor.model.variable("B").states[0]))
    editor.paint()
    assert {cell for row in table(editor, "Graphs compared").values() for cell in row} == {"–"}


def test_a_cancelled_comparison_waits_to_be_started_again():
    editor = Editor("misconception")
    perform(editor.session, "compare")
    editor.paint()
    editor.do("cancel-job", "compare")
    assert table(editor, "Graphs compared")["Bethe"][-1] == "–"
    assert "Start again" in editor.html("dock")
    editor.do("compare-again")
    assert table(editor, "Beliefs about A")["Bethe"] == ["approximate", "0.566", "0.434"]


def test_it_says_when_the_exact_answer_is_out_of_reach():
    variables = [Variable(f"v{i}", 10) for i in range(12)]
    pairs = combinations([variable.name for variable in variables], 2)
    editor = comparing(
        Document(Model(variables, [Factor(a + b, (a, b), [1] * 100) for a, b in pairs]))
    )
    assert "The exact answer is out of reach" in editor.html("dock")
    assert table(editor, "Graphs compared")["Bethe"][-2:] == ["–", "–"]
    assert table(editor, "Beliefs about v0")["Bethe"][:2] == ["approximate", "0.100"]


def test_join_graphs_of_gaussians_end_exact():
    editor = comparing(EXAMPLES["gaussian-grid"].build())
    editor.do("compare-join-graphs", True)
    errors = [row[-2] for name, row in table(editor, "Graphs compared").items() if "≤" in name]
    assert float(errors[0]) > 0
    assert errors[-1] == "exact"


def test_the_chart_spreads_out_similar_costs_and_names_each_graph_once():
    editor = comparing("five-clusters")
    [chart] = charts_shown(editor.session)
    numbers = [int(n) for series in chart.series if series.label for n in series.label.split(",")]
    assert (sorted(numbers), chart.x.log) == ([*range(1, 8)], False)
