"""Derivations and Why, where a factor is far too large to write out."""

import math
from dataclasses import replace

import numpy as np
import pytest

import sepset
from sepset import Document, Factor, Model, ParityFactor, Variable
from sepset.explain.derivation import message_derivation
from sepset.templates import TEMPLATES
from sepset_editor.widgets.arithmetic import Calculation
from tests.editor.debugging import text
from tests.editor.sessions import Editor

RATIOS = np.random.default_rng(0).uniform(3, 8, 70) * np.resize([1, -1, 1], 70)


def at_last_message_of(model, sender, reduction="sum"):
    editor = Editor(Document(model))
    editor.do("set-reduction", reduction)
    editor.do("run")
    trace = editor.session.trace
    source = trace.graph.index[sender]
    number = max(n for n in range(1, trace.cursor + 1) if trace.sent(n).source == source)
    editor.do("click", None)
    editor.do("seek", number)
    return editor, Calculation(message_derivation(trace, number), True, "normalised")


@pytest.mark.parametrize(("reduction", "odd"), [("sum", 0), ("sum", 1), ("max", 0)])
def test_a_wide_checks_message_is_also_a_log_ratio(reduction, odd):
    ratios = {f"b{n}": ratio for n, ratio in enumerate(RATIOS)}
    channels = [Factor(f"c{bit}", [bit], [math.exp(r), 1]) for bit, r in ratios.items()]
    model = Model(map(Variable, ratios), [ParityFactor("check", ratios, (1 - odd, odd)), *channels])
    editor, work = at_last_message_of(model, "check", reduction)
    others = np.array([r for bit, r in ratios.items() if bit != work.rule.target])
    product = (-1) ** odd * np.tanh(others / 2).prod()
    least = np.sign(product) * abs(others).min()
    expected = [2 * np.arctanh(product), product] if reduction == "sum" else [least]
    shown = text(editor.html("inspector")).partition("Log-ratio")[2].replace("−", "-")
    assert all(f"{number:.4g}" in shown for number in expected)
    assert work.log_ratio(8)[-1].rows[-1][-1].replace("−", "-") == f"{expected[-1]:.4g}"
    editor.do("show-terms", 1, 0, f"message {editor.session.trace.cursor}")
    editor.do("belief-update")
    editor.select(("factor", "check"))
    editor.do("derive-belief")
    assert "too large" not in text(editor.html("inspector"))


def unit(size):
    cells = [Variable(f"x{n}", size) for n in range(size)]
    return Model(cells, [TEMPLATES["all-different"].make("unit", cells)])


@pytest.mark.parametrize("reduction", ["sum", "max"])
def test_only_a_sparse_tables_rows_are_terms(reduction):
    leanings = [Factor(f"p{n}", [f"x{n}"], np.roll(np.arange(1, 7), n) ** 2) for n in range(6)]
    model = replace(unit(6), factors=[*unit(6).factors, *leanings])
    editor, work = at_last_message_of(model, "unit", reduction)
    assert "of 720" in text(editor.html("inspector"))
    for cell in range(6):
        run = work.terms_under(cell)
        terms = np.exp(work.terms.logs(work.numbers.tables, run).sum(0))
        assert len(run) == 120
        assert getattr(terms, reduction)() == pytest.approx(work.numbers.reduced.unnormalised[cell])


@pytest.mark.parametrize("reduction", ["sum", "max"])
def test_a_small_sparse_table_is_worked_by_its_rows_too(reduction):
    listed = sepset.SparseFactor("s", "ABC", [[0, 0, 0], [1, 1, 1], [3, 3, 3]], [2, 3, 5])
    model = Model([Variable(name, 4) for name in "ABC"], [listed])
    editor, work = at_last_message_of(model, "s", reduction)
    assert [len(work.terms_under(cell)) for cell in range(4)] == [1, 1, 0, 1]
    assert work.numbers.reduced.probabilities == pytest.approx([0.2, 0.3, 0, 0.5])
    editor.do("show-terms", 2, 0, f"message {editor.session.trace.cursor}")
    assert "64 cells" not in text(editor.html("inspector"))


def test_why_and_beliefs_read_a_row_of_nine_cells():
    model = unit(9).observe({"x0": "3", "x1": "5"})
    editor, _ = at_last_message_of(model, "unit", "max")
    editor.do("run")
    editor.do("why", "x8", "5")
    reasons = text(editor.html("dock"))
    assert "unit rules out everything but its 362,880 rows" in reasons
    assert "The evidence on x1" in reasons
    assert "The evidence on x0" not in reasons
    editor.select(("factor", "unit"))
    editor.do("derive-belief")
    assert f"of {math.factorial(7):,}" in text(editor.html("inspector"))
    assert isinstance(editor.model.factor("unit"), sepset.SparseFactor)
