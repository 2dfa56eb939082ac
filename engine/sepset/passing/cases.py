"""Many cases of evidence, as a column of numbers for each variable."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.errors import ModelError
from sepset.model import Array, Likelihood, Model, Variable, plain
from sepset.model.variable import Observation, observation_of, state_weights

UNOBSERVED = -1

CaseColumn: TypeAlias = NDArray[Any]
"""A discrete variable's is each case's state as a position, or UNOBSERVED; or else it has a row of
likelihoods for each case. A continuous variable's is each case's value, or NaN.
"""


@dataclass(frozen=True, eq=False)
class Cases:
    """`count` cases, already coded and checked. `of` makes them from a table of states.

    >>> cases = Cases.of(Model([Variable("A", ["no", "yes"])]), {"A": ["yes", None, "no"]})
    >>> cases.columns["A"].tolist(), len(cases[1:])
    ([1, -1, 0], 2)
    """

    count: int
    columns: Mapping[str, CaseColumn]

    @classmethod
    def of(cls, model: Model, given: Any) -> "Cases":
        """From a DataFrame, or a mapping from a variable's name to its column."""
        if isinstance(given, Cases):
            return given
        named = plain.by_name(given, "The table of cases")
        columns = {name: _coded(model.variable(name), cells) for name, cells in named.items()}
        count = len(given) if hasattr(given, "columns") else len(next(iter(columns.values()), ()))
        for name, column in columns.items():
            if len(column) != count:
                raise ModelError(
                    f"The column of {name!r} has {len(column):,} cases, not {count:,}."
                )
        return cls(count, columns)

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Cases":
        count = len(range(self.count)[rows] if isinstance(rows, slice) else rows)
        return Cases(count, {name: column[rows] for name, column in self.columns.items()})

    def evidence(self, model: Model, row: int) -> dict[str, Observation]:
        """One case, as `solve` takes it."""
        found: dict[str, Observation] = {}
        for name, column in self.columns.items():
            variable, cell = model.variable(name), column[row]
            if column.ndim == 2:
                found[name] = Likelihood(cell)
            elif variable.continuous:
                if not np.isnan(cell):
                    found[name] = float(cell)
            elif cell != UNOBSERVED:
                found[name] = variable.states[cell]
        return found


def _coded(variable: Variable, cells: Any) -> CaseColumn:
    if isinstance(cells, str | Mapping | set) or not hasattr(cells, "__len__"):
        raise ModelError(f"The column of {variable.name!r} must be a list, with a cell per case.")
    if not variable.continuous and _has_rows(cells):
        return _likelihoods(variable, cells)
    listed = cells.tolist() if hasattr(cells, "tolist") else cells
    try:
        distinct = dict.fromkeys(listed)
    except TypeError:
        raise ModelError(f"The column of {variable.name!r} mixes states and lists.") from None
    seen = {cell: _observation(variable, cell, listed) for cell in distinct}
    if variable.continuous:
        return np.array([seen[cell] for cell in listed], dtype=np.float64)
    if all(found is None or isinstance(found, str) for found in seen.values()):
        codes = {c: UNOBSERVED if s is None else variable.index(s) for c, s in seen.items()}
        return np.fromiter(map(codes.__getitem__, listed), np.intp, len(listed))
    ones = (1.0,) * len(variable.states)
    rows = {c: ones if s is None else state_weights(variable, s) for c, s in seen.items()}
    return np.array([rows[cell] for cell in listed])


def _has_rows(cells: Any) -> bool:
    """A tuple may name a state, so only a list or an array is a row."""
    if hasattr(cells, "ndim") and (cells.ndim > 1 or cells.dtype != object):
        return bool(cells.ndim > 1)
    return isinstance(next(iter(cells), None), list | np.ndarray)


def _observation(variable: Variable, cell: object, listed: Any) -> Observation | None:
    if plain.is_missing(cell) or (cell == "" and "" not in variable.states):
        return None
    try:
        return observation_of(variable, cell)
    except ModelError as error:
        row = next(row for row, other in enumerate(listed) if other is cell)
        raise ModelError(f"Row {row} of the cases, counting from 0: {error}") from None


def _likelihoods(variable: Variable, cells: Any) -> Array:
    try:
        rows: Array = np.asarray(cells, dtype=np.float64)
    except (TypeError, ValueError):
        rows = np.empty(0)
    size = len(variable.states)
    if rows.shape[1:] != (size,) or (len(rows) and not 0 <= rows.min() <= rows.max() < np.inf):
        raise ModelError(
            f"The likelihoods of {variable.name!r} need {size} finite, non-negative weights"
            " for each case, one per state."
        )
    return rows
