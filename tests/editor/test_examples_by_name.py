import json

import pytest

import sepset as library
from sepset_editor import page
from tests.editor.test_command_line import sepset

__all__ = ["sepset"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_library_gives_the_published_answer():
    result = library.solve(library.example("asia"))
    assert result.marginals["lung"][0] == pytest.approx(0.055)
    assert library.example_document("asia").name == "Asia"
    assert "example" in dir(library)


@pytest.mark.parametrize(("name", "advice"), [("Asia", "mean the example 'asia'"), (3, "umbrella")])
def test_a_wrong_name_is_told_the_right_ones(name, advice):
    with pytest.raises(library.SepsetError, match=advice):
        library.example(name)


@pytest.mark.parametrize(
    "line",
    [
        "solve asia -e xray=yes",
        "check five-clusters --graph legal",
        "compare three-factors",
        "independent asia asia smoke",
        "convert asia out.bif",
        "explain three-factors out.tex",
    ],
)
def test_a_name_stands_for_a_file(sepset, line):
    status, _, complaint = sepset(*line.split())
    assert (status, "Can't" in complaint) == (0, False)


def test_a_bare_name_opens_the_editor_on_the_example(sepset, monkeypatch):
    opened = []
    monkeypatch.setattr(
        page, "open_editor", lambda file: opened.append(json.loads(file.read_bytes()))
    )
    assert sepset("asia")[0] == 0
    assert opened[0]["name"] == "Asia"


def test_a_file_of_that_name_wins_and_a_folder_does_not(sepset, tmp_path):
    (tmp_path / "asia").write_text("MARKOV 1 2 1 1 0 2 1 3")
    (tmp_path / "student").mkdir()
    assert "0.750000" in sepset("solve", "asia")[1]
    assert sepset("solve", "student")[0] == 0


@pytest.mark.parametrize("line", ["solve asia.bif", "solve Asia", "asai", "solve ./asia"])
def test_a_missing_file_is_never_taken_for_an_example(sepset, line):
    status, printed, complaint = sepset(*line.split())
    assert (status, printed, "Can't read" in complaint) == (2, "", True)
    assert ("the example 'asia'" in complaint) == ("/" not in line)


def test_a_forgotten_extension_is_pointed_out(sepset, tmp_path):
    (tmp_path / "asia.bif").touch()
    assert "not your file asia.bif" in sepset("solve", "asia")[2]
