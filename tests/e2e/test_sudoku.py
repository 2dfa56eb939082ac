import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.puzzles import SEVENTEEN_CLUES


@pytest.mark.slow
def test_a_pasted_puzzle_of_seventeen_clues_is_solved_step_by_step(user):
    puzzle = SEVENTEEN_CLUES[0]
    assert sum(cell != "." for cell in puzzle) == 17
    user.menu("File", "Generate a model…")
    dialog = user.page.get_by_role("dialog")
    user.button("Sudoku", dialog)
    dialog.get_by_label("Puzzle").focus()
    user.press("ControlOrMeta+a")
    user.page.keyboard.insert_text(puzzle)
    user.button("Generate")
    user.menu("Build", "Purge and merge step by step")
    transport = user.page.get_by_role("group", name="Purge and merge")
    assert len(user.marks("ROUND")) == 27
    user.press("ArrowRight")
    expect(user.inspector.get_by_role("status")).to_contain_text("purged")
    user.reload()
    expect(user.inspector.get_by_role("status")).to_contain_text("purged")
    user.button("Run", transport)
    expect(user.inspector.get_by_role("heading", name="Solved")).to_be_visible()
    cells = user.inspector.locator(".sudoku > *").all_inner_texts()
    assert all(given in (".", cell) for given, cell in zip(puzzle, cells, strict=True))
    digits = np.array(cells, int).reshape(9, 9)
    boxes = digits.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
    assert (np.sort([digits, digits.T, boxes]) == np.arange(1, 10)).all()
