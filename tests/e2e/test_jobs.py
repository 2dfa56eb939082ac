"""Real jobs in the page: the examples, a typed model and the generators."""

import numpy as np
import pytest
from playwright.sync_api import expect

from sepset.examples import EXAMPLES

pytestmark = pytest.mark.slow


def open_example(user, title):
    user.button("Examples")
    user.page.get_by_role("dialog").get_by_text(title, exact=True).click()
    user.wait()


def debug(user, name):
    user.button(name, user.page.locator("#transport"))


def column(user, title):
    position = user.dock.locator("thead th").all_inner_texts().index(title) + 1
    return user.dock.locator(f"tbody tr > :nth-child({position})").all_inner_texts()


def test_every_example_opens_and_steps(user):
    for example in EXAMPLES.values():
        open_example(user, example.title)
        expect(user.page.locator("#guide")).to_contain_text("1 of")
        debug(user, "Step")
        expect(user.page.locator("#run-status strong")).to_have_text("Message 1")


def test_filtering_decoding_and_solving(user):
    open_example(user, "Umbrella")
    assert column(user, "This run") == ["0.500"] * 3
    user.press(*["ArrowRight"] * 11)
    assert column(user, "This run") == column(user, "Filtered") == ["0.818", "0.883", "0.191"]

    open_example(user, "Hamming (7,4)")
    debug(user, "Run")
    expect(user.dock.locator("dd")).to_have_text(["1100101", "1000101"])

    open_example(user, "Sudoku 9×9")
    debug(user, "Run")
    expect(user.dock).to_contain_text("Solved")
    cells = user.dock.locator(".sudoku > *").all_inner_texts()
    puzzle = EXAMPLES["sudoku-9"].build().extras["job"]["puzzle"]
    assert all(given in (".", cell) for given, cell in zip(puzzle, cells, strict=True))
    digits = np.array(cells, int).reshape(9, 9)
    boxes = digits.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
    assert (np.sort([digits, digits.T, boxes]) == np.arange(1, 10)).all()

    open_example(user, "Kalman smoother")
    chart = user.dock.get_by_role("img").bounding_box()
    user.click((chart["x"] + chart["width"] - 30, chart["y"] + 40))
    expect(user.inspector.get_by_label("Factor name")).to_have_value("y8")
    slider = user.inspector.get_by_label("Value slider").bounding_box()
    middle = slider["y"] + slider["height"] / 2
    user.hold((slider["x"] + slider["width"] / 2, middle), (slider["x"] - 20, middle))
    assert (column(user, "Seen")[-1], column(user, "Smoothed")[-1][0]) == ("−10", "−")
    user.mouse.up()


def test_a_thousand_steps_from_a_form(user):
    seen = np.random.default_rng(0).integers(2, size=1000)
    move, emit = np.array([[0.7, 0.3], [0.3, 0.7]]), np.array([[0.9, 0.1], [0.2, 0.8]])
    belief = np.ones(2)
    for symbol in seen:
        belief = belief @ move * emit[:, symbol]
        belief /= belief.sum()
    user.menu("File", "Generate a model…")
    dialog, pasted = user.page.get_by_role("dialog"), " ".join(np.array(["yes", "no"])[seen])
    dialog.get_by_label("Observations").fill(pasted)
    dialog.get_by_label("Transition").fill("0.7 0.3\n0.3 0.9")
    user.button("Generate")
    expect(dialog.get_by_role("alert")).to_contain_text("Row 2 of the transition table")
    user.button("Sudoku", dialog)
    user.button("Hidden Markov model", dialog)
    expect(dialog.get_by_label("Observations")).to_have_value(pasted)
    expect(dialog.get_by_label("Transition")).to_have_value("0.7 0.3\n0.3 0.9")
    dialog.get_by_label("Transition").fill("0.7 0.3\n0.3 0.7")
    user.button("Generate")
    debug(user, "Run")
    expect(user.page.locator("#run-status")).to_contain_text("Message 7,998")
    expect(user.dock.locator(".result-caption")).to_contain_text("Exact")
    user.dock.get_by_label("Go to row").fill("1000")
    user.press("Enter")
    assert column(user, "This run")[-1] == column(user, "Filtered")[-1] == f"{belief[0]:.3f}"


def test_a_typed_model(user):
    user.menu("File", "New")
    field = user.page.get_by_role("textbox", name="Factorisation")
    field.click()
    user.type("p(A) p(B|A) p(C|A,B")
    user.press("Enter")
    expect(user.page.get_by_role("alert")).to_contain_text("never closed")
    user.type(")")
    user.press("Enter")
    assert (user.items("variable"), len(user.items("link"))) == ([("A",), ("B",), ("C",)], 6)

    term = user.page.get_by_role("group", name="Factorisation").get_by_label("p(B|A)")
    term.hover()
    (glow,), factor = user.marks("HALO"), user.mark(("factor", "p(B|A)"))
    assert (glow["x"], glow["y"]) == (factor["x"], factor["y"])
    term.click()
    expect(user.inspector.get_by_label("Factor name")).to_have_value("p(B|A)")

    user.button("Type the factorisation")
    user.type(" p(Z)")
    user.press("Escape")
    user.button("Type the factorisation")
    user.type(" p(D|C)")
    user.click(user.spot(0.05, 0.5))
    assert user.items("variable") == [("A",), ("B",), ("C",), ("D",)]
    user.press("Control+z")
    assert len(user.items("variable")) == 3
