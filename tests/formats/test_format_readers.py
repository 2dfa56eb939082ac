import gzip
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from sepset import SepsetError, formats
from sepset.formats import alist, native
from tests.formats.specimens import (
    ALL_SAMPLES,
    GARDEN_POSITIONS,
    GARDEN_STATES,
    GARDEN_TABLES,
    edited,
    sample_text,
    tables,
)

NUMBERED = {"garden.uai": ["x0", "x1", "x2"], "garden.fg": ["x1", "x4", "x9"]}
NAMED = [name for name in ALL_SAMPLES if name.startswith("garden") and name not in NUMBERED]


@pytest.mark.parametrize("name", NAMED)
def test_each_format_gives_the_same_network(name):
    document = edited(name)
    model = document.model
    assert document.name == "garden"
    assert [(v.name, v.states) for v in model.variables] == list(GARDEN_STATES.items())
    assert [v.label for v in model.variables] == ["", "", "Pelouse arrosée"]
    assert tables(model) == GARDEN_TABLES
    assert [(f.name, f.child) for f in model.factors] == [(f"p({v})", v) for v in GARDEN_STATES]
    assert document.positions.variables == GARDEN_POSITIONS


@pytest.mark.parametrize(("name", "names"), NUMBERED.items())
def test_formats_without_names_give_the_same_tables(name, names):
    model = edited(name).model
    assert list(model.sizes) == names
    assert tables(model) == {tuple(names[: len(s)]): table for s, table in GARDEN_TABLES.items()}


def test_only_bayes_files_have_children():
    assert [f.child for f in edited("garden.uai").model.factors] == ["x2", "x0", "x1"]
    assert {f.child for f in edited("garden.uai", "BAYES", "MARKOV").model.factors} == {None}


SAVINGS = {
    "UTF-8 mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines first": lambda text: ("\n\n" + text.rstrip()).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", ALL_SAMPLES)
def test_how_a_file_was_saved_makes_no_difference(name):
    text = sample_text(name).replace("φ", "f")
    clean = formats.read(text.encode(), name)
    stem, extension = name.rsplit(".", 1)
    for saving, save in SAVINGS.items():
        kept = formats.read(save(text), f"{stem}.{extension.upper()}")
        notes = kept.notes.partition("On opening: ")[0].rstrip()
        assert native.dumps(replace(kept, notes=notes)) == native.dumps(clean), saving


@pytest.mark.parametrize("name", NAMED)
@pytest.mark.parametrize("filename", ["download", "garden.txt", "garden.bif", "garden.xml"])
def test_the_content_outweighs_the_extension(name, filename):
    assert tables(formats.read(sample_text(name).encode(), filename).model) == GARDEN_TABLES


def test_an_unnamed_network_is_named_after_its_file():
    text = sample_text("garden.bif").replace("garden", "unknown")
    assert formats.read(gzip.compress(text.encode()), "in/My lawn.bif.gz").name == "My lawn"


def test_bif_rows_override_table_and_default_fills_gaps():
    rows = "(sun) 0.6, 0.4;\n  (cloud) 0.25, 0.75;"
    filled = edited("garden.bif", rows, "default 0.5 0.5;").model.factor("p(Hose)")
    assert filled.values.tolist() == [[0.5, 0.5], [0.5, 0.5], [0.01, 0.99]]
    overridden = edited("garden.bif", rows, "table 0.1 0.2 0.3 0.9 0.8 0.7;").model
    assert overridden.factor("p(Hose)").values.tolist() == [[0.1, 0.9], [0.2, 0.8], [0.01, 0.99]]


@pytest.mark.parametrize("state", ["<5", "12+", "Asy/Patch", "(35_45]", "Stable", "very hot"])
def test_odd_bif_states(state):
    model = edited("garden.bif", "sun", state).model
    assert model.variable("Weather").states[0] == state
    assert tables(model) == GARDEN_TABLES


def test_a_mistyped_bif_label_is_known_by_its_place_and_reported():
    rows = "".join(f"({k}) 0.{k}, 0.{10 - k};\n" for k in range(1, 9)).replace("(3)", "(7)")
    text = f"""variable A {{ type discrete [8] {{ 1 2 3 4 5 6 7 8 }}; }}
        variable B {{ type discrete [2] {{ y n }}; }}
        probability (A) {{ default {"0.125 " * 8}; }} probability (B | A) {{ {rows} }}"""
    document = formats.read(text.encode(), "typo.bif")
    assert document.model.factor("p(B)").values[:, 0].tolist() == [k / 10 for k in range(1, 9)]
    assert "line 5 repeats the label (7) in the place of the missing row (3)" in document.notes
    with pytest.raises(SepsetError, match=r"row \(7\) twice"):
        formats.read(text.replace("(4)", "(3)").encode(), "typo.bif")


def test_only_a_uniform_table_may_be_given_again():
    first = "probability ( Weather ) {"
    document = edited("garden.bif", first, "probability (Lawn) { default 0.5 0.5; }" + first)
    assert tables(document.model) == GARDEN_TABLES
    with pytest.raises(SepsetError, match="'Lawn' has two tables"):
        edited("garden.bif", first, "probability (Lawn) { default 0.4 0.6; }" + first)


def test_a_saved_finding_is_reported_and_not_applied():
    document = edited("garden.dne", "belief = (0.1, 0.1, 0.8)", "evidence = rain")
    assert not document.model.evidence
    assert document.notes.startswith('A "made up" garden; no more')
    [remark] = formats.remarks(document)
    assert remark.startswith("The file was saved with Weather = rain")


def test_old_agrum_ran_the_first_parent_fastest():
    name = 'name = "garden";'
    old = edited("garden.net", name, 'software = "aGrUM 0.17.2";').model
    assert old.factor("p(Lawn)").values[..., 0].tolist() == [[0.7, 0.1], [0.02, 1.0], [0.8, 0.95]]
    for version in "0.18.0", "0.22.9", "1.3.2", "1.10.0":
        document = edited("garden.net", name, f'software = "aGrUM {version}";')
        assert (tables(document.model), formats.remarks(document)) == (GARDEN_TABLES, [])


def test_agrum_runs_the_first_parent_fastest_in_xdsl():
    model = edited(
        "garden.xdsl", "<genie", '<genie app="aGrUM 3.3.1"', "Network1", "anonymousBN"
    ).model
    assert model.factor("p(Lawn)").values[..., 0].tolist() == [[0.7, 0.1], [0.02, 1], [0.8, 0.95]]


def test_old_hugin_had_y_pointing_up():
    document = edited("garden.net", 'name = "garden";', 'HRUNTIME_Grid_X = "10";')
    assert document.positions.variables["Lawn"] == (120, -140)


def test_positions_that_are_all_equal_are_dropped():
    document = edited("garden.net", "(40 20)", "(0 0)", "(200 20)", "(0 0)", "(120 140)", "(0 0)")
    assert document.positions.variables == {}


def test_a_hugin_class_is_a_network():
    changes = "net\n{", "class garden\n{", 'more";\n}', 'more";', "0.05)));\n}", "0.05)));\n} }"
    assert tables(edited("garden.net", *changes).model) == GARDEN_TABLES


def test_hugin_states_without_labels_go_by_their_values():
    unlabelled = '("" ""); subtype = interval; state_values = (0 5 infinity)'
    model = edited("garden.net", "(on off)", unlabelled).model
    assert model.variable("Hose").states == ("0 to 5", "5 to infinity")


def test_netica_levels_and_function_tables():
    model = edited(
        "garden.dne",
        'discrete = TRUE;\n\tstatetitles = ("on", "off");',
        "discrete = FALSE; levels = (0, 2.5, 10);",
        "probs = (((0.7",
        "functable = ((wet, dry), (#1, #1), (#0, dry)); unused = (((0.7",
    ).model
    assert model.variable("Hose").states == ("0 to 2.5", "2.5 to 10")
    assert model.factor("p(Lawn)").values[..., 0].tolist() == [[1, 0], [0, 0], [1, 0]]


def test_noisy_max_is_the_strongest_of_independent_draws():
    by_load = [[0, 0, 1], [0.5, 0.3, 0.2], [0.1, 0.3, 0.6]]
    by_rust, leak = [[0.2, 0.1, 0.7], [0, 0, 1]], [1e-20, 0.1, 0.9]
    expected = np.zeros((3, 2, 3))
    for load, rust, a, b, c in product(*map(range, (3, 2, 3, 3, 3))):
        expected[load, rust, min(a, b, c)] += by_load[load][a] * by_rust[rust][b] * leak[c]
    model = edited("gates.xdsl").model
    np.testing.assert_allclose(model.factor("p(Crack)").values, expected, rtol=1e-14)
    assert model.factor("p(Verdict)").values[..., 0].tolist() == [[0, 0], [0, 1], [1, 1]]


def test_an_alist_is_its_parity_checks():
    text = sample_text("hamming.alist")
    checks = [[0, 1, 3, 4], [0, 2, 3, 5], [1, 2, 3, 6]]
    assert alist.parity_checks(text) == alist.parity_checks(text.replace(" 0", "")) == (7, checks)
    model = edited("hamming.alist").model
    assert [f.scope for f in model.factors] == [tuple(f"x{b}" for b in bits) for bits in checks]
    for bits in product((0, 1), repeat=4):
        assert model.factors[0].values[bits] == (sum(bits) % 2 == 0)


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("0", {}),
        ("1 2 0", {"Lawn": "wet"}),
        ("2\n0 2\n1 1\n", {"Weather": "rain", "Hose": "off"}),
        ("1\n2 0 2 1 1\n", {"Weather": "rain", "Hose": "off"}),
        ("1\n0\n", {}),
        ("2\n1 1\n0 0\n", {"Weather": "sun", "Hose": "off"}),
        ("c one finding\n1 2 0", {"Lawn": "wet"}),
    ],
)
def test_uai_evidence(text, evidence):
    assert formats.read_evidence(text.encode(), edited("garden.bif").model) == evidence


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 3 0", "a variable, from 0 to 2, but found 3"),
        ("1 1 2", "a state of 'Hose', from 0 to 1"),
        ("2 1 0 1 1", "two different states"),
        ("2\n1 0 0\n1 0 1", "one sample"),
        ("2\n1 1 0\n0\n", "reads as 2 samples"),
        ("2\n1\n1 0\n0\n", "reads as 2 samples"),
    ],
)
def test_bad_uai_evidence(text, cause):
    with pytest.raises(SepsetError, match=cause):
        formats.read_evidence(text.encode(), edited("garden.bif").model)


def test_a_row_far_from_normalised_is_kept_and_pointed_out():
    model = edited("garden.bif", "0.8, 0.2;", "0.8, 0.191;", "0.6, 0.4", "0.6, 0.3999").model
    assert model.factor("p(Lawn)").values[1, 0].tolist() == [0.8, 0.191]
    [sentence] = formats.unnormalised_tables(model)
    assert sentence.startswith("p(Lawn) sums to 0.991 where Weather = cloud and Hose = on")
