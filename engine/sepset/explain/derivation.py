"""How a message or a belief came about: what was multiplied, and what was then summed out."""

import math
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from sepset.errors import LimitError
from sepset.model import ClusterGraph, Gaussian, Model, Potential, Table, Variable
from sepset.model.cost import SMALL
from sepset.model.factors import MOST_TWIN_CELLS
from sepset.model.potentials import unit
from sepset.passing.options import Reduction
from sepset.passing.problem import on_graph
from sepset.passing.rule import belief, message
from sepset.text.reprs import brief, tabled
from sepset.trace import Holdings, Incoming, Trace

MOST_CELLS = 1 << 20
"""The largest table that is made only to be explained."""

OperandKind: TypeAlias = Literal[
    "factor", "evidence", "message", "step", "belief", "new-sepset", "old-sepset"
]
RuleKind: TypeAlias = Literal["message", "belief", "sepset", "marginal", "update", "step", "answer"]


class Operand(NamedTuple):
    """One term of a product.

    `name` is the factor's, the observed variable's, or that of the cluster that sends or believes.
    A message has a `number`, unless none had been sent and it was still the constant 1. So has a
    step of elimination, whose `name` is the variable that went. `other` is the far end of a sepset,
    or the recipient of a message that is not to the rule's own source.
    """

    kind: OperandKind
    name: str
    potential: Potential
    number: int | None = None
    other: str = ""

    @property
    def divides(self) -> bool:
        return self.kind == "old-sepset"

    @property
    def is_given(self) -> bool:
        """Whether it is part of the model, and so is never rescaled."""
        return self.kind in ("factor", "evidence")


_NOTHING_SENT = Operand("message", "", unit(()))


@brief
class Rule(NamedTuple):
    """The product of the operands, which is over `variables`, reduced onto `kept`.

    With `damping`, that is then mixed with the `previous` result. By `kind`, it gives:

    - message: that from `source` to `target`
    - belief: that of the cluster `source`, about some or all of its variables
    - sepset: the belief of the edge between `source` and `target`
    - marginal: that edge's new belief, from the belief of `source`
    - update: the new belief of `target`, on hearing that
    - step: what eliminating the variable `source` leaves, as step number `target`
    - answer: the product of the tables that elimination has left
    """

    model: Model
    source: str
    target: str
    variables: tuple[str, ...]
    kept: tuple[str, ...]
    operands: tuple[Operand, ...]
    previous: Operand = _NOTHING_SENT
    reduction: Reduction = "sum"
    damping: float = 0.0
    kind: RuleKind = "message"

    @property
    def removed(self) -> tuple[str, ...]:
        return tuple([name for name in self.variables if name not in self.kept])

    @property
    def scope(self) -> tuple[str, ...]:
        """The sender's variables, with the kept ones first."""
        return self.kept + self.removed

    @property
    def is_continuous(self) -> bool:
        return not self.model.continuous.isdisjoint(self.variables)

    def cells(self, scope: Iterable[str]) -> int:
        return math.prod([self.model.sizes[name] for name in scope])


@tabled
@brief
class Derivation(NamedTuple):
    """A rule and its unnormalised result. If `is_whole`, the result's total is the model's Z."""

    rule: Rule
    result: Potential
    is_whole: bool = False

    def _repr_latex_(self) -> str:
        return str(import_module("sepset.display").latex_of(self))


def free_scope(model: Model, scope: Iterable[str]) -> tuple[str, ...]:
    """An observed continuous variable is a known number, and no longer a variable."""
    return tuple(
        [name for name in scope if not (name in model.continuous and name in model.evidence)]
    )


def rule_of(trace: Trace, number: int) -> Rule:
    """What the message of that number was made from.

    >>> from sepset import Factor, Variable, bethe
    >>> model = Model([Variable("A"), Variable("B")], [Factor("f", "AB", [1, 2, 3, 4])])
    >>> trace = Trace(model, bethe(model))
    >>> rule = rule_of(trace, trace.seek(3))
    >>> rule.kept, rule.removed, [operand.name for operand in rule.operands]
    (('A',), ('B',), ['f', 'B'])
    """
    sent, inputs = trace.sent(number), trace.inputs(number)
    operands = operands_of(trace, Holdings(inputs.factors, inputs.evidence, inputs.messages))
    previous = _heard(trace, inputs.previous)
    rule = rule_for(trace.model, trace.graph, sent.source, sent.target, operands, previous)
    return rule._replace(reduction=trace.options.reduction, damping=trace.damping)


def message_derivation(trace: Trace, number: int) -> Derivation:
    return Derivation(rule_of(trace, number), trace.message(number))


def own_operands(model: Model, graph: ClusterGraph) -> list[list[Operand]]:
    """Each cluster's factors and evidence."""
    return [
        [Operand("evidence" if t.is_evidence else "factor", t.name, t.potential) for t in terms]
        for terms in on_graph(model, graph).terms
    ]


def operands_of(trace: Trace, held: Holdings) -> tuple[Operand, ...]:
    return (
        *(Operand("factor", *factor) for factor in held.factors),
        *(Operand("evidence", *evidence) for evidence in held.evidence),
        *(_heard(trace, read) for read in held.messages),
    )


def _heard(trace: Trace, read: Incoming) -> Operand:
    return Operand("message", trace.graph.clusters[read.source].name, read.potential, read.number)


def rule_for(
    model: Model,
    graph: ClusterGraph,
    source: int,
    target: int,
    operands: Sequence[Operand],
    previous: Operand,
) -> Rule:
    sender, kept = graph.clusters[source], previous.potential.scope
    names = sender.name, graph.clusters[target].name
    return Rule(model, *names, free_scope(model, sender.scope), kept, tuple(operands), previous)


def worked_out(rule: Rule) -> Derivation:
    """By multiplying the rule out, with no damping. The result's logs are normalised, as those
    of a recorded message are, and its scale is kept apart.
    """
    if not compact_cover(rule.variables, [operand.potential for operand in rule.operands]):
        require_small(rule.model, rule.variables)
    result = message(*_cluster_and_operands(rule), rule.kept, rule.reduction)
    if isinstance(result, Table):
        result = dense_if_small(result)
        result = result if result.is_zero else result.normalised().scaled(result.log_total)
    return Derivation(rule, result)


def compact_cover(scope: Iterable[str], potentials: Iterable[Potential]) -> Table | None:
    """A sparse table or a parity check over all of these variables. A product is no larger."""
    tables = (p for p in potentials if isinstance(p, Table) and not p.is_dense)
    return next((table for table in tables if {*table.scope}.issuperset(scope)), None)


def dense_if_small(table: Table) -> Table:
    is_small = math.prod(table.shape) <= MOST_TWIN_CELLS
    return Table(table.scope, table.logs, table.log_scale) if is_small else table


def require_small(model: Model, scope: Sequence[str]) -> None:
    if math.prod([model.sizes[name] for name in scope]) > MOST_CELLS:
        raise LimitError(f"A table of more than {MOST_CELLS:,} cells is too large to work through.")


def message_of(rule: Rule) -> Potential:
    """The rule's message before any damping, up to scale."""
    if rule.is_continuous and not rule.kept:
        return unit(())
    return reduced_product(*_cluster_and_operands(rule), rule.kept, rule.reduction)


def reduced_product(
    cluster: list[Variable], potentials: list[Potential], kept: Sequence[str], reduction: Reduction
) -> Potential:
    """`message`, normalised. A large cluster is not multiplied out, but loses a variable at a
    time, the one in the fewest cells first.
    """
    is_compact = compact_cover([variable.name for variable in cluster], potentials)
    while not is_compact and _cells(cluster) > SMALL and len(cluster) > len(kept):
        others = [variable.name for variable in cluster if variable.name not in kept]
        parts = {name: _around(name, cluster, potentials) for name in others}
        gone = min(parts, key=lambda name: _cells(parts[name]))
        rest = [variable.name for variable in parts[gone] if variable.name != gone]
        reduced = message(parts[gone], [p for p in potentials if gone in p.scope], rest, reduction)
        potentials = [reduced, *(p for p in potentials if gone not in p.scope)]
        cluster = [variable for variable in cluster if variable.name != gone]
    return message(cluster, potentials, kept, reduction).normalised()


def _around(name: str, cluster: list[Variable], potentials: list[Potential]) -> list[Variable]:
    """A variable, and those that share a potential with it."""
    names = {name}.union(*(p.scope for p in potentials if name in p.scope))
    return [variable for variable in cluster if variable.name in names]


def _cells(variables: list[Variable]) -> int:
    return math.prod([len(variable.states) for variable in variables])


def _cluster_and_operands(rule: Rule) -> tuple[list[Variable], list[Potential]]:
    potentials = [o.potential**-1 if o.divides else o.potential for o in rule.operands]
    return [*map(rule.model.variable, rule.scope)], potentials


def product_of(rule: Rule) -> Gaussian:
    """Of a continuous cluster's operands: K = ∑ Kᵢ, h = ∑ hᵢ and g = ∑ gᵢ."""
    product = belief(*_cluster_and_operands(rule))
    assert isinstance(product, Gaussian)
    return product


def as_table(potential: Potential) -> Table:
    """A Gaussian that is left with no variables is a mere number."""
    if isinstance(potential, Table):
        return potential
    return Table((), np.zeros(()), potential.log_scale)


def given(model: Model, potential: Potential, values: Mapping[str, str | float]) -> Potential:
    """With these states or numbers put in for those of its variables that have one."""
    known = {name: values[name] for name in potential.scope if name in values}
    if not known:
        return potential
    if isinstance(potential, Gaussian):
        return Gaussian.of(potential.quadratic.given({n: float(v) for n, v in known.items()}))
    return potential.given({name: model.variable(name).index(s) for name, s in known.items()})


def log_product(
    model: Model, operands: Iterable[Operand], values: Mapping[str, str | float]
) -> float:
    """Where every one of their variables has a value."""
    tables = [as_table(given(model, operand.potential, values)) for operand in operands]
    return sum([table.logs.item() + table.log_scale for table in tables], 0.0)
