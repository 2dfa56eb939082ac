"""The clipboard where the browser is grudging with it."""

import pytest
from playwright.sync_api import expect

from tests import oracle
from tests.e2e.browser import offline_context, wait_until_ready
from tests.e2e.driver import User
from tests.e2e.servers import file_server


@pytest.fixture
def address(built_file):
    """The page on loopback, spelled so that Chromium takes it for any plain http: host."""
    with file_server(built_file.parent) as port:
        yield f"http://[::ffff:7f00:1]:{port}/{built_file.name}"


def test_on_plain_http_cut_works_and_a_refused_one_deletes_nothing(browser, address):
    with offline_context(browser, problems := [], offline=False, permissions=[]) as context:
        page = context.new_page()
        page.goto(address, wait_until="commit")
        wait_until_ready(page)
        assert not page.evaluate("isSecureContext")
        user = User(page)
        user.open(oracle.CASES / "chain.sepset.json")
        user.click(("variable", "X1"))
        user.press("Control+x")
        assert ("X1",) not in user.items("variable")
        user.press("Control+v")
        assert ("X1",) in user.items("variable")

        user.menu("Edit", "Paste")
        expect(page.locator("#notice")).to_contain_text("Paste with the keyboard")

        page.evaluate("() => { document.execCommand = () => false }")
        user.click(("variable", "X3"))
        user.press("Control+x")
        expect(page.locator("#notice")).to_contain_text("nothing was copied or cut")
        assert ("X3",) in user.items("variable")
    assert problems == [f"request for {address}"]
