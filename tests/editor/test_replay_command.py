"""`sepset replay`, on logs from an implementation that shares no code with the engine."""

import json

import pytest

from sepset_editor.cli import main
from tests import student


@pytest.fixture
def replay(tmp_path, capsys):
    model, log = tmp_path / "triangle.sepset.json", tmp_path / "mine.csv"
    model.write_text(json.dumps(student.TRIANGLE))

    def run(rows, *options):
        if rows:
            log.write_text(student.as_csv(rows))
        return main(["replay", str(model), str(log), *options]), *capsys.readouterr()

    return run


def test_a_right_log_passes_but_not_under_other_settings(replay):
    rows = student.messages(student.TRIANGLE)
    status, said, _ = replay(rows)
    assert (status, said.splitlines()[1]) == (0, "  The arithmetic of 42 messages is right.")
    for options in (["--max"], ["--damping", "0.5"], ["-e", "B=1"]):
        assert replay(rows, *options)[0] == 1


def test_the_first_wrong_message_is_named_with_its_mistake(replay):
    rows = student.messages(student.TRIANGLE, "missing", 3)
    status, said, _ = replay(rows)
    assert status == 1
    assert said.splitlines() == [
        "Message 4 differs: ab → A, on line 5.",
        f"  At A = 0 it should be {6 / 17:.6f}, but is 0.5.",
        "  Hint: The factor ab is missing from the product.",
    ]
    difference = json.loads(replay(rows, "--json")[1])["difference"]
    assert (difference["line"], difference["cell"]) == (5, 0)
    assert [hint["kind"] for hint in difference["hints"]] == ["missing"]


def test_a_missing_log_is_bad_input(replay):
    status, said, complaint = replay([])
    assert (status, said) == (2, "")
    assert "Can't read" in complaint


def test_a_folder_of_logs_is_marked_into_a_table(tmp_path, capsys):
    model, table = tmp_path / "triangle.sepset.json", tmp_path / "marks.csv"
    model.write_text(json.dumps(student.TRIANGLE))
    (logs := tmp_path / "logs").mkdir()
    for name, mistake in (("a", None), ("b", "echo")):
        (logs / f"{name}.csv").write_text(
            student.as_csv(student.messages(student.TRIANGLE, mistake))
        )
    (logs / "c.csv").write_text("Sorry, I ran out of time.")
    assert main(["mark", str(model), str(logs), "-o", str(table), "--json"]) == 1
    good, bad, unread = json.loads(capsys.readouterr().out)
    assert (good["score"], good["out of"], unread["score"]) == (42, 42, None)
    assert "echo" in bad["mistakes"]
    assert table.read_text("utf-8-sig").splitlines()[1].count("a.csv,,42,42,42,0,0,0,,") == 1
    assert main(["mark", str(model), str(logs), "-o", str(logs / "a.csv")]) == 2


def test_a_file_whose_name_is_not_utf_8_still_gets_its_row(tmp_path):
    model, table = tmp_path / "triangle.sepset.json", tmp_path / "marks.csv"
    model.write_text(json.dumps(student.TRIANGLE))
    # The name as Python is given it, when an old zip file has spelt it in Latin-1.
    assert main(["mark", str(model), str(tmp_path / "Jos\udce9.csv"), "-o", str(table)]) == 1
    assert r"Jos\udce9.csv," in table.read_text("utf-8-sig").splitlines()[1]
