"""The most probable assignment, read from max-product messages."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sepset.model import Table
from sepset.model.quadratic import eliminate, peak_of, unpacked
from sepset.passing.kernel.network import Network
from sepset.passing.kernel.state import State
from sepset.passing.readout import Survey, log_ratio


class Assignment(NamedTuple):
    """Each variable's state or value, and log₁₀ of the product of the factors and evidence."""

    states: Mapping[str, str | float]
    log10_value: float


@np.errstate(all="ignore")
def decode(network: Network, state: State) -> Assignment:
    """Each cluster in turn chooses its remaining variables, given those already chosen.

    Each variable's own best state would not do, as ties can be broken in ways that disagree.
    """
    problem, sizes = network.problem, network.problem.model.sizes
    chosen = {**problem.fixed, **dict.fromkeys(problem.loose, 0), **_modes(network, state)}
    for part in network.wiring.components:
        for cluster in part:
            if free := [name for name in network.clusters[cluster].scope if name not in chosen]:
                scores = np.zeros([sizes[name] for name in free])
                for table in cluster_tables(network, state, cluster):
                    scores += _spread(table, free, chosen)
                best = np.unravel_index(scores.argmax(), scores.shape)
                chosen.update(zip(free, map(int, best), strict=True))
    terms = (term.given(chosen) for terms in problem.terms for term in terms)
    value = log_ratio([term.algebra.log_value(term.values) for term in terms])
    states = {
        name: chosen[name] if variable.continuous else variable.states[int(chosen[name])]
        for name, variable in problem.model.variables_by_name.items()
    }
    return Assignment(states, value / math.log(10))


def _modes(network: Network, state: State) -> dict[str, float]:
    """A Gaussian's mode is its mean. One that is flat is as high at 0 as anywhere.

    Means that were each rounded alone could miss a tight link between two vague variables.
    """
    sites = [network.clusters[c] for part in network.wiring.components for c in part]
    choosers, modes = [], dict[str, float]()
    for site in sites:
        if site.cohort.algebra.continuous and (
            free := [name for name in site.scope if name not in modes]
        ):
            choosers.append((site, free))
            modes.update(dict.fromkeys(free, 0.0))
    beliefs = Survey([(site, site.scope) for site, _ in choosers]).answers(state)
    for (site, free), (column, _) in zip(choosers, beliefs, strict=True):
        known = {name: modes[name] for name in site.scope if name not in free}
        belief = unpacked(column[:, None], site.scope).given(known)
        peak = peak_of(eliminate(belief, len(free))[0])[:, 0] + 0.0
        modes.update(zip(free, peak.tolist(), strict=True))
    return modes


def cluster_tables(network: Network, state: State, cluster: int) -> list[Table]:
    """The factors and incoming messages whose product is a discrete cluster's belief."""
    tables = [Table(t.scope, np.log(t.values)) for t in network.problem.terms[cluster] if t.scope]
    for outgoing in network.wiring.outgoing[cluster]:
        message = outgoing ^ 1
        column = state.pools[network.pool_of[message]][:, network.slot_of[message]]
        if isinstance(incoming := network.potential(message, column), Table):
            tables.append(incoming)
    return tables


def _spread(table: Table, free: list[str], chosen: Mapping[str, float]) -> np.ndarray:
    """The table's logs at the chosen states, with an axis for each free variable."""
    logs = table.logs[tuple([int(chosen[n]) if n in chosen else slice(None) for n in table.scope])]
    held = [name for name in table.scope if name not in chosen]
    return Table(tuple(held), logs).spread_over(free)
