"""A table as people keep it in pandas: long, with a column of numbers, or wide, as a crosstab."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sepset import limits
from sepset.errors import ModelError
from sepset.model import plain
from sepset.model.labels import Level
from sepset.model.plain import Array
from sepset.text.wording import equations, listed

_NUMBERS = {"p", "prob", "probability", "value", "weight", "count", "n", "freq", "potential", "phi"}
_TOTALS = {"all", "total", "sum"}


class _Key(NamedTuple):
    """A variable's state in each row (`axis` 0) or column (1). It may not have its name yet."""

    name: str | None
    axis: int
    labels: Any


def read_frame(
    frame: Any,
    scope: Sequence[str] | None,
    value: str | None,
    child: str | None,
    fill: float,
    owner: str,
) -> tuple[Array, tuple[Level, ...]]:
    """A dense table, and the labels of each of its axes. With a `fill` of NaN, gaps are refused."""
    if not hasattr(frame, "iloc") or frame.empty:
        raise ModelError(f"{owner} needs a DataFrame or a Series, with some numbers in it.")
    keys, block = _parts(frame, scope, value, child, owner)
    keys = _named(keys, scope, child, owner)
    try:
        numbers = block.to_numpy(dtype=float, na_value=math.nan).reshape(len(block), -1)
    except (TypeError, ValueError):
        raise ModelError(f"The values of {plain.within(owner)} are not all numbers.") from None
    _refuse_totals(keys, numbers, owner)
    codes, levels = zip(*(_coded(k, axis, fill, owner) for axis, k in enumerate(keys)), strict=True)
    shape = [len(level.labels) for level in levels]
    limits.require_dense_within(limits.MAX_CELLS, shape, owner)
    cells = np.broadcast_to(np.ravel_multi_index(codes, shape), numbers.shape).ravel()

    def states_at(cell: Any) -> str:
        places = zip(levels, np.unravel_index(cell, shape), strict=True)
        return equations({level.name: str(level.labels[place]) for level, place in places})

    if (counts := np.bincount(cells)).max() > 1:
        raise ModelError(
            f"{owner} has more than one number for {states_at(counts.argmax())}."
            " If a column of states was missed, give the scope."
        )
    table = np.full(math.prod(shape), math.nan)
    table[cells] = numbers.ravel()
    if (gaps := np.isnan(table)).any() and math.isnan(fill):
        raise ModelError(f"{owner} has no number for {states_at(gaps.argmax())}. Give a fill.")
    return np.where(gaps, fill, table).reshape(shape), levels


def _parts(
    frame: Any, scope: Sequence[str] | None, value: str | None, child: str | None, owner: str
) -> tuple[list[_Key], Any]:
    """The labels, and the block of numbers."""
    if frame.ndim == 1:
        return _keys(frame.index, 0), frame
    if str(first := frame.columns[0]).startswith("Unnamed: "):  # As read_csv calls an index.
        frame = frame.set_index(first).rename_axis(index=None)
    rows = _keys(frame.index, 0)
    if frame.columns.nlevels > 1:
        return [*rows, *_keys(frame.columns, 1)], frame
    columns = [_Key(_tidy(str(heading)), 0, column) for heading, column in frame.items()]
    known = {key.name for key in (*rows, *columns)}
    is_wide = value is None and (
        frame.columns.name is not None or not known.issuperset(scope or filter(None, [child]))
    )
    if is_wide:
        names = [k.name not in scope if scope else _is_numeric(k) for k in columns]
        states = [key for key, is_block in zip(columns, names, strict=True) if not is_block]
        block = frame.loc[:, names]
        if block.shape[1] > 1 or frame.columns.name is not None:
            return [*rows, *states, *_keys(block.columns, 1)], block
    numbers = _numbers([k for k in columns if k.name not in (scope or [child or ""])], value, owner)
    states = [key for key in columns if key is not numbers and (not scope or key.name in scope)]
    return [*rows, *states], numbers.labels


def _keys(index: Any, axis: int) -> list[_Key]:
    keys = [
        _Key(_tidy(str(name)) or None if name is not None else None, axis, labels)
        for name, labels in zip(
            index.names, map(index.get_level_values, range(index.nlevels)), strict=True
        )
    ]
    if len(keys) == 2 and keys[0].name is None and keys[0].labels.nunique() == 1:
        # A heading over them all: pyAgrum puts the variable there, and pivot_table the value.
        return [keys[1]._replace(name=keys[1].name or str(keys[0].labels[0]))]
    return keys


def _is_numeric(key: _Key) -> bool:
    return key.labels.dtype.kind in "iuf"


def _numbers(columns: Sequence[_Key], value: str | None, owner: str) -> _Key:
    """States may be numbers too, so a column is only chosen where there is no doubt."""
    if value is not None:
        found = [key for key in columns if key.name == value]
    elif len(found := [key for key in columns if _is_numeric(key)]) > 1:
        last, floats = columns[-1], [key.name for key in found if key.labels.dtype.kind == "f"]
        is_plain = floats == [last.name] or (not floats and str(last.name).lower() in _NUMBERS)
        found = [last] if is_plain else found
    if len(found) != 1:
        raise ModelError(
            f"{owner} can't tell which of {listed([str(key.name) for key in columns])} has its"
            " numbers. Name that column as the value. If the columns are a variable's states,"
            " name that variable as the child, or in the scope."
        )
    return found[0]


def _named(
    keys: Sequence[_Key], scope: Sequence[str] | None, child: str | None, owner: str
) -> list[_Key]:
    """In the order of the scope, whose other variables name the axes that have no name."""
    named = [key.name for key in keys]
    spare = [name for name in scope or filter(None, [child]) if name not in named]
    if named.count(None) > len(spare):
        # A nameless index of whole numbers only counts the rows.
        keys = [k for k in keys if k.name or k.axis or k.labels.dtype.kind not in "iu"]
    if not keys or sum(key.name is None for key in keys) != len(spare):
        raise ModelError(
            f"{owner} finds no states of {listed(spare)} in the frame."
            if len(spare) > named.count(None)
            else f"{owner} can't tell whose states the rows or columns are. Give the scope."
        )
    keys = [key if key.name else key._replace(name=spare.pop(0)) for key in keys]
    if scope and (extra := [str(key.name) for key in keys if key.name not in scope]):
        raise ModelError(f"{owner} has states of {listed(extra)}, which the scope lacks.")
    return sorted(keys, key=lambda key: scope.index(key.name)) if scope else keys


def _refuse_totals(keys: Sequence[_Key], numbers: Array, owner: str) -> None:
    for name, axis, labels in keys:
        *others, last = np.nansum(numbers, axis=1 - axis)
        heading = str(labels.array[-1])
        if heading.strip().lower() in _TOTALS and math.isclose(math.fsum(others), last):
            raise ModelError(f"{owner} has totals, as {heading!r} of {name!r}. Leave them out.")


def _coded(key: _Key, axis: int, fill: float, owner: str) -> tuple[Any, Level]:
    """Words keep the order in which they come. Categories and numbers have their own."""
    dtype = key.labels.dtype
    codes, labels = key.labels.factorize(sort=dtype.kind in "biuf" or dtype.name == "category")
    if codes.min() < 0:
        raise ModelError(
            f"{owner} has a row with no state of {key.name!r}. If a state is called None or NA,"
            " read the file with keep_default_na=False."
        )
    places: dict[object, int] = {}
    merged = np.array([places.setdefault(_tidy(label), len(places)) for label in labels.tolist()])
    level = Level(str(key.name), axis, tuple(places), fill)
    return np.expand_dims(merged[codes], 1 - key.axis), level


def _tidy(label: Any) -> Any:
    return label.strip() if isinstance(label, str) else label
