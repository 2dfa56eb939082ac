"""The built editor starts from disk, offline."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import ROOT, offline_context, open_page, wait_until_idle, wait_until_ready
from tests.pages import with_document

FONTS_IN_USE = """async () => {
  const families = ["Inter", "STIX Two Math", "lucide"];
  const load = (name) => document.fonts.load(`1em "${name}"`, "aāα");
  const faces = await Promise.all(families.map(load));
  return faces.map((loaded) => loaded.length);
}"""


def test_it_starts_offline_with_a_plot_its_fonts_and_its_licences(page):
    expect(page.locator("#plot-canvas canvas").first).to_be_visible()
    assert page.evaluate(FONTS_IN_USE) == [3, 1, 1]
    assert "Mozilla Public License" in page.evaluate("licences.content.textContent")


def test_the_shell_shows_progress_before_any_archive_has_arrived(browser, built_file, tmp_path):
    shell = tmp_path / "shell.html"
    shell.write_bytes(built_file.read_bytes().partition(b'<template id="licences">')[0])
    with offline_context(browser) as context:
        page = context.new_page()
        page.goto(shell.as_uri())
        expect(page.locator("#boot-progress")).to_be_visible()
        expect(page.locator("#boot-status")).not_to_be_empty()


@pytest.mark.slow
def test_it_starts_on_an_https_host_and_may_not_ask_even_that_for_anything(browser, built_file):
    """Playwright plays a static host, so nothing leaves the browser."""
    asked = []

    def serve(route):
        asked.append(route.request.url)
        route.fulfill(path=built_file)

    with offline_context(browser, problems=[]) as context:
        context.route("https://localhost/**", serve)
        page = context.new_page()
        page.goto("https://localhost/")
        wait_until_ready(page)
        assert page.evaluate("fetch('/leak').then(() => 'sent', () => 'refused')") == "refused"
    assert asked == ["https://localhost/"]


def test_an_embedded_file_opens_and_an_edit_outlives_the_worker(context, built_file, tmp_path):
    case = ROOT / "tests/cases/hamming.sepset.json"
    handout = tmp_path / "handout.html"
    text = with_document(built_file.read_text("utf-8"), case.name, case.read_bytes())
    handout.write_text(text, "utf-8")
    page = open_page(context, handout)
    name = page.get_by_role("textbox", name="Document name")
    expect(name).to_have_value("hamming")
    name.fill("my code")
    name.press("Enter")
    wait_until_idle(page)

    with page.expect_worker():
        page.workers[0].evaluate("setTimeout(() => reportError(new Error('worn out')))")
    wait_until_idle(page)
    expect(name).to_have_value("my code")
    expect(page.locator("#sidebar")).to_contain_text("b7")
    expect(page.locator("#plot-canvas > *")).to_have_count(1)
