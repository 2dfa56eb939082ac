"""Marking somebody's message up to scale, and recognising the usual ways of getting it wrong."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, permutations, product
from typing import Literal, NamedTuple

import numpy as np

from sepset.explain.derivation import Operand, Rule, message_of
from sepset.explain.figures import Figures, write_exp
from sepset.explain.terms import assignment_at
from sepset.model import Array, Potential, Table
from sepset.passing.rule import damped
from sepset.text.wording import listed

_MOST_TRIED = 40
"""Of each kind of mistake."""
_MOST_CELLS = 200_000
"""A larger cluster is marked, but gets no hints."""
_FLAT = 1e-9
"""Beside the largest entry of a Gaussian's operands, less than this may be rounding."""


class Hint(NamedTuple):
    """A mistake that would give exactly the numbers that were written."""

    kind: Literal[
        "echo", "wrong-variable", "transposed", "missing", "wrong-reduction", "damping", "too-early"
    ]
    text: str


class MarkedCell(NamedTuple):
    """A table's cell or a Gaussian's entry, as text."""

    label: str
    given: str
    expected: str


@dataclass(frozen=True, eq=False)
class Marking:
    """An answer beside the right one.

    `first` is the first cell that differs, or None if the answer is right.
    """

    rule: Rule
    expected: Potential
    given: Figures
    first: int | None
    hints: tuple[Hint, ...] = ()

    @property
    def size(self) -> int:
        return len(numbers_of(self.expected))

    def cells(self, positions: range, *, as_logs: bool = False) -> list[MarkedCell]:
        """Tables sum to 1, or `as_logs` have a largest cell of 0."""
        given, expected = self.given.values, numbers_of(self.expected)
        is_table = isinstance(self.expected, Table)
        if is_table and as_logs:
            given, expected = (n - n.max() if _is_sound(n) else n for n in (given, expected))
        elif is_table:
            expected = Table((), expected).normalised().logs
            given = Table((), given).normalised().logs if _is_sound(given) else given

        def written(numbers: Array, cell: int) -> str:
            if cell >= len(numbers):
                return "nothing"
            is_plain = as_logs or not is_table
            return f"{numbers[cell]:.6g}" if is_plain else write_exp(numbers[cell], 6)

        return [
            MarkedCell(
                label_of(self.rule, self.expected, n), written(given, n), written(expected, n)
            )
            for n in positions
        ]

    def describe(self) -> str:
        if self.first is None:
            return "Right, up to scale."
        if (count := len(self.given.values)) != self.size:
            return f"It should have {self.size:,} values, but has {count:,}."
        label, given, expected = self.cells(range(self.first, self.first + 1))[0]
        if given == "nan":
            given = "negative or not a number"
        return f"At {label} it should be {expected}, but is {given}."


def numbers_of(message: Potential) -> Array:
    """A table's logs, or a Gaussian's K and then h, flat."""
    if isinstance(message, Table):
        return message.logs.ravel()
    return np.concatenate([message.precision.ravel(), message.shift])


def label_of(rule: Rule, message: Potential, cell: int) -> str:
    """What one of `numbers_of` stands for."""
    scope = message.scope
    if isinstance(message, Table):
        return assignment_at(rule.model, scope, cell) or "its one cell"
    row, column = divmod(cell, len(scope))
    return f"K({scope[row]}, {scope[column]})" if row < len(scope) else f"h({scope[column]})"


def first_difference(rule: Rule, expected: Potential, given: Figures) -> int | None:
    """None if they agree as far as the figures were rounded, and for a table up to scale."""
    ours = numbers_of(expected)
    if len(ours) != len(given.values):
        return 0
    if isinstance(expected, Table):
        wrong = _wrong_cells(ours, given)
    else:
        sizes = (np.abs(numbers_of(o.potential)).max(initial=0) for o in rule.operands)
        slack = _FLAT * max(sizes, default=0) * (ours == 0)
        wrong = ~((given.low - slack <= ours) & (ours <= given.high + slack))
    return int(wrong.argmax()) if wrong.any() else None


def _wrong_cells(logs: Array, given: Figures) -> Array:
    """Each cell allows a range of scales. The one that most cells allow shows up the others."""
    if not _is_sound(given.values):
        unsound = ~(given.values < math.inf)
        return np.asarray(unsound if unsound.any() else logs > -math.inf)
    possible = logs > -math.inf
    wrong = ~possible & (given.low > -math.inf)
    lows, highs = given.low[possible] - logs[possible], given.high[possible] - logs[possible]
    if len(lows) and lows.max() > highs.min():
        allowed = np.searchsorted(np.sort(lows), highs, "right")
        allowed -= np.searchsorted(np.sort(highs), highs, "left")
        if allowed.max() == 1:
            # No two cells agree on a scale, so compare them as probabilities.
            scale = np.logaddexp.reduce(given.values) - np.logaddexp.reduce(logs)
        else:
            scale = highs[allowed.argmax()]
        wrong[possible] = (lows > scale) | (highs < scale)
    return np.asarray(wrong)


def _is_sound(logs: Array) -> bool:
    """Whether they can be normalised."""
    return bool(np.isfinite(logs.max(initial=-math.inf)))


def compared(rule: Rule, expected: Potential, given: Figures) -> Marking:
    return Marking(rule, expected, given, first_difference(rule, expected, given))


def mark(rule: Rule, expected: Potential, given: Figures, reply: Potential | None) -> Marking:
    """With hints. `reply` is the recipient's own message to the sender, if it has sent one."""
    marking = compared(rule, expected, given)
    if marking.first is None or rule.cells(rule.scope) > _MOST_CELLS:
        return marking
    rule = rule._replace(operands=tuple(map(_written_out, rule.operands)))
    hints = [
        hint
        for hint, message in _mistakes(rule, expected, reply)
        if first_difference(rule, message, given) is None
    ]
    return replace(marking, hints=tuple(dict.fromkeys(hints)))


def _written_out(operand: Operand) -> Operand:
    if isinstance(table := operand.potential, Table):
        return operand._replace(potential=Table(table.scope, table.logs, table.log_scale))
    return operand


def _mistakes(
    rule: Rule, expected: Potential, reply: Potential | None
) -> Iterator[tuple[Hint, Potential]]:
    for order in islice(permutations(expected.scope), 1, _MOST_TRIED):
        text = f"The message is transposed: its cells should run over {listed(expected.scope)}"
        yield Hint("transposed", f"{text}, the last fastest."), expected.reordered(order)
    for kind in (_echo(rule, reply), _missing(rule), _transposed(rule), _wrong_reduction(rule)):
        for hint, wrong in islice(kind, _MOST_TRIED):
            message = damped(message_of(wrong), rule.previous.potential, rule.damping)
            yield hint, message.reordered(expected.scope)
    yield from ((hint, wrong.reordered(expected.scope)) for hint, wrong in _wrong_damping(rule))
    for kept in islice(combinations(rule.scope, len(rule.kept)), 1, _MOST_TRIED):
        wrong = rule._replace(kept=kept)
        verb = "integrated" if rule.is_continuous else "summed"
        text = f"{verb} out: {listed(wrong.removed)}, in place of {listed(rule.removed)}"
        yield Hint("wrong-variable", f"The wrong variable was {text}."), message_of(wrong)


def _echo(rule: Rule, reply: Potential | None) -> Iterator[tuple[Hint, Rule]]:
    if reply is not None:
        text = (
            f"The recipient's own message was included. What {rule.target} told {rule.source}"
            " must be left out of the reply."
        )
        operands = (*rule.operands, Operand("message", rule.target, reply))
        yield Hint("echo", text), rule._replace(operands=operands)


def _missing(rule: Rule) -> Iterator[tuple[Hint, Rule]]:
    for position, operand in enumerate(rule.operands):
        hint = Hint("missing", f"{_called(operand)} is missing from the product.")
        yield hint, _with(rule, position, [])


def _transposed(rule: Rule) -> Iterator[tuple[Hint, Rule]]:
    """Two variables swapped, or a flat table folded with the first variable running fastest."""
    sizes = rule.model.sizes
    for position, operand in enumerate(rule.operands):
        right, scope = operand.potential, operand.potential.scope
        wrongs = [
            replace(right, scope=tuple([{one: other, other: one}.get(n, n) for n in scope]))
            for one, other in combinations(scope, 2)
            if sizes[one] == sizes[other]
        ]
        if isinstance(right, Table) and len(scope) > 1:
            logs = right.logs
            wrongs.insert(0, Table(scope, logs.ravel().reshape(logs.shape, order="F")))
            wrongs.insert(0, Table(scope, logs.ravel("F").reshape(logs.shape)))
        hint = Hint("transposed", f"{_called(operand)} was read transposed.")
        for wrong in wrongs:
            yield hint, _with(rule, position, [operand._replace(potential=wrong)])


def _wrong_reduction(rule: Rule) -> Iterator[tuple[Hint, Rule]]:
    if rule.reduction == "sum":
        text = "The largest term was taken, in place of the sum."
        yield Hint("wrong-reduction", text), rule._replace(reduction="max")
    else:
        text = "The terms were summed, but max-product takes the largest."
        yield Hint("wrong-reduction", text), rule._replace(reduction="sum")


def _wrong_damping(rule: Rule) -> Iterator[tuple[Hint, Potential]]:
    if not (weight := rule.damping):
        return
    new = message_of(rule)
    old = rule.previous.potential.reordered(new.scope)
    yield Hint("damping", f"It was not damped, but the damping is {weight:g}."), new
    swapped = f"The damping's weights were swapped: {weight:g} is that of the old message."
    yield Hint("damping", swapped), damped(new, old, 1 - weight)
    if not (isinstance(new, Table) and isinstance(old, Table)):
        return
    arithmetic = (
        f"It was damped by an arithmetic mix. That is sound too, but Sepset's mix is geometric:"
        f" old^{weight:g} × new^{1 - weight:g}. To check the rest, turn damping off in both."
    )
    # Before its first message, an edge may hold ones that were never normalised.
    olds = [old.normalised().logs, *[np.zeros(old.logs.shape)] * (rule.previous.number is None)]
    for share, logs in product((weight, 1 - weight), olds):
        mixed = np.logaddexp(math.log(share) + logs, math.log(1 - share) + new.logs)
        yield Hint("damping", arithmetic), Table(new.scope, mixed)


def _with(rule: Rule, position: int, operands: Sequence[Operand]) -> Rule:
    before, after = rule.operands[:position], rule.operands[position + 1 :]
    return rule._replace(operands=(*before, *operands, *after))


def _called(operand: Operand) -> str:
    opening = {"factor": "The factor", "evidence": "The evidence on", "message": "The message from"}
    return f"{opening[operand.kind]} {operand.name}"
