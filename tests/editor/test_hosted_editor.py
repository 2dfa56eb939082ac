"""A document that the user's Python and the page both change."""

import json
import re
import subprocess
import sys

import panel as pn
import pytest
from bokeh.document import Document as BokehDocument
from panel.models import HTML
from panel.models.esm import DataEvent

import sepset_editor
from sepset import Document, Factor, Model, SepsetError, Variable
from sepset.formats import native
from sepset.model.document import Positions
from sepset_editor.component import editor as component
from sepset_editor.component.merging import merged
from sepset_editor.page.parts import CHECKOUT
from tests.editor.keeping import Page

A, B, C = (Variable(name, ["no", "yes"]) for name in "ABC")
F, G = Factor("f", "A", [1, 2]), Factor("g", "AB", [1, 2, 3, 4])
F2, F3, G2 = Factor("f", "A", [5, 2]), Factor("f", "A", [1, 7]), Factor("g", "AB", [4, 3, 2, 1])
TURNED = Variable("B", ["yes", "no"])


def file(variables=(A, B), factors=(F, G), evidence=None, **rest):
    return native.dumps(Document(Model(variables, factors, evidence), **rest))


def at(**points):
    return {"positions": Positions(points)}


@pytest.mark.parametrize(
    ("one", "other", "both"),
    [
        ({"factors": [F2, G]}, {"factors": [F, G2]}, {"factors": [F2, G2]}),
        ({"factors": [F2, G]}, {"factors": [F2, G]}, {}),
        ({"factors": [F2, G]}, {"factors": [F]}, {"factors": [F2]}),
        ({"factors": [F2, G]}, {"factors": [G, F]}, {"factors": [G, F2]}),
        ({"factors": [F2, G]}, {"evidence": {"B": "yes"}}, {}),
        ({"factors": [F2, G]}, {"variables": [A, TURNED]}, {}),
        ({"variables": [C, A, B]}, {"name": "Named", "extras": {"mine": [1]}}, {}),
        (
            {"evidence": {"A": "no"}},
            {"evidence": {"B": "no"}},
            {"evidence": {"A": "no", "B": "no"}},
        ),
        (at(A=(1, 2)), at(B=(3, 4)), at(A=(1, 2), B=(3, 4))),
    ],
)
def test_changes_to_different_things_are_both_kept(one, other, both):
    wanted = json.loads(file(**one | other | both))
    for edit, current in (one, other), (other, one):
        assert json.loads(native.dumps(merged(file(), file(**edit), file(**current)))) == wanted


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"factors": [F2, G]}, {"factors": [F3, G]}),
        ({"factors": [F2, G]}, {"factors": [G]}),
        ({"evidence": {"B": "yes"}}, {"variables": [A], "factors": [F]}),
        # The new table would be read with its states the wrong way round.
        ({"factors": [F, G, Factor("h", "B", [1, 9])]}, {"variables": [A, TURNED]}),
    ],
)
def test_changes_that_do_not_fit_together_clash(one, other):
    assert merged(file(), file(**one), file(**other)) is None
    assert merged(file(), file(**other), file(**one)) is None


def test_the_pictures_layout_reaches_a_document_that_had_none():
    placed = at(A=(1, 2), B=(3, 4))
    edited = file(factors=[F2, G], **placed)
    assert native.dumps(merged(file(**placed), edited, file())) == edited


@pytest.fixture
def editor(monkeypatch, tmp_path):
    page = tmp_path / "sepset.html"
    page.write_text("<p>")
    monkeypatch.setattr(component, "built_page", lambda: page)
    editor = sepset_editor.Editor(native.loads(file(name="Mine")))
    editor.heard, editor.states = [], []
    editor.param.watch(editor.heard.append, "document")
    editor._send_msg = lambda text: editor.states.append(json.loads(text)["state"])
    return editor


def send_edit(editor, number, **changes):
    edit = {"frame": "one", "number": number, "before": file(name="Mine")}
    text = json.dumps({"edit": edit | {"after": file(name="Mine", **changes)}})
    view = editor.get_root(document := BokehDocument())
    document.add_root(view)
    for piece, is_last in (text[:50], False), (text[50:], True):
        editor._process_event(DataEvent(view, {"id": "1", "piece": piece, "isLast": is_last}))


def test_an_edit_is_heard_once_however_often_it_is_sent(editor):
    editor.model = editor.model.observe({"B": "yes"})
    for _ in range(2):
        send_edit(editor, 1, factors=[F2, G])
    assert len(editor.heard) == 2
    assert editor.states[-1]["file"] == file(factors=[F2, G], evidence={"B": "yes"}, name="Mine")
    assert editor.states[-1]["edits"] == {"one": 1}


def test_python_wins_a_clash_and_the_frame_is_told(editor):
    editor.document = Model([A, B], [F3, G])
    send_edit(editor, 1, factors=[F2, G])
    assert editor.model.factor("f").values.tolist() == [1, 7]
    assert (len(editor.heard), editor.states[-1]["clashes"]) == (1, {"one": 1})


def test_the_frames_are_told_even_if_a_function_of_the_document_fails(editor):
    name = pn.bind(lambda document: document.model.factor("g").name, editor.param.document)
    pane = pn.pane.Str(name)
    with pytest.raises(SepsetError, match="no factor"):
        editor.model = Model([A], [F])
    assert (pane.object, editor.states[-1]["file"]) == ("g", file([A], [F], name="Mine"))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [("asia.bif", "load_document"), (None, "Model or Document"), (Document(name=[]), "name")],
)
def test_bad_input_is_refused_and_changes_nothing(editor, bad, cause):
    before = editor.document
    with pytest.raises(SepsetError, match=cause):
        editor.document = bad
    assert editor.document is before
    assert editor.heard == editor.states == []


@pytest.mark.parametrize(
    ("given", "size"),
    [
        ({}, ("stretch_width", None, 640)),
        ({"sizing_mode": "stretch_width"}, ("stretch_width", None, 640)),
        ({"sizing_mode": "stretch_both"}, ("stretch_both", None, None)),
        ({"width": 900, "height": 500}, ("fixed", 900, 500)),
    ],
)
def test_it_has_a_useful_size_unless_given_one(editor, given, size):
    sized = sepset_editor.Editor(**given)
    assert (sized.sizing_mode, sized.width, sized.height) == size


def test_the_app_in_the_manual_follows_the_document(editor):
    manual = (CHECKOUT / "docs/notebooks.md").read_text("utf-8")
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[-1], names := {})
    view = names["app"].get_root(BokehDocument())
    assert "= 0.0550" in view.select_one({"type": HTML}).text
    names["editor"].model = names["editor"].model.observe({"smoke": "yes"})
    assert "= 0.1000" in view.select_one({"type": HTML}).text


def test_panel_is_imported_only_for_the_component():
    script = (
        "import sys, sepset_editor.cli; assert 'panel' not in sys.modules\n"
        "sys.modules['panel'] = None; sepset_editor.Editor"
    )
    paths = f"import sys; sys.path[:0] = {sys.path!r}\n"
    ran = subprocess.run([sys.executable, "-c", paths + script], capture_output=True, text=True)
    assert ran.stderr.strip().endswith('run: pip install ".[panel]"')


def shown(page):
    return native.dumps(page.session.document)


def test_an_offer_is_one_edit_that_moves_no_node():
    page = Page("host-offers", file(), None)
    assert not page.session.history.past
    before = page.session.document
    page.do("host-offers", file([A, B, C], [F2, G]), shown(page))
    assert page.model.factor("f").values.tolist() == [5, 2]
    assert page.session.document.positions.variables.items() > before.positions.variables.items()
    page.do("host-offers", file([A, B, C], [F2, G]), shown(page))
    page.do("undo")
    assert page.session.document is before


def test_an_offer_that_crosses_an_edit_is_declined():
    page = Page("host-offers", file(), None)
    known = shown(page)
    page.do("grid-key", "f", "5", "Enter", False, False)
    page.do("host-offers", file(factors=[F3, G]), known)
    assert page.model.factor("f").values.tolist() == [5, 2]
    assert not page.emitted("host-taken")

    page.do("host-offers", file(factors=[F3, G]), shown(page), True)
    assert "Undo brings back your version" in page.notice
    page.do("undo")
    assert page.model.factor("f").values.tolist() == [5, 2]
