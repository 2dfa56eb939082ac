"""The numbers of a Gaussian message: K and h summed, then a Schur complement."""

import htpy as h
from htpy import Node

from sepset.explain.arithmetic import schur
from sepset.explain.derivation import Rule, product_of
from sepset.potentials import Gaussian, Potential
from sepset.wording import braced, listed
from sepset_editor.typeset.formulas import Formula, Letter, Script
from sepset_editor.views.controls import hint, section
from sepset_editor.views.explaining.numerals import formula_line, real, table_row
from sepset_editor.views.explaining.operands import matrix

_MOST_MOMENTS = 6


def gaussian_sections(rule: Rule, message: Potential) -> Node:
    product = product_of(rule)
    return [
        section(
            "Product",
            hint("Each is exp(−½ xᵀKx + hᵀx) up to scale, so their K and h add."),
            h.div("#summed")[matrix(product)],
        ),
        _integral(rule, product) if rule.removed and rule.kept else None,
        h.section(".section.outcome")[h.header[h.h3["Result"]], _result(rule, product, message)],
    ]


def _integral(rule: Rule, product: Gaussian) -> Node:
    a, b = Letter("a"), Letter("b")

    def block(letter: str, *indices: Formula, power: "Formula | None" = None) -> Formula:
        return Script(Letter(letter), list(indices), power)

    gain = [block("K", a, b), block("K", b, b, power=["−", "1"])]
    lines: list[list[Formula]] = [
        [[Letter("K"), "′", "=", block("K", a, a), "−", *gain, block("K", b, a)]],
        [[Letter("h"), "′", "=", block("h", a), "−", *gain, block("h", b)]],
    ]
    taken = schur(product, len(rule.kept))
    if len(rule.kept) == 1:
        wholes, parts = (product.precision, product.shift), (taken.precision, taken.shift)
        for line, whole, part in zip(lines, wholes, parts, strict=True):
            sign = "−" if part.flat[0] >= 0 else "+"
            line.append(["=", real(whole.flat[0]), sign, real(abs(part.flat[0]))])
    size = len(rule.kept)
    removed = Gaussian(rule.removed, product.precision[size:, size:], product.shift[size:])
    return section(
        "Integral" if rule.reduction == "sum" else "Maximum",
        hint(
            f"The Schur complement keeps a = {braced(rule.kept)}"
            f" and removes b = {braced(rule.removed)}."
        ),
        [formula_line(line) for line in lines],
        [hint("What is subtracted:"), matrix(Gaussian(rule.kept, *taken[:2]))]
        if size > 1
        else None,
        None
        if removed.is_proper
        else hint(f"Nothing pins down {listed(rule.removed)}, so the scale is infinite."),
    )


def _result(rule: Rule, product: Gaussian, message: Potential) -> Node:
    if not isinstance(message, Gaussian) or not message.scope:
        return hint("The message is a constant, as it is about no unobserved variable.")
    stages: list[tuple[str, Potential]] = [("", message)]
    if rule.damping:
        new = schur(product, len(rule.kept)).result
        stages = [("new", new), ("old", rule.previous.potential), ("sent", message)]
    tables = [
        h.div(id="result" if stage is message else None)[label and hint(label), matrix(stage)]
        for label, stage in stages
        if isinstance(stage, Gaussian)
    ]
    return h.div(".operands")[tables, _moments(message)]


def _moments(message: Gaussian) -> Node:
    if not message.precision.any() and not message.shift.any():
        return hint(f"Flat: it says nothing about {listed(message.scope)}.")
    if not message.is_proper:
        return hint("It has no mean or variance, as it can't be normalised.")
    moments = zip(message.scope, message.mean, message.covariance.diagonal(), strict=True)
    return h.table("#moments.numbers", title="The mean is K⁻¹h, and the covariance is K⁻¹")[
        table_row(["", "mean", "variance"], look="head"),
        [table_row([name], map(real, pair)) for name, *pair in list(moments)[:_MOST_MOMENTS]],
    ]
