"""A teacher makes a link and a figure, and a reader with work of their own follows them."""

import pytest

from tests.e2e.browser import offline_context, wait_until_ready
from tests.e2e.driver import User
from tests.e2e.servers import file_server
from tests.e2e.warm import wait_until_stored
from tests.oracle import CASES

pytestmark = pytest.mark.slow

STORED = "Object.fromEntries(Object.entries(localStorage))"
NO_ICON = '<link rel="icon" href="data:,">'
WATCH_FOR_A_PICTURE = """new MutationObserver(() => {
  window.hadPicture ||= Boolean(document.getElementById("first-picture"));
}).observe(document, { childList: true, subtree: true })"""


@pytest.fixture
def site(tmp_path, built_file):
    (tmp_path / "sepset.html").write_bytes(built_file.read_bytes())
    (tmp_path / "porter.html").write_text(f'{NO_ICON}<input type="file">')
    with file_server(tmp_path) as port:
        yield f"http://127.0.0.1:{port}"


def copied(user, what):
    user.menu("File", "Share a link…")
    user.button(what)
    user.press("Escape")
    return user.page.evaluate("navigator.clipboard.readText()")


def test_links_and_figures_leave_the_readers_work_alone(browser, snapshot, site, tmp_path):
    requests = []
    with offline_context(browser, requests, offline=False) as context:
        snapshot.give_to(context, porter=f"{site}/porter.html")
        context.add_init_script(WATCH_FOR_A_PICTURE)
        page = context.new_page()
        page.goto(f"{site}/sepset.html?token=secret", wait_until="commit")
        wait_until_ready(page)
        assert page.evaluate("hadPicture")
        user, name = User(page), page.get_by_label("Document name")
        user.open(CASES / "five-clusters.sepset.json")
        user.tab("legal")
        user.button("Step")
        user.button("Step")
        link, html = copied(user, "Copy link"), copied(user, "Copy HTML to embed")
        assert link.startswith(f"{site}/sepset.html#open=")
        shared = name.input_value()
        name.fill("My own work")

        # The fragment changes in the open page, with the name still being typed.
        fragment = link.partition("#")[2]
        page.evaluate("fragment => location.hash = fragment", fragment[:-40])
        assert "cut short" in page.locator("#link-trouble").inner_text()
        page.evaluate("fragment => location.hash = fragment", fragment)
        page.wait_for_function("name => document.title.startsWith(name)", arg=shared)
        name.fill("Edited from the link")
        user.press("Enter")
        user.reload()
        assert name.input_value() == "Edited from the link"
        page.go_back(wait_until="commit")
        page.wait_for_function("document.title.startsWith('My own work')")

        (tmp_path / "notes.html").write_text(f"{NO_ICON}<p>Notes</p>{html}")
        wait_until_stored(page, "pictures", "value?.svg")
        page.goto(f"{site}/notes.html")
        before, figure = page.evaluate(STORED), page.frame_locator("iframe")
        figure.locator("#transport").get_by_text("Message 2").wait_for()
        figure.get_by_role("button", name="Step", exact=True).click()
        figure.locator("#transport").get_by_text("Message 3").wait_for()
        assert not any(figure.locator(part).is_visible() for part in ("#top", "#panel", "#tabs"))
        assert page.evaluate(STORED) == before
        # A phone opens the notes over the canvas, but a figure has only the canvas.
        page.set_viewport_size({"width": 390, "height": 844})
        figure.locator("html").evaluate("root => root.dataset.sheet = 'notes'")
        assert figure.locator("#guide").evaluate("e => getComputedStyle(e).display") == "none"

        with context.expect_page() as opened:
            figure.get_by_role("button", name="Open in the editor").click()
        assert not page.frames[1].evaluate("hadPicture")
        # A new tab would escape the watch for a picture, so its address is followed here.
        address = opened.value.url
        opened.value.close()
        page.set_viewport_size({"width": 1440, "height": 900})
        page.goto(address, wait_until="commit")
        page.locator("#transport").get_by_text("Message 3").wait_for()
        assert not page.evaluate("hadPicture")
        user.menu("File", "Recent documents…")
        recents = page.locator(".recents strong").all_inner_texts()
        assert {"My own work", "Edited from the link", shared} <= set(recents)
    assert all(request.startswith(f"request for {site}/") for request in requests)
