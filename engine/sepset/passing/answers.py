"""The answers to many cases, with a row for each."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, Model
from sepset.optional import imported
from sepset.passing.options import Options
from sepset.passing.result import Result
from sepset.text.reprs import ShownDict, brief, tabled


@tabled
@brief
@dataclass(frozen=True, eq=False)
class Answers:
    """What `Result` has, for many cases.

    A row of `marginals[name]` is the states' probabilities, or a mean and a variance. It is NaN
    where a `Result` would leave the marginal out, as after a contradiction. Under max-product,
    `map[name]` is each case's state as a position, which is −1 if it has none, or else its value.
    """

    model: Model = field(repr=False)
    status: NDArray[np.str_]
    marginals: Mapping[str, Array]
    log10_z: Array | None
    map: Mapping[str, NDArray[Any]] | None
    log10_map: Array | None
    sweeps: NDArray[np.intp]
    rest: Any = field(default=None, repr=False)
    """What else the DataFrame of cases had: its index, and any columns that name no variable."""

    def __post_init__(self) -> None:
        best = None if self.map is None else ShownDict(self.map)
        vars(self).update(marginals=ShownDict(self.marginals), map=best)

    def __len__(self) -> int:
        return len(self.status)

    @classmethod
    def blank(cls, model: Model, options: Options, count: int) -> "Answers":
        """Room for so many cases, to `put` results in."""
        sizes, totals = model.sizes, np.full(count, np.nan)
        names = sizes if options.targets is None else options.targets
        marginals = {name: np.full((count, sizes[name] or 2), np.nan) for name in names}
        status, sweeps = np.empty(count, "U13"), np.zeros(count, np.intp)
        if options.reduction == "sum":
            return cls(model, status, marginals, totals, None, None, sweeps)
        best = {name: np.full(count, -1 if size else np.nan) for name, size in sizes.items()}
        return cls(model, status, marginals, None, best, totals, sweeps)

    def put(self, row: int, result: Result) -> None:
        self.status[row], self.sweeps[row] = result.status, result.sweeps
        for name, marginal in result.marginals.items():
            self.marginals[name][row] = marginal
        if self.log10_z is not None:
            self.log10_z[row] = result.log10_z
        if self.map is not None and self.log10_map is not None:
            self.log10_map[row] = result.log10_map
            for name, best in (result.map or {}).items():
                is_state = isinstance(best, str)
                self.map[name][row] = self.model.variable(name).index(best) if is_state else best

    @classmethod
    def joined(cls, chunks: Sequence["Answers"], rest: Any = None) -> "Answers":
        def whole(parts: Sequence[Any]) -> Any:
            if len(parts) == 1 or parts[0] is None:
                return parts[0]
            if isinstance(parts[0], Mapping):
                return {name: whole([part[name] for part in parts]) for name in parts[0]}
            return np.concatenate(parts)

        names = "status", "marginals", "log10_z", "map", "log10_map", "sweeps"
        fields = {name: whole([getattr(chunk, name) for chunk in chunks]) for name in names}
        return cls(chunks[0].model, **fields, rest=rest)

    def columns(self) -> list[tuple[str, NDArray[Any]]]:
        """As a table: each column's heading, and its cell for each case."""
        columns: list[tuple[str, NDArray[Any]]] = [("status", self.status)]
        if self.log10_z is not None:
            columns.append(("log10_z", self.log10_z))
        if self.map is not None and self.log10_map is not None:
            columns.append(("log10_map", self.log10_map))
            for name, best in self.map.items():
                states = self.model.variable(name).states
                columns.append((name, np.array([*states, None])[best] if states else best))
            return columns
        for name, rows in self.marginals.items():
            states = self.model.variable(name).states
            headings = [f"P({name}={state})" for state in states]
            columns += zip(headings or [f"mean({name})", f"variance({name})"], rows.T, strict=True)
        return columns

    def to_frame(self) -> Any:
        """Those columns as a pandas DataFrame, after the `rest` of the one that had the cases."""
        pandas = imported("pandas", "to_frame")
        headings, cells = zip(*self.columns(), strict=True)
        frame = pandas.DataFrame(dict(enumerate(cells))).set_axis(headings, axis=1)
        if self.rest is None:
            return frame
        rest = self.rest.set_axis(carried_headings(self.rest.columns, headings), axis=1)
        return pandas.concat([rest, frame.set_axis(self.rest.index)], axis=1)


def carried_headings(given: Iterable[Any], answers: Collection[str]) -> list[Any]:
    """The cases' other columns. One such as "status" must not be taken for the answers' own."""
    return [f"{heading} (given)" if heading in answers else heading for heading in given]


@tabled
@brief
class ExpectedCounts(NamedTuple):
    """Σ over cases of weight · P(a factor's variables | the case), in the shape of its table.

    A case with no beliefs, such as an impossible one, adds nothing. `log10_z` and `status` have an
    entry for each case.
    """

    tables: Mapping[str, Array]
    log10_z: Array
    status: NDArray[np.str_]
