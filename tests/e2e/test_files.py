"""Files of every format come in, every export goes out, and names stay text throughout."""

import ast
import csv
import gzip
import io
import json
import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from sepset import formats, limits
from sepset_editor.features.exports.catalogue import EXPORTS
from sepset_editor.layout.sizes import shown
from tests import oracle
from tests.e2e.browser import ROOT, open_page
from tests.e2e.driver import User
from tests.editor.awkward_names import NAMES, awkward_file
from tests.formats.specimens import ORDINARY
from tests.pages import with_document

SAMPLES = ROOT / "tests/formats/samples"
GARDEN = [("Hose",), ("Lawn",), ("Weather",)]
NUMBERED = {"fg": [("x1",), ("x4",), ("x9",)], "uai": [("x0",), ("x1",), ("x2",)]}

DRAG = """([type, name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
  document.getElementById("surface").dispatchEvent(event);
}"""

# Chromium's own error, for a value far smaller than its limit.
SMALL_VALUE_LIMIT = """() => {
  const put = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = function (value, key) {
    if (value.text.length < 1e6) return put.call(this, value, key);
    throw new DOMException("The serialized keys and/or value are too large.", "UnknownError");
  };
}"""


def drop(user, name, data):
    user.page.evaluate(DRAG, ["dragenter", name, list(data)])
    expect(user.page.locator("html")).to_have_attribute("data-dropping", "")
    user.page.evaluate(DRAG, ["drop", name, list(data)])
    expect(user.page.locator("html")).not_to_have_attribute("data-dropping", "")
    user.wait()


def export(user, label, folder):
    user.menu("File", "Export…")
    for choice in filter(None, (EXPORTS[label].subject, EXPORTS[label].format)):
        user.button(choice, user.page.get_by_role("dialog"))
    assert not any(frame.locator("img[src=x]").count() for frame in user.page.frames)
    with user.page.expect_download() as download:
        user.button("Download", user.page.get_by_role("dialog"))
    download.value.save_as(path := folder / f"export{EXPORTS[label].ending}")
    return path


@pytest.mark.slow
def test_every_format_opens_and_a_bad_file_changes_nothing(context, built_file, tmp_path):
    page = tmp_path / "edit.html"
    zipped = gzip.compress((SAMPLES / "garden.bif").read_text("utf-8").encode("utf-16"))
    page.write_text(with_document(built_file.read_text("utf-8"), "Given.BIF.gz", zipped), "utf-8")
    user = User(open_page(context, page))
    assert user.items("variable") == GARDEN
    user.click(("variable", "Hose"))
    user.press("Delete")
    user.reload()
    assert user.items("variable") == GARDEN[1:]

    for ending in ("bif", "xmlbif", "net", "xdsl", "dne", "fg", "uai"):
        user.press("v")
        with user.page.expect_file_chooser() as chooser:
            user.menu("File", "Open…")
        chooser.value.set_files(SAMPLES / f"garden.{ending}")
        assert user.items("variable") == NUMBERED.get(ending, GARDEN)
    drop(user, "garden.uai.evid", b"1 0 2")
    expect(user.page.locator("#notice")).to_contain_text("1 observed")
    drop(user, "hamming.alist", (SAMPLES / "hamming.alist").read_bytes())
    assert len(user.items("variable")) == 7

    user.open(oracle.CASES / "wrong-size.sepset.json")
    expect(user.page.locator("#notice")).to_contain_text("wrong-size.sepset.json")
    with (tmp_path / "huge.bif").open("wb") as huge:
        huge.truncate(limits.MAX_FILE_BYTES + 1)
    user.open(tmp_path / "huge.bif")
    expect(user.page.locator("#notice")).to_contain_text("which is the limit")
    assert len(user.items("variable")) == 7


def test_files_at_the_limits_leave_python_running_and_a_guess_can_be_changed(page, tmp_path):
    user, workers = User(page), []
    page.on("worker", workers.append)
    drop(user, "deep.json", b'{"a":' + b"[" * 20_000)
    expect(page.locator("#notice")).to_contain_text("levels of nesting")
    with (tmp_path / "large.mat").open("wb") as large:
        large.write(b"MATLAB 5.0 MAT-file" + bytes(range(256)))
        large.truncate(230_000_000)
    user.open(tmp_path / "large.mat")
    expect(page.locator("#notice")).to_contain_text("MATLAB")
    assert not workers

    user.open(ORDINARY / "gbk.bif")
    assert user.items("variable") == [("天气",)]
    expect(page.locator("#cautions")).to_contain_text("GB18030")
    user.button("Choose encoding…")
    page.get_by_role("button", name="Windows-1251").click()
    assert user.items("variable") == [("天气".encode("gbk").decode("cp1251"),)]


def test_a_document_too_large_to_store_is_not_blamed_on_blocked_storage(page, tmp_path):
    user = User(page)
    page.evaluate(SMALL_VALUE_LIMIT)
    file = {"format": "sepset", "version": 1, "padding": "x" * 2_100_000}
    (large := tmp_path / "large.json").write_text(json.dumps(file))
    user.open(large)
    expect(page.locator("#kept")).to_contain_text("Not saved: too large to store")


@pytest.mark.slow
def test_awkward_names_stay_text_in_the_views_and_in_every_export(page, context, tmp_path):
    user, file = User(page), awkward_file()
    page.on("dialog", lambda dialog: pytest.fail("A name was run."))
    drop(user, "awkward.sepset.json", json.dumps(file).encode())
    assert page.title().startswith(file["name"])
    user.tab("Factor graph")
    user.button("Run", page.locator("#transport"))
    assert set(map(shown, NAMES)) <= set(user.texts("NAME"))
    for name in NAMES:
        user.click(("variable", name))
        expect(user.outline).to_contain_text(name)
        for tab in user.dock.get_by_role("tab").all():
            tab.click()
            user.wait()
            assert not page.locator("img[src=x]").count()

    paths = {label: export(user, label, tmp_path) for label in EXPORTS if label != "Editor copy"}
    text = {k: path.read_text("utf-8-sig") for k, path in paths.items() if k != "PNG"}
    svg = ElementTree.fromstring(text["SVG"])
    assert set(map(shown, NAMES)) <= {"".join(e.itertext()) for e in svg.findall("{*}text")}
    assert {e.tag.split("}")[1] for e in svg} <= {"title", "rect", "line", "polygon", "text"}
    size = struct.unpack(">II", paths["PNG"].read_bytes()[16:24])
    assert size == pytest.approx([3 * float(svg.get(side)) for side in ("width", "height")], abs=3)
    assert r"{\$$\backslash$input\$}" in text["TikZ"]
    assert r"\input$" not in text["TikZ"]
    for label in ("Beliefs", "Message log"):
        cells = [cell for row in csv.reader(io.StringIO(text[label])) for cell in row]
        assert "'=1+1" in cells
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    beliefs = [float(row["probability"]) for row in csv.DictReader(io.StringIO(text["Beliefs"]))]
    assert beliefs == pytest.approx(np.ravel(list(oracle.marginals(file).values())))
    constants = [
        n.value for n in ast.walk(ast.parse(text["Python"])) if isinstance(n, ast.Constant)
    ]
    assert set(NAMES) <= set(constants)
    assert not ElementTree.fromstring(text["XMLBIF"]).findall(".//img")
    for label in ("BIF", "XMLBIF", "Hugin NET", "UAI", "libDAI"):
        assert len(formats.load(paths[label]).variables) == len(NAMES)

    user.tab(NAMES[0])
    user.button("Step", page.locator("#transport"))
    handout = export(user, "Editor copy", tmp_path)
    user.button("Step", page.locator("#transport"))
    copy = open_page(context, handout)
    expect(copy.locator("#tabs [aria-selected=true]")).to_have_text(NAMES[0])
    expect(copy.locator("#transport")).to_contain_text("Message 1")
    assert copy.title().startswith(file["name"])
    assert not copy.locator("img[src=x]").count()
    assert list(formats.load_document(handout).model.sizes) == list(NAMES)
