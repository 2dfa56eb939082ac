"""How a belief comes about: it is the product of all that a cluster or an edge holds."""

from collections.abc import Iterable, Sequence

from sepset.explain.derivation import (
    Derivation,
    Operand,
    Rule,
    free_scope,
    operands_of,
    worked_out,
)
from sepset.model import Model
from sepset.model.search import Partition
from sepset.passing.options import Reduction
from sepset.trace import Trace


def belief_rule(
    trace: Trace, cluster: str, count: int, variables: Sequence[str] | None = None
) -> Rule:
    """βᵢ = ψᵢ · ∏ δ(k→i) after that many messages, reduced onto some variables if they are given.

    On the factor graph, a variable or a factor is the cluster of its name.
    """
    scope = free_scope(trace.model, trace.graph.cluster(cluster).scope)
    kept = None if variables is None else free_scope(trace.model, variables)
    operands = operands_of(trace, trace.holdings(cluster, count))
    return product_rule(trace.model, trace.options.reduction, scope, operands, kept, cluster)


def product_rule(
    model: Model,
    reduction: Reduction,
    scope: tuple[str, ...],
    operands: Iterable[Operand],
    kept: tuple[str, ...] | None = None,
    cluster: str = "",
) -> Rule:
    """A belief, which sums nothing out unless only some variables are `kept`."""
    kept = scope if kept is None else kept
    return Rule(model, cluster, "", scope, kept, (*operands,), reduction=reduction, kind="belief")


def sepset_rule(trace: Trace, one: str, other: str, count: int) -> Rule:
    """μᵢⱼ = δ(i→j) · δ(j→i) after that many messages."""

    def message(source: str, target: str) -> Operand:
        sender = trace.graph.index[source]
        read = next(m for m in trace.holdings(target, count).messages if m.source == sender)
        return Operand("message", source, read.potential, read.number, target)

    both, reduction = (message(one, other), message(other, one)), trace.options.reduction
    scope = both[0].potential.scope
    return Rule(trace.model, one, other, scope, scope, both, reduction=reduction, kind="sepset")


def belief_derivation(
    trace: Trace, cluster: str, variables: Sequence[str] | None = None
) -> Derivation:
    """At the cursor.

    >>> from sepset import Factor, Model, Variable, bethe
    >>> model = Model([Variable("A")], [Factor("f", "A", [1, 2]), Factor("g", "A", [3, 4])])
    >>> trace = Trace(model, bethe(model))
    >>> _ = trace.seek(2)
    >>> rule, result, is_whole = belief_derivation(trace, "A")
    >>> [operand.name for operand in rule.operands], result.unnormalised.round(9), is_whole
    (['f', 'g'], array([3., 8.]), True)
    """
    rule = belief_rule(trace, cluster, trace.cursor, variables)
    return worked_out(rule)._replace(is_whole=_has_heard_all(trace, [cluster]))


def sepset_derivation(trace: Trace, one: str, other: str) -> Derivation:
    """At the cursor."""
    rule = sepset_rule(trace, one, other, trace.cursor)
    return worked_out(rule)._replace(is_whole=_has_heard_all(trace, [one, other]))


def _has_heard_all(trace: Trace, clusters: Sequence[str]) -> bool:
    """In a forest, a belief adds up to the Z of its own tree only. An improper model has none."""
    graph, parts = trace.graph, Partition[str]()
    if len(graph.edges) != len(graph.clusters) - 1:
        return False
    if trace.model.continuous and not (trace.verdict and trace.verdict.status == "exact"):
        return False
    is_final = all(trace.final_since(cluster) <= trace.cursor for cluster in clusters)
    return is_final and all(parts.join(*edge.between) for edge in graph.edges)
