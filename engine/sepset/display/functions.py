"""Factors and potentials, with their states' names where those are known."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np

from sepset.display.sheets import (
    MOST_COLUMNS,
    MOST_ROWS,
    ShownPart,
    ShownTable,
    narrowed,
    parts_of,
    qualified,
)
from sepset.explain.figures import write_exp
from sepset.limits import MAX_LOG
from sepset.model import (
    AnyFactor,
    Factor,
    Gaussian,
    GaussianFactor,
    ParityFactor,
    ParityTable,
    Potential,
    SparseFactor,
    SparseTable,
    Table,
)
from sepset.model.potentials import Legend
from sepset.model.rows import Rows
from sepset.model.tables import FactorProduct
from sepset.text.wording import counted, listed, written_mean, written_probability

_Names: TypeAlias = Sequence[Sequence[object]]
"""Each variable's states."""

_BY_POSITION = "States are numbered by their positions."
_MOST_INVERTED = 200
"""A covariance of more variables would keep the notebook waiting."""


@parts_of.register
def _factor(factor: AnyFactor) -> Iterator[ShownPart]:
    about = f" over {listed(factor.scope)}" if factor.scope else ""
    yield f"{factor.title} is {factor.described}{about}."
    if factor.recipe:
        numbers = [f"{key} {number:g}" for key, number in factor.recipe.parameters.items()]
        settings = f": {listed(numbers)}" if numbers else ""
        yield f"It follows the template {factor.recipe.template}{settings}."
    if isinstance(factor, GaussianFactor):
        yield from _canonical(factor, is_exact=True)
    elif isinstance(factor, ParityFactor):
        yield _check([f"{value:.6g}" for value in factor.parity])
    elif isinstance(factor, SparseFactor):
        names = factor.states or [*map(range, factor.sizes)]
        yield from _rows(factor.scope, names, factor.rows, lambda n: f"{factor.weights[n]:.6g}")
        yield from [_BY_POSITION] * (factor.states is None)
    elif factor.has_table:
        table = factor.table
        yield from _values(table, factor.states, lambda at: f"{table.values[at]:.6g}")


def _values(
    factor: Factor, names: _Names | None, cell: Callable[[tuple[int, ...]], str]
) -> Iterator[ShownPart]:
    values, scope, levels = factor.values, factor.scope, factor.levels
    if levels and levels[0].fill is not None:
        names = [level.labels for level in levels]
    elif levels or values.ndim != len(scope):
        cells = ([str(n), cell(at)] for n, at in enumerate(np.ndindex(values.shape)))
        yield ShownTable(["entry", "value"], cells, values.size)
        yield "A model will place these entries by its variables' states."
        return
    across = scope.index(factor.child) if factor.child else len(scope) - 1
    yield _cells(scope, names or [*map(range, values.shape)], cell, across)
    yield from [_BY_POSITION] * bool(scope and not names)


@parts_of.register
def _product(factors: FactorProduct) -> Iterator[ShownPart]:
    def cell(at: tuple[int, ...]) -> str:
        numbers = [float(part.values[at if part.scope else ()]) for part in factors]
        return write_exp(math.fsum(map(math.log, numbers)), 6) if all(numbers) else "0"

    first = factors[0]
    yield f"{first.name} is beyond one table, and is kept as {counted(len(factors), 'factor')}."
    yield from _values(first, first.states, cell)


@parts_of.register(Table)
@parts_of.register(Gaussian)
def _potential(potential: Potential) -> Iterator[ShownPart]:
    """Without a legend, nothing says that it is a distribution, or that it is exact."""
    legend = potential.legend
    yield (legend and legend.caption) or f"A function of {listed(potential.scope) or 'nothing'}."
    yield from numbers_of(potential, legend)
    yield from [_BY_POSITION] * bool(
        isinstance(potential, Table) and potential.scope and not legend
    )


def numbers_of(potential: Potential, legend: Legend | None) -> Iterator[ShownPart]:
    is_exact, noun = (legend.is_exact, legend.noun) if legend else (True, "value")
    if isinstance(potential, Gaussian):
        # In a derivation it is K and h that add up.
        yield from (_canonical if legend and noun == "value" else _gaussian)(potential, is_exact)
        return
    table, scope = potential if noun == "value" else potential.normalised(), potential.scope
    names: _Names = (
        [legend.variables[name].states for name in scope] if legend else [*map(range, table.shape)]
    )

    def figure(log: float) -> str:
        log += table.log_scale
        if noun == "probability" and log > -MAX_LOG:
            return qualified(written_probability(math.exp(log), 4), is_exact)
        return qualified(write_exp(log, 6), is_exact)

    def cell(at: tuple[int, ...]) -> str:
        return figure(float(table.logs_at(dict(zip(scope, at, strict=True)))))

    if isinstance(table, SparseTable):
        yield from _rows(scope, names, table.rows, lambda n: figure(table.row_logs[n]), noun)
    elif isinstance(table, ParityTable) and (not table.others or len(scope) > MOST_COLUMNS):
        yield _check(
            [qualified(write_exp(log + table.log_scale, 6), is_exact) for log in table.parity_logs]
        )
        yield from [f"That is times {counted(len(table.others), 'table')}."] * bool(table.others)
    else:
        yield _cells(scope, names, cell, len(scope) - 1, noun)


def _cells(
    scope: Sequence[str],
    names: _Names,
    cell: Callable[[tuple[int, ...]], str],
    across: int,
    noun: str = "value",
) -> ShownTable:
    """The variable at `across` has a column for each state, if there are others and they fit."""
    is_wide = len(scope) > 1 and len(names[across]) <= MOST_COLUMNS
    down = [axis for axis in range(len(scope)) if not (is_wide and axis == across)]
    labels = narrowed([scope[axis] for axis in down])
    heads = [f"{scope[across]} = {state}" for state in names[across]] if is_wide else [noun]

    def row(at: tuple[int, ...]) -> list[str]:
        states = narrowed([str(names[axis][state]) for axis, state in zip(down, at, strict=True)])
        if not is_wide:
            return [*states, cell(at)]
        return [*states, *(cell((*at[:across], n, *at[across:])) for n in range(len(heads)))]

    sizes = [len(names[axis]) for axis in down]
    places = product(*[range(min(size, MOST_ROWS)) for size in sizes])
    return ShownTable([*labels, *heads], map(row, places), math.prod(sizes), len(labels))


def _rows(
    scope: Sequence[str],
    names: _Names,
    rows: Rows,
    value: Callable[[int], str],
    noun: str = "value",
) -> Iterator[ShownPart]:
    def row(number: int) -> list[str]:
        states = zip(names, rows[number, : MOST_COLUMNS + 1], strict=False)
        return [*narrowed([str(named[state]) for named, state in states]), value(number)]

    labels = narrowed(scope)
    yield ShownTable([*labels, noun], map(row, range(len(rows))), len(rows), len(labels))
    yield "Every other cell is 0."


def _check(figures: Sequence[str]) -> ShownTable:
    rows = zip(["even", "odd"], figures, strict=True)
    return ShownTable(["variables in their second state", "value"], rows, 2)


def _gaussian(gaussian: Gaussian, is_exact: bool) -> Iterator[ShownPart]:
    scope = gaussian.scope
    if not (0 < len(scope) <= _MOST_INVERTED and gaussian.is_proper):
        yield from _canonical(gaussian, is_exact)
        return
    rows = (
        [
            name,
            qualified(written_mean(normal.mean, normal.deviation), is_exact),
            *_figures(covariances, is_exact),
        ]
        for name, normal, covariances in zip(
            scope, gaussian.normals, gaussian.covariance, strict=True
        )
    )
    heads = narrowed([f"covariance with {name}" for name in scope]) if scope[1:] else ["variance"]
    yield ShownTable(["", "mean", *heads], rows, len(scope))


def _canonical(form: Gaussian | GaussianFactor, is_exact: bool) -> Iterator[ShownPart]:
    rows = (
        [name, *_figures(row, is_exact), *_figures([shift], is_exact)]
        for name, row, shift in zip(form.scope, form.precision, form.shift, strict=True)
    )
    yield ShownTable(["K", *narrowed(form.scope), "h"], rows, len(form.scope))
    yield f"It is exp(−½ xᵀKx + hᵀx + g), with g {'=' if is_exact else '≈'} {form.log_scale:z.6g}."


def _figures(numbers: Sequence[float], is_exact: bool) -> list[str]:
    return narrowed([qualified(f"{n:z.6g}", is_exact) for n in numbers[: MOST_COLUMNS + 1]])
