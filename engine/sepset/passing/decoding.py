"""The most probable assignment, read from max-product messages."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from sepset.model.potentials import product_over
from sepset.model.quadratic import eliminate, peak_of, unpacked
from sepset.passing.kernel.network import Network
from sepset.passing.kernel.state import State
from sepset.passing.readout import Survey, cluster_tables, log_ratio
from sepset.text.reprs import brief, tabled


@tabled
@brief
class Assignment(NamedTuple):
    """Each variable's state or value, and log₁₀ of the product of the factors and evidence."""

    states: Mapping[str, str | float]
    log10_value: float


def clusters_outwards(network: Network) -> Iterator[tuple[int, list[str]]]:
    """Each cluster that has variables which no cluster before it had, and those variables."""
    seen = set[str]()
    for part in network.wiring.components:
        for cluster in part:
            if free := [name for name in network.clusters[cluster].scope if name not in seen]:
                seen.update(free)
                yield cluster, free


@np.errstate(all="ignore")
def decode(network: Network, state: State) -> Assignment:
    """Each cluster in turn chooses its remaining variables, given those already chosen.

    Each variable's own best state would not do, as ties can be broken in ways that disagree.
    """
    problem, sizes = network.problem, network.problem.model.sizes
    chosen = {**problem.fixed, **dict.fromkeys(problem.loose, 0), **_modes(network, state)}
    for cluster, free in clusters_outwards(network):
        if free[0] not in chosen:
            tables = [table.given(chosen) for table in cluster_tables(network, state, cluster)]
            chosen.update(product_over({name: sizes[name] for name in free}, tables).peak())
    terms = (term.given(chosen) for terms in problem.terms for term in terms)
    value = log_ratio([term.log_value for term in terms])
    states = {
        name: chosen[name] if variable.continuous else variable.states[int(chosen[name])]
        for name, variable in problem.model.variables_by_name.items()
    }
    return Assignment(states, value / math.log(10))


def _modes(network: Network, state: State) -> dict[str, float]:
    """A Gaussian's mode is its mean. One that is flat is as high at 0 as anywhere.

    Means that were each rounded alone could miss a tight link between two vague variables.
    """
    continuous, modes = network.problem.model.continuous, dict[str, float]()
    outwards = clusters_outwards(network) if continuous else ()
    choosers = [(network.clusters[c], free) for c, free in outwards if free[0] in continuous]
    beliefs = Survey([(site, site.scope) for site, _ in choosers]).answers(state)
    for (site, free), (column, _) in zip(choosers, beliefs, strict=True):
        known = {name: modes[name] for name in site.scope if name not in free}
        belief = unpacked(column[:, None], site.scope).given(known)
        peak = peak_of(eliminate(belief, len(free))[0])[:, 0] + 0.0
        modes.update(zip(free, peak.tolist(), strict=True))
    return modes
