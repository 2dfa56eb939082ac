"""Evidence that varies from run to run, put into a state as messages from outside."""

import math
from collections.abc import Mapping
from itertools import chain, compress
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from sepset.model import Array, Model
from sepset.model.variable import state_weights
from sepset.passing.cases import UNOBSERVED, Cases, unfit_likelihoods
from sepset.passing.kernel.network import Network
from sepset.passing.kernel.semirings import factor_depths, to_logs
from sepset.passing.kernel.state import State, index_of, set_columns

_RANK = attrgetter("ndim")


class Inlets:
    """Loading gives, for each case, the log of the constant that it took out of the weights."""

    def __init__(self, network: Network) -> None:
        self._names, self._pools = network.inlets, network.pools
        self._pool_of = {name: pool for pool, names in network.inlets.items() for name in names}

    def load_evidence(self, state: State, model: Model) -> float:
        """The model's, as one case. A pinned variable needs none."""
        evidence, variables, gain = model.evidence, model.variables_by_name, 0.0
        if not self._names:
            return gain
        pools = set(map(self._pool_of.get, evidence.keys() - state.binding.pins.keys()))
        for pool in sorted(pool for pool in pools if pool is not None):
            names, size = self._names[pool], self._pools[pool].cells
            ones = (1.0,) * size
            rows = [
                state_weights(variables[name], evidence[name]) if name in evidence else ones
                for name in names
            ]
            weights = np.fromiter(chain.from_iterable(rows), np.float64, size * len(names))
            state.pools[pool][:] = weights.reshape(-1, size).T
            gain += self._store(state, pool).item()
        return gain

    def load_cases(self, state: State, model: Model, cases: Cases) -> Array:
        """An empty cell leaves the model's own evidence as it is."""
        gains = np.zeros(len(cases))
        for pool, names in self._names.items():
            weights = state.pools[pool].reshape(-1, len(names), len(cases))
            columns = list(map(cases.columns.__getitem__, names))
            is_soft = np.fromiter(map(_RANK, columns), np.intp, len(columns)) == 2
            soft, hard = np.flatnonzero(is_soft), np.flatnonzero(~is_soft)
            if len(soft):
                rows = np.concatenate(list(compress(columns, is_soft.tolist())))
                set_columns(state.pools[pool], index_of(soft.tolist()), rows.T, len(cases))
            if len(hard):
                positions = np.concatenate([columns[place] for place in hard])
                states = np.arange(len(weights))[:, None]
                cells = (positions == states) | (positions == UNOBSERVED)
                set_columns(state.pools[pool], index_of(hard.tolist()), cells, len(cases))
            for place in hard if model.evidence else ():
                if (seen := model.evidence.get(names[place])) is not None:
                    own = np.array(state_weights(model.variable(names[place]), seen))
                    weights[:, place, columns[place] == UNOBSERVED] = own[:, None]
            if len(soft) and not 0 <= weights.min() <= weights.max() < math.inf:
                is_fit = ((weights >= 0) & (weights < math.inf)).all((0, 2))
                raise unfit_likelihoods(model.variable(names[is_fit.argmin()]))
            gains += self._store(state, pool)
        return gains

    @np.errstate(divide="ignore")
    def logs_at(self, state: State, rank: Mapping[str, int], chosen: NDArray[np.intp]) -> Array:
        """For each case, the log of the stored weights at the states `chosen[rank[name]]`."""
        total = np.zeros(state.binding.cases)
        for pool, names in self._names.items():
            if names[0] not in state.binding.pins:
                states = chosen[[rank[name] for name in names]]
                cells = np.take_along_axis(state.pools[pool], states.reshape(1, -1), 0)
                total += to_logs(cells).reshape(states.shape).sum(0)
        return total

    @np.errstate(all="ignore")
    def _store(self, state: State, pool: int) -> Array:
        """A stored cell is at most 1."""
        weights, algebra, cases = state.pools[pool], self._pools[pool].algebra, state.binding.cases
        gains = np.zeros(cases)
        if weights.max() > 1:
            arithmetic = algebra.arithmetic(factor_depths([weights])[0])
            weights[:], totals = arithmetic.normalise(arithmetic.load(weights))
            gains = arithmetic.log(totals).reshape(-1, cases).sum(0)
        state.depths[pool] = algebra.depth(weights)
        return gains
