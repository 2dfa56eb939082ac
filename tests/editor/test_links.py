"""Links that carry a document, and figures in other pages."""

import base64
import gzip
import json
import random
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

import sepset
from sepset import Document, Factor, Model, Variable
from sepset.coursework.exercise import Task
from sepset_editor.features.documents import open_document
from tests.editor.keeping import Page
from tests.editor.sessions import Editor, key
from tests.oracle import CASES

SITE = "https://example.org/course/sepset.html"


def teacher(own=SITE):
    page = Page()
    page.open(CASES / "five-clusters.sepset.json")
    page.do("site", own, "")
    return page


def copied(page, command="copy-link"):
    page.do(command)
    return next((text for text, _ in page.emitted("copy")), None)


def fragment(link):
    return link.partition("=")[2]


def file_in(link):
    return json.loads(gzip.decompress(base64.urlsafe_b64decode(fragment(link) + "==")))


def packed(data):
    return base64.urlsafe_b64encode(gzip.compress(data, mtime=0)).decode().rstrip("=")


def test_a_link_opens_at_the_tab_step_and_evidence_and_leaves_the_visitors_work():
    page = teacher()
    page.do("tab", "legal")
    page.do("click", key("state", "A", "1"))
    page.do("set-reduction", "max")
    page.do("seek", 0)
    for _ in range(3):
        page.do("step")
    link = copied(page)
    assert link.startswith(f"{SITE}#open=")

    visitor = Page()
    open_document(visitor.session, Document(sepset.example("asia"), "Mine"))
    visitor.do("click", key("state", visitor.model.variables[0].name, "yes"))
    mine = visitor.file()
    visitor.do("open-link", fragment(link))
    session = visitor.session
    assert (session.view.tab, session.trace.cursor) == ("legal", 3)
    assert (session.model.evidence, session.trace.options.reduction) == ({"A": "1"}, "max")
    assert visitor.file(-2) == mine
    # An untouched document is stored only once, however often its link is followed.
    assert visitor.cards[-1]["original"]


def test_the_html_holds_the_same_document_and_the_title_as_text():
    page = teacher()
    open_document(page.session, replace(page.session.document, name='"><script>'))
    html = copied(page, "copy-embed")
    attributes = {name: unescape(text) for name, text in re.findall(r'(\w+)="([^"]*)"', html)}
    assert html.count("<") == 2
    assert attributes["title"] == '"><script>'
    assert attributes["src"] == f"{SITE}#embed={fragment(copied(page))}"


def test_a_page_that_is_not_on_the_web_asks_for_an_address_that_others_can_reach():
    reasons = {
        "": "Give the address",
        "file:///home/me/sepset.html": "this computer",
        "C:\\Users\\me\\sepset.html": "this computer",
        "/Users/me/sepset.html": "this computer",
        "example.org/sepset.html": "Begin a web address",
        "javascript:alert(1)": "Begin a web address",
        "https://me:secret@example.org/sepset.html": "user name",
    }
    page = teacher(own="")
    for typed, reason in reasons.items():
        page.do("set-site", typed)
        assert copied(page) is None
        assert reason in page.html("popup")
    page.do("set-site", "../sepset.html")
    assert copied(page).startswith("../sepset.html#open=")


@pytest.mark.parametrize(("states", "reason"), [(80, "it needs"), (1500, "far too large")])
def test_a_document_that_is_too_large_is_refused_with_the_reason(states, reason):
    variables = [Variable(name, [*map(str, range(states))]) for name in "AB"]
    table = Factor("f", ["A", "B"], np.random.default_rng(0).random((states, states)))
    page = Editor(Document(Model(variables, [table])))
    page.do("site", SITE, "")
    page.do("copy-link")
    assert "copy" not in [service for service, *_ in page.effects]
    assert reason in page.html("popup")


def test_a_bad_link_says_what_is_wrong_and_opens_nothing():
    good = fragment(copied(teacher()))
    vast = {"format": "sepset", "version": 1, "variables": [{"name": "A", "states": 10**9}]}
    reasons = {
        "": "cut short",
        **{good[:-cut]: "cut short" for cut in (1, 2, 3, 4, 200)},
        good[:50] + good[51:]: "damaged",
        good[:-9] + "é" + good[-8:]: "damaged",
        packed(b" " * 20_000_000): "more than 2,000,000 bytes",
        "A" * 40_000: "more than 32,000 characters",
        packed(b"[" * 100_000): "can't be opened",
        packed(json.dumps(vast).encode()): "can't be opened",
    }
    page = teacher()
    document = page.session.document
    for text, reason in reasons.items():
        page.do("open-link", text)
        assert reason in unescape(page.html("overlay"))
        assert page.session.document is document
    page.do("open-link", f"{good[:70]}%0A {good[70:]}).")
    assert "link-trouble" not in page.html("overlay")
    assert len(page.stored) == 3


def test_no_mangled_link_opens_as_another_model():
    page, chance = teacher(), random.Random(0)
    good, original = fragment(copied(page)), page.file()["factors"]
    for at in chance.sample(range(len(good)), 20):
        page.do("open-link", good[:at] + chance.choice("aZ0-") + good[at + 1 :])
        assert page.file()["factors"] == original


def test_the_link_of_an_exercise_carries_only_the_blank_handout():
    page = teacher()
    page.do("tab", "two-paths")
    page.do("set-exercise")
    page.do("add-tasks", Task("judge", "two-paths").title)
    page.do("run")
    link = copied(page)
    file = file_in(link)
    assert [graph["name"] for graph in file["graphs"]] == ["two-paths"]
    assert (file["view"], file.get("notes", "")) == ({"tab": "two-paths"}, "")

    student = Page("open-link", fragment(link))
    assert student.html("transport") == ""
    student.do("set-student", "A student")
    student.do("answer-verdict", 0, "illegal")
    assert student.file()["exercise"] != file["exercise"]
    student.do("site", SITE, "")
    assert file_in(copied(student)) == file


def test_a_link_carries_text_and_scenes_but_a_handout_has_neither():
    page = teacher()
    page.do("tab", "two-paths")
    page.do("write-text", "t1", "two-paths", [0, 0], "The loop is here")
    page.do("add-scene")
    page.select()
    link = fragment(copied(page))
    for visitor in (Page(), Page("figure")):
        visitor.do("open-link", link)
        visitor.do("play-scene", 0)
        assert visitor.notice is None
        assert visitor.session.document.extras["texts"]["t1"]["text"] == "The loop is here"
        assert len(visitor.session.document.extras["scenes"]) == 1
    page.do("set-exercise")
    page.do("add-tasks", Task("judge", "two-paths").title)
    assert not {"texts", "scenes"} & file_in(copied(page)).keys()


def test_a_figure_takes_evidence_but_no_edit_and_hands_its_moment_to_the_editor():
    figure = Page("figure")
    figure.do("open-link", fragment(copied(teacher())))
    figure.select(("variable", "A"))
    figure.do("delete")
    assert "open it in the editor" in figure.notice
    document = figure.session.document
    figure.do("write-text", "t1", None, [0, 0], "A thought that a reload would lose")
    figure.do("add-scene")
    figure.do("context-menu", None, 0, 0)
    assert figure.session.document is document
    assert figure.session.view.popup is None
    for command in ("add-text", "palette"):
        figure.do(command)
        assert figure.session.view.popup is None
    figure.do("click", key("state", "B", "0"))
    figure.do("step")
    figure.do("open-in-editor")
    [[address]] = figure.emitted("open-window")
    editor = Page("open-link", fragment(address))
    assert (editor.model.evidence, editor.session.trace.cursor) == ({"B": "0"}, 1)
    assert "A" in editor.model.sizes
