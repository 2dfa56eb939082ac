"""What a reload brings back: undo, pending text and debugger work. And what a second tab does."""

import html
import json
import random
import re

import pytest

from sepset.formats import native
from sepset_editor.app import App
from sepset_editor.core.bookmark import resume
from sepset_editor.core.commands import perform
from sepset_editor.features.documents import stored_history
from sepset_editor.features.plots import watched
from sepset_editor.features.triangulation.commands import progress_of
from tests.editor.keeping import Page
from tests.editor.sessions import key
from tests.oracle import CASES, case


def chain():
    page = Page()
    page.open(CASES / "chain.sepset.json")
    return page


def undone(page):
    """The document's name after each undo that there is."""
    names = []
    while page.session.history.past:
        page.do("undo")
        names.append(page.session.document.name)
    return names


@pytest.mark.parametrize("seed", range(2))
def test_reloads_make_no_difference_to_undo_and_redo(seed):
    chance, steady, reloading = random.Random(seed), chain(), chain()
    for turn in range(30):
        choices = [["undo"], ["undo"], ["redo"], ["add-variable"], ["new-graph"]]
        choices += [["set-notes", f"Notes\n\n{turn}"], ["rename-document", f"N{turn}"]]
        batch = chance.choices(choices, k=chance.randint(1, 3))
        for page in (steady, reloading):
            for call in batch:
                perform(page.session, *call)
            page.do("fit")
        if chance.random() < 0.4:
            reloading = reloading.reloaded()
        one, other = steady.session, reloading.session
        assert native.dumps(one.document) == native.dumps(other.document)
        assert one.view.tab == other.view.tab
        assert one.history.present.label == other.history.present.label
        assert [*map(len, one.history[1:])] == [*map(len, other.history[1:])]


def test_undo_is_stored_as_far_as_its_budget_of_steps_and_of_characters():
    page = chain()
    for number in range(stored_history.MOST_STEPS + 5):
        perform(page.session, "rename-document", str(number))
    page.do("rename-document", "Last")
    assert undone(page.reloaded()) == [str(number) for number in range(104, 4, -1)]

    for name, notes in (("Long", "x" * stored_history.MOST_CHARACTERS), ("Short", "")):
        page.do("set-notes", notes)
        page.do("rename-document", name)
    assert undone(page.reloaded()) == ["Long"]


def test_a_file_in_another_spelling_is_still_undone_to_exactly():
    page = chain()
    page.stored[-1] = json.dumps(page.file(), indent=1).split("\n")
    page = page.reloaded()
    for call in (["rename-document", "One"], ["rename-document", "Two"], ["undo"], ["undo"]):
        page.do(*call)
        page = page.reloaded()
    assert page.file()["factors"][0]["values"] == case("chain")["factors"][0]["values"]
    page.do("redo")
    page.do("redo")
    assert undone(page.reloaded()) == ["One", "chain"]


def test_a_damaged_history_never_costs_the_document():
    page = chain()
    page.do("rename-document", "Mine")
    page.stored[-1][-2] = json.dumps({"changes": ["{"]})
    again = page.reloaded()
    again.do("undo")
    assert (again.session.document.name, again.session.view.notice.tone) == ("Mine", "error")
    page.stored[-1][-2] = '{"chan'
    assert page.reloaded().session.document.name == "Mine"


def test_pending_text_is_entered_by_a_reload_once_and_can_be_undone():
    page = chain()
    page.cards[-1]["typing"] = [["set-notes", "Half a sent"]]
    again = page.reloaded()
    assert again.file()["notes"] == "Half a sent"
    again.do("undo")
    assert again.reloaded().session.document.notes == page.session.document.notes


def test_a_half_typed_number_lands_in_its_own_cell_and_no_other():
    page, factor = chain(), case("chain")["factors"][-1]
    commit = ["grid-key", factor["name"], "0.125", "Leave", False, False]
    expected = [*factor["values"][:-1], 0.125]
    page.select(("factor", factor["name"]))
    page.do("grid-point", factor["name"], 99, 99)
    aim = json.loads(html.unescape(re.search('data-aim="(.*?)"', page.html("inspector"))[1]))
    page.cards[-1]["typing"] = [*aim, commit]
    assert page.reloaded().file()["factors"][-1]["values"] == expected


WORK = [
    [["step"]],
    [["break-on-zero", True]],
    [["set-damping", "0.5"]],
    [["watch", "B"]],
    [["triangulate"], ["step"]],
]


@pytest.mark.parametrize("calls", WORK, ids=lambda calls: calls[0][0])
def test_debugger_work_is_a_change_and_a_second_tab_keeps_it_in_a_copy(calls):
    first = Page()
    second = first.second_tab(["Five clusters", "Five clusters (copy)"])
    for page in (first, second):
        page.do("tab", "two-paths")
        assert [bool(card["original"]) for card in page.cards] == [True]
        for call in calls:
            page.do(*call)
        assert not page.cards[-1]["original"]
    assert [card["name"] for card in second.cards] == ["Five clusters", "Five clusters (copy) 2"]
    assert second.cards[0]["original"]
    assert second.cards[1]["view"] == first.cards[0]["view"]


def test_typing_in_a_second_tab_makes_one_copy():
    second = chain().second_tab()
    for _ in range(2):
        second.do("keep-apart")
    assert [card["name"] for card in second.cards] == ["chain", "chain (copy)"]


def test_the_score_of_guesses_survives_a_reload():
    page = chain()
    page.do("guess")
    page.do("mark-guess", 1, {"0": "1", "1": "1000"})
    again = page.reloaded()
    again.do("guess")
    assert "0 of 1 right" in again.html("dock")


def test_debugger_work_leaves_for_the_page_before_a_command_that_may_be_cancelled():
    app = App()
    app.handle("start", [])
    app.paint()
    assert not app.save()
    app.handle("break-on-zero", [True])
    assert app.save()
    assert [
        "keep-work",
        {"view": {"tab": None, "breakpoints": [{"every": True}]}},
    ] in app.paint()


def test_a_second_tab_says_that_it_makes_a_copy_and_undo_keeps_the_copys_name():
    second = chain().second_tab()
    assert "open in another tab" in second.notice
    second.do("add-variable")
    assert "“chain (copy)”" in second.notice
    assert undone(second.reloaded()) == ["chain (copy)"]
    assert len(second.file(0)["variables"]) == len(case("chain")["variables"])


def test_watches_survive_a_reload():
    page = Page()
    page.do("watch", "E")
    page.do("watch", "A", False)
    assert watched(page.reloaded().session) == ["E", "B", "C"]


def test_a_triangulation_survives_a_change_of_tab_a_reload_and_being_left():
    page = Page()
    page.do("triangulate")
    page.do("set-heuristic", "min-size")
    for name in "DB":
        page.do("click", key("eliminable", name))
    page.do("back")
    page = page.reloaded()
    assert "1 of 6 eliminated" in page.html("transport")
    page.do("tab", "legal")
    page = page.reloaded()
    assert (page.session.view.tab, page.session.view.stage) == ("legal", "")
    page.do("tab", None)
    page.do("step")
    assert progress_of(page.session).order == ("D", "B")
    assert 'value="min-size" selected' in page.html("inspector")
    page.do("escape")
    page = page.reloaded()
    assert not page.session.view.stage
    page.do("triangulate")
    assert progress_of(page.session).order == ("D", "B")


@pytest.mark.parametrize(
    "changed",
    [{"order": ["A", "A", 3, "Gone"]}, {"cursor": 10**30}, {"cursor": -1}, {"heuristic": "x"}],
)
def test_a_triangulation_that_makes_no_sense_does_no_harm(changed):
    page = Page()
    timeline = {"order": ["A"], "cursor": 4, "heuristic": "min-fill", "underway": True}
    resume(page.session, {"triangulation": timeline | changed, "watched": {"variables": [[]]}})
    page.do("triangulate")
    page.do("run")
    assert "6 of 6 eliminated" in page.html("transport")


def test_a_document_that_was_set_aside_reopens_at_the_start_with_its_breakpoints():
    page = Page()
    page.do("break-on-zero", True)
    page.do("seek", 3)
    page.cards[-1]["trouble"] = "It failed."
    again = page.reloaded()
    again.do("tab", "two-paths")
    assert again.cards[-1]["view"] == {"tab": "two-paths", "breakpoints": [{"every": True}]}


def test_a_guest_does_not_claim_to_autosave():
    page = chain()
    assert "Autosaved" in page.html("header")
    page.do("guest")
    assert "Autosaved" not in page.html("header")
