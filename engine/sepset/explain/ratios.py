"""A message to or from a parity check as a log-ratio, L = ln μ(first state) / μ(second state)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sepset.explain.derivation import Operand, Rule, as_table
from sepset.model import Model, Potential
from sepset.model.parity import is_parity


class LogRatios(NamedTuple):
    """What a message's log-ratio is made from.

    The `checked` ones are combined by the tanh rule, or under max by min-sum. There is one for each
    other bit, and one for the check unless it is plain even parity. The `added` ones are added.
    """

    checked: Sequence[tuple[str, float]]
    added: Sequence[tuple[Operand, float]]


def log_ratio(potential: Potential) -> float:
    """Of one bit, or a check's own: even against odd. It is NaN if both are zero."""
    table = as_table(potential)
    states = {name: np.array([0, int(name == table.scope[0])]) for name in table.scope}
    first, second = table.logs_at(states).tolist()
    return float(first - second)


def is_parity_message(rule: Rule) -> bool:
    """Whether it is about one bit, and leaves a check or goes to a check's own node."""
    if rule.kind != "message" or rule.is_continuous or rule.cells(rule.kept) != 2 or rule.kept[1:]:
        return False
    recipient = rule.model.factors_by_name.get(rule.target)
    return bool(_checks(rule.model, rule.operands) or (recipient and is_parity(recipient)))


def log_ratios(rule: Rule) -> LogRatios | None:
    """Of a parity message. None if other tables tie its bits together, so that no rule is short."""
    checks = _checks(rule.model, rule.operands)
    others = [o for o in rule.operands if o not in checks and o.potential.scope]
    bits = checks[0].potential.scope if checks else rule.kept
    if checks[1:] or {*bits} != {*rule.variables} or any(o.potential.scope[1:] for o in others):
        return None
    added = [(o, log_ratio(o.potential)) for o in others if o.potential.scope == rule.kept]
    heard: defaultdict[str, float] = defaultdict(float)
    for operand in others:
        heard[operand.potential.scope[0]] += log_ratio(operand.potential)
    own = [(check.name, log_ratio(check.potential)) for check in checks]
    checked = [(bit, heard[bit]) for bit in bits if bit not in rule.kept]
    return LogRatios([*(o for o in own if o[1] != np.inf or not checked), *checked], added)


def _checks(model: Model, operands: Iterable[Operand]) -> list[Operand]:
    factors = (operand for operand in operands if operand.kind == "factor")
    return [o for o in factors if o.potential.scope and is_parity(model.factor(o.name))]
