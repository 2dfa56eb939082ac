"""Edits of variables, their states and their evidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sepset.document import Document, Point
from sepset.errors import ModelError
from sepset.factor import AnyFactor, Factor
from sepset.graph import ClusterGraph
from sepset.variable import Likelihood, Observation, RuledOut, Variable
from sepset_editor.edits.basics import (
    available,
    place,
    rekeyed,
    swapped,
    with_model,
    with_positions,
    without,
)
from sepset_editor.edits.factors import rename_factor, require_editable_size
from sepset_editor.edits.references import follow_renaming
from sepset_editor.items import Item


def add_variable(document: Document, variable: Variable, at: Point | None = None) -> Document:
    document = with_model(document, variables=(*document.model.variables, variable))
    return place(document, None, {Item("variable", variable.name): at}) if at else document


def rename_variable(document: Document, old: str, new: str) -> Document:
    model = document.model
    if new.strip() == old:
        return document
    new = available(new, model.variables_by_name, "variable")

    def in_factor(factor: AnyFactor) -> AnyFactor:
        if old not in factor.scope:
            return factor
        if isinstance(factor, Factor) and factor.child == old:
            return replace(factor, scope=swapped(factor.scope, old, new), child=new)
        return replace(factor, scope=swapped(factor.scope, old, new))

    def in_graph(graph: ClusterGraph) -> ClusterGraph:
        return ClusterGraph(
            graph.name,
            (c._replace(scope=swapped(c.scope, old, new)) for c in graph.clusters),
            (e._replace(sepset=swapped(e.sepset, old, new)) for e in graph.edges),
        )

    document = with_model(
        document,
        variables=[replace(v, name=new) if v.name == old else v for v in model.variables],
        factors=map(in_factor, model.factors),
        evidence=rekeyed(model.evidence, old, new),
        graphs=map(in_graph, model.graphs),
    )
    if f"p({old})" in model.factors_by_name and f"p({new})" not in model.factors_by_name:
        document = rename_factor(document, f"p({old})", f"p({new})")
    document = follow_renaming(document, "variable", old, new)
    return with_positions(document, variables=rekeyed(document.positions.variables, old, new))


def observe(document: Document, name: str, observation: Observation | None) -> Document:
    evidence = document.model.evidence
    if observation == evidence.get(name):
        return document
    if observation is None:
        return with_model(document, evidence=without(evidence, [name]))
    return with_model(document, evidence={**evidence, name: observation})


def add_state(document: Document, name: str) -> Document:
    states = document.model.variable(name).states
    new = next(str(n) for n in range(len(states), 2 * len(states) + 1) if str(n) not in states)
    return _restate(document, name, (*states, new), [*range(len(states)), None])


def remove_state(document: Document, name: str, state: str) -> Document:
    variable = document.model.variable(name)
    if len(variable.states) == 1:
        raise ModelError(f"“{name}” needs at least one state.")
    order = [i for i in range(len(variable.states)) if i != variable.index(state)]
    return _restate(document, name, [variable.states[i] for i in order], order)


def move_state(document: Document, name: str, state: str, position: int) -> Document:
    variable = document.model.variable(name)
    order = list(range(len(variable.states)))
    order.insert(position, order.pop(variable.index(state)))
    return _restate(document, name, [variable.states[i] for i in order], order)


def rename_state(document: Document, name: str, old: str, new: str) -> Document:
    states = document.model.variable(name).states
    if new.strip() == old:
        return document
    renamed = swapped(states, old, available(new, states, "state"))
    return _restate(document, name, renamed, list(range(len(states))))


def _restate(
    document: Document, name: str, states: Sequence[str], sources: Sequence[int | None]
) -> Document:
    """Give a variable new states. State i continues the old state `sources[i]`, or is new."""
    model, before = document.model, document.model.variable(name)
    only_renamed = list(sources) == list(range(len(before.states)))

    def in_factor(factor: AnyFactor) -> AnyFactor:
        if only_renamed or name not in factor.scope or not isinstance(factor, Factor):
            return factor
        require_editable_size(factor.name, factor.values.size // len(before.states) * len(states))
        axis = factor.scope.index(name)
        fresh = np.full_like(factor.values.take([0], axis), _fresh_value(factor, name))
        positions = [-1 if source is None else source for source in sources]
        values = np.concatenate([factor.values, fresh], axis).take(positions, axis)
        return replace(factor, values=values, recipe=None, shared=None)

    new_names = {before.states[s]: states[i] for i, s in enumerate(sources) if s is not None}
    evidence = without(model.evidence, [name])
    match model.evidence.get(name):
        case str(state) if state in new_names:
            evidence[name] = new_names[state]
        case RuledOut(excluded) if new_names.keys() & excluded:
            evidence[name] = RuledOut(tuple(new_names[s] for s in excluded if s in new_names))
        case Likelihood(weights):
            evidence[name] = Likelihood(tuple(1.0 if s is None else weights[s] for s in sources))
    return with_model(
        document,
        variables=[replace(v, states=tuple(states)) if v is before else v for v in model.variables],
        factors=map(in_factor, model.factors),
        evidence=evidence,
    )


def _fresh_value(factor: Factor, variable: str) -> float:
    """What a new state's cells hold: 1, or what keeps a conditional table's rows summing to 1."""
    if factor.child is None:
        return 1.0
    if factor.child == variable:
        return 0.0
    return 1 / int(factor.values.shape[factor.scope.index(factor.child)])
