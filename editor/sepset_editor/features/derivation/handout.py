"""A derivation as LaTeX, for notes and slides. It needs amsmath."""

import re
from collections.abc import Iterable, Sequence

from sepset.explain.figures import write_exp
from sepset.explain.notation import FormulaLine
from sepset.explain.terms import shares
from sepset.model import Gaussian, Potential
from sepset.text.formulas import Formula, latex

_MOST_CELLS = 32


def as_latex(lines: Sequence[FormulaLine], symbol: Formula, message: Potential) -> str:
    rows = [*map(latex, lines), rf"{latex(symbol)} \propto {_numbers(message)}"]
    return "\\begin{gather*}\n" + " \\\\\n".join(f"  {row}" for row in rows) + "\n\\end{gather*}\n"


def _numbers(message: Potential) -> str:
    if isinstance(message, Gaussian) and message.scope:
        precision, shift = _matrix(message.precision), _matrix(message.shift[:, None])
        form = r"\exp\left(-\tfrac{1}{2} x^\top K x + h^\top x\right)"
        return rf"{form}, \quad K = {precision}, \quad h = {shift}"
    logs = shares(message)
    cells = [_powered(write_exp(log, 4)) for log in logs[:_MOST_CELLS]]
    return "(" + r",\ ".join(cells + [r"\ldots"] * (len(logs) > len(cells))) + ")"


def _matrix(rows: Iterable[Iterable[float]]) -> str:
    body = r" \\ ".join(" & ".join(_powered(f"{value:.4g}") for value in row) for row in rows)
    # A pmatrix stops at ten columns.
    columns = "c" * (body.partition("\\\\")[0].count("&") + 1)
    return rf"\left(\begin{{array}}{{{columns}}} {body} \end{{array}}\right)"


def _powered(number: str) -> str:
    r"""
    >>> print(_powered("2.5e-07"))
    2.5 \times 10^{-7}
    """
    return re.sub(r"e(.*)", lambda power: rf" \times 10^{{{int(power[1])}}}", number)
