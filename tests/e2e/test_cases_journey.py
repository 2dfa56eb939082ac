"""From samples of Asia, through a dropped file, back to Asia's tables."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from sepset import Document, formats
from sepset.examples.networks import asia
from tests.e2e.test_files import drop

pytestmark = pytest.mark.slow


def downloaded(user, act):
    with user.page.expect_download() as download:
        act()
    user.wait()
    return download.value.path().read_bytes()


def saved_model(user):
    return formats.read(downloaded(user, lambda: user.press("Control+s")), "a.json").model


def test_asias_tables_are_learnt_from_a_dropped_file(user):
    truth = asia().model
    drop(user, "asia.bif", formats.write(Document(truth), "asia.bif"))
    user.menu("File", "Download samples…")
    user.page.get_by_label("Samples", exact=True).fill("4000")
    samples = downloaded(user, lambda: user.press("Enter")).decode("utf-8-sig")
    header, *rows = csv.reader(io.StringIO(samples))
    cells = np.where(np.random.default_rng(1).random((4000, 8)) < 0.1, "NA", rows)
    lines = [["Patient", *header], *([f"P{n}", *row] for n, row in enumerate(cells, 1))]

    even = [replace(f, values=np.full(f.values.shape, 0.5), recipe=None) for f in truth.factors]
    drop(user, "blank.bif", formats.write(Document(replace(truth, factors=even)), "blank.bif"))
    drop(user, "clinic.csv", "\n".join(map(";".join, lines)).encode())
    expect(user.dock).to_contain_text("of 4,000 cases")
    user.dock.get_by_label("Prior").fill("0.1")
    user.button("Learn the tables")
    expect(user.dock).to_contain_text("Learnt 8 tables from 4,000 cases, by EM. Converged")
    expect(
        user.dock.get_by_role("img", name="log-likelihood").locator("canvas").first
    ).to_be_visible()
    expect(user.dock.get_by_role("table", name="Changed numbers")).to_contain_text("0.500")
    learnt = saved_model(user)
    for name in ("smoke", "lung", "bronc", "xray"):
        [known], [found] = ([f for f in m.factors if f.child == name] for m in (truth, learnt))
        assert found.values == pytest.approx(known.values, abs=0.03)

    user.tab("Data")
    user.button("Next case")
    user.button("Next case")
    expect(user.dock).to_contain_text("Line 3 is the evidence · Patient P2")
    seen = {name: cell for name, cell in zip(header, cells[1], strict=True) if cell != "NA"}
    assert saved_model(user).evidence == seen
    answers = downloaded(user, lambda: user.button("Download answers")).decode("utf-8-sig")
    assert [row["Patient"] for row in csv.DictReader(io.StringIO(answers))][::3999] == [
        "P1",
        "P4000",
    ]

    user.press("Control+z", "Control+z")
    assert all((factor.values == 0.5).all() for factor in saved_model(user).factors)
