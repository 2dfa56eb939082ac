"""Follows the tutorial in the built editor, and takes the pictures for it and for the README.

python -m docs.screenshots
"""

from pathlib import Path

from playwright.sync_api import expect

from tests.e2e.browser import chromium, editor_page
from tests.e2e.driver import User

IMAGES = Path(__file__).parent / "images"
RAIN, WET = ("variable", "Rain"), ("variable", "Wet")


def take(user, name):
    user.mouse.move(*user.spot(0.99, 0.5))
    user.marks()
    user.page.screenshot(path=IMAGES / f"{name}.png", animations="disabled")


def fill_table(user, *values):
    user.inspector.get_by_role("gridcell").first.click()
    for value in values:
        user.press(*value, "Tab")


def show_the_editor(user):
    user.tab("two-paths")
    user.press(*["ArrowRight"] * 22)
    user.tab("Beliefs")
    take(user, "editor")


def draw_a_model(user):
    user.menu("File", "New")
    for name, across in (("Rain", 0.45), ("Wet", 0.75)):
        user.double_click(user.spot(across, 0.45))
        user.press("Enter")
        user.type(f"{name}\n")
    user.drag(user.rim(RAIN), user.spot(0.25, 0.45))
    fill_table(user, "0.8", "0.2")
    user.connect(RAIN, WET)
    fill_table(user, "0.9", "0.1", "0.2", "0.8")
    user.button("Fit")
    take(user, "drawing")


def step_through_it(user):
    user.click(("state", "Wet", "1"))
    user.button("Run")
    assert "= 0.667" in user.texts()
    while "f2 → Rain" not in user.inspector.inner_text():
        user.button("Back")
    take(user, "stepping")


def break_a_cluster_graph(user):
    user.button("Examples")
    user.page.get_by_role("dialog").get_by_text("Five clusters", exact=True).click()
    user.tab("legal")
    user.click(("edge", "1", "2"))
    user.tick("B")
    expect(user.dock).to_contain_text("it loops")
    take(user, "loop")
    user.button("Repair")
    user.tab("Compare")
    take(user, "compare")


if __name__ == "__main__":
    with chromium() as browser, editor_page(browser) as page:
        for part in (show_the_editor, draw_a_model, step_through_it, break_a_cluster_graph):
            part(User(page))
