import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sepset_editor import page
from sepset_editor.cli import main, solve
from tests import oracle

FIVE = oracle.CASES / "five-clusters.sepset.json"
EXPECTED = json.loads((oracle.CASES / "expected.json").read_text(encoding="utf-8"))

GAUSSIAN = {
    "variables": [{"name": name, "continuous": True} for name in "xy"],
    "factors": [
        {"name": "prior", "scope": ["x"], "precision": [[1]], "shift": [0]},
        {"name": "noise", "scope": ["x", "y"], "precision": [[1, -1], [-1, 1]], "shift": [0, 0]},
    ],
}


@pytest.fixture
def sepset(capsys):
    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def saved(tmp_path):
    def save(**content):
        path = tmp_path / "model.sepset.json"
        path.write_text(json.dumps({"format": "sepset", "version": 1, "factors": [], **content}))
        return path

    return save


def spawn(*words, **environment):
    root = Path(__file__).parents[2]
    paths = os.pathsep.join(str(root / folder) for folder in ("engine", "editor"))
    return subprocess.Popen(
        [sys.executable, "-m", "sepset_editor.cli", *words],
        env={**os.environ, "PYTHONPATH": paths, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def words_of(entry):
    return [entry["verb"], entry["file"], *entry.get("args", [])]


@pytest.mark.parametrize("entry", EXPECTED, ids=lambda entry: " ".join(words_of(entry)))
def test_the_shared_cases(sepset, entry, monkeypatch):
    monkeypatch.chdir(oracle.CASES)
    status, printed, complaint = sepset(*words_of(entry), "--json")
    assert status == entry.get("exit", 0)
    if "mentions" in entry:
        assert not printed
        assert any(word in complaint.replace(entry["file"], "") for word in entry["mentions"])
        return
    assert sepset(*words_of(entry))[0] == status
    answer, tolerance = json.loads(printed), entry.get("tolerance", 1e-9)
    assert answer.get("status") == entry.get("status")
    for name, marginal in entry.get("marginals", {}).items():
        assert list(answer["marginals"][name].values()) == pytest.approx(marginal, abs=tolerance)
    for key in entry.keys() & {"log10_z", "log10_map"}:
        assert answer[key] == pytest.approx(entry[key], rel=tolerance, abs=tolerance)
    if "map_any_of" in entry:
        assert answer["map"] in entry["map_any_of"]
    if "findings" in entry:
        assert answer["findings"] == [{"graph": entry["args"][1], **f} for f in entry["findings"]]


def test_typed_evidence_overrides_the_evidence_file_which_overrides_the_model(sepset, saved):
    model = {**oracle.case("five-clusters"), "evidence": {"A": "0", "B": "0", "C": "0"}}
    path = saved(**model)
    (evidence := path.with_suffix(".evid")).write_text("2  1 1  2 1")
    _, printed, _ = sepset("solve", path, "--evidence", evidence, "-e", "C = 0", "--json")
    truths = oracle.marginals({**model, "evidence": {"A": "0", "B": "1", "C": "0"}})
    for name, marginal in json.loads(printed)["marginals"].items():
        assert list(marginal.values()) == pytest.approx(truths[name])


def test_evidence_splits_at_the_first_equals_sign(sepset, saved):
    path = saved(variables=[{"name": "pH", "states": ["<7.5", ">=7.5"]}])
    _, printed, _ = sepset("solve", path, "-e", "pH=>=7.5", "--json")
    assert json.loads(printed)["marginals"] == {"pH": {"<7.5": 0, ">=7.5": 1}}


def test_continuous_variables_have_a_mean_and_a_variance(sepset, saved):
    _, printed, _ = sepset("solve", saved(**GAUSSIAN), "-e", "y=-3", "--json")
    assert json.loads(printed)["marginals"]["x"] == pytest.approx({"mean": -1.5, "variance": 0.5})
    assert "-1.5" in sepset("solve", saved(**GAUSSIAN), "-e", "y=-3")[1]
    assert sepset("solve", saved(**GAUSSIAN), "-e", "y=high")[0] == 2


def test_an_improper_model_names_what_lacks_information(sepset, saved):
    path = saved(**{**GAUSSIAN, "factors": GAUSSIAN["factors"][:1]})
    status, printed, _ = sepset("solve", path, "--json")
    answer = json.loads(printed)
    assert (status, answer["status"], answer["marginals"]["y"]) == (1, "improper", None)
    assert "about y" in sepset("solve", path)[1]


@pytest.mark.parametrize(
    ("options", "status", "verdict"),
    [
        ("--bound 4", 0, "Exact"),
        ("--eliminate B,D", 0, "Exact"),
        ("--eliminate min-degree --root 2", 0, "Exact"),
        ("--graph legal --schedule random --seed 3 --tolerance 1e-4", 0, "is estimated"),
        ("--graph legal --max-sweeps 2", 1, "Not converged"),
        ("--graph bethe --max --damping 0.5", 0, "Best guess"),
        ("--graph two-paths", 0, "far from the truth"),
    ],
)
def test_options_reach_the_run(sepset, options, status, verdict):
    got, printed, _ = sepset("solve", FIVE, *options.split())
    assert (got, verdict in printed) == (status, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-e A", "no '='"),
        ("-e Z=1", "'Z'"),
        ("-e A=7", "'7'"),
        ("-e A=0 -e A=1", "both"),
        ("--evidence absent.evid", "absent.evid"),
        ("--graph nameless", "two-paths"),
        ("--graph bethe --bound 4", "--bound"),
        ("--bound 0", "at least 1"),
        ("--eliminate Z", "'Z'"),
        ("--root nowhere", "nowhere"),
        ("--damping nan", "Damping"),
        ("--memory 80", "unit"),
        ("--memory 10B", "budget"),
    ],
)
def test_bad_input_is_named_on_standard_error(sepset, options, cause):
    status, printed, complaint = sepset("solve", FIVE, *options.split())
    assert (status, printed, cause in complaint) == (2, "", True)


@pytest.mark.parametrize("command", ["solve", "check", "compare", "edit"])
def test_a_missing_file_or_a_folder_is_refused(sepset, command, tmp_path):
    for path in (tmp_path / "absent.bif", tmp_path):
        status, _, complaint = sepset(command, path)
        assert (status, complaint.count("\n"), path.name in complaint) == (2, 1, True)


def test_check_looks_at_every_graph_and_offers_fixes(sepset):
    status, printed, _ = sepset("check", FIVE)
    assert status == 1
    assert "legal: legal" in printed
    assert "it loops 1 → 2 → 4 → 1.\n    Fix: Remove the edge between 2 and 4." in printed
    findings = json.loads(sepset("check", FIVE, "--json")[1])["findings"]
    assert [finding["graph"] for finding in findings] == ["no-path", "two-paths"]


def test_a_graph_in_the_file_wins_over_a_builder_of_its_name(sepset, saved):
    model = oracle.case("five-clusters")
    model["graphs"][2]["name"] = "bethe"
    assert sepset("check", saved(**model), "--graph", "bethe")[0] == 1


def test_compare_prints_a_row_per_graph(sepset):
    rows = json.loads(sepset("compare", FIVE, "--bound", 3, "--json")[1])["rows"]
    lines = sepset("compare", FIVE, "--bound", 3)[1].splitlines()
    assert len(rows) == 8
    assert all(any(line.startswith(row["graph"]) for line in lines) for row in rows)
    assert rows[2]["largest_error"] == 0 < rows[0]["largest_error"]


def test_convert_keeps_the_answers_and_says_what_it_leaves_out(sepset, tmp_path):
    status, _, complaint = sepset("convert", FIVE, tmp_path / "five.uai.gz")
    assert (status, "cluster graphs" in complaint) == (0, True)
    marginals = json.loads(sepset("solve", tmp_path / "five.uai.gz", "--json")[1])["marginals"]
    truth = oracle.marginals(oracle.case("five-clusters"))["B"]
    assert list(marginals["x1"].values()) == pytest.approx(truth)
    assert sepset("convert", FIVE, tmp_path / "five.docx")[0] == 2
    assert not (tmp_path / "five.docx").exists()


@pytest.mark.parametrize(
    ("words", "file"), [([], None), (["edit"], None), ([FIVE], FIVE), (["edit", FIVE], FIVE)]
)
def test_the_default_command_opens_the_editor(sepset, monkeypatch, words, file):
    opened = []
    monkeypatch.setattr(page, "open_editor", opened.append)
    assert (sepset(*words)[0], opened) == (0, [file])


def test_a_mistyped_command_lists_the_real_ones(sepset):
    status, _, complaint = sepset("slove", FIVE)
    assert (status, "compare" in complaint) == (2, True)


@pytest.mark.parametrize("command", ["solve", "check", "compare", "convert", "edit"])
def test_every_command_has_help(sepset, command):
    assert sepset(command, "--help")[1].startswith(f"usage: sepset {command}")


@pytest.mark.parametrize("count", [1, 1200])
def test_names_are_neither_markup_nor_terminal_codes(sepset, saved, count):
    name = "[/bold]:smile:\x1b[2J"
    variables = [{"name": f"{name}{i}", "states": ["[red]"]} for i in range(count)]
    _, printed, _ = sepset("solve", saved(variables=variables))
    assert printed.count("[/bold]:smile:\\x1b[2J") == printed.count("[red]") == count


def test_an_interrupt_ends_quietly(sepset, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(solve, "solve", interrupted)
    assert sepset("solve", FIVE) == (130, "", "")


def test_a_closed_pipe_ends_quietly():
    with spawn("solve", FIVE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_terminal_without_unicode_still_gets_the_answer(saved):
    path = saved(variables=[{"name": "φ", "states": ["é", "b"]}])
    with spawn("solve", path, PYTHONIOENCODING="ascii") as process:
        printed, complaint = process.communicate()
    assert (process.returncode, complaint) == (0, b"")
    assert b"\\u03c6" in printed
    assert b"0.500000  #####\n" in printed


def test_json_loads_no_drawing_library():
    with spawn("solve", FIVE, "--json", PYTHONPROFILEIMPORTTIME="1") as process:
        imported = {line.split()[-1] for line in process.communicate()[1].splitlines()}
    assert b"numpy" in imported
    assert imported.isdisjoint({b"rich", b"bokeh", b"panel", b"networkx"})


def test_an_empty_file_gets_one_message(sepset, tmp_path, caplog):
    (tmp_path / "a.bif").touch()
    assert sepset("solve", tmp_path / "a.bif") == (2, "", "sepset: a.bif: The file is empty.\n")
    assert not caplog.records


@pytest.mark.parametrize("value", ["nan", "inf", "1,5"])
def test_continuous_evidence_is_a_finite_number(sepset, saved, value):
    status, _, complaint = sepset("solve", saved(**GAUSSIAN), "-e", f"x={value}")
    assert status == 2
    assert f"'x' is continuous. Expected a number, but found '{value}'." in complaint


def test_a_decoder_stops_at_a_codeword(capsys):
    words = ["solve", str(oracle.CASES / "hamming.sepset.json"), "--graph", "bethe", "--json"]
    assert main([*words, "--stop", "feasible"]) == 0
    assert json.loads(capsys.readouterr().out)["status"] == "feasible"
