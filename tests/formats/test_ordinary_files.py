"""Files as other programs and people leave them open, and say what had to be assumed."""

import gzip
import re

import pytest

from sepset import FormatError, Model, Variable, formats
from sepset_editor.cli import main
from sepset_editor.page.assembly import DOCUMENT_SLOT
from tests import oracle
from tests.formats.specimens import GARDEN_TABLES, ORDINARY, as_plain, edited, sample_text, tables
from tests.pages import with_document

BARE_EDITOR = f"<!doctype html>\n<html><body>{DOCUMENT_SLOT.format('null')}</body></html>"


@pytest.mark.parametrize(
    ("filename", "name", "marginal"),
    [
        ("nested-network.bif", "A", [0.3, 0.7]),
        ("network-root.xml", "A", [0.3, 0.7]),
        ("one-state-no-table.dne", "B", [0.3, 0.7]),
        ("intervals.bif", "C", [0.3745, 0.6255]),
        ("spaced-name.bif", "C", [0.3745, 0.6255]),
        ("declared-encoding.xmlbif", "Łódź", [0.3, 0.7]),
        ("comment-lines.uai", "x0", [0.25, 0.75]),
    ],
)
def test_an_ordinary_file_opens_under_any_name_with_no_remark(filename, name, marginal):
    for called in filename, "download.txt":
        reading = formats.examine((ORDINARY / filename).read_bytes(), called)
        assert oracle.marginals(as_plain(reading.document.model))[name] == pytest.approx(marginal)
        assert reading.remarks == ()


@pytest.mark.parametrize("state", ["(0, 10]", "[0.5, 1.0)", "(-inf, 2)", "(a, b, c)"])
def test_a_bif_state_keeps_the_commas_in_its_brackets(state):
    model = edited("garden.bif", "sun", state, "Hose", "garden hose").model
    assert model.variable("Weather").states == (state, "cloud", "rain")
    assert model.factor("p(Lawn)").scope == ("Weather", "garden hose", "Lawn")
    assert list(tables(model).values()) == list(GARDEN_TABLES.values())


@pytest.mark.parametrize("name", ["hamming.alist", "garden.fg"])
def test_a_file_of_bare_numbers_is_known_by_its_layout(name):
    assert tables(formats.read(sample_text(name).encode(), "a.txt").model) == tables(
        edited(name).model
    )


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("garden.bif", r"(\(\w+(, \w+)?\)|table) \d[^;]*;"),
        ("garden.xmlbif", r"<TABLE>.*?</TABLE>"),
        ("garden.xmlbif", r"(?<=<TABLE>).*?(?=</TABLE>)"),
        ("garden.net", r"data\s*=[^;]*;"),
        ("garden.xdsl", r"<probabilities>.*?</probabilities>"),
        ("garden.dne", r"probs\s*=.*?\);"),
    ],
)
def test_a_structure_without_tables_opens_with_uniform_ones(name, numbers):
    reading = formats.examine(re.sub(numbers, "", sample_text(name), flags=re.S).encode(), name)
    assert tables(reading.document.model) == {
        ("Weather",): [1 / 3] * 3,
        ("Weather", "Hose"): [[0.5, 0.5]] * 3,
        ("Weather", "Hose", "Lawn"): [[[0.5, 0.5]] * 2] * 3,
    }
    [remark] = reading.remarks
    assert "no numbers for Weather, Hose and Lawn, so their tables are uniform" in remark


@pytest.mark.parametrize(
    ("name", "block"),
    [("garden.bif", r"probability \( Hose.*?}"), ("garden.net", r"potential \(Hose.*?}")],
)
def test_a_missing_block_leaves_the_other_tables_whole_and_is_doubted(name, block):
    reading = formats.examine(re.sub(block, "", sample_text(name), flags=re.S).encode(), name)
    others = {scope: table for scope, table in GARDEN_TABLES.items() if scope[-1] != "Hose"}
    assert tables(reading.document.model) == {**others, ("Hose",): [0.5, 0.5]}
    assert reading.remarks == (
        "The file may be cut short: it gives no parents for Hose.",
        "The file has no numbers for Hose, so its table is uniform.",
    )


def test_remarks_that_are_exported_with_the_notes_are_not_made_of_the_new_file():
    document = formats.load_document(ORDINARY / "cp1251.bif")
    reading = formats.examine(formats.write(document, "a.net"), "a.net")
    assert reading.remarks == ()
    assert "Windows-1251" in reading.document.notes


@pytest.mark.parametrize(
    "name", ["garden.bif", "garden.net", "garden.dne", "garden.uai", "garden.fg"]
)
def test_a_file_cut_anywhere_is_whole_or_refused_or_says_so(name):
    text, whole, doubted = sample_text(name), tables(edited(name).model), 0
    for end in range(1, len(text)):
        try:
            reading = formats.examine(text[:end].encode(), name)
        except FormatError:
            continue
        if tables(reading.document.model) != whole:
            assert "may be cut short" in " ".join(reading.remarks), end
            doubted += 1
    assert doubted or name == "garden.dne"


def test_evidence_is_doubted_only_if_its_last_state_could_have_more_digits():
    model, doubts = Model([Variable("A", 13), Variable("B", 10)]), []
    for text in "1 0 1\n", "1 0 2", "1 0 0", "1 1 1":
        formats.read_evidence(text.encode(), model, doubts.append)
    assert not doubts
    with pytest.warns(formats.FileWarning, match="may be cut short"):
        assert formats.read_evidence(b"1 0 1", model) == {"A": "1"}


def test_xdsl_from_agrum_says_that_it_has_two_readings_and_gives_either(tmp_path, capsys):
    text = sample_text("garden.xdsl").replace("<genie", '<genie app="aGrUM 3.3.1"')
    (path := tmp_path / "a.xdsl").write_text(text, "utf-8")
    with pytest.warns(formats.FileWarning, match=r"p\(Lawn\) can be read in two ways"):
        assert tables(formats.load(path)) == GARDEN_TABLES
    other = formats.load_document(path, fastest_parent="first").model.factor("p(Lawn)")
    assert other.values[..., 0].tolist() == [[0.7, 0.1], [0.02, 1], [0.8, 0.95]]

    assert main(["convert", str(path), str(tmp_path / "a.json")]) == 0
    assert "--fastest-parent first" in capsys.readouterr().err
    assert main(["convert", str(path), str(tmp_path / "a.json"), "--fastest-parent", "first"]) == 0
    assert (formats.load(tmp_path / "a.json").factor("p(Lawn)").values == other.values).all()


def test_a_file_whose_order_is_known_cannot_be_reordered():
    with pytest.raises(FormatError, match="leave the order in doubt"):
        formats.read(sample_text("gates.xdsl").encode(), "gates.xdsl", fastest_parent="first")


def test_an_editor_copy_opens_as_the_document_inside_it():
    page = with_document(
        BARE_EDITOR, '<é">.bif.gz', gzip.compress(sample_text("garden.bif").encode())
    )
    reading = formats.examine(page.encode(), "homework (1).html")
    assert tables(reading.document.model) == GARDEN_TABLES
    assert "Later edits stay in the browser" in reading.remarks[0]
    with pytest.raises(FormatError, match="cut short"):
        formats.read(page[:-50].encode(), "homework.html")
    with pytest.raises(FormatError, match="no document inside"):
        formats.read(BARE_EDITOR.encode(), "sepset.html")


def test_brackets_in_a_native_file_s_text_are_not_nesting():
    notes = "[{" * 500 + '\\\\\\"' + "[" * 500
    text = f'{{"format": "sepset", "version": 1, "name": "\\\\", "notes": "{notes}"}}'
    assert formats.read(text.encode(), "a.json").notes.count("[") == 1000
