"""The Network tab, with a real mouse and keyboard."""

import pytest
from playwright.sync_api import expect

from sepset import save
from sepset.examples import EXAMPLES
from tests.e2e.browser import ROOT
from tests.editor.test_asking_independence import ASIA_QUESTIONS

pytestmark = pytest.mark.slow

ALARM = ROOT.parent / "shared/corpus/bif/alarm.bif"


def figures(user, name):
    node = user.mark(("variable", name))["ends"][0]
    return [mark["text"] for mark in user.marks("FIGURE") if mark["ends"][0] == node]


def test_the_sprinkler_network_is_drawn_by_arrows_and_answers_with_no_run(user):
    user.menu("File", "New")
    user.tab("Network")
    spots = {"Cloudy": (0.5, 0.25), "Sprinkler": (0.3, 0.5), "Rain": (0.7, 0.5), "Wet": (0.5, 0.75)}
    for name, spot in spots.items():
        user.double_click(user.spot(*spot))
        user.press("Enter")
        user.type(f"{name}\n")
    for arrow in ("Cloudy Sprinkler", "Cloudy Rain", "Sprinkler Wet", "Rain Wet", "Wet Cloudy"):
        user.connect(*(("variable", name) for name in arrow.split()))
    expect(user.page.get_by_role("alert")).to_contain_text("Wet → Cloudy → Sprinkler → Wet")

    user.click(("variable", "Sprinkler"))
    user.tick("Fill in the last column as 1 − p")
    for name, falses in {"Sprinkler": ".5 .9", "Rain": ".8 .2", "Wet": "1 .1 .1 .01"}.items():
        user.click(("variable", name))
        user.press("t")
        user.type("".join(f"{chance}\n" for chance in falses.split()))
    expect(user.inspector).to_contain_text("p(Wet | Sprinkler, Rain)")

    # By hand: P(S, W) = 0.2781, P(R, W) = 0.4581 and P(W) = 0.6471.
    user.click(("state", "Wet", "1"))
    assert figures(user, "Sprinkler") == ["0.570", "0.430"]
    assert figures(user, "Rain") == ["0.292", "0.708"]
    expect(user.page.locator("#network-status")).to_have_text("P(evidence) = 0.6471Exact")

    before = user.point(("variable", "Rain"))
    user.drag(("state", "Rain", "0"), user.spot(0.85, 0.4))
    assert user.point(("variable", "Rain"))[0] > before[0] + 50
    user.reload()
    assert figures(user, "Rain") == ["0.292", "0.708"]
    user.button("Step")
    expect(user.page.locator("#run-status")).to_contain_text("Message 1")


@pytest.mark.skipif(not ALARM.exists(), reason="The shared corpus is absent.")
def test_alarm_fits_the_window_and_its_bars_change_on_a_click(user):
    user.open(ALARM)
    expect(user.page.locator("#network-status")).to_contain_text("Exact")
    canvas, cards = user.page.locator("#surface").bounding_box(), user.marks("CARD")
    assert len(cards) == 37
    for card in cards:
        for at, side in (("x", "width"), ("y", "height")):
            assert card[side] / 2 < card[at] - canvas[at] < canvas[side] - card[side] / 2
    assert user.mark(("state", "BP", "LOW"))["height"] > 11
    assert figures(user, "HYPOVOLEMIA") == ["0.200", "0.800"]
    user.click(("state", "BP", "LOW"))
    # As pyAgrum has it.
    assert figures(user, "HYPOVOLEMIA") == ["0.267", "0.733"]


def test_asias_independences_are_asked_by_selecting(user, tmp_path):
    save(EXAMPLES["asia"].build().model, tmp_path / "asia.bif")
    user.open(tmp_path / "asia.bif")
    expect(user.page.locator("#network-status")).to_contain_text("Exact")
    for *sides, independent in ASIA_QUESTIONS:
        pairs = zip(sides, ("X", "Y", "Given"), strict=True)
        roles = {name: role for side, role in pairs for name in side.split(",")}
        user.click(user.spot(0.03, 0.5))
        user.page.keyboard.down("Shift")
        for name in roles:
            user.click(("variable", name))
        user.page.keyboard.up("Shift")
        for name, role in roles.items() if "," in sides[0] else ():
            user.button(role, user.inspector.get_by_role("group", name=f"Role of {name}"))
        verdict = "are independent" if independent else "may be dependent"
        expect(user.page.locator("#independence")).to_contain_text(verdict)
        assert any(tag.endswith("blocks") for tag in user.texts("NOTE")) == independent
        assert bool(user.marks("STRONG")) != independent
