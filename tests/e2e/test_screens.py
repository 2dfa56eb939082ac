"""The editor on screens of every size, by mouse and by finger."""

import base64

import pytest
from playwright.sync_api import expect

from sepset import Factor, Model, Variable, save
from sepset.formats import load_document
from tests.e2e.browser import ROOT, editor_page
from tests.e2e.finger import Finger
from tests.e2e.screen import axe_faults, canvas_share, is_in_full_view, screen_faults
from tests.editor.sessions import Editor

pytestmark = pytest.mark.slow

PHONE, SIDEWAYS, TABLET = (390, 844), (844, 390), (820, 1180)
TABLETS_ON_THEIR_SIDES = [(1000, 800), (1024, 700), (1280, 800)]
DESKS = [(1024, 700), (1280, 720), (1920, 1080)]


def resize(user, size):
    user.page.set_viewport_size({"width": size[0], "height": size[1]})
    user.marks()


def expect_a_sound_screen(user, least_canvas=0.5):
    assert screen_faults(user.page) == [], user.page.viewport_size
    assert canvas_share(user.page) >= least_canvas - 1e-6


def expect_the_drawing_in_view(user):
    (left, top), (right, bottom) = user.spot(0, 0), user.spot(1, 1)
    nodes = user.marks("ROUND", "SQUARE")
    assert nodes
    assert all(left < node["x"] < right and top < node["y"] < bottom for node in nodes)


def expect_the_result_of_an_or_gate(user):
    """Of the four equally weighted states of its inputs, three turn it on."""
    result = user.page.locator("#result")
    expect(result.get_by_role("button")).to_have_text(["0.75", "0.25"])
    assert is_in_full_view(result), user.page.viewport_size


def test_a_model_is_stepped_and_its_result_read_at_every_size(user):
    page = user.page
    user.tab("two-paths")
    user.button("Run")
    expect(page.locator("#transport")).to_contain_text("Use the junction tree")
    for size in ((667, 375), (640, 900), (960, 700), (1440, 900)):
        resize(user, size)
        assert screen_faults(page) == [], size

    user.button("Examples")
    page.get_by_role("dialog").get_by_text("Asia", exact=True).click()
    resize(user, (667, 375))
    expect_a_sound_screen(user)
    resize(user, (1440, 900))
    user.tab("Factor graph")
    expect(user.dock.get_by_role("tabpanel")).to_be_hidden()
    user.press(*["ArrowRight"] * 6)
    expect(page.locator("#terms tr")).to_have_count(1 + 8)
    assert is_in_full_view(page.locator("#terms"))
    # The beliefs have no room beside this working, and show none of a row rather than half of one.
    expect(user.dock.get_by_role("tabpanel")).to_be_hidden()
    user.press("End")
    assert is_in_full_view(user.dock.get_by_role("button", name="bronc", exact=True))
    user.press("Home", *["ArrowRight"] * 6)

    for size in (PHONE, SIDEWAYS, TABLET, *DESKS):
        resize(user, size)
        user.button("Back")
        user.button("Step", page.locator("#transport"))
        expect_the_result_of_an_or_gate(user)
        expect_the_drawing_in_view(user)
        expect_a_sound_screen(user, 1 / 3 if size in DESKS else 0.5)
        if size in (PHONE, TABLET, DESKS[0]):
            assert axe_faults(page) == []
            user.press("d")
            assert axe_faults(page) == []

    resize(user, DESKS[1])
    for tab in ("Plots", "Compare", "Beliefs"):
        user.tab(tab)
        expect_a_sound_screen(user, 0.25)
        expect_the_result_of_an_or_gate(user)
    narrow = user.inspector.bounding_box()["width"]
    user.button("Widen the panel")
    assert user.inspector.bounding_box()["width"] > 1.5 * narrow

    resize(user, DESKS[2])
    for name, end in [("results", (1900, 0)), ("panel", (0, 500)), ("outline", (1900, 500))]:
        user.carry(page.get_by_role("separator", name=f"Resize the {name}"), end)
    user.reload()
    for size, least in [(DESKS[1], 0.2), (DESKS[0], 0.2), (TABLET, 0.5), (PHONE, 0.5)]:
        resize(user, size)
        expect_a_sound_screen(user, least)
        expect_the_result_of_an_or_gate(user)


@pytest.fixture
def handout(tmp_path):
    teacher = Editor(load_document(ROOT / "tests/coursework/tree.sepset.json"))
    teacher.do("set-exercise")
    teacher.select(("variable", "x1"))
    teacher.do("add-tasks", "inward")
    teacher.do("save-handout")
    _, name, content, *_ = next(effect for effect in teacher.effects if effect[0] == "download")
    (tmp_path / name).write_bytes(base64.b64decode(content))
    return tmp_path / name


@pytest.fixture
def wide_table(tmp_path):
    variables = [Variable("Season", ["wet", "dry"]), Variable("Day", list("1234567"))]
    model = Model(variables, [Factor("f", ["Season", "Day"], [0.125] * 14)])
    save(model, path := tmp_path / "wide.json")
    return path


def expect_controls_for_fingers(page):
    def smallest(selector, measure):
        shown = page.locator(selector).filter(visible=True)
        return shown.evaluate_all(f"(all) => Math.min(...all.map((e) => {measure}))")

    assert smallest("button", "Math.min(e.offsetWidth, e.offsetHeight)") >= 32
    assert smallest("input, select, textarea", "parseFloat(getComputedStyle(e).fontSize)") >= 16


def test_a_finger_answers_steps_and_observes_on_a_phone_and_draws_on_a_tablet(
    browser, handout, wide_table
):
    viewport = {"width": PHONE[0], "height": PHONE[1]}
    with editor_page(browser, viewport=viewport, has_touch=True, is_mobile=True) as page:
        user = Finger(page)
        with page.expect_file_chooser() as chooser:
            user.menu("File", "Open…")
        chooser.value.set_files(handout)
        for state, answer in enumerate(["51", "30"]):
            user.tap(page.get_by_label(f"φE → x3, x3 = {state}"))
            user.type(answer)
        expect_a_sound_screen(user)
        expect_controls_for_fingers(page)
        user.button("Finish and see the marks")
        expect(page.get_by_role("heading", name="1 of 5")).to_be_in_viewport()

        user.open(wide_table)
        user.click(("factor", "f"))
        state = user.inspector.get_by_role("rowheader").get_by_text("wet")
        assert state.evaluate("(e) => 0 < e.scrollWidth && e.scrollWidth <= e.clientWidth")

        user.button("Menu")
        assert screen_faults(page) + axe_faults(page) == []
        user.button("Examples")
        expect_a_sound_screen(user)
        user.tap(page.get_by_role("dialog").get_by_text("Asia", exact=True))
        user.click(("variable", "xray"))
        user.tap(user.inspector.locator("button.state").filter(has_text="yes"))
        user.click(("variable", "lung"))
        expect(user.inspector).to_contain_text("0.489")
        assert is_in_full_view(page.locator("#transport").get_by_text("Moral graph"))
        assert axe_faults(page) == []
        user.button("Other graphs")
        user.choose("Factor graph")
        user.button("Step", page.locator("#transport"))
        assert is_in_full_view(page.locator("#result"))
        expect_controls_for_fingers(page)
        user.button("More results")
        user.choose("Compare")
        expect_a_sound_screen(user)
        compared = user.dock.get_by_role("table", name="Graphs compared")
        expect(compared.get_by_role("columnheader")).to_have_count(9)
        # TABLET and SIDEWAYS have the button in one place: taps in turn would be a double tap.
        for size in (TABLET, *TABLETS_ON_THEIR_SIDES, SIDEWAYS, PHONE):
            resize(user, size)
            expect_a_sound_screen(user)
            user.button("Enlarge the sheet")
            expect_a_sound_screen(user, 0.3)
            assert is_in_full_view(page.locator("#stage"))
            expect_the_drawing_in_view(user)
            user.button("Shrink the sheet")
        user.button("Fold the sheet")
        expect_a_sound_screen(user, 0.75)

        resize(user, TABLET)
        user.menu("File", "New")
        shape = page.get_by_role("group", name="Palette").get_by_role("button", name="Variable")
        box = shape.bounding_box()
        for across in (0.3, 0.7):
            user.drag((box["x"] + 20, box["y"] + 20), user.spot(across, 0.5))
        user.click(("variable", "x1"))
        expect(page.locator("#preview .handle")).to_have_count(4)
        x, y = user.rim(("variable", "x1"))
        user.drag((x + 14, y), ("variable", "x2"))
        assert user.items("link") == [("f1", "x1"), ("f1", "x2")]
        user.tap(cell := page.locator("[data-cell='1,1']"))
        user.type("7\n")
        expect(cell).to_have_text("7")
        expect_a_sound_screen(user)
