"""Asking questions of a selection with the mouse, and taking an answer away."""

import pytest
from playwright.sync_api import expect

from tests import oracle

WEIGHTS = list(oracle.weights(oracle.case("misconception")))


def probability(given, **states):
    def total(wanted):
        return sum(weight for every, weight in WEIGHTS if wanted.items() <= every.items())

    return f"{float(total(given | states) / total(given)):.3f}"


@pytest.mark.slow
def test_an_answer_follows_the_evidence_and_survives_a_reload(user):
    user.open(oracle.CASES / "misconception.sepset.json")
    user.tab("Network")
    for name in "AC":
        user.outline.get_by_role("button", name=name, exact=True).click(modifiers=["Shift"])
    user.button("Joint table", user.inspector)
    last = user.dock.get_by_role("row").last
    expect(last).to_contain_text(probability({}, A="1", C="1"))
    user.click(("state", "B", "1"))
    expect(last).to_contain_text(probability({"B": "1"}, A="1", C="1"))
    user.reload()
    expect(last).to_contain_text(probability({"B": "1"}, A="1", C="1"))

    user.press("Escape")
    user.button("Most probable", user.inspector)
    best = user.dock.get_by_role("row").nth(1)
    expect(best).to_contain_text(probability({"B": "1"}, A="0", C="1", D="0"))

    user.outline.get_by_role("button", name="A", exact=True).click()
    user.button("What it hangs on", user.inspector)
    user.dock.get_by_role("combobox", name="State of A").select_option("1")
    expect(user.dock).to_contain_text(f") = {probability({'B': '1'}, A='1')}")
    user.button("What to observe", user.inspector)
    expect(user.dock.get_by_role("rowheader")).to_have_text(["D", "C"])
    user.button("Export “What to observe”…", user.dock)
    expect(user.page.get_by_role("dialog")).to_contain_text("Bits about A")
