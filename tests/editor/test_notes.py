"""Buttons in notes: those of every example, and those that a teacher writes."""

import json
import re
from dataclasses import replace
from html import unescape

import htpy as h
import pytest

from sepset import Options, example_document
from sepset.examples import EXAMPLES
from sepset.formats import net
from sepset.text.markup import Inset, pieces, steps
from sepset_editor.canvas.painters import scene_of
from sepset_editor.core.board import NETWORK
from sepset_editor.core.run import Position
from sepset_editor.core.scene import Scene, go_to
from sepset_editor.edits.notes import own_notes
from sepset_editor.features.shell.room import Sharing
from sepset_editor.widgets.glossary import ADDRESSES
from sepset_editor.widgets.slots import filled
from tests.editor.keeping import Page
from tests.editor.sessions import Editor, key


def soup(editor, *regions):
    return editor.soup(*regions)


def buttons(editor, region="guide"):
    return soup(editor, region).select("[data-prose]")


def press(editor, button):
    editor.do(*json.loads(button["data-click"]))


def with_notes(notes):
    editor = Editor(replace(example_document("start-here"), notes=notes, extras={}))
    editor.paint()
    return editor


class Reader(Editor):
    """Draws only what is looked at, and not the frames on the way there."""

    def render(self):
        pass

    def html(self, region):
        return str(h.fragment[filled(self.session, region)])


def figures_on_screen(editor):
    marks = (mark for layer in scene_of(editor.session).values() for mark in layer)
    panels = "".join(map(editor.html, ("inspector", "dock", "transport")))
    texts = [unescape(re.sub("<[^>]*>", " ", panels))]
    texts += [mark.text for mark in marks if hasattr(mark, "text")]
    return [float(figure) for figure in re.findall(r"\d+(?:\.\d+)?", " ".join(texts))]


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_every_button_of_an_example_shows_the_numbers_that_follow_it(name):
    """test_examples.py holds the same numbers to references that share no code with the engine."""
    editor = Reader()
    editor.do("open-example", name)
    written = steps(editor.session.document.notes)
    assert 2 <= len(written) <= 6
    for number, step in enumerate(written):
        editor.do("turn-notes", number)
        offered, shown = buttons(editor), None
        assert offered
        assert len(soup(editor, "guide").p.text) < 260
        for piece in pieces(step):
            if isinstance(piece, Inset) and piece.kind == "see":
                assert piece.target in ADDRESSES
            elif isinstance(piece, Inset):
                press(editor, offered.pop(0))
                assert editor.notice is None
                shown = figures_on_screen(editor)
            elif shown:
                pairs = re.findall(r"\((\d+), (\d+)\)", piece)
                for figure in [*re.findall(r"\d+\.\d+", piece), *sum(pairs, ())]:
                    slack = 0.51 * 10 ** -len(figure.partition(".")[2] or "000")
                    assert any(abs(float(figure) - seen) < slack for seen in shown), figure


def test_the_first_visit_is_small_and_calm_and_leads_to_breaking_and_mending():
    page = Page("start")
    screen = soup(page, "tabs", "overlay", "guide", "inspector", "dock", "transport")
    assert "Sepset works out probabilities" in screen.text
    assert not screen.select(".danger, .caution, .trouble, .count")
    assert not re.search("LTRIP|Bethe|intersection", screen.text)
    problems = []
    for step in (3, 4):
        page.do("turn-notes", step)
        for button in buttons(page):
            press(page, button)
            problems.append([finding.kind for finding in page.session.findings])
    assert problems == [["disconnected"], [], ["cycle"], []]
    assert "5 of 6" in page.reloaded().html("guide")


def test_one_undo_takes_back_a_press():
    editor = with_notes("[Go](do: tab Clusters; observe Rain=yes; sepset 1 2; sepset 2 3 Rain)")
    before = editor.session.document
    press(editor, *buttons(editor))
    assert {edge.between for edge in editor.model.graphs[0].edges} == {("1", "3"), ("2", "3")}
    editor.do("undo")
    assert editor.session.document is before


def test_buttons_follow_renames_and_their_undoing():
    notes = "[Go](do: tab Clusters; observe Grass = wet; sepset 1 2 Rain; select p(Rain))"
    editor = with_notes(notes)
    editor.do("rename-state", "Grass", "wet", 'so "wet"; (very)')
    editor.do("rename", key("variable", "Grass"), "The lawn")
    editor.do("rename", key("variable", "Rain"), "R")
    editor.do("tab", "Clusters")
    editor.do("rename", key("cluster", "2"), "two")
    editor.do("rename-graph", "Clusters", "mine")
    editor.do("tab", None)
    press(editor, *buttons(editor))
    assert dict(editor.model.evidence) == {"The lawn": 'so "wet"; (very)'}
    assert (editor.session.view.tab, editor.session.subject.name) == ("mine", "p(R)")
    for _ in range(6):
        editor.do("undo")
    assert editor.session.document.notes == notes


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("observe Rain=yes; delete", "can't “delete”"),
        ("observe Snow=yes", "no variable “Snow”"),
        ("observe Rain=maybe", "no state “maybe” in “Rain”"),
        ("observe Rain", "takes variable, state"),
        ("tab gone; run", "no graph “gone”"),
        ("scene Finale", "no scene “Finale”"),
        ("sepset 1 2", "no cluster “1”"),
        ('set "p(Rain)" coupling 1', "no parameter “coupling”"),
        ("message -1", "not the number of a message"),
        ("run fast", "nothing more"),
        ("", "no action"),
        ("tab Clusters; select Snow", "no node “Snow”"),
        ("tab Junction tree", "double quotes"),
        ("sweep; sweep", "takes time"),
    ],
)
def test_a_button_that_cannot_act_says_why_and_does_nothing(target, reason):
    editor = with_notes(f"[Go](do: {target})")
    (button,) = buttons(editor)
    assert (button["aria-disabled"], reason in button["title"]) == ("true", True)
    press(editor, button)
    assert (reason in editor.notice, editor.session.history.past) == (True, ())


@pytest.mark.parametrize(
    "target",
    [
        *("schedule sideways", "damping lots", "show Nothing"),
        *("tab Clusters; sepset 1 1 Rain", "network; max"),
    ],
)
def test_a_value_that_makes_no_sense_is_refused_in_words(target):
    editor = with_notes(f"[Go](do: {target})")
    press(editor, *buttons(editor))
    assert (bool(editor.notice), editor.session.history.past) == (True, ())


def test_a_scene_from_a_file_gives_the_network_no_run_options():
    editor = with_notes("")
    go_to(editor.session, Scene(NETWORK, Position(Options(reduction="max"))))
    editor.do("observe", "Grass", "wet")
    assert "0.24" in editor.html("transport")


def test_a_step_that_has_nowhere_to_go_says_so_but_a_second_run_is_no_trouble():
    editor = with_notes("[Run](do: run) [Step](do: step)")
    run, step = buttons(editor)
    for button, notice in ((run, None), (run, None), (step, "The run has ended.")):
        press(editor, button)
        assert editor.notice == notice


def test_a_button_plays_a_scene_whatever_it_has_been_renamed_to():
    editor = with_notes('[Go](do: scene "Scene 1")')
    for action in [("tab", "Clusters"), ("observe", "Grass", "wet"), ("step",), ("add-scene",)]:
        editor.do(*action)
    for action in [("rename-scene", "s1", "One; in"), ("tab", None), ("clear-all-evidence",)]:
        editor.do(*action)
    press(editor, *buttons(editor))
    session = editor.session
    assert (session.view.tab, session.trace.cursor) == ("Clusters", 1)
    assert dict(session.model.evidence) == {"Grass": "wet"}


def test_a_phone_shows_what_a_button_is_about():
    editor = with_notes("[One](do: observe Grass=wet; run; select Rain) [Two](do: show beliefs)")
    one, two = buttons(editor)
    press(editor, one)
    assert editor.session.part(Sharing).sheet == "notes"
    assert "yes 0.667" in soup(editor, "guide").select_one(".glance").text
    press(editor, two)
    assert editor.session.part(Sharing).sheet == "dock"


def test_another_format_gets_the_words_without_the_markup():
    document = replace(example_document("student"), notes="Now [run it](do: run).")
    assert net.loads(net.dumps(document)).notes == "Now run it."


def test_notes_without_buttons_show_as_they_were_typed():
    notes = "1. See [the book](https://example.org), <b>and</b> [[1, 2], [3, 4]](sic).\n2. Run."
    editor = with_notes(notes)
    assert soup(editor, "inspector").textarea.text == notes
    editor.do("step")
    press(editor, soup(editor, "overlay").select_one("#notes-opener button"))
    assert soup(editor, "guide").select_one(".guide:not(.away) p").text == notes


def test_a_label_stays_text_and_is_all_that_a_solution_shows():
    editor = with_notes("Now [<b>run</b>](do: run) the [graph](see: factor graph).")
    assert [button.text for button in buttons(editor)] == ["<b>run</b>"]
    assert own_notes(editor.session.document) == "Now <b>run</b> the graph."


def test_a_handouts_instructions_have_buttons_that_give_nothing_away():
    editor = with_notes("")
    editor.do("set-exercise")
    editor.select(("variable", "Rain"))
    editor.do(*json.loads(soup(editor, "dock").select_one("[data-click*=add-tasks]")["data-click"]))
    editor.do("set-instructions", "[Look](do: select Grass) [Check](do: select Rain; run)")
    editor.do("rename", key("variable", "Grass"), "Lawn")
    editor.do("try-handout")
    for button in buttons(editor, "dock"):
        press(editor, button)
    assert (editor.session.subject.name, editor.session.trace.cursor) == ("Lawn", 0)
    assert "give the answers away" in editor.notice
    editor.do("finish-exercise")
    press(editor, buttons(editor, "dock")[1])
    assert editor.session.trace.cursor == 10
