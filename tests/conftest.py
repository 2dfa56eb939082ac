import pytest


@pytest.fixture
def user(page):
    """Someone at the editor in a browser. Only tests under e2e/ have a `page`."""
    from tests.e2e.driver import User

    return User(page)
