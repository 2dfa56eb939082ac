import pytest
from playwright.sync_api import expect

from tests.e2e.browser import editor_page
from tests.e2e.driver import User
from tests.e2e.finger import Finger
from tests.e2e.screen import screen_faults

pytestmark = pytest.mark.slow

AS_ON_IOS = """addEventListener(
  "contextmenu", (event) => event.isTrusted && event.stopImmediatePropagation(), true)"""


def test_a_long_press_opens_the_menu_though_the_browser_sends_no_contextmenu(browser):
    with editor_page(browser, has_touch=True) as page:
        page.evaluate(AS_ON_IOS)
        x, y = User(page).spot(0.05, 0.5)
        finger = page.context.new_cdp_session(page)
        touch = {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
        finger.send("Input.dispatchTouchEvent", touch)
        menu = page.get_by_role("menu", name="Actions")
        menu.wait_for()
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        User(page).wait()
        expect(menu).to_contain_text("Paste")


@pytest.fixture
def tablet(browser):
    viewport = {"width": 820, "height": 1180}
    with editor_page(browser, example=None, viewport=viewport, has_touch=True) as page:
        yield Finger(page)


def drop(user, shape, at):
    palette = user.page.get_by_role("group", name="Palette")
    box = palette.get_by_role("button", name=shape).bounding_box()
    user.drag((box["x"] + 20, box["y"] + 20), at)


def test_a_drag_from_the_palette_enters_what_was_being_typed(tablet):
    tablet.click(("variable", "Rain"))
    tablet.press("F2")
    tablet.type("Storm")
    drop(tablet, "Variable", tablet.spot(0.1, 0.3))
    assert {("Storm",), ("x1",)} <= set(tablet.items("variable"))


def test_fields_on_the_canvas_show_all_their_text_and_stay_inside_it(tablet):
    def expect_all_in_view(field):
        tablet.type("The number of umbrellas that are seen in the street")
        assert field.evaluate("e => e.scrollWidth <= e.clientWidth")
        assert screen_faults(tablet.page) == []
        tablet.press("Escape")

    drop(tablet, "Text", tablet.spot(0.9, 0.3))
    expect_all_in_view(tablet.page.get_by_label("Text on the canvas"))
    tablet.click(("variable", "Umbrellas"))
    tablet.press("F2")
    expect_all_in_view(tablet.page.locator("#name-field"))
