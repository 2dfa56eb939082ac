"""The bridge between the page and Python, tried on the small app in counter/."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import ROOT, START_TIMEOUT_MS, offline_context, open_page, wait_until_idle

pytestmark = pytest.mark.slow

COUNTER = ROOT / "tests/e2e/counter"


def build_with(app_source, folder):
    """Build a copy of the checkout that has another app."""
    for part in ("engine", "editor", "static", "docs"):
        shutil.copytree(ROOT / part, folder / part)
    for file in ("build.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, folder)
    shutil.copy(COUNTER / "index.html", folder / "static")
    shutil.copy(COUNTER / "main.js", folder / "static/app")
    (folder / "editor/sepset_editor/app.py").write_text(app_source)
    subprocess.run([sys.executable, folder / "build.py", "--no-open"], check=True)
    return folder / "dist/sepset.html"


@pytest.fixture(scope="module")
def counter_file(tmp_path_factory):
    return build_with((COUNTER / "app.py").read_text(), tmp_path_factory.mktemp("counter"))


@pytest.fixture
def problems():
    return []


@pytest.fixture
def context(browser, problems):
    with offline_context(browser, problems) as context:
        yield context


@pytest.fixture
def page(context, counter_file):
    return open_page(context, counter_file)


def send(page, *messages):
    page.evaluate("messages => messages.forEach(message => editor.send(...message))", messages)


def log(page):
    wait_until_idle(page)
    return page.text_content("#log").split()


def test_a_burst_arrives_whole_and_in_order_and_comes_back_as_columns(page, problems):
    send(page, *(["say", number] for number in range(300)), ["echo", "φ</b>", {"a": [None, 1.5]}])
    words = ["early", *map(str, range(300))]
    assert log(page) == words
    assert page.evaluate("effects") == [["echo", "φ</b>", {"a": [None, 1.5]}]]
    assert page.evaluate(
        """async () => {
          const dots = (await editor.ready).get_model_by_name("dots");
          const x = dots.get_column("x");
          return [x instanceof Float64Array, [...x], dots.get_column("word")];
        }"""
    ) == [True, [number / 2 for number in range(301)], words]

    send(page, ["rule", 4])
    wait_until_idle(page)
    assert page.evaluate("editor.root('dots').center.at(-1).location") == 4
    assert page.evaluate("editor.plotView('dots').el.parentElement.id") == "plot-dots"
    assert not problems


def test_work_is_busy_and_yields_to_messages_but_a_timer_is_not_busy(page, problems):
    send(page, ["toil", 10**12], ["say", "one"])
    expect(page.locator("#log")).to_have_text("early one")
    send(page, ["say", "two"])
    expect(page.locator("#log")).to_have_text("early one two")
    expect(page.locator("html")).to_have_attribute("data-busy", "")

    send(page, ["toil", 50], ["remind", 3600])
    assert log(page) == ["early", "one", "two", "toiled"]
    send(page, ["remind", 0.05])
    expect(page.locator("#log")).to_contain_text("toiled reminded")
    assert not problems


def test_an_exception_is_reported_and_later_messages_are_handled(page, problems):
    send(page, ["fail"], ["say", "after"])
    assert log(page) == ["early", "after"]
    (problem,) = problems
    assert "app.py" in problem and "ValueError: on purpose" in problem


def test_a_restart_ends_a_hang_and_puts_the_apps_own_messages_first(page, problems):
    send(page, ["hang"])
    page.evaluate("editor.restart(), editor.send('say', 'meanwhile')")
    assert log(page) == ["restarted", "meanwhile"]
    assert page.locator("#plot-dots > *").count() == 1
    assert not problems


def test_a_worker_that_runs_out_of_memory_or_crashes_is_replaced(page):
    for death in ("hoard", "crash"):
        send(page, ["say", "doomed"])
        wait_until_idle(page)
        send(page, [death])
        assert log(page) == ["restarted"]
    expect(page.locator("html")).to_have_attribute("data-state", "ready")


def test_a_failure_to_start_is_told_in_words(context, tmp_path):
    page = context.new_page()
    page.goto(build_with("raise RuntimeError('no luck')", tmp_path).as_uri())
    expect(page.locator("#boot-status")).to_have_text(
        "Sepset could not start. RuntimeError: no luck", timeout=START_TIMEOUT_MS
    )


def test_a_file_that_was_cut_short_says_so(context, counter_file, tmp_path):
    half = tmp_path / "half.html"
    half.write_bytes(counter_file.read_bytes()[:12_000_000])
    page = context.new_page()
    page.goto(half.as_uri())
    expect(page.locator("#boot-status")).to_contain_text("incomplete", timeout=START_TIMEOUT_MS)


def test_a_copy_of_a_copy_starts_clean_with_its_own_document(context, page, tmp_path, problems):
    assert page.evaluate("editor.embedded") is None
    for name in ("first", "</script><!-- φ"):
        send(page, ["say", "private"])
        wait_until_idle(page)
        with page.expect_download() as download:
            page.evaluate(
                """name => Object.assign(document.createElement("a"), {
                  href: URL.createObjectURL(editor.copyOfPage(name, "AAEC")), download: "copy.html",
                }).click()""",
                name,
            )
        copy = tmp_path / f"{len(name)}.html"
        download.value.save_as(copy)
        assert b"early private" not in copy.read_bytes()
        page = open_page(context, copy)
        assert page.evaluate("editor.embedded") == {"name": name, "base64": "AAEC"}
        assert log(page) == ["early"]
    assert not problems
