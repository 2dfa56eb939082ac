"""Follows the tutorial in the built editor, and takes the pictures for it and for the README.

python -m docs.screenshots
"""

from functools import partial
from pathlib import Path

from tests.e2e.browser import chromium, editor_page
from tests.e2e.driver import User
from tests.e2e.test_network_journeys import ALARM
from tests.e2e.test_tutorial import follow

IMAGES = Path(__file__).parent / "images"


def take(user, name):
    user.mouse.move(*user.spot(0.99, 0.5))
    user.marks()
    user.page.screenshot(path=IMAGES / f"{name}.png", animations="disabled")


def show_the_editor(user):
    user.button("Hide the notes")
    user.tab("two-paths")
    user.press(*["ArrowRight"] * 22)
    user.tab("Beliefs")
    take(user, "editor")


def show_the_network(user):
    user.open(ALARM)
    user.page.wait_for_selector("#network-status .good")
    user.click(("state", "BP", "LOW"))
    take(user, "network")


if __name__ == "__main__":
    with chromium() as browser, editor_page(browser) as page:
        user = User(page)
        show_the_editor(user)
        follow(user, partial(take, user))
        if ALARM.exists():
            show_the_network(user)
