"""Preparing a lecture and giving it, with the real mouse, keyboard and a clicker's keys."""

import pytest
from playwright.sync_api import expect

from sepset.examples import example_document
from sepset.formats import save
from tests.e2e.screen import axe_faults, is_in_full_view, screen_faults

pytestmark = pytest.mark.slow

TEXT, FACTOR = ("text", "t1"), "p(SAT|Intelligence)"


def height_of(locator):
    return locator.first.bounding_box()["height"]


def test_a_lecture_is_written_and_given(user, tmp_path):
    page, status = user.page, user.page.locator("#run-status")
    save(example_document("student"), tmp_path / "student.sepset.json")
    user.open(tmp_path / "student.sepset.json")
    user.tab("Factor graph")

    page.keyboard.type("aLeaves first\nthen back")
    user.press("Escape")
    assert {"Leaves first", "then back"} <= set(user.texts("NAME"))
    x, y = user.point(TEXT)
    user.drag(TEXT, (x + 90, y - 10))
    assert user.point(TEXT) == pytest.approx((x + 90, y - 10), abs=7)
    user.double_click(TEXT)
    user.type(" out")
    user.reload()
    assert "then back out" in user.texts("NAME")

    # Until there is a lecture, a table has the clicker's keys.
    user.click(("factor", FACTOR))
    user.press("T", "PageDown")
    expect(page.locator("#grid .cursor")).to_have_attribute("data-cell", "1,0")

    user.click(user.spot(0.9, 0.7))
    user.press("Shift+S")
    user.type("The start\n")
    user.press("ArrowRight", "ArrowRight", "ArrowRight", "Shift+S")
    assert not axe_faults(page, ("moderate", "serious", "critical"))
    # The clicker finds a half-typed name with the focus, and then a slider.
    user.type("Three sent")
    user.press("PageDown")
    expect(page.locator("#scenes")).to_contain_text("1/2 · The start")
    page.locator("#scrubber").focus()
    user.press("PageDown", "PageDown", "PageDown")
    expect(page.locator("#scenes")).to_contain_text("2/2 · Three sent")
    user.click(("factor", FACTOR))
    user.press("T", "PageUp")
    expect(status).to_contain_text("Message 2")

    menus, result = page.locator(".menus .button"), page.locator("#result button")
    before = height_of(menus), height_of(result)
    user.press("P")
    for width, height in ((1920, 1080), (1280, 720), (1024, 700)):
        page.set_viewport_size({"width": width, "height": height})
        user.wait()
        # A picture that had taken a wrong size would have to be stretched.
        page.wait_for_function("!document.getElementById('plot-canvas').style.transform")
        assert height_of(menus) == before[0] and height_of(result) > 1.1 * before[1]
        assert is_in_full_view(page.locator("#result")) and not screen_faults(page)
