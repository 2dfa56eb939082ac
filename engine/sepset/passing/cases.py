"""Many cases of evidence, as a column of numbers for each variable."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.errors import ModelError
from sepset.model import Array, Likelihood, Model, RuledOut, Variable, plain
from sepset.model.variable import Observation, observation_of, state_weights
from sepset.text.reprs import brief

UNOBSERVED = -1
_DOUBLE = np.dtype(np.float64)

CaseColumn: TypeAlias = NDArray[Any]
"""A discrete variable's is each case's state as a position, or UNOBSERVED; or else it has a row of
likelihoods for each case. A continuous variable's is each case's value, or NaN.
"""


@brief
@dataclass(frozen=True, eq=False)
class Cases:
    """`count` cases, coded as numbers. `of` makes them from a table of states.

    >>> cases = Cases.of(Model([Variable("A", ["no", "yes"])]), {"A": ["yes", None, "no"]})
    >>> cases.columns["A"].tolist(), len(cases[1:])
    ([1, -1, 0], 2)
    """

    count: int
    columns: Mapping[str, CaseColumn]
    rest: Any = None
    """What else a DataFrame had: its index, and any columns that name no variable."""

    @classmethod
    def of(cls, model: Model, given: Any) -> "Cases":
        """From a DataFrame, or a mapping from a variable's name to its column."""
        if isinstance(given, Cases):
            return given
        variables, rest = model.variables_by_name, None
        is_plain = type(given) is dict and given.keys() <= variables.keys()
        named = given if is_plain else plain.by_name(given, "The table of cases")
        if hasattr(given, "iloc") and given.ndim == 2:
            rest = given.iloc[:, _other_columns(model, list(named))]
            named = {name: cells for name, cells in named.items() if name in variables}
        columns, sizes = dict(named), model.sizes
        for name, cells in named.items():
            # Thousands of variables may each have one row of likelihoods, which pass at a glance.
            is_array = type(cells) is np.ndarray and cells.dtype is _DOUBLE
            if not (is_array and cells.shape[1:] == (sizes.get(name) or None,)):
                columns[name] = _coded(model, model.variable(name), cells)
        count = len(next(iter(columns.values()), ()) if rest is None else rest)
        for name, column in columns.items():
            if len(column) != count:
                raise ModelError(
                    f"The column of {name!r} has {len(column):,} cases, not {count:,}."
                )
        return cls(count, columns, rest)

    @classmethod
    def joined(cls, parts: Sequence["Cases"]) -> "Cases":
        """Cases with the same columns, one lot after another."""
        columns = {n: np.concatenate([part.columns[n] for part in parts]) for n in parts[0].columns}
        return cls(sum(map(len, parts)), columns)

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Cases":
        count = len(range(self.count)[rows] if isinstance(rows, slice) else rows)
        return Cases(count, {name: column[rows] for name, column in self.columns.items()})

    def observed_share(self, model: Model) -> float:
        """Of the variables, how many are in a known state, on average."""
        known = [np.count_nonzero(c != UNOBSERVED) for c in self.columns.values() if c.ndim == 1]
        return float(sum(known)) / max(1, self.count * len(model.sizes))

    def evidence(self, model: Model, row: int) -> dict[str, Observation]:
        """One case, as `solve` takes it."""
        found: dict[str, Observation] = {}
        for name, column in self.columns.items():
            if column.ndim == 2:
                found[name] = Likelihood(column[row])
            elif name in model.continuous:
                if not np.isnan(column[row]):
                    found[name] = float(column[row])
            elif (state := column.item(row)) != UNOBSERVED:
                found[name] = model.variable(name).states[state]
        return found


def _other_columns(model: Model, headings: Sequence[str]) -> list[int]:
    """The positions of those that name no variable. A misspelt one must not pass for an id."""
    others = [place for place, heading in enumerate(headings) if heading not in model.sizes]
    if others:
        from difflib import get_close_matches

        absent = {name.casefold(): name for name in model.sizes.keys() - set(headings)}
        for heading in [headings[place] for place in others]:
            if close := get_close_matches(heading.strip().casefold(), absent, 1, 0.8):
                raise ModelError(
                    f"The model has no variable {heading!r}. If that column is not"
                    f" {absent[close[0]]!r}, drop it or make it the index."
                )
        if len(others) == len(headings):
            model.variable(headings[0])
    return others


def _coded(model: Model, variable: Variable, cells: Any) -> CaseColumn:
    if isinstance(cells, str | Mapping | set) or not hasattr(cells, "__len__"):
        raise ModelError(f"The column of {variable.name!r} must be a list, with a cell per case.")
    if variable.states and _has_rows(cells):
        return _likelihoods(variable, cells)
    distinct, places = _distinct(variable, cells)
    seen = [_observation(variable, cell, places, place) for place, cell in enumerate(distinct)]
    if variable.continuous:
        return np.array(seen, dtype=np.float64)[places]
    if all(found is None or isinstance(found, str) for found in seen):
        states = [UNOBSERVED if found is None else variable.index(found) for found in seen]
        return np.array(states, dtype=np.intp)[places]
    own = model.evidence.get(variable.name, RuledOut(()))
    return np.array([state_weights(variable, own if s is None else s) for s in seen])[places]


def _distinct(variable: Variable, cells: Any) -> tuple[Sequence[object], NDArray[np.intp]]:
    """The different cells, and which of them each case has."""
    if hasattr(cells, "factorize"):
        with suppress(TypeError):
            places, found = cells.factorize()
            return [*found.tolist(), None], places
    if type(cells) is np.ndarray and cells.ndim == 1 and cells.dtype.kind in "biuf":
        found, places = np.unique(cells, return_inverse=True)
        return found.tolist(), places
    listed = cells.tolist() if hasattr(cells, "tolist") else cells
    try:
        numbers = {cell: place for place, cell in enumerate(dict.fromkeys(listed))}
    except TypeError:
        raise ModelError(f"The column of {variable.name!r} mixes lists with other cells.") from None
    return list(numbers), np.fromiter(map(numbers.__getitem__, listed), np.intp, len(listed))


def _has_rows(cells: Any) -> bool:
    """A tuple may name a state, so only a list or an array is a row."""
    if hasattr(cells, "ndim") and (cells.ndim > 1 or cells.dtype != object):
        return bool(cells.ndim > 1)
    return isinstance(next(iter(cells), None), list | np.ndarray)


def _observation(
    variable: Variable, cell: object, places: NDArray[np.intp], place: int
) -> Observation | None:
    if plain.is_missing(cell) or (cell == "" and "" not in variable.states):
        return None
    try:
        return observation_of(variable, cell)
    except ModelError as error:
        row = (places == place).argmax()
        raise ModelError(f"Row {row} of the cases, counting from 0: {error}") from None


def _likelihoods(variable: Variable, cells: Any) -> Array:
    try:
        rows: Array = np.asarray(cells, dtype=np.float64)
    except (TypeError, ValueError):
        rows = np.empty(0)
    # The weights are checked when they are loaded, all at once.
    if rows.shape[1:] != (len(variable.states),):
        raise unfit_likelihoods(variable)
    return rows


def unfit_likelihoods(variable: Variable) -> ModelError:
    return ModelError(
        f"The likelihoods of {variable.name!r} need {len(variable.states)} finite, non-negative"
        " weights for each case, one per state."
    )
