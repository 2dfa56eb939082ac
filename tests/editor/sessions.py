"""The editor without a browser: tests act through commands, as the page does."""

import base64
import time
from functools import cache
from itertools import count

from bs4 import BeautifulSoup

from sepset.formats import load_document
from sepset_editor import layout
from sepset_editor.app import App
from sepset_editor.core.commands import perform
from sepset_editor.core.items import Item
from sepset_editor.core.jobs import Clock
from tests.oracle import CASES


def key(*item):
    return Item(*item).key


def ticking_clock(seconds=1e-4):
    """Time passes only when it is read, so work is sliced alike on every machine."""
    readings = count()
    return Clock(lambda: next(readings) * seconds, time.time)


@cache
def laid_out(case):
    return layout.complete(load_document(CASES / f"{case}.sepset.json"))


class Editor(App):
    """Opens a shared case by name, a document, or nothing."""

    def __init__(self, source=None, tab=None, clock=None):
        super().__init__(clock or ticking_clock())
        self.start()
        if isinstance(source, str):
            source = laid_out(source)
        self.session.open(source or self.session.document, tab)
        self.effects = []

    def do(self, name, *arguments):
        """Run a command, draw its frame, and finish the work that it starts."""
        perform(self.session, name, *arguments)
        self.effects = self.paint()
        while self.wake_in() == 0:
            self.work()
            self.effects += self.paint()

    def render(self):
        """Every frame of every test checks that rendering only reads."""
        before = self._state()
        super().render()
        after = self._state()
        assert len(before) == len(after)
        assert all(one is other or one == other for one, other in zip(before, after, strict=True))

    def _state(self):
        session, run = self.session, self.session.runner.run
        trace = run.trace and (run.trace.cursor, run.trace.length)
        return [
            *(session.history, session.view, run, trace, len(session.effects)),
            *session._parts.values(),
            *session.jobs._running.values(),
        ]

    def select(self, *items):
        self.do("click", None)
        for item in items:
            self.do("click", key(*item), True)

    def html(self, region):
        return self.roots[region].html

    def soup(self, *regions):
        return BeautifulSoup("".join(map(self.html, regions)), "html.parser")

    @property
    def download(self):
        """The name and the bytes of the one file that the last command offered."""
        [(name, content)] = [effect[1:] for effect in self.effects if effect[0] == "download"]
        return name, base64.b64decode(content)

    @property
    def model(self):
        return self.session.model

    @property
    def notice(self):
        return self.session.view.notice and self.session.view.notice.text
