"""Worked solutions, from the editor and from the command."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from sepset import Factor, GaussianFactor, Model, Variable, formats
from sepset_editor.cli import main
from sepset_editor.core.commands import perform
from tests import oracle, solutions
from tests.editor.awkward_names import NAMES, awkward_file
from tests.editor.sessions import Editor, ticking_clock
from tests.editor.test_command_line import spawn
from tests.editor.test_exports import exported, rows

COURSEWORK = Path(__file__).parents[1] / "coursework"
TREE, ELIMINATION = COURSEWORK / "tree.sepset.json", COURSEWORK / "elimination.sepset.json"
LOOP = oracle.CASES / "misconception.sepset.json"
EXERCISES = {
    "sum-product": (TREE, "--root x1 --rounds", solutions.SUM_PRODUCT),
    "max-sum": (TREE, "--root x1 --max", solutions.MAX_SUM),
    "elimination": (ELIMINATION, "--eliminate x4,x5,x3", solutions.ELIMINATION),
    "belief update": (LOOP, "--belief-update --graph clique-tree", solutions.BELIEF_UPDATE),
}
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="no LaTeX")


@pytest.fixture
def explain(tmp_path):
    def run(source, words="", ending="html", status=0):
        if isinstance(source, Model):
            formats.save(source, tmp_path / "model.sepset.json")
            source = tmp_path / "model.sepset.json"
        target = tmp_path / f"solution.{ending}"
        assert main(["explain", str(source), str(target), *words.split()]) == status
        return target.read_text("utf-8") if target.exists() else None

    return run


def page(text):
    return BeautifulSoup(text, "html.parser")


def printed(folder):
    how = {"cwd": folder, "capture_output": True, "stdin": subprocess.DEVNULL, "check": False}
    run = subprocess.run(["pdflatex", "-halt-on-error", "-no-shell-escape", "solution"], **how)
    log = (folder / "solution.log").read_text("utf-8", "replace")
    assert run.returncode == 0, log[-1500:]
    assert "Missing character" not in log
    return log, subprocess.run(["pdftotext", "-layout", "solution.pdf", "-"], **how).stdout.decode()


@pytest.mark.parametrize("ending", ["html", "tex"])
@pytest.mark.parametrize("exercise", EXERCISES)
def test_the_command_writes_every_number_of_the_working(explain, exercise, ending):
    file, words, working = EXERCISES[exercise]
    assert solutions.missing(explain(file, words, ending), working) == []


def test_the_editor_and_the_command_write_the_same_solution(explain):
    editor = Editor(formats.load_document(TREE))
    editor.do("set-root", "x1")
    editor.do("seek", 10)
    editor.do("label-arrows", "none")
    editor.select(("factor", "φC"))
    text = exported(editor, "Worked solution HTML")
    assert text == explain(TREE, "--root x1")
    labels = {label.text for label in page(text).select("svg text")}
    assert {*map(str, range(1, 11)), "19920", "25920"} <= {*", ".join(labels).split(", ")}
    assert not page(text).select("script, link, [src], [href]")


def test_the_model_comes_first_with_its_evidence_and_every_table(explain):
    text = explain(TREE, "--root x1 -e x2=1")
    model = page(text).section
    assert "Evidence: x2=1." in model.text
    assert [th.text for th in model.table.tr("th")] == ["x1", "0", "1"]
    tables = [[td.text for td in table("td") if td.text] for table in model("table")]
    assert tables == [list(map(str, f["values"])) for f in json.loads(TREE.read_text())["factors"]]
    assert solutions.missing(text, {"The belief of": ["0.2343 0.7657"]}) == []


def test_each_slide_has_the_arrows_sent_so_far_and_the_run_stays_where_it_was():
    editor = Editor(formats.load_document(TREE))
    editor.do("seek", 7)
    frames = page(exported(editor, "Slides HTML")).select("section:has(svg)")
    assert [len(frame("polygon")) for frame in frames[:8]] == list(range(8))
    assert len({frame.svg["viewbox"] for frame in frames[5:]}) == 1
    assert editor.session.trace.cursor == 7


def test_a_long_run_skips_to_its_answer_and_calls_that_approximate(explain):
    text = page(explain(LOOP, "--graph bethe --slides")).text
    [left_out] = re.findall(r"Messages 33 to (\d+) are left out", text.replace(",", ""))
    written = [*range(1, 33), *range(int(left_out) + 1, int(left_out) + 17)]
    assert re.findall(r"Message (\d+):", text.replace(",", "")) == list(map(str, written))
    assert text.count("This belief is approximate.") == 4
    assert "is exact" not in text


def test_a_contradiction_is_written_and_is_no_success(explain):
    text = explain(oracle.CASES / "contradiction.sepset.json", status=1)
    assert "Contradiction" in page(text).select("section")[-1].text


def test_messages_that_settle_on_an_impossible_model_are_not_called_approximate(explain):
    text = page(explain(oracle.CASES / "contradictory-loop.sepset.json", "--graph bethe", status=1))
    assert "approximate" not in text.text
    assert "Contradiction" in text.select("section")[-1].text


def test_an_elimination_that_finds_nothing_possible_is_not_called_exact(explain):
    text = explain(oracle.CASES / "contradiction.sepset.json", "--query A", status=1)
    assert "a contradiction" in text
    assert "is exact" not in text


def test_the_steps_of_an_elimination_are_drawn_from_clique_to_clique(explain):
    texts = page(explain(ELIMINATION, "--eliminate x4,x5,x3")).select("svg")[-1]("text")
    across = {text.text: float(text["x"]) for text in texts}
    chain = ["x2, x3, x4, x5", "τ1", "x2, x3, x5", "τ2", "x2, x3", "τ3", "x2"]
    assert sorted(chain, key=across.__getitem__) == chain


def test_an_examples_notes_are_left_out_until_they_are_edited():
    editor = Editor()
    for command in (["open-example", "three-factors"], ["step"]):
        editor.do(*command)
    opening = editor.session.document.notes[:20]
    assert opening not in exported(editor, "Worked solution HTML")
    editor.do("set-notes", "Question 3, by A. Student")
    assert "Question 3, by A. Student" in exported(editor, "Worked solution HTML")


LONG = [
    f"{word} of the patient over the last twenty years, in {word}"
    for word in ("age", "ill", "cough")
]
WORDY = Model(map(Variable, LONG), [Factor("how_these_three_things_go_together", LONG, range(8))])


def test_long_names_are_shortened_as_in_the_drawing_and_given_once_in_full(explain):
    soup = page(explain(WORDY))
    for name in LONG:
        assert soup.text.count(name) == 1
        [short] = [row.th.text for row in soup.table("tr") if name in row.text]
        assert short in soup.svg.text
        assert f"The belief of {short}" in soup.text


@pytest.mark.parametrize(
    ("file", "words", "ending", "said"),
    [
        (TREE, "", "pdf", ".tex or .html"),
        (TREE, "--root x9", "tex", "no node 'x9'"),
        (TREE, "--query x1 --max", "tex", "takes no --max"),
        (TREE, "--query x1 --eliminate x1", "tex", "is in the query"),
        (ELIMINATION, "--query x1", "tex", "is observed"),
        (ELIMINATION, "--query x2 --values normalised", "tex", "none is normalised"),
        (LOOP, "--graph bethe --rounds", "tex", "Only a tree"),
        (Model(Variable(f"v{n}") for n in range(101)), "", "tex", "up to 100 variables"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(explain, capsys, file, words, ending, said):
    assert explain(file, words, ending, status=2) is None
    assert said in capsys.readouterr().err


def test_a_solution_is_never_of_two_runs():
    editor = Editor(formats.load_document(TREE), clock=ticking_clock(0.02))
    editor.do("run")
    perform(editor.session, "download-export", "Worked solution HTML")
    editor.work()
    editor.do("seek", 2)
    assert "The run changed" in editor.notice
    assert not [effect for effect in editor.effects if effect[0] == "download"]


def test_the_network_tab_exports_its_exact_beliefs_and_says_where_the_working_is():
    editor = Editor("three-factors", "")
    shares = [float(row["probability"]) for row in rows(editor, "Beliefs")]
    expected = oracle.marginals(oracle.case("three-factors")).values()
    assert shares == pytest.approx([share for marginal in expected for share in marginal])
    assert "sepset.solve(model)" in exported(editor, "Python")
    editor.do("download-export", "Worked solution HTML")
    assert "Open the factor graph" in editor.notice


def test_names_stay_text_on_the_page(explain, tmp_path):
    (file := tmp_path / "awkward.json").write_text(json.dumps(awkward_file()))
    soup = page(explain(file))
    assert not soup.select("img, script")
    assert all(name in soup.text for name in NAMES)


@pytest.mark.slow
def test_the_command_needs_nothing_that_only_the_page_has(tmp_path):
    with spawn("explain", TREE, tmp_path / "a.html", PYTHONPROFILEIMPORTTIME="1") as process:
        imported = {line.split()[-1] for line in process.communicate()[1].splitlines()}
    assert process.returncode == 0
    assert imported.isdisjoint({b"bokeh", b"panel", b"pandas", b"scipy"})


@needs_latex
@pytest.mark.slow
@pytest.mark.parametrize("exercise", EXERCISES)
def test_each_exercise_compiles_and_fits_its_pages(explain, tmp_path, exercise):
    file, words, working = EXERCISES[exercise]
    explain(file, words, "tex")
    log, text = printed(tmp_path)
    assert "Overfull" not in log
    assert set(re.findall(r"\d[\d.]*\d", str([*working.values()]))) <= set(re.split("[ \n]", text))


@needs_latex
@pytest.mark.slow
@pytest.mark.parametrize("words", ["--root age", "--root age --slides"])
def test_long_names_stay_on_the_page(explain, tmp_path, words):
    factors = [*WORDY.factors, Factor("f", ["age", LONG[0]], [1, 2, 3, 4])]
    explain(Model([*WORDY.variables, Variable("age")], factors), words, "tex")
    assert "Overfull" not in printed(tmp_path)[0]


@needs_latex
@pytest.mark.slow
def test_slides_compile_whatever_the_names_and_the_kinds_of_factor(explain, tmp_path):
    variables = [Variable("天气", ["[a]", "#%&"]), Variable("x_1", continuous=True)]
    factors = [Factor("φ$", ["天气"], [1e-9, 3]), GaussianFactor("g", ["x_1"], [[4]], [-2])]
    explain(Model(variables, factors), "--slides", "tex")
    _, text = printed(tmp_path)
    assert [word for word in ("[U+5929]", "[a]", "#%&", "0.25") if word not in text] == []
