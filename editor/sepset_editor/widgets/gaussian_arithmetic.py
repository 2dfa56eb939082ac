"""The numbers of a Gaussian derivation: K and h summed, then a Schur complement."""

from collections.abc import Sequence

from sepset.explain.derivation import Rule, as_table, product_of
from sepset.explain.notation import FormulaLine
from sepset.explain.schur import schur
from sepset.model import Gaussian, Potential
from sepset.text.formulas import Formula, Letter, Script, Words, joined, name
from sepset.text.wording import braced, listed
from sepset_editor.widgets.figures import lack_of, mean, numeral, significant
from sepset_editor.widgets.worksheet import (
    Beside,
    Equation,
    NumberGrid,
    Remark,
    WorkedBlock,
    remark,
)

_MOST_COLUMNS = 6


def matrix(gaussian: Gaussian, role: str = "", *, with_scale: bool = True) -> NumberGrid | Remark:
    """K, with h as a last column, and g below."""
    scope = gaussian.scope
    if len(scope) > _MOST_COLUMNS:
        return remark(f"K is {len(scope)} by {len(scope)}.")
    heads: list[Formula] = (
        [Words("K")] if len(scope) == 1 else [[Words("K "), name(variable)] for variable in scope]
    )
    scale = Words(f"g = {significant(round(gaussian.log_scale, 10))}")
    rows = zip(scope, gaussian.precision.tolist(), gaussian.shift.tolist(), strict=True)
    return NumberGrid(
        ["", *heads, Words("h")],
        [[name(variable), *map(significant, [*row, shift])] for variable, row, shift in rows],
        foot=scale if with_scale else None,
        role=f"canonical {role}",
    )


def gaussian_sections(rule: Rule, result: Potential) -> dict[str, list[WorkedBlock]]:
    """By their titles. The last is the result."""
    product = product_of(rule)
    but = ", and a divisor's subtract" * any(operand.divides for operand in rule.operands)
    adding = remark(f"Each is exp(−½ xᵀKx + hᵀx + g), so their K, h and g add{but}.")
    sections: dict[str, list[WorkedBlock]] = {"Product": [adding, matrix(product, "summed")]}
    if rule.removed:
        sections["Integral" if rule.reduction == "sum" else "Maximum"] = _integral(rule, product)
    return sections | {"Result": _result(rule, product, result)}


def _integral(rule: Rule, product: Gaussian) -> list[WorkedBlock]:
    size, taken = len(rule.kept), schur(product, len(rule.kept))
    lines = _schur_lines() if size else []
    if size == 1:
        wholes, parts = (product.precision, product.shift), (taken.precision, taken.shift)
        for line, whole, part in zip(lines, wholes, parts, strict=True):
            sign = "−" if part.flat[0] >= 0 else "+"
            line.append(["=", significant(whole.flat[0]), sign, significant(abs(part.flat[0]))])
    removed = Gaussian.of(product.quadratic.given(dict.fromkeys(rule.kept, 0.0)))
    kept: list[Formula] = ["keeps ", _subset("a", rule.kept), " and "] if size else []
    blocks: list[WorkedBlock] = [
        remark("The Schur complement ", *kept, "removes ", _subset("b", rule.removed), "."),
        *map(Equation, lines),
    ]
    if size > 1:
        subtracted = Gaussian(rule.kept, *taken[:2])
        blocks += [remark("What is subtracted:"), matrix(subtracted, with_scale=False)]
    if removed.is_proper:
        return [*blocks, Equation(_scale_line(rule))]
    return [*blocks, remark(f"{_unbounded(removed)}, so the scale is infinite.")]


def _subset(letter: str, scope: Sequence[str]) -> Formula:
    if len(scope) > _MOST_COLUMNS:
        return [Letter(letter), "=", Words(braced(scope))]
    return [Letter(letter), "=", "{", *joined(map(name, scope)), "}"]


def _unbounded(removed: Gaussian) -> str:
    names = listed(removed.scope)
    return lack_of(names, True) if removed.is_indefinite else f"Nothing pins down {names}"


def _block(letter: str, indices: str, power: "Formula | None" = None) -> Formula:
    return Script(Letter(letter), [*map(Letter, indices)], power)


def _schur_lines() -> list[FormulaLine]:
    gain = [_block("K", "ab"), _block("K", "bb", ["−", "1"])]
    return [
        [[Letter("K"), "′", "=", _block("K", "aa"), "−", *gain, _block("K", "ba")]],
        [[Letter("h"), "′", "=", _block("h", "a"), "−", *gain, _block("h", "b")]],
    ]


def _scale_line(rule: Rule) -> FormulaLine:
    """The height of the peak over b, and for an integral its width too."""
    inverse = _block("K", "bb", ["−", "1"])
    peak = ["½", " ", _block("h", "b", "⊤"), inverse, _block("h", "b")]
    width = ["½", " ", Words("ln det"), "(", "2", Letter("π"), inverse, ")"]
    line: FormulaLine = [[Letter("g"), "′", "=", Letter("g"), "+", *peak]]
    return [*line, "+", width] if rule.reduction == "sum" else line


def _result(rule: Rule, product: Gaussian, result: Potential) -> list[WorkedBlock]:
    if not isinstance(result, Gaussian) or not result.scope:
        value = numeral(as_table(result).log_total, "unnormalised")
        return [remark(f"It is about no unobserved variable, so it is a constant: {value}.")]
    shown = [matrix(result, "result")]
    if rule.damping:
        new = schur(product, len(rule.kept)).result
        stages = {"new": new, "old": rule.previous.potential, "sent": result}
        shown = [
            grid._replace(caption=Words(label)) if isinstance(grid, NumberGrid) else grid
            for label, stage in stages.items()
            if isinstance(stage, Gaussian)
            for grid in [matrix(stage, "result" * (stage is result), with_scale=False)]
        ]
    shown.append(_moments(result))
    grids = [block for block in shown if isinstance(block, NumberGrid)]
    return [Beside(grids), *(block for block in shown if isinstance(block, Remark))]


def _moments(result: Gaussian) -> NumberGrid | Remark:
    """The mean is K⁻¹h, and the covariance is K⁻¹."""
    if not result.precision.any() and not result.shift.any():
        return remark(f"Flat: it says nothing about {listed(result.scope)}.")
    if not result.is_proper:
        return remark("It has no mean or variance, as it can't be normalised.")
    moments = zip(result.scope[:_MOST_COLUMNS], result.normals, strict=False)
    rows = [[name(variable), mean(n), significant(n.variance)] for variable, n in moments]
    return NumberGrid(["", Words("mean"), Words("variance")], rows, role="moments")
