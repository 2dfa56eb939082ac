"""Factors' beliefs, summed over weighted cases: what learning counts."""

from collections.abc import Sequence

import numpy as np

from sepset.model import AnyFactor, Array
from sepset.model.sparse import scattered
from sepset.passing.kernel.network import Network
from sepset.passing.kernel.state import State
from sepset.passing.readout import Survey


class FactorCounter:
    """Each factor's belief is read at the cluster that has it."""

    def __init__(self, network: Network, factors: Sequence[AnyFactor]) -> None:
        homes = {
            term.name: (network.clusters[cluster], term.scope)
            for cluster, terms in enumerate(network.problem.terms)
            for term in terms
            if not term.is_evidence
        }
        self._survey = Survey([homes[factor.name] for factor in factors])
        self._scopes = [(f.name, f.scope, network.ordered(homes[f.name][1])) for f in factors]

    def tables(self, network: Network, state: State, weights: Array) -> dict[str, Array]:
        sizes, fixed = network.problem.model.sizes, network.problem.fixed
        sums = [
            np.maximum(stored, 0.0).reshape(len(stored), -1, len(weights)) @ weights
            for stored, _ in self._survey.blocks(state)
        ]
        tables = {}
        for (name, scope, free), (block, at) in zip(self._scopes, self._survey.places, strict=True):
            (sites, mask), shape = self._survey.layout[block], [sizes[v] for v in free]
            rows, column = sites[0].cohort.frame.listing(mask), sums[block][:, at]
            counts = column.reshape(shape) if rows is None else scattered(rows, column, shape, 0.0)
            tables[name] = np.zeros([sizes[variable] for variable in scope])
            cells = tuple([int(fixed[v]) if v in fixed else slice(None) for v in scope])
            tables[name][cells] = counts.transpose([free.index(v) for v in scope if v in free])
        return tables
