"""Stepping through messages with a real mouse and keyboard."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from sepset_editor.canvas.theme import Ink, rgba
from tests import oracle

pytestmark = pytest.mark.slow


def variable(name):
    return "variable", name


def column(user, name, kind="belief"):
    user.wait()
    return user.dock.locator(f"[data-variable='{name}'] .{kind}").all_inner_texts()


def run(user):
    user.button("Run", user.page.locator("#transport"))


def status(user):
    return user.page.locator("#run-status")


def test_three_factors_from_an_empty_canvas(user):
    page, case = user.page, oracle.case("three-factors")
    user.menu("File", "New")
    for spot in ((0.1, 0.45), (0.38, 0.45), (0.6, 0.2), (0.6, 0.72), (0.78, 0.45)):
        user.double_click(user.spot(*spot))
    user.click(variable("x2"))
    user.button("Add state")
    user.connect(variable("x2"), variable("x3"))
    user.connect(("factor", "f1"), variable("x4"))
    user.connect(("factor", "f1"), variable("x5"))
    user.connect(variable("x1"), variable("x2"))
    user.connect(variable("x5"), user.spot(0.94, 0.45))
    for name, factor in zip(("f1", "f2", "f3"), case["factors"], strict=True):
        user.click(("factor", name))
        cells = user.inspector.get_by_role("gridcell")
        cells.first.click()
        user.press(*(key for value in factor["values"] for key in (*str(value), "Tab")))
        expect(cells).to_have_text([str(value) for value in factor["values"]])

    def expect_brute_force():
        expect(status(user)).to_contain_text("Exact")
        for name, marginal in oracle.marginals(case).items():
            figures = [f"{p:.3f}" for p in marginal]
            assert column(user, name) == figures
            assert {f"= {figure}" for figure in figures} <= set(user.texts("SMALL"))

    for number in range(1, 15):
        user.button("Step")
        expect(status(user)).to_contain_text(f"Message {number}μ")
    expect_brute_force()

    user.click(("state", "x5", "1"))
    given = oracle.marginals(case | {"evidence": {"x5": "1"}})
    assert column(user, "x3") == [f"{p:.3f}" for p in given["x3"]]
    user.click(("state", "x5", "1"))

    user.press(*["Control+z"] * 50)
    assert user.items("variable") == []
    user.press(*["Control+Shift+z"] * 50)
    expect_brute_force()
    expect(page.locator("#header")).to_contain_text("Autosaved")
    user.reload()
    user.tab("Beliefs")
    expect_brute_force()

    user.button("Reset")
    user.click(("direction", "f3", "x5"))
    assert column(user, "x5") == ["0.750", "0.250"]
    user.click(("factor", "f1"))
    user.click(("send-all", ""))
    expect(status(user)).to_contain_text("Message 5")
    user.click(variable("x1"))
    user.press("b", "Space")
    expect(status(user)).to_contain_text("x1 sends or receives")


def test_loopy_runs_end_in_plain_verdicts(user):
    page = user.page
    user.tab("two-paths")
    run(user)
    user.tab("Beliefs")
    assert (column(user, "B")[1], column(user, "B", "exact")[1]) == ("0.000", "0.195")
    assert "B loops" in user.texts()
    assert sum(mark["ink"] == rgba(Ink.DANGER) for mark in user.marks("STRONG")) == 3

    user.open(oracle.CASES / "misconception.sepset.json")
    run(user)
    expect(status(user)).to_contain_text("Converged")
    assert (column(user, "A")[1], column(user, "A", "exact")[1]) == ("0.434", "0.181")
    user.tab("Messages")
    user.dock.get_by_label("Filter messages").fill("A > φ1")
    user.wait()
    user.dock.get_by_role("button", name=re.compile("μ A→φ1")).last.click()
    expect(status(user)).to_contain_text("μ A→φ1")

    user.button("Examples")
    page.get_by_text("Frustrated grid", exact=True).click()
    run(user)
    expect(status(user)).to_contain_text("Oscillating")
    user.button("Add damping")
    expect(status(user)).to_contain_text("Converged")
    page.get_by_role("button", name="Run options").click()
    expect(page.get_by_role("textbox", name="Damping")).to_have_value("0.5")
    expect(page.get_by_label("Schedule")).to_have_value("flooding")


def test_plots_and_the_scrubber_move_each_other(user):
    run(user)
    user.tab("Plots")
    scrubber = user.page.get_by_role("slider", name="Timeline")
    end = int(scrubber.input_value())
    user.marks()
    user.dock.get_by_role("img").first.click()
    expect(scrubber).not_to_have_value(str(end))
    middle = int(scrubber.input_value())
    assert 0.3 * end < middle < 0.6 * end
    scrubber.press("ArrowLeft")
    expect(status(user)).to_contain_text(f"Message {middle - 1}δ")
    user.button("Step")
    expect(scrubber).to_have_value(str(middle))


def test_three_continuous_variables_follow_a_dragged_measurement(user):
    page = user.page
    user.menu("File", "New")
    for across in (0.28, 0.52, 0.76):
        user.carry(
            page.get_by_role("button", name="Continuous", exact=True), user.spot(across, 0.4)
        )
    user.connect(variable("x1"), variable("x2"))
    user.connect(variable("x2"), variable("x3"))
    run(user)
    expect(user.dock).to_contain_text("Too little is known about x1, x2 and x3")
    user.button("Reset")
    user.connect(variable("x1"), user.spot(0.1, 0.4))
    user.connect(variable("x3"), user.spot(0.93, 0.4))
    user.inspector.get_by_label("Template").select_option("measurement")
    for _ in range(12):
        user.button("Step")
    expect(status(user)).to_contain_text("Exact")

    # A unit prior on x1, unit noise between neighbours, and a unit measurement of x3.
    covariance = np.linalg.inv([[2, -1, 0], [-1, 2, -1], [0, -1, 2]])
    user.click(("factor", "f4"))
    box = user.inspector.get_by_role("slider", name="Value slider").bounding_box()
    grip = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    user.hold(grip, (grip[0] + box["width"] / 4, grip[1]))
    value = float(user.inspector.get_by_role("textbox", name="Value").input_value())
    assert value > 0
    for i, name in enumerate(("x1", "x2", "x3")):
        expected = covariance[i, 2] * value, covariance[i, i] ** 0.5
        assert list(map(float, column(user, name))) == pytest.approx(expected, abs=6e-4)
    assert any(text.endswith("± 1.00") for text in user.texts("SMALL"))
    user.mouse.up()


def test_a_message_travels_unless_motion_is_unwanted(user):
    user.page.evaluate("""() => {
      const parcel = document.getElementById("parcel"), animate = parcel.animate.bind(parcel);
      window.journeys = 0;
      parcel.animate = (...how) => (window.journeys++, animate(...how));
    }""")
    for motion, number in (("no-preference", 1), ("reduce", 2)):
        user.page.emulate_media(reduced_motion=motion)
        user.button("Step")
        expect(user.page.locator("#run-status")).to_contain_text(f"Message {number}")
        assert user.page.evaluate("journeys") == 1
