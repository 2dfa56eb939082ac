"""Drawing with a real mouse and keyboard."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from sepset_editor.canvas.theme import Ink, rgba

X1, X2 = ("variable", "x1"), ("variable", "x2")


def is_painted_dark(user, item):
    """By the screen's own pixels, as the marks can be right while nothing is drawn."""
    user.page.evaluate("new Promise(requestAnimationFrame)")
    screen = Image.open(io.BytesIO(user.page.screenshot())).convert("L")
    return screen.getpixel(tuple(map(round, user.point(item)))) < 100


def test_gestures_on_the_canvas(user):
    page = user.page
    user.menu("File", "New")
    expect(page.get_by_text("Double-click to add a variable")).to_be_visible()
    user.double_click(user.spot(0.3, 0.3))
    user.carry(page.get_by_role("button", name="Variable", exact=True), user.spot(0.6, 0.5))
    assert user.point(X2) == pytest.approx(user.spot(0.6, 0.5), abs=1)
    user.connect(X1, X2)
    assert user.items("link") == [("f1", "x1"), ("f1", "x2")]
    assert is_painted_dark(user, ("factor", "f1"))

    before = user.point(X1)
    for start in (X1, user.rim(X1), user.spot(0.1, 0.1)):
        user.hold(start, user.spot(0.8, 0.8))
        user.press("Escape")
        user.mouse.up()
        assert user.point(X1) == before
        assert user.items("factor") == [("f1",)]

    user.drag(user.spot(0.2, 0.2), user.spot(0.7, 0.6))
    expect(user.inspector).to_contain_text("3 items")
    x, y = user.point(X2)
    user.drag(X1, (before[0] - 50, before[1] + 80))
    assert user.point(X2) == pytest.approx((x - 50, y + 80), abs=1)
    user.press("Control+z")
    assert user.point(X2) == pytest.approx((x, y), abs=1)

    user.mouse.move(x, y)
    width = user.mark(X2)["width"]
    user.mouse.wheel(0, -200)
    expect(page.get_by_role("group", name="Zoom")).not_to_contain_text("100%")
    assert user.mark(X2)["width"] > width
    assert user.point(X2) == pytest.approx((x, y), abs=1)
    user.drag((x, y + 200), (x - 100, y + 150), button="middle")
    assert user.point(X2) == pytest.approx((x - 100, y - 50), abs=1)
    user.button("Fit")
    assert user.point(("factor", "f1"))[0] == pytest.approx(user.spot(0.5, 0.5)[0], abs=1)

    user.double_click(X1)
    user.type("<b>Rain</b>\n")
    assert "<b>Rain</b>" in user.texts()
    expect(user.outline).to_contain_text("<b>Rain</b>")
    user.click(X2)
    user.press("Control+c")
    page.wait_for_function("navigator.clipboard.readText()")
    user.press("Control+v")
    assert ("x1",) in user.items("variable")
    user.click(X2, button="right")
    page.get_by_role("menuitem", name="Delete").click()
    assert user.items("link") == [("f1", "<b>Rain</b>")]


def test_the_table_behaves_like_a_spreadsheet(user):
    page = user.page
    user.outline.get_by_role("button", name="φ1").click()
    cells = user.inspector.get_by_role("gridcell")
    cells.first.click()
    user.press(*"1/4", "Tab", *"2e-3", "Tab", *"50%", "Enter")
    expect(cells).to_have_text(["0.25", "0.002", "0.5", "4", "5", "6", "7", "8"])

    for bad, cause in (("-1", "negative"), ("inf", "finite"), ("lots", "number")):
        user.type(f"{bad}\n")
        expect(user.inspector.get_by_role("alert")).to_contain_text(cause)
        expect(cells.nth(4)).to_have_text("5")

    user.press("Shift+ArrowRight", "Shift+ArrowDown", "Control+c")
    assert page.evaluate("navigator.clipboard.readText()").split() == ["5", "6", "7", "8"]
    user.press("3", "Control+Enter", "Control+Home", "Control+v")
    expect(cells).to_have_text(["5", "6", "7", "8", "3", "3", "3", "3"])
    user.button("Normalise")
    page.get_by_role("menuitem", name="Over A").click()
    expect(cells.first).to_have_text("0.625")
    user.press("Control+z")
    expect(cells.first).to_have_text("5")


def at_fault(user):
    """The clusters that are ringed or on an island, and the edges drawn in the colour of faults."""
    names = {m["ends"][0]: m["text"].split(":")[0] for m in user.marks("NAME")}
    loop = [m["ends"] for m in user.marks("STRONG") if m["ink"] == rgba(Ink.DANGER)]
    islands = sorted(names[m["ends"][0]] for m in user.marks("ISLAND"))
    return sorted("".join(sorted(names[end] for end in ends)) for ends in loop), islands


def test_the_legal_graph_is_edited_into_each_of_the_others(user):
    user.tab("legal")
    user.tab("Problems")
    expect(user.dock).to_contain_text("Legal cluster graph")

    user.click(("edge", "1", "2"))
    expect(user.inspector).to_contain_text("B would close the loop")
    user.tick("B")
    expect(user.dock).to_contain_text("B breaks running intersection: it loops")
    assert at_fault(user) == (["12", "14", "24"], [])
    assert "B loops" in user.texts()

    user.click(("edge", "2", "4"))
    user.press("Delete")
    expect(user.dock).to_contain_text("Legal cluster graph")
    assert at_fault(user) == ([], [])

    user.click(("edge", "1", "2"))
    user.tick("B")
    expect(user.dock).to_contain_text("no path")
    assert at_fault(user) == ([], ["1", "2", "3", "4"])
    assert {"B: island 1 of 2", "B: island 2 of 2"} <= set(user.texts())

    user.hold(user.rim(("cluster", "2")), ("cluster", "4"))
    assert "Sepset B" in user.texts()
    user.mouse.up()
    expect(user.dock).to_contain_text("Legal cluster graph")

    verdicts = ["no path", "Legal cluster graph", "it loops", "Legal cluster graph"]
    for verdict in verdicts:
        user.press("Control+z")
        expect(user.dock).to_contain_text(verdict)
    for verdict in [*verdicts[-2::-1], verdicts[-1]]:
        user.press("Control+Shift+z")
        expect(user.dock).to_contain_text(verdict)

    user.drag(("factor", "φ3"), ("cluster", "3"))
    user.carry(user.outline.get_by_role("button", name="A", exact=True), ("cluster", "5"))
    user.reload()
    user.tab("Problems")
    expect(user.dock).to_contain_text("A breaks running intersection")
    assert user.mark(("factor", "φ3"))["ends"] == user.mark(("cluster", "3"))["ends"]


def test_a_burst_of_edits_loses_none(user):
    user.menu("File", "New")
    user.page.keyboard.type("v" * 50)
    user.reload()
    assert len(user.items("variable")) == 50
