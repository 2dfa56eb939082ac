"""The built editor starts from disk, offline."""

from playwright.sync_api import expect

from tests.e2e.browser import offline_context, wait_until_ready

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
