"""Reading derivations, asking why, and doing the exercises, with the mouse and keyboard."""

import json

import pytest
from playwright.sync_api import expect

from sepset import bethe, load
from sepset.trace import Trace
from sepset_editor.canvas.theme import Ink, rgba
from tests import oracle, student, worksheet

pytestmark = pytest.mark.slow


def case(name):
    return oracle.CASES / f"{name}.sepset.json"


def transport(user, name):
    user.button(name, user.page.locator("#transport"))


def test_each_derivation_reproduces_its_message_and_a_contradiction_is_traced(user):
    user.open(case("three-factors"))
    model = load(case("three-factors"))
    trace, truth = Trace(model, bethe(model)), oracle.marginals(oracle.case("three-factors"))
    for number in range(1, trace.seek(100) + 1):
        transport(user, "Step")
        expect(user.inspector.get_by_role("table", name="Result")).to_be_in_viewport(ratio=1)
        result = worksheet.checked_result(
            user.inspector.inner_html, lambda: user.button("Later terms")
        )
        assert result == pytest.approx(trace.message(number).probabilities, 1e-3)
        if number == trace.latest("fb", "x1"):
            assert result == pytest.approx(truth["x1"], 1e-3)
    user.inspector.locator("#result button").first.click()
    expect(user.inspector.locator("#spelled")).to_be_visible()
    user.button("Expand into nested sums")
    expect(user.inspector.locator("#nested")).to_contain_text("fa(")

    user.open(case("contradiction"))
    transport(user, "Run")
    user.page.get_by_role("button", name="Why?").first.click()
    expect(user.dock.get_by_role("list", name="Causes").get_by_role("listitem")).to_have_text(
        [
            "The evidence on B rules out B = 0.",
            "The factor f rules out A = 1.",
            "The factor same rules out (A = 0, B = 1).",
        ]
    )
    names = [cluster.name for cluster in bethe(load(case("contradiction"))).clusters]
    ringed = [mark for mark in user.marks("HALO") if mark["ink"] == rgba(Ink.DANGER)]
    assert {names[mark["ends"][0]] for mark in ringed} == {"B", "f", "same"}


def test_planted_mistakes_are_found_and_named(user, tmp_path):
    triangle = tmp_path / "triangle.sepset.json"
    triangle.write_text(json.dumps(student.TRIANGLE))
    user.open(triangle)
    for mistake, flooding in zip(student.MISTAKES, (False, True) * 2, strict=True):
        right = student.messages(student.TRIANGLE, flooding=flooding)
        wrong = student.messages(student.TRIANGLE, mistake, 30, flooding=flooding)
        first = next(n for n, row in enumerate(wrong) if row != right[n])
        log = tmp_path / f"{mistake}.csv"
        log.write_text(student.as_csv(wrong, "{:.4f}"))
        with user.page.expect_file_chooser() as chooser:
            user.menu("Debug", "Check my implementation…")
        chooser.value.set_files(log)
        expect(user.dock).to_contain_text(f"Line {first + 2} of {log.name}")
        expect(user.dock.locator("[data-mistake]")).to_have_attribute("data-mistake", mistake)
        expect(user.page.locator("#transport")).to_contain_text(f"Message {first + 1}")

    user.open(case("one-factor"))
    user.menu("Debug", "Guess the next message")
    fields = user.dock.get_by_role("textbox")
    expect(fields.first).to_be_focused()
    for field in fields.all():
        field.fill("0")
    user.press("Enter")
    expect(user.dock).to_contain_text("0 of 1 right")
    expect(user.inspector).to_contain_text("Derivation")
    user.press("Enter")
    expect(fields.first).to_be_focused()
    expect(fields.first).to_have_value("")


def test_a_wide_result_is_paged_and_not_clipped(user, tmp_path):
    states = [f"the state numbered {number}" for number in range(12)]
    user.page.set_viewport_size({"width": 1024, "height": 700})
    for scale in (1, 1e-300):
        values = [scale * number / 13 for number in range(1, 13)]
        model = {
            "variables": [{"name": "a rather long name", "states": states}],
            "factors": [{"name": "f", "scope": ["a rather long name"], "values": values}],
        }
        (path := tmp_path / f"{scale}.sepset.json").write_text(json.dumps(student.TRIANGLE | model))
        user.open(path)
        user.click(("direction", "f", "a rather long name"))
        room = user.page.locator(".outcome .wide")
        assert room.evaluate("room => room.scrollWidth <= room.clientWidth")
