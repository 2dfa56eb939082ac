"""Repairing, comparing, triangulating and bounding, with the real mouse and keyboard."""

import json

import pytest
from playwright.sync_api import expect

from sepset.examples import EXAMPLES
from sepset.formats import native, save
from tests import oracle
from tests.e2e.browser import ROOT

pytestmark = pytest.mark.slow

ALARM = ROOT.parent / "shared/corpus/bif/alarm.bif"


def table(user, label):
    """Each row's cells by the graph's name, once the comparison has ended."""
    user.wait()
    expect(user.dock.get_by_role("button", name="Cancel")).to_have_count(0)
    rows = user.dock.get_by_role("table", name=label).locator("tbody tr")
    cells = "(row) => [...row.querySelectorAll('th small + *, td')].map((cell) => cell.textContent)"
    return {name: rest for name, *rest in rows.evaluate_all(f"(rows) => rows.map({cells})")}


def beliefs(user, variable):
    user.dock.get_by_label("Variable to compare").select_option(variable)
    return table(user, f"Beliefs about {variable}")


def test_both_illegal_graphs_are_repaired(user):
    user.tab("Problems")
    user.tab("no-path")
    user.dock.get_by_role("button", name="Add B to 5").hover()
    assert user.texts().count("+ B") == 3
    user.dock.get_by_role("button", name="Repair", exact=True).hover()
    assert user.texts().count("+ B") == 1
    user.button("Repair")
    expect(user.dock).to_contain_text("Legal cluster graph")
    assert "B, C" in user.texts("NOTE")

    user.tab("two-paths")
    user.dock.get_by_role("button", name="Drop B from the sepset").focus()
    assert "− B" in user.texts()
    user.press("Enter")
    expect(user.dock).to_contain_text("Legal cluster graph")
    user.press("Control+z")
    assert "B loops" in user.texts()
    user.menu("Build", "Repair all")
    expect(user.page.get_by_title("Legal cluster graph")).to_have_count(5)

    user.hold(("cluster", "5"), ("cluster", "4"))
    assert "Merge clusters" in user.texts()
    user.press("Escape")
    user.mouse.up()
    user.drag(("cluster", "5"), ("cluster", "1"))
    assert "1: A, B, C, D, E" in user.texts("NAME")
    expect(user.dock).to_contain_text("Legal cluster graph")


def test_compare_shows_the_known_figures(user):
    user.tab("Compare")
    known = {
        "Junction tree": ["exact", "0.195"],
        "legal": ["approximate", "0.234"],
        "joint-sepset": ["approximate", "0.231"],
        "no-path": ["approximate", "0.429"],
        "two-paths": ["approximate", "0.000"],
    }
    shown = beliefs(user, "B")
    assert {name: shown[name][::2] for name in known} == known
    rows = table(user, "Graphs compared")
    assert [name for name, row in rows.items() if row[0] == "no"] == ["no-path", "two-paths"]
    assert float(rows["no-path"][-2]) == pytest.approx(0.429 - 0.195, abs=1e-3)

    user.open(oracle.CASES / "misconception.sepset.json")
    user.tab("Compare")
    shown = beliefs(user, "A")
    assert (shown["Junction tree"][2], shown["Bethe"][2]) == ("0.181", "0.434")
    user.dock.get_by_role("slider", name="Sharpness").press("Home")
    assert float(table(user, "Graphs compared")["Bethe"][-2]) < 0.01


def test_eliminating_by_hand_on_asia_gives_exact_beliefs(user, tmp_path):
    asia = EXAMPLES["asia"].build()
    save(asia, tmp_path / "asia.sepset.json")
    user.open(tmp_path / "asia.sepset.json")
    user.menu("Build", "Triangulate step by step")
    user.click(("eliminable", "either"))
    # Of the ten pairs of its five neighbours, tub–lung and bronc–dysp are joined already.
    expect(user.inspector.get_by_role("definition")).to_have_text(["8", "1", "64"])
    user.press("ArrowLeft")
    for name in ("asia", "xray", "tub", "dysp", "smoke", "either"):
        user.click(("eliminable", name))
    user.inspector.get_by_role("button", name="Eliminate lung").focus()
    user.press("Enter")
    user.press("ArrowRight")
    expect(user.inspector.get_by_role("definition")).to_have_text(["1", "6", "40"])
    user.button("Run", user.page.locator("#transport"))
    assert len(user.marks("EDGE")) == 5
    user.button("Open as a tab")
    user.page.get_by_label("Graph name").fill("By hand")
    user.press("Enter")

    user.tab("Compare")
    for name, exact in oracle.marginals(json.loads(native.dumps(asia))).items():
        quality, *shown = beliefs(user, name)["By hand"]
        assert quality == "exact"
        assert list(map(float, shown)) == pytest.approx(exact, abs=5e-4)


@pytest.mark.skipif(not ALARM.exists(), reason="The corpus of public files is absent.")
def test_a_growing_bound_on_alarm_ends_at_zero_error(user):
    user.open(ALARM)
    user.menu("Build", "Join graph")
    user.tab("Compare")
    slider = user.page.get_by_role("slider", name="Most variables in a cluster")
    slider.press("Home")
    smallest = table(user, "Graphs compared")["Join graph"]
    assert smallest[1] == "loopy"
    assert float(smallest[-2]) > 1e-3

    box = slider.bounding_box()
    middle = box["y"] + box["height"] / 2
    user.drag((box["x"] + 6, middle), (box["x"] + box["width"], middle))
    assert table(user, "Graphs compared")["Join graph"][-2:] == ["exact", "exact"]
    user.press("Control+z")
    assert table(user, "Graphs compared")["Join graph"] == smallest
