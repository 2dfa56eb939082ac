"""Max-sum's second half: the states that gave each maximum, followed back from the root."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from sepset.errors import ModelError
from sepset.explain.beliefs import belief_rule
from sepset.explain.derivation import Rule, as_table, given, log_product, rule_of, worked_out
from sepset.explain.elimination import VariableElimination
from sepset.explain.terms import cells_of, states_at
from sepset.model import Gaussian, Model, ParityTable, SparseTable
from sepset.model.model import known_values
from sepset.model.quadratic import eliminate, peak_of
from sepset.model.search import spanning_trees
from sepset.passing.solver import solve
from sepset.text.wording import impropriety
from sepset.trace import Trace

_TIE = 1e-11
"""Logs that are equal by hand may differ by this much after rounding."""


class Best(NamedTuple):
    """Where a product is largest, and its log there. `ties` counts others that are as good.

    If there is just one, it is the `rival`.
    """

    values: Mapping[str, str | float]
    log: float
    ties: int = 0
    rival: Mapping[str, str | float] | None = None


def best_given(rule: Rule, known: Mapping[str, str | float]) -> Best:
    """The arg max of a rule's product over its other variables. Of equals, it is the first."""
    model, free = rule.model, tuple([name for name in rule.variables if name not in known])
    operands = [o._replace(potential=given(model, o.potential, known)) for o in rule.operands]
    product = worked_out(rule._replace(variables=free, kept=free, operands=tuple(operands))).result
    if isinstance(product, Gaussian) and free:
        if not product.is_proper:
            raise ModelError(f"There is {impropriety(free, product.is_indefinite)}.")
        squares, rest = eliminate(product.quadratic, len(free))
        peak = (peak_of(squares)[:, 0] + 0.0).tolist()
        return Best(dict(zip(free, peak, strict=True)), Gaussian.of(rest).log_scale)
    table, ties = as_table(product), 0
    if isinstance(table, ParityTable) or not (table.is_dense or table.row_count):
        equals = [table.peak()]
    else:
        logs = table.row_logs if isinstance(table, SparseTable) else table.logs.ravel()
        is_best = logs >= logs.max() - _TIE
        if isinstance(table, SparseTable):
            cells = cells_of(model, table.where(is_best))
            equals = [*map(cells.places, range(min(cells.size, 2)))]
        else:
            equals = [*map(cells_of(model, table).places, is_best.nonzero()[0][:2].tolist())]
        ties = int(is_best.sum()) - 1
    states = [{name: model.variable(name).states[at[name]] for name in free} for at in equals]
    log = float(table.logs_at(equals[0])) + table.log_scale
    return Best(states[0], log, ties, states[1] if ties == 1 else None)


def backpointer(rule: Rule, cell: int | Sequence[str]) -> Best:
    """The states of the removed variables that gave a discrete result's cell, or kept states."""
    states = states_at(rule.model, rule.kept, cell) if isinstance(cell, int) else cell
    return best_given(rule, dict(zip(rule.kept, states, strict=True)))


class Choice(NamedTuple):
    """A step of the traceback: the `best` states of a cluster's other variables, given the `known`.

    The `rule` is that of the message `number` towards the root, or at a root that of its belief.
    """

    rule: Rule
    number: int | None
    known: Mapping[str, str | float]
    best: Best


def roots_of(trace: Trace) -> list[dict[int, int]] | None:
    """Each tree, searched from its root. None until, at the cursor, all has reached the roots.

    Unless the options name one, a tree's root is the first cluster to have heard from all of it.
    """
    graph = trace.graph
    since = [trace.final_since(cluster) for cluster in range(len(graph.clusters))]
    neighbours: list[list[int]] = [[] for _ in since]
    for between, sepset in graph.edges:
        if sepset:
            one, other = map(graph.index.__getitem__, between)
            neighbours[one].append(other)
            neighbours[other].append(one)
    final = [cluster for cluster, number in enumerate(since) if number <= trace.cursor]
    final.sort(key=lambda c: (graph.clusters[c].name != trace.options.root, since[c]))
    trees = list(spanning_trees(final, neighbours.__getitem__))
    return trees if sum(map(len, trees)) == len(since) else None


def traceback(trace: Trace) -> Iterator[Choice]:
    """Outwards from each root, through the clusters that have a variable left to choose.

    It is empty unless the run is max-product, has its `roots_of`, and allows some assignment.
    Of equally good states it takes those that `solve` does, so that every view has one answer.

    >>> from sepset import Factor, Model, Options, Variable, bethe
    >>> model = Model([Variable("A"), Variable("B")], [Factor("f", "AB", [1, 2, 4, 3])])
    >>> trace = Trace(model, bethe(model), Options(reduction="max", root="A"))
    >>> _ = trace.seek(2)
    >>> [(choice.known, choice.best.values) for choice in traceback(trace)]
    [({}, {'A': '1'}), ({'A': '1'}, {'B': '0'})]
    """
    trees = (trace.options.reduction == "max" and roots_of(trace)) or []
    names, count = [cluster.name for cluster in trace.graph.clusters], trace.cursor
    peaks = [belief_rule(trace, names[next(iter(tree))], count) for tree in trees]
    if not all(map(_has_peak, peaks)):
        return
    # The cursor may move while this waits to be resumed.
    links = [(c, parent) for tree in trees for c, parent in tree.items() if c != parent]
    numbers = {cluster: trace.latest(cluster, parent) for cluster, parent in links}
    chosen: dict[str, str | float] = {}
    solved = cache(lambda: solve(trace.model, trace.graph, **vars(trace.options)).map or {})
    for tree, at_root in zip(trees, peaks, strict=True):
        for number in map(numbers.get, tree):
            rule = rule_of(trace, number) if number else at_root
            known = {name: chosen[name] for name in rule.variables if name in chosen}
            if len(known) < len(rule.variables):
                best = best_given(rule, known)
                if best.ties or any(isinstance(o.potential, ParityTable) for o in rule.operands):
                    best = _preferring(solved(), best, rule, known)
                chosen.update(best.values)
                yield Choice(rule, number, known, best)


def _preferring(
    wanted: Mapping[str, str | float], best: Best, rule: Rule, known: Mapping[str, str | float]
) -> Best:
    values = {name: wanted.get(name, state) for name, state in best.values.items()}
    log = log_product(rule.model, rule.operands, {**known, **values})
    is_as_good = math.isclose(log, best.log, rel_tol=_TIE, abs_tol=2 * _TIE)
    if values == best.values or not is_as_good:
        return best
    return best._replace(values=values, rival=best.rival and best.values)


def log_value(model: Model, chosen: Mapping[str, str | float]) -> float:
    """Of the product of the factors and evidence, at an assignment of all that is unobserved."""
    values = known_values(model) | dict(chosen)
    return log_product(model, VariableElimination.of(model, reduce_first=False).tables, values)


def _has_peak(rule: Rule) -> bool:
    belief = worked_out(rule).result
    if isinstance(belief, Gaussian) and belief.scope:
        return belief.is_proper
    return math.isfinite(as_table(belief).log_total)
