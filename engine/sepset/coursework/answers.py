"""The numbers that a task asks for, and reading them as a person types them."""

import math
from collections.abc import Sequence

from sepset.coursework.exercise import Task
from sepset.errors import FormatError, LimitError, ModelError, SepsetError
from sepset.explain.derivation import free_scope
from sepset.explain.figures import BY_HAND, Figures, Rounding, figures_of
from sepset.explain.terms import assignment_at
from sepset.model import ClusterGraph, Model

MOST_TYPED = 64


def scope_asked(model: Model, graph: ClusterGraph, task: Task) -> tuple[str, ...]:
    """The variables of a task's answer."""
    if task.ask == "marginal":
        return free_scope(model, task.names)
    edge = graph.edge(*task.names) if len(task.names) == 2 else None
    return free_scope(model, edge.sepset if edge else graph.cluster(task.names[0]).scope)


def require_askable(model: Model, graph: ClusterGraph, task: Task) -> None:
    """New evidence or states can spoil a task that was sound when it was set."""
    try:
        if task.is_numeric and len(labels_asked(model, scope_asked(model, graph, task))) < 2:
            raise ModelError("It is a constant, so there is nothing to work out.")
    except SepsetError as error:
        raise ModelError(f"{task.title} can't be asked for. {error}") from None


def labels_asked(model: Model, scope: Sequence[str]) -> list[str]:
    """What each number of an answer stands for."""
    is_table = model.continuous.isdisjoint(scope)
    count = math.prod([model.sizes[name] for name in scope])
    count = count if is_table else len(scope) * (len(scope) + 1)
    if count > MOST_TYPED:
        raise LimitError(f"It has {count:,} numbers, and an answer can have {MOST_TYPED}.")
    if is_table:
        return [assignment_at(model, scope, cell) or "its one cell" for cell in range(count)]
    return [*(f"K({a}, {b})" for a in scope for b in scope), *(f"h({name})" for name in scope)]


def typed_figures(
    model: Model, scope: Sequence[str], texts: Sequence[str], *, are_logs: bool = False
) -> Figures:
    """Numbers that a person worked out, from inputs that the screen had rounded."""
    rounding, numbers = Rounding(texts, BY_HAND), []
    read = rounding.logged if are_logs else rounding.log
    read = read if model.continuous.isdisjoint(scope) else rounding.real
    for cell, label in enumerate(labels_asked(model, scope)):
        try:
            numbers.append(read(texts[cell].strip() if cell < len(texts) else ""))
        except FormatError as error:
            raise FormatError(f"At {label}: {error}") from None
    return figures_of(numbers)
