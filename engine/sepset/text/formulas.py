"""A tiny tree of formulas, written out as MathML or as LaTeX.

A bare `str` is one of our own signs or digits. Whatever a user wrote goes through `name`.

>>> latex(applied(name("φ2"), [name("x1"), name("wet_grass")]))
'\\\\varphi_{2} ( x_{1} , \\\\text{wet\\\\_grass} )'
"""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import NamedTuple, TypeAlias

from sepset.text.latex import GREEK, MATH, escaped
from sepset.text.lettering import Lettering, lettering


class Letter(NamedTuple):
    """One letter, in italics."""

    text: str


class Words(NamedTuple):
    """Any text, upright and taken literally."""

    text: str


class Script(NamedTuple):
    base: "Formula"
    below: "Formula | None" = None
    above: "Formula | None" = None


class Operator(NamedTuple):
    """∑, ∏ or max, with what it ranges over."""

    sign: str
    under: "Formula"


Formula: TypeAlias = "str | Letter | Words | Script | Operator | list[Formula]"

_OUTER_SPACE, _FIXED_SPACE = re.compile("^ | $"), "\N{NO-BREAK SPACE}"
_INDEX = re.compile("[0-9]+|.")
_POWER, _THOUSANDS = re.compile("(?<=[0-9])e([-+]?[0-9]+)"), re.compile("(?<=[0-9]),(?=[0-9])")
_SIGNS = {
    **MATH, "max": r"\max", "exp": r"\exp", "|": r"\mid", "½": r"\tfrac{1}{2}",
    "{": r"\{", "}": r"\}", " ": r"\,", "arg max": r"\operatorname*{arg\,max}", "ln": r"\ln",
}  # fmt: skip


def name(text: str) -> Formula:
    """A user's name. A letter with an index, such as x1, φC or f_a, gets a subscript."""
    parts = list(map(lettered, lettering(text)))
    return parts[0] if len(parts) == 1 else parts


def lettered(part: Lettering) -> Formula:
    if part.symbol:
        index = [
            Letter(sign) if sign.isalpha() else sign for sign in _INDEX.findall(part.subscript)
        ]
        return Script(Letter(part.text), index) if index else Letter(part.text)
    return part.text if part.text.isascii() and part.text.isdigit() else Words(part.text)


def joined(parts: Iterable[Formula], sign: str = ",") -> list[Formula]:
    return [piece for part in parts for piece in (sign, part)][1:]


def applied(function: Formula, arguments: Sequence[Formula]) -> Formula:
    """f(x, y), or just f if there are no arguments."""
    return [function, "(", *joined(arguments), ")"] if arguments else function


def plain_words(text: str) -> str:
    return escape(_OUTER_SPACE.sub(_FIXED_SPACE, text))


def mathml(formula: Formula, words: Callable[[str], str] = plain_words) -> str:
    """One unbreakable piece. Browsers wrap a line only between such pieces."""
    return f'<math displaystyle="true">{_element(formula, words)}</math>'


def _element(formula: "Formula | None", words: Callable[[str], str]) -> str:
    match formula:
        case " ":
            return '<mspace width="0.17em"></mspace>'
        case str() if formula[:1].isdigit() or formula in ("½", "∞"):
            return f"<mn>{escape(formula)}</mn>"
        case "→" | "∈" | "∖":
            return f'<mo stretchy="false" lspace="0.05em" rspace="0.05em">{formula}</mo>'
        case str():
            return f'<mo stretchy="false">{escape(formula)}</mo>'
        case list():
            return f"<mrow>{''.join([_element(part, words) for part in formula])}</mrow>"
        case Letter():
            return f"<mi>{escape(formula.text)}</mi>"
        case Words():
            return f"<mtext>{words(formula.text)}</mtext>"
        case Script(base, below, above):
            tag = "msub" if above is None else "msup" if below is None else "msubsup"
            inside = "".join([_element(part, words) for part in (base, below, above)])
            return f"<{tag}>{inside}</{tag}>"
        case Operator(sign, under):
            return f"<munder>{_element(sign, words)}{_element(under, words)}</munder>"
    return ""


def latex(formula: Formula) -> str:
    """For math mode, with amsmath."""
    match formula:
        case str():
            return _SIGNS.get(formula) or _latex_number(formula)
        case list():
            return " ".join(map(latex, formula))
        case Letter(text):
            return GREEK.get(text, text)
        case Words(text):
            return rf"\text{{{escaped(text)}}}"
        case Script(base, below, above):
            scripts = (f"{s}{{{latex(f)}}}" for s, f in (("_", below), ("^", above)) if f)
            grouped = f"{{{latex(base)}}}" if isinstance(base, Script | list) else latex(base)
            return grouped + "".join(scripts)
        case Operator(sign, under):
            return f"{latex(sign)}_{{{latex(under)}}}"


def _latex_number(text: str) -> str:
    r"""
    >>> print(*map(_latex_number, ["−2.5e−7", "1,024", "−∞"]))
    -2.5{\times}10^{-7} 1{,}024 -\infty
    """
    text = _POWER.sub(lambda power: rf"{{\times}}10^{{{int(power[1])}}}", text.replace("−", "-"))
    text = _THOUSANDS.sub("{,}", text).replace("%", r"\%")
    return "".join(sign if sign.isascii() else f"{_SIGNS[sign]} " for sign in text).rstrip()
