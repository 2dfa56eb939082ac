"""Giving variables other states. Every number stays with its own."""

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
    RuledOut,
)
from sepset.model.search import search
from sepset_editor.core.trail import Loss, note_losses
from sepset_editor.edits.basics import with_model
from sepset_editor.edits.rescoping import is_blank, require_editable_size, sharing_lost
from sepset_editor.edits.templates import (
    filled,
    settings_of,
    template_lost,
    template_of,
    with_template_checked,
)
from sepset_editor.edits.terms import head_of

Sources = Sequence[int | None]
"""For each new state, the position of the old state that it continues, or None."""


def restate(document: Document, states: Mapping[str, Sequence[str]], sources: Sources) -> Document:
    model, was = document.model, document.model.variables_by_name
    variables = {
        name: replace(variable, states=tuple(states[name])) if name in states else variable
        for name, variable in was.items()
    }
    touched = [f.table for f in model.factors if not states.keys().isdisjoint(f.scope)]
    only_renamed = list(sources) == list(range(model.sizes[min(states)]))
    parted = set() if only_renamed else _parted(model, states)
    factors: dict[str, AnyFactor] = dict(model.factors_by_name)
    lost: list[Loss] = []

    def moved(factor: Factor) -> Factor:
        values = factor.values if only_renamed else _restated(factor, states, sources)
        return replace(factor, values=values)

    def template_follows(factor: Factor) -> bool:
        """Whether the template's numbers move with the states, judged by its default ones."""
        if not (template := template_of(was, factor)):
            return False
        defaults = [parameter.default for parameter in settings_of(was, factor, template)]
        sample = filled(was, factor, template, defaults).table
        return not with_template_checked(variables, sample, moved(sample))[1]

    # A grid repeats a few tables and templates thousands of times, and each is worked out once.
    follows: dict[object, bool] = {}
    worked: dict[object, Factor] = {}
    for factor in touched:
        head, recipe = head_of(factor), factor.recipe
        roles = [(was[n].states, variables[n].states, n in states, n in head) for n in factor.scope]
        kind = (recipe and recipe.template, *roles)
        if kind not in follows:
            follows[kind] = template_follows(factor)
        if (table := (id(factor.values), repr(recipe), kind)) not in worked:
            worked[table] = moved(factor)
            if not follows[kind]:
                worked[table], _ = with_template_checked(variables, factor, worked[table])
        like, shared = worked[table], None if factor.shared in parted else factor.shared
        if (like.name, like.shared) != (factor.name, shared):
            like = replace(factor, values=like.values, recipe=like.recipe, shared=shared)
        factors[factor.name] = like
        lost += _cells_lost(model, factor, states, sources)
        lost += [] if like.recipe else template_lost(factor)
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
            changes[factor.shared].add((axes, factor.table.values.shape))
    return {name for name, ways in changes.items() if len(ways) > 1}


def _restated(factor: Factor, states: Mapping[str, Sequence[str]], sources: Sources) -> Array:
    values, positions = factor.values, [-1 if source is None else source for source in sources]
    for axis, name in enumerate(factor.scope):
        if name in states:
            require_editable_size(factor.name, values.size // values.shape[axis] * len(sources))
            fresh = np.full_like(values.take([0], axis), _fresh_value(factor, name))
            values = np.concatenate([values, fresh], axis).take(positions, axis)
    return values


def _fresh_value(factor: Factor, variable: str) -> float:
    """What a new state's cells hold: 1, or what keeps a distribution summing to 1."""
    head = head_of(factor)
    if variable in head:
        return 0.0
    return 1 / float(np.prod([factor.values.shape[factor.scope.index(name)] for name in head]))


def _cells_lost(
    model: Model, factor: Factor, states: Mapping[str, Sequence[str]], sources: Sources
) -> Iterator[Loss]:
    """The cells of a removed state, unless they are still as a new state's would be."""
    for axis, name in enumerate(factor.scope):
        if name in states and len(sources) < model.sizes[name] and not is_blank(factor):
            for position in set(range(model.sizes[name])).difference(sources):
                if (factor.values.take(position, axis) != _fresh_value(factor, name)).any():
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
