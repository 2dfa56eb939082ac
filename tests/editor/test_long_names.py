"""Long names that are alike at both ends can be told apart, and are offered whole."""

import random
import re
import unicodedata
from html import unescape
from itertools import combinations, product

import pytest

from sepset import Cluster, ClusterGraph, Document, Edge, Factor, Model, Variable
from sepset.text.formulas import Words, joined
from sepset_editor.canvas.marks import Layer
from sepset_editor.canvas.painters import scene_of
from sepset_editor.core.board import NETWORK
from sepset_editor.features.exports.charts import chart_figure
from sepset_editor.layout import sizes
from sepset_editor.widgets.dock import charts_shown
from sepset_editor.widgets.names import shrinking, wrapping
from sepset_editor.widgets.pieces import table_heading
from tests.editor.long_names import BANDS, CHILD, GRADES, PARENTS, long_names
from tests.editor.sessions import Editor, key


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", str(html)))


def drawn(editor, layer):
    return [mark.text for mark in scene_of(editor.session)[layer]]


def stands_for(short, name):
    return re.fullmatch(".+".join(map(re.escape, short.split("…"))), name)


@pytest.mark.parametrize("seed", range(12))
def test_shortened_names_fit_and_each_can_stand_for_only_one(seed):
    chance = random.Random(seed)
    words = ["pump", "pressure", "premium", "low", "lower", "high", "7", "12", "120", "Außen"]
    slots = [chance.sample(words, chance.choice([1, 1, 3])) for _ in range(5)]
    names = ["_ "[seed % 2].join(parts) for parts in product(*slots)][:9]
    for room in (110, 150):
        short = [sizes.clipped(name, room, 12, names) for name in names]
        assert len(set(short)) == len(names)
        assert all(map(stands_for, short, names))
        assert max(sizes.text_width(text, 12) for text in short) <= room


@pytest.mark.parametrize(
    "names",
    [
        [f"position_of_the_robot_arm[{time}]" for time in ("t", "t+1", "t-1")],
        [f"household income per year {sign} 50000" for sign in ("<", "<=", ">")],
        ["the_long_running_variable_name a", "the_long_running_variable_name_a"],
        [f"pixel_row_{row}_column_{column}" for row in (1, 2, 11) for column in (1, 11)],
        [f"{10**power}_to_{2 * 10**power - 1}" for power in range(3, 7)],
    ],
)
def test_in_no_room_do_two_names_look_the_same(names):
    assert len({sizes.shown(name, names) for name in names} - {""}) == len(names)
    for room in range(10, 170, 8):
        short = [text for name in names if (text := sizes.clipped(name, room, 11, names))]
        assert len(set(short)) == len(short)


@pytest.mark.parametrize(
    "names",
    [
        [f"पिछली_तिमाही_में_{word}_से_संतुष्टि" for word in ("कीमत", "किमत", "कुमत")],
        ["ความพึงพอใจของลูกค้าในไตรมาสที่แล้ว", "ความพึงพอใจของลูกค่าในไตรมาสที่แล้ว"],
        [unicodedata.normalize("NFD", f"mức_độ_hài_lòng_{word}_nhất") for word in ("má", "mà")],
    ],
)
def test_a_letter_keeps_its_marks(names):
    def is_whole(piece, name):
        gaps = [at for at, sign in enumerate(f"{name} ") if unicodedata.category(sign)[0] != "M"]
        return piece in {name[start:end] for start, end in product(gaps, gaps)}

    for room in range(30, 170, 8):
        short = {name: text for name in names if (text := sizes.clipped(name, room, 11, names))}
        assert len(set(short.values())) == len(short)
        for name, text in short.items():
            assert all(is_whole(piece, name) for piece in text.split("…") if piece)
    for name in names:
        pieces = re.split("<[^>]*>", wrapping(name) + shrinking(name, names))
        assert all(is_whole(piece, name) for piece in pieces if piece)


def test_a_name_that_differs_from_others_all_along_is_still_drawn():
    name = "abcdefghij" * 6
    names = [name, *(name[:end] + "?" for end in range(0, 60, 3))]
    assert sizes.shown(name, names)
    session = Editor(Document(Model(map(Variable, names), [])), NETWORK).session
    session.look(session.view.viewport._replace(scale=1))
    titles = [mark.text for mark in scene_of(session)[Layer.TITLE]]
    assert len(titles) == len(names) and all(titles)


def test_an_arrow_between_hebrew_names_still_points_at_its_receiver():
    editor = Editor(
        Document(Model([Variable("גשם", ["0", "1"])], [Factor("ענן", ["גשם"], [1, 3])]))
    )
    editor.do("step")
    for region in ("inspector", "transport"):
        assert re.search("ענן ?\N{LEFT-TO-RIGHT MARK}→ ?גשם", text_of(editor.html(region)))


def test_a_loop_of_hebrew_names_reads_the_way_that_it_goes():
    names = ["אלף", "בית", "גימל"]
    graph = ClusterGraph(
        "ring",
        [Cluster(name, ["x"]) for name in names],
        [Edge(ends, ["x"]) for ends in combinations(names, 2)],
    )
    editor = Editor(Document(Model([Variable("x", ["0", "1"])], [], graphs=[graph])), "ring")
    editor.do("dock", "Problems")
    sentence = editor.soup("dock").select_one(".problems button").get_text()
    assert sentence.count("\N{LEFT-TO-RIGHT MARK}→") == sentence.count("→") == 3


def test_long_labels_stand_whole_under_a_plot_and_not_on_its_curves():
    editor = Editor(long_names())
    editor.do("run")
    editor.do("dock", "Plots")
    *_, chart = charts_shown(editor.session)
    assert chart.series
    assert not any(series.label for series in chart.series)
    assert f"{PARENTS[0]}=rated_by" in chart.keys[0].label
    assert chart.keys[0].label in text_of(editor.html("dock"))
    written = {getattr(mark, "text", "") for mark in chart_figure(chart).marks}
    assert {f"{PARENTS[0]} =", chart.keys[0].label.partition("=")[2]} <= written


def test_a_heading_can_break_between_names_that_are_long_only_together():
    names = joined(map(Words, ["Intelligence", "Difficulty", "Grade"]))
    assert table_heading(names) == "<th>Intelligence, Difficulty, Grade</th>"


def test_the_letters_that_differ_outlast_the_rest():
    assert [sizes.clipped(band, 40, 11, BANDS) for band in BANDS] == ["…low", "…high"]


@pytest.mark.parametrize("name", [*PARENTS, "<b>a&b</b>_" * 3, "x" * 40, "数据" * 12, "a  b"])
def test_panels_hold_every_letter_as_text(name):
    assert text_of(wrapping(name)) == text_of(shrinking(name, PARENTS)) == name
    assert max(map(len, map(text_of, re.split("<wbr>| ", wrapping(name))))) <= 13


@pytest.mark.parametrize(("tab", "layer"), [(NETWORK, Layer.TITLE), (None, Layer.NAME)])
def test_the_canvas_tells_names_apart_at_any_zoom_and_spells_out_what_is_pointed_at(tab, layer):
    editor = Editor(long_names(), tab)
    editor.do("zoom-reset")
    near = drawn(editor, layer)
    editor.do("hover", key("variable", PARENTS[1]))
    assert f">{PARENTS[1]}<" in editor.html("overlay").partition("click-tip")[2]
    while not (far := drawn(editor, Layer.CAPTION)):
        editor.do("zoom-out")
    for texts, name in product((near, far), PARENTS):
        assert sum(bool(stands_for(text, name)) for text in texts) == 1


def test_clusters_seen_from_afar_show_their_scopes():
    editor = Editor("five-clusters", "legal")
    while not (captions := drawn(editor, Layer.CAPTION)):
        editor.do("zoom-out")
    scopes = [list(cluster.scope) for cluster in editor.model.graph("legal").clusters]
    assert [re.findall("[A-Z]", caption) for caption in captions] == scopes


def test_beliefs_and_the_table_editor_spell_names_out():
    editor = Editor(long_names())
    editor.do("run")
    editor.do("dock", "Beliefs")
    assert all(name in text_of(editor.html("dock")) for name in (*PARENTS, *GRADES, *BANDS))
    editor.select(("factor", f"table_for_{CHILD}"))
    editor.do("grid-point", f"table_for_{CHILD}", 5, 1)
    cell = zip([*PARENTS, CHILD], [*GRADES, BANDS[1]], strict=True)
    assert ", ".join(map(" = ".join, cell)) in text_of(editor.html("inspector"))
