"""Four exercises, done with the mouse and keyboard.

Every number of the working must be on screen, and in the exported solution.
tests/coursework/README.md credits the first three. The fourth was worked out by brute force.
"""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import oracle, solutions

pytestmark = pytest.mark.slow

COURSEWORK = Path(__file__).parents[1] / "coursework"


def sees(place, texts):
    """These are the whole of what a locator finds, and each can be brought wholly into view."""
    expect(place).to_have_text([str(text) for text in texts])
    for cell in place.all():
        cell.scroll_into_view_if_needed()
        expect(cell).to_be_in_viewport(ratio=0.9)


def result(user):
    return user.inspector.locator("#result button")


def choose(user, label, option):
    user.page.get_by_role("combobox", name=label, exact=True).select_option(option)
    user.wait()


def run_option(user, name):
    user.page.get_by_role("button", name="Run options").click()
    user.button(name, user.page.get_by_role("dialog", name="Run options"))
    user.press("Escape")


def hands_in(user, working, form):
    user.menu("File", "Export…")
    for choice in ("Worked solution", form):
        user.button(choice, user.page.get_by_role("dialog"))
    with user.page.expect_download() as download:
        user.button("Download", user.page.get_by_role("dialog"))
    text = download.value.path().read_text("utf-8")
    assert solutions.missing(text, working) == []
    return text


def send_to_x1(user):
    user.click(("variable", "x1"))
    user.menu("Debug", "Make the root")
    user.press(*["ArrowRight"] * 10)


def test_sum_product_to_a_root(user):
    user.open(COURSEWORK / "tree.sepset.json")
    send_to_x1(user)
    messages = {
        ("φD", "x3"): (10, 8),
        ("φE", "x3"): (51, 30),
        ("x3", "φC"): (510, 240),
        ("φC", "x1"): (19920, 25920),
    }
    for ends, values in messages.items():
        assert ", ".join(map(str, values)) in ", ".join(user.texts("SMALL")), ends
        user.click(("direction", *ends))
        expect(user.page.locator(".click-tip")).to_contain_text(", ".join(map(str, values)))
        sees(result(user), values)

    user.tab("Messages")
    user.button("Rounds", user.dock)
    log = user.dock.get_by_role("group", name="Message log").get_by_role("button")
    sees(log.locator("span:nth-child(4)"), "1111222345")
    sees(log.last.locator("span:nth-child(3)"), ["19920, 25920"])

    user.click(("variable", "x1"))
    user.button("Derive its belief")
    sees(user.inspector.locator("#terms td"), [2, 19920, 39840, 4, 25920, 103680])
    sees(user.inspector.locator("#total"), ["Z = 143520"])
    solution = hands_in(user, solutions.SUM_PRODUCT, "LaTeX")
    assert re.findall(r"Round (\d)", solution) == list("12345")
    user.click(("state", "x2", "1"))
    sees(user.inspector.locator("#result tr").last.locator("td"), [0.2343, 0.7657])
    hands_in(user, {"The belief of": ["0.2343 0.7657"]}, "HTML")


def test_max_sum_to_a_root(user):
    user.open(COURSEWORK / "tree.sepset.json")
    run_option(user, "Max")
    send_to_x1(user)
    user.button("Log", user.inspector)
    expect(user.inspector.locator(".equations")).to_contain_text("lnφC(x1,x2,x3)+lnμx2→φC(x2)")
    sees(result(user), [8.7232, 9.1287])
    sees(user.inspector.locator(".backpointers td"), ["0, 0", "1, 0"])

    user.tab("Traceback")
    user.button("Next choice")
    for chosen in ("x1=1", "x2=1,x3=0", "x4=0", "x5=1"):
        expect(user.dock.locator("[aria-current=step]")).to_contain_text(f"↦{chosen}")
        user.press("Enter")
    expect(user.dock.locator("#assignment")).to_contain_text("x1=1, x2=1, x3=0, x4=0, x5=1.")
    sees(user.inspector.locator("#spelled"), ["max(1.0986 + 0, 1.7918 + 2.0794) = 3.8712"])
    hands_in(user, solutions.MAX_SUM, "HTML")


def test_variable_elimination_in_a_given_order(user):
    user.open(COURSEWORK / "elimination.sepset.json")
    user.menu("Build", "Triangulate step by step")
    choose(user, "Query", "x2")
    sees(user.inspector.locator(".operand td:not(:empty)"), [4, 2, 2, 6, 6, 3])
    steps = {
        "x4": (132, 132, 216, 120, 144, 168, 108, 60),
        "x5": (264, 336, 312, 168),
        "x3": (1728, 1632),
    }
    for variable, values in steps.items():
        user.click(("eliminable", variable))
        sees(result(user), values)
    sees(user.inspector.locator("#eliminated td"), [1728, 1632, 0.5143, 0.4857])
    sees(user.inspector.locator(".cliques td").last, [16])
    sees(
        user.inspector.locator(".passages tr").nth(1).locator("td"),
        ["{x2,x3,x4,x5}", "{x2,x3,x5}", "inside 1"],
    )
    user.reload()
    sees(result(user), steps["x3"])
    hands_in(user, solutions.ELIMINATION, "HTML")


def test_belief_update_on_a_clique_tree(user):
    user.open(oracle.CASES / "misconception.sepset.json")
    user.tab("clique-tree")
    user.menu("Debug", "Read as belief update")
    user.click(("direction", "2", "1"))
    belief = (600000, 300030, 5000500, 1000, 200, 1000100, 100010, 200000)
    sees(result(user), belief)
    user.click(("direction", "1", "2"))
    user.button("1. Sepset")
    sees(result(user), (600200, 1300130, 5100510, 201000))
    user.button("Invariant")
    row = user.inspector.locator(".invariant tr").nth(1)
    sees(row.locator("td"), [600000, 300100, 600200, 300000, 300000])

    user.click(("cluster", "1"))
    user.button("Derive its belief")
    sees(result(user), belief)
    sees(user.inspector.locator("#total"), ["Z = 7201840"])
    hands_in(user, solutions.BELIEF_UPDATE, "HTML")
