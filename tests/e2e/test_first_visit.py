"""A newcomer follows the first notes, looks a term up, and types what they want into Ctrl+K."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import editor_page
from tests.e2e.driver import User
from tests.e2e.screen import axe_faults, is_in_full_view, screen_faults


def follow(user, look):
    page = user.page
    guide, dialog = page.locator("#guide"), page.get_by_role("dialog")
    expect(guide).to_contain_text("Sepset works out probabilities")
    look("first")
    # The greeting points at the notes, which presenting hides.
    user.press("p")
    expect(page.locator("#greeting")).to_be_hidden()
    user.press("p")
    user.button("Observe wet grass", guide)
    expect(user.inspector).to_contain_text("0.667")
    for _ in range(3):
        user.button("Next", guide)
    user.button("Cut an edge", guide)
    expect(page.locator("#tabs .danger")).to_have_count(1)
    look("broken")

    guide.get_by_role("link", name="running intersection").press("Enter")
    expect(dialog.get_by_role("heading", name="Running intersection")).to_be_in_viewport()
    look("glossary")
    dialog.get_by_role("link", name="repairing a graph").click()
    expect(dialog.get_by_role("heading", name="Repair and reshape")).to_be_in_viewport()
    dialog.get_by_label("Search the manual").fill("damping")
    expect(dialog.locator(".found a").first).to_have_text("Damping")
    look("search")
    user.press("Control+k")
    user.type("observe")
    look("palette")
    page.keyboard.type("\numb\nmany\n")
    expect(dialog).to_have_count(0)
    user.press("Control+k")
    page.keyboard.type("flooding\n")
    expect(page.locator("#transport")).to_contain_text("flooding")
    assert "#" not in page.url

    page.set_viewport_size({"width": 390, "height": 844})
    user.press("d")
    user.button("Notes")
    user.button("Mend it", guide)
    expect(page.locator("#tabs .danger")).to_have_count(0)
    expect(guide.locator(".glance")).to_contain_text("many 0.633")
    user.button("Back")
    assert is_in_full_view(guide.locator("footer"))
    look("phone")
    guide.get_by_role("link").click()
    expect(dialog.get_by_role("heading", name="Running intersection")).to_be_in_viewport()
    look("phone-glossary")


@pytest.mark.slow
def test_the_first_two_minutes(browser):
    def look(name):
        assert not screen_faults(page), name
        assert name not in ("glossary", "palette", "phone") or not axe_faults(page), name

    with editor_page(browser, example=None) as page:
        follow(User(page), look)
