"""How far correct code in single precision may stray from a replay in double.

Each kind is told of a log's messages in turn, and may excuse one that differs from the replay's.
"""

import math
from typing import NamedTuple

import numpy as np

from sepset.explain.derivation import Operand, Rule, as_table, product_of, reduced_product
from sepset.explain.figures import Figures
from sepset.explain.mistakes import first_difference, numbers_of
from sepset.model import Gaussian, Potential, Table, Variable
from sepset.passing.rule import damped

_SINGLE = 1e-6
"""The relative error that working out one message adds."""
_BOUNDLESS = 1e300
_BOUND = "\0bound"
"""A variable that no model has. Its two states are a cell's lower and upper bound."""


class _Logged(NamedTuple):
    """A message of the log. `reach` bounds the error in the log of a cell."""

    scope: tuple[str, ...]
    figures: Figures
    reach: float


class TableDrift:
    """In a run that never settles, the loops magnify rounding until the two runs part for good.

    So a table is excused if rounding could have grown that far, and if it follows from its own
    inputs as they were logged.
    """

    def __init__(self) -> None:
        self._log: dict[int | None, _Logged] = {}
        self._parted = False

    def note(self, number: int, rule: Rule, expected: Potential, given: Figures) -> None:
        self._log[number] = _Logged(expected.scope, given, self._reach(rule))

    def excused(self, rule: Rule, expected: Potential, given: Figures) -> Potential | None:
        """The message to go on from, if drift explains why `given` is not the `expected` one."""
        reach, ours = self._reach(rule), as_table(expected).logs
        widened = Figures(given.values, given.low - reach, given.high + reach)
        if first_difference(rule, expected, widened) is not None:
            return None
        if not self.follows(rule, expected, given):
            return None
        self._parted = True
        # A cell that was rounded to zero keeps our value, as a zero would be one for ever.
        total = np.logaddexp.reduce(given.values)
        small = np.minimum(ours.ravel(), given.high - total)
        logs = np.where(given.values > -math.inf, given.values - total, small)
        return Table(expected.scope, logs.reshape(ours.shape))

    def follows(self, rule: Rule, expected: Potential, given: Figures) -> bool:
        """Whether one scale brings every cell within the bounds that the logged inputs give."""
        values = given.values
        if rule.is_continuous or len(values) != len(numbers_of(expected)):
            return False
        if not np.isfinite(values.max()):
            return False
        low, high = self._bounds_of(rule).reordered((_BOUND, *expected.scope)).logs.reshape(2, -1)
        least = given.low[given.low > -math.inf] - high[given.low > -math.inf]
        most = given.high[low > -math.inf] - low[low > -math.inf]
        return bool(least.max(initial=-math.inf) <= most.min(initial=math.inf))

    def _reach(self, rule: Rule) -> float:
        """The errors of a product's logs add up, and no sum or max makes them larger."""
        if self._parted:
            # The replay has gone on from rounded figures, so its own error is unknown.
            return _BOUNDLESS
        new = _SINGLE + sum(map(self._reach_of, rule.operands))
        mixed = rule.damping * self._reach_of(rule.previous) + (1 - rule.damping) * new
        return min(mixed, _BOUNDLESS)

    def _reach_of(self, operand: Operand) -> float:
        return logged.reach if (logged := self._log.get(operand.number)) else 0.0

    def _bounds_of(self, rule: Rule) -> Table:
        """A message grows with each of its inputs, so their bounds give its own."""
        tables: list[Potential] = [self._bounds(rule, operand) for operand in rule.operands]
        cluster = [Variable(_BOUND), *map(rule.model.variable, rule.variables)]
        new = reduced_product(cluster, tables, (_BOUND, *rule.kept), rule.reduction)
        return as_table(damped(new, self._bounds(rule, rule.previous), rule.damping))

    def _bounds(self, rule: Rule, operand: Operand) -> Table:
        if operand.number not in self._log:
            table = as_table(operand.potential)
            return Table((_BOUND, *table.scope), np.stack([table.logs] * 2))
        scope, (_, low, high), _ = self._log[operand.number]
        shape = [rule.model.sizes[name] for name in scope]
        return Table((_BOUND, *scope), np.stack([low, high]).reshape(2, *shape))


class GaussianDrift:
    """K and h are differences, so their errors go by the size of what cancelled.

    Bounds on the errors of a K and an h are themselves held as the K and h of a `Gaussian`.
    """

    def __init__(self) -> None:
        self._errors: dict[int | None, Gaussian] = {}

    def note(self, number: int, rule: Rule, expected: Potential, given: Figures) -> None:
        """The log shows how far apart the two are at most, which keeps the bounds from growing."""
        ours, width = numbers_of(expected), len(expected.scope)
        seen = np.maximum(given.high - ours, ours - given.low)
        errors = np.minimum(seen, numbers_of(self._errors_of(rule).reordered(expected.scope)))
        precision, shift = errors[:-width].reshape(width, width), errors[-width:]
        self._errors[number] = Gaussian(expected.scope, precision, shift)

    def excused(self, rule: Rule, expected: Potential, given: Figures) -> Potential | None:
        """The message to go on from, if drift explains why `given` is not the `expected` one."""
        errors = numbers_of(self._errors_of(rule).reordered(expected.scope))
        if len(errors) != len(given.values):
            return None
        widened = Figures(given.values, given.low - errors, given.high + errors)
        return expected if first_difference(rule, expected, widened) is None else None

    def _errors_of(self, rule: Rule) -> Potential:
        """With G = [I, −Kab Kbb⁻¹]: δK′ = G δK Gᵀ and δh′ = G (δh − δK·b Kbb⁻¹ hb)."""
        product, kept = product_of(rule), len(rule.kept)
        errors = product_of(rule._replace(operands=tuple(map(self._error_in, rule.operands))))
        inverse = np.linalg.pinv(product.precision[kept:, kept:], hermitian=True)
        gain = np.abs(np.hstack([np.eye(kept), product.precision[:kept, kept:] @ inverse]))
        shift = errors.shift + errors.precision[:, kept:] @ np.abs(inverse @ product.shift[kept:])
        new = Gaussian(rule.kept, gain @ errors.precision @ gain.T, gain @ shift)
        return damped(new, self._error_in(rule.previous).potential, rule.damping)

    def _error_in(self, operand: Operand) -> Operand:
        value = operand.potential
        if not isinstance(value, Gaussian):
            return operand
        precision, shift = _SINGLE * np.abs(value.precision), _SINGLE * np.abs(value.shift)
        if operand.number in self._errors:
            carried = self._errors[operand.number].reordered(value.scope)
            precision, shift = precision + carried.precision, shift + carried.shift
        return operand._replace(potential=Gaussian(value.scope, precision, shift))
