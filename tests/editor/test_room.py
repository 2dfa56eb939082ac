"""Whatever the user is doing gets the room."""

from sepset_editor.features.shell.room import Sharing
from tests.editor.sessions import Editor


def after(editor, *command):
    editor.do(*command)
    return editor.session.part(Sharing)


def test_a_dock_with_nothing_to_say_is_folded_until_a_tab_is_asked_for():
    editor = Editor("five-clusters")
    assert after(editor, "tab", None).dock == "folded"
    assert after(editor, "tab", "two-paths").dock == "aside"
    assert after(editor, "tab", None).dock == "folded"
    assert after(editor, "dock", "Problems").dock == "list"
    assert after(editor, "fold").dock == "folded"
    assert after(editor, "step").dock == "folded"
    assert after(editor, "compare").dock == "most"
    assert ["sharing", {"dock": "most", "width": "asked", "sheet": "dock"}] in editor.effects


def test_one_control_widens_the_panel_and_overrules_a_tab_that_asks_for_it():
    editor = Editor("five-clusters")
    assert after(editor, "widen").width == "widened"
    assert after(editor, "dock", "Beliefs").width == "widened"
    assert after(editor, "widen").width == "usual"
    assert after(editor, "dock", "Compare").width == "asked"
    assert after(editor, "widen").width == "usual"


def test_a_phone_shows_the_selection_and_then_goes_back_to_the_sheet_that_was_asked_for():
    editor = Editor("five-clusters")
    assert after(editor, "step").sheet == "inspector"
    editor.select(("variable", "A"))
    assert after(editor, "dock", "Beliefs").sheet == "dock"
    for name in "BA":
        editor.select(("variable", name))
        assert editor.session.part(Sharing).sheet == "inspector"
    assert after(editor, "step").sheet == "dock"
    assert after(editor, "triangulate").sheet == "inspector"


def test_a_folded_dock_opens_before_its_field_is_given_the_keys():
    editor = Editor("one-factor")
    editor.paint()
    editor.do("guess")
    assert [name for name, *_ in editor.effects if name in ("sharing", "focus")] == [
        "sharing",
        "focus",
    ]
