"""A table as people keep it in pandas: long, with a column of numbers, or wide, as a crosstab."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from sepset import limits
from sepset.errors import ModelError
from sepset.model import plain
from sepset.model.labels import Level
from sepset.model.plain import Array
from sepset.text.wording import equations, listed

_NUMBERS = {
    *("p", "prob", "probability", "proportion", "value", "weight", "potential", "phi"),
    *("count", "n", "freq", "size"),
}
_TOTALS = {"all", "total", "sum"}
_NO_HEADING = "Unnamed: "
"""As `read_csv` calls a column that has none."""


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
    frame = _as_typed(frame)
    rows = _keys(frame.index, 0)
    if frame.columns.nlevels > 1:
        return [*rows, *_keys(frame.columns, 1)], frame
    columns = [_Key(_tidy(str(heading)), 0, column) for heading, column in frame.items()]
    known = {key.name for key in (*rows, *columns)}
    is_wide = value is None and (
        frame.columns.name is not None or not known.issuperset(scope or filter(None, [child]))
    )
    if is_wide:
        names = [k.name not in scope for k in columns] if scope else _block_among(columns, owner)
        states = [key for key, is_block in zip(columns, names, strict=True) if not is_block]
        block = frame.loc[:, names]
        if block.shape[1] > 1 or frame.columns.name is not None:
            return [*rows, *states, *_keys(block.columns, 1)], block
    numbers = _numbers([k for k in columns if k.name not in (scope or [child or ""])], value, owner)
    states = [key for key in columns if key is not numbers and (not scope or key.name in scope)]
    return [*rows, *states], numbers.labels


def _as_typed(frame: Any) -> Any:
    """Without a spreadsheet's empty columns and rows. A first column with no heading labels it."""
    unheaded = np.array([str(heading).startswith(_NO_HEADING) for heading in frame.columns])
    is_empty = frame.isna().to_numpy()
    blank_rows = is_empty.all(axis=1) & (type(frame.index).__name__ == "RangeIndex")
    if blank_rows.all():
        return frame
    frame = frame.loc[~blank_rows, ~(unheaded & is_empty.all(axis=0))]
    if blank_rows.any():
        frame = frame.convert_dtypes()  # The blanks made whole numbers into floats.
    if str(first := frame.columns[0]).startswith(_NO_HEADING):
        return frame.set_index(first).rename_axis(index=None)
    return frame


def _block_among(columns: Sequence[_Key], owner: str) -> list[bool]:
    """Which columns are a child's states. Whole numbers before them may be its parents'."""
    numeric = [key for key in columns if _is_numeric(key)]
    whole = len(list(takewhile(lambda key: key.labels.dtype.kind != "f", numeric)))
    cells = np.array([key.labels.to_numpy(float, na_value=0.0) for key in numeric])
    starts = range(min(whole + 1, len(numeric) - 1))
    start = next((at for at in starts if np.allclose(cells[at:].sum(0), 1, atol=0.02)), None)
    if start is None and 0 < whole < len(numeric):
        raise ModelError(
            f"{owner} can't tell whether {numeric[0].name!r} is a variable or a state."
            " Give the scope."
        )
    return [any(key is member for member in numeric[start:]) for key in columns]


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
        floats = [key for key in found if key.labels.dtype.kind == "f"]
        likely = floats[0] if floats else columns[-1]
        # `reset_index` calls the numbers of a nameless Series 0.
        is_named = str(likely.name).lower() in _NUMBERS or likely.labels.name == 0
        if len(floats) < 2 and (is_named or (floats and likely is columns[-1])):
            found = [likely]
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
        if len(spare) <= named.count(None):
            raise ModelError(
                f"{owner} can't tell whose states the rows or columns are. Give the scope."
            )
        others = [name for name in named if name and scope and name not in scope]
        hint = f" It has {listed(others)}, which `rename_axis` can rename." if others else ""
        raise ModelError(f"{owner} finds no states of {listed(spare)} in the frame.{hint}")
    keys = [key if key.name else key._replace(name=spare.pop(0)) for key in keys]
    if scope and (extra := [str(key.name) for key in keys if key.name not in scope]):
        raise ModelError(f"{owner} has states of {listed(extra)}, which the scope lacks.")
    return sorted(keys, key=lambda key: scope.index(key.name)) if scope else keys


def _refuse_totals(keys: Sequence[_Key], numbers: Array, owner: str) -> None:
    """A margin is the sum of the rest or, if a wide table was normalised or averaged, among it."""
    for name, axis, labels in keys:
        if (heading := str(labels.array[-1])).strip().lower() not in _TOTALS or len(labels) < 2:
            continue
        lines = np.moveaxis(numbers, axis, 0)
        rest, last = lines[:-1], lines[-1]
        is_outside = (last < np.fmin.reduce(rest) - 1e-9) | (last > np.fmax.reduce(rest) + 1e-9)
        is_mean = len(last) > 1 and not is_outside.any()
        if is_mean or math.isclose(np.nansum(rest), np.nansum(last)):
            raise ModelError(
                f"{owner} has totals, as {heading!r} of {name!r}. Leave them out."
                " If that is a state, don't put it last."
            )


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
