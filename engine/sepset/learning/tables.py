"""Which numbers are learnt, and where they start."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset import limits
from sepset.errors import ModelError
from sepset.model import AnyFactor, Array, Factor, Model, SparseFactor
from sepset.model.factors import by_table
from sepset.network import peeled, sums_to_one
from sepset.text.wording import listed

_NEARLY_ZERO = 1e-30


@dataclass(frozen=True, eq=False)
class Learnable:
    """One table, and the `factors` that share it.

    It is kept as rows that sum to 1: along the child's `axis`, or else as one row of all its cells.
    """

    factors: Sequence[Factor | SparseFactor]
    axis: int | None

    @property
    def name(self) -> str:
        return self.factors[0].shared or self.factors[0].name

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """The cells that may be other than 0. A sparse table's rows are part of the structure."""
        factor = self.factors[0]
        cells = np.full(factor.values.shape, isinstance(factor, Factor))
        if isinstance(factor, SparseFactor):
            cells[tuple(factor.rows.T)] = True
        return cells

    def filled(self, number: float) -> Array:
        return np.where(self.allowed, float(number), 0.0)

    def row_totals(self, cells: Array) -> Array:
        return np.asarray(cells.sum(self.axis, keepdims=True))

    def normalised(self, cells: Array, otherwise: Array) -> Array:
        """A row of zeros is taken from `otherwise`."""
        totals = self.row_totals(cells)
        return np.divide(cells, totals, out=np.array(otherwise), where=totals > 0)

    def start(self, given: Array) -> Array:
        uniform = self.normalised(self.filled(1), self.filled(0))
        return self.normalised(given / (given.max() or 1), uniform)

    def opened(self, values: Array, needed: NDArray[np.bool_]) -> Array:
        """With those of its zeros made so small that only cases that need them will use them."""
        return np.where(needed & (values == 0), _NEARLY_ZERO, values)

    def confuses(self, values: Array, hidden: Collection[str]) -> bool:
        """Whether it treats two states of a hidden variable alike. EM would never part them."""
        axes = {axis for f in self.factors for axis, name in enumerate(f.scope) if name in hidden}
        for axis in axes - {self.axis} if values.ndim > 1 else ():
            slices = np.moveaxis(values, axis, 0).reshape(values.shape[axis], -1)
            shapes = slices / np.maximum(slices.sum(1, keepdims=True), _NEARLY_ZERO)
            if len({shape.tobytes() for shape in shapes.round(9)}) < len(shapes):
                return True
        return False

    def remade(self, values: Array) -> list[AnyFactor]:
        """The factors with these numbers, which no longer come from a template."""
        first: AnyFactor = self.factors[0]
        if isinstance(first, SparseFactor):
            first = SparseFactor(first.name, first.scope, first.rows, values[tuple(first.rows.T)])
        else:
            first = Factor(first.name, first.scope, values)
        return [AnyFactor.with_numbers_of(factor, first) for factor in self.factors]


Numbers: TypeAlias = Mapping[Learnable, Array]
"""An array in the shape of each table: its values, or its counts."""


def with_numbers(model: Model, values: Numbers) -> Model:
    remade = {f.name: f for table, cells in values.items() for f in table.remade(cells)}
    return replace(model, factors=tuple([remade.get(f.name, f) for f in model.factors]))


def summed_over_copies(tables: Collection[Learnable], by_factor: Mapping[str, Array]) -> Numbers:
    return {
        table: sum(
            (by_factor[factor.name] for factor in table.factors if factor.name in by_factor),
            table.filled(0),
        )
        for table in tables
    }


def discrete_part(model: Model) -> Model:
    """Without evidence. No factor joins it to the continuous part, so it is learnt alone."""
    variables = [variable for variable in model.variables if not variable.continuous]
    return Model(variables, [factor for factor in model.factors if not factor.continuous])


def learnables(model: Model, keep: Sequence[str], remark: Callable[[str], None]) -> list[Learnable]:
    """Every table but those to `keep`, which go by a factor's name or a shared one."""
    sharers = by_table(model.factors)
    kept = {name if name in sharers else (f := model.factor(name)).shared or f for name in keep}
    discrete = discrete_part(model)
    # A Bayesian network stays one, even if nobody marked its children.
    children = peeled(discrete.factors).items() if sums_to_one(discrete) else ()
    found = {factor.name: child for child, factor in children}
    tables, unlearnt = [], dict[str, list[str]]()
    for factors in (factors for key, factors in sharers.items() if key not in kept):
        if why := _why_unlearnt(factors[0]):
            unlearnt.setdefault(why, []).extend(factor.name for factor in factors)
        else:
            tables.append(_as_one(factors, found))
    sentences = [f"{why} are kept as they are: {listed(names)}." for why, names in unlearnt.items()]
    if not tables:
        raise ModelError(" ".join(["There is no table to learn.", *sentences]))
    for sentence in sentences:
        remark(sentence)
    return tables


def _why_unlearnt(factor: AnyFactor) -> str:
    if isinstance(factor, SparseFactor):
        return "Vast sparse tables" if math.prod(factor.sizes) > limits.MAX_MADE_CELLS else ""
    if isinstance(factor, Factor):
        return ""
    return "Gaussian factors" if factor.continuous else "Factors that are not tables"


def _as_one(factors: Sequence[AnyFactor], children: Mapping[str, str]) -> Learnable:
    tables = [factor for factor in factors if isinstance(factor, Factor | SparseFactor)]
    marks = [(factor, factor.child or children.get(factor.name)) for factor in factors]
    axes = {factor.scope.index(child) if child else None for factor, child in marks}
    first, *others = factors
    if len(axes) > 1 or not all(map(first.has_numbers_of, others)):
        raise ModelError(
            f"The factors that share the table {first.shared!r} differ in their numbers or in the"
            " place of their child, so they can't be learnt as one."
        )
    return Learnable(tables, axes.pop())
