"""Cancel replaces the worker, so the page must know what it is doing, and hold every edit."""

import json
from types import SimpleNamespace

import pytest

from sepset_editor.app import App
from sepset_editor.bridge import Bridge
from tests.editor.debugging import chain, status
from tests.editor.sessions import Editor


class Page:
    """`heard` has the words of each activity, and the service of each effect, in order."""

    def __init__(self, document):
        self.heard, self.app = [], App()
        self.bridge = Bridge(self.app, self._frame, self._activity)
        self.send("start")
        self.app.session.open(document)
        self.send("ping")
        while self.bridge.work() == 0:
            pass
        self.heard.clear()

    def send(self, *names):
        self.bridge.receive(json.dumps([[1, name, []] for name in names]), [])

    def _frame(self, text, buffers):
        frame = json.loads(text)
        assert not frame.get("errors")
        self.heard += [service for service, *_ in json.loads(frame.get("effects", "[]"))]

    def _activity(self, text):
        self.heard.append(json.loads(text)["words"])


@pytest.mark.parametrize("length", [3, 400])
@pytest.mark.parametrize("together", [True, False])
def test_an_edit_is_with_the_page_before_a_build_begins(length, together):
    page, names = Page(chain(length)), ["add-variable", "build-junction-tree"]
    for batch in [names] if together else zip(names):
        page.send(*batch)
    assert page.heard.index("keep-edit") < page.heard.index("Building Junction tree")


def test_a_long_documents_edit_is_with_the_page_before_its_rerun_begins():
    page = Page(chain(400))
    page.send("add-variable")
    while page.bridge.work() == 0:
        pass
    assert page.heard.index("keep-edit") < page.heard.index("Preparing the run")


def test_slow_frames_do_not_starve_the_work_and_the_last_is_drawn(monkeypatch):
    page, spent = Page(chain(3)), []
    monkeypatch.setattr("sepset_editor.bridge.time", SimpleNamespace(monotonic=lambda: sum(spent)))
    page.send("ping")
    page.app.work = lambda: spent.append(0.03)
    page.app.paint = lambda: spent.append(0.1) or []
    page.app.wake_in = lambda: 0 if spent.count(0.03) < 45 else None
    while page.bridge.work() == 0:
        pass
    assert 4 <= spent.count(0.1) <= 6 and spent[-1] == 0.1


def test_a_cancelled_rerun_waits_to_be_asked_for():
    editor = Editor(chain(400))
    editor.do("halt-rerun")
    assert "It was cancelled. Press Reset" in status(editor)
    editor.do("reset")
    editor.do("step")
    assert "Message 1 " in status(editor)
