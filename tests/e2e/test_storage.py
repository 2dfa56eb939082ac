"""Work survives reloads, closed tabs, other tabs, bad storage and a dead worker."""

import json
import webbrowser
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from sepset.examples import EXAMPLES
from sepset.formats import native
from sepset_editor.page import open_editor
from tests.e2e.browser import START_TIMEOUT_MS, open_page, wait_until_ready
from tests.e2e.driver import User
from tests.oracle import CASES, case
from tests.pages import with_document

pytestmark = pytest.mark.slow

CHAIN = CASES / "chain.sepset.json"
LAYOUT_1 = Path(__file__).with_name("autosave-layout-1.json")

FILL_STORAGE = """(stored) => new Promise((done) => {
  Object.assign(localStorage, stored.localStorage);
  const request = indexedDB.open("sepset:documents");
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore("texts");
    for (const [key, text] of Object.entries(stored.texts)) store.put(text, key);
  };
  request.onsuccess = () => done(request.result.close());
})"""

# Stands in for a busy machine.
SLOW_LOCKS = """if (isSecureContext) {
  const request = navigator.locks.request.bind(navigator.locks);
  const later = () => new Promise((done) => setTimeout(done, 600));
  navigator.locks.request = (...rest) => later().then(() => request(...rest));
}"""

BLOCKED_STORAGE = """for (const name of ["localStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""

# Stands in for a document that Python can't survive.
FRAGILE_WORKER = """const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (data, ...rest) {
  this.poisoned ||= /"reopen".*Poison/.test(data.message);
  if (!this.poisoned || data.supply) post.call(this, data, ...rest);
  else if (data.shown) this.dispatchEvent(new ErrorEvent("error", { message: "Out of memory" }));
};"""

# Stands in for a Python that is deep in other work: the worker gets no more messages.
BLOCK_PYTHON = """(() => {
  const post = Worker.prototype.postMessage;
  let blocked;
  Worker.prototype.postMessage = function (data, ...rest) {
    if (!blocked && data.message?.includes(WORD)) {
      blocked = this;
      const activity = JSON.stringify({ words: "Blocked", cancellable: true, if_cancelled: [] });
      window.showBlock = () => (this.terminate(), this.onmessage({ data: { activity } }));
    }
    if (this !== blocked || !data.message) post.call(this, data, ...rest);
  };
})()"""


def block_python(user):
    user.wait()
    user.page.evaluate(BLOCK_PYTHON.replace("WORD", "''"))
    user.page.keyboard.press("ArrowUp")
    user.page.evaluate("showBlock()")


def rename(user, name):
    user.page.get_by_label("Document name").fill(name)
    user.press("Enter")


def expect_name(user, name):
    expect(user.page).to_have_title(f"{name} – Sepset", timeout=START_TIMEOUT_MS)
    user.wait()
    expect(user.page.get_by_label("Document name")).to_have_value(name)


def downloaded(user, act):
    with user.page.expect_download() as download:
        act()
    return Path(download.value.path()).read_text("utf-8")


def saved(user):
    return json.loads(downloaded(user, lambda: user.press("ControlOrMeta+s")))


def recents(user):
    """All but the first visit's, which `open_page` leaves at once."""
    user.menu("File", "Recent documents…")
    names = user.page.locator(".recents strong").all_text_contents()
    return sorted(name for name in names if name != "Start here")


def reopen(user, name):
    user.page.locator(".recents strong").get_by_text(name, exact=True).click()
    expect_name(user, name)


def test_a_burst_of_edits_survives_a_reload_and_a_last_one_survives_closing(context, built_file):
    user = User(open_page(context, built_file))
    user.open(CHAIN)
    user.click(user.spot(0.5, 0.1))
    for _ in range(50):
        user.page.keyboard.press("v")
    user.reload()
    file = saved(user)
    assert len(file["variables"]) == len(case("chain")["variables"]) + 50
    assert [f["values"] for f in file["factors"]] == [f["values"] for f in case("chain")["factors"]]

    user.page.get_by_label("Document name").fill("Last words")
    user.page.keyboard.press("Enter")
    user.page.wait_for_selector("[data-value='Last words']")
    user.page.close()
    user = User(open_page(context, built_file))
    expect_name(user, "Last words")

    for _ in range(2):
        user.open(CHAIN)
        user.menu("File", "New")
    assert recents(user) == ["Five clusters", "Last words", "chain"]
    user.button("Remove chain")
    reopen(user, "Last words")
    assert len(saved(user)["variables"]) == len(file["variables"])
    assert recents(user) == ["Five clusters", "Last words"]


def duplicate(user):
    """A second tab with the same history entry, as the browser's Duplicate makes."""
    entry = json.dumps(user.page.evaluate("history.state"))
    page = user.page.context.new_page()
    page.add_init_script(f"history.state ?? history.replaceState({entry}, '')")
    page.goto(user.page.url, wait_until="commit")
    wait_until_ready(page)
    return User(page)


def test_a_duplicated_tab_never_overwrites_the_original(context, built_file):
    context.add_init_script(SLOW_LOCKS)
    first = User(open_page(context, built_file))
    rename(first, "Shared")
    second = duplicate(first)
    expect_name(second, "Shared")
    rename(first, "First")
    rename(second, "Second")
    for user, name in ((first, "First"), (second, "Second")):
        user.reload()
        expect_name(user, name)
    rename(first, "First again")
    assert recents(first) == ["First again", "Second"]


def test_a_second_tab_keeps_its_document_from_removal_and_its_steps_in_a_copy(user):
    rename(user, "Shared")
    second = duplicate(user)
    user.menu("File", "New")
    assert recents(user) == ["Shared"]
    user.button("Remove Shared")
    user.press("Escape")
    expect(user.page.locator("#notice")).to_contain_text("open in another tab")

    second.button("Step")
    expect(second.page.locator("#notice")).to_contain_text("in a copy, “Shared (copy)”")
    assert recents(second) == ["Shared", "Shared (copy)"]
    user.page.evaluate("localStorage.clear()")
    user.page.wait_for_function("JSON.stringify(localStorage).includes('Shared (copy)')")
    second.reload()
    expect_name(second, "Shared (copy)")
    expect(second.page.locator("#run-status")).to_contain_text("Message 1")


def test_without_locks_a_reload_makes_no_copy_and_a_second_tab_does(context, built_file):
    context.add_init_script("delete Navigator.prototype.locks")
    first = User(open_page(context, built_file))
    first.reload()
    rename(first, "Plain")
    second = duplicate(first)
    second.button("Step")
    assert recents(second) == ["Plain", "Plain (copy)"]


def test_text_in_mid_typing_and_undo_survive_a_reload(user):
    page = user.page
    page.evaluate("void (navigator.storage.persist = async () => (window.asked = true))")
    user.open(CHAIN)
    assert not page.evaluate("window.asked")
    page.get_by_label("Document name").fill("Given up")
    user.press("Escape")
    page.get_by_role("textbox", name="Notes").fill("")
    user.type("Half a\n\nsent")
    assert page.evaluate("window.asked")
    user.reload()
    expect(page.get_by_role("textbox", name="Notes")).to_have_value("Half a\n\nsent")
    expect_name(user, "chain")

    user.click(("factor", "fd"))
    user.inspector.get_by_role("gridcell").nth(1).click()
    user.press("7", "Tab", *"0.25")
    user.reload()
    assert saved(user)["factors"][-1]["values"] == [0.8, 7, 0.25, 0.7]
    user.press(*["ControlOrMeta+z"] * 3)
    file = saved(user)
    assert file["factors"][-1]["values"] == case("chain")["factors"][-1]["values"]
    assert file.get("notes") == case("chain").get("notes")

    user.button("Type the factorisation")
    page.get_by_role("textbox", name="Factorisation").fill("p(A) p(B|")
    user.press("Enter")
    user.reload()
    expect(page.get_by_role("textbox", name="Factorisation")).to_have_value("p(A) p(B|")


def test_text_typed_while_python_is_blocked_survives_cancel_and_a_reload(user):
    page, status = user.page, user.page.locator("#kept")
    user.open(CHAIN)
    rename(user, "Mine")
    user.button("Step")
    user.click(("factor", "fd"))
    user.inspector.get_by_role("gridcell").nth(1).click()
    block_python(user)
    for key in ("7", "Tab", "8"):
        page.keyboard.press(key)
    expect(status).to_be_hidden()
    page.locator("#waiting").get_by_role("button", name="Cancel").click()
    cells = user.inspector.get_by_role("gridcell")
    expect(cells).to_have_text(["0.8", "7", "8", "0.7"], timeout=START_TIMEOUT_MS)
    user.wait()
    expect(status).to_be_visible()
    expect(page.locator("#run-status")).to_contain_text("Message 1")

    cells.nth(1).click()
    block_python(user)
    for key in ("5", "Tab", "6"):
        page.keyboard.press(key)
    page.get_by_label("Document name").fill("Half")
    page.reload(wait_until="commit")
    wait_until_ready(page)
    expect_name(user, "Half")
    assert saved(user)["factors"][-1]["values"] == [0.8, 5, 6, 0.7]
    user.press(*["ControlOrMeta+z"] * 6)
    expect_name(user, "chain")


def test_reloads_before_a_document_has_opened_set_nothing_aside(user):
    page = user.page
    rename(user, "Slow")
    stall = BLOCK_PYTHON.replace("WORD", "'reopen'")
    # The window's name counts the loads, as it is never written late, and storage may be.
    page.add_init_script(f"if ((window.name += '.').length < 3) {stall}")
    attempted = "Object.values(localStorage).some((card) => card.includes('\"attempts\":1'))"
    for _ in range(2):
        page.reload(wait_until="commit")
        page.wait_for_function(f"window.showBlock && {attempted}", timeout=START_TIMEOUT_MS)
    page.reload(wait_until="commit")
    wait_until_ready(page)
    assert page.title() == "Slow – Sepset"


def test_two_starts_in_quick_succession_each_show_their_own_file(
    context, built_file, tmp_path, monkeypatch
):
    addresses = []
    monkeypatch.setattr(webbrowser, "open", addresses.append)
    monkeypatch.setattr("sepset_editor.page.cache_folder", lambda: tmp_path)
    files = [None, CHAIN, CASES / "hamming.sepset.json"]
    (shared,) = {open_editor(file) for file in files}
    for address, file in zip(addresses, files, strict=True):
        page = context.new_page()
        page.goto(address, wait_until="commit")
        page.wait_for_selector("[data-archive]", state="attached", timeout=START_TIMEOUT_MS)
        assert page.url.startswith(shared.as_uri())
        document = json.loads(page.text_content("#embedded-document"))
        assert (document and document["name"]) == (file and file.name)
        page.close()


def test_debugger_work_in_an_editor_copy_outlives_opening_it_again(context, built_file, tmp_path):
    handout = tmp_path / "handout.html"
    html = with_document(built_file.read_text("utf-8"), CHAIN.name, CHAIN.read_bytes())
    handout.write_text(html, "utf-8")
    user = User(open_page(context, handout))
    user.click(("factor", "fd"))
    user.press("b")
    user.menu("Build", "Triangulate step by step")
    user.press("ArrowRight")
    user.page.close()

    user = User(open_page(context, handout))
    expect(user.page.locator("#cautions")).to_contain_text("Your edited “chain” is kept too")
    assert recents(user) == ["chain", "chain"]
    user.page.locator(".recents").get_by_text("Edited").click()
    expect(user.page.locator("#transport")).to_contain_text("1 of 3 eliminated")
    assert saved(user)["view"]["breakpoints"] == [{"tab": None, "item": ["factor", "fd", ""]}]


def test_reloads_during_a_long_rerun_set_nothing_aside(page, tmp_path):
    endless = {"run": {"schedule": "flooding", "tolerance": 0, "max_sweeps": 10**9}, "step": 10**12}
    path = tmp_path / "endless.sepset.json"
    document = replace(EXAMPLES["frustrated-grid"].build(), extras={"view": endless})
    path.write_text(native.dumps(document), "utf-8")
    page.locator("input[type=file]").set_input_files(path)
    for _ in range(3):
        expect(page.locator("#transport")).to_contain_text("Rerunning", timeout=START_TIMEOUT_MS)
        page.reload(wait_until="commit")
        wait_until_ready(page)
    expect(page).to_have_title("Frustrated grid – Sepset")
    expect(page.locator("#cautions")).to_have_count(0)


def test_what_layout_1_stored_opens_whole(context, built_file, tmp_path):
    """The first release wrote these: one document only debugged, and one with a journal pending."""
    blank = tmp_path / "blank.html"
    blank.write_text("<script>URL.createObjectURL(new Blob())</script>")
    page = context.new_page()
    page.goto(blank.as_uri())
    page.evaluate(FILL_STORAGE, json.loads(LAYOUT_1.read_text("utf-8")))
    user = User(open_page(context, built_file))
    expect_name(user, "Thesis")
    file = saved(user)
    assert (file["notes"], file["view"]) == ("Größe ≥ 2\n\nsecond paragraph", {"step": 1})
    assert [f["values"] for f in file["factors"]] == [f["values"] for f in case("chain")["factors"]]
    rename(user, "Thesis 2")
    user.reload()
    user.press("ControlOrMeta+z")
    assert saved(user) == file

    assert recents(user) == ["Five clusters", "Thesis"]
    expect(user.page.locator(".recents").get_by_text("Edited")).to_have_count(2)
    assert json.loads(downloaded(user, lambda: user.button("Download Thesis")))["name"] == "Thesis"
    reopen(user, "Five clusters")
    assert saved(user)["view"] == {
        "tab": "legal",
        "script": [{"at": 2, "pairs": [["5", "3"]]}],
        "step": 3,
        "breakpoints": [{"tab": "legal", "item": ["edge", "1", "2"]}],
    }


def test_with_storage_blocked_nothing_is_lost_to_new_or_to_a_restart(context, built_file):
    context.add_init_script(BLOCKED_STORAGE)
    user = User(open_page(context, built_file))
    rename(user, "Unsaved")
    before = saved(user)
    user.menu("File", "New")
    assert recents(user) == ["Unsaved"]
    reopen(user, "Unsaved")
    user.page.evaluate("""() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function () {
        Worker.prototype.postMessage = post;
        setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "Out of memory" })));
      };
    }""")
    user.page.get_by_role("button", name="Zoom in").click()
    expect(user.page.locator("#notice")).to_contain_text("started again", timeout=START_TIMEOUT_MS)
    expect(user.page.locator("#kept")).to_contain_text("storage is blocked")
    assert json.loads(downloaded(user, lambda: user.button("Download"))) == before


def test_full_storage_is_shown_and_what_cannot_be_opened_is_set_aside(context, built_file):
    context.add_init_script(FRAGILE_WORKER)
    user = User(open_page(context, built_file))
    user.menu("File", "New")
    user.page.evaluate("""() => {
      for (let size = 1 << 22, n = 0; size; n++) {
        try { localStorage.setItem(`filler ${n}`, "x".repeat(size)); } catch { size >>= 1; }
      }
    }""")
    user.open(CHAIN)
    expect(user.page.locator("#kept")).to_contain_text("storage is full")
    user.page.evaluate("""() => {
      for (const key in { ...localStorage }) if (/^filler/.test(key)) delete localStorage[key];
      localStorage["sepset:document:torn"] = '{"layout": 1, "na';
      localStorage["sepset:document:newer"] = '{"layout": 99, "name": "Future"}';
    }""")
    rename(user, "Poison")
    expect(user.page.locator("#kept")).to_have_text("Autosaved")

    user.reload()
    expect(user.page.locator("#cautions")).to_contain_text("“Poison” is set aside")
    assert recents(user) == ["Five clusters", "Future", "Poison", "Untitled"]
    expect(user.page.get_by_text("Set aside", exact=True)).to_have_count(3)
    poison = json.loads(downloaded(user, lambda: user.button("Download Poison")))
    assert len(poison["variables"]) == len(case("chain")["variables"])
    assert "Future" in downloaded(user, lambda: user.button("Download Future"))
    user.page.locator(".recents strong").get_by_text("Future").click()
    expect(user.page.locator("#cautions")).to_contain_text("Another version")
    assert json.loads(user.page.evaluate("localStorage['sepset:document:newer']"))["layout"] == 99
