"""Formulas and users' labels, as the page and the exports set them."""

from collections.abc import Sequence

from markupsafe import Markup

from sepset.text import formulas
from sepset.text.formulas import (
    Formula,
    Script,
    Words,
    latex,
    lettered,
    plain_words,
)
from sepset.text.latex import escaped
from sepset.text.lettering import Lettering, lettering
from sepset_editor.layout.lettering import runs
from sepset_editor.widgets.names import SHORT_NAME, is_long, shrinking, wrapping

UNBROKEN = 22
"""A name of up to this many letters stays on a formula's line."""


def has_long_name(formula: "Formula | None", most: int = SHORT_NAME) -> bool:
    if isinstance(formula, Words):
        return is_long(formula.text, most)
    return isinstance(formula, list | tuple) and any(has_long_name(part, most) for part in formula)


def breadth(formula: "Formula | None") -> float:
    """Roughly how many letters' room it takes.

    >>> breadth([Words("Rain"), "→", Script("μ", Words("Grass"))])
    10.0
    """
    match formula:
        case str():
            return len(formula)
        case Script(base, below, above):
            return breadth(base) + 0.8 * max(breadth(below), breadth(above))
    return sum(map(breadth, formula or ()))


def as_received(symbol: Formula) -> Formula:
    """An operand's symbol. All that are messages have one receiver, so a long one is left out."""
    match symbol:
        case Script(letter, [source, "→", target], None) if has_long_name(target):
            return Script(letter, [source, "→", "…"])
    return symbol


def mathml(formula: Formula, among: Sequence[str] = ()) -> Markup:
    """One piece of a line. A long name in it wraps or, given those it stands `among`, shrinks."""

    def words(text: str) -> str:
        if among and is_long(text):
            return str(shrinking(text, among))
        return f"<span>{wrapping(text)}</span>" if is_long(text, UNBROKEN) else plain_words(text)

    return Markup(formulas.mathml(formula, words))


def html_label(text: str) -> Markup:
    """Users' text with its subscripts, as on the canvas. Unlike a formula, it can wrap.

    >>> print(html_label("φC → x1 <2>"))
    φ<sub>C</sub> → x<sub>1</sub> &lt;2&gt;
    """
    parts = enumerate(map(wrapping, runs(text)))
    return Markup("".join(f"<sub>{run}</sub>" if place % 2 else run for place, run in parts))


def latex_label(text: str) -> str:
    r"""Users' text for text mode, with its symbols as in formulas. It needs no package.

    >>> print(latex_label("φC: x1, 50%"))
    $\varphi_{C}$: $x_{1}$, 50\%
    """
    return "".join(map(_latex_lettered, lettering(text)))


def _latex_lettered(part: Lettering) -> str:
    return f"${latex(lettered(part))}$" if part.symbol else escaped(part.text)
