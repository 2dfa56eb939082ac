"""The picture that a page shows while Python starts."""

from xml.etree import ElementTree

from sepset import example_document
from sepset.formats import native
from sepset_editor.page.first_picture import picture_of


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
