"""A derivation in the inspector's notation: the rule, what goes in, and what comes out."""

from collections.abc import Iterator

from sepset.display.functions import numbers_of
from sepset.display.sheets import ShownAbreast, ShownFormula, ShownPart, parts_of
from sepset.explain.derivation import Derivation, Rule
from sepset.explain.notation import BELIEFS, Notation
from sepset.model import Potential
from sepset.model.potentials import Legend
from sepset.text.formulas import Formula, latex
from sepset.text.wording import counted

_MOST_OPERANDS = 6


@parts_of.register
def _derivation(derivation: Derivation) -> Iterator[ShownPart]:
    rule, result, is_whole = derivation
    notation = _notation(rule)

    def card(symbol: Formula, potential: Potential) -> list[ShownPart]:
        legend = Legend(rule.model.variables_by_name)
        return [ShownFormula([symbol]), *numbers_of(potential, legend)]

    yield from map(ShownFormula, notation.named(rule))
    yield ShownAbreast(
        card(notation.operand(rule.model, operand, rule.source), operand.potential)
        for operand in rule.operands[:_MOST_OPERANDS]
    )
    if hidden := rule.operands[_MOST_OPERANDS:]:
        yield f"And {counted(len(hidden), 'more table')}."
    yield from card(notation.result(rule), result)
    if rule.kind in BELIEFS and rule.reduction == "sum" and not is_whole:
        yield "This belief is not known to be exact."


def latex_of(derivation: Derivation) -> str:
    """The equations alone, for a notebook that is exported through LaTeX."""
    lines = _notation(derivation.rule).named(derivation.rule)
    return r"$$\begin{aligned}&" + r" \\ &".join(map(latex, lines)) + r"\end{aligned}$$"


def _notation(rule: Rule) -> Notation:
    """In a factor graph, a message joins a variable and a factor, and each node is one of those."""
    variables, factors = rule.model.sizes, rule.model.factors_by_name
    nodes = [node for node in (rule.source, rule.target) if node]
    counts = [sum(node in kind for node in nodes) for kind in (variables, factors)]
    return Notation(factor_graph=sum(counts) == len(nodes) and max(counts) == 1)
