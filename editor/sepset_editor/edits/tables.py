"""Edits of a factor's numbers."""

from dataclasses import replace

import numpy as np

from sepset.model import Array, Document, Factor, GaussianFactor
from sepset.model.names import free_name
from sepset_editor.core.trail import note_losses
from sepset_editor.edits.factors import put_carried, put_factor
from sepset_editor.edits.rescoping import numbers_lost, rescoped
from sepset_editor.edits.templates import template_lost


def set_values(document: Document, name: str, values: Array) -> Document:
    """Numbers that are typed no longer follow a template."""
    factor = document.model.factor(name).table
    values = values.reshape(factor.values.shape)
    if np.array_equal(values, factor.values):
        return document
    document = put_factor(document, replace(factor, values=values, recipe=None))
    return note_losses(document, template_lost(factor))


def set_child(document: Document, name: str, child: str | None) -> Document:
    """Read the same numbers as that variable's distribution, or as a plain factor."""
    factor, variables = document.model.factor(name).table, document.model.variables_by_name
    head = [child] if child else []
    return put_carried(document, {name: rescoped(variables, factor, factor.scope, head)})


def normalised(factor: Factor, over: str | None = None) -> Array:
    """Values that sum to 1, as a whole or over one variable. What is all zero stays so."""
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


def uniform(factor: Factor) -> Array:
    return _as_it_reads(factor, np.ones(factor.values.shape))


def seeded_random(factor: Factor, seed: int) -> Array:
    """Small whole numbers, which suit a calculation by hand."""
    numbers = np.random.default_rng(seed).integers(1, 10, factor.values.shape)
    return _as_it_reads(factor, np.asarray(numbers, dtype=float))


def _as_it_reads(factor: Factor, values: Array) -> Array:
    return normalised(replace(factor, values=values), factor.child) if factor.child else values


def share_table(document: Document, name: str, source: str | None) -> Document:
    """Make a factor use another's table from now on, or with no source, its own copy."""
    model = document.model
    factor = model.factor(name).table
    if source is None:
        return put_factor(document, replace(factor, shared=None))
    original = model.factor(source).table
    taken = {other.shared or "" for other in model.factors}
    shared = original.shared or free_name(source, taken)
    document = put_factor(document, replace(original, shared=shared))
    sharing = replace(factor, values=original.values, recipe=original.recipe, shared=shared)
    alike = np.array_equal(factor.values, original.values)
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
