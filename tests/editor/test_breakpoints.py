"""Breakpoints stop where a reading of every message would, and cost little more than the run."""

import cProfile
import math
import pstats

import numpy as np
import pytest

from sepset import Factor, GaussianFactor, Model, Options, Trace, Variable, bethe
from sepset.examples import EXAMPLES
from sepset.model.document import Document
from sepset_editor.core import run
from sepset_editor.core.commands import perform
from sepset_editor.core.items import Item
from sepset_editor.features.debugger.breakpoints import breakpoints_of
from sepset_editor.features.debugger.motion import stop_reason
from sepset_editor.features.debugger.reading import marginal_of
from sepset_editor.widgets.dock import charts_shown
from tests.editor.debugging import chain, status
from tests.editor.sessions import Editor, ticking_clock


def opened(source, tab=None):
    return Editor(EXAMPLES[source].build() if source in EXAMPLES else source, tab)


def stops(editor):
    """Press Run until the end."""
    found, trace = {}, editor.session.trace
    while not run.verdict_at_cursor(trace):
        editor.do("run")
        if reason := stop_reason(editor.session):
            found[trace.cursor] = reason
    return found


def one_by_one(trace, name):
    """A belief at every count, from the whole state at each."""
    for count in range(trace.length + 1):
        trace.seek(count)
        yield marginal_of(trace.belief(name)) or (math.nan, math.nan)


@pytest.mark.parametrize("reduction", ["sum", "max"])
@pytest.mark.parametrize(
    "source",
    ["five-clusters", "odd-shapes", "huge-values", "rare-but-possible", "contradiction", "kalman"],
)
def test_a_course_is_the_belief_at_each_count(source, reduction):
    model = opened(source).model
    for graph in (bethe(model), *model.graphs[:3]):
        trace = Trace(model, graph, Options(reduction=reduction, max_sweeps=3))
        trace.seek(80)
        for name in list(model.sizes)[:5]:
            course = trace.course(name, range(trace.length + 1))
            expected = np.array(list(one_by_one(trace, name)))
            np.testing.assert_allclose(course, expected, rtol=1e-9, atol=1e-300)
            assert ((course == 0) == (expected == 0)).all()


def test_run_stops_at_every_crossing_of_a_swinging_belief():
    editor = opened("frustrated-grid")
    editor.session.runner.place(None, run.Position(Options(schedule="flooding", max_sweeps=25)))
    variable = editor.model.variables[5]
    editor.do("break-on-crossing", variable.name, {"state": variable.states[1], "level": "0.45"})
    found = stops(editor)
    above = [belief[1] > 0.45 for belief in one_by_one(editor.session.trace, variable.name)]
    assert list(found) == [n for n in range(1, len(above)) if above[n] != above[n - 1]]
    assert len(found) > 3


def test_run_stops_wherever_a_state_is_lost():
    editor = opened("sudoku-4")
    editor.do("break-on-zero", False)
    found, trace, expected = stops(editor), editor.session.trace, {}
    for variable in reversed(editor.model.variables):
        possible = np.array(list(one_by_one(trace, variable.name))) > 0
        for count, state in np.argwhere(possible[:-1] > possible[1:])[::-1]:
            expected[count + 1] = f"{variable.name}={variable.states[state]} becomes impossible"
    assert found == expected != {}


@pytest.mark.parametrize(("state", "level"), [("0", 0), ("1", 1)])
def test_a_level_at_either_end_is_reached_by_certainty_alone(state, level):
    for weight, stopped in ((0, True), (1e-30, False)):
        editor = Editor(Document(Model([Variable("A")], [Factor("f", ["A"], [weight, 1])])))
        editor.do("break-on-crossing", "A", {"state": state, "level": str(level)})
        editor.do("run")
        assert (f"P(A={state}) reaches {level}" in status(editor)) == stopped


def test_rounding_is_no_crossing_of_a_mean_that_stays_on_the_level():
    priors = [GaussianFactor(f"p{k}", "x", [[k]], [0.3 * k]) for k in (1, 3, 7, 11, 13)]
    editor = Editor(Document(Model([Variable("x", continuous=True)], priors)))
    editor.do("break-on-crossing", "x", {"state": "", "level": "0.3"})
    assert breakpoints_of(editor.session)
    assert stops(editor) == {}


def test_no_stop_is_missed_while_the_record_is_dropped(monkeypatch):
    monkeypatch.setattr(run, "HISTORY_BYTES", 4000)
    editor = Editor(chain(150))
    editor.select(("variable", "x75"))
    editor.do("breakpoint")
    assert len(stops(editor)) == 4
    assert editor.session.trace.first > 0


def test_no_stop_is_missed_where_the_record_holds_only_two_waves(monkeypatch):
    monkeypatch.setattr(run, "HISTORY_BYTES", 5000)
    monkeypatch.setattr(run, "_CELLS_AT_ONCE", 400)
    editor, options = Editor(chain(20)), Options(schedule="flooding", max_sweeps=6)
    editor.session.runner.place(None, run.Position(options))
    editor.select(("variable", "x10"))
    editor.do("breakpoint")
    trace, node = editor.session.trace, editor.session.board.index["variable", "x10", ""]
    whole = Trace(trace.model, trace.graph, options)
    expected = [n for n in range(1, whole.seek(10**6) + 1) if node in whole.sent(n)[1:3]]
    assert list(stops(editor)) == expected != []


@pytest.mark.parametrize("schedule", ["flooding", "sequential", "random"])
def test_run_stops_at_the_first_belief_that_is_all_zero(schedule):
    same, differ = np.eye(2), 1 - np.eye(2)
    factors = [Factor("f", "AB", same), Factor("g", "BC", same), Factor("h", "CA", differ)]
    editor = Editor(Document(Model(map(Variable, "ABC"), factors, {"A": "0"})))
    editor.session.runner.place(None, run.Position(Options(schedule=schedule)))
    editor.do("break-on-zero", True)
    editor.do("run")
    trace, clusters = editor.session.trace, range(6)
    assert stop_reason(editor.session) == "A contradiction arises"
    assert not all(trace.cluster_belief(c).unnormalised.any() for c in clusters)
    trace.seek(trace.cursor - 1)
    assert all(trace.cluster_belief(c).unnormalised.any() for c in clusters)


def test_a_breakpoint_counts_from_when_it_is_set_or_cleared_during_a_run():
    for was_set in (False, True):
        editor = Editor(chain(150), clock=ticking_clock(0.01))
        editor.select(("variable", "x75"))
        if was_set:
            editor.do("breakpoint")
        perform(editor.session, "run")
        editor.session.select([Item("variable", "x75")])
        editor.do("breakpoint")
        assert stop_reason(editor.session) == ("" if was_set else "x75 sends or receives")


def calls_of_a_run(*, watched):
    """Work is counted in calls, on a clock that gives a wave about as long as the page does."""
    editor = opened("frustrated-grid")
    editor.session.jobs.clock = ticking_clock(2e-4)
    editor.session.runner.place(None, run.Position(Options(schedule="flooding")))
    editor.paint()
    editor.do("dock", "Plots" if watched else "Beliefs")
    if watched:
        variable = editor.model.variables[0]
        editor.do("break-on-crossing", variable.name, {"state": variable.states[0], "level": "0"})
        editor.do("break-on-zero", False)
        editor.do("break-on-zero", True)
    with cProfile.Profile() as profile:
        editor.do("run")
    assert "Oscillating" in status(editor)
    assert not watched or len(charts_shown(editor.session)[1].series[0].x) > 60
    return pstats.Stats(profile).total_calls


def test_breakpoints_and_plots_add_little_to_a_run(monkeypatch):
    plain = calls_of_a_run(watched=False)
    assert calls_of_a_run(watched=True) < 1.5 * plain
