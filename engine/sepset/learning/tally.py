"""The cases, reduced to what learning needs: counts of the complete ones, and the others once."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from sepset.errors import ModelError
from sepset.learning.tables import Learnable
from sepset.model import Array, Factor, Model
from sepset.passing.cases import UNOBSERVED, Cases


class WeightedCases(NamedTuple):
    """Cases, how many times each counts, and the `places` by which a complaint names them."""

    cases: Cases
    weights: Array
    places: NDArray[np.intp]

    def where(self, chosen: NDArray[np.bool_]) -> "WeightedCases":
        rows = chosen.nonzero()[0]
        return WeightedCases(self.cases[rows], self.weights[rows], self.places[rows])


class Tally:
    """A complete case is counted and forgotten, so any number of them takes no memory.

    `counts` are theirs, and `kept_logs` is Σ log f over them and the factors that aren't learnt.
    `naming` makes a place into words, as "Line {:,}" does.
    """

    def __init__(self, model: Model, tables: Sequence[Learnable], naming: str) -> None:
        self._sizes, self._naming = model.sizes, naming
        learnt = {factor.name for table in tables for factor in table.factors}
        self._strict = [
            (factor.name, factor.potential, factor.name not in learnt)
            for factor in model.factors
            if not (factor.name in learnt and isinstance(factor, Factor))
        ]
        self._gappy: list[WeightedCases] = []
        self.counts = {table: table.filled(0) for table in tables}
        self.kept_logs = self.total = 0.0
        self.hidden = set(model.sizes)

    def add(self, given: WeightedCases) -> None:
        columns = {
            name: cells for name, cells in given.cases.columns.items() if name in self._sizes
        }
        batch = given._replace(cases=Cases(len(given.cases), columns)).where(given.weights > 0)
        complete = np.full(len(batch.cases), len(columns) == len(self._sizes))
        telling = np.zeros_like(complete)
        for name, column in batch.cases.columns.items():
            seen = column != UNOBSERVED if column.ndim == 1 else (column != 1).any(axis=1)
            complete &= seen & (column.ndim == 1)
            telling |= seen
            if seen.any():
                self.hidden.discard(name)
        self.total += float(batch.weights[telling].sum())
        if complete.any():
            self._count(batch.where(complete))
        if (with_gaps := telling & ~complete).any():
            self._gappy.append(batch.where(with_gaps))
            if sum(len(part.cases) for part in self._gappy) > 2 * len(self._gappy[0].cases):
                self._gappy = [_distinct(self._gappy)]

    def with_gaps(self) -> WeightedCases | None:
        """Each of the incomplete cases once, with the weight of all its repeats."""
        return _distinct(self._gappy) if self._gappy else None

    def refuse(self, place: int, culprit: str) -> NoReturn:
        case = self._naming.format(place)
        raise ModelError(f"{case} is impossible, whatever is learnt: {culprit} rules it out.")

    def _count(self, batch: WeightedCases) -> None:
        columns = batch.cases.columns
        for name, potential, is_kept in self._strict:
            logs = np.broadcast_to(potential.logs_at(columns), batch.weights.shape)
            if logs.min() == -np.inf:
                self.refuse(batch.places[logs.argmin()], f"the factor {name!r}")
            self.kept_logs += float(batch.weights @ logs) if is_kept else 0.0
        for table, counts in self.counts.items():
            for factor in table.factors:
                cells = np.zeros(len(batch.cases), np.intp)
                for name in factor.scope:
                    cells = cells * self._sizes[name] + columns[name]
                np.add.at(counts.reshape(-1), cells, batch.weights)


def _distinct(parts: Sequence[WeightedCases]) -> WeightedCases:
    cases = Cases.joined([part.cases for part in parts])
    weights, places = (np.concatenate([part[field] for part in parts]) for field in (1, 2))
    columns = [np.ascontiguousarray(c).reshape(len(cases), -1) for c in cases.columns.values()]
    table = np.ascontiguousarray(np.hstack([column.view(np.uint8) for column in columns]))
    keys = table.view(f"V{table.shape[1]}").ravel()
    _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return WeightedCases(cases[first], np.bincount(kinds, weights).astype(float), places[first])
