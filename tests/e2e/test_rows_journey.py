"""A sparse table and a parity check, made and edited with the keyboard and the mouse."""

import re

import pytest
from playwright.sync_api import expect

import sepset
from sepset import Factor, Model, Variable

pytestmark = pytest.mark.slow


def test_rows_are_typed_and_pasted_and_a_check_gives_a_log_ratio(user, tmp_path):
    model = Model(
        map(Variable, "ABC"), [Factor("f", "AB", [2, 0, 0, 1]), Factor("c", "BC", [1] * 4)]
    )
    sepset.save(model, path := tmp_path / "model.json")
    user.open(path)
    user.click(("factor", "f"))
    user.button("List as rows")
    user.button("Add row")
    user.press("0", "Tab", "1", "Tab", "5", "Enter")
    user.page.evaluate("navigator.clipboard.writeText('B\\tA\\tweight\\n0\\t1\\t3')")
    user.press("Control+V")
    cells = user.inspector.locator("#grid tr:not(.new) td")
    expect(cells).to_have_text([*"002", *"111", *"015", *"103"])
    cells.nth(3).click()
    user.press("Delete")
    user.click(("factor", "c"))
    user.inspector.get_by_label("Template").select_option("parity")
    user.button("Odd")
    assert user.mark(("factor", "c"))["layer"] == "CHECK"
    user.reload()
    user.click(("factor", "f"))
    expect(cells).to_have_text([*"002", *"015", *"103"])
    user.click(user.spot(0.05, 0.5))
    user.press("End")
    user.tab("Messages")
    user.dock.get_by_text(re.compile("c ?→ ?C")).first.click()
    expect(user.inspector.locator("#log-ratio")).to_contain_text("tanh")
