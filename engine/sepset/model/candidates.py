"""The states that zeros and evidence leave possible, as far as one factor at a time can tell."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.model.factors import AnyFactor
from sepset.model.model import Model
from sepset.model.plain import Array
from sepset.model.potentials import Table
from sepset.model.sparse import SparseFactor
from sepset.model.tables import Factor
from sepset.model.variable import state_weights

Bits: TypeAlias = int
"""A set of states or of rows, with a bit for each."""

_MOST_ROWS, _MOST_BITS = 2**20, 100_000_000
"""A factor's rows, and those times its variables' states. Past these, they are not listed."""
_BITS_PER_CELL = 64
"""Nor is a dense table, if its list would be larger than it is itself."""


def bits_of(flags: NDArray[np.bool_]) -> Bits:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def positions_in(bits: Bits) -> list[int]:
    """
    >>> positions_in(bits_of(np.array([True, False, True])))
    [0, 2]
    """
    return [position for position, bit in enumerate(bin(bits)[:1:-1]) if bit == "1"]


def constraints(model: Model) -> Iterator[tuple[Table, int, list[AnyFactor]]]:
    """Each table that has zeros, its number of other cells, and the factors that share it."""
    sharing: defaultdict[object, list[AnyFactor]] = defaultdict(list)
    for factor in model.factors:
        if not factor.continuous:
            sharing[_zeros_of(factor)].append(factor)
    for factors in sharing.values():
        if not (isinstance(factors[0], Factor) and factors[0].values.all()):
            table = factors[0].potential
            if (rows := table.row_count) < math.prod(table.shape):
                yield table, rows, factors


def _zeros_of(factor: AnyFactor) -> object:
    """Factors for which this is equal are zero in the same cells."""
    if isinstance(factor, SparseFactor) and factor.weights.all():
        return id(factor.rows), factor.sizes
    return id(factor.values if isinstance(factor, Factor) else factor)


class _Listed(NamedTuple):
    """A factor's non-zero rows. For each variable and state, `having` is the rows that have it."""

    scope: tuple[str, ...]
    having: Sequence[Sequence[Bits]]

    @staticmethod
    def of(table: Table) -> "_Listed":
        columns = zip(table.nonzero()[0].T, table.shape, strict=True)
        having = [[bits_of(column == state) for state in range(size)] for column, size in columns]
        return _Listed(table.scope, having)

    def supported(self, states: Mapping[str, Bits]) -> Iterable[tuple[str, Bits]]:
        live = -1
        for name, rows in zip(self.scope, self.having, strict=True):
            left = states[name]
            live &= sum([some for state, some in enumerate(rows) if left >> state & 1])
        for name, rows in zip(self.scope, self.having, strict=True):
            yield name, sum([1 << state for state, some in enumerate(rows) if some & live])


class _Dense(NamedTuple):
    """A table that is looked through as it is."""

    scope: tuple[str, ...]
    values: Array

    def supported(self, states: Mapping[str, Bits]) -> Iterable[tuple[str, Bits]]:
        kept, live = [positions_in(states[name]) for name in self.scope], self.values > 0
        for axis, some in enumerate(kept):
            live = live.take(some, axis) if len(some) < live.shape[axis] else live
        for axis, (name, some) in enumerate(zip(self.scope, kept, strict=True)):
            flags = np.zeros(self.values.shape[axis], bool)
            flags[some] = live.any(tuple({*range(live.ndim)} - {axis}))
            yield name, bits_of(flags)


class _Unlisted(NamedTuple):
    """A factor that is asked only about its last open variable. A parity check knows no more."""

    scope: tuple[str, ...]
    table: Table

    def supported(self, states: Mapping[str, Bits]) -> Iterable[tuple[str, Bits]]:
        undecided = [name for name in self.scope if states[name].bit_count() > 1]
        if len(undecided) < 2:
            axis = self.scope.index(undecided[0]) if undecided else 0
            chosen: list[object] = [states[name].bit_length() - 1 for name in self.scope]
            chosen[axis] = np.arange(self.table.shape[axis])
            logs = self.table.logs_at(dict(zip(self.table.scope, chosen, strict=True)))
            yield self.scope[axis], bits_of(logs > -math.inf)


_Rule: TypeAlias = _Listed | _Dense | _Unlisted


def _rule_of(factor: AnyFactor, table: Table, rows: int) -> _Rule:
    bits = rows * sum(table.shape)
    is_listable = bits <= _MOST_BITS and rows < _MOST_ROWS
    if isinstance(factor, Factor) and (
        bits > _BITS_PER_CELL * factor.values.size or not is_listable
    ):
        return _Dense(factor.scope, factor.values)
    return _Listed.of(table) if is_listable else _Unlisted(table.scope, table)


class Candidates:
    """Each discrete variable's possible `states`, which can be narrowed and then restored.

    `changes` has each variable that was narrowed, with what it had before. `work` counts the
    factors consulted, and `blamed` is the scope of the last that left a variable with no state.
    """

    def __init__(self, model: Model) -> None:
        self.states = {name: (1 << size) - 1 for name, size in model.sizes.items() if size}
        for name, seen in model.evidence.items():
            if name in self.states:
                self.states[name] = bits_of(np.array(state_weights(model.variable(name), seen)) > 0)
        self.changes: list[tuple[str, Bits]] = []
        self.work = 0
        self.blamed: Sequence[str] = ()
        self._rules: list[_Rule] = []
        self._rules_about: defaultdict[str, list[int]] = defaultdict(list)
        has_zero_constant = False
        for table, rows, factors in constraints(model):
            if not table.scope:
                has_zero_constant = True
                continue
            rule = _rule_of(factors[0], table, rows)
            for factor in factors:
                for name in factor.scope:
                    self._rules_about[name].append(len(self._rules))
                self._rules.append(rule._replace(scope=factor.scope))
        self.are_possible = (
            not has_zero_constant
            and all(self.states.values())
            and self._follow(range(len(self._rules)))
        )

    def narrow(self, name: str, states: Bits) -> bool:
        """Keep only these states, and what follows. False if that leaves some variable none."""
        self.changes.append((name, self.states[name]))
        self.states[name] &= states
        return self.states[name] > 0 and self._follow(self._rules_about[name])

    def restore(self, count: int) -> None:
        """Go back to when there had been this many changes."""
        while len(self.changes) > count:
            name, self.states[name] = self.changes.pop()

    def kept(self) -> dict[str, list[int]]:
        return {name: positions_in(left) for name, left in self.states.items()}

    def _follow(self, rules: Iterable[int]) -> bool:
        states, waiting = self.states, set(rules)
        while waiting:
            rule = self._rules[position := waiting.pop()]
            self.work += len(rule.scope)
            for name, supported in rule.supported(states):
                if (left := states[name] & supported) != states[name]:
                    if not left:
                        self.blamed = rule.scope
                        return False
                    self.changes.append((name, states[name]))
                    states[name] = left
                    waiting.update(self._rules_about[name])
            waiting.discard(position)
        return True
