"""LaTeX and TikZ, compiled with the packages that the manual names, and read back from the page."""

import re
import shutil
import subprocess
import unicodedata

import numpy as np
import pytest

from sepset import Factor, GaussianFactor, Model, Variable
from sepset.model.document import Document, Positions
from sepset.model.potentials import Gaussian
from sepset_editor.features.derivation.handout import as_latex
from tests.editor.awkward_names import NAMES
from tests.editor.sessions import Editor
from tests.editor.test_exports import exported
from tests.editor.test_results import opened

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("pdflatex", "lualatex", "pdftotext"))), reason="no LaTeX"
)

WORDS = ["λόγος", "gęślą", "Þórður", "x∈S", "ϑ", "x₁", "T≥38", "∅", "Đặng", "ἀρχῇ", "ℝ²", "µs"]
AWKWARD = [*NAMES[1:], "<b>|", "a#b%c&d", "x--y", '^^5c~_`"', "φ₁→é", "a\n\nb", "[x]", "x̂"]


def compiled(folder, package, body, engine="pdflatex"):
    """The log, and the text of the pages."""
    paper = rf"\documentclass{{article}}\usepackage{{{package}}}\begin{{document}}"
    (folder / "paper.tex").write_text(paper + "\n" + body + "\n\\end{document}", "utf-8")
    how = {"cwd": folder, "capture_output": True, "stdin": subprocess.DEVNULL, "check": False}
    run = subprocess.run([engine, "-halt-on-error", "-no-shell-escape", "paper"], **how)
    log = (folder / "paper.log").read_text("utf-8", "replace")
    assert run.returncode == 0, log[-1500:]
    assert "Missing character" not in log
    return log, subprocess.run(["pdftotext", "-raw", "paper.pdf", "-"], **how).stdout.decode()


def drawing(names, across=4, pitch=200.0):
    points = {name: (pitch * (n % across), 100.0 * (n // across)) for n, name in enumerate(names)}
    editor = Editor(Document(Model(map(Variable, names)), positions=Positions(points)))
    editor.do("export-detail", "plain")
    return exported(editor, "TikZ")


def derivation(editor, source, target):
    editor.do("run")
    editor.do("seek", editor.session.trace.latest(source, target))
    editor.do("copy-latex")
    return next(effect[1] for effect in editor.effects if effect[0] == "copy")


def bare(text):
    """Without the accents and spaces, which a PDF's text has in no fixed order."""
    letters = unicodedata.normalize("NFKD", text)
    return "".join(c for c in letters if unicodedata.category(c)[0] not in "MZC").replace("´", "")


@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_a_drawing_prints_names_as_they_are(tmp_path, engine):
    _, printed = compiled(tmp_path, "tikz", drawing([*WORDS, *AWKWARD], pitch=4000.0), engine)
    wanted = [*AWKWARD[:6], "x∈S", "ϑ", "x1", "T≥38", "∅", "γoς", "ur"]
    assert [name for name in wanted if bare(name) not in bare(printed)] == []


def test_a_derivation_prints_the_same_names(tmp_path):
    bodies = []
    for start in range(0, len(names := WORDS + AWKWARD), 4):
        scope = names[start : start + 4]
        model = Model(map(Variable, scope), [Factor("ϑ₂", scope, np.ones([2] * len(scope)))])
        bodies.append(derivation(Editor(Document(model)), "ϑ₂", scope[0]))
    _, printed = compiled(tmp_path, "amsmath", "".join(bodies))
    assert [name for name in ("x∈S", "T≥38", "∅", "a#b%c&d") if name not in bare(printed)] == []


def test_the_letters_of_latin_and_greek_and_every_listed_sign_compile(tmp_path):
    from sepset.text.latex import MATH, escaped

    blocks = [(0x21, 0x17F), (0x218, 0x21B), (0x386, 0x3CE), (0x1EA0, 0x1EF9), (0x1F00, 0x1FFC)]
    letters = [chr(code) for low, high in blocks for code in range(low, high + 1)]
    letters = [c for c in letters if c.isascii() or c.isalpha()] + [*MATH, *"₀₉ᵢⁿ½…«»„“”€ĲŉĿ"]
    spellings = list(map(escaped, letters))
    assert [c for c, spelt in zip(letters, spellings, strict=True) if not spelt.isascii()] == []
    in_math = " ".join(rf"$x_{{\text{{{spelt}}}}}$" for spelt in spellings)
    compiled(tmp_path, "amsmath", "\\sffamily " + " ".join(spellings) + "\n\n" + in_math)


def test_gaussian_messages_of_any_width_compile(tmp_path):
    variables = [Variable(name, continuous=True) for name in "xy"]
    model = Model(variables, [GaussianFactor("f", "xy", [[2e9, -1], [-1, 1e-7]], [1, 0])])
    wide = as_latex([], "m", Gaussian(tuple("abcdefghijkl"), np.eye(12), np.zeros(12)))
    _, printed = compiled(tmp_path, "amsmath", derivation(Editor(Document(model)), "f", "x") + wide)
    assert "exp" in printed


def test_drawings_fit_the_line_and_the_page(tmp_path):
    chain, tower = exported(opened("kalman", "run"), "TikZ"), drawing(list(map(str, range(30))), 1)
    column = rf"\noindent\begin{{minipage}}{{5cm}}{chain}\end{{minipage}}"
    log, printed = compiled(tmp_path, "tikz", "\n\n".join([chain, column, tower]))
    assert re.findall("Overfull.*", log) == []
    assert {"x1", "x8", "29"} <= set(printed.split())
