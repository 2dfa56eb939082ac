import json
import os
import runpy
from dataclasses import replace

import numpy as np
import pytest

from sepset import Document, Factor, FormatError, Model, Variable, formats
from sepset.formats import native
from tests import oracle
from tests.formats.specimens import (
    GARDEN_POSITIONS,
    GARDEN_TABLES,
    as_plain,
    awkward_network,
    edited,
    tables,
)

NETWORK_FORMATS = [".bif", ".xmlbif", ".net"]
TABLE_FORMATS = [*NETWORK_FORMATS, ".uai", ".fg"]
HOSTILE = ["<img src=x onerror=alert(1)>", "=1+1", "$\\input$", "@{x}", "'''\"\n#%;}\\", "\0", " "]


def read_back(document, extension):
    return formats.read(formats.write(document, f"out{extension}"), f"out{extension}")


@pytest.mark.parametrize("extension", [*NETWORK_FORMATS, ".BIF.gz"])
def test_a_network_keeps_its_names_tables_and_positions(extension):
    kept = read_back(edited("garden.bif"), extension)
    assert tables(kept.model) == GARDEN_TABLES
    assert kept.positions.variables == GARDEN_POSITIONS


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_awkward_names_and_scopes_keep_their_marginals_exactly(extension):
    model = awkward_network()
    kept = read_back(Document(model), extension).model
    expected = list(oracle.marginals(as_plain(model)).values())
    assert list(oracle.marginals(as_plain(kept)).values()) == expected


@pytest.mark.parametrize("extension", [".uai", ".fg"])
def test_constants_and_lone_variables_keep_the_partition_function(extension):
    kept = read_back(formats.load_document(oracle.CASES / "odd-shapes.sepset.json"), extension)
    expected = [weight for _, weight in oracle.weights(oracle.case("odd-shapes"))]
    assert [weight for _, weight in oracle.weights(as_plain(kept.model))] == expected


def test_fg_is_written_with_the_first_variable_fastest_and_no_zeros():
    model = Model([Variable("A"), Variable("B", 3)], [Factor("f", "BA", [[1, 2], [0, 4], [5, 6]])])
    written = formats.write(Document(model), "out.fg").decode()
    assert written == "1\n\n2\n1 0\n3 2\n5\n0 1\n2 5\n3 2\n4 4\n5 6\n"


def test_uai_keeps_children():
    kept = read_back(edited("garden.bif"), ".uai").model
    assert [factor.child for factor in kept.factors] == ["x0", "x1", "x2"]


def test_children_that_nobody_marked_are_found():
    kept = read_back(edited("garden.fg"), ".bif").model
    assert [factor.child for factor in kept.factors] == ["x1", "x4", "x9"]


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_hostile_text_stays_text(extension):
    variables = [Variable(text, HOSTILE, label=text + "!") for text in HOSTILE]
    factors = [Factor(text, [text], np.arange(7) / 21, child=text) for text in HOSTILE]
    document = Document(Model(variables, factors), HOSTILE[4], HOSTILE[4])
    kept = read_back(document, extension).model
    assert [factor.values.tolist() for factor in kept.factors] == [list(np.arange(7) / 21)] * 7
    if extension == ".xmlbif":
        assert list(kept.sizes)[:4] == HOSTILE[:4]


HALVES = np.full((2, 2), 0.5)


@pytest.mark.parametrize("extension", NETWORK_FORMATS)
@pytest.mark.parametrize(
    ("factors", "cause"),
    [
        ([Factor("f", "AB", [1, 2, 3, 4])], "factor 'f' is not a conditional distribution"),
        ([Factor("f", "AB", HALVES, child="B")], "'A' has no table of its own"),
        ([Factor(name, "AB", HALVES, child=name) for name in "AB"], "cycle"),
        ([Factor(name, "AB", HALVES, child="B") for name in "fg"], "'B' is the child of 2 tables"),
        ([Factor("c", [], 2), *(Factor(n, n, [0.5, 0.5]) for n in "AB")], "factor 'c'"),
    ],
)
def test_what_is_no_bayesian_network_is_refused(extension, factors, cause):
    document = Document(Model([Variable("A"), Variable("B")], factors))
    with pytest.raises(FormatError, match=cause):
        formats.write(document, f"out{extension}")


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_continuous_variables_are_refused(extension):
    with pytest.raises(FormatError, match="can't hold the continuous variable 'x'"):
        formats.write(edited("everything.sepset.json"), f"out{extension}")


def test_losses_are_told_in_plain_words():
    garden = edited("garden.bif", "sun", "<5")
    assert formats.losses(garden, "out.xmlbif") == formats.losses(garden, "out.net") == []
    assert formats.losses(garden, "out.bif") == [
        "The file leaves out the labels.",
        "States are renamed: <5 → lt5.",
    ]
    observed = replace(garden, model=garden.model.observe({"Lawn": "wet"}))
    evidence, parts, variables, _, factors = formats.losses(observed, "out.fg")
    assert "evidence on Lawn" in evidence
    assert "child" in parts and "positions" in parts
    assert "Weather → x0" in variables
    assert factors == "Factors lose their names."
    everything = edited("everything.sepset.json")
    assert formats.losses(everything, "out.sepset.json") == []
    assert "the notes" in formats.losses(everything, "out.py")[0]


@pytest.mark.parametrize("name", ["A", *HOSTILE])
def test_a_script_builds_the_same_model(tmp_path, name):
    document = edited("everything.sepset.json", '"A"', json.dumps(name), '"mid"', json.dumps(name))
    formats.save(document, tmp_path / "model.py")
    built = runpy.run_path(str(tmp_path / "model.py"))["model"]
    assert native.dumps(Document(built)) == native.dumps(Document(document.model))


def test_a_script_prints_the_marginals(tmp_path, capsys):
    formats.save(edited("garden.bif"), tmp_path / "model.py")
    runpy.run_path(str(tmp_path / "model.py"), run_name="__main__")
    assert f"{0.5 * 0.6 + 0.3 * 0.25 + 0.2 * 0.01:.3f}" in capsys.readouterr().out


def test_saving_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "real.bif", tmp_path / "link.bif"
    target.touch(mode=0o600)
    link.symlink_to(target)
    formats.save(edited("garden.bif").model, link)
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o600
    assert tables(formats.load(target)) == GARDEN_TABLES


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "work.sepset.json"
    path.write_text("earlier work")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FormatError, match="No space left"):
        formats.save(Model(), path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [(path.name, "earlier work")]


def test_paths_that_cannot_be_used(tmp_path):
    with pytest.raises(FormatError, match="No such file"):
        formats.load(tmp_path / "absent.bif")
    with pytest.raises(FormatError, match=r"It writes \.sepset\.json, \.bif"):
        formats.save(Model(), tmp_path / "out.xdsl")
