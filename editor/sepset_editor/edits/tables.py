"""Edits of a factor's numbers."""

from dataclasses import replace

import numpy as np

from sepset.model import Array, Document, Factor, GaussianFactor, SparseFactor
from sepset.model.names import free_name
from sepset_editor.core.trail import note_losses
from sepset_editor.edits.checks import check_on
from sepset_editor.edits.factors import put_carried, put_factor, with_table_of
from sepset_editor.edits.rescoping import as_table, numbers_lost, rescoped
from sepset_editor.edits.rows import as_rows, groups_but, with_rows
from sepset_editor.edits.templates import same_function, template_lost


def set_values(document: Document, name: str, values: Array) -> Document:
    """Of a dense table's cells, or a sparse one's rows."""
    return set_table(document, _with_numbers(as_table(document.model.factor(name)), values))


def set_table(document: Document, typed: Factor | SparseFactor) -> Document:
    """Numbers that are typed no longer follow a template."""
    factor = as_table(document.model.factor(typed.name))
    if typed.has_numbers_of(factor):
        return document
    return note_losses(put_factor(document, replace(typed, recipe=None)), template_lost(factor))


def set_sparse(document: Document, name: str, sparse: bool) -> Document:
    """The same function as a list of rows, or as a dense table."""
    factor = document.model.factor(name)
    return put_factor(document, as_rows(factor) if sparse else factor.table)


def set_parity(document: Document, name: str, even: float, odd: float) -> Document:
    factor = document.model.factor(name)
    check = check_on(document.model.variables_by_name, name, factor.scope, even, odd)
    return document if check.has_numbers_of(factor) else put_factor(document, check)


def _numbers(factor: Factor | SparseFactor) -> Array:
    return factor.weights if isinstance(factor, SparseFactor) else factor.values


def _with_numbers(factor: Factor | SparseFactor, numbers: Array) -> Factor | SparseFactor:
    if isinstance(factor, SparseFactor):
        return with_rows(factor, factor.rows, numbers)
    return replace(factor, values=numbers.reshape(factor.values.shape))


def set_child(document: Document, name: str, child: str | None) -> Document:
    """Read the same numbers as that variable's distribution, or as a plain factor."""
    factor, variables = document.model.factor(name), document.model.variables_by_name
    head = [child] if child else []
    return put_carried(document, {name: rescoped(variables, factor, factor.scope, head)})


def normalised(factor: Factor | SparseFactor, over: str | None = None) -> Array:
    """Values that sum to 1, as a whole or over one variable. What is all zero stays so."""
    if isinstance(factor, SparseFactor):
        count, groups = groups_but(factor, over)
        largest = np.zeros(count)
        np.maximum.at(largest, groups, factor.weights)
        weights = np.ldexp(factor.weights, -np.frexp(largest)[1][groups])
        sums = np.bincount(groups, weights, count)
        return np.asarray(weights / np.where(sums > 0, sums, 1)[groups])
    axis = None if over is None else factor.scope.index(over)
    # Scaling by a power of two is exact, and keeps the sum from overflowing.
    values = np.ldexp(factor.values, -np.frexp(factor.values.max(axis, keepdims=True))[1])
    totals = values.sum(axis, keepdims=True)
    return np.asarray(values / np.where(totals > 0, totals, 1))


def with_complements(values: Array) -> Array:
    """The last column is 1 less the others, or 0 if they already exceed 1.

    >>> with_complements(np.array([[0.9, 0.5], [2, 0.5]])).tolist()
    [[0.9, 0.1], [2.0, 0.0]]
    """
    rest = values[..., :-1]
    with np.errstate(over="ignore"):
        last = np.maximum(1 - rest.sum(-1, keepdims=True), 0).round(15)
    return np.concatenate([rest, last], axis=-1)


def uniform(factor: Factor | SparseFactor) -> Array:
    return _as_it_reads(factor, np.ones(_numbers(factor).shape))


def seeded_random(factor: Factor | SparseFactor, seed: int) -> Array:
    """Small whole numbers, which suit a calculation by hand."""
    numbers = np.random.default_rng(seed).integers(1, 10, _numbers(factor).shape)
    return _as_it_reads(factor, np.asarray(numbers, dtype=float))


def _as_it_reads(factor: Factor | SparseFactor, values: Array) -> Array:
    return normalised(_with_numbers(factor, values), factor.child) if factor.child else values


def share_table(document: Document, name: str, source: str | None) -> Document:
    """Make a factor use another's table from now on, or with no source, its own copy."""
    model = document.model
    factor = as_table(model.factor(name))
    if source is None:
        return put_factor(document, replace(factor, shared=None))
    original = as_table(model.factor(source))
    taken = {other.shared or "" for other in model.factors}
    shared = original.shared or free_name(source, taken)
    document = put_factor(document, replace(original, shared=shared))
    sharing = with_table_of(factor, document.model.factor(source))
    alike = same_function(factor, original)
    return note_losses(put_factor(document, sharing), [] if alike else numbers_lost(factor))


def set_canonical(
    document: Document, name: str, row: int | None, column: int | None, value: float
) -> Document:
    """Set K[row, column] and its mirror image; h[row] with no column; or g with neither."""
    factor = document.model.factor(name)
    assert isinstance(factor, GaussianFactor)
    precision, shift, log_scale = factor.precision.copy(), factor.shift.copy(), factor.log_scale
    if row is None:
        log_scale = value
    elif column is None:
        shift[row] = value
    else:
        precision[row, column] = precision[column, row] = value
    document = put_factor(document, GaussianFactor(name, factor.scope, precision, shift, log_scale))
    return note_losses(document, template_lost(factor))
