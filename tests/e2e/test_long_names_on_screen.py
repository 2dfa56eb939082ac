"""Long names leave the numbers in view, and are spelt out for a finger and for the keyboard."""

import pytest

from sepset import formats
from sepset.examples import example_document
from tests.e2e.driver import User
from tests.e2e.screen import screen_faults
from tests.editor.long_names import CHILD, GRADES, PARENTS, long_names

pytestmark = pytest.mark.slow

FITS = "box => box.scrollWidth <= box.clientWidth"


def test_three_long_parents(page, tmp_path):
    formats.save(long_names(), path := tmp_path / "long.sepset.json")
    user, whole = User(page), page.locator("#whole-name")
    page.set_viewport_size({"width": 1280, "height": 720})
    user.open(path)
    user.tab("Factor graph")

    user.outline.get_by_role("button").first.focus()
    user.press("ArrowDown")
    assert whole.inner_text() == PARENTS[1]

    user.click(("factor", f"table_for_{CHILD}"))
    assert page.locator(".sheet").evaluate(FITS)
    assert screen_faults(page) == []
    heading = page.locator(".sheet tbody tr").nth(1).locator("th").last
    heading.dispatch_event("pointerover", {"pointerType": "touch"})
    assert whole.inner_text() == GRADES[1]

    user.press("Escape")
    while page.locator("#terms .head th").count() < 9:
        user.button("Step")
    assert page.locator(".equations").evaluate(FITS)
    assert page.locator(".wide:has(#terms)").evaluate(FITS)
    assert page.locator("#terms td").evaluate_all(f"cells => cells.every({FITS})")
    user.button("Run")
    user.tab("Beliefs")
    assert page.locator(".dock-body").evaluate(FITS)
    assert all(cell.evaluate(FITS) for cell in page.locator(".beliefs .name").all())


def test_the_examples_products_fit_a_small_screen_and_a_projector(user, tmp_path):
    page = user.page
    page.set_viewport_size({"width": 1024, "height": 700})
    for name, steps in [("start-here", 4), ("student", 10)]:
        formats.save(example_document(name), path := tmp_path / f"{name}.sepset.json")
        user.open(path)
        user.tab("Factor graph")
        user.press(*["ArrowRight"] * steps)
        for _ in ("at the desk", "presenting"):
            assert page.locator(".wide:has(#terms)").evaluate(FITS), name
            assert page.locator(".operands").evaluate(FITS), name
            user.press("p")
