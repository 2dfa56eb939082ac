"""Work survives reloads, closed tabs, other tabs, bad storage and a dead worker."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.e2e.browser import START_TIMEOUT_MS, open_page, wait_until_ready
from tests.e2e.driver import User
from tests.oracle import CASES, case

CHAIN = CASES / "chain.sepset.json"

BLOCKED_STORAGE = """for (const name of ["localStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""

# Stands in for a document that Python can't survive.
FRAGILE_WORKER = """const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (data, ...rest) {
  this.poisoned ||= /"reopen".*Poison/.test(data.message);
  if (!this.poisoned || data.archive) post.call(this, data, ...rest);
  else if (data.shown) this.dispatchEvent(new ErrorEvent("error", { message: "Out of memory" }));
};"""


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
    user.menu("File", "Recent documents…")
    return sorted(user.page.locator(".recents strong").all_text_contents())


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


def test_a_duplicated_tab_never_overwrites_the_original(context, built_file):
    first = User(open_page(context, built_file))
    rename(first, "Shared")
    entry = json.dumps(first.page.evaluate("history.state"))
    duplicate = context.new_page()
    duplicate.add_init_script(f"history.state ?? history.replaceState({entry}, '')")
    duplicate.goto(built_file.as_uri(), wait_until="commit")
    wait_until_ready(duplicate)
    second = User(duplicate)
    expect_name(second, "Shared")
    rename(first, "First")
    rename(second, "Second")
    for user, name in ((first, "First"), (second, "Second")):
        user.reload()
        expect_name(user, name)
    assert recents(second) == ["First", "Second"]
    second.button("Remove First")
    second.press("Escape")
    expect(second.page.locator("#notice")).to_contain_text("open in another tab")
    assert recents(second) == ["First", "Second"]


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
      localStorage["sepset:document:newer"] = '{"layout": 2, "name": "Future"}';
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
    assert json.loads(user.page.evaluate("localStorage['sepset:document:newer']"))["layout"] == 2
