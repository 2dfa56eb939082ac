"""Opening several files at once, and reading a file again in another way."""

import pytest

from sepset_editor.features.documents.starting import Cautions
from tests.editor.sessions import Editor
from tests.formats.specimens import ORDINARY, sample_text

GARDEN = sample_text("garden.uai").encode()
PICTURE = b"\x89PNG\r\n\x1a\n\0\0"


def drop(files, editor=None):
    editor = editor or Editor()
    editor.do("receive-files", None, [(name, len(data), data) for name, data in files.items()])
    return editor


def cautions(editor):
    return " ".join(editor.session.part(Cautions).sentences)


@pytest.mark.parametrize(
    ("evidence_name", "evidence"),
    [("a.uai.evid", {}), ("a.evid", {}), ("B.UAI.evid", {"x0": "2"}), ("c.evid", {})],
)
def test_evidence_goes_only_to_the_model_that_it_is_named_after(evidence_name, evidence):
    editor = drop({evidence_name: b"1 0 2", "a.uai": GARDEN, "b.uai": GARDEN})
    assert (editor.session.document.name, editor.model.evidence) == ("b", evidence)
    assert "Find a.uai under Recent documents" in cautions(editor)
    assert ("is not applied" in cautions(editor)) == (evidence_name == "c.evid")


def test_the_evidence_of_a_model_that_fails_goes_to_no_other():
    editor = drop({"b.uai": b"MARKOV", "b.evid": b"1 0 2"}, drop({"a.uai": GARDEN}))
    assert (editor.session.document.name, editor.model.evidence) == ("a", {})
    assert "b.evid is not applied" in editor.notice


@pytest.mark.parametrize("names", [("a.png", "b.uai"), ("b.uai", "a.png")])
def test_a_picture_does_not_hide_the_model_that_comes_with_it(names):
    editor = drop({name: PICTURE if name == "a.png" else GARDEN for name in names})
    assert editor.session.document.name == "b"
    assert "a.png: This is a picture" in cautions(editor)


def test_a_bad_file_s_error_is_not_left_behind_a_dialog():
    editor = Editor()
    editor.do("examples")
    drop({"a.png": PICTURE}, editor)
    assert editor.session.view.popup is None
    assert "a picture" in editor.notice


def test_another_encoding_is_chosen_by_the_look_of_its_words():
    greek = (ORDINARY / "cp1251.bif").read_text("cp1251").replace("Погода", "Καιρός")
    greek = greek.replace("ясно, дождь", "ήλιος, βροχή")
    editor = drop({"a.bif": greek.encode("cp1253"), "a.evid": b"1 0 1"})
    assert "Choose encoding" in editor.html("overlay")
    editor.do("choose-encoding")
    page = editor.soup("overlay", "popup")
    [line] = [row for row in page.select(".encodings button") if "Καιρός, ήλιος, βροχή" in row.text]
    assert line["data-click"] == '["set-encoding", "cp1253"]'
    editor.do("set-encoding", "cp1253")
    assert (editor.model.evidence, cautions(editor)) == ({"Καιρός": "βροχή"}, "")


def test_a_file_that_a_wrong_guess_breaks_can_still_be_given_its_encoding():
    # In Shift-JIS, this name ends in an opening brace. The comments hide it from the guess.
    model = "variable pH本 { type discrete [ 2 ] { y, n }; } probability ( pH本 ) { table 1, 0; }"
    text = "// A comment\n" * 70 + model + "\n// A comment" * 1500
    editor = drop({"a.bif": text.encode("shift_jis")})
    assert "Reopen in another encoding" in editor.notice
    editor.do("set-encoding", "shift_jis")
    assert list(editor.model.sizes) == ["pH本"]


def test_rows_in_doubt_can_be_read_the_other_way_and_back():
    text = sample_text("garden.xdsl").replace("<genie", '<genie app="aGrUM 3.3.1"')
    editor = drop({"a.xdsl": text.encode()})
    for wet in [0.7, 0.02], [0.7, 0.1], [0.7, 0.02]:
        assert editor.model.factor("p(Lawn)").values[0, :, 0].tolist() == wet
        assert "Read the other way" in editor.html("overlay")
        editor.do("reverse-rows")
