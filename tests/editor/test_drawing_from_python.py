import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from sepset import LimitError, Model, SepsetError, Variable, example, example_document
from sepset_editor import draw


def words(picture):
    texts = ElementTree.fromstring(picture.svg).findall(".//{*}text")
    return ["".join(text.itertext()) for text in texts]


def test_a_network_has_its_exact_bars_under_the_evidence():
    picture = draw(example("asia"), evidence={"xray": "yes"})
    assert ({"lung", "0.489"} <= {*words(picture)}, picture.caption) == (True, "Exact.")
    assert "0.055" not in words(draw(example("asia"), beliefs=False))


def test_a_loopy_belief_is_marked_as_approximate():
    assert "≈ 0.434" in words(draw(example("misconception")))
    assert "≈ 0.434" not in words(draw(example("misconception"), beliefs=False))


def test_options_decide_the_run():
    picture = draw(example("frustrated-grid"), schedule="flooding", max_sweeps=20)
    assert picture.caption.startswith("Not converged")


def test_a_cluster_graph_has_its_violations_and_its_beliefs():
    picture = draw(example_document("five-clusters"), "two-paths")
    assert "B loops" in words(picture)
    assert "it loops 1 → 2 → 4 → 1" in picture._repr_html_()
    assert "≈ 1.0000" in picture._repr_html_()
    assert "0.0550" in draw(example("asia"), "junction-tree")._repr_html_()


def test_a_cluster_graph_needs_no_model_to_show_its_violations():
    graphs = example("five-clusters").graph
    assert "B loops" in words(picture := draw(graphs("two-paths")))
    assert (len(picture.findings), picture.result) == (1, None)
    assert not draw(graphs("legal")).findings


def test_a_graph_that_cannot_run_is_still_drawn():
    model = example("five-clusters")
    graph = replace(model.graph("legal"), clusters=model.graph("legal").clusters[:2], edges=())
    picture = draw(model, graph)
    assert "family preservation" in picture.caption
    assert "B: island 1 of 2" in words(picture)


def test_names_stay_text_and_the_file_is_the_picture(tmp_path):
    picture = draw(Model([Variable("<i>&")]))
    assert "<i>&" in words(picture)
    picture.save(path := tmp_path / "a.svg")
    assert path.read_text("utf-8") == picture._repr_svg_()
    with pytest.raises(SepsetError, match=r"must end in \.svg"):
        picture.save(tmp_path / "a.png")


def test_refusals():
    with pytest.raises(SepsetError, match="Try Junction tree, network"):
        draw(example("asia"), "tree")
    with pytest.raises(LimitError):
        draw(Model(map(Variable, range(3000))))


@pytest.mark.slow
def test_it_needs_neither_bokeh_nor_panel():
    script = (
        f"import sys; sys.path[:] = {sys.path}; sys.modules.update(bokeh=None, panel=None);"
        "import sepset, sepset_editor; print(sepset_editor.draw(sepset.example('asia')).svg[:4])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "<svg"
