"""The built editor in Chromium, offline. Any request or console error fails the test."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import START_TIMEOUT_MS, built_page, chromium, offline_context, open_page
from tests.e2e.driver import User
from tests.e2e.warm import Snapshot

# A timeout is only there to end a test that has failed, however busy the machine is.
expect.set_options(timeout=START_TIMEOUT_MS)


@pytest.fixture(scope="session")
def built_file():
    return built_page()


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def snapshot(browser, built_file, tmp_path_factory):
    return Snapshot(browser, built_file, tmp_path_factory.mktemp("snapshot"))


@pytest.fixture
def context(browser, snapshot):
    """A profile that has nothing stored but a snapshot, so that the page starts sooner."""
    with offline_context(browser) as context:
        snapshot.give_to(context)
        yield context


@pytest.fixture
def page(context, built_file):
    return open_page(context, built_file)


@pytest.fixture
def user(page):
    return User(page)
