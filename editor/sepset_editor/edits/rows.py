"""A sparse table with other rows, other variables or other states. It is never made dense."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sepset import LimitError
from sepset.model import AnyFactor, Array, SparseFactor
from sepset.model.rows import (
    Places,
    Rows,
    grouped,
    located,
    of_columns,
    rows_at,
    side_by_side,
    state_type,
    taken,
)
from sepset.model.sparse import as_sparse
from sepset.templates import MAX_CELLS

Sources = Sequence[int | None]
"""For each new state, the position of the old state that it continues, or None."""


def as_rows(factor: AnyFactor) -> SparseFactor:
    return factor if isinstance(factor, SparseFactor) else as_sparse(factor.table)


def with_rows(
    factor: SparseFactor, rows: Rows, weights: Array, sizes: Sequence[int] | None = None
) -> SparseFactor:
    """It keeps its marks, but follows no template."""
    _require_editable_length(factor.name, len(rows))
    return replace(factor, rows=rows, weights=weights, recipe=None).sized(
        tuple(sizes or factor.sizes)
    )


def with_rows_put(factor: SparseFactor, rows: Rows, weights: Array) -> SparseFactor:
    """Rows that it has take these weights, and the others go at its end."""
    places = located(rows, factor.rows, factor.sizes)
    is_new, own = places < 0, factor.weights.copy()
    own[places[~is_new]] = weights[~is_new]
    every = np.concatenate([factor.rows, rows[is_new]]) if is_new.any() else factor.rows
    return with_rows(factor, every, np.concatenate([own, weights[is_new]]))


def without_rows(factor: SparseFactor, gone: range) -> SparseFactor:
    span = slice(gone.start, gone.stop)
    return with_rows(factor, np.delete(factor.rows, span, 0), np.delete(factor.weights, span))


def same_rows(one: SparseFactor, other: SparseFactor) -> bool:
    """Whether they are one function, but for rounding and the order of their rows."""
    ours, theirs = one.potential, other.potential
    if ours.row_count != theirs.row_count:
        return False
    sizes = [*map(max, ours.sizes, theirs.sizes)]
    places = located(ours.rows, theirs.rows, sizes)
    return bool((places >= 0).all()) and np.allclose(
        ours.row_logs, theirs.row_logs[places], rtol=0, atol=1e-12
    )


def groups_but(factor: SparseFactor, name: str | None) -> tuple[int, Places]:
    """Rows that differ only in this variable form a group: how many, and each row's.

    With no variable, all rows are one group.
    """
    axes = [axis for axis, other in enumerate(factor.scope) if name not in (None, other)]
    distinct, groups = grouped(of_columns(factor.rows, axes), [factor.sizes[a] for a in axes])
    return len(distinct), groups


def depends_on(factor: SparseFactor, name: str) -> bool:
    count, groups = groups_but(factor, name)
    slices = np.zeros((count, factor.sizes[factor.scope.index(name)]))
    slices[groups, factor.rows[:, factor.scope.index(name)]] = factor.weights
    return bool(np.ptp(slices, 1).any())


def rows_over(
    factor: SparseFactor, sizes: Mapping[str, int], summed: Collection[str]
) -> SparseFactor:
    """Over the variables of `sizes`, and constant along those that join.

    One that leaves is summed out if it is among the `summed`, or else held at its first state.
    """
    held = [a for a, name in enumerate(factor.scope) if name not in sizes and name not in summed]
    kept = np.flatnonzero(~of_columns(factor.rows, held).any(1))
    staying = [name for name in factor.scope if name in sizes]
    rows = of_columns(taken(factor.rows, kept), [*map(factor.scope.index, staying)])
    weights: Array = factor.weights[kept]
    if len(held) + len(staying) < len(factor.scope):
        rows, groups = grouped(rows, [sizes[name] for name in staying])
        weights = np.bincount(groups, weights, len(rows)).astype(float)
    joining = [name for name in sizes if name not in staying]
    copies = math.prod(sizes[name] for name in joining)
    _require_editable_length(factor.name, len(rows) * copies)
    old, new = np.divmod(np.arange(len(rows) * copies), min(copies, MAX_CELLS))
    rows = side_by_side(taken(rows, old), rows_at(new, [sizes[name] for name in joining]))
    rows = of_columns(rows, [*map([*staying, *joining].index, sizes)])
    return SparseFactor(factor.name, sizes, rows, weights[old]).sized(tuple(sizes.values()))


def rows_restated(factor: SparseFactor, name: str, sources: Sources, fresh: float) -> SparseFactor:
    """A variable's states move, and take their rows along. A new state's cells are `fresh`."""
    axis, sizes = factor.scope.index(name), [*factor.sizes]
    others, sizes[axis] = sizes[:axis] + sizes[axis + 1 :], len(sources)
    heirs = {source: state for state, source in enumerate(sources)}
    moved = np.array([heirs.get(old, -1) for old in range(factor.sizes[axis])])
    states = moved.take(factor.rows[:, axis])
    kept = np.flatnonzero(states >= 0)
    rows, weights = taken(factor.rows, kept).astype(state_type(sizes)), factor.weights[kept]
    rows[:, axis] = states[kept]
    if fresh and None in heirs:
        _require_editable_length(factor.name, len(rows) + math.prod(others))
        added = rows_at(np.arange(math.prod(others)), others).astype(rows.dtype)
        rows = np.concatenate([rows, np.insert(added, axis, heirs[None], 1)])
        weights = np.concatenate([weights, np.full(len(added), fresh)])
    return with_rows(factor, rows, weights, sizes)


def _require_editable_length(name: str, rows: int) -> None:
    if rows > MAX_CELLS:
        raise LimitError(
            f"“{name}” would have {rows:,} rows. The editor grows a table to at most {MAX_CELLS:,}."
        )
