"""The Network tab: drawing by arrows, its bars, its positions, and the way on."""

import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from sepset import Document, Factor, Model, Variable, formats, junction_tree
from sepset.examples import EXAMPLES
from sepset.factorisation import parse
from sepset.formats import native
from sepset.model.document import Positions
from sepset_editor.canvas.marks import Layer
from sepset_editor.canvas.painters import scene_of
from sepset_editor.canvas.theme import Ink
from sepset_editor.core.board import NETWORK
from sepset_editor.core.commands import perform
from tests import oracle
from tests.editor.debugging import chain, printed, status, text
from tests.editor.keeping import Page
from tests.editor.sessions import Editor, key

GARDEN = oracle.CASES.parent / "formats/samples/garden.net"


def network(source="asia"):
    if isinstance(source, str):
        source = EXAMPLES[source].build() if source in EXAMPLES else Document(parse(source))
    editor = Editor(source, NETWORK)
    editor.do("dismiss")
    return editor


def figures(editor):
    found = {}
    for mark in scene_of(editor.session)[Layer.FIGURE]:
        found.setdefault(editor.model.variables[mark.at.one].name, []).append(mark.text)
    return found


def places(editor):
    return dict(zip(editor.model.sizes, editor.session.drawing.points, strict=True))


def by_brute_force(editor):
    """The unobserved variables' figures, and the evidence's probability."""
    model = json.loads(native.dumps(editor.session.document))
    seen = model.get("evidence", {})
    rows = {name: row for name, row in oracle.marginals(model).items() if name not in seen}
    z, total = (sum(w for _, w in oracle.weights(m)) for m in (model, model | {"evidence": {}}))
    return printed(rows), f"P(evidence) = {float(z / total):.4g} Exact"


def connect(editor, one, other):
    editor.do("connect", key("variable", one), key("variable", other))


@pytest.mark.parametrize(
    ("example", "finding", "factor"),
    [("asia", ("dysp", "no"), "p(smoke)"), ("misconception", ("B", "1"), None)],
)
def test_the_bars_follow_evidence_edits_and_undo_with_no_run(example, finding, factor):
    editor = network(example)
    factor = factor or editor.model.factors[0].name
    for call in [
        ("click", key("state", *finding)),
        ("grid-key", factor, "3", "Enter", False, False),
        ("undo",),
    ]:
        editor.do(*call)
        rows, probability = by_brute_force(editor)
        assert figures(editor) == rows | {finding[0]: ["✕", "✓"]}
        assert probability in status(editor)
    assert editor.session.trace is None


def test_bars_that_are_out_of_date_are_grey_and_have_no_figures():
    editor = network(chain(301))
    editor.do("pick", key("variable", "x9"))
    perform(editor.session, "click", key("state", "x9", "0"))
    editor.paint()
    assert figures(editor) == {"x9": ["✓", "✕"]}
    assert {bar.fill for bar in scene_of(editor.session)[Layer.BAR]} == {Ink.BORDER}
    assert "Exact" not in status(editor)


def test_bars_beyond_exact_say_how_they_were_got():
    names = [f"v{n}" for n in range(36)]
    bonds = [Factor(a + b, [a, b], [1.02, 1, 1, 1.01]) for a, b in combinations(names, 2)]
    editor = network(Document(Model(map(Variable, names), bonds)))
    editor.do("zoom-reset")
    assert {figure[0] for row in figures(editor).values() for figure in row} == {"≈"}
    assert "Approximate" in status(editor)
    assert "loopy belief propagation on the factor graph settled" in text(editor.html("overlay"))


def test_impossible_evidence_has_no_figures():
    editor = network()
    editor.do("click", key("state", "lung", "yes"))
    editor.do("click", key("state", "either", "no"))
    assert figures(editor).keys() == {"lung", "either"}
    assert "P(evidence) = 0 Contradiction" in status(editor)


def test_why_blames_only_the_findings_and_the_table_that_clash():
    editor = network()
    for finding in (("smoke", "yes"), ("lung", "yes"), ("either", "no")):
        editor.do("click", key("state", *finding))
    assert "Why?" in text(editor.html("overlay"))
    editor.do("why-impossible")
    reasons = text(editor.html("dock"))
    assert all(n in reasons for n in ("on lung", "on either", "p(either|tub,lung) rules out"))
    halos = [m for m in scene_of(editor.session)[Layer.HALO] if m.fill == Ink.DANGER_GLOW]
    assert {editor.model.variables[mark.at.one].name for mark in halos} == {"lung", "either"}
    editor.do("undo")
    assert "rules out" not in text(editor.html("dock"))


def test_a_files_table_keeps_its_name_and_is_shown_with_its_parents_of_the_moment():
    editor = network(formats.load_document(GARDEN))
    editor.select(("link", "p(Lawn)", "Hose"))
    editor.do("delete")
    assert editor.model.factor("p(Lawn)").title == "p(Lawn|Weather)"
    connect(editor, "Hose", "Lawn")
    assert editor.model.factor("p(Lawn)").title == "p(Lawn|Weather,Hose)"
    for call in [
        ("tab", None),
        ("run",),
        ("dock", "Messages"),
        *(("seek", number) for number in (3, 6, 9)),
        ("click", key("factor", "p(Lawn)")),
        ("click", key("variable", "Lawn")),
    ]:
        editor.do(*call)
        drawn = [mark.text for mark in scene_of(editor.session)[Layer.NOTE]]
        assert "p(Lawn|Weather,Hose)" in drawn
        for region in ("inspector", "dock", "factors", "transport"):
            assert "p(Lawn)" not in text(editor.html(region)).replace(" ", ""), (call, region)


def test_an_arrow_bends_round_a_card_that_would_hide_it():
    cards = {"A": (0, 0), "B": (0, 150), "C": (0, 300)}
    editor = network(Document(parse("A -> B -> C, A -> C"), positions=Positions(cards=cards)))
    lines = scene_of(editor.session)[Layer.EDGE]
    bent = [line for line in lines if line.target == key("link", "p(C|B,A)", "A")]
    starts, ends = [line.start[:2] for line in bent], [line.end[:2] for line in bent]
    assert [*starts, cards["C"]] == [cards["A"], *ends]
    along = np.linspace(starts, ends, 99)
    assert (2 * abs(along - cards["B"]) > editor.session.board.sizes[1]).any(axis=-1).all()
    assert len({head.at[:2] for head in scene_of(editor.session)[Layer.ARROW]}) == 3


def test_a_graph_with_no_name_has_a_tab_of_its_own():
    model = parse("A -> B")
    nameless = replace(model, graphs=[replace(junction_tree(model), name="")])
    editor, data = Editor(), native.dumps(Document(nameless)).encode()
    editor.do("receive-files", None, [("nameless.json", len(data), data)])
    editor.do("tab", "Graph")
    assert editor.session.board.is_drawn


def test_a_mixed_model_has_arrows_and_lines():
    editor = network("p(A) p(B|A) f(B,C,D) g(C,D)")
    board = editor.session.board
    drawn = {("".join(link.sepset), link in board.arrows) for link in board.links}
    assert drawn == {("AB", True), ("BC", False), ("BD", False), ("CD", False)}
    assert len(scene_of(editor.session)[Layer.ARROW]) == 1


def test_an_arrow_adds_a_parent_and_deleting_it_gives_the_table_back():
    editor = network()
    before = editor.model.factor("p(lung|smoke)").values
    connect(editor, "asia", "lung")
    grown = editor.model.factors_by_name["p(lung|smoke,asia)"].values
    assert (grown == before[:, None]).all()
    assert "p(lung | smoke, asia)" in text(editor.html("inspector"))
    editor.select(("link", "p(lung|smoke,asia)", "asia"))
    editor.do("delete")
    assert (editor.model.factors_by_name["p(lung|smoke)"].values == before).all()
    assert editor.session.view.tab == NETWORK


def test_a_cycle_is_refused_and_shown():
    editor = network()
    before = editor.session.document
    connect(editor, "xray", "smoke")
    assert editor.session.document is before
    assert "xray → smoke → lung → either → xray" in editor.notice
    halos = [m for m in scene_of(editor.session)[Layer.HALO] if m.fill == Ink.DANGER_GLOW]
    lit = {editor.model.variables[mark.at.one].name for mark in halos}
    assert lit == {"xray", "smoke", "lung", "either"}


def test_drawing_keeps_a_markov_network_undirected():
    editor = network("f(A,B)")
    editor.do("connect", key("variable", "B"), None, 300, 200)
    assert [(f.scope, f.child) for f in editor.model.factors[1:]] == [(("B", "x1"), None)]


def test_typed_arrows_keep_the_tables_that_are_there():
    editor = network("p(A) p(B|A)")
    editor.do("grid-paste", "p(B|A)", "0.9\t0.1\n0.3\t0.7")
    editor.do("set-factorisation", "p(A) p(B|A) C -> B -> D")
    assert list(editor.model.factors_by_name) == ["p(A)", "p(B|A,C)", "p(C)", "p(D|B)"]
    assert editor.model.factor("p(B|A,C)").values[:, 1].tolist() == [[0.9, 0.1], [0.3, 0.7]]


def test_the_last_column_is_filled_in_only_if_wanted():
    editor = network("A -> B")
    editor.select(("variable", "B"))
    editor.do("grid-key", "p(B|A)", "0.9", "Enter", False, False)
    assert editor.model.factor("p(B|A)").values.tolist() == [[0.9, 0.5], [0.5, 0.5]]
    editor.do("fill-complements", "p(B|A)", True)
    editor.do("grid-key", "p(B|A)", "0.3", "Enter", False, False)
    assert editor.model.factor("p(B|A)").values.tolist() == [[0.9, 0.1], [0.3, 0.7]]


def test_a_duplicate_has_the_same_parents_and_stays_on_the_network():
    editor = network()
    editor.select(("variable", "lung"))
    editor.do("duplicate")
    assert editor.session.view.tab == NETWORK
    assert editor.model.factor("p(lung1|smoke)").values.tolist() == [[0.1, 0.9], [0.01, 0.99]]


def test_nothing_moves_under_an_edit_and_the_factor_graph_keeps_its_own_places():
    editor = network("A -> B -> C, A -> C")
    shown, factor_graph = places(editor), editor.session.document.positions.variables
    editor.do("rename", key("variable", "A"), "a rather long name")
    editor.do("set-label", "B", "The second")
    editor.do("move", key("variable", "C"), 40, 0)
    x, y = shown["C"]
    assert list(places(editor).values()) == [shown["A"], shown["B"], (x + 40, y)]
    assert editor.session.document.positions.variables["C"] == factor_graph["C"]
    assert editor.model.variable("B").label == "The second"


def test_a_network_file_opens_on_its_own_arrangement_which_is_saved_and_exported():
    page = Page()
    page.open(GARDEN)
    own = np.array([*formats.load_document(GARDEN).positions.variables.values()])
    shown = np.array([*places(page).values()])
    assert page.session.view.tab == NETWORK
    assert np.corrcoef((own - own[0]).ravel(), (shown - shown[0]).ravel())[0, 1] > 0.999
    page.do("move", key("variable", "Lawn"), 70, 0)
    assert page.file()["version"] == 1
    assert places(again := page.reloaded()) == places(page)
    assert again.session.view.tab == NETWORK
    exported = formats.read(formats.write(page.session.document, "a.bif"), "a.bif")
    assert exported.positions.variables == places(page)
    page.do("tab", None)
    assert page.reloaded().session.view.tab is None


def test_a_few_dozen_cards_are_packed_so_that_they_can_be_read():
    arrows = " ; ".join(f"v{n // 3} -> v{n + 1} ; v{n} -> v{n + 1}" for n in range(35))
    editor = network(arrows)
    points, sizes = np.array(editor.session.drawing.points), editor.session.board.sizes
    assert editor.session.view.viewport.scale > 0.75
    for one, other in combinations(range(36), 2):
        assert (2 * abs(points[one] - points[other]) > np.add(sizes[one], sizes[other])).any()


def test_each_stop_on_the_way_on_is_one_action():
    asia = EXAMPLES["asia"].build()
    editor = network(replace(asia, model=Model(asia.model.variables, asia.model.factors)))
    editor.do("click", key("state", "either", "yes"))
    for command, words in [("show-triangulation", "8 of 8"), ("show-moral-graph", "0 of 8")]:
        editor.do("tab", NETWORK)
        editor.do(command)
        assert words in status(editor)
    for _ in range(2):
        editor.do("tab", NETWORK)
        editor.do("step")
    assert [graph.name for graph in editor.model.graphs] == [editor.session.view.tab]
    assert editor.session.trace.cursor == 2


def test_a_loopy_run_that_ends_far_from_exact_offers_the_junction_tree():
    editor = Editor("misconception")
    editor.do("set-reduction", "max")
    editor.do("run")
    assert "Use the junction tree" in status(editor)
    editor.do("open-junction-tree", "run")
    assert "Exact" in status(editor)
    assert editor.session.options.reduction == "max"
    weak = Editor(Document(parse("f(A,B) g(B,C) h(C,A)")))
    weak.do("run")
    assert "Converged" in status(weak)
    assert "junction tree" not in status(weak)


@pytest.mark.parametrize("typed", ["p(B)", "p(B|A)"])
def test_a_table_is_found_by_its_name_or_by_its_title(typed):
    tables = [
        Factor("p(A)", ["A"], [0.5, 0.5], child="A"),
        Factor("p(B)", ["A", "B"], [0.5] * 4, child="B"),
    ]
    editor = Editor(Document(Model([Variable("A", 2), Variable("B", 2)], tables)))
    editor.do("jump", {"name": typed})
    assert [item.key for item in editor.session.view.selection] == [key("factor", "p(B)")]
