"""A parity message as a decoder has it: one log-ratio, by the tanh rule or by min-sum."""

import math
from collections.abc import Iterator, Sequence

from sepset.explain.derivation import Rule
from sepset.explain.notation import FormulaLine, Notation
from sepset.explain.ratios import LogRatios, log_ratio, log_ratios
from sepset.model import Potential
from sepset.text.formulas import Formula, Letter, Operator, Script, Words, applied, name
from sepset_editor.widgets.figures import significant
from sepset_editor.widgets.worksheet import Equation, NumberGrid, WorkedBlock, remark

_L, _Y = Letter("L"), Letter("y")
_EACH = Script(_L, _Y)
_TANH = applied(Words("tanh"), [[_EACH, "/", "2"]])


def log_ratio_blocks(
    rule: Rule, notation: Notation, new: Potential, sent: Potential, most: int
) -> Iterator[WorkedBlock]:
    """`new` is the message before any damping. Past `most` bits, the surest share a row."""
    states = rule.model.variable(rule.kept[0]).states
    first, second = (applied(notation.result_symbol(rule), [Words(state)]) for state in states)
    value = _figure(log_ratio(new))
    yield Equation([[_L, "=", "ln", "(", first, "/", second, ")"], ["=", value]])
    if (parts := log_ratios(rule)) and (parts.checked or parts.added[1:]):
        symbols = [notation.symbol(rule.model, operand, rule.source) for operand, _ in parts.added]
        yield Equation(_rule(parts, rule.reduction))
        if parts.checked:
            yield _checked(parts.checked, rule.reduction, most)
        if parts.added:
            ratios = [ratio for _, ratio in parts.added]
            rows = [[s, _figure(ratio)] for s, ratio in zip(symbols[:most], ratios, strict=False)]
            if rest := ratios[most:]:
                rows.append([Words(f"{len(rest):,} more"), _figure(sum(rest))])
            yield NumberGrid([Letter("k"), Script(_L, Letter("k"))], rows)
    if rule.damping:
        yield remark("After damping, ", [_L, "=", _figure(log_ratio(sent))], ".")


def _rule(parts: LogRatios, reduction: str) -> FormulaLine:
    every = Operator("∏", _Y)
    combined: FormulaLine = [["2", " ", Words("artanh"), " "], [every, _TANH]]
    if reduction == "max":
        least: Formula = [" ", Script(Words("min"), _Y), "|", _EACH, "|"]
        combined = [[every, applied(Words("sign"), [_EACH])], least]
    added: FormulaLine = [Operator("∑", Letter("k")), Script(_L, Letter("k"))]
    if not parts.checked:
        return [[_L, "=", *added]]
    return [[_L, "="], *combined, *([["+", *added]] if parts.added else [])]


def _checked(checked: Sequence[tuple[str, float]], reduction: str, most: int) -> NumberGrid:
    """The last row stands for them all."""

    def line(label: Formula, ratios: Sequence[float]) -> list[Formula]:
        if reduction == "max":
            sign = math.prod(math.copysign(1, ratio) for ratio in ratios)
            return [label, _figure(sign * min(map(abs, ratios)))]
        product = math.prod(math.tanh(ratio / 2) for ratio in ratios)
        return [label, "" if ratios[1:] else _figure(ratios[0]), _figure(product)]

    ordered = checked if len(checked) <= most else sorted(checked, key=lambda pair: abs(pair[1]))
    ratios = [ratio for _, ratio in ordered]
    rows = [line(name(bit), [ratio]) for bit, ratio in ordered[:most]]
    if rest := ratios[most:]:
        rows.append(line(Words(f"{len(rest):,} more"), rest))
    if ratios[1:]:
        rows.append(line(Words("min-sum" if reduction == "max" else "product"), ratios))
    return NumberGrid([_Y, _EACH, *([] if reduction == "max" else [_TANH])], rows)


def _figure(number: float) -> Formula:
    return Words("none") if math.isnan(number) else significant(number, 4)
