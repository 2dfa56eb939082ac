"""A factor over other variables, with every number that still has a meaning."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sepset import LimitError, ModelError
from sepset.model import AnyFactor, Array, Factor, GaussianFactor, ParityFactor, SparseFactor
from sepset.model.factors import MOST_TWIN_CELLS
from sepset.templates import MAX_CELLS, TEMPLATES
from sepset_editor.core.trail import Loss
from sepset_editor.edits.checks import check_on, weights_of
from sepset_editor.edits.relations import RelationSettings, as_factor, relation_of
from sepset_editor.edits.rows import depends_on, rows_over
from sepset_editor.edits.templates import Variables, refilled, template_of, with_template_checked
from sepset_editor.edits.terms import head_of, name_after


class Carried(NamedTuple):
    """A factor after a change, under the name that now suits it, and what the change cost."""

    factor: AnyFactor
    lost: list[Loss]


def require_editable_size(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError(
            f"“{name}” would have {cells:,} cells. The editor grows a table"
            f" to at most {MAX_CELLS:,}."
        )


def starting_factor(variables: Variables, name: str, scope: Sequence[str]) -> AnyFactor:
    """A factor that can be run at once: a table of ones, or a relation with unit noise."""
    if _is_continuous(variables, name, scope):
        return as_factor(variables, name, scope)
    shape = [len(variables[variable].states) for variable in scope]
    require_editable_size(name, math.prod(shape))
    return Factor(name, scope, np.ones(shape))


def is_blank(factor: AnyFactor) -> bool:
    """Whether it says nothing: a table of ones, a uniform distribution, or a flat Gaussian."""
    if isinstance(factor, GaussianFactor):
        return not (factor.precision.any() or factor.shift.any() or factor.log_scale)
    if isinstance(factor, ParityFactor):
        return bool((factor.parity == 1).all())
    if isinstance(factor, SparseFactor) and len(factor.rows) < math.prod(factor.sizes):
        return not len(factor.rows)
    values = factor.table.values
    first = float(values.flat[0])
    if (values != first).any():
        return False
    outcomes = math.prod(values.shape[factor.scope.index(name)] for name in head_of(factor))
    return first == 1 or math.isclose(first * outcomes, 1)


def is_constraint(variables: Variables, factor: AnyFactor) -> bool:
    """Whether a template, such as Ising or All-different, treats its variables all alike."""
    template = template_of(variables, factor)
    is_symmetric = not template.conditional if template else isinstance(factor, ParityFactor)
    return is_symmetric and not head_of(factor)


def is_rule(variables: Variables, factor: AnyFactor) -> bool:
    """Whether it is rows that a constraint lists, and will list for other variables or states."""
    return isinstance(factor, SparseFactor) and is_constraint(variables, factor)


def as_table(factor: AnyFactor) -> Factor | SparseFactor:
    """For an edit that only a table can take. A wide check is refused, as its table is vast."""
    if isinstance(factor, ParityFactor) and 2 ** len(factor.scope) > MOST_TWIN_CELLS:
        raise ModelError(
            f"“{factor.name}” is a parity check on {len(factor.scope):,} variables."
            " Each needs two states, and none can be its child."
        )
    return factor if isinstance(factor, SparseFactor) else factor.table


def numbers_lost(factor: AnyFactor) -> list[Loss]:
    return [] if is_blank(factor) else [Loss("the numbers of", factor.name)]


def parity_lost(factor: AnyFactor) -> list[Loss]:
    """For a factor that is now a table. A check that followed the template is said to lose that."""
    is_lost = isinstance(factor, ParityFactor) and not factor.recipe
    return [Loss("the parity rule of", factor.name)] if is_lost else []


def sharing_lost(factor: AnyFactor) -> list[Loss]:
    return [Loss("the sharing of", factor.name)] if factor.shared else []


def rescoped(
    variables: Variables,
    factor: AnyFactor,
    scope: Sequence[str],
    head: Collection[str] | None = None,
) -> Carried:
    """The factor over `scope`, as the distribution of `head`, which by default stays as it is.

    It is constant along a variable that joins. One that leaves is summed out if it was in the
    head, and otherwise held at its first state or at zero, so joining and leaving changes nothing.
    """
    if head is None:
        head = head_of(factor)
        # What joins p(A,B) is part of the joint distribution. What joins any other is given.
        head = scope if len(head) == len(factor.scope) > 1 else [n for n in head if n in scope]
    continuous = _is_continuous(variables, factor.name, scope)
    if scope and continuous != factor.continuous:
        after, lost = starting_factor(variables, factor.name, scope), numbers_lost(factor)
    elif isinstance(factor, ParityFactor) and not head and _are_bits(variables, scope):
        after, lost = _check(variables, factor, scope)
    elif not isinstance(factor, GaussianFactor):
        after, lost = _table(variables, as_table(factor), tuple(scope), head)
        lost = [*lost, *parity_lost(factor)]
    else:
        after, lost = _gaussian(variables, factor, tuple(scope))
        head = head_of(after) if after.recipe and len(head) < 2 else head
    return Carried(replace(after, name=name_after(factor, after.scope, head)), lost)


def _are_bits(variables: Variables, scope: Sequence[str]) -> bool:
    return all(len(variables[name].states) == 2 for name in scope)


def _check(variables: Variables, factor: ParityFactor, scope: Sequence[str]) -> Carried:
    """A variable that joins is counted with the rest, and one that leaves is off."""
    even, odd = weights_of(variables, factor)
    lost = [_effect_lost(n, factor) for n in factor.scope if n not in scope and even != odd]
    return Carried(check_on(variables, factor.name, scope, even, odd), lost)


def _table(
    variables: Variables,
    factor: Factor | SparseFactor,
    scope: tuple[str, ...],
    head: Collection[str],
) -> Carried:
    child = min(head) if len(head) == 1 else None
    if scope == factor.scope:
        return Carried(*with_template_checked(variables, factor, replace(factor, child=child)))
    leaving = [name for name in factor.scope if name not in scope]
    lost = [_effect_lost(name, factor) for name in leaving if _has_effect(factor, name)]
    lost += sharing_lost(factor)
    if is_rule(variables, factor) and scope[1:] and not head and {*scope} != {*factor.scope}:
        empty = SparseFactor(factor.name, scope, [], recipe=factor.recipe)
        if rule := template_of(variables, empty):
            return Carried(refilled(variables, factor, empty, rule), lost)
    table = _table_over(variables, factor, scope, head, child)
    template = template_of(variables, replace(table, recipe=factor.recipe))
    if leaving and template is TEMPLATES["noisy-or"] and child and child == factor.child:
        # A cause that leaves is off, which its first state need not be.
        return Carried(refilled(variables, factor, table, template), lost)
    if template and is_constraint(variables, factor) and scope[1:] and {*scope} < {*factor.scope}:
        # Held at its first state, a variable that leaves All-different would bar that to the rest.
        return Carried(refilled(variables, factor, table, template), lost)
    table, recipe_lost = with_template_checked(variables, factor, table)
    return Carried(table, lost + recipe_lost)


def _has_effect(factor: Factor | SparseFactor, name: str) -> bool:
    if isinstance(factor, SparseFactor):
        return depends_on(factor, name)
    return bool(np.ptp(factor.values, factor.scope.index(name)).any())


def _table_over(
    variables: Variables,
    factor: Factor | SparseFactor,
    scope: tuple[str, ...],
    head: Collection[str],
    child: str | None,
) -> Factor | SparseFactor:
    sizes, old_head = {name: len(variables[name].states) for name in scope}, head_of(factor)
    shares = math.prod(sizes[name] for name in head if name not in factor.scope) if old_head else 1
    if isinstance(factor, SparseFactor):
        listed = rows_over(factor, sizes, old_head)
        return replace(listed, weights=listed.weights / shares, child=child)
    return Factor(
        factor.name,
        scope,
        np.array(_values_over(factor, sizes, old_head) / shares, order="C"),
        child=child,
    )


def _values_over(factor: Factor, sizes: Mapping[str, int], old_head: Collection[str]) -> Array:
    require_editable_size(factor.name, math.prod(sizes.values()))
    values, scope = factor.values, [*sizes]
    for axis, name in enumerate(factor.scope):
        if name not in scope:
            values = values.sum(axis, keepdims=True) if name in old_head else values.take([0], axis)
    staying = [name for name in factor.scope if name in scope]
    values = values.reshape([sizes[name] for name in staying])
    values = values.transpose([staying.index(name) for name in scope if name in staying])
    values = values.reshape([sizes[name] if name in staying else 1 for name in scope])
    return np.broadcast_to(values, [*sizes.values()])


def _gaussian(variables: Variables, factor: GaussianFactor, scope: tuple[str, ...]) -> Carried:
    if scope == factor.scope:
        return Carried(factor, [])
    relation = relation_of(variables, factor)
    if relation and factor.scope[-1] in scope:
        return _related(variables, factor, relation, scope)
    if relation or is_blank(factor):
        # Without the variable that it explains, a relation says nothing about the others.
        flat = GaussianFactor(factor.name, scope, np.zeros([len(scope)] * 2), np.zeros(len(scope)))
        gains = not set(scope) <= set(factor.scope)
        return Carried(
            as_factor(variables, factor.name, scope) if gains else flat, numbers_lost(factor)
        )
    picking = np.array([[new == old for old in factor.scope] for new in scope], dtype=float)
    picking = picking.reshape(len(scope), len(factor.scope))
    precision, shift = picking @ factor.precision @ picking.T, picking @ factor.shift
    rows = zip(factor.scope, factor.precision, factor.shift, strict=True)
    lost = [
        _effect_lost(name, factor) for name, k, h in rows if name not in scope and (k.any() or h)
    ]
    return Carried(GaussianFactor(factor.name, scope, precision, shift, factor.log_scale), lost)


def _related(
    variables: Variables, factor: GaussianFactor, relation: RelationSettings, scope: tuple[str, ...]
) -> Carried:
    """The same equation, solved for the last variable if that has any weight in it."""
    coefficients, explained = relation.coefficients, factor.scope[-1]
    lost = [
        _effect_lost(name, factor) for name, c in coefficients.items() if c and name not in scope
    ]
    if not coefficients.get(scope[-1]):
        scope = (*(name for name in scope if name != explained), explained)
    if abs(coefficients[scope[-1]]) != 1:
        lost.append(Loss("the value of Z, by solving", factor.name))
    # While every parameter is at its default, a new weight takes its default too.
    defaults = [*[1] * (len(factor.scope) - 1), 0, 1]
    untouched = scope[-1] == explained and relation.solved(factor.scope) == defaults
    measured = template_of(variables, factor) is TEMPLATES["measurement"]
    equation = None if untouched else relation
    return Carried(as_factor(variables, factor.name, scope, equation, measured=measured), lost)


def _effect_lost(variable: str, factor: AnyFactor) -> Loss:
    return Loss(f"the effect of {variable} in", factor.name)


def _is_continuous(variables: Variables, name: str, scope: Sequence[str]) -> bool:
    kinds = {variables[variable].continuous for variable in scope}
    if len(kinds) > 1:
        raise ModelError(f"“{name}” can't mix discrete and continuous variables.")
    return True in kinds
