"""A message as the nested sums of original factors that it stands for."""

from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from sepset.explain.derivation import Operand, Rule, rule_of
from sepset.trace import Trace

_WIDEST = 10
"""The most operands of one rule that are spelled out."""


class Inner(NamedTuple):
    """An operand of the cluster named `at`. If it is a message, it was left unexpanded."""

    operand: Operand
    at: str


Token: TypeAlias = Rule | Inner | Literal["end", "⋯"]


def nested(trace: Trace, number: int, most: int = 30) -> Iterator[Token]:
    """In reading order: a rule opens its sum, its operands follow, and "end" closes it.

    The nearest messages are expanded first, up to about `most` operands in all. One that is
    still the constant 1 is left out. A damped message is no such sum, so none is expanded.
    """
    rules = _expanded(trace, number, 0 if trace.damping else most)
    stack: list[tuple[int, ...] | Token] = [()]
    while stack:
        top = stack.pop()
        if isinstance(top, str | Inner | Rule):
            yield top
            continue
        rule = rules[top]
        yield rule
        stack += ["end", "⋯"] if len(rule.operands) > _WIDEST else ["end"]
        for position, operand in reversed(list(enumerate(rule.operands[:_WIDEST]))):
            if (*top, position) in rules:
                stack.append((*top, position))
            elif operand.kind != "message" or operand.number:
                stack.append(Inner(operand, rule.source))


def _expanded(trace: Trace, number: int, most: int) -> dict[tuple[int, ...], Rule]:
    """Rules by their place: the position of an operand, within an operand, and so on."""
    rules: dict[tuple[int, ...], Rule] = {(): rule_of(trace, number)}
    queue, count = deque(rules), 0
    while queue:
        place = queue.popleft()
        for position, operand in enumerate(rules[place].operands[:_WIDEST]):
            if count < most and operand.number and operand.number >= trace.first:
                inner = rules[(*place, position)] = rule_of(trace, operand.number)
                queue.append((*place, position))
                count += min(len(inner.operands), _WIDEST)
    return rules
