"""The editor by keyboard alone, by touch, under axe-core, and under random use."""

import random

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import editor_page
from tests.e2e.finger import Finger
from tests.e2e.screen import axe_faults


def serious_violations(user):
    return axe_faults(user.page, ("serious", "critical"))


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.slow
def test_axe_finds_nothing_serious(user, theme):
    if theme == "dark":
        user.press("d")
    expect(user.page.locator("html")).to_have_attribute("data-theme", theme)
    user.tab("two-paths")
    user.click(("edge", "1", "2"))
    found = serious_violations(user)
    user.tab("Factor graph")
    user.press(*["ArrowRight"] * 12)
    for tab in ("Beliefs", "Messages", "Plots", "Compare"):
        user.tab(tab)
        found += serious_violations(user)
    user.tab("Problems")
    for item in (("factor", "φ1"), ("variable", "B")):
        user.click(item)
        found += serious_violations(user)
    for opener in ("Edit", "Examples"):
        user.button(opener)
        found += serious_violations(user)
        user.press("Escape")
    for chord in ("Control+k", "?"):
        user.press(chord)
        found += serious_violations(user)
        user.press("Escape")
    assert not found, "\n".join(map(str, dict.fromkeys(found)))


def test_a_model_is_built_edited_and_stepped_by_keyboard_alone(user):
    user.press("Control+k")
    user.type("new\n")
    for name in ("Rain", "Wet"):
        user.press("v", "Enter")
        user.type(f"{name}\n")
    user.press("/")
    user.press("Tab", "Enter", "ArrowDown", "Shift+Enter", "l")
    assert user.items("link") == [("f1", "Rain"), ("f1", "Wet")]
    user.press("t")
    user.press("1", "Tab", "2", "Tab", "3", "Tab", "4", "Tab", "Escape")
    user.press(*["ArrowRight"] * 4)
    expect(user.page.locator("#announcer")).to_contain_text("Message 4")
    assert {"= 0.300", "= 0.700", "= 0.400", "= 0.600"} <= set(user.texts("SMALL"))


@pytest.mark.slow
def test_fingers_select_drag_pan_and_pinch(browser):
    with editor_page(browser, has_touch=True, viewport={"width": 1024, "height": 768}) as page:
        user = Finger(page)
        cluster = ("cluster", "5")
        x, y = user.point(cluster)
        page.touchscreen.tap(x, y)
        expect(user.inspector.get_by_label("Cluster name")).to_have_value("5")
        user.swipe(((x, y), (x + 60, y + 40)))
        assert user.point(cluster) == pytest.approx((x + 60, y + 40), abs=7)
        (x, y), (left, top) = user.point(cluster), user.spot(0.5, 0.85)
        user.swipe(((left, top), (left - 50, top - 30)))
        assert user.point(cluster) == pytest.approx((x - 50, y - 30), abs=1)
        width = user.mark(cluster)["width"]
        user.swipe(((left - 40, top), (left - 80, top)), ((left + 40, top), (left + 80, top)))
        assert user.mark(cluster)["width"] == pytest.approx(2 * width, rel=0.02)


@pytest.mark.slow
def test_500_random_actions_raise_no_error_and_undo_to_the_start(user):
    page, pick = user.page, random.Random(7)
    keys = [*"vvfclnt1[]", "Delete", "Escape", "Enter", "Control+z", "Control+y", "Control+d"]
    keys += ["ArrowRight"] * 4 + ["ArrowLeft", "Shift+ArrowRight", "Alt+ArrowUp", "Tab", "5"]

    def saved():
        with page.expect_download() as download:
            user.menu("File", "Save")
        text = download.value.path().read_text(encoding="utf-8")
        return [line.rstrip(",") for line in text.split('\n  "view"')[0].splitlines()]

    def anywhere():
        return user.spot(pick.uniform(0.05, 0.95), pick.uniform(0.2, 0.8))

    def node():
        nodes = user.marks("PILL", "SQUARE", "ROUND", "CHIP")
        (left, top), (right, bottom) = user.spot(0.02, 0.15), user.spot(0.95, 0.85)
        points = [
            (m["x"], m["y"]) for m in nodes if left < m["x"] < right and top < m["y"] < bottom
        ]
        return pick.choice(points or [anywhere()])

    def press_something():
        controls = page.locator("#panel :is([data-click], [data-cell], [type=checkbox])")
        boxes = controls.evaluate_all("(all) => all.map((c) => c.getBoundingClientRect())")
        if in_view := [box for box in boxes if box["width"] and box["bottom"] < 840]:
            box = pick.choice(in_view)
            user.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def key():
        page.keyboard.press(pick.choice(keys))

    actions = [
        *[key] * 8,
        *[press_something] * 3,
        lambda: user.click(node()),
        lambda: user.double_click(anywhere()),
        lambda: user.drag(node(), pick.choice([node, anywhere])()),
        lambda: user.drag(anywhere(), anywhere()),
        lambda: user.mouse.wheel(0, pick.choice([-100, 100])),
    ]
    start = saved()
    for _ in range(500):
        pick.choice(actions)()
        user.wait()
    user.press("Escape", "Escape")
    assert saved() != start
    undo = page.get_by_role("button", name="Undo")
    while undo.get_attribute("aria-disabled") is None:
        user.press(*["Control+z"] * 20)
    assert saved() == start
