"""A function of whether an even or an odd number of bits are set: a potential, and a factor."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sepset import limits
from sepset.errors import ModelError
from sepset.factor import Recipe
from sepset.model.factors import MOST_TWIN_CELLS, NO_VALUES, AnyFactor
from sepset.model.plain import Array
from sepset.model.potentials import States, Table
from sepset.model.search import Node, Partition
from sepset.model.tables import Factor
from sepset.model.variable import Variable
from sepset.text.reprs import abridged, brief


def parities(width: int) -> NDArray[np.uint8]:
    """The dense table of x₁ ⊕ x₂ ⊕ ..., with an axis for each bit."""
    table = np.zeros((), np.uint8)
    for _ in range(width):
        table = np.stack([table, table ^ 1])
    return table


def blocks_of(names: Iterable[Node], scopes: Iterable[Collection[Node]]) -> list[list[Node]]:
    """The variables, in the groups that these scopes tie together.

    >>> blocks_of("ABCD", ["AC", "D"])
    [['A', 'C'], ['B'], ['D']]
    """
    tied = Partition[Node]()
    for scope in scopes:
        for name in scope:
            tied.join(next(iter(scope)), name)
    blocks: dict[Node, list[Node]] = {}
    for name in names:
        blocks.setdefault(tied.find(name), []).append(name)
    return list(blocks.values())


class ParityTable(Table):
    """A check on some `bits`, times `others` that are not multiplied in until they have to be.

    `parity_logs` are the check's logs where an even, and an odd, number of the bits are 1. Reading
    `logs` makes the dense table, if that is not vast.

    >>> check = ParityTable(("A", "B", "C"), np.array([0, -np.inf]))
    >>> (check * Table(("B",), np.log([1, 2])) * Table(("C",), np.log([1, 3]))).marginal(
    ...     ["A"]
    ... ).unnormalised.round(9)
    array([7., 5.])
    """

    bits: tuple[str, ...]
    parity_logs: Array
    others: tuple[Table, ...]

    is_dense = False

    def __init__(
        self,
        bits: tuple[str, ...],
        parity_logs: Array,
        log_scale: float = 0.0,
        others: tuple[Table, ...] = (),
        scope: Sequence[str] = (),
    ) -> None:
        names = tuple(dict.fromkeys([*scope, *bits, *[n for t in others for n in t.scope]]))
        vars(self).update(
            scope=names, bits=bits, parity_logs=parity_logs, log_scale=log_scale, others=others
        )

    def __repr__(self) -> str:
        return f"ParityTable({abridged(self.bits)}, times {len(self.others)} others)"

    @cached_property
    def shape(self) -> tuple[int, ...]:
        sizes = {n: size for t in self.others for n, size in zip(t.scope, t.shape, strict=True)}
        return tuple([sizes.get(name, 2) for name in self.scope])

    @property
    def row_count(self) -> int:
        if self.others or not self.bits:
            return super().row_count
        return int(np.count_nonzero(self.parity_logs > -math.inf)) << (len(self.bits) - 1)

    @cached_property
    def logs(self) -> Array:
        limits.require_dense_within(limits.MAX_CELLS, self.shape, "This parity check")
        check = Table(self.bits, np.asarray(self.parity_logs[parities(len(self.bits))]))
        return np.asarray(sum(table.spread_over(self.scope) for table in (check, *self.others)))

    @property
    def is_zero(self) -> bool:
        return self.log_total == -math.inf

    @property
    def log_total(self) -> float:
        return self.marginal(()).log_total

    def normalised(self) -> "ParityTable":
        total = self.scaled(0.0).log_total
        logs = self.parity_logs - total if total > -math.inf else self.parity_logs
        return ParityTable(self.bits, logs, 0.0, self.others, self.scope)

    def scaled(self, log_scale: float) -> "ParityTable":
        return ParityTable(self.bits, self.parity_logs, log_scale, self.others, self.scope)

    def __pow__(self, exponent: float) -> "ParityTable":
        check = Table((), self.parity_logs, self.log_scale) ** exponent
        others = tuple([table**exponent for table in self.others])
        return ParityTable(self.bits, check.logs, check.log_scale, others, self.scope)

    def reordered(self, scope: Sequence[str]) -> "ParityTable":
        return ParityTable(self.bits, self.parity_logs, self.log_scale, self.others, scope)

    def given(self, fixed: Mapping[str, float]) -> "ParityTable":
        is_odd = sum([int(fixed.get(bit, 0)) for bit in self.bits]) % 2
        return ParityTable(
            tuple([bit for bit in self.bits if bit not in fixed]),
            self.parity_logs[::-1] if is_odd else self.parity_logs,
            self.log_scale,
            tuple([table.given(fixed) for table in self.others]),
            [name for name in self.scope if name not in fixed],
        )

    def logs_at(self, states: States) -> Array:
        ones = sum([np.asarray(states[bit], np.intp) for bit in self.bits])
        return np.asarray(sum([t.logs_at(states) for t in self.others], self.parity_logs[ones % 2]))

    def times(self, others: Sequence[Table]) -> "ParityTable":
        log_scale = self.log_scale + sum(table.log_scale for table in others)
        pending = (*self.others, *[table.scaled(0.0) for table in others])
        return ParityTable(self.bits, self.parity_logs, log_scale, pending, self.scope)

    def marginal(self, kept: Sequence[str], reduction: str = "sum") -> Table:
        """A block of variables that goes matters only by its parity, which the check absorbs."""
        logs, staying, wanted = self.parity_logs, [], set(kept)
        for block in self._blocks():
            if wanted.isdisjoint(block.scope):
                sides = [side.marginal((), reduction).logs for side in self._by_parity(block)]
                plus = np.maximum if reduction == "max" else np.logaddexp
                logs = plus(logs + sides[0], logs[::-1] + sides[1])
            else:
                staying.append(block)
        held = {name for block in staying for name in block.scope}
        rest = ParityTable(tuple([b for b in self.bits if b in held]), logs, 0.0, tuple(staying))
        if len(held) == len(kept) > 1:
            return rest.reordered(kept).scaled(self.log_scale)
        return Table(rest.scope, rest.logs, self.log_scale).marginal(kept, reduction)

    def peak(self) -> dict[str, int]:
        """Each block takes its better parity. Then the one that loses least by it may switch."""
        if not (halves := [self._by_parity(block) for block in self._blocks()]):
            return {}
        best = np.array([[side.marginal((), "max").logs for side in sides] for sides in halves])
        chosen, parity = best.argmax(1), best.argmax(1).sum() % 2
        with np.errstate(invalid="ignore"):
            losses = np.ptp(best, axis=1)
        if self.parity_logs[1 - parity] - losses.min() > self.parity_logs[parity]:
            chosen[losses.argmin()] ^= 1
        peaks = [sides[side].peak() for sides, side in zip(halves, chosen, strict=True)]
        return {name: state for peak in peaks for name, state in peak.items()}

    def _blocks(self) -> list[Table]:
        """Tables that share no variable, hold them all, and have the product of the `others`."""
        blocks = blocks_of(self.scope, [table.scope for table in self.others])
        homes = {name: block[0] for block in blocks for name in block}
        groups: dict[str | None, list[Table]] = {block[0]: [] for block in blocks}
        for table in self.others:
            groups.setdefault(homes[table.scope[0]] if table.scope else None, []).append(table)
        return [
            tables[0].times(tables[1:]) if tables else Table((str(first),), np.zeros(2))
            for first, tables in groups.items()
        ]

    def _by_parity(self, block: Table) -> list[Table]:
        """The block where its bits are even, and where they are odd."""
        bits = tuple([name for name in block.scope if name in self._bit_set])
        odd = parities(len(bits))
        return [block.times([Table(bits, np.where(odd == p, 0.0, -math.inf))]) for p in (0, 1)]

    @cached_property
    def _bit_set(self) -> frozenset[str]:
        return frozenset(self.bits)


@brief
@dataclass(frozen=True, init=False, eq=False)
class ParityFactor(AnyFactor):
    """A check on any number of variables of two states.

    `parity` has its values where an even, and an odd, number of them are in their second state.

    >>> ParityFactor("c", ["A", "B"]).table.values.tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    parity: Array

    described = "a parity check"
    array_keys = ("parity",)
    version = 2

    def __init__(
        self,
        name: Hashable,
        scope: Iterable[Hashable],
        parity: ArrayLike = (1, 0),
        *,
        recipe: Recipe | None = None,
    ) -> None:
        super().__init__(name, scope, recipe)
        vars(self)["parity"] = self._non_negative(parity)
        if self.parity.shape != (2,):
            raise ModelError(f"Factor {self.name!r} needs two values: for even, and for odd.")

    @cached_property
    def table(self) -> Factor:
        width = len(self.scope)
        limits.require_dense_within(limits.MAX_MADE_CELLS, [2] * width, f"Factor {self.name!r}")
        return Factor(self.name, self.scope, self.parity[parities(width)], recipe=self.recipe)

    @property
    def values(self) -> Array:
        """Those of its dense `table`."""
        return self.table.values

    @property
    def has_table(self) -> bool:
        return 1 << len(self.scope) <= limits.MAX_MADE_CELLS

    @property
    def kernel_values(self) -> Array:
        is_small = 2 ** len(self.scope) <= MOST_TWIN_CELLS
        return _twin(len(self.scope), *self.parity.tolist()) if is_small else NO_VALUES

    @property
    @np.errstate(divide="ignore")
    def potential(self) -> ParityTable:
        return ParityTable(self.scope, np.log(self.parity))

    def fitted(self, shape: tuple[int, ...], variables: Mapping[str, Variable]) -> "ParityFactor":
        for name, size in zip(self.scope, shape, strict=True):
            if size != 2:
                raise ModelError(
                    f"Factor {self.name!r} is a parity check, which needs two states, but {name!r}"
                    f" has {size}."
                )
        return self

    def reordered(self, scope: Sequence[str]) -> "ParityFactor":
        return ParityFactor(self.name, scope, self.parity)

    def power(self, exponent: float) -> "ParityFactor":
        parity = Factor(self.name, (), self.parity).power(exponent).values
        return ParityFactor(self.name, self.scope, parity)


def is_parity(factor: AnyFactor) -> bool:
    """Whether it is a check: of this kind, or a table that follows the template."""
    follows = factor.recipe is not None and factor.recipe.template == "parity"
    return follows or isinstance(factor, ParityFactor)


@lru_cache(maxsize=64)
def _twin(width: int, even: float, odd: float) -> Array:
    """Checks that are alike share one dense table."""
    return ParityFactor("twin", range(width), (even, odd)).values
