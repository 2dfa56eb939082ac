"""A code with wide checks, from its alist file to a decoded word and a curve of errors."""

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def alist(matrix):
    lists = [[np.flatnonzero(line) + 1 for line in lines] for lines in (matrix.T, matrix)]
    degrees = [list(map(len, side)) for side in lists]
    lines = [matrix.shape[::-1], map(max, degrees), *degrees, *lists[0], *lists[1]]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def test_a_product_code_decodes_a_word_and_plots_its_errors(user, tmp_path):
    rows, columns = np.kron(np.eye(3), np.ones(24)), np.kron(np.ones(3), np.eye(24))
    (path := tmp_path / "product.alist").write_text(alist(np.vstack([rows, columns])))
    user.open(path)
    user.dock.get_by_label("Noise").fill("0.01")
    user.dock.get_by_label("Received word").fill("01" + "0" * 70)
    user.button("Add the channel")
    user.press("End")
    expect(user.dock).to_contain_text("A codeword, with 1 bit changed")
    user.button("Error rates")
    user.dock.get_by_label("Noise").fill("0.01, 0.05")
    user.dock.get_by_label("Words").fill("16")
    user.button("Run", user.dock)
    counts = user.dock.locator(".error-rates td")
    expect(counts).to_contain_text(["of 16"] * 4)
    found = counts.all_inner_texts()
    user.reload()
    expect(counts).to_have_text(found)
