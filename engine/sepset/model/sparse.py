"""Tables that are mostly zero, kept as the rows that are not: a potential, and a factor."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sepset import limits
from sepset.errors import ModelError
from sepset.factor import Recipe
from sepset.model import rows as row_arrays
from sepset.model.factors import MOST_TWIN_CELLS, NO_VALUES, AnyFactor
from sepset.model.plain import Array
from sepset.model.potentials import States, Table
from sepset.model.rows import Keys, Rows
from sepset.model.sharing import once_per_array
from sepset.model.tables import Factor, centred, misses_one
from sepset.model.variable import Variable
from sepset.text.reprs import abridged, brief

_CELLS_AT_A_GLANCE = 64


class SparseTable(Table):
    """A table as its non-zero `rows`, of shape (rows, variables), with the log of each one's value.

    Products and marginals stay sparse. Reading `logs` makes the dense table, if that is not vast.

    >>> unequal = SparseTable.of(Table(("A", "B"), np.array([[-np.inf, 0], [0, -np.inf]])))
    >>> unequal.joined(SparseTable(("B", "C"), (2, 2), unequal.rows)).rows.tolist()
    [[0, 1, 0], [1, 0, 1]]
    """

    sizes: tuple[int, ...]
    rows: Rows
    row_logs: Array

    is_dense = False

    def __init__(
        self,
        scope: tuple[str, ...],
        sizes: tuple[int, ...],
        rows: Rows,
        row_logs: Array | None = None,
        log_scale: float = 0.0,
    ) -> None:
        logs = np.zeros(len(rows)) if row_logs is None else row_logs
        vars(self).update(scope=scope, sizes=sizes, rows=rows, row_logs=logs, log_scale=log_scale)

    @staticmethod
    def of(table: Table) -> "SparseTable":
        """Any table, as rows. Its `row_count` says beforehand how many there will be."""
        if isinstance(table, SparseTable):
            return table
        return SparseTable(table.scope, table.shape, *table.nonzero(), table.log_scale)

    def __repr__(self) -> str:
        return f"SparseTable({abridged(self.scope)}, {self.row_count:,} rows)"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.sizes

    @property
    def row_count(self) -> int:
        return len(self.rows)

    def nonzero(self) -> tuple[Rows, Array]:
        return self.rows, self.row_logs

    @cached_property
    def logs(self) -> Array:
        limits.require_dense_within(limits.MAX_CELLS, self.sizes, "This sparse table")
        return scattered(self.rows, self.row_logs, self.sizes, -math.inf)

    @property
    def is_zero(self) -> bool:
        return not len(self.rows)

    @property
    def log_total(self) -> float:
        return Table((), self.row_logs, self.log_scale).log_total if len(self.rows) else -math.inf

    def normalised(self) -> "SparseTable":
        logs = Table((), self.row_logs).normalised().logs if len(self.rows) else self.row_logs
        return SparseTable(self.scope, self.sizes, self.rows, logs)

    def scaled(self, log_scale: float) -> "SparseTable":
        return SparseTable(self.scope, self.sizes, self.rows, self.row_logs, log_scale)

    def __pow__(self, exponent: float) -> "SparseTable":
        logs, log_scale = self.row_logs * exponent, self.log_scale * exponent
        return SparseTable(self.scope, self.sizes, self.rows, logs, log_scale)

    def column(self, name: str) -> Rows:
        """A variable's state in each row."""
        return self.rows[:, self.scope.index(name)]

    def columns(self, names: Sequence[str]) -> Rows:
        return row_arrays.of_columns(self.rows, [*map(self.scope.index, names)])

    def sizes_of(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple([self.sizes[self.scope.index(name)] for name in names])

    def reordered(self, scope: Sequence[str]) -> "SparseTable":
        """A variable may be left out if it has the same state in every row."""
        if tuple(scope) == self.scope:
            return self
        sizes, rows = self.sizes_of(scope), self.columns(scope)
        return SparseTable(tuple(scope), sizes, rows, self.row_logs, self.log_scale)

    def where(self, kept: NDArray[np.bool_]) -> "SparseTable":
        """Only these rows. If that is all of them, it is this same object."""
        if len(positions := kept.nonzero()[0]) == len(kept):
            return self
        rows, logs = row_arrays.taken(self.rows, positions), self.row_logs.take(positions)
        return SparseTable(self.scope, self.sizes, rows, logs, self.log_scale)

    def allowing(self, allowed: Mapping[str, NDArray[np.bool_]]) -> "SparseTable":
        """The rows whose states are all allowed, by a mask for each variable that has one."""
        masks = [allowed[name].take(self.column(name)) for name in self.scope if name in allowed]
        return self.where(reduce(np.logical_and, masks)) if masks else self

    def possible(self, name: str) -> NDArray[np.bool_]:
        """For each state of a variable, whether a row has it."""
        return np.bincount(self.column(name), minlength=self.sizes_of([name])[0]) > 0

    def peak(self) -> dict[str, int]:
        best = self.rows[self.row_logs.argmax()] if len(self.rows) else [0] * len(self.scope)
        return dict(zip(self.scope, map(int, best), strict=True))

    def given(self, fixed: Mapping[str, float]) -> "SparseTable":
        masks = [self.column(name) == int(fixed[name]) for name in self.scope if name in fixed]
        agreeing = self.where(reduce(np.logical_and, masks)) if masks else self
        return agreeing.reordered([name for name in self.scope if name not in fixed])

    def logs_at(self, states: States) -> Array:
        if not self.scope:
            return self.logs
        columns = np.array(np.broadcast_arrays(*[states[name] for name in self.scope]))
        rows = columns.reshape(len(columns), -1).T.astype(self.rows.dtype)
        places = row_arrays.located(rows, self.rows, self.sizes)
        return np.append(self.row_logs, -math.inf)[places].reshape(columns.shape[1:])

    def marginal(self, kept: Sequence[str], reduction: str = "sum") -> "SparseTable":
        """The projection onto some variables. Rows that then agree are summed or maximised."""
        sizes = self.sizes_of(kept)
        rows, groups = row_arrays.grouped(self.columns(kept), sizes)
        logs = np.full(len(rows), -math.inf)
        np.maximum.at(logs, groups, self.row_logs)
        if reduction == "sum":
            logs += np.log(np.bincount(groups, np.exp(self.row_logs - logs.take(groups))))
        return SparseTable(tuple(kept), sizes, rows, logs, self.log_scale)

    def supported_by(self, other: "SparseTable") -> "SparseTable":
        """The semi-join: the rows that agree with some row of the other, as `where` gives them."""
        (own, others), bound = self._keys(other)
        present = np.zeros(bound, bool)
        present[others] = True
        return self.where(present.take(own))

    def join_size(self, other: "SparseTable") -> int:
        """The rows that `joined` would have."""
        return row_arrays.pair_count(self._keys(other))

    def joined(self, other: "SparseTable") -> "SparseTable":
        """The product, over these variables and then the other's."""
        keys, added = self._keys(other), [name for name in other.scope if name not in self.scope]
        if self.row_count * other.row_count > limits.MAX_ROWS:
            count = row_arrays.pair_count(keys)
            limits.require_within(limits.MAX_ROWS, count, "A product of sparse tables", "rows")
        left, right = row_arrays.pairs(keys)
        parts = row_arrays.taken(self.rows, left), row_arrays.taken(other.columns(added), right)
        return SparseTable(
            (*self.scope, *added),
            self.sizes + other.sizes_of(added),
            row_arrays.side_by_side(*parts),
            self.row_logs.take(left) + other.row_logs.take(right),
            self.log_scale + other.log_scale,
        )

    def times(self, others: Sequence[Table]) -> "SparseTable":
        """Each other table is looked up, or joined if it has more variables."""
        whole = self
        for other in sorted(others, key=lambda table: (table.is_dense, -len(table.scope))):
            if set(whole.scope).issuperset(other.scope):
                states = dict(zip(whole.scope, whole.rows.T, strict=True))
                logs, scale = whole.row_logs + other.logs_at(states), whole.log_scale
                whole = SparseTable(whole.scope, whole.sizes, whole.rows, logs, scale)
                whole = whole.where(logs > -math.inf).scaled(scale + other.log_scale)
            else:
                whole = whole.joined(SparseTable.of(other))
        return whole

    def _keys(self, other: "SparseTable") -> Keys:
        shared = [name for name in self.scope if name in other.scope]
        parts = self.columns(shared), other.columns(shared)
        return row_arrays.keys_of(parts, self.sizes_of(shared))


def scattered(rows: Rows, values: Array, sizes: Sequence[int], elsewhere: float) -> Array:
    """The dense table that has these values at these rows."""
    cells = np.full(math.prod(sizes), elsewhere)
    cells[row_arrays.cells_of(rows, sizes)] = values
    return cells.reshape(sizes)


@brief
@dataclass(frozen=True, init=False, eq=False)
class SparseFactor(AnyFactor):
    """A table that is zero but at its `rows`, which give a state's position for each variable.

    Each row has a weight, which is 1 unless `weights` are given. `child` and `shared` are as for a
    `Factor`. A model tells it the `sizes` of its variables.

    >>> SparseFactor("f", ["A", "B"], [[0, 1], [1, 0]], [2, 3]).table.values.tolist()
    [[0.0, 2.0], [3.0, 0.0]]
    """

    rows: Rows
    weights: Array
    child: str | None
    shared: str | None
    sizes: tuple[int, ...] = field(init=False, repr=False)

    described = "a sparse table"
    array_keys = ("rows", "weights")
    optional_keys = ("weights",)
    text_keys = ("child", "shared")
    version = 2

    def __init__(
        self,
        name: Hashable,
        scope: Iterable[Hashable],
        rows: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        child: str | None = None,
        recipe: Recipe | None = None,
        shared: str | None = None,
    ) -> None:
        super().__init__(name, scope, recipe)
        self._mark(child, shared)
        states, sizes = self._checked(rows)
        numbers = self._non_negative(np.ones(len(states)) if weights is None else weights)
        if numbers.shape != (len(states),):
            raise ModelError(f"Factor {self.name!r} needs {len(states)} weights, one for each row.")
        vars(self).update(rows=states, weights=numbers, sizes=sizes)

    @staticmethod
    def of(name: str, table: Table) -> tuple["SparseFactor", float]:
        """A potential as a factor, and the log of the constant that it was divided by."""
        rows, logs = table.nonzero()
        weights, middle = centred(logs, f"The values of factor {name!r}")
        factor = SparseFactor(name, table.scope, rows, weights)
        return factor.sized(table.shape), middle + table.log_scale

    @cached_property
    def table(self) -> Factor:
        limits.require_dense_within(limits.MAX_MADE_CELLS, self.sizes, f"Factor {self.name!r}")
        values = scattered(self.rows, self.weights, self.sizes, 0.0)
        return Factor(
            self.name, self.scope, values, child=self.child, recipe=self.recipe, shared=self.shared
        )

    @property
    def values(self) -> Array:
        """Those of its dense `table`."""
        return self.table.values

    @property
    def has_table(self) -> bool:
        return (
            math.prod(self.sizes) <= limits.MAX_MADE_CELLS and len(self.sizes) <= limits.MAX_SCOPE
        )

    @property
    def kernel_values(self) -> Array:
        return self.values if math.prod(self.sizes) <= MOST_TWIN_CELLS else NO_VALUES

    @property
    def potential(self) -> SparseTable:
        # The factor's rows are only wide enough for the states that they use.
        rows = self.rows.astype(row_arrays.state_type(self.sizes), copy=False)
        whole = SparseTable(self.scope, self.sizes, rows, _logs_of(self.weights))
        return whole.where(self.weights > 0)

    def arrays(self) -> dict[str, NDArray[Any]]:
        weighted = {"weights": self.weights} if (self.weights != 1).any() else {}
        return {"rows": self.rows, **weighted}

    def fitted(self, shape: tuple[int, ...], variables: Mapping[str, Variable]) -> "SparseFactor":
        return self.sized(shape)

    def sized(self, shape: tuple[int, ...]) -> "SparseFactor":
        """For variables of these sizes."""
        if shape == self.sizes:
            return self
        _, least = self._checked(self.rows)
        for name, needed, size in zip(self.scope, least, shape, strict=True):
            if needed > size:
                raise ModelError(
                    f"A row of factor {self.name!r} has state {needed - 1} of {name!r}, whose"
                    f" states are numbered from 0 to {size - 1}."
                )
        return self._with(sizes=shape)

    def reordered(self, scope: Sequence[str]) -> "SparseFactor":
        axes = [*map(self.scope.index, scope)]
        moved = SparseFactor(self.name, scope, row_arrays.of_columns(self.rows, axes), self.weights)
        return moved.sized(tuple([self.sizes[axis] for axis in axes]))

    def power(self, exponent: float) -> "SparseFactor":
        weights = Factor(self.name, (), self.weights).power(exponent).values
        return self._with(weights=weights, child=None, shared=None, recipe=None)

    def stray_rows(self) -> tuple[Rows, Array]:
        """As for a `Factor`. Of the parents' states that have no row, it gives only some."""
        if self.child is None:
            return self.rows[:0], np.empty(0)
        axis = self.scope.index(self.child)
        parents, sizes = np.delete(self.rows, axis, 1), self.sizes[:axis] + self.sizes[axis + 1 :]
        first = row_arrays.rows_at(np.arange(min(len(parents) + 1, math.prod(sizes))), sizes)
        rows, groups = row_arrays.grouped(np.concatenate([parents, first]), sizes)
        totals: Any = np.bincount(groups[: len(parents)], self.weights, len(rows))
        astray = misses_one(totals, self.sizes[axis])
        return rows[astray], totals[astray]

    @property
    def is_compact(self) -> bool:
        """Whether the rows are fewer numbers than a dense table, which is too large to take in."""
        return _is_compact(len(self.rows), self.sizes)

    def _checked(self, given: Any) -> tuple[Rows, tuple[int, ...]]:
        """Distinct rows that nobody can change, and the fewest states that they need."""
        owner, width = f"Factor {self.name!r}", len(self.scope)
        if isinstance(memory := getattr(given, "base", None), _Checked) and (
            len(memory.sizes) == width
        ):
            return given, memory.sizes
        try:
            rows = np.asarray(given)
            rows = rows if len(rows) else np.empty((0, width), np.uint8)
        except (TypeError, ValueError):
            rows = np.empty(0)
        if rows.shape[1:] != (width,):
            raise ModelError(f"{owner} needs a list of rows, each of {width} states.")
        kind = rows.dtype.kind
        is_whole = kind in "biu" or (kind == "f" and (rows == rows.round()).all())
        if not (is_whole and 0 <= rows.min(initial=0) <= rows.max(initial=0) < limits.MAX_STATES):
            raise ModelError(f"{owner} needs the positions of states in its rows: 0, 1, 2, ...")
        sizes = tuple([int(most) + 1 for most in rows.max(0, initial=0)])
        memory = _Checked(rows.astype(row_arrays.state_type(sizes), copy=False).tobytes("F"))
        memory.sizes = sizes
        rows = np.ndarray(rows.shape, row_arrays.state_type(sizes), memory, order="F")
        [keys], _ = row_arrays.keys_of([rows], sizes)
        if len(repeated := (np.bincount(keys).take(keys) > 1).nonzero()[0]):
            raise ModelError(f"{owner} has the row {rows[repeated[0]].tolist()} twice.")
        return rows, sizes


def compacted(factor: Factor) -> Factor | SparseFactor:
    """The factor as rows, if those are compact."""
    is_compact = _is_compact(int(np.count_nonzero(factor.values)), factor.values.shape)
    return as_sparse(factor) if is_compact else factor


def as_sparse(factor: Factor) -> SparseFactor:
    """The cells that are not zero, as rows."""
    values = factor.values
    cells = np.flatnonzero(values)
    marks = {key: getattr(factor, key) for key in ("child", "recipe", "shared")}
    rows = row_arrays.rows_at(cells, values.shape)
    return SparseFactor(factor.name, factor.scope, rows, values.take(cells), **marks).sized(
        values.shape
    )


def _is_compact(rows: int, sizes: Sequence[int]) -> bool:
    return math.prod(sizes) > max(_CELLS_AT_A_GLANCE, rows * (len(sizes) + 1))


@once_per_array
@np.errstate(divide="ignore")
def _logs_of(weights: Array) -> Array:
    return np.log(weights)


class _Checked(bytes):
    """The memory of rows that a factor has checked. Another can share them, and need not check."""

    sizes: tuple[int, ...]
