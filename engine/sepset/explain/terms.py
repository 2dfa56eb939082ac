"""The cells of a cluster's product, a few at a time, so that it is never multiplied out.

Cells are counted with the kept variables slowest, so the terms of one result cell are a run.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sepset.explain.derivation import Operand, Rule, as_table
from sepset.model import Array, Model, Potential, Table
from sepset.text.wording import equations


def states_at(model: Model, scope: Sequence[str], cell: int) -> tuple[str, ...]:
    """The states of a cell, with the last variable running fastest."""
    states = []
    for name in reversed(scope):
        cell, position = divmod(cell, model.sizes[name])
        states.append(model.variable(name).states[position])
    return tuple(reversed(states))


def assignment_at(model: Model, scope: Sequence[str], cell: int) -> str:
    """Such as "A = 0, B = 1"."""
    return equations(dict(zip(scope, states_at(model, scope, cell), strict=True)))


class Working(NamedTuple):
    """A table for each of a rule's operands, and `reduced`: their product, summed or maximised."""

    tables: list[Table]
    reduced: Table


def working(rule: Rule, message: Potential, *, normalise: bool) -> Working:
    """The sums are read back from the recorded message, so that they cost nothing."""
    tables = scaled_tables(rule, normalise=normalise)
    reduced = undamped(as_table(message), as_table(rule.previous.potential), rule.damping)
    pairs = zip(tables, rule.operands, strict=True)
    change = math.fsum(
        [
            (t.log_scale - read.potential.log_scale) * (-1 if read.divides else 1)
            for t, read in pairs
        ]
    )
    return Working(tables, Table(reduced.scope, reduced.logs, reduced.log_scale + change))


def scaled_tables(rule: Rule, *, normalise: bool) -> list[Table]:
    """The operands. A derived table's logs sum to 1, so to normalise it is to drop its scale."""
    tables = [as_table(operand.potential) for operand in rule.operands]
    return [
        table.scaled(0.0) if normalise and not operand.is_given else table
        for table, operand in zip(tables, rule.operands, strict=True)
    ]


def terms(rule: Rule, tables: Sequence[Table], cells: range) -> Array:
    """(tables, cells): each table's log at these cells of the product."""
    rest, positions = np.array(cells, dtype=np.int64), {}
    for name in reversed(rule.scope):
        rest, positions[name] = np.divmod(rest, rule.model.sizes[name])
    logs = np.empty((len(tables), len(cells)))
    for row, table in enumerate(tables):
        logs[row] = table.logs_at(positions) + table.log_scale
    return logs


@np.errstate(invalid="ignore")
def products(operands: Sequence[Operand], logs: Array) -> Array:
    """The log of each column's product, where `logs` has a row for each operand. 0 / 0 = 0."""
    signs = np.array([-1.0 if operand.divides else 1.0 for operand in operands])
    return np.asarray(np.where(logs > -math.inf, logs * signs[:, None], -math.inf).sum(0))


def shares(message: Potential) -> Array:
    """The logs of a message's probabilities, flat."""
    return as_table(message).normalised().logs.ravel()


def undamped(sent: Table, old: Table, damping: float) -> Table:
    """What `damped` was given, at the scale of `sent`. A zero, once sent, is always a zero."""
    if not damping or sent.is_zero:
        return sent
    new = as_table(sent / old**damping) ** (1 / (1 - damping))
    return Table(sent.scope, new.normalised().logs, sent.log_total)
