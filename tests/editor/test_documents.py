"""Opening, saving and autosave, with a stand-in for the page's storage."""

import base64
import gzip
import json
import random
from pathlib import Path

import numpy as np
import pytest

from sepset import Factor, Model, Variable, limits
from sepset.model.document import Document
from sepset_editor.core.commands import COMMANDS, Command, perform
from sepset_editor.core.files import ask_for_file
from sepset_editor.features.documents.line_changes import changes
from tests.editor.keeping import BLANK_CARD, Page, applied, as_file
from tests.oracle import CASES

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"


def test_changes_rebuild_any_text_from_any_other():
    rng = random.Random(0)
    for _ in range(300):
        old, new = (rng.choices("abcdef", k=rng.randrange(12)) for _ in range(2))
        assert applied(old, changes(old, new)) == new


def test_only_an_untouched_document_has_a_fingerprint():
    page = Page()
    for name in ("chain", "hamming", "chain"):
        page.open(CASES / f"{name}.sepset.json")
    page.do("rename-document", "Mine")
    first, other, again, edited = (facts["original"] for facts in page.facts[1:])
    assert first == again != other
    assert not edited


def test_an_edit_is_stored_though_another_document_opens_before_the_next_frame():
    page = Page()
    perform(page.session, "rename-document", "Last words")
    page.do("new")
    assert [page.file(0)["name"], page.file(1)["variables"]] == ["Last words", []]


def test_a_long_document_sends_only_the_changed_line_and_at_most_one_frame_late():
    page = Page()
    page.session.open(Document(Model([Variable(f"v{n}") for n in range(500)])))
    page.do("rename-document", "First")
    page.do("rename-document", "Second")
    [[_, pieces]] = page.emitted("keep-edit")
    name, *steps = (piece for piece in pieces if isinstance(piece, str))
    assert name == '  "name": "Second",'
    assert sum(map(len, steps)) < 200
    for name in ("Third", "Fourth"):
        perform(page.session, "rename-document", name)
        page.paint()
    assert page.file()["name"] == "Fourth"


def test_numbers_survive_autosave_and_saving_bit_for_bit():
    values = np.array([0.1 + 0.2, 5e-324, 1.7976931348623157e308, 1 / 3])
    page = Page()
    page.session.open(Document(Model([Variable("A", 4)], [Factor("f", "A", values)])))
    page.do("save")
    [[filename, data]] = page.emitted("download")
    assert filename == "Untitled.sepset.json"
    assert json.loads(base64.b64decode(data))["factors"][0]["values"] == values.tolist()
    again = page.reloaded()
    assert again.model.factor("f").values.tobytes() == values.tobytes()


def test_a_saved_file_opens_at_the_same_tab_and_step():
    page = Page()
    page.do("tab", "two-paths")
    page.do("seek", 5)
    page.do("save")
    [[filename, data]] = page.emitted("download")
    again = Page("start", {"name": filename, "base64": data})
    assert (again.session.view.tab, again.session.trace.cursor) == ("two-paths", 5)


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (as_file("a.bif", b"variable A { type discrete [ 2 ] { x, y }"), "a.bif"),
        (as_file("a.docx", b"hello"), "not a format"),
        (as_file("a.json", (CASES / "from-the-future.sepset.json").read_bytes()), "version"),
        (as_file("a.evid", b"1 99 0"), "evidence file"),
        (["huge.bif", limits.MAX_FILE_BYTES + 1, None], "huge.bif has more than"),
        (["folder", 0, None], "can't read folder"),
    ],
)
def test_a_bad_file_is_explained_and_leaves_the_document_as_it_was(file, words):
    page = Page()
    before = page.session.document
    page.do("receive-files", None, [file])
    assert words in page.notice
    assert page.session.document is before
    assert len(page.stored) == 1


def test_evidence_applies_to_the_model_that_comes_with_it_and_can_be_undone():
    page = Page()
    model = as_file("g.UAI.gz", gzip.compress((SAMPLES / "garden.uai").read_bytes()))
    page.do("receive-files", None, [as_file("g.evid", b"1 0 2"), model])
    assert page.model.evidence == {"x0": "2"}
    page.do("undo")
    assert (page.session.document.name, page.model.evidence) == ("g", {})


def test_a_row_that_is_not_normalised_is_pointed_out():
    page = Page()
    text = b"variable A { type discrete [ 2 ] { x, y }; } probability ( A ) { table 0.5, 0.7; }"
    page.do("receive-files", None, [as_file("a.bif", text)])
    assert "sums to 1.2" in page.html("overlay")


def test_a_feature_that_asks_for_a_file_gets_its_bytes(monkeypatch):
    page, received = Page(), []
    receiver = Command("take", lambda session, *file: received.append(file))
    monkeypatch.setitem(COMMANDS, "take", receiver)
    ask_for_file(page.session, "take", ".csv")
    assert ["choose-file", "take", ".csv"] in page.paint()
    page.do("receive-files", "take", [as_file("log.csv", b"\x00\xff")])
    assert received == [("log.csv", b"\x00\xff")]


def test_an_unreadable_autosave_is_set_aside_and_the_editor_still_starts():
    page = Page("reopen", "key", BLANK_CARD | {"name": "Thesis"}, '{"format": "seps')
    assert page.emitted("unreadable")[0][0] == "key"
    assert page.emitted("ready")
    assert "“Thesis” is set aside" in page.html("overlay")


def test_a_removed_document_can_be_put_back_until_the_dialog_closes():
    page = Page()
    card = {"name": "N", "variables": 1, "time": 0, "original": "", "trouble": ""}
    page.do("list-recents", [card | {"id": key} for key in "abc"], "c")
    for key in "aba":
        page.do("toggle-recent", key)
        assert not page.emitted("remove-recents")
    page.do("dismiss")
    assert page.emitted("remove-recents") == [[["b"]]]
