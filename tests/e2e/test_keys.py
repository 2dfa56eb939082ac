"""Keys and clicks go where the user is looking, however slowly Python answers."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests import oracle

pytestmark = pytest.mark.slow

X1, X2 = ("variable", "x1"), ("variable", "x2")

_DETAIN = """() => {
  const [post, detained] = [Worker.prototype.postMessage, []];
  Worker.prototype.postMessage = function (...args) {
    detained.push(() => post.apply(this, args));
  };
  window.release = () => { Worker.prototype.postMessage = post; detained.forEach((go) => go()); };
}"""


@contextmanager
def unanswered(user):
    """The keyboard, while Python hears nothing."""
    user.wait()
    user.page.evaluate(_DETAIN)
    yield user.page.keyboard
    user.page.evaluate("release()")
    user.wait()


def press(keyboard, *keys):
    for key in keys:
        keyboard.press(key)


def begin_with(user, factorisation):
    user.menu("File", "New")
    user.page.get_by_role("textbox", name="Factorisation").click()
    user.type(f"{factorisation}\n")


def names(user):
    return [name for (name,) in user.items("variable")]


def dispatch_key(user, **event):
    """For what Playwright's American keyboard can't press."""
    user.page.locator(":focus").dispatch_event("keydown", event)
    user.wait()


def test_a_rename_leaves_the_focus_and_the_next_click_where_they_were_put(user):
    inspector, cells = user.inspector, user.inspector.get_by_role("gridcell")
    begin_with(user, "f(A,B)")
    user.click(("variable", "A"))
    inspector.get_by_label("Variable name").fill("Rain")
    inspector.get_by_label("State 1").click()
    user.wait()
    user.press("Backspace")
    assert names(user) == ["B", "Rain"]
    user.type("dry\n")
    assert ("Rain", "dry") in user.items("state")

    with unanswered(user) as keyboard:
        inspector.get_by_label("Variable name").fill("Storm")
        inspector.get_by_label("State 2").click()
        keyboard.press("Backspace")
        keyboard.type("wet")
        inspector.get_by_role("button", name="Add state").click()
    states = [state for name, state in user.items("state") if name == "Storm"]
    assert (len(states), states[-2:]) == (3, ["dry", "wet"])

    # The Tab lands on Delete, and what follows it is still meant as text.
    inspector.get_by_label("Variable name").click()
    user.press("y", "Tab", "v", "Backspace")
    assert names(user) == ["B", "Stormy"]

    user.click(("factor", "f"))
    with unanswered(user) as keyboard:
        inspector.get_by_label("Factor name").fill("g")
        cells.nth(2).click()
        press(keyboard, "7", "Tab", "8", "Tab")
    expect(cells).to_have_text(["1", "1", "7", "8", "1", "1"])

    node = user.mark(("variable", "B"))
    start, end = (node["x"], node["y"] - node["height"] / 2 - 8), user.spot(0.8, 0.8)
    user.double_click(("variable", "B"))
    with unanswered(user) as keyboard:
        keyboard.type("C")
        user.mouse.move(*start)
        user.mouse.down()
        user.mouse.move(*end, steps=3)
        user.mouse.up()
        press(keyboard, "3", "Tab", "4", "Tab")
    assert ("f1", "C") in user.items("link")
    expect(cells).to_have_text(["3", "4"])


def test_text_typed_ahead_reaches_the_field_that_is_about_to_open(user):
    page = user.page
    user.menu("File", "New")
    with unanswered(user) as keyboard:
        keyboard.type("v\nvfcx")
        press(keyboard, "Backspace", "Home", "g", "Enter")
    assert names(user) == ["gvfc"]

    with unanswered(user) as keyboard:
        keyboard.press("Control+k")
        keyboard.type("rename\nCloud cover\n")
    assert names(user) == ["Cloud cover"]

    user.menu("File", "New")
    for _ in range(2):
        user.press("Escape", "Control+k")
        user.type("type the fact\n")
        expect(page.get_by_role("textbox", name="Factorisation")).to_be_focused()
    user.type("p(v) p(fog|v)\n")
    assert names(user) == ["fog", "v"]

    for hider in ("o", "p"):
        user.press("Escape", hider)
        with unanswered(user) as keyboard:
            keyboard.type("/fog\n")
        expect(user.inspector.get_by_label("Variable name")).to_have_value("fog")
        assert (names(user), len(user.items("factor"))) == (["fog", "v"], 2)


def test_shortcuts_follow_a_file_and_a_paste_follows_its_copy(user):
    cells = user.inspector.get_by_role("gridcell")
    user.open(oracle.CASES / "chain.sepset.json")
    user.type("/X2\n")
    expect(user.inspector.get_by_label("Variable name")).to_have_value("X2")

    before = names(user)
    with unanswered(user) as keyboard:
        press(keyboard, "Control+x", "Control+v")
    assert names(user) == before

    begin_with(user, "f(A)")
    user.click(("factor", "f"))
    cells.first.click()
    user.press("7", "Tab", "Shift+Tab")
    with unanswered(user) as keyboard:
        press(keyboard, "Control+c", "Tab", "Control+v")
    expect(cells).to_have_text(["7", "7"])

    # The click on a cell commits the text that takes its table away.
    user.button("Type the factorisation")
    with unanswered(user):
        user.page.get_by_role("textbox", name="Factorisation").fill("g(B,C) h(C,D)")
        cells.first.click()
    expect(cells).to_have_count(0)
    user.click(("variable", "B"))
    expect(user.inspector.get_by_label("Variable name")).to_have_value("B")


def test_half_typed_text_outlasts_other_changes(user):
    page = user.page
    begin_with(user, "p(A) p(B|A)")
    user.click(("variable", "B"))
    level, name = (user.inspector.get_by_label(label) for label in ("Level", "Variable name"))
    user.inspector.locator("details:has([name=level]) summary").click()
    level.fill("0.25")
    user.click(("state", "B", "1"))
    user.click(("state", "B", "1"))
    expect(level).to_have_value("0.25")

    user.button("Play")
    user.outline.get_by_role("button", name="B", exact=True).click()
    name.click()
    page.keyboard.type("low")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#run-status")).to_contain_text("Exact")
    user.type("-\n")
    assert names(user) == ["A", "Blo-w"]


def test_other_layouts_and_input_methods(user):
    page = user.page
    user.tab("Factor graph")
    tabs = page.get_by_role("tablist", name="Graphs").get_by_role("tab")
    dispatch_key(user, key="]", code="Digit9", ctrlKey=True, altKey=True)  # German, on Windows
    dispatch_key(user, key="]", code="Digit6", altKey=True)  # German, on a Mac
    dispatch_key(user, key="ъ", code="BracketRight")
    expect(tabs.nth(4)).to_have_attribute("aria-selected", "true")

    user.menu("File", "New")
    for _ in range(2):
        dispatch_key(user, key="м", code="KeyV")
    dispatch_key(user, key="я", code="KeyZ", ctrlKey=True)
    dispatch_key(user, key="y", code="KeyV")  # A Latin layout goes by the letter, not the place.
    assert names(user) == ["x1"]
    with page.expect_download():
        dispatch_key(user, key="ы", code="KeyS", ctrlKey=True)

    user.double_click(X1)
    page.keyboard.insert_text("天")
    dispatch_key(user, key="Enter", keyCode=229)
    page.keyboard.insert_text("气")
    user.press("Enter")
    assert names(user) == ["天气"]


def test_a_double_click_acts_once_and_handles_connect(user):
    page = user.page
    user.tab("no-path")
    for edge in user.items("edge")[:2]:
        user.click(("edge", *edge))
        user.press("Delete")
    user.tab("Problems")
    repairs = user.dock.get_by_role("button", name="Repair", exact=True)
    before = repairs.count()
    assert before > 1
    repairs.first.dblclick(delay=200)
    user.press("Control+z")
    expect(repairs).to_have_count(before)

    user.menu("Build", "Triangulate step by step")
    user.inspector.get_by_role("button", name="Eliminate A").dblclick(delay=200)
    user.wait()
    expect(page.locator("#transport")).to_contain_text("1 of 6 eliminated")
    page.get_by_role("button", name="Step", exact=True).dblclick()
    expect(page.locator("#transport")).to_contain_text("3 of 6 eliminated")

    user.menu("File", "New")
    user.double_click(user.spot(0.5, 0.3))
    user.double_click(user.spot(0.5, 0.7))
    user.mouse.move(*user.point(X1))
    user.marks()
    bottom = page.locator("#preview .handle").last.bounding_box()
    handle = (bottom["x"] + bottom["width"] / 2, bottom["y"] + bottom["height"] - 1)
    user.click(handle)
    assert "✓" not in user.texts()
    user.drag(handle, X2)
    assert user.items("link") == [("f1", "x1"), ("f1", "x2")]

    user.click(X1)
    user.double_click(("state", "x2", "1"))
    assert "✓" in user.texts()
    expect(page.locator("#name-field")).to_have_count(0)


def test_typing_brings_a_scrolled_table_back_to_its_cursor(user):
    begin_with(user, "f(A,B,C,D,E,F,G)")
    user.click(("factor", "f"))
    first = user.inspector.locator('[data-cell="0,0"]')
    first.click()
    user.mouse.wheel(0, 900)
    expect(first).to_have_count(0)
    user.type("5")
    expect(first).to_be_in_viewport()
    user.press("Tab", "Shift+Tab", "F2", "5", "Enter")
    expect(first).to_have_text("55")
