"""A Series or a DataFrame says which states each number is for, often in an order of its own."""

import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sepset.errors import ModelError
from sepset.model.names import require_distinct
from sepset.model.plain import Array

if TYPE_CHECKING:
    from sepset.model.variable import Variable


class Level(NamedTuple):
    """One level of the labels of an `axis`.

    One with a `fill` is known to list states of the variable of its name, though perhaps not all.
    The others then have that value, or are refused if it is NaN.
    """

    name: str
    axis: int
    labels: tuple[Hashable, ...]
    fill: float | None = None


def levels_of(values: Any) -> tuple[Level, ...]:
    """The labels of a pandas object. Numbers without a name only count its rows."""
    return tuple(
        Level(str(labels.name), axis, tuple(labels))
        for axis, index in enumerate(getattr(values, "axes", ()))
        for labels in map(index.get_level_values, range(index.nlevels))
        if labels.name is not None or labels.dtype.kind not in "iu"
    )


def placed_by_labels(
    values: Array, levels: Sequence[Level], variables: Sequence["Variable"], owner: str
) -> Array:
    """The values in the order of the states. Labels that name no state at all are passed over."""
    by_name = {level.name: level for level in levels}
    if by_name.keys() == {variable.name for variable in variables}:
        levels = [by_name[variable.name] for variable in variables]
    if levels and (fill := levels[0].fill) is not None:
        return _placed_by_axes(values, levels, variables, fill, owner)
    if not any(v.state_meant(level.labels[0]) for level in levels for v in variables):
        return values
    if len(levels) != len(variables):
        raise ModelError(f"{owner} has labels, but not a level of them for each variable.")
    positions = []
    for (_, axis, labels, _), variable in zip(levels, variables, strict=True):
        along_axis = [-1 if other == axis else 1 for other in range(values.ndim)]
        positions.append(np.reshape(list(map(variable.index, labels)), along_axis))
    table = np.full([len(variable.states) for variable in variables], np.nan)
    table[tuple(positions)] = values
    if table.size != values.size or np.isnan(table).any():
        raise ModelError(f"{owner} needs exactly one value for each combination of states.")
    return table


def _placed_by_axes(
    values: Array, levels: Sequence[Level], variables: Sequence["Variable"], fill: float, owner: str
) -> Array:
    positions = []
    for level, variable in zip(levels, variables, strict=True):
        positions.append(list(map(variable.index, level.labels)))
        states = [variable.states[position] for position in positions[-1]]
        require_distinct(states, f"{owner}, for {variable.name!r},", "state")
        if math.isnan(fill) and (absent := set(variable.states).difference(states)):
            raise ModelError(
                f"{owner} has no number for {variable.name} = {min(absent)}. Give a fill."
            )
    table = np.full([len(variable.states) for variable in variables], fill)
    table[np.ix_(*positions)] = values.transpose([level.axis for level in levels])
    return table
