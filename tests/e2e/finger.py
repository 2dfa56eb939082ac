"""A user at a touch screen. The page needs `has_touch`."""

import time

from tests.e2e.driver import User


class Finger(User):
    def __init__(self, page):
        super().__init__(page)
        self.device = page.context.new_cdp_session(page)

    def click(self, where):
        self.page.touchscreen.tap(*self.point(where))
        self.wait()

    def tap(self, element):
        element.tap()
        self.wait()

    def button(self, name, within=None):
        self.tap((within or self.page).get_by_role("button", name=name, exact=True))

    def choose(self, entry):
        """From the open menu."""
        self.tap(self.page.get_by_role("menu").get_by_text(entry, exact=True))

    def menu(self, title, entry):
        """Through the one button that the menus fold into."""
        self.button("Menu")
        self.button(title, self.page.get_by_role("navigation", name="Menus"))
        self.choose(entry)

    def drag(self, start, end):
        self.swipe((self.point(start), self.point(end)))

    def swipe(self, *fingers):
        """Each finger is a start and an end. They rest before lifting, or a fling would follow."""

        def send(kind, points, **when):
            touch = {"type": kind, "touchPoints": points, **when}
            self.device.send("Input.dispatchTouchEvent", touch)

        earlier = time.time() - 0.2
        for kind, share in [("touchStart", 0), *(("touchMove", n / 4) for n in range(1, 5))]:
            points = [
                {"x": x0 + (x1 - x0) * share, "y": y0 + (y1 - y0) * share}
                for (x0, y0), (x1, y1) in fingers
            ]
            send(kind, points, timestamp=earlier + share / 10)
        send("touchEnd", [])
        self.wait()
