"""`sepset solve --cases` and `sepset learn`."""

import csv
import io
import json
import math

import pytest

import sepset
from sepset import Factor, Model, Variable
from sepset_editor.cli import main

MODEL = Model(
    [Variable(name, ["no", "yes"]) for name in ("rain", "wet")],
    [
        Factor("p(rain)", ["rain"], [0.8, 0.2], child="rain"),
        Factor("p(wet)", ["rain", "wet"], [0.75, 0.25, 0, 1], child="wet"),
    ],
)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sepset.save(MODEL, "lawn.bif")

    def run(cases, line):
        (tmp_path / "days.csv").write_text(cases, encoding="utf-8")
        return main(line.split()), *capsys.readouterr()

    return run


def test_each_case_gets_its_row_and_an_impossible_one_spoils_no_other(run):
    cases = "day;Wet;rain\nMöndag;yes;?\nTue;no;yes\nWed;;\n"
    status, said, warned = run(cases, "solve lawn.bif --cases days.csv")
    rows = list(csv.DictReader(io.StringIO(said)))
    assert [(row["day"], row["status"]) for row in rows] == [
        ("Möndag", "exact"),
        ("Tue", "contradiction"),
        ("Wed", "exact"),
    ]
    assert [float(row["P(rain=yes)"] or -1) for row in rows] == pytest.approx([0.5, -1, 0.2])
    assert float(rows[0]["log10_z"]) == pytest.approx(math.log10(0.4))
    assert status == 1
    assert "contradiction for 1 of 3 cases" in warned


def test_the_best_assignment_of_each_case(run):
    status, said, _ = run("rain\nno\nyes\n", "solve lawn.bif --cases days.csv --max")
    assert (status, [row["wet"] for row in csv.DictReader(io.StringIO(said))]) == (0, ["no", "yes"])


def test_learning_writes_the_model_and_reports_each_round(run):
    cases = "rain,wet,Days\nno,no,6\nno,yes,1\nyes,yes,1\n"
    status, said, warned = run(cases, "learn lawn.bif days.csv out.net --weights days --json")
    assert (status, warned) == (0, "")
    assert sepset.load("out.net").factor("p(rain)").values == pytest.approx([7 / 8, 1 / 8])
    assert json.loads(said)["log_likelihoods"] == pytest.approx(
        [6 * math.log(0.6) + 2 * math.log(0.2), 6 * math.log(6 / 8) + 2 * math.log(1 / 8)]
    )
    status, said, _ = run("rain,wet\n,yes\nno,\n", "learn lawn.bif days.csv out.bif --max-rounds 2")
    assert (status, said.splitlines()[-1]) == (
        1,
        "Learnt 2 tables from 2 cases, by EM. Not converged after 2 rounds.",
    )


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("out.bif --keep p(wet)", "Line 3 is impossible"),
        ("out.bif --weights n", "days.csv: Line 2, column 'n': A weight is a number from 0 up."),
        ("out.csv", "out.csv"),
    ],
)
def test_a_refusal_writes_nothing(run, tmp_path, options, complaint):
    status, _, warned = run("rain,wet,n\nno,no,\nyes,no,1\n", f"learn lawn.bif days.csv {options}")
    assert (status, list(tmp_path.glob("out*"))) == (2, [])
    assert complaint in warned
