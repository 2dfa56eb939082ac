"""Why something is impossible: the zeros in factors and evidence that force a zero in a belief.

A cell of a message is zero when every term of its sum is, and a term is zero when one of its
operands is. So choose operands that cover those terms, and ask the same of each chosen message.
"""

import heapq
import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sepset.builders import junction_tree
from sepset.errors import SepsetError
from sepset.explain.derivation import (
    Operand,
    as_table,
    compact_cover,
    dense_if_small,
    own_operands,
    rule_of,
)
from sepset.explain.figures import write_exp
from sepset.explain.terms import assignment_at
from sepset.model import ClusterGraph, Model, SparseTable, Table
from sepset.passing.options import Options
from sepset.text.wording import counted, listed
from sepset.trace import Trace

CellSet: TypeAlias = NDArray[np.bool_]

_MOST_CELLS = 2_000_000
"""In a larger product, every zero of every operand is blamed: enough, but more than is needed."""
_MOST_NAMED = 8


class Zeros(NamedTuple):
    """Some of the zero cells of an operand, which the cluster named `at` multiplied in.

    With no `cells` it is all of them, in a sparse table or a check too large to write out.
    """

    operand: Operand
    at: str
    cells: CellSet | None

    def describe(self, model: Model) -> str:
        """Such as "(A = 0, B = 1) and (A = 1, B = 0)", or a count if that would be long."""
        if self.cells is None:
            table = as_table(self.operand.potential)
            if table.is_zero:
                return "everything"
            if isinstance(table, SparseTable):
                return f"everything but its {counted(table.row_count, 'row')}"
            return "every assignment of the wrong parity"
        scope, count = self.operand.potential.scope, int(self.cells.sum())
        if count == self.cells.size:
            return "everything"
        if count * len(scope) > _MOST_NAMED:
            return f"{count:,} of the {self.cells.size:,} assignments to {listed(scope)}"
        named = [assignment_at(model, scope, cell) for cell in np.flatnonzero(self.cells).tolist()]
        return listed([f"({text})" if len(scope) > 1 else text for text in named])


@dataclass(frozen=True, eq=False)
class Causes:
    """The zeros of factors and evidence, and of the messages that passed them on, in order.

    They meet in the cluster named `at`, or in none if the run never noticed them.
    """

    at: str | None
    origins: list[Zeros]
    messages: list[Zeros]


Search: TypeAlias = Generator[None, None, Causes]


def causes_of_zero(trace: Trace, variable: str, state: str) -> Search:
    """Why the belief at the cursor gives this state no probability."""
    position = trace.model.variable(variable).index(state)
    share = float(as_table(trace.belief(variable)).normalised().logs[position])
    if share > -math.inf:
        raise SepsetError(
            f"Nothing has ruled out {variable} = {state}. Its belief is {write_exp(share, 3)}."
        )
    home = trace.graph.holders[variable][0]
    cells = np.arange(trace.model.sizes[variable]) == position
    return _search(trace, home, _held(trace, home), (variable,), cells)


def causes_of_contradiction(trace: Trace) -> Search:
    """Why the run ended in a contradiction. This moves the cursor there."""
    verdict = trace.verdict
    if verdict is None or verdict.cluster is None:
        raise SepsetError("The run has not met a contradiction.")
    trace.seek(verdict.message or trace.length)
    if verdict.message is None:
        operands = _held(trace, verdict.cluster)
    else:
        operands = rule_of(trace, verdict.message).operands
    return _search(trace, verdict.cluster, operands, (), np.array(True))


def causes_on_a_tree(model: Model, graph: ClusterGraph, memory: int) -> Search:
    """Why the model contradicts itself, where no run's messages have shown it.

    A junction tree's messages must. The zeros that they lead to are placed on `graph`.
    """
    on_tree = Trace(model, junction_tree(model), Options(memory=memory))
    while on_tree.extend():
        yield
    causes = yield from causes_of_contradiction(on_tree)
    held = zip(graph.clusters, own_operands(model, graph), strict=True)
    homes = {operand[:2]: cluster.name for cluster, operands in held for operand in operands}
    return Causes(None, [z._replace(at=homes[z.operand[:2]]) for z in causes.origins], [])


def _held(trace: Trace, cluster: int) -> Sequence[Operand]:
    """All that a cluster's belief is the product of, at the cursor."""
    name = trace.graph.clusters[cluster].name
    operands = list(own_operands(trace.model, trace.graph)[cluster])
    for (one, other), _ in trace.graph.edges:
        sender = one if other == name else other if one == name else None
        if sender is not None and (number := trace.latest(sender, name)):
            operands.append(Operand("message", sender, trace.message(number), number))
    return operands


def _search(
    trace: Trace, cluster: int, operands: Sequence[Operand], scope: Sequence[str], cells: CellSet
) -> Search:
    """Later messages are explained first, so that each is visited once."""
    found: dict[int | tuple[str, str], Zeros] = {}
    queue: list[int] = []

    def blame(operand: Operand, at: str, cells: CellSet | None) -> None:
        key = operand.number or (operand.kind, operand.name)
        if key in found:
            known = found[key].cells
            cells = None if cells is None or known is None else cells | known
        elif operand.number:
            heapq.heappush(queue, -operand.number)
        found[key] = Zeros(operand, at, cells)

    start = trace.graph.clusters[cluster].name
    for operand, needed in _cover(trace.model, operands, scope, cells):
        blame(operand, start, needed)
    while queue:
        number = -heapq.heappop(queue)
        rule, zeros = rule_of(trace, number), found[number]
        if _has_zeros(as_table(rule.previous.potential), zeros):
            # It only repeats an earlier message, which has the shorter story.
            blame(rule.previous, rule.target, found.pop(number).cells)
        else:
            for operand, needed in _cover(trace.model, rule.operands, rule.kept, zeros.cells):
                blame(operand, rule.source, needed)
        yield
    causes = sorted(found.values(), key=lambda z: (z.operand.number or 0, *z.operand[:2]))
    origins = [zeros for zeros in causes if not zeros.operand.number]
    return Causes(start, origins, causes[len(origins) :])


def _has_zeros(earlier: Table, zeros: Zeros) -> bool:
    if zeros.cells is not None:
        return bool((earlier.logs[zeros.cells] == -math.inf).all())
    later = as_table(zeros.operand.potential)
    return (
        isinstance(earlier, SparseTable) and earlier.times([later]).row_count == earlier.row_count
    )


def _cover(
    model: Model, operands: Sequence[Operand], kept: Sequence[str], cells: CellSet | None
) -> list[tuple[Operand, CellSet | None]]:
    """Operands whose zeros cover all terms of these cells, with none to spare.

    The cluster's own are preferred to messages, and early messages to late ones.
    """
    suspects = [o for o in operands if _has_a_zero(as_table(o.potential))]
    suspects.sort(key=lambda operand: operand.number or 0)
    tables = [dense_if_small(as_table(operand.potential)) for operand in suspects]
    scope = list(dict.fromkeys([*kept, *(name for table in tables for name in table.scope)]))
    shape = [model.sizes[name] for name in scope]
    cover = compact_cover(scope, tables)
    if cells is not None and isinstance(cover, SparseTable):
        return _cover_of_rows(cover, suspects, tables, kept, cells)
    if cells is None or cover or math.prod(shape) > _MOST_CELLS:
        return [(o, _all_zeros(table)) for o, table in zip(suspects, tables, strict=True)]
    left = np.broadcast_to(cells.reshape(cells.shape + (1,) * (len(scope) - len(kept))), shape)
    zeros = [table.spread_over(scope) == -math.inf for table in tables]
    return [(suspects[n], _onto(tables[n], scope, terms)) for n, terms in _needed(left, zeros)]


def _cover_of_rows(
    cover: SparseTable,
    suspects: Sequence[Operand],
    tables: Sequence[Table],
    kept: Sequence[str],
    cells: CellSet,
) -> list[tuple[Operand, CellSet | None]]:
    """The sparse table accounts for every term but its rows, and the others have to cover those."""
    asked = cells[tuple(map(cover.column, kept))]
    live = cover.where(np.broadcast_to(asked, cover.row_count))
    states = dict(zip(live.scope, live.rows.T, strict=True))
    zeros = [np.asarray(table.logs_at(states) == -math.inf) for table in tables]
    blamed = [(o, _all_zeros(t)) for o, t in zip(suspects, tables, strict=True) if t is cover]
    for position, terms in _needed(np.ones(live.row_count, bool), zeros):
        if (used := _all_zeros(table := tables[position])) is not None and table.scope:
            used[...] = False
            used[tuple([states[name][terms] for name in table.scope])] = True
        blamed.append((suspects[position], used))
    return blamed


def _has_a_zero(table: Table) -> bool:
    return table.row_count < math.prod(table.shape)


def _all_zeros(table: Table) -> CellSet | None:
    return np.asarray(table.logs == -math.inf) if table.is_dense else None


def _needed(left: CellSet, zeros: Sequence[CellSet]) -> list[tuple[int, CellSet]]:
    """The positions of those zeros that the terms `left` need, and the terms that each takes."""
    covers = sum(zeros, np.zeros(left.shape, dtype=np.int32))
    needed = []
    for position in reversed(range(len(zeros))):
        if (left & (covers == zeros[position])).any():
            needed.append(position)
        else:
            covers -= zeros[position]
    chosen = []
    for position in reversed(needed):
        chosen.append((position, left & zeros[position]))
        left = left & ~zeros[position]
    return chosen


def _onto(table: Table, scope: Sequence[str], terms: CellSet) -> CellSet:
    """The cells of a table that some of these terms use."""
    others = tuple([axis for axis, name in enumerate(scope) if name not in table.scope])
    held = [name for name in scope if name in table.scope]
    return np.asarray(terms.any(others)).transpose([held.index(name) for name in table.scope])
