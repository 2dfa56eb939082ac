"""Named scenes, and a lecture given from them with a clicker's two keys."""

from dataclasses import replace

import pytest

from sepset.formats import native
from sepset.model import Likelihood
from sepset_editor.features.documents import open_document
from tests.editor.debugging import chain, send, status, table, text
from tests.editor.keeping import Page
from tests.editor.sessions import Editor, key


def stored(editor, field="name"):
    return [scene.get(field) for scene in editor.session.document.extras.get("scenes", [])]


def screen(editor):
    view = editor.session.view
    beliefs = None if view.stage else table(editor)
    return view.tab, view.stage, dict(editor.model.evidence), status(editor), beliefs


def downloaded(editor, command):
    editor.do(command)
    return editor.download[1].decode()


def test_scenes_are_added_renamed_updated_moved_and_deleted_and_each_is_undone():
    editor, seen = Editor(chain(3)), []
    editor.do("step")
    edits = [
        (["add-scene"], ["Scene 1"]),
        (["add-scene"], ["Scene 1", "Scene 2"]),
        (["rename-scene", "s2", " <u> "], ["Scene 1", "<u>"]),
        (["move-scene", "s2", -1], ["<u>", "Scene 1"]),
        (["update-scene", "s1"], ["<u>", "Scene 1"]),
        (["delete-scene", "s2"], ["Scene 1"]),
    ]
    for action, names in edits:
        seen.append(editor.session.document.extras)
        editor.do(*action)
        assert stored(editor) == names and "<u>" not in editor.html("tabs")
        editor.do("step")
    assert stored(editor, "step") == [5]
    for extras in reversed(seen):
        editor.do("undo")
        assert editor.session.document.extras == extras


def test_a_clicker_gives_the_whole_lecture_in_both_directions():
    editor, rehearsal = Editor("five-clusters", "legal"), []

    def rehearse(*actions, scene=False):
        for action in actions:
            editor.do(*action)
        rehearsal.append(screen(editor))
        if scene:
            editor.do("add-scene")

    rehearse(scene=True)
    rehearse(["send", key("direction", "2", "1")])
    rehearse(["step"])
    rehearse(["step"], scene=True)
    rehearse(["run"], scene=True)
    editor.do("step-to-scene", "s3", False)
    rehearse(["tab", "two-paths"], ["rule-out", "A", "0"], ["set-reduction", "max"], scene=True)
    rehearse(["triangulate"], scene=True)
    rehearse(["eliminate", "E"])
    rehearse(["eliminate", "B"], scene=True)
    rehearse(["leave-triangulation"], ["clear-all-evidence"], ["step"], scene=True)
    rehearse(["step"])
    rehearse(["step"])
    assert len({repr(stop) for stop in rehearsal}) == len(rehearsal)

    hall = Editor(native.loads(downloaded(editor, "save")))
    for expected in rehearsal:
        hall.do("go-on")
        assert screen(hall) == expected
    for expected in [*rehearsal[-2::-1], rehearsal[0]]:
        hall.do("go-back")
        assert screen(hall) == expected


def test_without_scenes_the_clicker_steps():
    editor = Editor(chain(3))
    for name in ("go-on", "go-on", "go-back"):
        editor.do(name)
    assert editor.session.trace.cursor == 1
    assert "Scenes" not in editor.html("tabs")


def test_scenes_follow_renames_and_deletions():
    editor = Editor("five-clusters", "legal")
    editor.do("set-weight", "A", "0", "0.25")
    editor.do("rule-out", "B", "1")
    send(editor, "2", "1")
    editor.do("add-scene")
    editor.do("clear-all-evidence")
    editor.do("rename", key("variable", "A"), "Z")
    editor.do("rename-state", "Z", "0", "off")
    editor.do("move-state", "Z", "off", 1)
    editor.do("rename", key("cluster", "2"), "two")
    editor.do("rename-graph", "legal", "good")
    editor.select(("variable", "B"))
    editor.do("delete")
    assert "evidence in “Scene 1”" in editor.notice
    editor.do("tab", None)
    editor.do("play-scene", 0)
    assert editor.model.evidence == {"Z": Likelihood([1, 0.25])}
    assert editor.session.view.tab == "good"
    assert editor.session.trace.script[0].pairs == (("two", "1"),)
    editor.do("delete-graph")
    assert not stored(editor) and "the scene “Scene 1”" in editor.notice
    editor.do("undo")
    assert stored(editor, "tab") == ["good"]


def test_the_teacher_s_own_work_waits_through_a_lecture_a_rename_and_a_reload():
    page = Page()
    open_document(page.session, Editor("five-clusters").session.document)
    for tab, name in (("legal", "A"), ("no-path", "B")):
        page.do("tab", tab)
        page.do("rule-out", name, "0")
        page.do("add-scene")
    page.do("clear-all-evidence")
    page.do("set-weight", "C", "1", "3")
    send(page, "2", "1")
    other = screen(page)
    page.do("tab", "legal")
    page.do("set-damping", "0.5")
    page.do("step")
    own = screen(page)

    page.do("go-on")
    page.do("rule-out", "D", "1")
    aside = screen(page)
    for name in ("go-on", "go-back", "go-on"):
        page.do(name)
    page.do("rename", key("variable", "C"), "was C")
    page = page.reloaded()
    assert "2/2" in page.html("tabs")
    page.do("rename", key("variable", "was C"), "C")
    page.do("end-lecture")
    assert screen(page) == own
    page.do("tab", "no-path")
    assert screen(page) == other
    page.do("dismiss")
    page.do("menu", "Scenes")
    assert text(page.html("tabs")).count("A and D") == 1
    page.do("take-up-work", 0)
    assert screen(page) == aside


def test_a_handout_has_neither_scenes_nor_text_and_plays_none_that_are_put_in():
    teacher = Editor(chain(3))
    teacher.do("write-text", "t1", None, [0, 0], "secret 0.75")
    teacher.do("run")
    teacher.do("add-scene")
    teacher.do("rename-scene", "s1", "secret 0.25")
    teacher.do("go-on")
    teacher.do("set-exercise")
    teacher.select(("variable", "x1"))
    teacher.do("add-tasks", "inward")
    file = downloaded(teacher, "save-handout")
    assert not any(word in file for word in ("secret", "scenes", "lecture"))
    handout = native.loads(file)
    student = Editor(replace(handout, extras={**teacher.session.document.extras, **handout.extras}))
    student.do("ping")
    for action in (["go-on"], ["play-scene", 0]):
        student.do(*action)
        assert student.session.trace.cursor == 0
    assert "secret" not in student.html("tabs")


def test_scenes_that_a_program_wrote_need_no_names_and_junk_is_passed_over():
    scenes = [{"step": 2}, 7, {"id": "s1", "name": 3, "tab": "lost", "stepped_to": []}]
    editor = Editor(replace(chain(3), extras={"scenes": scenes}))
    editor.do("go-on")
    assert editor.session.trace.cursor == 2
    editor.do("delete-scene", "s1")
    assert editor.session.document.extras["scenes"] == [
        {"id": "s2", "name": "Scene 2", "tab": "lost"},
        7,
    ]


@pytest.mark.parametrize("theirs", [[{"name": "hall", "id": 1}, "yard"], {"hall": 1}, "two", 0])
def test_what_a_file_already_called_scenes_is_not_played_and_is_never_lost(theirs):
    editor = Editor(replace(chain(3), extras={"scenes": theirs}))
    assert "Scenes" not in editor.html("tabs")
    editor.do("add-scene")
    editor.do("rename", key("variable", "x0"), "y")
    assert "1 scene" in editor.html("tabs")
    editor.do("delete-scene", "s1")
    assert list(native.loads(native.dumps(editor.session.document)).extras.values()) == [theirs]


def test_a_scene_keeps_the_fields_that_its_author_added():
    editor = Editor(replace(chain(3), extras={"scenes": [{"evidence": {"x0": 1}, "say": "Hi"}]}))
    editor.do("rename", key("variable", "x0"), "y")
    assert (stored(editor, "say"), stored(editor, "evidence")) == (["Hi"], [{"y": 1}])
    for action in (["go-on"], ["end-lecture"], ["menu", "Scenes"]):
        editor.do(*action)
        assert "set aside" not in editor.html("tabs")


def observed_in_turn(editor, names):
    for name in names:
        editor.do("clear-all-evidence")
        editor.do("rule-out", name, "0")
        editor.do("add-scene")


def test_playing_scenes_leaves_redo_alone_and_is_undone_at_once():
    page = Page()
    observed_in_turn(page, "ABC")
    page.do("rename", key("variable", "A"), "Z")
    page.do("undo")
    page.do("go-on")
    page.do("go-on")
    page.do("undo")
    assert list(page.model.evidence) == ["C"]
    page.do("redo")
    page = page.reloaded()
    assert list(page.model.evidence) == ["B"]
    page.do("redo")
    page.do("go-back")
    assert list(page.model.evidence) == ["Z"]


def test_a_scene_is_compared_with_the_last_only_at_the_same_point_of_the_run():
    scenes = [{"finished": True, "evidence": seen} for seen in ({}, {"x0": "0"}, {"x0": "1"})]
    editor = Editor(replace(chain(2), extras={"scenes": [*scenes, {"step": 3}]}))
    for _ in scenes:
        editor.do("go-on")
    assert [cell[:5] for cell in table(editor, "former")["x1"]] == ["0.900", "0.100"]
    editor.do("go-on")
    assert "Before" not in editor.html("dock")


@pytest.mark.parametrize(("press", "expected"), [("go-on", "x3"), ("go-back", "x1")])
def test_the_lecture_goes_on_from_a_scene_that_was_deleted(press, expected):
    editor = Editor(chain(4))
    observed_in_turn(editor, ["x0", "x1", "x2", "x3"])
    editor.do("play-scene", 2)
    editor.do("delete-scene", "s3")
    editor.do(press)
    assert list(editor.model.evidence) == [expected]


@pytest.mark.parametrize(("length", "stops"), [(4, [14, *range(9, -1, -1)]), (2, range(6, -1, -1))])
def test_every_press_goes_back_from_an_end_that_an_edit_has_moved(length, stops):
    """A chain of n variables sends 4n - 2 messages."""
    editor = Editor(chain(4))
    editor.do("add-scene")
    editor.do("run")
    editor.select(("variable", "x3"), ("factor", "f3"))
    editor.do("delete")
    editor.do("add-scene")
    assert stored(editor, "step") == [None, 10]
    editor = Editor(replace(chain(length), extras=editor.session.document.extras))
    editor.do("play-scene", 1)
    for stop in stops:
        assert editor.session.trace.cursor == stop
        editor.do("go-back")
