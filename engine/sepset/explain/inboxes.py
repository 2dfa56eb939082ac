"""Messages sent by the plain rule, in whatever order somebody else chose."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import numpy as np

from sepset.explain.derivation import Operand, Rule, free_scope, own_operands, rule_for
from sepset.model import ClusterGraph, Model, Potential, Table
from sepset.model.potentials import unit
from sepset.passing.options import Options
from sepset.passing.problem import on_graph

Way: TypeAlias = tuple[int, int]
"""The positions of a message's sender and recipient."""


class Routes:
    """Which messages each message is made from. `ones` holds each before it is first sent.

    For each variable with evidence against some states, `possible` is 1 at the others.
    """

    def __init__(self, model: Model, graph: ClusterGraph, options: Options) -> None:
        on_graph(model, graph).require_within(options.memory)
        self.model, self.graph, self.options = model, graph, options
        self.own = own_operands(model, graph)
        self.possible = {
            name: Operand(kind, name, Table(seen.scope, np.where(seen.logs > -np.inf, 0, -np.inf)))
            for operands in self.own
            for kind, name, seen, *_ in operands
            if kind == "evidence" and isinstance(seen, Table) and np.isinf(seen.logs).any()
        }
        self.neighbours: list[list[int]] = [[] for _ in graph.clusters]
        self.ones: dict[Way, Operand] = {}
        for ends, sepset in graph.edges:
            one = unit([*map(model.variable, free_scope(model, sepset))]).normalised()
            for sender, recipient in (ends, ends[::-1]):
                source, target = graph.index[sender], graph.index[recipient]
                self.neighbours[target].append(source)
                self.ones[source, target] = Operand("message", sender, one)
        self._heard = [self._heard_by(cluster) for cluster in range(len(graph.clusters))]

    def scope(self, way: Way) -> tuple[str, ...]:
        return self.ones[way].potential.scope

    def name(self, way: Way) -> str:
        return " → ".join(self.graph.clusters[end].name for end in way)

    def into(self, clusters: Iterable[int]) -> list[Way]:
        """The messages that these clusters' beliefs depend on directly."""
        return [(sender, cluster) for cluster in clusters for sender in self._heard[cluster]]

    def inputs(self, way: Way) -> list[Way]:
        return [heard for heard in self.into(way[:1]) if heard[0] != way[1]]

    def is_trivial(self, way: Way) -> bool:
        """Whether it takes no arithmetic: it is 1, a leaf's table, an observation, or passed on."""
        source, kept = way[0], self.scope(way)
        if not kept or self._is_observed(source):
            return True
        operands = len(self.own[source]) + len(self._heard[source]) - 1
        # Putting an observed number into a Gaussian factor is arithmetic too.
        scope = self.graph.clusters[source].scope
        variables = scope if self.own[source] else free_scope(self.model, scope)
        return operands == 0 or (operands == 1 and len(kept) == len(variables))

    def leading_to(
        self, ways: Iterable[Way], through: Callable[[Way], bool] = lambda way: True
    ) -> Iterator[Way]:
        """These messages and all that they are made from. On a tree, each follows its inputs."""
        seen: set[Way] = set()
        stack = [(way, False) for way in reversed(list(ways))]
        while stack:
            way, is_ready = stack.pop()
            if is_ready:
                yield way
            elif way not in seen and through(way):
                seen.add(way)
                stack += [(way, True), *((heard, False) for heard in self.inputs(way)[::-1])]

    def _heard_by(self, cluster: int) -> list[int]:
        senders = [] if self._is_observed(cluster) else self.neighbours[cluster]
        return [sender for sender in senders if self.scope((sender, cluster))]

    def _is_observed(self, cluster: int) -> bool:
        """Its evidence leaves one assignment, so what it hears changes only a scale."""
        known = {
            name
            for kind, name, table, *_ in self.own[cluster]
            if kind == "evidence" and isinstance(table, Table) and np.isfinite(table.logs).sum() < 2
        }
        return known.issuperset(free_scope(self.model, self.graph.clusters[cluster].scope))


class Inboxes:
    """The latest message along each edge."""

    def __init__(self, routes: Routes) -> None:
        self.routes, self.held = routes, dict(routes.ones)

    def deliver(self, way: Way, message: Potential, number: int | None) -> None:
        self.held[way] = Operand("message", self.held[way].name, message, number)

    def rule(self, way: Way) -> Rule:
        routes, (source, target) = self.routes, way
        heard = [self.held[k, source] for k in routes.neighbours[source] if k != target]
        operands = routes.own[source] + heard
        rule = rule_for(routes.model, routes.graph, source, target, operands, self.held[way])
        return rule._replace(reduction=routes.options.reduction, damping=routes.options.damping)
