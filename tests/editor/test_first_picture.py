"""The picture that a page shows while Python starts."""

import gzip
from xml.etree import ElementTree

from sepset import example_document
from sepset.formats import native
from sepset_editor import layout
from sepset_editor.page.first_picture import picture_of
from tests.editor.test_handouts import handed_out, teacher  # noqa: F401


def words(picture):
    return {
        "".join(text.itertext()) for text in ElementTree.fromstring(picture["svg"]).iter("text")
    }


def test_a_file_is_pictured_by_its_names_and_none_of_its_numbers():
    document = example_document("asia")
    picture = picture_of("asia.sepset.json", native.dumps(document).encode())
    assert {variable.name for variable in document.model.variables} <= words(picture)
    assert not [word for word in words(picture) if "0." in word or "%" in word]
    assert "#" not in picture["svg"]


def test_a_name_stays_text():
    picture = picture_of("a.bif", b'network n {} variable "<b>&" { type discrete [2] {a, b}; }')
    assert "<b>&" in words(picture)


def test_a_file_that_cannot_be_read_has_no_picture_and_not_the_opening_one():
    assert picture_of("a.json", b"{") is picture_of("a.json", b"") is None
    assert words(picture_of())


def test_a_large_file_is_not_laid_out_for_a_picture(monkeypatch):
    monkeypatch.setattr(layout, "complete", None)
    assert picture_of("wide.uai", f"MARKOV 5001 {'2 ' * 5001} 0".encode()) is None
    assert picture_of("long.uai.gz", gzip.compress(b"MARKOV 1 2 0" + b" " * 2_000_000)) is None


def test_a_handout_is_pictured_without_a_word_to_the_student(teacher):  # noqa: F811
    student = handed_out(teacher)
    student.do("first-picture")
    assert not student.notice
    (picture,) = (effect[1] for effect in student.effects if effect[0] == "first-picture")
    assert not [word for word in words(picture) if "0." in word]
    assert words(picture)
