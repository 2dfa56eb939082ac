"""The debugger's timeline: stepping, sending by hand, breakpoints, reruns and bookmarks."""

import json
import random

import pytest

from sepset.examples import EXAMPLES
from sepset_editor.canvas.theme import Ink
from sepset_editor.core import run
from sepset_editor.core.bookmark import bookmark, resume, send_in_order
from sepset_editor.core.commands import perform
from sepset_editor.features.debugger.reading import Readout, reading_of
from tests import oracle
from tests.editor.debugging import arrows, canvas_texts, chain, printed, send, status, table, text
from tests.editor.sessions import Editor, key

THREE = printed(oracle.marginals(oracle.case("three-factors")))


def cursor(editor):
    return editor.session.trace.cursor


def example(name):
    editor = Editor(EXAMPLES[name].build())
    resume(editor.session, editor.session.document.extras.get("view"))
    return editor


def test_a_belief_is_called_exact_only_once_it_is():
    editor = Editor("three-factors")
    editor.select(("variable", "x1"))
    for number in range(1, 15):
        editor.do("step")
        assert f"Message {number} μ" in status(editor)
        beliefs, standings = table(editor), table(editor, "standing")
        assert all(beliefs[n] == THREE[n] for n in THREE if standings[n] == ["exact"])
        assert (set(map(tuple, standings.values())) == {("exact",)}) <= (number > 7)
    assert editor.session.view.selection == ()
    assert table(editor) == table(editor, "exact") == THREE
    assert {f"= {p}" for row in THREE.values() for p in row} <= set(canvas_texts(editor))
    editor.do("step")
    assert editor.notice == "The run has ended."


def test_stepping_opens_the_beliefs_unless_there_are_problems_and_is_announced():
    for tab, dock in (("legal", "Beliefs"), ("two-paths", "Problems")):
        editor = Editor("five-clusters", tab)
        editor.do("step")
        assert editor.session.view.dock == dock
        assert ["announce", "Message 1, from 1 to 2."] in editor.effects
        assert "travel" in [effect[0] for effect in editor.effects]


def test_what_is_carried_from_step_to_step_is_what_a_fresh_reading_gives():
    editor, chance = Editor("five-clusters", "legal"), random.Random(0)
    names, links = list(editor.model.sizes), editor.session.board.links
    for _ in range(80):
        if chance.random() < 0.1:
            send(editor, *chance.choice(links).item[1:])
        else:
            editor.do("seek", cursor(editor) + chance.choice([-3, -1, 1, 1, 2, 5]))
        kept, fresh = reading_of(editor.session), Readout(editor.session.trace)
        for one, other in zip(kept.beliefs(names), fresh.beliefs(names), strict=True):
            assert one.marginal == pytest.approx(other.marginal, abs=1e-14)
        assert all(kept.flow(a, b) == fresh.flow(a, b) for a, b, *_ in links)


def test_sweeps_forward_and_back_and_reset():
    editor = Editor("misconception")
    for name, expected in [("step", 1), ("sweep", 16), ("sweep", 32), ("sweep-back", 16)]:
        editor.do(name)
        assert cursor(editor) == expected
    editor.do("reset")
    assert "Message 0" in status(editor)


def test_arrows_show_what_is_ready_and_a_hand_sent_message_replaces_the_future():
    editor = Editor("three-factors")
    leaves = [("x1", "fb"), ("x3", "fa"), ("x4", "fa"), ("fc", "x5")]
    assert set(arrows(editor)) == {key("direction", *pair) for pair in leaves}
    editor.do("run")
    editor.do("seek", 0)
    send(editor, "fc", "x5")
    assert editor.session.trace.length == 1
    assert table(editor)["x5"] == ["0.750", "0.250"]
    fills = [arrows(editor)[key("direction", "x5", end)].fill for end in ("fa", "fc")]
    assert fills == [Ink.SURFACE, Ink.BORDER]
    editor.select(("factor", "fa"))
    editor.do("send-all")
    assert cursor(editor) == 5
    editor.do("run")
    assert table(editor) == THREE
    editor.do("reset")
    assert editor.session.trace.script == ()


def test_the_first_pass_ends_at_the_chosen_root():
    editor = Editor("three-factors")
    editor.select(("variable", "x1"))
    editor.do("make-root")
    editor.do("seek", 7)
    assert [n for n, s in table(editor, "standing").items() if s == ["exact"]] == ["x1"]
    editor.select(("variable", "x1"))
    editor.do("delete")
    assert cursor(editor) == 7


def test_an_edit_reruns_to_the_same_step_and_undo_comes_back_to_it():
    editor = Editor("three-factors")
    editor.do("seek", 12)
    before = table(editor)
    editor.select(("factor", "fa"))
    editor.do("delete")
    assert cursor(editor) == 6
    editor.do("undo")
    assert (cursor(editor), table(editor)) == (12, before)


def test_a_finished_run_stays_finished_and_shows_what_changed():
    editor = Editor("three-factors")
    editor.do("run")
    editor.do("click", key("state", "x5", "1"))
    observed = oracle.case("three-factors") | {"evidence": {"x5": "1"}}
    assert table(editor) == printed(oracle.marginals(observed))
    assert [cell.split()[0] for cell in table(editor, "former")["x3"]] == THREE["x3"]
    editor.do("back")
    assert table(editor, "former")["x3"] == []

    editor = Editor("misconception")
    editor.do("run")
    editor.do("click", key("state", "A", "1"))
    assert "Converged" in status(editor)


def test_a_large_edit_paints_before_its_rerun_and_shows_no_old_number():
    editor = Editor(chain(150))
    editor.do("run")
    assert table(editor)["x0"] == ["0.250", "0.750"]
    perform(editor.session, "click", key("state", "x1", "0"))
    editor.paint()
    assert editor.session.trace is None
    assert "0.750" not in editor.html("dock")
    assert "Rerunning" in status(editor)
    editor.do("hover")
    assert table(editor)["x0"] == ["0.750", "0.250"]


def test_a_rerun_can_be_paused_and_stepped():
    editor = Editor(chain(150))
    editor.do("seek", 100)
    perform(editor.session, "click", key("state", "x1", "0"))
    editor.do("step")
    assert cursor(editor) == 101
    editor.do("run")
    perform(editor.session, "undo")
    editor.paint()
    editor.session.runner.catch_up()
    editor.do("pause")
    assert 0 < cursor(editor) < 100


def test_each_tab_keeps_its_step_through_a_switch_and_a_rename():
    editor = Editor("five-clusters", "legal")
    editor.do("seek", 5)
    editor.do("tab", None)
    assert cursor(editor) == 0
    editor.do("tab", "legal")
    editor.do("rename-graph", "legal", "lawful")
    assert cursor(editor) == 5


def test_play_goes_a_message_at_a_time_and_stops_on_another_tab():
    editor = Editor("five-clusters", "legal")
    editor.do("play")
    assert cursor(editor) >= 1
    assert "Pause" in status(editor)
    editor.do("tab", "no-path")
    assert "Pause" not in status(editor)
    assert cursor(editor) == 0


def test_an_edge_s_inspector_offers_its_messages():
    editor = Editor("five-clusters", "legal")
    editor.select(("edge", "1", "2"))
    assert "δ 1→2 (C)" in editor.html("inspector")
    assert "δ 2→1 (C)" in editor.html("inspector")


def test_play_goes_on_when_its_tab_is_renamed():
    editor = Editor("five-clusters", "legal")
    editor.do("play")
    editor.do("rename-graph", "legal", "lawful")
    assert "Pause" in status(editor)


def test_run_stops_at_each_message_along_an_edge_with_a_breakpoint():
    editor = Editor("five-clusters", "legal")
    editor.select(("edge", "3", "5"))
    editor.do("breakpoint")
    stops = []
    for _ in range(4):
        editor.do("run")
        stops.append(cursor(editor))
        assert "goes along 3 – 5" in status(editor)
    sent = map(editor.session.trace.sent, range(1, stops[-1] + 1))
    assert stops == [s.number for s in sent if {s.source, s.target} == {2, 4}]
    editor.do("remove-breakpoint", 0)
    editor.do("run")
    assert "Converged" in status(editor)


def test_run_stops_when_a_belief_crosses_a_level():
    editor = Editor("five-clusters", "two-paths")
    editor.do("break-on-crossing", "B", {"state": "1", "level": "1/100"})
    editor.do("run")
    assert "P(B=1) crosses 0.01" in status(editor)
    after = float(table(editor)["B"][1])
    editor.do("back")
    assert after <= 0.01 <= float(table(editor)["B"][1])


def test_run_stops_on_an_impossible_state_and_on_a_contradiction():
    editor = Editor("contradiction")
    editor.do("break-on-zero", False)
    editor.do("run")
    assert "A=1 becomes impossible" in status(editor)
    editor.do("break-on-zero", False)
    editor.do("break-on-zero", True)
    editor.do("run")
    assert "A contradiction arises" in status(editor)
    editor.do("break-on-zero", True)
    editor.do("seek", 100)
    assert "Contradiction" in status(editor)
    assert ["exact"] not in table(editor, "standing").values()


def test_damping_is_one_click_from_an_oscillation():
    editor = example("frustrated-grid")
    editor.do("run")
    assert "Oscillating Add damping" in status(editor)
    editor.do("add-damping")
    assert "Converged" in status(editor)
    editor.do("set-damping", "1")
    assert "less than 1" in editor.notice


def test_a_graph_that_cannot_run_says_why():
    editor = Editor("five-clusters", "legal")
    editor.select(("cluster", "1"))
    editor.do("delete")
    editor.do("step")
    assert "φ1" in editor.notice
    assert "Can't run" in status(editor)
    for tab in ("Beliefs", "Messages", "Plots"):
        editor.do("dock", tab)
        assert "φ1" in text(editor.html("dock"))


def test_dropped_history_is_announced_and_reset_starts_again(monkeypatch):
    monkeypatch.setattr(run, "HISTORY_BYTES", 20_000)
    editor = Editor("misconception")
    for tab in ("Messages", "Plots"):
        editor.do("dock", tab)
        editor.do("run")
        assert "were dropped" in text(editor.html("overlay"))
        editor.do("seek", 0)
        assert cursor(editor) > 0
        editor.do("reset")
        assert cursor(editor) == 0


def test_a_bookmark_brings_back_every_tab():
    editor = Editor("five-clusters")
    editor.do("set-reduction", "max")
    editor.do("run")
    editor.do("tab", "legal")
    editor.do("set-damping", 0.25)
    send_in_order(editor.session, [("5", "3"), (2, 3)])
    editor.do("step")
    again = Editor("five-clusters")
    resume(again.session, json.loads(json.dumps(bookmark(editor.session))))
    assert (again.session.view.tab, cursor(again)) == ("legal", 3)
    assert again.session.trace.sent(2)[1:3] == (2, 3)
    for tab in ("legal", None):
        editor.do("tab", tab)
        again.do("tab", tab)
        assert (status(again), table(again)) == (status(editor), table(editor))


@pytest.mark.parametrize(
    "value",
    [
        None,
        [1],
        {"tab": ["legal"], "others": 3},
        {"tab": "gone", "step": 4},
        {"step": "4", "run": {"damping": 7, "schedule": "x", "root": "gone", "memory": 1}},
        {"step": -1, "run": {"order": [["A"], ["A", "B"], 5], "seed": True}},
        {"breakpoints": [3, {"item": ["edge"]}, {"variable": "A", "state": "0", "level": 9**999}]},
        {"breakpoints": [{"tab": None, "item": ["no kind", "A", ""]}, {"every": 1}]},
        {"script": [{"at": 0, "pairs": [["gone", "A"]]}, {"pairs": 1}, 2]},
    ],
)
def test_a_senseless_bookmark_is_passed_over(value):
    editor = Editor("five-clusters")
    resume(editor.session, value)
    editor.do("hover")
    assert (editor.session.view.tab, cursor(editor)) == (None, 0)


def test_the_keys_go_to_a_stage_that_has_its_own_timeline():
    editor = Editor("five-clusters")
    editor.do("triangulate")
    editor.do("step")
    assert "1 of 6 eliminated" in status(editor)
    assert cursor(editor) == 0


def test_a_bookmark_brings_back_the_breakpoints():
    editor, again = Editor("three-factors"), Editor("three-factors")
    editor.select(("factor", "fb"))
    editor.do("breakpoint")
    editor.do("break-on-zero", True)
    editor.do("break-on-crossing", "x5", {"state": "0", "level": "0.6"})
    resume(again.session, json.loads(json.dumps(bookmark(editor.session))))
    again.do("menu", "Breakpoints")
    assert "Breakpoints: 3" in again.html("transport")
    assert "fb sends or receives" in status(again)
    assert "P(x5=0) crosses 0.6" in status(again)


def test_a_message_sent_by_hand_does_not_inherit_a_breakpoints_reason():
    editor = Editor("three-factors")
    editor.select(("factor", "fb"))
    editor.do("breakpoint")
    editor.do("run")
    assert "fb sends or receives" in status(editor)
    editor.do("back")
    send(editor, "x3", "fa")
    assert "fb sends or receives" not in status(editor)
