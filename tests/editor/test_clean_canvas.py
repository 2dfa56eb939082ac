"""Nothing on the canvas covers anything else, nothing moves in a run, and layouts fill the view."""

import re
from dataclasses import replace

import numpy as np
import pytest

from sepset import Document, Factor, Model, Variable
from sepset.examples import EXAMPLES
from sepset.model.document import Positions
from sepset_editor.canvas.marks import Layer, Text
from sepset_editor.canvas.painters import scene_of
from sepset_editor.core import fixtures, placing
from sepset_editor.core.board import tabs_of
from sepset_editor.core.commands import perform
from sepset_editor.features.exports.figure import figure_of
from sepset_editor.features.exports.svg import write_svg
from tests.editor.collisions import collisions, things_of
from tests.editor.debugging import chain
from tests.editor.sessions import Editor, key

CROWDED = {
    "hamming",
    "kalman",
    "map-colouring",
    "sudoku-4",
    "ldpc",
    "denoising",
    "sudoku-9",
    "gaussian-grid",
    "frustrated-grid",
}


def example(name, tab=None, size=(840, 740)):
    editor = Editor()
    perform(editor.session, "resized", *size)
    perform(editor.session, "open-example", name)
    editor.do("tab", tab)
    return editor


def close_up(session):
    """All of the drawing, with all of its details."""
    session.look(session.view.viewport._replace(scale=1, width=9000, height=9000))


def on_screen(session):
    """The box around all that is drawn, in the canvas's pixels."""
    table = np.array([thing[1:5] for thing in things_of(scene_of(session))])
    corners = (table[:, :2] - table[:, 2:]).min(axis=0), (table[:, :2] + table[:, 2:]).max(axis=0)
    return np.concatenate([session.view.viewport.on_screen(corner) for corner in corners])


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n in CROWDED)) for n in EXAMPLES]
)
def test_nothing_overlaps_in_an_example_before_during_or_after_a_run(name):
    session = example(name).session
    for tab in tabs_of(session.model):
        session.open_tab(tab)
        close_up(session)
        assert not collisions(session), tab
        if session.trace:
            perform(session, "set-root", session.board.graph.clusters[0].name)
            session.select(session.board.items[1:2])
            for number in (len(session.board.links), 1200):
                session.trace.seek(number)
                assert not collisions(session), (tab, number)


@pytest.mark.parametrize(("name", "tab"), [("three-factors", None), ("five-clusters", "legal")])
def test_a_step_moves_nothing_and_places_nothing(name, tab, monkeypatch):
    editor = example(name, tab)
    editor.do("step")
    monkeypatch.setattr(placing, "fixtures_of", None)
    places = {}
    for _ in range(30):
        editor.do("step")
        scene = scene_of(editor.session)
        for mark in (*scene[Layer.ARROW], *scene[Layer.CHIP]):
            assert places.setdefault((mark.layer, mark.target or mark.at), mark.at) == mark.at
    tags = [target for layer, target in places if layer is Layer.CHIP and "direction" in target]
    assert len(tags) == 2 * len(editor.session.board.links)


@pytest.mark.slow
def test_long_message_numbers_keep_to_their_places():
    session = example("hamming").session
    options = replace(session.options, tolerance=0, max_sweeps=4000)
    session.runner.place(None, session.runner.position(None)._replace(options=options))
    assert session.trace.seek(123_456) == 123_456
    assert "…456" in [mark.text for mark in scene_of(session)[Layer.SMALL]]
    assert not collisions(session)


@pytest.mark.parametrize(("name", "tab"), [("asia", None), ("five-clusters", "legal")])
def test_an_amended_drawing_is_the_same_as_a_fresh_one(name, tab):
    session, random = example(name, tab).session, np.random.default_rng(0)
    close_up(session)
    seen = []
    for turn in range(10):
        session.select([session.board.items[random.integers(len(session.board.items))]])
        if turn == 5:
            perform(session, "add-cluster" if tab else "add-variable")
        for way in random.choice(["left", "right", "up", "down"], 2).repeat(4):
            perform(session, f"nudge-{way}")
        seen.append((session.document, scene_of(session)))
    for document, scene in seen:
        scene_of(Editor(chain(2)).session)
        session.open(document, tab)
        close_up(session)
        fresh = scene_of(session)
        assert fresh[Layer.EDGE] == scene[Layer.EDGE]
        assert {*fresh[Layer.CHIP], *fresh[Layer.BAR]} <= {*scene[Layer.CHIP], *scene[Layer.BAR]}


def test_a_nudge_searches_again_only_near_the_node(monkeypatch):
    editor, searched = Editor(chain(40)), []
    close_up(editor.session)
    editor.select(("variable", "x20"))
    search = fixtures.beside
    monkeypatch.setattr(fixtures, "beside", lambda *a: searched.append(a) or search(*a))
    editor.do("nudge-down")
    assert 0 < len(searched) < 12
    assert not collisions(editor.session)


def test_an_edge_goes_round_a_node_and_all_that_belongs_to_it_follows():
    model = Model(map(Variable, "AB"), [Factor("f", "A", [1, 2]), Factor("g", "B", [1, 2])])
    positions = Positions({"A": (0, 0), "B": (200, 0)}, {"f": (400, 0), "g": (200, 150)})
    editor, link = Editor(Document(model, positions=positions)), key("link", "f", "A")
    editor.do("click", key("direction", "f", "A"))
    [route] = [effect[1] for effect in editor.effects if effect[0] == "travel"]
    editor.do("click", link)
    scene = scene_of(editor.session)
    stretches = [(line.start, line.end) for line in scene[Layer.EDGE] if line.target == link]
    assert len(stretches) == len(route) - 1 > 1
    assert set(stretches) <= {(line.start, line.end) for line in scene[Layer.STRONG]}
    assert not collisions(editor.session)
    bend, svg = stretches[0][1], write_svg(figure_of(editor.session), "")
    ends = np.array(re.findall(r'x2="(\S+)" y2="(\S+)"', svg), float)
    assert np.isclose(ends, bend[:2], atol=0.01).all(axis=1).any()
    assert editor.session.document.positions == positions


@pytest.mark.slow
def test_a_large_drawing_is_clear_wherever_one_looks():
    editor = Editor(chain(200))
    editor.do("sweep")
    for name in ("x20", "x150"):
        editor.do("looked", *editor.session.document.positions.variables[name], 1)
        assert scene_of(editor.session)[Layer.SMALL]
        assert not collisions(editor.session)


def test_an_empty_belief_says_that_it_is_unknown():
    texts = [mark.text for mark in scene_of(Editor(chain(2)).session)[Layer.SMALL]]
    assert texts[:4] == ["0", "?", "1", "?"]


@pytest.mark.parametrize("size", [(390, 440), (600, 1000), (780, 560)])
@pytest.mark.parametrize("name", ["markov-chain", "asia"])
def test_an_example_fills_the_view_and_keeps_clear_of_its_notes(name, size):
    editor = example(name, None, size)
    editor.do("overlaid", 40, 70)
    editor.do("run")
    left, top, right, bottom = on_screen(editor.session)
    assert min(left, top - 40, size[0] - right, size[1] - 70 - bottom) >= 0
    share = max((right - left) / size[0], (bottom - top) / (size[1] - 110))
    assert share > 0.8 or editor.session.view.viewport.scale > 1.25
    close_up(editor.session)
    assert not collisions(editor.session)


def test_only_tidying_turns_a_users_own_layout_upright():
    document = chain(4)
    editor = Editor(replace(document, positions=Editor(document).session.document.positions))
    before = editor.session.document.positions
    editor.do("resized", 500, 900)
    assert editor.session.document.positions == before
    scale = editor.session.view.viewport.scale
    editor.do("tidy")
    assert len({x for x, _ in editor.session.document.positions.variables.values()}) == 1
    assert editor.session.view.viewport.scale > 1.3 * scale


@pytest.mark.parametrize(("name", "tab"), [("asia", None), ("five-clusters", "legal")])
def test_numbers_are_large_when_presenting(name, tab):
    editor = example(name, tab)
    editor.do("run")
    editor.do("toggle-presentation")
    marks = scene_of(editor.session)[Layer.SMALL]
    figures = [m for m in marks if isinstance(m, Text) and re.search(r"\d\.\d", m.text)]
    pixels = np.array([m.size for m in figures]) * editor.session.view.viewport.scale
    assert np.median(pixels) >= 14
    assert pixels.min() >= 11
    assert not collisions(editor.session)


@pytest.mark.parametrize(("gap", "grows"), [(200, True), (44, False)])
def test_presented_text_grows_unless_it_would_cover_a_node(gap, grows):
    model = Model(map(Variable, "AB"), [Factor("f", "AB", [1, 2, 3, 4])])
    positions = Positions({"A": (0, 0), "B": (900, 0)}, {"f": (450, 0)})
    texts = {
        "1": {"at": [-30, gap - 15], "text": "A parent\nand its child\nare tied\nby one\ntable"}
    }
    editor = Editor(Document(model, positions=positions, extras={"texts": texts}))
    editor.do("toggle-presentation")
    [mark] = [m for m in scene_of(editor.session)[Layer.NAME] if m.text == "A parent"]
    assert (mark.size * editor.session.view.viewport.scale >= 18) == grows
    assert not collisions(editor.session)


def test_an_arrowhead_that_meets_a_card_aslant_keeps_off_it():
    table = Factor("f", "AB", [0.5] * 4, child="B")
    model = Model(map(Variable, "AB"), [table])
    cards = {"A": (0, 0), "B": (400, 230)}
    editor = Editor(Document(model, positions=Positions(cards, {"f": (9, 99)}, {}, cards)), "")
    assert scene_of(editor.session)[Layer.ARROW]
    assert not collisions(editor.session)


def test_every_sent_arrow_of_an_export_has_its_label():
    session = example("hamming").session
    session.trace.seek(2 * len(session.board.links))
    marks = figure_of(session).marks
    arrows = {mark.target for mark in marks if mark.layer is Layer.ARROW}
    assert len(arrows) == 2 * len(session.board.links)
    assert arrows <= {mark.target for mark in marks if mark.layer is Layer.CHIP}


@pytest.mark.parametrize("plain", [False, True])
def test_an_exported_name_keeps_clear_of_placed_text(plain):
    model = Model(map(Variable, "AB"), [Factor("f", "AB", [1, 2, 3, 4])])
    positions = Positions({"A": (0, 0), "B": (300, 0)}, {"f": (150, 0)})
    texts = {"1": {"at": [100, -35], "text": "Just above the factor"}}
    session = Editor(Document(model, positions=positions, extras={"texts": texts})).session
    marks = figure_of(session, plain=plain).marks
    [name] = [mark for mark in marks if isinstance(mark, Text) and mark.text == "f"]
    assert name.at.y > 0


def test_an_export_does_not_depend_on_where_one_has_looked():
    def exported(looks):
        editor = example("ldpc")
        session = editor.session
        session.trace.seek(2 * len(session.board.links))
        for point in session.drawing.points[:looks]:
            editor.do("looked", *point, 2)
        return figure_of(session).marks

    assert exported(0) == exported(10)
