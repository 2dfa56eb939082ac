"""Edits of variables, their states and their evidence."""

from dataclasses import replace

from sepset import ModelError
from sepset.model import Document, Observation, Point, Variable
from sepset_editor.core.items import Item
from sepset_editor.core.trail import note_renames
from sepset_editor.edits.basics import available, place, renamed, with_model, without
from sepset_editor.edits.renaming import rename_variables
from sepset_editor.edits.restating import restate, tied_to


def add_variable(document: Document, variable: Variable, at: Point | None = None) -> Document:
    document = with_model(document, variables=(*document.model.variables, variable))
    return place(document, None, {Item("variable", variable.name): at}) if at else document


def rename_variable(document: Document, old: str, new: str) -> Document:
    if new.strip() == old:
        return document
    return rename_variables(document, {old: available(new, document.model.sizes, "variable")})


def set_label(document: Document, name: str, label: str) -> Document:
    old = document.model.variable(name)
    if (new := replace(old, label=label.strip())) == old:
        return document
    return with_model(
        document, variables=[new if v is old else v for v in document.model.variables]
    )


def observe(document: Document, name: str, observation: Observation | None) -> Document:
    evidence = document.model.evidence
    if observation == evidence.get(name):
        return document
    if observation is None:
        return replace(document, model=document.model.with_only(without(evidence, [name])))
    return replace(document, model=document.model.observe({name: observation}))


def add_state(document: Document, name: str) -> Document:
    states = document.model.variable(name).states
    new = next(str(n) for n in range(len(states), 2 * len(states) + 1) if str(n) not in states)
    return restate(document, {name: (*states, new)}, [*range(len(states)), None])


def remove_state(document: Document, name: str, state: str) -> Document:
    variable = document.model.variable(name)
    if len(variable.states) == 1:
        raise ModelError(f"“{name}” needs at least one state.")
    order = [i for i in range(len(variable.states)) if i != variable.index(state)]
    return restate(document, {name: [variable.states[i] for i in order]}, order)


def move_state(document: Document, name: str, state: str, position: int) -> Document:
    """Variables that take the same place in a shared table move theirs too, so it stays shared."""
    model = document.model
    order = list(range(model.sizes[name]))
    order.insert(position, order.pop(model.variable(name).index(state)))
    states = {n: [model.variable(n).states[i] for i in order] for n in tied_to(model, name)}
    return restate(document, states, order)


def rename_state(document: Document, name: str, old: str, new: str) -> Document:
    states = document.model.variable(name).states
    if new.strip() == old:
        return document
    new = available(new, states, "state")
    document = restate(document, {name: renamed(states, {old: new})}, range(len(states)))
    return note_renames(document, "state", {old: new}, name)
