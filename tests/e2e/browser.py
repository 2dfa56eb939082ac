"""Opening the built editor in a browser, for tests, benchmarks and screenshots.

with chromium() as browser, editor_page(browser) as page:
    page.screenshot(path="editor.png")
"""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from sepset_editor.page import build_page

ROOT = Path(__file__).resolve().parents[2]
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
START_TIMEOUT_MS = 90_000
_LEAVE_THE_FIRST_EXAMPLE = """(key) => {
  if (document.querySelector(".document-name")?.dataset.value !== "Start here") return false;
  const button = document.body.appendChild(document.createElement("button"));
  button.dataset.click = JSON.stringify(["open-example", key]);
  button.click();
  button.remove();
  return true;
}"""


def built_page():
    """dist/sepset.html, rebuilt if it is stale."""
    return build_page(ROOT / "dist" / "sepset.html")


def installed_chromium():
    """`SEPSET_BROWSER`, or a Chromium on the PATH. None stands for Playwright's own."""
    found = filter(None, map(shutil.which, BROWSER_NAMES))
    return os.environ.get("SEPSET_BROWSER") or next(found, None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_chromium())
        yield browser
        browser.close()


@contextmanager
def offline_context(browser, problems=None, **options):
    """A fresh profile with the network off, which fails on any request or console error.

    Given a list of `problems`, it collects them there instead. `options` go to `new_context`.
    """
    found = [] if problems is None else problems

    def on_request(request):
        is_the_page = request.is_navigation_request() and request.url.startswith("file:")
        if not is_the_page and not request.url.startswith(("blob:", "data:")):
            found.append(f"request for {request.url}")

    defaults = {
        "viewport": {"width": 1440, "height": 900},
        "permissions": ["clipboard-read", "clipboard-write"],
        "offline": True,
    }
    with browser.new_context(**defaults | options) as context:
        context.set_default_timeout(START_TIMEOUT_MS)
        context.on("request", on_request)
        context.on("console", lambda line: line.type == "error" and found.append(line.text))
        context.on("weberror", lambda event: found.append(event.error.stack or str(event.error)))
        try:
            yield context
        finally:
            assert problems is not None or not found, "\n".join(found)


@contextmanager
def editor_page(browser, file=None, example="five-clusters", **options):
    """The editor, ready, in an `offline_context`."""
    with offline_context(browser, **options) as context:
        yield open_page(context, file or built_page(), example)


def open_page(context, file, example="five-clusters"):
    """A first visit goes on to this example, which has more to test on than its own."""
    page = context.new_page()
    page.goto(file.as_uri(), wait_until="commit")
    wait_until_ready(page)
    if example and page.evaluate(_LEAVE_THE_FIRST_EXAMPLE, example):
        wait_until_idle(page)
    return page


def wait_until_ready(page):
    """Wait for the editor to start, as it must again after a reload."""
    started = "html[data-state=ready], html[data-state=failed]"
    state = page.wait_for_selector(started, state="attached", timeout=START_TIMEOUT_MS)
    assert state.get_attribute("data-state") == "ready", page.text_content("#boot-status")


def wait_until_idle(page):
    """Wait until Python has answered every message and has no background work."""
    idle = "!document.documentElement.hasAttribute('data-busy')"
    page.wait_for_function(idle, timeout=START_TIMEOUT_MS)
