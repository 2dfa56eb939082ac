"""Giving variables other states. Every number stays with its own."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sepset.model import (
    AnyFactor,
    Array,
    Document,
    Factor,
    Likelihood,
    Model,
    Observation,
    ParityFactor,
    RuledOut,
    SparseFactor,
)
from sepset.model.search import search
from sepset_editor.core.trail import Loss, note_losses
from sepset_editor.edits.basics import with_model
from sepset_editor.edits.checks import check_on, weights_of
from sepset_editor.edits.rescoping import (
    as_table,
    is_blank,
    is_rule,
    parity_lost,
    require_editable_size,
    sharing_lost,
)
from sepset_editor.edits.rows import Sources, rows_restated
from sepset_editor.edits.templates import (
    Variables,
    filled,
    refilled,
    settings_of,
    template_lost,
    template_of,
    with_template_checked,
)
from sepset_editor.edits.terms import head_of


def restate(document: Document, states: Mapping[str, Sequence[str]], sources: Sources) -> Document:
    model, was = document.model, document.model.variables_by_name
    variables = {
        name: replace(variable, states=tuple(states[name])) if name in states else variable
        for name, variable in was.items()
    }
    touched = [f for f in model.factors if not states.keys().isdisjoint(f.scope)]
    only_renamed = list(sources) == list(range(model.sizes[min(states)]))
    parted = set() if only_renamed else _parted(model, states)
    factors: dict[str, AnyFactor] = dict(model.factors_by_name)
    lost: list[Loss] = []

    def moved(factor: Factor | SparseFactor) -> Factor | SparseFactor:
        if only_renamed:
            return factor
        if isinstance(factor, Factor):
            return replace(factor, values=_restated(model, factor, states, sources))
        for name in filter(states.__contains__, factor.scope):
            factor = rows_restated(factor, name, sources, _fresh_value(model, factor, name))
        return factor

    def restated(factor: Factor | SparseFactor, kind: object) -> AnyFactor:
        if None in sources and is_rule(was, factor) and (rule := template_of(variables, factor)):
            return refilled(variables, factor, factor, rule)
        if isinstance(factor, Factor):
            if kind not in follows:
                follows[kind] = template_follows(factor)
            if follows[kind]:
                return moved(factor)
        return with_template_checked(variables, factor, moved(factor))[0]

    def template_follows(factor: Factor) -> bool:
        """Whether the template's numbers move with the states, judged by its default ones."""
        if not (template := template_of(was, factor)):
            return False
        defaults = [parameter.default for parameter in settings_of(was, factor, template)]
        sample = filled(was, factor, template, defaults).table
        return not with_template_checked(variables, sample, moved(sample))[1]

    # A grid repeats a few tables and templates thousands of times, and each is worked out once.
    follows: dict[object, bool] = {}
    worked: dict[object, AnyFactor] = {}
    for touch in touched:
        if isinstance(touch, ParityFactor) and len(sources) == 2:
            factors[touch.name] = _check_restated(variables, touch, states, sources)
            continue
        factor = as_table(touch)
        head, recipe = head_of(factor), factor.recipe
        roles = [(was[n].states, variables[n].states, n in states, n in head) for n in factor.scope]
        kind = (recipe and recipe.template, *roles)
        arrays = [id(getattr(factor, key)) for key in factor.array_keys]
        if (table := (*arrays, repr(recipe), kind)) not in worked:
            worked[table] = restated(factor, kind)
        like, shared = worked[table], None if factor.shared in parted else factor.shared
        if (like.name, like.shared) != (factor.name, shared):
            like = replace(
                like, name=factor.name, scope=factor.scope, child=factor.child, shared=shared
            )
        factors[factor.name] = like
        lost += _cells_lost(model, factor, states, sources)
        lost += [] if like.recipe else template_lost(factor) + parity_lost(touch)
        lost += [] if shared else sharing_lost(factor)
    evidence = dict(model.evidence)
    for name in [name for name in model.evidence if name in states]:
        before, seen = model.variable(name).states, model.evidence[name]
        if (now := _observed(seen, before, states[name], sources)) is None:
            del evidence[name]
            lost.append(Loss("the evidence on", name))
        else:
            evidence[name] = now
        if isinstance(seen, Likelihood) and len(sources) < len(before):
            lost.append(Loss("a likelihood weight of", name))
    changed = {"variables": variables.values(), "factors": factors.values(), "evidence": evidence}
    return note_losses(with_model(document, **changed), lost)


def tied_to(model: Model, name: str) -> set[str]:
    """The variable, and all that stand in for it along an axis of a shared table."""
    along, axes_of = defaultdict(list), defaultdict(list)
    for factor in model.factors:
        if factor.shared:
            for axis, variable in enumerate(factor.scope):
                place = (factor.shared, axis, model.sizes[variable])
                along[place].append(variable)
                axes_of[variable].append(place)
    # Each axis is followed only once, however many variables lie along it.
    return set(search([name], lambda one: (v for at in axes_of[one] for v in along.pop(at, ()))))


def _parted(model: Model, states: Mapping[str, Sequence[str]]) -> set[str]:
    """The shared tables whose factors would no longer all have the same numbers."""
    changes = defaultdict(set)
    for factor in model.factors:
        if factor.shared:
            axes = tuple(name in states for name in factor.scope)
            changes[factor.shared].add((axes, *map(model.sizes.get, factor.scope)))
    return {name for name, ways in changes.items() if len(ways) > 1}


def _check_restated(
    variables: Variables, check: ParityFactor, states: Mapping[str, Sequence[str]], sources: Sources
) -> ParityFactor:
    """Each variable whose states change places turns even into odd."""
    swaps = sum(name in states for name in check.scope) if sources[0] else 0
    moved = replace(check, parity=np.roll(check.parity, swaps))
    return check_on(variables, check.name, check.scope, *weights_of(variables, moved))


def _restated(
    model: Model, factor: Factor, states: Mapping[str, Sequence[str]], sources: Sources
) -> Array:
    values, positions = factor.values, [-1 if source is None else source for source in sources]
    for axis, name in enumerate(factor.scope):
        if name in states:
            require_editable_size(factor.name, values.size // values.shape[axis] * len(sources))
            fresh = np.full_like(values.take([0], axis), _fresh_value(model, factor, name))
            values = np.concatenate([values, fresh], axis).take(positions, axis)
    return values


def _fresh_value(model: Model, factor: AnyFactor, variable: str) -> float:
    """What a new state's cells hold: what keeps a distribution summing to 1, or else 1.

    A list of rows gains none that it has no need of.
    """
    head = head_of(factor)
    if variable in head or (isinstance(factor, SparseFactor) and not head):
        return 0.0
    return 1 / math.prod(model.sizes[name] for name in head)


def _cells_at(factor: Factor | SparseFactor, axis: int, state: int) -> Array:
    if isinstance(factor, SparseFactor):
        return np.asarray(factor.weights[factor.rows[:, axis] == state])
    return np.asarray(factor.values.take(state, axis))


def _cells_lost(
    model: Model,
    factor: Factor | SparseFactor,
    states: Mapping[str, Sequence[str]],
    sources: Sources,
) -> Iterator[Loss]:
    """The cells of a removed state, unless they are still as a new state's would be."""
    for axis, name in enumerate(factor.scope):
        if name in states and len(sources) < model.sizes[name] and not is_blank(factor):
            for position in set(range(model.sizes[name])).difference(sources):
                if (_cells_at(factor, axis, position) != _fresh_value(model, factor, name)).any():
                    state = model.variable(name).states[position]
                    yield Loss(f"the numbers for {name} = {state} in", factor.name)


def _observed(
    seen: Observation, before: Sequence[str], after: Sequence[str], sources: Sources
) -> Observation | None:
    names = {before[s]: state for state, s in zip(after, sources, strict=True) if s is not None}
    match seen:
        case str(state) if state in names:
            return names[state]
        case RuledOut(excluded) if names.keys() & excluded:
            return RuledOut(tuple(names[state] for state in excluded if state in names))
        case Likelihood(weights):
            return Likelihood(tuple(1.0 if s is None else weights[s] for s in sources))
    return None
