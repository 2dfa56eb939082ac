"""A figure as a TikZ picture, which needs no package but tikz."""

import unicodedata
from collections.abc import Iterator

from sepset.document import Point
from sepset_editor.exports.figure import (
    BASELINE,
    DASHES,
    Figure,
    corner_radius,
    corners,
    paper_colour,
    printable,
    spelt,
)
from sepset_editor.scene.marks import Arrow, Box, Line, Mark, Style, Text
from sepset_editor.theme import Ink

# Names come out at 9 pt.
_POINTS_PER_PIXEL = 0.6
# TeX has no length past 16,383 pt.
_LONGEST_SIDE = 8000
_ANCHORS = {"left": "base west", "center": "base", "right": "base east"}

_GREEK = "αβγδεζηθικλμνξπρςστυφχψωϕϵΓΔΘΛΞΠΣΥΦΨΩ"
_GREEK_NAMES = """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho
    varsigma sigma tau upsilon varphi chi psi omega phi epsilon Gamma Delta Theta Lambda Xi Pi Sigma
    Upsilon Phi Psi Omega"""
_SYMBOLS = {
    "∅": "emptyset", "→": "rightarrow", "←": "leftarrow", "↔": "leftrightarrow", "≈": "approx",
    "≤": "leq", "≥": "geq", "≠": "neq", "∞": "infty", "∝": "propto", "⊕": "oplus", "⊥": "perp",
    "∑": "Sigma", "∏": "Pi", "✓": "surd", "✕": "times", "∧": "wedge", "∨": "vee",
}  # fmt: skip
_SPELLINGS = {
    **{letter: rf"\{letter}" for letter in "#$%&_{}"},
    **{letter: f"${letter}$" for letter in "<>|"},
    **{letter: rf"$\{name}$" for letter, name in _SYMBOLS.items()},
    **{letter: rf"$\{name}$" for letter, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{letter: f"$_{digit}$" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{letter: f"$^{digit}$" for digit, letter in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "-": "-{}",
    "−": "$-$",
    "′": "$'$",
    "…": r"\dots{}",
}


def as_latex(text: str) -> str:
    r"""Text that prints as itself, whatever it holds.

    >>> print(as_latex(r"φ_1 $\input$"))
    $\varphi$\_1 \$\textbackslash{}input\$
    """
    letters = unicodedata.normalize("NFC", printable(text))
    return "".join(_SPELLINGS.get(letter, letter) for letter in letters)


def write_tikz(figure: Figure) -> str:
    left, top, right, bottom = figure.bounds
    longest = max(right - left, bottom - top)
    pen = _Pen((left, bottom), min(_POINTS_PER_PIXEL, _LONGEST_SIDE / longest))
    paths = [pen.path(mark) for mark in figure.marks]
    return "\n".join(
        [
            r"% Load \usepackage{tikz}, and \input this file where the figure belongs.",
            r"\begin{tikzpicture}[x=1pt, y=1pt, every node/.style={inner sep=0pt}]",
            *(rf"\definecolor{{{_name(i)}}}{{HTML}}{{{paper_colour(i)[0]}}}" for i in pen.inks),
            *paths,
            "\\end{tikzpicture}\n",
        ]
    )


class _Pen:
    """Writes marks in points, with y running up from `origin`, and notes the `inks` it uses."""

    def __init__(self, origin: Point, scale: float) -> None:
        self._origin, self._scale = origin, scale
        self.inks: dict[Ink, None] = {}

    def path(self, mark: Mark) -> str:
        style = mark.layer.value
        match mark:
            case Line(start=start, end=end):
                options = [*self._outline(style, mark.ink), "line cap=round"]
                route = f"{self._at(start.x, start.y)} -- {self._at(end.x, end.y)}"
            case Box(at=at, width=width, height=height):
                options = [*self._paint("fill", mark.fill), *self._outline(style, mark.ink)]
                options.append(f"rounded corners={self._length(corner_radius(mark))}")
                ends = (self._at(at.x + side * width, at.y - side * height) for side in (-0.5, 0.5))
                route = " rectangle ".join(ends)
            case Arrow():
                options = [*self._paint("fill", mark.fill), *self._outline(style, mark.ink)]
                route = " -- ".join([*(self._at(*corner) for corner in corners(mark)), "cycle"])
            case Text():
                return self._node(mark, style.size)
        return rf"\path[{', '.join(options)}] {route};"

    def _node(self, mark: Text, size: float) -> str:
        font = rf"font=\sffamily\fontsize{{{self._length(size)}}}{{0pt}}\selectfont"
        options = ", ".join(
            [f"anchor={_ANCHORS[mark.align]}", *self._paint("text", mark.ink), font]
        )
        place = self._at(mark.at.x, mark.at.y + BASELINE * size)
        return rf"\node[{options}] at {place} {{{as_latex(mark.text)}}};"

    def _outline(self, style: Style, ink: Ink) -> Iterator[str]:
        if ink is not Ink.NONE and style.weight:
            yield from self._paint("draw", ink)
            yield f"line width={self._length(style.weight)}"
            if style.dashed:
                yield "dash pattern=on {} off {}".format(*map(self._length, DASHES))

    def _paint(self, part: str, ink: Ink) -> Iterator[str]:
        if opacity := paper_colour(ink)[1]:
            self.inks[ink] = None
            yield f"{part}={_name(ink)}" + (f", {part} opacity={opacity}" if opacity < 1 else "")

    def _at(self, x: float, y: float) -> str:
        left, bottom = self._origin
        return f"({spelt((x - left) * self._scale)}, {spelt((bottom - y) * self._scale)})"

    def _length(self, pixels: float) -> str:
        return f"{spelt(pixels * self._scale)}pt"


def _name(ink: Ink) -> str:
    return "sepset" + ink.name.title().replace("_", "")
