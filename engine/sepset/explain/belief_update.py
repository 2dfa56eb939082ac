"""A run read as belief update (Lauritzen and Spiegelhalter), which keeps beliefs, not messages.

With βᵢ = ψᵢ · ∏ δ(k→i) and μᵢⱼ = δ(i→j) · δ(j→i), sending a message does just what this does:

    μ′ᵢⱼ = Σ βᵢ        β′ⱼ = βⱼ · μ′ᵢⱼ / μᵢⱼ,  where 0 / 0 = 0
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from sepset.explain.beliefs import belief_rule, sepset_rule
from sepset.explain.derivation import (
    Derivation,
    Operand,
    Rule,
    log_product,
    worked_out,
)
from sepset.model import Table
from sepset.passing.rule import damped
from sepset.trace import Trace


class Update(NamedTuple):
    """The sepset's new belief, and then the recipient's."""

    sepset: Derivation
    cluster: Derivation


def update_of(trace: Trace, number: int) -> Update:
    """What the message of that number does to the beliefs.

    >>> from sepset import Factor, Model, Variable, bethe
    >>> model = Model([Variable("A")], [Factor("f", "A", [1, 2]), Factor("g", "A", [3, 4])])
    >>> trace = Trace(model, bethe(model))
    >>> [part.result.unnormalised.round(9).tolist() for part in update_of(trace, trace.seek(2))]
    [[3.0, 4.0], [3.0, 8.0]]
    """
    sent, read = trace.sent(number), trace.computed_at(number)
    source, target = (trace.graph.clusters[end].name for end in (sent.source, sent.target))
    sender, recipient = belief_rule(trace, source, read), belief_rule(trace, target, number - 1)
    edge = sepset_rule(trace, source, target, read)
    old = Operand("old-sepset", source, worked_out(edge).result, other=target)

    marginal = edge._replace(kind="marginal", variables=sender.variables, previous=old)
    marginal = marginal._replace(operands=(_belief(sender),), damping=trace.damping)
    total = worked_out(marginal).result
    if trace.damping:
        mixed, scale = damped(total, old.potential, trace.damping), total.log_scale
        total = mixed.scaled(scale) if isinstance(mixed, Table) else replace(mixed, log_scale=scale)
    operands = _belief(recipient), Operand("new-sepset", source, total, other=target), old
    update = recipient._replace(kind="update", source=source, target=target, operands=operands)
    # Dividing Gaussians loses their digits, and the product of the messages is the same belief.
    result = worked_out(
        belief_rule(trace, target, number) if update.is_continuous else update
    ).result
    return Update(Derivation(marginal, total), Derivation(update, result))


def _belief(rule: Rule) -> Operand:
    return Operand("belief", rule.source, worked_out(rule).result)


class Invariant(NamedTuple):
    """∏ βᵢ / ∏ μᵢⱼ = ∏ φ at one assignment, with each of them as the log of its value there."""

    clusters: list[float]
    sepsets: list[float]
    factors: list[float]

    @property
    def quotient(self) -> float:
        """Of the clusters over the sepsets, where 0 / 0 = 0."""
        if -math.inf in self.clusters + self.sepsets:
            return -math.inf
        return math.fsum(self.clusters) - math.fsum(self.sepsets)


def invariants(
    trace: Trace, count: int, assignments: Iterable[Mapping[str, str | float]]
) -> Iterator[Invariant]:
    """After that many messages, at each assignment of a state or a number to every variable.

    It holds on any graph, and at every step. The factors include the evidence.
    """
    clusters = [belief_rule(trace, each.name, count).operands for each in trace.graph.clusters]
    sepsets = [sepset_rule(trace, *edge.between, count).operands for edge in trace.graph.edges]
    factors = [(operand,) for held in clusters for operand in held if operand.is_given]
    for values in assignments:
        yield Invariant(
            *(
                [log_product(trace.model, operands, values) for operands in group]
                for group in (clusters, sepsets, factors)
            )
        )
