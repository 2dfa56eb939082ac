"""First and later visits: the snapshot that the browser keeps, and the first picture."""

import json
import math

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import ROOT, offline_context, open_page, wait_until_idle, wait_until_ready
from tests.e2e.driver import User
from tests.e2e.test_files import export
from tests.e2e.warm import STORE, take_snapshot, wait_until_stored
from tests.pages import with_document

pytestmark = pytest.mark.slow

KEYS = f"""async () => {{
  const request = (await ({STORE})("readonly")).getAllKeys();
  await new Promise((resolve) => (request.onsuccess = resolve));
  return request.result;
}}"""
OF_ANOTHER_BUILD = f"async () => (await ({STORE})('readwrite')).put({{}}, 'some other build')"
FULL_UNTIL_THE_SNAPSHOT_GOES = """() => {
  const { put, clear } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
  IDBObjectStore.prototype.clear = function () {
    IDBObjectStore.prototype.put = put;
    return clear.call(this);
  };
}"""


def rename(page, name):
    field = page.get_by_role("textbox", name="Document name")
    field.fill(name)
    field.press("Enter")
    expect(page).to_have_title(f"{name} – Sepset")
    wait_until_idle(page)


def test_a_later_visit_and_a_new_worker_start_from_the_snapshot_which_yields_to_documents(page):
    root = page.locator("html")
    expect(root).to_have_attribute("data-start", "warm")
    rename(page, "Kept")

    root.evaluate("root => delete root.dataset.start")
    page.workers[0].evaluate("setTimeout(() => reportError(new Error('worn out')))")
    expect(root).to_have_attribute("data-start", "warm")
    wait_until_idle(page)
    expect(page.get_by_role("textbox", name="Document name")).to_have_value("Kept")

    # Reading a file imports modules, and laying it out a shared library, that the snapshot lacks.
    page.evaluate(FULL_UNTIL_THE_SNAPSHOT_GOES)
    page.set_input_files("input[type=file]", ROOT / "tests/cases/hamming.sepset.json")
    expect(page.locator("#sidebar")).to_contain_text("b7")
    page.wait_for_function("Object.values(localStorage).every((c) => !c.includes('\"revision\"'))")
    assert page.evaluate(KEYS) == []


def test_two_tabs_from_one_snapshot_draw_different_random_numbers(context, built_file, tmp_path):
    loaded = b"return python.globals.get("
    exposed = tmp_path / "exposed.html"
    exposed.write_bytes(built_file.read_bytes().replace(loaded, b"self.python = python;" + loaded))
    draws = set()
    for page in [open_page(context, exposed, example=None) for _ in range(2)]:
        expect(page.locator("html")).to_have_attribute("data-start", "warm")
        draws.add(page.workers[0].evaluate("python.runPython('import random; random.random()')"))
    assert len(draws) == 2


def test_a_damaged_snapshot_gives_a_cold_start_and_a_new_one_with_nothing_of_the_document(
    browser, snapshot, built_file, tmp_path
):
    damaged = bytearray(snapshot.memory.read_bytes())
    damaged[len(damaged) // 2] ^= 0x80
    (tmp_path / "damaged").write_bytes(damaged)
    handout = tmp_path / "handout.html"
    secret = b'{"not even a model": "Private words"}'
    handout.write_text(
        with_document(built_file.read_text("utf-8"), "Private.json", secret), "utf-8"
    )
    with offline_context(browser) as context:
        snapshot.give_to(context, tmp_path / "damaged")
        context.add_init_script(f"if (location.protocol === 'file:') ({OF_ANOTHER_BUILD})()")
        page = open_page(context, handout)
        expect(page.locator("html")).to_have_attribute("data-start", "cold")
        rename(page, "Private work")
        take_snapshot(page, tmp_path / "new", other_than=json.loads(snapshot.facts)["checksum"])
        assert page.evaluate(KEYS) == [json.loads(snapshot.facts)["key"]]
    memory = (tmp_path / "new").read_bytes()
    assert b"Document name" in memory
    assert not [word for word in (b"Private.json", b"Private wor") if word in memory]


# Notes the picture as it comes, and where the canvas is at the moment that it goes.
WATCH = """new MutationObserver(() => {
  const picture = document.getElementById("first-picture");
  const box = (element) => element.getBoundingClientRect().toJSON();
  if (picture) window.seen ??= {
    words: picture.textContent,
    ink: getComputedStyle(picture.querySelector("text")).fill,
    nodes: [...picture.querySelectorAll("rect")].map(box),
  };
  else if (window.seen) seen.canvas ??= box(document.getElementById("plot-canvas"));
}).observe(document, { subtree: true, childList: true })"""


def picture_shown(page):
    """What the picture showed. Every node must have taken over where the picture had it."""
    wait_until_ready(page)
    expect(page.locator("#first-picture")).to_have_count(0)
    seen, user = page.evaluate("window.seen"), User(page)
    surface, canvas = page.locator("#surface").bounding_box(), seen["canvas"]
    pictured = [(n["x"] + n["width"] / 2, n["y"] + n["height"] / 2) for n in seen["nodes"]]
    nodes = user.marks("PILL", "ROUND", "SQUARE")
    assert nodes
    for mark in nodes:
        start = [
            canvas[axis] + (mark[axis] - surface[axis]) * canvas["width"] / surface["width"]
            for axis in "xy"
        ]
        assert min(math.dist(start, node) for node in pictured) < 2
    return seen


def test_the_picture_is_of_the_document_that_opens_or_there_is_none(context, built_file, tmp_path):
    context.add_init_script(WATCH)
    page = open_page(context, built_file, example=None)
    opening = picture_shown(page)

    user = User(page)
    user.open(ROOT / "tests/cases/hamming.sepset.json")
    wait_until_stored(page, "pictures", "value.svg.includes('>7<')")
    user.press("d")
    page.reload()
    kept = picture_shown(page)
    assert "b7" in kept["words"]
    assert "b7" not in opening["words"]
    assert kept["ink"] != opening["ink"]

    assert (
        picture_shown(open_page(context, export(user, "Editor copy", tmp_path)))["words"]
        == kept["words"]
    )

    # An edit whose picture was never stored leaves the last one out of date.
    page.evaluate("IDBObjectStore.prototype.put = () => { throw new Error('refused') }; 0")
    user.click(("variable", "b7"))
    user.press("Delete")
    user.reload()
    assert page.evaluate("window.seen") is None
